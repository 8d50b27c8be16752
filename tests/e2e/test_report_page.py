"""The report as a page and a folder: its flags, its refusals, and users' text in it."""

import re
import shlex
import subprocess

import pytest
from report_page import Report

NAMES = [
    "`touch hacked` a_b^c@d&e",
    "'it''s' \"so\" \\101 \\n 5%s #1;",
    "<script>alert(1)</script>]]>",
    "Zoë Ελένη {/Bold x}",
    "two\nlines\x1b[0m",
]


def shown(name):
    return name.replace("\n", "\\n").replace("\x1b", "\\x1b")


def runs_on(report):
    return sorted(int(name[4:]) for name in report.values("details", "id"))


def test_one_match_gives_a_short_page_that_stands_alone(arena):
    arena.match("backgammon", "random", "bop", 200, seed=77)
    assert arena("report").stdout == "results/report/index.html\n"
    report = Report(arena)
    assert report.result == {"page": "results/report/index.html", "runs": 1, "games": 200,
                             "plots": len(report.plots())}
    assert not {"history", "training", "forfeits", "throughput"} & set(report.sections)
    assert len(report.values("svg", "viewbox")) == len(report.plots()) == 10
    assert all(report.data(plot) for plot in report.plots())

    ids = report.values("*", "id")
    assert len(ids) == len(set(ids)) and not report.values("*", "src")
    for link in report.values("*", "href") + report.values("use", "xlink:href"):
        assert link[1:] in ids if link[0] == "#" else (report.page.parent / link).is_file()

    command = "arena --game backgammon --a random --b bop --n 200 --seed 77"
    assert report.page.read_text().count(command) == len(report.plots()) + 1
    again = arena.json(*shlex.split(command)[1:])
    assert [(again["digest"],)] == arena.sql("SELECT DISTINCT digest FROM runs")


@pytest.mark.parametrize("a, b, games", [("perfect", "perfect", 1), ("perfect", "random", 2),
                                         ("perfect", "random", 3), ("perfect", "random", 500)])
def test_the_least_and_most_lopsided_matches_are_drawn(arena, a, b, games):
    arena.match("subtract-square:start=1", a, b, games)
    arena.match("nim", a, b, games)
    report = Report(arena)
    words = " ".join(text for plot in report.plots() for text in report.texts(plot))
    words += " ".join(report.sections.values())
    assert not re.search(r"\b(nan|inf)\b", words, re.IGNORECASE)
    assert sum(row[1] for row in report.data("run-2-lengths")) == games


def test_names_and_labels_stay_text(arena):
    for seed, name in enumerate(NAMES):
        arena.match("nim", "greedy", "random", 20, "--a-name", name, seed=seed)
        arena.match("nim", "perfect", "random", 20, "--label", name, seed=seed)
    report = Report(arena)
    for name in map(shown, NAMES):
        for plot in ("nim-ratings", "nim-pairings", "nim-thought", "history-10-score"):
            assert name in report.texts(plot)
        assert name in report.named("nim-ratings")
        assert all(name in report.sections[part] for part in ("answers", "matches", "history"))
    assert all(report.drawing(plot) is not None for plot in report.plots())  # well-formed XML
    assert "script" not in {tag for tag, _ in report.elements}
    assert not list(arena.folder.rglob("hacked"))
    for name in NAMES[1:3]:
        for_one = Report(arena, "--player", name)
        assert f"{name} against" in for_one.texts("nim-opponents")
        assert "script" not in {tag for tag, _ in for_one.elements}


def test_scripts_redraw_their_plots_and_old_plots_go(arena):
    arena.match("nim", "greedy", "random", 50)
    arena.match("kalah", "greedy", "random", 50)
    report = Report(arena, "--out", "a b/it's", "--png", "--pdf", "--game", "kalah")
    assert report.page == arena.folder / "a b/it's/index.html"
    for plot in report.plots():
        assert (report.folder / f"{plot}.png").read_bytes().startswith(b"\x89PNG")
        assert (report.folder / f"{plot}.pdf").read_bytes().startswith(b"%PDF")
    before = report.labels("run-2-score"), report.shapes("run-2-score")
    (report.folder / "run-2-score.svg").unlink()
    subprocess.run(["gnuplot", "-d", "run-2-score.gp"], cwd=report.folder, check=True)
    assert (report.labels("run-2-score"), report.shapes("run-2-score")) == before

    (report.folder / "mine.gp").write_text("plot x\n")
    report = Report(arena, "--out", "a b/it's", "--game", "nim")
    assert {path.name for path in report.folder.iterdir()} == {"mine.gp"} | {
        f"{plot}.{ending}" for plot in report.plots() for ending in ("gp", "dat", "svg")}


def test_flags_narrow_it_and_a_player_keeps_its_colour(arena):
    arena.match("nim", "greedy", "random", 20, "--label", "old")
    arena.match("nim", "perfect", "random", 20)
    arena.match("kalah", "random", "greedy", 20, "--label", "old")
    arena.sql("UPDATE runs SET started_at = '2020-01-01T00:00:00Z' WHERE id = 1")
    colours = {row[-1]: row[4] for row in Report(arena).data("nim-ratings")}
    assert len(set(colours.values())) == 3
    for words, runs in [(("--game", "nim"), [1, 2]), (("--player", "perfect"), [2]),
                        (("--label", "old"), [1, 3]), (("--since", "2021-01-01"), [2, 3]),
                        (("--run", "3,1"), [1, 3]), (("--run", "2-9", "--game", "nim"), [2])]:
        report = Report(arena, *words)
        assert runs_on(report) == runs
        for plot in {"nim-ratings", "kalah-ratings"} & report.plots():
            assert all(row[4] == colours[row[-1]] for row in report.data(plot))


@pytest.mark.parametrize("words, message", [
    (("--run", "9"), "there is no run 9"),
    (("--run", "1,x"), "--run: "),
    (("--run", "5-2"), "3,5,10-12"),
    (("--run", "5-9"), "match run 5-9"),
    (("--player", "gredy"), 'did you mean "greedy"?'),
    (("--label", "none"), "match label none; arena runs lists"),
    (("--out", ""), "--out is empty"),
])
def test_a_request_for_nothing_is_refused(arena, words, message):
    arena.match("nim", "greedy", "random", 2)
    assert message in arena("report", *words, status=2).stderr
    assert not (arena.folder / "results").exists()


def test_no_games_no_gnuplot_or_no_folder_says_what_to_do(arena):
    assert "play a match first" in arena("report", status=2).stderr
    arena.match("nim", "greedy", "random", 2)
    done = arena("report", env={"PATH": str(arena.folder)}, status=4)
    assert "apt install gnuplot-nox" in done.stderr
    assert "file/" in arena("report", "--out", arena.write("file", ""), status=4).stderr
    arena.sql("DELETE FROM games")
    arena.sql("DELETE FROM runs")
    assert "has no games to report; play some first" in arena("report", status=2).stderr
    assert not (arena.folder / "results").exists()


def test_only_the_latest_games_get_plots(arena):
    games = ", ".join(f"subtract-square:start={start}" for start in range(10, 35))
    arena("run", arena.write("many.ini", f"[match]\ngame = {games}\na = greedy\nb = random\nn = 4"))
    report = Report(arena)
    assert len([plot for plot in report.plots() if plot.endswith("-ratings")]) == 24
    assert "start=10" in report.sections["answers"]
    assert "start=10" not in report.sections["strength"]


def test_a_class_of_forty_with_long_names(arena):
    names = [f"Maximiliana_Featherstonehaugh_{i:02}" for i in range(40)]
    players = "".join(f"{name} = greedy:noise={i / 50}\n" for i, name in enumerate(names))
    arena("run", "--threads", 1, arena.write("class.ini", f"""
[players]
{players}
[round-robin]
game = nim
players = {", ".join(names)}
n = 8
seed = 1
"""))
    report = Report(arena)
    assert report.result["runs"] == 780 and report.page.stat().st_size < 5e6
    assert runs_on(report) == list(range(761, 781))
    assert runs_on(Report(arena, "--run", "1-25", "--out", "first")) == list(range(1, 26))
    cells = {row[-1]: row[2] for row in report.data("nim-pairings")}
    assert len(cells) == 40 * 39
    for a, b, score in arena.sql("SELECT a, b, score FROM runs"):
        assert cells[f"{a} against {b}"] == pytest.approx(score)

    name_width = 187  # in 12-pixel Arial
    for plot in ("nim-ratings", "nim-pairings", "nim-thought"):
        width, height = map(float, report.drawing(plot).get("viewBox").split()[2:])
        labels = report.labels(plot)
        places = sorted((y, x) for x, y, text in labels if text in names)
        assert len(places) == 40 and places[-1][0] < height
        assert all(below - above >= 14 for (above, _), (below, _) in zip(places, places[1:]))
        for y, x in places:
            assert x + name_width < width
            assert not [text for at, level, text in labels
                        if abs(level - y) < 12 and x < at < x + name_width]


def test_reports_into_one_folder_take_turns(arena):
    games = ("nim", "kalah", "checkers")
    for game in games:
        arena.match(game, "greedy", "random", 20)
    for process in [arena.start("report", "--game", game) for game in games * 2]:
        assert (process.communicate()[1], process.returncode) == ("", 0)
    folder = arena.folder / "results/report"
    links = set(re.findall(r"href='((?:plots|games)/.*?)'", (folder / "index.html").read_text()))
    files = {str(path.relative_to(folder)) for path in folder.rglob("*.*")}
    assert links and files == links | {"index.html"}


def test_runs_and_benchmarks_are_narrowed_by_one_rule(arena):
    for game in ("nim", "nim:misere=on"):
        arena.match(game, "greedy", "random", 2)
        arena("bench", "--game", game, "--only", "match", "--threads", 1, "--rounds", 6,
              "--time", "1ms")
    for wanted, games in [("nim", {"nim", "nim:misere=on"}), ("nim:misere=off", {"nim"}),
                          ("nim:misere=on", {"nim:misere=on"})]:
        report = Report(arena, "--game", wanted)
        assert {game for run, game in arena.sql("SELECT id, game FROM runs")
                if run in runs_on(report)} == games
        assert set(report.named("benchmark-games")) == {f"{game}, 1 thread" for game in games}


def test_a_damaged_run_is_left_out_with_its_gate(arena):
    arena.match("nim", "greedy", "random", 20)
    arena("gate", arena.write("gate.ini", "[not-weaker]\ngame = nim, kalah\n"
                                          "a = minimax:depth=4\nb = random\nseed = 1\n"))
    arena.sql("UPDATE runs SET spec = '{' WHERE id = 2")
    assert arena("report").stderr.count("run 2 in") == 1
    report = Report(arena)
    assert runs_on(report) == [1, 3] and "Gate" not in report.sections["answers"]
    assert "is damaged" in arena("report", "--run", 2, status=4).stderr
