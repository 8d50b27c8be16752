"""Drives the pages of `replay --html` in headless Chromium, at the width of a phone."""

import html
import json
import os
import re
import subprocess

# Steps through each page by the arrow key, and reports what it shows.
DRIVER = """
onload = () => {
  const reports = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
    const text = selector => page.querySelector(selector).textContent;
    const press = key =>
      page.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    const click = name => page.querySelector(`[aria-label="${name}"]`).click();
    const seen = () => ({
      position: text("code"), status: text(".status"),
      board: page.querySelector(".board").innerHTML,
      marked: page.querySelector(".board .last") !== null,
      fits: page.documentElement.scrollWidth <= page.documentElement.clientWidth});
    const frames = [seen()], after = {};
    for (const row of page.querySelectorAll(".moves button")) {
      press("ArrowRight");
      frames.push(seen());
    }
    for (const name of ["Forward", "Back", "Start", "Next mistake", "End"]) {
      if (page.querySelector(`[aria-label="${name}"]`)) click(name);
      after[name] = text("code");
    }
    press("ArrowLeft");
    after.ArrowLeft = text("code");
    return {frames, after, text: page.body.innerText,
            injected: page.querySelectorAll("img").length};
  });
  document.body.textContent = JSON.stringify(reports);
};
"""


def visit(arena, address, *flags):
    """The JSON that the page's script leaves as its body."""
    done = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         *(["--no-sandbox"] if os.geteuid() == 0 else []), *flags,
         f"--user-data-dir={arena.folder / 'profile'}", "--dump-dom", address],
        capture_output=True, text=True, timeout=240, check=True)
    return json.loads(html.unescape(re.search("<body.*?>(.*)</body>", done.stdout, re.S)[1]))


def browse(arena, pages):
    frames = "".join(f'<iframe width=360 height=700 srcdoc="{html.escape(page)}"></iframe>'
                     for page in pages)
    path = arena.write("driver.html", f"<meta charset=utf-8>{frames}<script>{DRIVER}</script>")
    return visit(arena, path.as_uri())


def page_of(arena, run, *words):
    replay = arena.json("replay", run, 0, "--html", "game.html", *words)
    return replay, (arena.folder / "game.html").read_text()


def test_every_game_is_drawn_and_stepped_through(arena):
    games = [game["name"] for game in arena.json("list")["games"] if ":" not in game["name"]]
    runs = [arena.match(game, "greedy", "random", 1)["run"] for game in games]
    replays, pages = zip(*(page_of(arena, run) for run in runs))
    assert len(games) >= 11
    for game, replay, report in zip(games, replays, browse(arena, pages), strict=True):
        positions = [ply["position"] for ply in replay["plies"]] + [replay["end"]]
        frames = report["frames"]
        assert [frame["position"] for frame in frames] == positions, game
        assert all(frame["fits"] and frame["board"].startswith("<svg") for frame in frames), game
        assert not any(re.search("NaN|undefined", frame["board"]) for frame in frames), game
        assert [frame["marked"] for frame in frames] == [
            False, *(ply["move"] != "pass" for ply in replay["plies"])], game
        assert report["after"] == {
            "Forward": positions[-1], "Back": positions[-2], "Start": positions[0],
            "Next mistake": positions[0], "End": positions[-1], "ArrowLeft": positions[-2]}, game


def test_analysis_notes_and_users_text_are_shown_as_they_are(arena):
    name = "</script><img src=x><!--<script>" + "long" * 30
    arena.write("bot.py", r'''
import json, sys
cells = iter("124")
for line in sys.stdin:
    print("<img src=y>", file=sys.stderr, flush=True)
    turn = "take-turn" in line and {"turn": next(cells, "1"), "score": -37, "depth": 6}
    turn = "a forfeit" if "end-game" in line else turn
    print(json.dumps({"name": "bot"} if line == '"name"\n' else turn or "okay"), flush=True)
''')
    arena.match("tic-tac-toe", "cmd:python3 bot.py", "perfect", 1, "--a-name", name)
    replay, page = page_of(arena, 1, "--analyse")
    [report] = browse(arena, [page])
    assert report["injected"] == 0 and name in report["text"] and "<img src=y>" in report["text"]
    assert all(frame["fits"] for frame in report["frames"])
    assert re.search(r"score -37, depth 6, [\d.]+ .?s", report["frames"][1]["status"])
    for ply, frame in zip(replay["plies"], report["frames"][1:], strict=True):
        assert (f"blunder: {ply['best']} is better" in frame["status"]) == bool(ply["verdict"])
    first = next(i for i, ply in enumerate(replay["plies"]) if ply["verdict"])
    assert report["after"]["Next mistake"] == report["frames"][first + 1]["position"]


def test_a_tap_keeps_the_board_in_view_and_the_address_keeps_the_move(arena):
    arena.match("checkers", "random", "random", 1)
    done = arena("replay", 1, 0, "--html", "-")
    assert not done.stderr and not (arena.folder / "-").exists()
    path = arena.write("game.html", done.stdout.replace("</body>", """<script>
      const said = document.querySelector(".status").textContent;
      scrollTo(0, 9999);
      document.querySelectorAll(".moves button")[19].click();
      const y = document.querySelector(".board").getBoundingClientRect().top;
      setTimeout(() => document.body.textContent = JSON.stringify([said, y, location.hash]),
                 500);
    </script></body>"""))
    status, top, address = visit(arena, path.as_uri() + "#move=7", "--window-size=500,700",
                                 "--virtual-time-budget=2000")
    assert status.startswith("7. ") and top > -1 and address == "#move=20"


def test_a_heat_map_of_five_players_fits_a_phone(arena):
    arena.write("s.ini", "[round-robin]\ngame = nim\nn = 10\nplayers = random, greedy, perfect, "
                         "minimax:depth=2, mcts:sims=10")
    arena("run", "s.ini")
    page = (arena.folder / arena.json("report")["page"]).read_text()
    path = arena.write("driver.html", f"""<iframe width=390 srcdoc="{html.escape(page)}"></iframe>
      <script>onload = () => {{
        const map = frames[0].document.querySelector("#nim-pairings .scroll");
        document.body.textContent = map.scrollWidth - map.clientWidth;
      }}</script>""")
    assert visit(arena, path.as_uri()) == 0
