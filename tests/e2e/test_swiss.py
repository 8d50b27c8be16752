"""[swiss], large fields, and the estimate of --dry-run."""

import collections
import itertools
import signal

import pytest
from harness import wait_until

BOT = """#!/bin/sh
while read -r line; do case $line in
'"name"') echo '{"name": "bot", "wants": ["moves"]}' ;;
*take-turn*) %s rest=${line#*'"move":"'}; echo "{\\"turn\\": \\"${rest%%%%'"'*}\\"}" ;;
*) echo '"okay"' ;; esac; done
"""


def write_field(arena, count, keys="", noises=None):
    """The lower a player's number, the less often it moves at random."""
    players = "".join(f"p{i} = greedy:noise={(noises or {}).get(i, i / count):.4f}\n"
                      for i in range(count))
    arena.write("s.ini", f"[players]\n{players}[swiss]\ngame = tic-tac-toe\nopening-moves = 1\n"
                         f"players = {' '.join(f'p{i}' for i in range(count))}\n{keys}")


def pairs_of(result):
    return [(run["a"], run["b"]) for run in result["runs"]]


@pytest.mark.parametrize("count", [2, 3, 5, 31])
def test_all_play_their_rounds_and_no_two_meet_twice(arena, count):
    write_field(arena, count, "rounds = 6\nn = 10\nseed = 1")
    pairs = pairs_of(arena.json("run", "s.ini"))
    assert len({frozenset(pair) for pair in pairs}) == len(pairs)
    matches = collections.Counter(name for pair in pairs for name in pair)
    assert len(matches) == count and min(matches.values()) == min(6, count - 1)
    assert len(pairs) <= 3 * count + 4
    assert "not final" not in arena("standings").stderr


def test_neighbours_meet_and_the_order_is_found(arena):
    write_field(arena, 40, "n = 400\nseed = 1")
    gaps = [abs(int(a[1:]) - int(b[1:])) for a, b in pairs_of(arena.json("run", "s.ini"))]
    assert sum(gaps[:20]) / 20 > 9 and sum(gaps[-40:]) / 40 < 8  # by lot it would be 13.7
    order = [int(row["player"][1:]) for row in arena.json("standings")]
    assert sum(abs(place - number) for place, number in enumerate(order)) / 40 < 2.5


def test_equal_players_are_not_told_apart(arena):
    """Strict pairing by rating leaves about four pairs in ten outside their 95% intervals."""
    write_field(arena, 50, "n = 20\nseed = 1", dict.fromkeys(range(50), 0.5))
    arena("run", "s.ini", "--threads", 1)
    rows = [row for row in arena.json("standings") if row["elo_high"] is not None]
    apart = [abs(a["elo"] - b["elo"]) > a["elo_high"] - a["elo"]
             for a, b in itertools.combinations(rows, 2)]
    assert sum(apart) / len(apart) < 0.1


def test_a_resubmission_upsets_few_pairings(arena):
    write_field(arena, 30, "rounds = 5\nn = 20")
    first = arena.json("run", "s.ini")
    again = arena.json("run", "s.ini", "--reuse")
    assert pairs_of(again) == pairs_of(first) and all(run["reused"] for run in again["runs"])
    write_field(arena, 30, "rounds = 5\nn = 20", {0: 0.9})
    assert sum(not run["reused"] for run in
               arena.json("run", "s.ini", "--reuse", "--dry-run")["runs"]) <= 3
    runs = arena.json("run", "s.ini", "--reuse")["runs"]
    assert {(run["a"], run["b"]) for run in runs if run["reused"]} >= {
        pair for pair in pairs_of(first) if "p0" not in pair}
    assert 5 <= sum(not run["reused"] for run in runs) <= 16


def test_the_later_rounds_are_paired_after_a_resume(arena):
    for name in "abcdefg":
        arena.write(f"all/{name}/run", BOT % "until [ -e ../../go ]; do : >../../waits; sleep .1; "
                                             "done;", executable=True)
    arena.write("all/broken/run", "#!/bin/sh\n", executable=True)
    arena.write("s.ini", "[swiss]\ngame = tic-tac-toe\nplayers = all/*/run\nrounds = 4\nn = 2\n"
                         "opening-moves = 3\nseed = 5\nmove-time = 60\nlabel = week\nsandbox = off")
    with arena.start("run", "s.ini") as process:
        wait_until((arena.folder / "waits").exists)
        process.send_signal(signal.SIGKILL)
    assert "not final" in arena("standings").stderr
    arena.write("go", "")
    (arena.folder / "s.ini").rename(arena.folder / "moved.ini")
    resumed = arena.json("resume")
    whole = arena.json("run", "moved.ini")
    assert [(run["a"], run["b"], run["digest"], run["label"]) for run in resumed["runs"]] == [
        (run["a"], run["b"], run["digest"], run["label"]) for run in whole["runs"]]
    assert {row["games"] >= 8 for row in arena.json("standings") if not row["withdrawn"]} == {True}


def test_a_thousand_entrants_are_too_many_for_every_pair(arena):
    for i in range(1000):
        arena.write(f"all/{i}/run", "", executable=True)
    section = "\ngame = nim\nplayers = all/*/run, random, greedy\n"
    arena.write("s.ini", "[round-robin]" + section)
    assert "write [swiss]" in arena("run", "s.ini", status=2).stderr
    arena.write("s.ini", "[swiss]" + section)
    plan = arena.json("run", "s.ini", "--dry-run", "--quiet")
    assert (len(plan["runs"]), plan["later_runs"], plan["seconds"]) == (501, 12 * 501, None)


def test_a_dry_run_estimates_the_time(arena):
    """The bot sleeps through at least two moves a game, so the estimate has a floor."""
    arena.write("slow", BOT % "sleep 0.05;", executable=True)
    arena.write("s.ini", "[match]\ngame = tic-tac-toe\na = cmd:./slow\nb = random\nn = 1000\n"
                "opening-moves = 0")
    assert arena.json("run", "s.ini", "--dry-run", "--threads", 1)["seconds"] >= 100
    assert "would take" in arena("run", "s.ini", "--dry-run").stdout
    assert "would take" not in arena("run", "s.ini", "--dry-run", "--sprt", "0,5", "--n",
                                     "1e12").stdout
    assert not arena.db.exists()
