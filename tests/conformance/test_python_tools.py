"""The package with PyTorch, numpy, pandas and a notebook's kernel, and its manual's page."""

import re
import sys

import nbclient
import nbformat
from harness import ROOT
from package import run_python

CELLS = ["""
import asyncio, arena, numpy
async def agent(position, moves):
    await asyncio.sleep(0.002)
    return arena.Reply(numpy.random.choice(moves), info={"tokens": numpy.int64(7)})
result = arena.match("connect-four", agent, "random", n=300, seed=1)
result
""", """
queue = asyncio.Queue()  # which the kernel's own loop serves
async def serve():
    while True:
        answer, moves = await queue.get()
        answer.set_result(moves[0])
async def client(position, moves):
    answer = asyncio.get_running_loop().create_future()
    queue.put_nowait((answer, moves))
    return await answer
server = asyncio.create_task(serve())
await arena.gate_async("connect-four", new="greedy", old=client, better=True, seed=1)
""", """
ratings = arena.rate("connect-four", {"first": lambda position, moves: moves[0], "greedy": "greedy",
                                      "random": "random"}, n=40, seed=1)
ratings
""", """
games, moves = result.games_frame(), result.moves_frame()
assert (games.points > 0).sum() == result.wins and len(moves) == result.moves
assert set(moves["info.tokens"].dropna()) == {7} and len(arena.runs().frame()) == 5
ratings.frame()[["name", "elo", "games"]]
"""]


def test_a_notebook(cli, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    for variable in "JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR":
        monkeypatch.setenv(variable, str(cli.folder))
    cli.write("kernels/own/kernel.json", f'{{"argv": ["{sys.executable}", "-m", "ipykernel", "-f", '
                                         '"{connection_file}"], "display_name": "own"}')
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    nbclient.NotebookClient(notebook, kernel_name="own", timeout=120).execute()
    nbformat.write(notebook, "executed.ipynb")
    shown = [cell.outputs[-1].data for cell in notebook.cells]
    for data, words in zip(shown, ["agent (A) against random (B)", "Gate: PASS", "(anchor)"]):
        assert words in data["text/plain"] and data["text/html"].count("<img") == 1
    progress = notebook.cells[0].outputs[0]
    assert (progress.output_type, progress.data["text/plain"]) == ("display_data", "")
    assert "<table" in shown[3]["text/html"]
    assert not [output for cell in notebook.cells for output in cell.outputs if "name" in output]


def test_a_net_learns_in_a_process_with_threads(cli):
    output = run_python(cli, "-c", f"""
import os, runpy, sys, threading, torch
os.register_at_fork(before=lambda: os._exit(9))
def work():
    while not done.wait(0.05):
        torch.ones(300, 300) @ torch.ones(300, 300)
done, worker = threading.Event(), threading.Thread(target=work)
worker.start()
sys.argv[1:] = ["2"]
try:
    runpy.run_path({str(ROOT / "examples/self_play.py")!r}, run_name="__main__")
finally:
    done.set()""")
    assert re.search(r"^step-1 scores .* against step-0, in \d+ games: promoted$", output, re.M)
    ranked = re.findall(r"^ +\d=? +(\S+)", output, re.M)
    assert sorted(ranked[:2]) == ["step-1", "step-2"] and len(ranked) == 4


def test_numpy_is_seeded_and_takes_a_board(cli):
    cli.write("bot.py", """import arena, numpy
def choose(position, moves):
    board = position.board
    array = numpy.asarray(board)
    assert (array.shape, array.dtype) == ((6, 7), numpy.int8)
    assert numpy.shares_memory(array, numpy.frombuffer(board, numpy.int8))
    return moves[int(numpy.random.normal(0, 9)) % len(moves)]
if __name__ == "__main__":
    arena.serve_bot(choose)""")
    run_python(cli, "-c", """import sys, arena, bot, numpy
numpy.random.seed(3)
played = [arena.match("connect-four", player, "random", n=40, seed=1, concurrency=concurrency)
          for player, concurrency in [(bot.choose, 1), (bot.choose, 40),
                                      (f"cmd:{sys.executable} bot.py", None)]]
assert {(run.digest, run.forfeits_a) for run in played} == {(played[0].digest, 0)}, played
assert numpy.random.random() == numpy.random.RandomState(3).random_sample()""")


def test_the_manual_s_first_example(cli):
    [example] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text())
    output = run_python(cli, "-c", example)
    assert "choose (A) against mcts:sims=10 (B)" in output and "(anchor)" in output
