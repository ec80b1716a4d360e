"""House rules and new games, as a designer would write them: with public names only."""

from gamelib import CHANCE, BoardGame, Game, Grid, SmallSet, Terzetto, Tricole, Triplets


class ExtraTurn(Tricole):
    """Whoever scores moves again."""

    def apply(self, position, move):
        seat = position.player
        before = position.scores[seat]
        super().apply(position, move)
        if position.scores[seat] > before:
            self.give_turn(position, seat)


class BlockedCell(Triplets):
    """One cell is out of play."""

    blocked: str = "d4"

    def set_up(self, position):
        self.block(position, self.cell(self.blocked))


class BrownPenalty(Tricole):
    """Making a hex brown costs points."""

    penalty: int = 1

    def apply(self, position, move):
        seat = position.player
        super().apply(position, move)
        if self.colour_at(position, self.cell_of(move)) == self.colour("Br"):
            position.scores[seat] -= self.penalty


class PieRule(Triplets):
    """The second player may swap sides instead of making a first move."""

    named_moves = ("swap",)
    memory = {"turns": 0}

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.turns == 1:
            moves.add(self.move("swap"))

    def apply(self, position, move):
        position.turns += 1
        if move == self.move("swap"):
            self.swap_sides(position)
            self.give_turn(position, 0)
        else:
            super().apply(position, move)


class OneReshake(Terzetto):
    """Once a game, each player may shake again."""

    named_moves = ("reshake",)
    memory = {"reshakes": [1, 1]}

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.player != CHANCE and position.reshakes[position.player] > 0:
            moves.add(self.move("reshake"))

    def apply(self, position, move):
        if move == self.move("reshake"):
            position.reshakes[position.player] -= 1
            self.give_turn(position, position.player)
        else:
            super().apply(position, move)


class LoadedShaker(Terzetto):
    """Shakes with a ball in the middle are three times as likely as the others."""

    def weight(self, position, move):
        return 3 if self.covers(move, self.cell("b2")) else 1


class Nim(Game):
    """Take one stone or two. Whoever takes the last one wins."""

    stones: int = 10
    named_moves = ("one", "two")
    memory = {"left": 0}

    def set_up(self, position):
        position.left = self.stones

    def allows(self, position, move):
        return move == self.move("one") or position.left >= 2

    def apply(self, position, move):
        position.left -= 1 if move == self.move("one") else 2
        if position.left == 0:
            position.scores[position.player] = 1
            position.over = True
        self.give_turn(position, 1 - position.player)


class Cylinder(Triplets):
    """The left and right edges join, so runs go on across the join."""

    def lay_out_grid(self):
        return super().lay_out_grid().joined()


class NoDiagonals(Triplets):
    """Only rows and columns count."""

    def lay_out_grid(self):
        return super().lay_out_grid().with_axes((1, 0), (0, 1))


class LongRuns(Triplets):
    """A run of three is worth a point, and each piece beyond that is worth another."""

    def worth_of_run(self, length):
        return max(length - self.line + 1, 0)


class Misere(Triplets):
    """The fewest triplets win."""

    def standing_of_seat(self, position, seat):
        return -super().standing_of_seat(position, seat)


class HeadStart(Triplets):
    """The last seat starts some points ahead."""

    points: float = 2.5

    def set_up(self, position):
        super().set_up(position)
        position.scores[-1] += self.points


class BigTricole(Tricole):
    """The board is a larger hexagon."""

    radius: int = 3

    def lay_out_grid(self):
        return Grid.hexagon(self.radius)


class ThreeTricole(Tricole):
    """Three play, and three passes in succession end the game."""

    seats = 3


class Lifting(Tricole):
    """Once a game, as a turn, each player may empty an occupied hex."""

    named_moves = ("lift@cell",)
    memory = {"have_lifted": SmallSet()}

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.player not in position.have_lifted:
            moves.add_on(self.move("lift"), self.board_in(position).occupied)

    def apply(self, position, move):
        if self.word_of(move) == self.move("lift"):
            self.board_in(position)[self.cell_of(move)] = 0
            position.have_lifted |= {position.player}
        super().apply(position, move)


class BigTerzetto(Terzetto):
    """The boards and the shaker are larger."""

    size: int = 6
    shaker: int = 4

    def lay_out_grid(self):
        return Grid.square(self.size)

    def lay_out_shaker(self):
        return Grid.square(self.shaker)


class Hex(BoardGame):
    """Blue must join the first row to the last, and orange the first column to the last."""

    size: int = 7

    def lay_out_grid(self):
        return Grid.rhombus(self.size)

    def apply(self, position, move):
        seat = position.player
        self.place(position, move)
        chain = self.board_in(position).group_at(self.cell_of(move))
        bands = self.grid.rows if seat == 0 else self.grid.columns
        if chain & bands[0] and chain & bands[-1]:
            position.award_to(seat, 1, chain)
            position.end_because("A chain joins two opposite sides.")
        self.give_turn(position, 1 - seat)


class Reversi(BoardGame):
    """Trap a line of your opponent's pieces between two of yours, and it turns. The most wins."""

    seat_colour_letters = "NW"

    def lay_out_grid(self):
        return Grid.square(8)

    def set_up(self, position):
        for name, letter in {"e4": "N", "d5": "N", "d4": "W", "e5": "W"}.items():
            self.board_in(position)[self.cell(name)] = self.colour(letter)
        position.scores[0] = position.scores[1] = 2

    def trapped(self, board, cell, colour):
        """The pieces that would turn, were this colour played on this cell."""
        pieces = SmallSet()
        for direction in self.grid.directions:
            line, ahead = SmallSet(), self.grid.step(cell, direction)
            while board[ahead] not in (0, colour):
                line, ahead = line | {ahead}, self.grid.step(ahead, direction)
            if board[ahead] == colour:
                pieces |= line
        return pieces

    def choices(self, board, seat):
        """The empty cells at the end of a line of the other's pieces that starts at the seat's."""
        theirs, found = board.cells_of(self.colour_of_seat(1 - seat)), SmallSet()
        for direction in self.grid.directions:
            ahead = self.grid.shifted(board.cells_of(self.colour_of_seat(seat)), direction)
            while ahead & theirs:
                ahead = self.grid.shifted(ahead & theirs, direction)
                found |= ahead & board.empty
        return found

    def list_moves(self, position, moves):
        seat = position.player
        moves.add_placings(self.choices(self.board_in(position), seat), self.colour_of_seat(seat))
        if len(moves) == 0:
            moves.add(self.move("pass"))

    def apply(self, position, move):
        board, seat = self.board_in(position), position.player
        cell, colour = self.cell_of(move), self.colour_of(move)
        if colour:
            for turned in self.trapped(board, cell, colour) | {cell}:
                board[turned] = colour
        for each in (0, 1):
            position.scores[each] = len(board.cells_of(self.colour_of_seat(each)))
        if not self.choices(board, 1 - seat) and not self.choices(board, seat):
            position.end_because("Neither player can move.")
        self.give_turn(position, 1 - seat)


HOUSE_RULES = [ExtraTurn(), BlockedCell(), BrownPenalty(), PieRule(), OneReshake(), LoadedShaker()]
BOARD_RULES = [
    *(Cylinder(), NoDiagonals(), LongRuns(), Misere(), HeadStart()),
    *(BigTricole(), ThreeTricole(), Lifting(), BigTerzetto(), Hex(), Reversi()),
]
