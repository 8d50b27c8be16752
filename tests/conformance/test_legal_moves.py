"""Every position and roll gives exactly the results that GNU Backgammon lists."""

import base64
import json

from harness import SHARED


def with_sides_swapped(position_id):
    bits = "".join(f"{byte:08b}"[::-1] for byte in base64.b64decode(position_id + "=="))
    places = bits.split("0")[:50]
    bits = "0".join(places[25:] + places[:25]).ljust(80, "0")
    key = bytes(int(bits[at:at + 8][::-1], 2) for at in range(0, 80, 8))
    return base64.b64encode(key).decode().rstrip("=")


def test_results_equal_gnubgs(arena):
    lines = (SHARED / "backgammon/legal-moves.jsonl").read_text().splitlines()
    assert len(lines) > 4000
    for case in map(json.loads, lines):
        moves = arena.json("moves", "--game", "backgammon", "--position", case["position_id"],
                           "--dice", "{},{}".format(*case["dice"]))
        results = [with_sides_swapped(move["position"]) for move in moves if move["move"] != "pass"]
        assert sorted(results) == sorted(case["results"]), case["position_id"]
