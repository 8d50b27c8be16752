"""Chess books in EPD and PGN, small and large, and the PGN that comes out."""

import gzip
import re

import pytest
from outside import python

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
EPD = ("rnbqkbnr/pppp1ppp/8/3Pp3/8/8/PPP1PPPP/RNBQKBNR w KQkq e6\n"
       "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 7 9\n")
PGN = '[Result "*"]\n\n1. e4 e5 2. Nf3 Nc6 *\n\n[Result "*"]\n\n1. d4 d5 2. c4 *\n'
PADDING = ("#" + " " * 1022 + "\n") * 16400  # which takes a book past 16 MB

# Plays the moves in its argument, with a score, and notes the history that it is told.
BOT = """
import json, sys, time
moves = sys.argv[1].split()
for line in sys.stdin:
    message = json.loads(line)
    answer = "okay"
    if message == "name":
        answer = {"name": "bot", "wants": ["history"]}
    elif "take-turn" in message:
        with open("heard", "a") as heard:
            print(*(step["move"] for step in message["history"]["steps"]), file=heard)
        move, _, score = moves.pop(0).partition(":")
        time.sleep({"slow": 0.2, "stall": 60}.get(move, 0))
        answer = {"turn": move, "score": int(score or 0), "depth": 7}
    print(json.dumps(answer), flush=True)
"""


def play(arena, book, *flags, n=4, game="chess", **options):
    return arena.match(game, "random", "random", n, "--openings", arena.write("book", book),
                       "--max-moves", 2, *flags, **options)


def refusal(arena, book, *flags, status=2):
    arena.write("book", book)
    return arena("--game", "chess", "--a", "random", "--b", "random", "--openings", "book", *flags,
                 status=status).stderr


def pgn(arena, run=1):
    return arena("export", "--format", "pgn", "--run", run).stdout


def book_moves(text):
    return [" ".join(re.findall(r"(\S+)\s\{book", game)) for game in text.split("\n\n")[1::2]]


def duel(arena, white, black, *flags):
    bot = arena.write("bot.py", BOT)
    return arena.match("chess", python(bot, white), python(bot, black), 1, "--threads", 1,
                       "--a-name", 'A "new" \\ one', "--b-name", "B", *flags)


def test_epd_keeps_its_capture_and_its_counters(arena):
    play(arena, EPD)
    assert re.findall(r'FEN "(.*)"', pgn(arena))[::2] == [
        EPD.splitlines()[0] + " 0 1", EPD.splitlines()[1]]
    assert "\n\n9... " in pgn(arena)


@pytest.mark.parametrize("clean, saved", [
    (EPD, "\ufeff" + EPD.replace("\n", " \r\n\r\n").rstrip()),
    (EPD, EPD.encode("utf-16")),
    (EPD, "# mine\n" + EPD.replace("e6", 'e6 id "a;b"; # one').replace("7 9", "hmvc 7; fmvn 9;")),
    (EPD, EPD.replace("7 9", '7 9 ; c0 "Réti";').encode("latin-1")),
    (PGN, "\ufeff" + PGN.replace("\n", "\r\n")),
    (PGN, PGN.replace("1. e4", "1.e4! ; best\n1... (1. c4 {or} (1. f4)) $1")
     .replace("2. ", "2.\n")),
    (PGN, PGN.replace("[Result", '[White "Réti"]\n[Result').encode("latin-1")),
    (PGN, "1. e4 e5 2. Nf3 Nc6 1-0\n1. d4 d5 2. c4 1/2-1/2"),
    (PGN, "e4 e5 Nf3 Nc6 *\nd4 d5\nc4 *"),
    (EPD, "".join(f"\ufeff{line};" for line in EPD.splitlines())),
], ids=range(10))
def test_a_book_reads_the_same_however_it_was_saved(arena, clean, saved):
    assert play(arena, saved)["digest"] == play(arena, clean)["digest"]


@pytest.mark.parametrize("book, complaint", [
    (EPD + "\n" + START.replace("PPPPPPPP", "PPPPPPP"), "book:4: "),
    (EPD + "7k/5Q2/6K1/8/8/8/8/8 b - -\n", "book:3: .*over by stalemate"),
    (PGN.replace("2. c4", "\n2. c5"), "book:8: .*c5"),
    (PGN.replace("Nf3", "{ Nf3"), "book:3: .*comment"),
    (PGN + "\n1. f3 e5 2. g4 Qh4# 0-1\n", "book:9: .*over by checkmate"),
    ("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *", "book:1: .*over by repetition"),
    ('[Variant "Chess960"]\n\n1. e4 *', "book:1: .*variant=960"),
    (gzip.compress(PGN.encode()), "book:1: this is not plain text"),
    ("e4 e5\nd4 d5\n", "book:1: .*one game or several"),
    (bytes.fromhex("463b96181691fc9c031c000100000000" * 2), "book is a Polyglot book"),
    (EPD + "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "book:3: White has 9 pawns"),
    ('[FEN "qq2k3/pppppppp/8/8/8/8/8/4K3 w - - 0 1"] *', "book:1: .*Black has 9 pawns"),
], ids=range(12))
def test_a_bad_line_is_named_before_any_game(arena, book, complaint):
    assert re.search(complaint, refusal(arena, book))
    assert not arena.db.exists()


def test_plies_cuts_each_line_and_start_goes_round(arena):
    play(arena, PGN)
    play(arena, PGN, "--openings-plies", 3, "--openings-start", 2)
    assert book_moves(pgn(arena)) == ["e4 e5 Nf3 Nc6"] * 2 + ["d4 d5 c4"] * 2
    assert book_moves(pgn(arena, 2)) == ["d4 d5 c4"] * 2 + ["e4 e5 Nf3"] * 2
    assert arena.sql("SELECT count(DISTINCT conditions) FROM runs") == [(2,)]


def test_the_summary_says_which_lines_were_played(arena):
    book = "".join(f"1. {file}4 *\n" for file in "abcdefgh")
    assert "lines 3 to 4 of the book's 8" in play(arena, book, "--openings-start", 3)["caveat"]


def test_workers_with_one_seed_take_slices_of_one_shuffle(arena):
    book = "".join(f"1. {file}4 *\n" for file in "abcdefgh")
    for start in (1, 5):
        play(arena, book, "--openings-order", "random", "--openings-start", start, n=8)
    taken = book_moves(pgn(arena))[::2] + book_moves(pgn(arena, 2))[::2]
    assert taken != sorted(taken) == [f"{file}4" for file in "abcdefgh"]


def test_a_book_castles_in_chess960(arena):
    play(arena, '[FEN "rk5r/8/8/8/8/8/8/RK5R w HAha - 0 1"]\n\n1. O-O O-O-O *\n',
         game="chess:variant=960")
    assert arena.json("replay", 1, 0)["plies"][0]["position"] == "2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2"


def test_book_moves_are_told_to_players_and_count_for_repetition(arena):
    duel(arena, "f3g1", "f6g8", "--openings",
         arena.write("book", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6"))
    assert arena.sql("SELECT ending, moves FROM games") == [("repetition", 2)]
    assert (arena.folder / "heard").read_text().startswith("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6\n")


def test_random_moves_follow_the_book_into_the_history(arena):
    play(arena, PGN, "--opening-moves", 2, n=2)
    first, second = book_moves(pgn(arena))
    assert first == second and re.fullmatch(r"e4 e5 Nf3 Nc6 \S+ \S+", first)


def test_a_large_book_stays_in_its_file(arena):
    digest = play(arena, PADDING + EPD)["digest"]
    assert arena.db.stat().st_size < 1 << 20
    games = pgn(arena)

    arena.write("book", PADDING + EPD.replace("7 9", "7 8"))
    assert "book has changed" in arena("replay", 1, 0, status=2).stderr
    (arena.folder / "book").unlink()
    assert "No such file" in arena("export", "--format", "pgn", status=2).stderr
    assert len(arena("export", "games").stdout.splitlines()) == 5
    assert arena.json("export", "runs")["book"]["lines"] == 2

    arena.match("chess", "random", "random", 2, "--openings", arena.write("moved", PADDING + EPD))
    assert pgn(arena) == games
    assert play(arena, EPD)["digest"] == digest


def test_a_bad_line_deep_in_a_large_book_ends_the_run(arena):
    error = refusal(arena, PADDING + f"{START}\n" * 1200 + "8/8 w - -\n", "--openings-start", 1199,
                    status=4)
    assert "book:17601: " in error
    assert arena.sql("SELECT status, games FROM runs") == [("failed", 4)]


def test_a_plain_book_may_be_large_too(arena):
    digests = {arena.match("subtract-square", "random", "random", 8, "--openings",
                           arena.write("book", text))["digest"]
               for text in ("20\n31\n", PADDING + "20\r\n31")}
    assert len(digests) == 1


def test_a_large_book_travels_by_its_path(arena):
    digest = play(arena, PADDING + EPD)["digest"]
    games = pgn(arena)
    arena.db.rename(arena.folder / "other.db")
    arena("merge", "other.db")
    assert pgn(arena) == games and arena.json("runs")[0]["digest"] == digest
    assert arena.sql("SELECT text, path FROM books") == [(None, str(arena.folder / "book"))]


def test_a_suite_shares_a_large_book(arena):
    arena.write("book", PADDING + EPD)
    arena("run", arena.write("suite.ini", "[defaults]\nopenings = book\n[match]\n"
                             "game = chess, chess:variant=960\na = random\nb = greedy\nn = 2\n"))
    assert arena.sql("SELECT count(*), count(DISTINCT book) FROM runs") == [(2, 1)]


def test_pgn_has_the_start_and_each_sides_clock(arena):
    duel(arena, "", "e8e7", "--a-tc", "move=100", "--b-tc", "100+1", "--openings",
         arena.write("book", "4k2r/8/8/8/8/8/8/4K3 b - - 0 6"))
    assert """[SetUp "1"]
[FEN "4k2r/8/8/8/8/8/8/4K3 b - - 0 6"]
[PlyCount "1"]
[Termination "abandoned"]
[WhiteTimeControl "100/move"]
[BlackTimeControl "100+1"]

6... Ke7 {0.00/7 """ in pgn(arena)


def test_pgn_has_the_tags_and_comments_that_other_tools_read(arena):
    duel(arena, "g2g4:-999998", "e7e5:65 d8h4:999999", "--tc", "40/100+0.5", "--label", "trial",
         "--openings", arena.write("book", "1. f3 *"))
    text = re.sub(r"\d\.\d{3}s", "0.000s", re.sub(r"\d{4}\.\d\d\.\d\d", "DATE", pgn(arena)))
    assert text == r"""[Event "trial"]
[Site "?"]
[Date "DATE"]
[Round "1"]
[White "A \"new\" \\ one"]
[Black "B"]
[Result "0-1"]
[TimeControl "40/100+0.5"]
[PlyCount "4"]
[Termination "normal"]

1. f3 {book} e5 {+0.65/7 0.000s} 2. g4 {-M2/7 0.000s} Qh4#
{+M1/7 0.000s, Black mates} 0-1

"""


@pytest.mark.parametrize("black, flags, termination, last_words", [
    ("e7e4", [], "illegal move", "Black makes an illegal move: e7e4} 1-0"),
    ("e7e5}[", [], "illegal move", "Black makes an illegal move: e7e5??} 1-0"),
    ("stall", ["--move-time", 1], "abandoned", "Black's connection stalls} 1-0"),
    ("slow", ["--b-tc", "move=0.001", "--b-time-margin", "0.001", "--openings", "bare"],
     "time forfeit", "Black draws on time against a bare king} 1/2-1/2"),
    ("", [], "abandoned", "Black disconnects} 1-0"),
    ("e7e5:-9", ["--resign", "movecount=1,score=9"], "adjudication",
     "White wins by adjudication} 1-0"),
    ("e7e5", ["--max-moves", 1], "adjudication", "Draw by adjudication} 1/2-1/2"),
    ("slow", ["--b-tc", "move=0.001", "--b-time-margin", "0.001"], "time forfeit",
     "Black loses on time} 1-0"),
])
def test_pgn_says_how_a_game_ended(arena, black, flags, termination, last_words):
    arena.write("bare", "4k2r/8/8/8/8/8/8/4K3 b - -")
    duel(arena, "e2e4", black, *flags)
    text = pgn(arena)
    assert f'[Termination "{termination}"]' in text and " ".join(text.split()).endswith(last_words)
