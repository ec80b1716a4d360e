"""House rules as release 1's users wrote them. They must never be edited to suit a later one."""

from gamelib import CHANCE, Game, Terzetto, Tricole, Triplets


class Handicap(Triplets):
    """Blocked cells and a lead, under names that were free."""

    size: int = 2
    komi: int = 1
    grid: str = "d2"
    radius: int = 1
    memory = {"board": [0] * 64, "lines": 0, "points": 0, "open": 0, "supply": 3}

    def set_up(self, position):
        self.block(position, self.cell(self.grid))
        position.scores[1] = self.komi

    def neighbours(self, cell):
        return self.column_of(cell) + self.row_of(cell)

    def winners(self, position):
        return position.lines % self.size

    def _grid(self, position):
        return position.supply + self.radius

    def apply(self, position, move):
        seat, cell = position.player, self.cell_of(move)
        position.board[self.row_of(cell) * 8 + self.column_of(cell)] = self.colour_of(move)
        position.lines += self.neighbours(cell)
        super().apply(position, move)
        if self.winners(position) == 0 and self.row_of(cell) == self._grid(position):
            position.scores[seat] += 1


class Pie(Triplets):
    """The second player may swap sides, and whoever scores moves again."""

    named_moves = ("swap",)
    memory = {"turns": 0}

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.turns == 1:
            moves.add(self.move("swap"))

    def apply(self, position, move):
        seat = position.player
        before = position.scores[seat]
        position.turns += 1
        if move == self.move("swap"):
            self.swap_sides(position)
            self.give_turn(position, 0)
        else:
            super().apply(position, move)
            if position.scores[seat] > before and not position.over:
                self.give_turn(position, seat)


class NoBrownMiddle(Tricole):
    """The middle never turns brown, a1 is blocked, and sides swap after ten moves."""

    memory = {"passes": 0, "sheets": [0, 0], "cells": 0}

    def set_up(self, position):
        self.block(position, self.cell("a1"))

    def allows(self, position, move):
        if not self.covers(move, self.cell("c3")):
            return True
        mixed = self.colour("G"), self.colour("O"), self.colour("P")
        return self.colour_at(position, self.cell("c3")) not in mixed

    def apply(self, position, move):
        position.cells += 1
        position.passes += move == self.move("pass")
        super().apply(position, move)
        if position.cells == 10:
            self.swap_sides(position)


class Loaded(Terzetto):
    """A loaded shaker, one reshake each, a blocked corner, and no red in the middle."""

    shaker: int = 3
    named_moves = ("reshake",)
    memory = {"reshakes": [1, 1], "shake": 0, "boards": 0}

    def set_up(self, position):
        self.block(position, self.cell("e5"))

    def weight(self, position, move):
        return self.shaker if self.covers(move, self.cell("b2")) else 1

    def list_moves(self, position, moves):
        super().list_moves(position, moves)
        if position.player != CHANCE and position.reshakes[position.player] > 0:
            moves.add(self.move("reshake"))

    def allows(self, position, move):
        for piece in range(3):
            middle = self.cell_of(move, piece) == self.cell("c3")
            if middle and self.colour_of(move, piece) == self.colour("R"):
                return False
        return True

    def give_turn(self, position, seat):
        position.boards += self.colour_at(position, self.cell("c3"), seat) == self.colour("B")
        super().give_turn(position, seat)

    def apply(self, position, move):
        if move == self.move("reshake"):
            position.reshakes[position.player] -= 1
            self.give_turn(position, position.player)
        else:
            super().apply(position, move)


class Pig(Game):
    """Roll for points until you hold or bust. The die tires as the pot grows."""

    seats = 3
    goal: int = 6
    named_moves = ("roll", "hold", "bust", "gain")
    memory = {"pot": 0, "roller": 0}

    def list_moves(self, position, moves):
        if position.player == CHANCE:
            moves.add(self.move("bust"))
            moves.add(self.move("gain"))
        else:
            moves.add(self.move("roll"))
            moves.add(self.move("hold"))

    def weight(self, position, move):
        return 1 + position.pot / 2 if move == self.move("bust") else 4

    def apply(self, position, move):
        if move == self.move("roll"):
            position.roller, position.player = position.player, CHANCE
        elif move == self.move("gain"):
            position.pot += 2
            position.player = position.roller
        else:
            seat = position.roller if position.player == CHANCE else position.player
            position.scores[seat] += position.pot if move == self.move("hold") else 0
            position.pot = 0
            position.over = position.scores[seat] >= self.goal
            self.give_turn(position, (seat + 1) % 3)


RULES = [
    Handicap(),
    Handicap(placement="gravity", komi=2),
    Pie(),
    Pie(players=4, teams=True),
    NoBrownMiddle(),
    NoBrownMiddle(scoresheet="shared", passing=True),
    Loaded(),
    Loaded(variant="trio", shared_shake=True),
    Pig(),
]
