"""Playing a tournament between bots that may do anything."""
