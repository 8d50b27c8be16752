"""The players td and td2, and their weights files."""

import pytest
from harness import ROOT

WEIGHTS = (ROOT / "data/td.weights").read_bytes()
PORTABLE = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"}


@pytest.mark.parametrize("player", ["td", "td2"])
def test_it_crushes_bop(arena, player):
    result = arena.match("backgammon", player, "bop", 100)
    assert result["wins"] >= 95 and result["points_per_game"] > 2


@pytest.mark.parametrize("player, games", [("td", 50), ("td:plies=1", 2), ("td2", 20)])
def test_a_seed_means_the_same_games_on_every_cpu(arena, player, games):
    fast = arena.match("backgammon", player, "td", games, "--threads", 2)
    plain = arena.match("backgammon", player, "td", games, "--threads", 1, env=PORTABLE)
    assert fast["digest"] == plain["digest"]


@pytest.mark.parametrize("player, other", [("td", "td2"), ("td2", "td")])
def test_the_committed_file_is_the_built_in_net(arena, player, other):
    weights = (ROOT / f"data/{player}.weights").read_bytes()
    arena.write("my net.weights", weights)
    from_file = arena.match("backgammon", f"{other}:weights=my net.weights", "td", 20)
    assert from_file["digest"] == arena.match("backgammon", player, "td", 20)["digest"]
    assert len(weights) < 3_000_000


def with_byte(at, value):
    return WEIGHTS[:at] + bytes([value]) + WEIGHTS[at + 1:]


DAMAGED = {
    "empty": (b"", "not a weights file"),
    "text": (b"these are not the weights of any net\n", "not a weights file"),
    "newer": (with_byte(8, 3), "version 3"),
    "relabelled": (with_byte(8, 2), "do not fit"),
    "cut": (WEIGHTS[:-1], "too short"),
    "padded": (WEIGHTS + b"\n", "too long"),
    "flipped": (with_byte(5000, WEIGHTS[5000] ^ 1), "checksum"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_damaged_file_is_refused(arena, kind):
    contents, cause = DAMAGED[kind]
    arena.write("bad.weights", contents)
    done = arena("--game", "backgammon", "--a", "td:weights=bad.weights", "--b", "bop", status=2)
    assert "bad.weights" in done.stderr and cause in done.stderr
    assert not arena.db.exists()


def test_a_checkpoint_is_not_taken_for_weights(arena):
    arena("train", "--games", 1, "--exam-games", 2, "--out", "net")
    done = arena("--game", "backgammon", "--a", "td:weights=net.checkpoint", "--b", "bop", status=2)
    assert "leave off .checkpoint" in done.stderr


def test_analysis_marks_the_weaker_players_moves(arena):
    arena.match("backgammon", "td", "random", 1)
    plies = arena.json("replay", 1, 0, "--analyse")["plies"]
    cost = {role: sum(ply["cost"] for ply in plies if ply["player"] == role) for role in "ab"}
    assert cost["b"] > 0.5 and cost["b"] > 3 * cost["a"]
    assert all(ply["cost"] == 0 for ply in plies if ply["forced"])
    assert plies[-1]["chances"]["win"] == 1

    worst = max(plies, key=lambda ply: ply["cost"])
    assert worst["verdict"] == "blunder" and worst["best"] != worst["move"]
    text = arena("replay", 1, 0, "--analyse").stdout
    assert f"blunder: {worst['best']} is better by {worst['cost']:.3f} points" in text
    first_row = text.split("The costliest moves:\n")[1].splitlines()[1]
    assert first_row.split()[:2] == [str(plies.index(worst) + 1), "B"]
