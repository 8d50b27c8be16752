#!/usr/bin/env python3
"""Teaches a small net Connect Four by self-play. A checkpoint is promoted only if it is clearly
better than the best so far, and at the end all of them are rated. It needs PyTorch.

    python3 self_play.py [GENERATIONS]
"""

from __future__ import annotations

import copy
import random
import sys
from typing import Any, Callable

import arena
import torch

GAME = "connect-four"


def features(positions: list[arena.Position]) -> Any:
    """A plane for the mover's discs, and one for the opponent's."""
    cells = bytearray(b"".join(position.board for position in positions))
    boards = torch.frombuffer(cells, dtype=torch.int8).reshape(len(positions), -1)
    return torch.cat([boards > 0, boards < 0], dim=1).float()


def best_moves(net: Any, positions: list[Any], moves: list[list[str]]) -> list[str]:
    """The net values a position for its mover, so the best move leaves the lowest value."""
    after = [position.play(move) for position, legal in zip(positions, moves) for move in legal]
    with torch.no_grad():
        guesses = net(features(after)).flatten().tolist()
    values = iter(guess if position.points is None else -2 * abs(position.points)
                  for position, guess in zip(after, guesses))
    return [min((next(values), move) for move in legal)[1] for legal in moves]


def player(net: Any) -> Callable[..., list[str]]:
    frozen = copy.deepcopy(net)
    return arena.batched(lambda positions, moves: best_moves(frozen, positions, moves))


def self_play(net: Any, count: int) -> list[list[arena.Position]]:
    """Each game's positions. One move in five is random, so that the games differ."""
    games = [[arena.Game(GAME).start()] for _ in range(count)]
    while playing := [game for game in games if game[-1].points is None]:
        positions = [game[-1] for game in playing]
        moves = [position.moves() for position in positions]
        for game, legal, best in zip(playing, moves, best_moves(net, positions, moves)):
            game.append(game[-1].play(random.choice(legal) if random.random() < 0.2 else best))
    return games


def train(net: Any, optimizer: Any, games: list[list[arena.Position]]) -> None:
    boards = features([position for game in games for position in game[:-1]])
    results = torch.tensor([float(game[-1].points or 0) * (1 - 2 * position.side)
                            for game in games for position in game[:-1]])
    for batch in torch.randperm(len(results)).split(128):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(net(boards[batch]).flatten(), results[batch]).backward()
        optimizer.step()


def main(generations: int) -> None:
    random.seed(1)
    torch.manual_seed(1)
    net = torch.nn.Sequential(torch.nn.Linear(84, 64), torch.nn.ReLU(),
                              torch.nn.Linear(64, 1), torch.nn.Tanh())
    optimizer = torch.optim.Adam(net.parameters(), lr=0.003)
    best = "step-0"
    checkpoints = {best: player(net)}
    for step in range(1, generations + 1):
        train(net, optimizer, self_play(net, 1000))
        name = f"step-{step}"
        checkpoints[name] = player(net)
        gate = arena.gate(GAME, new=checkpoints[name], old=checkpoints[best], better=True,
                          margin="5%", seed=step, new_name=name, old_name=best)
        print(f"{name} scores {gate.match.score:.0%} against {best}, in {gate.match.games} games:",
              "promoted" if gate.passed else "not promoted")
        best = name if gate.passed else best
    players: dict[str, object] = {"random": "random", **checkpoints}
    print(arena.rate(GAME, players, n=200, seed=1, quiet=True))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 6)
