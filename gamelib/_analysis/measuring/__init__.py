"""From a table of games to measures and verdicts."""
