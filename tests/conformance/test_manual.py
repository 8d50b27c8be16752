"""Runs the commands that the manual and `arena help` show, a page at a time, and checks its links.

Each page gets a folder with what it takes for granted. Its commands are cut down to a few games,
except those whose output it shows, which must print that output.
"""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import textwrap
from collections import namedtuple
from pathlib import Path

import pytest
import yaml
from engines import INSTANT
from harness import PROGRAM, ROOT, Arena, wait_until
from repository import Repository

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]

NOT_RUN = {
    r"sudo apt install [\w -]+": "needs root",
    r"apt-get update && .*": "needs root",
    r"gh pr comment .*": "needs GitHub",
    r'git clone .* "\$ARENA_URL" .*': "needs a server to clone from",
    r"make deps-dev|make deps test|make format lint test": ".ci/run does it",
    r"make deps|make|(sudo )?make (un)?install( PREFIX=\S+)?": "tests/install/run does it",
    r"make deps MPI=1 && make MPI=1": "make test-mpi builds that",
}
RUN = r"(\./)?arena |(cc|cp|cat|echo|export|mpirun|git bisect) "

# What the reader is to fill in, and what is elsewhere on this machine.
STAND_INS = {
    r"\bGAME\b": "kalah", r"\bFIRST\b": "greedy", r"\bSECOND\b": "random",
    "'FEN'": "'4k3/8/8/8/8/8/4P3/4K3 w - - 0 1'",
    "'TEXT'": "'......./......./......./......./......./...x... p2'",
    "/usr/local/share/arena/": "", r"\$CI_MERGE_REQUEST_DIFF_BASE_SHA": "origin/main",
    r"\$SLURM_CPUS_PER_TASK$": "1",
    r"^srun( +--\S+)*": "mpirun -n 2",
}

# The flags that make each command short. They take the place of the page's own.
SHORT = {
    "match": "--n 2", "run": "--n 2", "gate": "--n 20 --seed 1", "analyse": "--n 1",
    "verify": "--n 2", "tune": "--n 4 --test-games 2", "train": "--exam-games 2",
    "bench": "--game checkers --only generate --rounds 6 --time 1ms",
}
SHORTER = {
    r"sims=\d{3,}": "sims=10", r"-rounds \d+": "-rounds 1", r"-concurrency \d+": "-concurrency 1",
    r"(stockfish .*--tc) \S+": r"\1 depth=1",
    r"--games \d+k": "--games 200", r"--pause-at \d+": "--pause-at 100", "--time 2m": "--games 100",
    r"venv .venv && [^']*": "venv --without-pip .venv",
}

# `shown` is the lines that it must print. It is None unless the command belongs to a sample.
Command = namedtuple("Command", "line shown", defaults=[None])


def blocks(page):
    """The language and the text of each code block. An indented one has no language."""
    found = re.finditer(r"^ *```(\w*)\n(.*?)^ *```$|(?<=\n\n)((?: {4}[^\n]*\n)+)",
                        (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [(block[1], textwrap.dedent(block[2] or block[3])) for block in found]


def commands_in(language, text):
    text = re.sub(r"\\\n *", "", text)
    if language in ("ini", "python", "sql"):
        return []
    if language == "yaml":  # GitLab's jobs; test_ci.py runs the action that GitHub's use
        job = yaml.safe_load(text).get("strength", {})
        return [Command(line) for line in [
            *(f"export {name}='{value}'" for name, value in job.get("variables", {}).items()),
            *job.get("before_script", []), *job.get("script", [])]]
    if text.startswith("$ "):
        typed = [part.splitlines() for part in re.split(r"(?m)^\$ ", text)[1:]]
        is_sample = len(typed[-1]) > 1
        return [Command(line, shown if is_sample else None) for line, *shown in typed]
    if language in ("sh", "bash") or re.search(r"(?m)(^|[ /])arena [a-z-]|^(make|cc|gh) ", text):
        lines = [re.sub(r"(^| +)#.*", "", line) for line in text.splitlines()]
        return [Command(line) for line in lines if line]
    return []


def recipe(target):
    """The commands of a make target that has only to run the program."""
    shown = subprocess.run(["make", "-n", "-o", "all", target], cwd=ROOT, check=True, text=True,
                           capture_output=True, env={"PATH": os.environ["PATH"]})
    return [Command(line) for line in shown.stdout.splitlines()]


def commands_of(page):
    commands = []
    for language, text in blocks(page):
        if language == "" and re.search(r"(?m)^  run +1 in ", text):  # a summary, less its times
            commands[-1] = Command(commands[-1].line, [
                line for line in text.splitlines() if not re.search(r"\d [nm]s\b", line)])
        for command in commands_in(language, text):
            target = re.fullmatch(r"make (?:deps )?(demo|report)", command.line)
            commands += recipe(target[1]) if target else [command]
    return [command for command in commands
            if not any(re.fullmatch(pattern, command.line) for pattern in NOT_RUN)]


def replace(line, rules):
    for pattern, replacement in rules.items():
        line = re.sub(pattern, replacement, line)
    return line


def shorten(line):
    called = re.search(r"(?:^|[ /])arena (\w*)", line)
    if not called or "--bisect" in line:  # git needs a verdict
        return line
    line = replace(line, SHORTER)
    flags = SHORT.get(called[1] or "match", "")
    for flag in flags.split()[::2]:
        line = re.sub(rf" {flag} \S+", "", line)
    return f"{line} {flags}".strip()


def statuses(line):
    is_test = re.search(r"^\S*arena (gate|tune) |--sprt|--min-ratio", line)
    return (0, 1, 3) if is_test and "--update-baseline" not in line else (0,)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Reader:
    """Types commands in a folder that looks like a checkout."""

    def __init__(self, arena):
        self.arena = arena
        self.home = arena.folder
        self.port = free_port()
        self.jobs = []
        self.repository = Repository(arena, "work")
        for folder in "examples", "configs", "include":
            shutil.copytree(ROOT / folder, arena.folder / folder)
        for link in "bin/arena", "old/arena", "work/arena", "work/arena-old":
            (self.home / link).parent.mkdir(exist_ok=True)
            (self.home / link).symlink_to(PROGRAM)
        arena.write("../arena.pc", f"prefix={ROOT}\n" + (ROOT / "tools/arena.pc.in").read_text())
        arena.db = arena.folder / "results/arena.db"
        del arena.env["ARENA_DB"]
        arena.env |= {
            "PATH": f"{self.home}/bin:{os.environ['PATH']}:/usr/games", "OMP_NUM_THREADS": "1",
            "PKG_CONFIG_PATH": str(self.home), "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
            "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

    def copy(self, source, *names):
        for name in names:
            self.arena.write(name, (self.arena.folder / source).read_bytes())

    def script(self, name, command):
        self.arena.write(name, f"#!/bin/sh\n# {name}\n{command}\n", executable=True)

    def follow(self, commands):
        for line, shown in commands:
            line = re.sub(r'(localhost:|"port": )8000', rf"\g<1>{self.port}", line)
            line = replace(line, STAND_INS)
            assert re.match(RUN, line), f"neither RUN nor NOT_RUN has: {line}"
            assert not re.search(rf"://|tcp:|--listen|--connect (?!localhost:{self.port})", line), \
                f"this would reach beyond the test: {line}"
            if line.startswith("export "):
                self.arena.env.update([shlex.split(line)[1].split("=", 1)])
            else:
                self.type(shorten(line) if shown is None else line, shown or [])
        assert not self.jobs

    def type(self, line, shown):
        job = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", line.removesuffix("&")], cwd=self.arena.folder,
            env=self.arena.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, start_new_session=True)
        self.jobs.append((job, line, shown))
        while self.jobs and not line.endswith("&"):
            self.finish(*self.jobs[-1])
            self.jobs.pop()

    def finish(self, job, line, shown):
        output = job.communicate(timeout=300)[0]
        assert job.returncode in statuses(line), f"{line}\n{output}"
        printed = [text.split() for text in output.splitlines()]
        for text in shown:
            assert text == "..." or text.split() in printed, f"{line}\n{output}"

    def close(self):
        for job, _, _ in self.jobs:
            if job.poll() is None:
                os.killpg(job.pid, signal.SIGKILL)
                job.wait()


@pytest.fixture
def reader(arena):
    reader = Reader(arena)
    yield reader
    reader.close()


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A database of 17 runs in 3 suites. Run 3 is chess, and run 12 has a game 407."""
    arena = Arena(tmp_path_factory.mktemp("history"))
    games = {2: "checkers", 3: "chess"}
    for runs in range(1, 7), range(7, 13), range(13, 18):
        arena.write("suite.ini", "".join(
            f"[match {run}]\ngame = {games.get(run, 'backgammon')}\na = greedy\nb = random\n"
            f"seed = {run}\nn = {408 if run == 12 else 2}\n" for run in runs))
        arena("run", "suite.ini", "--threads", 1)
    return arena.db


def provide_programs(reader):
    """The reader's own bots and engines, in a repository whose last commit changes ./bot."""
    arena, git = reader.arena, reader.repository.git
    reader.copy("examples/bot.py", "bot.py", "new.py", "old.py", "submissions/ada/bot.py",
                "submissions/grace/bot.py")
    reader.copy("examples/plugin.c", "mine.c")
    reader.copy("examples/hex.c", "hex.c")
    reader.copy("examples/weighted_bot.py", "weighted_bot.py")
    reader.copy("examples/class/input1.json", "input1.json")
    asked, turn = (json.loads((ROOT / f"examples/class/{name}1.json").read_text())
                   for name in ("input", "output"))
    arena.write("turns.json", json.dumps([*asked, turn]))
    for name in "ada", "grace":
        reader.script(f"submissions/{name}/run", "python3 bot.py")
    for name in "bot", "bot-before", "bot-1.0":
        reader.script(name, "arena bot --player minimax:depth=2")
    for name in "new", "old", "engine":
        reader.script(name, "printf 'option name %s type spin default 80 min 0 max 200\\n' "
                            f"LmrBase FutilityMargin\n{INSTANT}")
    arena.write("book.epd", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n"
                            "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -\n")
    arena.write("openings.sgf", "(;GM[1]SZ[9];B[ee];W[cc])")
    for name in "suite.ini", "class.ini":
        arena.write(name, "[match]\ngame = nim\na = greedy\nb = random\n")
    reader.repository.commit({"Makefile": "all:\n", ".gitignore": "results\n"})
    git("tag", "v1.0")
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    git("switch", "-c", "change")
    reader.repository.commit({"engine": (arena.folder / "new").read_text()})
    reader.script("bot", "arena bot --player minimax:depth=4")
    reader.repository.commit({})


def provide_history(reader, history):
    for name in "results/arena.db", "ci.db", "laptop.db":
        reader.arena.write(name, history.read_bytes())


def provide_own_files(reader, page, commands):
    """Saves the page's files. Returns commands for those that none of its own reads."""
    for language, text in blocks(page):
        if language == "python":
            reader.arena.write("kayles.py" if "serve_game" in text else "bots/ada/bot.py", text)
        for name, contents in re.findall(r"(?m)^\$ cat (.*)\n([^$]*)", text):
            reader.arena.write(name, contents)
    named = re.search(r"(?<= )\w+\.ini", " ".join(line for line, _ in commands))
    added = []
    for number, text in enumerate(text for language, text in blocks(page) if language == "ini"):
        name = named[0] if named and number == 0 else f"block{number}.ini"
        wide = r"\g<0>\nmargin = 30%"  # for which a few games are enough
        reader.arena.write(name, re.sub(r"\[baseline.*", wide, text))
        if not named or number > 0:
            added.append(Command(f"arena {'tune' if '[tune]' in text else 'run'} {name}"))
    return added


@pytest.mark.parametrize("page", [page for page in PAGES if any(
    language == "ini" or commands_in(language, text) for language, text in blocks(page))])
def test_page(reader, history, page):
    if page == "docs/clusters.md" and not Path(PROGRAM).parent.name.endswith("-mpi"):
        pytest.skip("make test-mpi runs this page")
    commands = commands_of(page)
    provide_programs(reader)
    reader.follow(command for command in commands if command.shown is not None)  # as run 1
    if page in ("docs/commands.md", "docs/database.md", "docs/improving.md", "docs/report.md"):
        provide_history(reader, history)
    if page == "docs/backgammon.md":
        reader.arena("export", "--db", history, "--run", 1, "--limit", 1, "--out", "my-match.mat")
    commands = provide_own_files(reader, page, commands) + commands
    reader.follow(command for command in commands if command.shown is None)
    if reader.arena.db.exists():
        assert reader.arena.sql("SELECT * FROM forfeit_causes") == []
    for language, text in blocks(page):
        if language == "sql":
            for query in text.split(";\n")[:-1]:
                reader.arena.sql(query)


def interrupt_a_match(reader):
    arena = reader.arena
    reader.script("waits", """while read -r line; do
        case $line in *take-turn*) touch ../asked; until [ -e ../go ]; do sleep 0.01; done; esac
        printf '%s\\n' "$line"
    done | python3 bot.py""")
    match = arena.start("--game", "nim", "--a", "random", "--b", "cmd:./waits", "--n", 10,
                        "--b-version", 1)  # or the file that it waits for would change it
    try:
        wait_until((reader.home / "asked").exists)
    finally:
        match.send_signal(signal.SIGINT)
        (reader.home / "go").touch()
        match.communicate()
    assert match.returncode == 130


def test_help(reader, history):
    arena = reader.arena
    provide_programs(reader)
    provide_history(reader, history)
    company = {
        "bot": ["""echo '{"local": "Rando", "port": 8000}' | arena host &"""],
        "host": [f"arena bot --player bop --name {name} --connect localhost:8000 &"
                 for name in "abcd"]}
    for name in ["", *re.findall(r"(?m)^  (\w+)  ", arena("help").stdout)]:
        [example] = re.findall(r"(?m)^example: (.*)", arena("help", *name.split()).stdout)
        if name == "resume":
            interrupt_a_match(reader)
        reader.follow(map(Command, [*company.get(name, []), example]))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text())


def anchors(page):
    """As GitHub makes them from the headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", prose(page))}


def test_links_lead_somewhere():
    broken = []
    for page in (ROOT / name for name in [*PAGES, "CHANGELOG.md", "results/README.md"]):
        for link in re.findall(r"\]\((?!\w+://)([^)\s]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or anchor and anchor not in anchors(target):
                broken.append(f"{page.name}: {link}")
    assert not broken, "\n".join(broken)


def test_the_files_that_it_names_exist():
    """A path starts from the root or from src/, and may leave out .c or .h."""
    bases = [ROOT, ROOT / "src"]
    folders = {path.name for base in bases for path in base.iterdir() if path.is_dir()}
    folders -= {"build", "results", "Deliverables"}
    made_up = {"src/games/my_game", "games/12-7.mat", "tests/fuzz/corpus/TARGET/"}
    missing = [
        f"{page}: {path}" for page in PAGES
        for path in re.findall(r"`([\w.-]+/[\w./*-]*)[` ]", prose(ROOT / page))
        if path.split("/")[0] in folders and path not in made_up
        and not any(any(base.glob(path + end)) for base in bases for end in ("", "*.[ch]"))]
    assert not missing, "\n".join(missing)
