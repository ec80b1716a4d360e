"""HTML in which every plain string is escaped, so that names and records stay text."""

import functools
from collections.abc import Iterable
from typing import TypeAlias

from gamelib._pictures import Picture
from gamelib._pictures.shapes import Shape, as_text, svg_markup


class Html(str):
    """Text that is already markup."""


Content: TypeAlias = "str | Iterable[Content] | None"

# Strokes on a 24 × 24 grid.
_ICONS = {
    "first": "M6 6v12M18 6l-7 6 7 6",
    "back": "M15 6l-7 6 7 6",
    "next": "M9 6l7 6-7 6",
    "last": "M18 6v12M6 6l7 6-7 6",
    "undo": "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
    "redo": "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
    "hint": "M10 21h4M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
    "ratings": "M5 20v-7M12 20V4M19 20V9",
    "setup": "M12 5v14M5 12h14",
    "rules": "M12 7c-2-2-6-2-9-2v13c3 0 7 0 9 2 2-2 6-2 9-2V5c-3 0-7 0-9 2v13",
    "record": "M12 4v11M7 11l5 5 5-5M5 20h14",
    "expand": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "close": "M6 6l12 12M18 6L6 18",
    "play": "M8 5v14l11-7z",
    "pause": "M8 5v14M16 5v14",
    "sheet": "M4 4h16v16H4zM4 9.3h16M4 14.7h16M12 4v16",
    "keys": "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8",
}


def join(*contents: Content) -> Html:
    parts: list[str] = []
    for content in contents:
        if isinstance(content, str):
            parts.append(content if isinstance(content, Html) else as_text(content))
        elif content is not None:
            parts.append(join(*content))
    return Html("".join(parts))


def tag(kind: str, /, *contents: Content, **attributes: object) -> Html:
    """`tag("p.note", "Hi", aria_hidden="true")` has the class `gl-note`.

    An attribute that is None or False is left out, except that ARIA spells out both truth values.
    """
    name, _, styles = kind.partition(".")
    written = "".join(map(_attribute, attributes, attributes.values())) + _classes(styles)
    if name == "input":
        return Html(f"<input{written}/>")
    return Html(f"<{name}{written}>{join(*contents)}</{name}>")


@functools.lru_cache(maxsize=4096, typed=True)
def _attribute(key: str, value: object) -> str:
    if isinstance(value, bool) and key.startswith("aria_"):
        value = str(value).lower()
    elif isinstance(value, bool):
        value = "" if value else None
    return "" if value is None else f' {key.replace("_", "-")}="{as_text(str(value))}"'


@functools.cache
def _classes(styles: str) -> str:
    return _attribute("class", " ".join(f"gl-{word}" for word in styles.split(".") if word) or None)


def button(kind: str, content: Content, value: object = None, **attributes: object) -> Html:
    """`button("go.chip", "Back", 3)` has the class `gl-chip`, and sends the action "go" with 3."""
    action, _, style = kind.partition(".")
    attributes |= {"type": "button", "data_do": action, "data_value": value}
    return tag(f"button.button.{style}", content, **attributes)


def icon_button(action: str, name: str, label: str, value: object = None, **more: object) -> Html:
    """A button that shows an icon, and its label too if there is room."""
    content = icon(name), tag("span", label) if "aria_expanded" in more else None
    return button(f"{action}.quiet", content, value, aria_label=label, title=label, **more)


@functools.cache
def icon(name: str) -> Html:
    return tag("svg.icon", tag("path", d=_ICONS[name]), viewBox="0 0 24 24", aria_hidden=True)


def svg(shapes: Iterable[Shape]) -> Html:
    return Html(svg_markup(shapes))


def drawn(picture: Picture, *over: Content, kind: str = "", **attributes: object) -> Html:
    """A picture as inline SVG, which screen readers skip unless it has a title or a role."""
    if "role" not in attributes:
        titled = {"role": "img", "aria_label": picture.title}
        attributes |= titled if picture.title else {"aria_hidden": True}
    width, height = round(picture.width), round(picture.height)
    attributes |= {"viewBox": f"0 0 {width} {height}", "width": width, "height": height}
    art = tag("g", svg(picture._shapes), aria_hidden=True)
    return tag(f"svg.picture.{kind}", art, *over, **attributes)


def sentence(text: str) -> str:
    start = text[:1] if text[1:2].isdigit() else text[:1].upper()  # the cell c3 is never "C3"
    return start + text[1:] + ("" if text.endswith((".", "?")) else ".")
