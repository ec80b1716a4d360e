"""`lesson`: all that a lesson's notebook keeps out of sight."""

from gamelib._teaching.exercises import check
from gamelib._teaching.showing.labels import picture_labels
from gamelib._teaching.showing.sliders import sliders
from gamelib._teaching.showing.trees import draw_search, draw_tree


class lesson:
    """The lessons' checks, sliders and drawings.

    >>> from gamelib import lesson
    >>> def false_alarm(variants):
    ...     return 0.05 * variants
    >>> lesson.check(false_alarm)
    ✗ Not quite. For 10 variants you gave 0.5, and it should be 0.40126306. Chances do not add...
    """

    check = staticmethod(check)
    sliders = staticmethod(sliders)
    picture_labels = staticmethod(picture_labels)
    draw_tree = staticmethod(draw_tree)
    draw_search = staticmethod(draw_search)
