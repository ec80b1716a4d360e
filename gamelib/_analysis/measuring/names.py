"""The measures that the lab knows, and what each means."""

#: Each is short enough to label an axis.
MEASURES = {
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
