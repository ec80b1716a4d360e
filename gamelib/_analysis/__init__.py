"""Many games at once, and what they say about the rules.

Each public call has a file here. The folders serve them, and import one way:
stats < running < measuring < showing.
"""
