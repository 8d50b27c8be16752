"""GNU Go as a player, as a second referee of arena's count, and as a reader and writer of SGF."""

import re
import shutil
import subprocess

import pytest

GNUGO = shutil.which("gnugo") or "/usr/games/gnugo"
AREA = "--chinese-rules --positional-superko --never-resign"
PATIENT = "--move-time", 120, "--start-time", 120


def gnugo(flags=AREA):
    return f"gtp:{GNUGO} --mode gtp --level 0 {flags}"


def ask(*commands):
    """GNU Go only warns of what it does not like in a file, so it must be silent."""
    done = subprocess.run([GNUGO, "--mode", "gtp", "--level", "0", *AREA.split()], text=True,
                          input="".join(f"{command}\n" for command in commands),
                          capture_output=True, check=True, timeout=300)
    responses = done.stdout.strip().split("\n\n")
    assert not done.stderr and all(response.startswith("=") for response in responses), done
    return [response[1:].strip() for response in responses]


def stones(position, mark):
    rows = position.split()[0].split("/")
    return {"ABCDEFGHJKLMNOPQRST"[column] + str(len(rows) - row)
            for row, line in enumerate(rows) for column, cell in enumerate(line) if cell == mark}


def check_export(arena, result, counted=True):
    arena("export", "--run", result["run"], "--format", "sgf", "--out", "games/")
    for index in range(result["games"]):
        path = arena.folder / f"games/{result['run']}-{index}.sgf"
        end = arena.json("replay", result["run"], index)["end"]
        _, black, white, *score = ask(f"loadsgf {path}", "list_stones b", "list_stones w",
                                      *["final_score"] * counted)
        assert (set(black.split()), set(white.split())) == (stones(end, "X"), stones(end, "O"))
        if counted:
            assert re.search(r"RE\[(.)", path.read_text())[1] == score[0][0]


def test_it_repeats_its_games_on_any_number_of_threads(arena):
    one, two = (arena.match("go:size=9,komi=7", gnugo(), gnugo(), 4, "--opening-moves", 2,
                            "--threads", threads, *PATIENT) for threads in (1, 2))
    assert (one["digest"], one["endings"]) == (two["digest"], {"two passes": 4})
    assert (one["disputed_games"], one["unconfirmed_games"]) == (0, 0)
    check_export(arena, one)


@pytest.mark.parametrize("game", ["go:size=7", "go:size=7,handicap=3"])
def test_it_clears_the_board_and_counts_as_arena_does(arena, game):
    result = arena.match(game, gnugo(), "mcts:sims=30", 2, *PATIENT)
    assert result["endings"] == {"two passes": 2}
    for row in arena.json("games", 1):
        assert row["margin"] == row["margin_by_a"]
    check_export(arena, result)


def test_it_reads_a_large_board(arena):
    check_export(arena, arena.match("go:handicap=9,move-limit=500", "greedy", "random", 2,
                                    "--opening-moves", 5), counted=False)


def test_a_position_that_it_writes_is_an_opening(arena):
    path = arena.folder / "position.sgf"
    ask("boardsize 9", "play b C3", "play w J9", "play b A8", f"printsgf {path}")
    arena.match("go:size=9,move-limit=4", "greedy", "greedy", 1, "--openings", path)
    start = arena.json("replay", 1, 0)["plies"][0]["position"]
    assert (stones(start, "X"), stones(start, "O"), start[-1]) == ({"C3", "A8"}, {"J9"}, "w")


def test_a_suicide_that_it_refuses_blames_neither(arena):
    arena.write("suicide.sgf", "(;SZ[5]AB[aa]AW[ab][bb][ca];B[ba])")
    words = ("--game", "go:size=5,suicide,move-limit=4", "--b", "greedy", "--n", 2,
             "--openings", "suicide.sgf", *PATIENT)
    message = arena(*words, "--a", gnugo(), status=4).stderr
    assert "neither player is to blame" in message and 'refused "play b B5"' in message
    arena(*words, "--a", gnugo(AREA + " --allow-suicide"))


@pytest.mark.parametrize("flags, lacks", [(AREA, []), ("", ["counts by area"])])
def test_verify_finds_out_how_it_counts(arena, flags, lacks):
    check = arena.json("verify", "--game", "go:size=7,move-limit=10", "--player", gnugo(flags),
                       "--n", 2, "--seed", 1, *PATIENT)
    assert [manner["title"] for manner in check["manners"] if not manner["kept"]] == lacks
