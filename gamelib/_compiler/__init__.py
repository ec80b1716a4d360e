"""Turns rules, and the engine functions that call them, into machine code that means the same.

`engine.py` is the way in. The translator is a chain of classes, each built on the one before:
`body` (blocks and checks), `numbers`, `memory`, `expressions`, `loops`, `primitives`, `linking`,
`calls` and `statements`. Whatever has one value for the whole game is worked out on the way.
"""
