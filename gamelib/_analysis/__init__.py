"""The balance lab: many games at once, and what they say about the rules.

`runs` plays the games, `measures` measures and judges each table with the intervals in `stats`, and
`findings` shows the result. `matches` plays a tournament's games. Every other file is one public
call, built from those.
"""
