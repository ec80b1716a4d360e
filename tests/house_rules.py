"""Six house rules and a fourth game, as a designer would write them: with public names only."""

from gamelib import CHANCE, Game, Terzetto, Tricole, Triplets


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


HOUSE_RULES = [ExtraTurn(), BlockedCell(), BrownPenalty(), PieRule(), OneReshake(), LoadedShaker()]
