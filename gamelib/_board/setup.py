"""The form for a new game, and a player's words for a game's options."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gamelib._board.html import Content, Html, button, drawn, join, sentence, tag
from gamelib._board.session import AGENTS, LONGEST_NAME, RANDOM, Agent, Player, Seating, Session
from gamelib._model import BUILT_IN, MAX_SEATS, Game
from gamelib._pictures import COLOURS
from gamelib._pictures.grid_view import GridView
from gamelib._pictures.view import View, team_name, view_of


class Setup:
    """The form for a new game: its rules, its players, who starts, and any draft of colours.

    `game` is always the last valid choice, and `problem` says what is wrong with a later one.
    Names, bots and colours belong to a person and not to a seat, so they stay whoever starts.
    """

    def __init__(self, session: Session, own: Game, bots: Sequence[Agent]) -> None:
        game, seating = session.game, session.seating
        # The options that were last chosen for each kind of game, valid or not.
        self._options = {type(each): _options_of(view_of(each.start())) for each in (own, game)}
        self._kinds = BUILT_IN | {kind.__name__: kind for kind in self._options}
        self.game, self.problem = type(game)(**self._options[type(game)]), ""
        self.view = view_of(self.game.start())
        self._people = [*seating.people, *[Player()] * (MAX_SEATS - game.seats)]
        self._agents = [*AGENTS, *{id(bot): bot for bot in bots}.values()]
        self.starter: int | None = seating.first  # None means at random
        self._lot = RANDOM.random()  # drawn now, because a draft needs to know who starts
        hands = seating.by_person(self._dealt(game))
        self._drafting = hands != self._dealt(self.game)
        self._hands = hands if self._drafting else [""] * game.seats  # each person's picks

    @property
    def seating(self) -> Seating:
        seats = self.game.seats
        first = int(self._lot * seats) if self.starter is None else self.starter
        return Seating(tuple(self._people[:seats]), first if first < seats else 0)

    @property
    def options(self) -> dict[str, object]:
        return self._options.setdefault(type(self.game), {})

    def _value(self, option: str) -> object:
        """What the form shows. A value that was refused stays until it has been corrected."""
        usual = getattr(self.game, option)
        return self.options.get(option, usual) if self.problem else usual

    def _has(self, variant: Mapping[str, object]) -> bool:
        """Whether a variant is switched on."""
        is_standard = not self.game.options and not self.problem
        return all(self._value(k) == v for k, v in variant.items()) if variant else is_standard

    def change(self, field: str, *values: str) -> None:
        """A change from the form: `("name", "0", "Ann")` calls `set_name("0", "Ann")`."""
        before = self._dealt(self.game), [player.human for player in self._people]
        getattr(self, f"set_{field}")(*values)
        if before != (self._dealt(self.game), [player.human for player in self._people]):
            self.set_redraft()  # the colours or the people have changed
        while (picker := self.picker()) is not None and not self._people[picker].human:
            self.set_pick(RANDOM.choice(self._unpicked()))

    def set_game(self, name: str) -> None:
        self._adopt(self._kinds[name]())
        self._try(self.options)

    def set_variant(self, name: str) -> None:
        """Switch a variant on, or off."""
        variant = self.view.variants[name]
        others = {key: value for key, value in self.options.items() if key not in variant}
        options = others if self._has(variant) else {**others, **variant}
        self._try(options if variant else {})

    def set_option(self, name: str, value: object) -> None:
        options = {key: old for key, old in self.options.items() if key != name}
        # A form sends numbers as text. Anything else is for the game to accept or refuse.
        for kind in (int, float) if not isinstance(self.game._defaults[name], str) else ():
            with contextlib.suppress(ValueError):
                value = kind(value) if isinstance(value, str) else value
        options |= {name: value} if value != "" else {}
        self._try(options)
        # An option that needs another brings it along, as teams need four players.
        fitting = [part for part in self.view.variants.values() if part.get(name, ()) == value]
        if self.problem and fitting and len(smallest := min(fitting, key=len)) <= 2:
            self._try({**options, **smallest})

    def set_agent(self, person: str, choice: str) -> None:
        self._people[int(person)] = self._people[int(person)]._replace(
            agent=self._agents[int(choice)]
        )

    def set_name(self, person: str, name: str) -> None:
        name = " ".join(name.split())[:LONGEST_NAME].strip()
        self._people[int(person)] = self._people[int(person)]._replace(name=name)

    def set_starter(self, person: str) -> None:
        self.starter = int(person) if person else None

    def _try(self, options: Mapping[str, object]) -> None:
        self._options[type(self.game)] = dict(options)
        try:
            self._adopt(type(self.game)(**options).start().game)
        except (TypeError, ValueError) as error:
            self.problem = str(error)

    def _adopt(self, game: Game) -> None:
        """If there are fewer seats now, a bot leaves rather than the only person."""
        people = [n for n in range(self.game.seats) if self._people[n].human]
        if people and people[0] >= game.seats:
            self._people.insert(0, self._people.pop(people[0]))
        self.view, self.game, self.problem = view_of(game.start()), game, ""

    # The draft

    def set_drafting(self, drafting: str) -> None:
        self._drafting = bool(drafting)

    def set_redraft(self) -> None:
        self._hands = [""] * self.game.seats

    def set_pick(self, colour: str) -> None:
        if (person := self.picker()) is not None and colour in self._unpicked():
            self._hands[person] += colour

    def _dealt(self, game: Game) -> list[str]:
        """Each seat's colours, in a game that has a draft."""
        return list(getattr(game, "draft", ())) if self.view.draft_pool else []

    def _unpicked(self) -> list[str]:
        return [colour for colour in self.view.draft_pool if colour not in "".join(self._hands)]

    def picker(self) -> int | None:
        """Whose turn it is to pick, while a draft is unfinished."""
        picked, wanted = len("".join(self._hands)), len("".join(self._dealt(self.game)))
        order = self.seating.by_seat(range(self.game.seats))
        is_open = self._drafting and picked < wanted
        return min(order, key=lambda person: len(self._hands[person])) if is_open else None

    def new_session(self) -> Session:
        """The game to play, with everyone's colours at their seat. The rest of a draft is dealt."""
        while self.picker() is not None:
            self.set_pick(self._unpicked()[0])
        hands = self.seating.by_seat(self._hands if self._drafting else self._dealt(self.game))
        game = self.game.replace(draft=tuple(hands)) if self.view.draft_pool else self.game
        return Session(game.start(), self.seating)

    # How it looks

    def form(self) -> Iterator[Content]:
        view, game, names = self.view, self.game, self.seating.names
        yield row("Game", (_chip(n, k is type(game), "game", n) for n, k in self._kinds.items()))
        variants = view.variants.items()
        yield row("Variant", (_chip(n, self._has(v), "variant", n) for n, v in variants))
        warning, variant = view.advice() or ("", "")
        remedy = _chip(f"Use {variant.lower()}", None, "variant", variant)
        yield row("", warning and tag("p.advice", tag("span", warning), remedy))
        yield row("Players", tag("div.players", map(self._player, range(game.seats))))
        first = None if self.starter is None else self.seating.first
        starters = [_chip(name, n == first, "starter", n) for n, name in enumerate(names)]
        starters.append(_chip("At random", first is None, "starter", ""))
        yield row("Who starts", starters if game.seats > 1 else None)
        yield row("Colours", self._draft(view) if view.draft_pool else None)
        plain = [n for n in game._defaults if isinstance(getattr(game, n), int | float | str)]
        yield row("Rules", plain and tag("div.options", (self._option(view, n) for n in plain)))

    def _player(self, person: int) -> Html:
        player, sides = self._people[person], self.game._sides
        kinds = [(n, Player(agent).kind) for n, agent in enumerate(self._agents)]
        wiring = {"aria_label": f"Player {person + 1}", "data_field": f"agent|{person}"}
        agent = _select(kinds, self._agents.index(player.agent), **wiring)
        wiring = {"aria_label": f"Name of player {person + 1}", "data_field": f"name|{person}"}
        box = {"type": "text", "placeholder": "Name", "maxlength": LONGEST_NAME}
        name = tag("input", value=player.name, data_input="setup", **box, **wiring)
        team = tag("small", team_name(person, sides)) if sides < self.game.seats else None
        return tag("div.choices", agent, name, team)

    def _draft(self, view: View) -> Iterator[Content]:
        yield _chip("Dealt", not self._drafting, "drafting", "")
        yield _chip("Picked in turn", self._drafting, "drafting", "yes")
        if not self._drafting:
            return
        picker, names, plain = self.picker(), self.seating.names, GridView(view.state)
        art = {c: drawn(plain.token(c)) for c in view.draft_pool}
        yield _chip("Pick again", None, "redraft", aria_disabled=not any(self._hands))
        # A colour that has been picked keeps its place, so that no other moves under the pointer.
        pool, left = [], self._unpicked()
        for c in art if picker is not None else ():
            aria = {"aria_label": COLOURS[c].name, "aria_disabled": c not in left}
            pool.append(_chip(art[c], None, "pick", c, **aria))
        yield tag("div.draft", pool, pool and tag("b", f"{names[picker or 0]} picks"))
        hands = zip(names, self._hands, strict=True)
        yield tag("div.draft", (tag("span.hand", name, map(art.get, hand)) for name, hand in hands))

    def _option(self, view: View, name: str) -> Html:
        label, value, usual = view.label(name), self._value(name), getattr(self.game, name)
        choices, field = self.game._choices.get(name), f"option|{name}"
        wiring = {"data_change": "setup", "data_field": field}
        if isinstance(usual, bool):
            box = tag("input", type="checkbox", checked=bool(value), **wiring)
            return tag("label.switch", box, label)
        kind = "text" if isinstance(usual, str) else "number"
        control = tag("input", type=kind, step="any", value=value, **wiring)
        if choices is not None and len(choices) <= 20:
            words = [(choice, _words(view, name, choice)) for choice in choices]
            control = _select(words, value, data_field=field)
        return tag("label", tag("span", label), control)


def row(label: str, *contents: Content) -> Html:
    """A row of a dialog. An empty one keeps its place, so that those below it keep the focus."""
    controls = join(*contents)
    group = tag("div.choices", controls, role="group", aria_label=label)
    return tag("div.row", controls and (tag("span.label", label), group), hidden=not controls)


def _chip(label: Content, chosen: bool | None, *change: object, **attributes: object) -> Html:
    field = "|".join(map(str, change))
    return button("setup.chip", label, aria_pressed=chosen, data_field=field, **attributes)


def _select(options: Iterable[tuple[object, str]], chosen: object, **attributes: object) -> Html:
    items = [tag("option", text, value=value, selected=value == chosen) for value, text in options]
    return tag("select", items, data_change="setup", **attributes)


def _options_of(view: View) -> dict[str, object]:
    """A game's options, without its draft."""
    return {k: v for k, v in view.game.options.items() if k != "draft" or not view.draft_pool}


def _words(view: View, option: str, value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return view.labels.get(f"{option}={value}", text[:1].upper() + text[1:])


def subtitle(view: View) -> str:
    """The variants in force, and any other options."""
    options, parts = _options_of(view), []
    for name, variant in sorted(view.variants.items(), key=lambda item: -len(item[1])):
        if options.keys() & variant and all(getattr(view.game, k) == v for k, v in variant.items()):
            parts.append(name)
            options = {key: value for key, value in options.items() if key not in variant}
    for option, value in options.items():
        label = view.label(option)
        if isinstance(value, bool):
            parts.append(label.lower() if value else f"no {label.lower()}")
        else:
            usual = f"{label}: {_words(view, option, value)}"
            parts.append(view.labels.get(f"{option}={value}", usual).lower())
    return " · ".join(parts)


def in_plain_words(view: View, problem: str) -> str:
    """Reword an error for a player: `starting_rule=False` becomes “Starting rule” off."""

    def reword(found: re.Match[str]) -> str:
        option, value = found[1], (found[2] or "").strip("'")
        label = f"“{view.label(option)}”"
        if value.isdigit() and view.label(option).lower() == option and option.endswith("s"):
            return f"{value} {option}"
        if value:
            words = {"True": "on", "False": "off"}.get(value) or _words(view, option, value)
            return f"{label} {words.lower()}"
        return label if problem.startswith((" must", " needs"), found.end()) else option

    names = "|".join(view.game._defaults)
    pattern = rf"\b({names})\b(?:=('[^']*'|\w+(?:\.\d+)?))?"
    return sentence(re.sub(pattern, reword, problem) if names else problem)
