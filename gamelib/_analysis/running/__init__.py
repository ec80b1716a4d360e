"""From the arguments of a call to the games that it plays."""
