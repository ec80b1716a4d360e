"""What each measure means, for axes and for readers who have no manual."""

#: Each is short enough to label an axis.
GLOSSARY = {
    "no winner": "share of games that no one side wins",
    "edge": "first side's win rate less the second's",
    "seat gap": "best seat's win rate less the worst's",
    "length": "turns in a game",
    "score": "points at the end",
    "points": "points scored in a game, by everybody",
    "scoreless": "share of games in which nobody scores",
    "lead": "points by which the first side ends ahead of the second",
    "margin": "points between first and second at the end",
    "lead changes": "changes of lead in a game",
    "comebacks": "share of wins that came from behind",
    "last point": "share of the game played when the last point falls",
    "choices": "legal moves in a turn",
    "forced moves": "share of turns with one legal move",
}
#: The measures that are not shares.
AMOUNTS = frozenset({"length", "score", "points", "lead", "margin", "lead changes", "choices"})
SIGNED = frozenset({"edge", "lead"})

#: For a page that is sent to somebody else.
HOW_TO_READ = {
    "bots": "programs that play the game. A finding is about the players named, and may not hold "
    "for stronger or weaker ones",
    "random": "a bot that makes any legal move",
    "greedy": "a bot that makes the move that scores best at once",
    "MCTS": "a bot that tries out games before each move. The number says how many: more is "
    "stronger",
    "95% interval": "the range in brackets, or the bar in a chart. It allows for luck, and holds "
    "the true value about 19 times in 20",
    "fair": "no seat wins much more often than another. A seat is a place in the order of play",
    "no contest": "over nine games in ten have no winner",
    "undecided": "these games are not enough to tell",
    "seed": "the number that makes the same games come out again",
}
