"""From a folder of handed-in notebooks to marks, and to bots."""
