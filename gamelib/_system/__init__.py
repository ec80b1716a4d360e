"""What is not about games: files, the cache, progress and stopping."""
