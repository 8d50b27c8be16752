"""Tic-tac-toe as a program. A position is the nine cells, and a move is 1 to 9."""

import arena

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts:
    def start(self):
        return "." * 9

    def turn(self, board):
        return 1 - board.count(".") % 2

    def moves(self, board):
        return [cell + 1 for cell in range(9) if board[cell] == "."]

    def play(self, board, move):
        return board[:move - 1] + "xo"[self.turn(board)] + board[move:]

    def result(self, board):
        for a, b, c in LINES:
            if board[a] == board[b] == board[c] != ".":
                return 1 if board[a] == "x" else -1
        return None if "." in board else 0


if __name__ == "__main__":
    arena.serve_game(Noughts)
