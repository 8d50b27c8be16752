"""Command lines of fastchess, and the lines that people and frameworks read from it."""

import json
import re
import shlex
import signal
import zlib

import pytest
from engines import INSTANT

ENGINE = shlex.split(INSTANT)[0]
RANKS = [("P7", "1PPPPPPP"), ("1P6", "P1PPPPPP"), ("2P5", "PP1PPPPP"), ("3P4", "PPP1PPPP"),
         ("4P3", "PPPP1PPP"), ("5P2", "PPPPP1PP"), ("6P1", "PPPPPP1P"), ("7P", "PPPPPPP1")]
BOOK = "".join(f"rnbqkbnr/pppppppp/8/8/8/{third}/{second}/RNBQKBNR b KQkq -\r\n"
               for third, second in RANKS)
EARLIER = '[Event "earlier"]\n\n1. e4 *\n\n'


def engine(name, *words):
    return ("-engine", f"cmd={ENGINE}", f"name={name}", *words)


TWO = (*engine("new"), *engine("old", "option.Salt=1"), "-each", "nodes=1000")


def finished(output):
    """As OpenBench takes them: by the places of the words."""
    lines = [line for line in output.splitlines() if line.startswith("Finished game")]
    return [(int(line.split()[2]), line.split()[6], line.split(":")[1]) for line in lines]


def tags(path, name):
    return re.findall(rf'^\[{name} "(.*)"\]$', path.read_text(), re.MULTILINE)


def test_the_command_that_openbench_passes(arena):
    arena.write("Books/book.epd", BOOK)
    arena.write("Engines/E", f'#!/bin/sh\nexec {INSTANT} "info string pgncomment a}}b"\n',
                executable=True)
    engines = " ".join(
        f"-engine dir=Engines/ cmd=./E proto=uci tc=80.0+0.08 timemargin=250 option.Threads=1 "
        f"option.Salt={salt} name=E-{name}" for salt, name in enumerate(["dev", "base"]))
    output = arena("fastchess", *shlex.split(
        "-recover -variant standard -testEnv -concurrency 2 -rounds 6 -games 2 -resign movecount=3 "
        f"score=400 {engines} -openings file=Books/book.epd format=epd order=random start=3 "
        "-srand 7 -pgnout file=PGNs/1.pgn seldepth=true nodes=true "
        "match_line='^info string pgncomment .*'")).stdout
    assert output.isascii() and "" not in output.splitlines() and "Finished match" in output
    games = finished(output)
    assert [game[0] for game in games] == list(range(1, 13))
    assert "game 1 (E-dev vs E-base)" in output and "game 2 (E-base vs E-dev)" in output

    halves = [{"0-1": 0, "1/2-1/2": 1, "1-0": 2}[game[1]] for game in games]
    pairs = [first + 2 - second for first, second in zip(halves[::2], halves[1::2])]
    assert f"Ptnml(0-2): {[pairs.count(score) for score in range(5)]}" in output

    pgn = arena.folder / "PGNs/1.pgn"
    assert tags(pgn, "Result") == [game[1] for game in games]
    assert len(set(tags(pgn, "FEN"))) == 6
    assert re.search(r'\{0\.00/1 \d\.\d{3}s, n=20000, sd=2, line="info string pgncomment a b"\}',
                     pgn.read_text())
    assert not arena.db.exists() and not (arena.folder / "config.json").exists()
    version = re.search(r"\d+\.\d+\.\d+", arena("fastchess", "--version").stdout)
    assert version and version[0] >= "1.8.1"


def test_the_command_that_fishtest_passes(arena):
    arena.write("book.epd", BOOK)
    pgn = arena.write("1.pgn", EARLIER)
    done = arena("fastchess", *shlex.split(
        "-testEnv -recover -repeat -games 2 -rounds 6 -ratinginterval 1 -scoreinterval 1 "
        "-autosaveinterval 0 -report penta=true -pgnout file=1.pgn append=false -crc32 pgn=true "
        "-site tests/view/1 -event 'Batch 1: a vs b' -srand 12345678901234567890 -variant standard "
        "-concurrency 1 -openings file=book.epd format=epd order=random plies=16 start=1 "
        "-check-mate-pvs"), *engine("New", "dir=.", "args=dies"), *engine("Base", "dir=."),
        "-each", "proto=uci", "tc=60.000+0.600", "option.Threads=1")
    assert done.stdout.count("disconnect") == 12 and done.stderr == ""
    assert "Player: New\n  Timeouts: 0\n  Crashed: 12\n\nFinished match" in done.stdout
    assert re.findall(r"has CRC32: (.*)", done.stdout)[-1] == hex(zlib.crc32(pgn.read_bytes()))
    assert tags(pgn, "Site") == ["tests/view/1"] * 12


@pytest.mark.parametrize("habit, flags, warnings", [
    ("'mate 3'", "", []), ("'mate 3'", "-check-mate-pvs", ["Incomplete mating PV - from new"]),
    ("modest", "", ["No info line available to extract score from engine new"]),
    ("fickle", "", ["Illegal PV move - move a1h8 from new",
                    "Bestmove does not match beginning of last PV - move .... from new"]),
    ("'bestmove Nf3'", "", ["Move does not match uci move format, .* Move Nf3 played by new",
                            "Illegal move Nf3 played by new"])])
def test_its_warnings_are_worded_as_frameworks_expect(arena, habit, flags, warnings):
    words = ("fastchess", *engine("new", f"args={habit}"), *engine("old"), "-each", "depth=1",
             "-games", 1, "-rounds", 1, "-maxmoves", 2, *flags.split())
    given = re.findall(r"^Warning; (.*)", arena(*words).stdout, re.MULTILINE)
    assert len(given) >= len(warnings) and bool(given) == bool(warnings)
    assert all(re.fullmatch(*both) for both in zip(warnings * 2, given)), given
    arena(*words, "-strict", status=1 if warnings else 0)


def test_mates_that_both_engines_claim_are_warned_of(arena):
    output = arena("fastchess", *TWO, "args='mate 3'", "-maxmoves", 1).stdout
    assert "Sign mismatch in mate scores 3 and 3 from new (White) and old (Black)" in output


def test_a_wrong_option_is_warned_of_and_refused(arena):
    done = arena("fastchess", *TWO, "option.Hsah=1", status=2)
    assert done.stdout == "Warning; new doesn't have option Hsah\n" and '"Hash"' in done.stderr


@pytest.mark.parametrize("position, move", [
    ("4k3/8/8/8/8/8/8/4K2R w K -", "e1h1"), ("8/P7/8/8/8/8/8/k6K w - -", "a7a8B")])
def test_a_misspelt_move_forfeits(arena, position, move):
    arena.write("book.epd", position)
    output = arena("fastchess", *TWO, "args=misspells", "-openings", "file=book.epd").stdout
    assert f"Warning; Illegal move {move} played by new" in output
    assert finished(output)[0][2] == " 0-1 {White makes an illegal move}"


@pytest.mark.parametrize("words, said", [
    ("args=dies", "Game 1 stalled / disconnected and no recover option"),
    ("cmd=true", "Fatal; new engine startup failure")])
def test_a_broken_engine_ends_the_tournament_with_status_1(arena, words, said):
    output = arena("fastchess", *engine("new", words), *engine("old"), "-each", "depth=1",
                   "-rounds", 10 ** 6, status=1).stdout
    assert said in output and "run: arena fastchess -config file=config.json" in output


@pytest.mark.parametrize("habit, reason", [
    ("hangs", "White loses on time"), ("freezes", "White's connection stalls")])
def test_a_late_engine_is_told_from_one_that_has_hung(arena, habit, reason):
    output = arena("fastchess", *engine("new", f"args={habit}", "tc=0+0.3"),
                   *engine("old", "tc=60"), "-games", 1, "-rounds", 1, "-recover",
                   "-ping-ms", 1500, "-startup-ms", 1500, "-ucinewgame-ms", 1500).stdout
    assert reason in finished(output)[0][2]


def test_a_move_without_a_clock_is_waited_for(arena):
    arena("fastchess", *TWO, "-maxmoves", 1)
    [(settings,)] = arena.sql("SELECT spec FROM runs")
    assert json.loads(settings)["move_time"] == 24 * 60 * 60


def test_one_command_twice_gets_a_suffix(arena):
    arena.write("E.exe", f"#!/bin/sh\nexec {INSTANT}\n", executable=True)
    output = arena("fastchess", "-engine", "cmd=E.exe", "-engine", "cmd=E.exe", "-each", "depth=1",
                   "nodes=0", "-concurrency", -1, "-repeat", 2, "-maxmoves", 0, "-wait", 1).stdout
    assert "Finished game 4 (E_2 vs E)" in output


@pytest.mark.parametrize("words", ["-games 1 -rounds 3", "-games 3 -rounds 1"])
def test_single_games_each_take_an_opening(arena, words):
    arena.write("book.epd", BOOK)
    arena("fastchess", *TWO, *words.split(), "-openings", "file=book.epd", "start=2", "-pgnout")
    [pgn] = arena.folder.glob("fastchess_*.pgn")
    assert tags(pgn, "FEN") == [f"{line} 0 1" for line in BOOK.splitlines()[1:4]]
    assert tags(pgn, "White") == ["new", "old", "new"] and tags(pgn, "Round") == ["1", "2", "3"]


@pytest.mark.parametrize("words, moves", [
    ("timeleft=true nps=true pv=true notation=uci",
     r'1\. (\w{4}) \{0\.00/1 [\d.]+s, tl=\d+\.\d{3}s, nps=7000, pv="\1"\}'),
    ("min=true", r"1\. \w+ \w+ 1/2-1/2\n")])
def test_the_pgn_has_what_is_asked_for(arena, words, moves):
    log = arena.write("old.log", "")
    for _ in range(2):
        arena("fastchess", *TWO, "tc=100", "-maxmoves", 1, "-pgnout", "file=1.pgn", *words.split(),
              "-log", "file=old.log", "append=false", "engine=true")
    assert re.search(moves, (arena.folder / "1.pgn").read_text())
    assert log.read_text().count("position startpos moves") == 4


def test_the_help_lists_the_flags_that_it_takes(arena):
    words = arena("fastchess", "--help").stdout.split()
    assert {"-engine", "-sprt", "-pgnout"} <= set(words) and "--compliance" not in words


def test_it_plays_the_games_of_the_same_match(arena):
    arena.write("book.epd", BOOK)
    output = arena("fastchess", *TWO, "-openings", "file=book.epd", "order=random", "start=2",
                   "-srand", 5, "-rounds", 4, "-repeat", "-draw", "movenumber=30", "movecount=2",
                   "-maxmoves", 40, "-ratinginterval", 1).stdout
    assert re.findall(r"Games: (\d+)", output) == ["2", "4", "6", "8"]
    arena.match("chess", f"uci:{INSTANT}", f"uci:{INSTANT}", 8, "--b-option", "Salt=1",
                "--tc", "nodes=1000", "--openings", "book.epd", "--openings-order", "random",
                "--openings-start", 2, "--draw", "movenumber=30,movecount=2,score=0",
                "--max-moves", 40, seed=5)
    first, second = arena.sql("SELECT digest FROM runs")
    assert first == second


def test_a_test_is_normalized_and_stops_with_its_verdict(arena):
    output = arena("fastchess", *engine("new", "args='mate -3'"), *engine("old"),
                   "-each", "depth=1",
                   "-variant", "fischerandom", "-resign", "score=600", "-rounds", 10240000,
                   "-sprt", "elo0=0", "elo1=50", "alpha=0.05", "beta=0.05").stdout
    assert "SPRT ([0.00, 50.00]) completed - H0 was accepted" in output
    assert re.search(r"LLR: -\d.*\(-2.94, 2.94\) \[0.00, 50.00\].*normalized", output)
    assert "0-1 {Black wins by adjudication}" in output


@pytest.mark.parametrize("habit, reason", [
    ("dies", "White disconnects"), ("'bestmove a1h8'", "White makes an illegal move")])
def test_a_fault_is_named_and_the_match_goes_on(arena, habit, reason):
    done = arena("fastchess", *engine("new", f"args={habit}"), *engine("old"), "-each", "depth=1",
                 "-rounds", 1, "-recover", "-log", "file=faults.log", "engine=true")
    first, second = finished(done.stdout)
    assert (first[1], second[1]) == ("0-1", "1-0") and reason in first[2]
    log = (arena.folder / "faults.log").read_text()
    assert "new forfeits game 2" in log and "go depth 1" in log


@pytest.mark.parametrize("kind, matches", [("roundrobin", 3), ("gauntlet", 2)])
def test_more_engines_make_a_tournament(arena, kind, matches):
    output = arena("fastchess", *TWO, *engine("third", "option.Salt=2"), "-tournament", kind,
                   "-rounds", 1).stdout
    assert [game[0] for game in finished(output)] == list(range(1, 2 * matches + 1))
    assert ("old vs third" in output) == (kind == "roundrobin")


def test_config_resumes_with_the_same_games_and_numbers(arena):
    command = ("fastchess", *TWO, "-variant", "fischerandom", "-srand", 1, "-maxmoves", 10,
               "-rounds", 10, "-ratinginterval", 0)
    gated = f"#!/bin/sh\nwhile read -r line; do echo \"$line\"; [ \"$line\" = ucinewgame ] && " \
            f"[ $((games += 1)) -gt 5 ] && [ -e hold ] && sleep 100; done | {INSTANT}\n"
    arena.write("gated", gated, executable=True)
    hold = arena.write("hold", "")
    with arena.start(*command, "-each", "cmd=./gated", "-pgnout",
                     "file=games.pgn", "append=false") as process:
        before = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        before += process.stdout.read()
    assert process.returncode == 130 and 0 < len(finished(before)) <= 5
    hold.unlink()
    assert "other settings" in arena(*command, "-config", "file=config.json", status=2).stderr
    after = arena("fastchess", "-config", "file=config.json").stdout
    whole = arena(*command).stdout
    assert finished(before) + finished(after) == finished(whole)
    assert re.findall("Games.*", after) == re.findall("Games.*", whole)
    assert len(tags(arena.folder / "games.pgn", "Result")) == 20


def games_in(path):
    return sorted(re.split(r"(?=\[Event )", path.read_text()))


@pytest.mark.parametrize("damage", [
    lambda text: text[:text.index('[Event "Run 2')], lambda text: text[:len(EARLIER) + 3],
    lambda text: text[:-20], lambda text: text,
    lambda text: text.replace(re.findall(r"(?s)\[Event.*?\n\n.*?\n\n", text)[2], "") + EARLIER,
], ids=["killed", "torn tag", "torn moves", "whole", "a gap"])
@pytest.mark.parametrize("resume", ["fastchess -config file=config.json", "resume 1"])
def test_resuming_leaves_each_game_in_the_pgn_once(arena, damage, resume):
    pgn = arena.write("games.pgn", EARLIER)
    arena("fastchess", *TWO, *engine("third", "option.Salt=2"), "-maxmoves", 3,
          "-pgnout", "file=games.pgn", "nodes=true")
    whole = set(games_in(pgn))
    assert len(whole) == 2 + 12
    pgn.write_text(damage(pgn.read_text()))
    for _ in range(2):
        arena(*resume.split())
        assert [game for game in games_in(pgn) if game != EARLIER] == sorted(whole - {EARLIER})


def test_games_that_a_full_disk_kept_out_of_the_pgn_are_added_on_resuming(arena):
    pgn = arena.folder / "games.pgn"
    pgn.symlink_to("/dev/full")
    done = arena("fastchess", *TWO, "-maxmoves", 3, "-pgnout", "file=games.pgn", status=4)
    assert "games.pgn: No space left" in done.stderr
    pgn.unlink()
    arena("fastchess", "-config", "file=config.json")
    assert tags(pgn, "Round") == ["1", "1", "2", "2"]


@pytest.mark.parametrize("words", [
    *(form.format(name) for name in ("other.db", "arena.db", "book.pgn", "bot.py", "notes.json")
      for form in ("-pgnout file={} append=false", "-log file={} -pgnout file=new.pgn",
                   "-config outname={} -log file=new.log")),
    "-pgnout file=one -log file=./one", "-pgnout file=one -config outname=one",
    "-log file=config.json"])
def test_no_output_takes_the_place_of_another_file(arena, words):
    def files():
        return {path: path.read_bytes() for path in arena.folder.iterdir() if path.is_file()}
    arena.match("nim", "random", "random", 2, "--db", "other.db")
    for name, text in {"book.pgn": EARLIER, "bot.py": "print()", "notes.json": '{"a": 1}'}.items():
        arena.write(name, text)
    before = files()
    arena("fastchess", *TWO, "-openings", "file=book.pgn", *words.split(), status=2)
    assert files() == before


def test_a_config_of_fastchess_itself_is_left_alone(arena):
    config = arena.write("config.json", '{\n    "resign": {}, "rounds": 5}')
    assert "left alone" in arena("fastchess", *TWO).stderr
    assert "not written by arena" in arena("fastchess", "-config", "file=config.json",
                                           status=2).stderr
    assert "resign" in config.read_text()
    arena("fastchess", *TWO, "-config", "outname=config.json")
    assert "arena_suite" in config.read_text()


@pytest.mark.parametrize("words, named", [
    ("-tb /syzygy", "-tb: arena has no tablebases"),
    ("-roudns 5", '"-rounds"'),
    ("-rounds", "-rounds: it takes one value"),
    ("-each proto=xboard", "xboard"),
    ("-each tc=fast", "fast"),
    ("-epdout file=ends.epd", "-epdout"),
    ("-output format=cutechess", "cutechess"),
    ("-pgnout file=kept.pgn match_line=[", "regular expression"),
    ("-each cmd=./missing", "missing"),
    ("-sprt elo0=0 elo1=5 model=bayesian", "bayesian"),
    ("-openings file=missing.epd", "missing.epd"),
    ("-pgnout file=kept.pgn notation=lan", "lan"),
])
def test_what_cannot_be_honoured_is_refused_by_name(arena, words, named):
    kept = arena.write("kept.pgn", EARLIER)
    done = arena("fastchess", *TWO, "-pgnout", "file=kept.pgn", "append=false", *words.split(),
                 status=2)
    assert named in done.stderr and done.stdout == "" and kept.read_text() == EARLIER


def test_every_game_of_a_tournament_is_told_though_a_worker_is_idle(arena):
    arena.write("slow", '#!/bin/sh\nwhile read -r line; do [ "$line" = ucinewgame ] && sleep .3\n'
                f'echo "$line"; [ "$line" = quit ] && break; done | {INSTANT}\n', executable=True)
    output = arena("fastchess", "-engine", "cmd=./slow", "name=slow", *engine("old"),
                   *engine("third", "option.Salt=2"), "-each", "st=1", "-rounds", 1, "-games", 1,
                   "-concurrency", 3, "-pgnout", "file=all.pgn").stdout
    assert [game[0] for game in finished(output)] == [1, 2, 3]
    assert len(tags(arena.folder / "all.pgn", "Result")) == 3
