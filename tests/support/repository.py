"""A git repository for a bot, in a test's folder."""

import hashlib
import subprocess

from harness import PROGRAM

# The bot is arena's own, as the file `player` names it. That is what a build makes.
MAKEFILE = "player: choice\n\tcp choice player\n\techo built >>$(BUILDS)\n"
BOT = f"cmd:'{PROGRAM}' bot --player $(cat player)"


class Repository:
    def __init__(self, arena, name="bot", clone=()):
        self.arena = arena
        self.home = arena.db.parent
        self.folder = self.home / name
        self.builds = self.home / "builds"
        arena.env |= {"BUILDS": str(self.builds), "GIT_CONFIG_GLOBAL": "/dev/null",
                      "GIT_AUTHOR_NAME": "t", "GIT_AUTHOR_EMAIL": "t@example.com",
                      "GIT_COMMITTER_NAME": "t", "GIT_COMMITTER_EMAIL": "t@example.com"}
        self.folder.mkdir()
        self.git(*(["clone", *clone, "."] if clone else ["init", "-b", "main"]))
        arena.folder = self.folder

    def git(self, *words, check=True):
        done = subprocess.run(["git", *map(str, words)], cwd=self.folder, env=self.arena.env,
                              capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "change")
        return self.git("rev-parse", "HEAD")

    def build_count(self):
        return len(self.builds.read_text().split()) if self.builds.exists() else 0

    def snapshot(self):
        """Every file and folder, those of .git too, with its time and contents."""
        return {path: (path.lstat().st_mtime_ns,
                       path.is_file() and hashlib.sha1(path.read_bytes()).digest())
                for path in self.folder.rglob("*")}
