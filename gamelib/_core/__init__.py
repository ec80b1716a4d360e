"""What every game shares: rules, states, moves and random play."""
