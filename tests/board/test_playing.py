"""Playing each game through the board's controls."""

import pytest

from gamelib import CHANCE, Game, Terzetto, Tricole, Triplets
from tests.board.driver import Driver, Gated, wait_for_bots
from tests.games.test_other_grid_games import GAMES as OTHER_GRID_GAMES
from tests.house_rules import BOARD_RULES, Lifting, Misere
from tests.variants import CONNECT_FOUR, TIC_TAC_TOE, VARIANTS

ELL = "shake:a1,a2,b1"
HOOK = "shake:a1,a3,b1"  # differs from its mirror image


@pytest.mark.parametrize("game", VARIANTS, ids=repr)
def test_every_variant_plays_to_an_explained_end(game):
    state = game.start()
    while getattr(game, "columns", 0) > 8 and len(state.history) < 250:
        state = state.play(state.moves()[0])  # the largest board is slow to click through
    you = Driver(state)
    you.play_out()
    assert you.says("guidance") not in ("", "The game is over.")
    assert you.page.texts("score") == [str(score) for score in you.state.scores]
    assert you.page.texts("flag").count("winner") == len(you.state.winners)
    you.press("Rules")
    assert "The end" in you.says("rules")


@pytest.mark.parametrize("game", BOARD_RULES + OTHER_GRID_GAMES, ids=repr)
def test_a_new_rule_is_clicked_to_an_explained_end_and_shows_its_docstring(game):
    you = Driver(game)
    you.play_out()
    assert you.says("guidance") not in ("", "The game is over.")
    you.press("Rules")
    assert type(game).__doc__ in you.says("rules")


def test_misere_says_that_the_fewest_points_won():
    game = Misere(columns=4, rows=2, colours=1, placement="free", starting_rule=False)
    you = Driver(game.start().play(*"B@a1 O@d1 B@b1 O@a2 B@c1 O@b2 B@c2 O@d2".split()))
    assert you.state.winners == (1,) and "The fewest points win." in you.says("guidance")


@pytest.mark.parametrize(
    "state",
    [
        Triplets().start().play("B@a1", "R@b1"),
        Triplets(placement="gravity").start().play("B@a1"),
        Tricole(passing=False).start().play("B@c3", "R@c3"),
        Terzetto().start().play(HOOK),
        Terzetto(mirror=True).start().play(HOOK),
    ],
    ids=repr,
)
def test_the_marked_cells_offer_exactly_the_legal_moves(state):
    you, offered, seen = Driver(state), set(), set()
    hands = [None]
    for hand in hands:  # every hand that the tools can reach
        you.board._controller._hands[state.player] = hand
        you.do("clear")
        offered |= {cell["data-move"] for cell in you.page.having("data-legal")}
        fresh = {tool.hand for tool in you.board._controller.view().tools()} - seen
        seen |= fresh
        hands += fresh
    assert offered == set(state.moves())


@pytest.mark.parametrize(
    ("state", "cell", "reason"),
    [
        (Triplets().start(), "a2", "Row 1 must be filled first."),
        (Tricole().start().play("B@c3"), "c3", "c3 already has a blue marker."),
        (Terzetto().start(), "c3 0", "Shake first."),
        (Terzetto().start().play(ELL), "c3 1", "That is Player 2’s board."),
        (
            Terzetto().start().play(ELL),
            "e5 0",
            "The pattern would hang over the edge of the board there.",
        ),
        (Tricole().start().play("pass", "pass"), "c3", "The game is over."),
    ],
)
def test_a_refused_click_says_why(state, cell, reason):
    you = Driver(state)
    you.do("cell", cell)
    assert (you.says("refusal"), you.state) == (reason, state)


def test_a_win_is_announced_and_listed():
    you = Driver(TIC_TAC_TOE)
    for cell in "a1", "a2", "b2", "a3":
        you.do("cell", cell)
    assert "c3, empty. Play B@c3 for +1" in you.page.buttons()
    you.do("cell", "c3")
    assert you.says("event") == "Player 1 placed blue on c3 for 1 point."
    assert you.says("headline") == "Player 1 wins, 1–0"
    you.press("Points")
    assert you.page.texts("entry") == ["3Player 1a1–c3B"]


def test_a_piece_falls_from_anywhere_in_its_column():
    you = Driver(CONNECT_FOUR)
    for cell in "d6", "d1":
        you.do("cell", cell)
    assert you.state.history == ("B@d1", "O@d2")


def test_the_starting_order_keeps_its_labels_while_it_is_repeated():
    you = Driver(Triplets(players=3).start().play("O@a1", "W@b1", "R@c1", "B@d1", "N@e1", "G@f1"))
    assert you.says("guidance").startswith("The starting rule asks for orange")
    assert you.page.texts("card")[0] == "B×72ndO×71st"
    you.do("cell", "g1")
    assert you.page.texts("card")[0] == "B×72ndO×61st"
    assert "covered" in you.says("stage")


def test_team_totals_add_up():
    you = Driver(Triplets(players=4, teams=True, colours=1, columns=5, rows=5, line=2))
    you.play_out()
    a, b, c, d = you.state.scores
    assert min(a, b, c, d) > 0
    assert you.says("totals") == f"Team A {a + c}Team B {b + d}"


def test_trio_takes_a_click_for_each_colour():
    you = Driver(Terzetto(variant="trio").start().play(ELL))
    you.press("Red", "Blue", "Green")
    you.do("cell", "b2 0")
    assert you.state.history[-1] == "R@b2,B@b3,G@c2"


def test_choosing_a_colour_already_in_hand_swaps_two_marbles():
    you = Driver(Terzetto(variant="trio").start().play(ELL))
    you.press("White")  # the hand was blue, orange, white
    you.do("cell", "b2 0")
    assert you.state.history[-1] == "W@b2,O@b3,B@c2"


def test_a_hand_never_outlives_the_well_that_it_came_from():
    you = Driver(Terzetto(variant="solo").start().play(ELL))
    you.press("Red")
    you.do("cell", "b2 0")
    you.press("Shake", "Turn", "Undo", "Blue")
    you.do("cell", "b2 0")
    you.press("Shake")
    assert you.says("guidance").startswith("Place the pattern")
    assert {cell["data-move"][0] for cell in you.page.having("data-legal")} == {"O"}


@pytest.mark.parametrize(
    ("state", "colour"),
    [
        (Triplets().start(), "Navy"),
        (Tricole().start(), "Yellow"),
        (Terzetto().start().play(ELL), "Purple"),
    ],
    ids=repr,
)
def test_a_colour_chosen_while_the_bot_thinks_is_kept(state, colour):
    bot = Gated()
    you = Driver(state, ["human", bot], patient=False)
    you.click(you.page.having("data-legal")[0])
    assert bot.asked.acquire(timeout=60)
    you.press(colour)
    bot.gate.release()
    wait_for_bots()
    if you.state.player == CHANCE:
        you.press("Shake")
    assert {cell["data-move"][0] for cell in you.page.having("data-legal")} == {colour[0]}


def test_the_list_of_points_stays_whole_and_counts_as_the_move_list_does():
    you = Driver(Tricole().start().play("B@c1", "B@c2", "B@c3", "R@a1", "Y@a2", "R@a3"))
    you.press("Points")
    entries = you.page.texts("entry")
    assert [entry[:9] for entry in entries] == ["2Player 1", "3Player 2"]
    you.press(entries[0])
    assert (you.page.texts("entry"), len(you.state.history)) == (entries, 3)


class Contrary(Tricole):
    """A point counts against you."""

    def apply(self, position, move):
        seat, before = position.player, position.scores[position.player]
        super().apply(position, move)
        position.scores[seat] = 2 * before - position.scores[seat]


@pytest.mark.parametrize(
    ("game", "moves", "warning"),
    [
        (Tricole(), "", ""),
        (Tricole(), "B@c1 B@c2 B@c3", "If you pass, Player 1 can end the game and win."),
        (Tricole(), "B@c1 B@c2 B@c3 B@a1", ""),
        (Tricole(), "B@c1 B@c2 B@c3 B@a1 pass", "Passing ends the game: Player 1 wins."),
        (Tricole(), "pass", "Passing ends the game."),
        (Contrary(), "B@c1 B@c2 B@c3", ""),
        (Contrary(), "B@c1 B@c2 B@c3 B@a1", "If you pass, Player 2 can end the game and win."),
    ],
)
def test_a_pass_says_what_it_would_give_away(game, moves, warning):
    assert Driver(game.start().play(*moves.split())).says("warning").strip() == warning


def test_the_board_says_when_nothing_fits():
    state = Terzetto(variant="solo").start()
    while state.moves() != ["pass"]:
        state = state.play("shake:a1,b2,c3" if state.player == CHANCE else state.moves()[0])
    you = Driver(state)
    assert you.says("guidance").startswith("This pattern does not fit")
    you.press("Pass")
    assert you.says("guidance") == "The last pattern did not fit."


def test_scoresheets_fill_in():
    you = Driver(Tricole().start().play("B@c1", "B@c2"))
    you.do("cell", "c3")
    assert you.page.texts("card") == [
        "1 of 126 tricoles scored. The latest:BBB",
        "0 of 126 tricoles scored",
    ]
    you.press("Scoresheets", "Player 1")
    assert you.says("sheet").startswith("Player 1 has scored 1. The 125 faded ones")
    assert "Scored: BBB" in [element["aria-label"] for element in you.page.having("aria-label")]


def test_a_coloured_hex_keeps_its_name_and_a_hint_leaves_its_colour_alone():
    you = Driver(Tricole().start().play("B@c4"))
    you.do("show", "Y@c4")
    assert "c4B" in you.says("stage")
    assert you.says("hinted") == "+Y=G"


class Pie(Triplets):
    """The second player may swap sides, and c1 is blocked."""

    named_moves = ("swap",)
    memory = {"turns": 0}

    def set_up(self, position):
        self.block(position, self.cell("c1"))

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.turns == 1:
            moves.add(self.move("swap"))

    def apply(self, position, move):
        position.turns += 1
        if move == self.move("swap"):
            self.swap_sides(position)
        super().apply(position, move)


def test_a_house_rule_gets_its_button_its_block_and_its_swap():
    you = Driver(Pie())
    assert "c1, blocked" in you.page.buttons()
    assert you.says("memory") == "turns: 0"
    assert "Swap" not in you.page.buttons()
    you.do("cell", "a1")
    you.press("Swap")
    assert "a1, blue, Player 2" in you.page.buttons()
    you.do("cell", "b1")
    assert you.state.history == ("B@a1", "swap", "R@b1")
    you.press("Rules")
    assert "The second player may swap sides" in you.says("rules")


class Again(Tricole):
    def apply(self, position, move):
        seat, before = position.player, position.scores[position.player]
        super().apply(position, move)
        if position.scores[seat] > before:
            self.give_turn(position, seat)


def test_a_seat_may_move_twice_running():
    you = Driver(Again().start().play("B@c1", "B@c2", "B@c3"))
    assert you.says("headline") == "Player 1, your turn"
    you.do("cell", "a1")
    assert you.page.texts("rounds") == ["1B@c1B@c22B@c3+13B@a1"]


class Loaded(Terzetto):
    def weight(self, position, move):
        return 1.0 if self.covers(move, self.cell("b2")) else 0.0


def test_a_loaded_shaker_is_obeyed():
    you = Driver(Loaded())
    you.play_out()
    assert all("b2" in move for move in you.state.history if move.startswith("shake"))


class Race(Game):
    """Walk one step, or gamble on a coin for three. The first to five wins."""

    named_moves = ("walk", "gamble", "heads", "tails")
    memory = {"runner": 0}

    def list_moves(self, position, moves):
        moves.add(self.move("heads" if position.player == CHANCE else "walk"))
        moves.add(self.move("tails" if position.player == CHANCE else "gamble"))

    def apply(self, position, move):
        if move == self.move("gamble"):
            position.player = CHANCE
            return
        position.scores[position.runner] += (move == self.move("walk")) + 3 * (
            move == self.move("heads")
        )
        position.over = position.scores[position.runner] >= 5
        position.player = position.runner = 1 - position.runner


def test_a_fourth_game_needs_no_view():
    you = Driver(Race())
    you.press("Gamble", "Roll")
    assert you.state.history in {("gamble", "heads"), ("gamble", "tails")}
    you.play_out()
    assert " wins, " in you.says("headline")
    you.press("New game", "Start")
    assert you.state == Race().start()


class Pig(Game):
    """Roll or hold. A 1 loses the turn's points, and 10 points win."""

    named_moves = ("go", "hold", *(f"roll:{n}" for n in range(1, 7)))
    memory = {"at_stake": 0, "roller": 0}

    def list_moves(self, position, moves):
        for name in self.named_moves[2:] if position.player == CHANCE else ("go", "hold"):
            moves.add(self.move(name))

    def apply(self, position, move):
        if move == self.move("go"):
            position.player = CHANCE
        elif self.number_of(move) > 1:
            position.at_stake += self.number_of(move)
            position.player = position.roller
        else:
            position.scores[position.roller] += position.at_stake * (move == self.move("hold"))
            position.over = position.scores[position.roller] >= 10
            position.player = position.roller = 1 - position.roller
            position.at_stake = 0


def test_a_die_is_rolled_and_its_number_and_the_memory_are_shown():
    you = Driver(Pig().start().play("go", "roll:3"))
    assert you.says("event") == "Chance rolled 3."
    assert "at_stake: 3" in you.says("stage")
    you.press("Go", "Roll")
    assert you.state.history[-1].startswith("roll:")
    you.play_out()


def test_a_bot_rolls_its_own_dice():
    you = Driver(Race(), [lambda state, rng: "gamble", "human"])
    assert (len(you.state.history), you.state.player) == (2, 1)


class Forgetful(Tricole):
    def allows(self, position, move):
        if self.cell_of(move) == self.cell("c3"):
            return False


class Silent(Tricole):
    def list_moves(self, position, moves):
        pass


@pytest.mark.parametrize("players", [["human", "human"], ["medium", "human"]])
@pytest.mark.parametrize(("game", "cause"), [(Forgetful(), "allows"), (Silent(), "list_moves")])
def test_a_board_with_no_legal_move_names_the_cause(game, cause, players):
    you = Driver(game, players)
    assert you.says("headline").endswith("has no legal move")
    assert cause in you.says("guidance")


class Ring(Terzetto):
    def lay_out_grid(self):
        return super().lay_out_grid().joined()


def test_a_pattern_can_be_placed_across_the_join_of_a_board_that_wraps():
    you = Driver(Ring().start().play("shake:a1,b1,c1"))
    assert len(you.page.having("data-legal")) == 25
    you.do("show", "B@e2,a2,b2")
    assert "Click a2 to play it" in you.says("guidance")
    you.click(you.page.having("data-hinted")[0])
    assert set(you.state.boards[0]) == {"e2", "a2", "b2"}


class Plugging(Terzetto):
    named_moves = ("plug@cell",)

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.player != CHANCE:
            moves.add_on(self.move("plug"), self.board_in(position).empty)

    def apply(self, position, move):
        if self.word_of(move) == self.move("plug"):
            self.give_turn(position, 1 - position.player)
        else:
            super().apply(position, move)


@pytest.mark.parametrize(
    ("state", "word", "cell"),
    [
        (Lifting().start().play("B@c3"), "lift", "c3"),
        (Plugging().start().play(ELL), "plug", "c3 0"),
    ],
)
def test_a_house_rules_word_is_picked_up_put_down_and_played_on_a_cell(state, word, cell):
    you = Driver(state)
    usual = you.says("guidance")
    you.press(word.capitalize(), word.capitalize())
    assert you.says("guidance") == usual
    you.press(word.capitalize())
    assert you.says("guidance") == f"Choose a marked cell to {word}."
    you.do("cell", cell)
    assert you.state.history[-1] == f"{word}@c3"
