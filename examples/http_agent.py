#!/usr/bin/env python3
"""Plays Connect Four by asking a language model, at a URL that takes chat completions, and says
what that cost. If the service wants a key, put it in $API_KEY.

    python3 http_agent.py URL MODEL GAMES
"""

from __future__ import annotations

import asyncio
import json
import os
import sys
import urllib.error
import urllib.request
from typing import Any

import arena

DOLLARS_A_TOKEN = 2e-6
TRIES = 3  # to get a legal move


class Agent:
    def __init__(self, url: str, model: str) -> None:
        self.url, self.model = url, model

    def post(self, question: str, seed: int) -> Any:
        """A service that is busy or down loses no game: arena waits, and then asks again."""
        body = {"model": self.model, "seed": seed,
                "messages": [{"role": "user", "content": question}]}
        request = urllib.request.Request(self.url, json.dumps(body).encode(), {
            "Content-Type": "application/json",
            "Authorization": f"Bearer {os.environ.get('API_KEY', '')}"})
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code != 429 and error.code < 500:
                raise  # such as a wrong key, which stops the match
            raise arena.Unavailable(f"HTTP {error.code}") from error
        except OSError as error:
            raise arena.Unavailable(str(error)) from error

    async def __call__(self, position: arena.Turn, moves: list[arena.Move]) -> arena.Reply:
        question = (f"You play {'xo'[position.side]} at Connect Four.\n{position.draw()}\n"
                    f"Answer with only one of these columns: {' '.join(moves)}")
        spent = position.memory.setdefault("tokens", [])  # which outlasts an Unavailable
        move = ""
        while move not in moves and len(spent) < TRIES:
            answer = await asyncio.to_thread(self.post, question, position.seed + len(spent))
            spent.append(answer["usage"]["total_tokens"])
            move = answer["choices"][0]["message"]["content"].strip()
        del position.memory["tokens"]
        return arena.Reply(move if move in moves else position.random.choice(moves), info={
            "tokens": sum(spent), "dollars": sum(spent) * DOLLARS_A_TOKEN,
            "guesses": int(move not in moves)})


def main(url: str, model: str, games: str) -> None:
    result = arena.match("connect-four", Agent(url, model), "random", n=games, seed=1,
                         a_name=model, concurrency=4, move_time="5m")
    print(result)
    total = result.info_a  # arena adds up the numbers of each move's info
    print(f"{total['tokens']:.0f} tokens, for ${total['dollars']:.4f}. In {total['guesses']:.0f} "
          "turns it gave no legal move, and a random one was played.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
