"""A subtract-square player with one bad habit, named by its first argument.

With a second argument the habit shows only until that file exists, and showing it makes the file.
"""

import json
import os
import signal
import subprocess
import sys
import time

HABIT = sys.argv[1]
ONCE = sys.argv[2] if len(sys.argv) > 2 else None


def shows(habit):
    if habit != HABIT or (ONCE and os.path.exists(ONCE)):
        return False
    if ONCE:
        open(ONCE, "w").close()
    print("about to show", habit, file=sys.stderr, flush=True)
    return True


def say(text):
    sys.stdout.write(text)
    sys.stdout.flush()


def take_turn():
    if shows("illegal"):
        return say('{"turn": "3"}\n')
    if shows("garbage"):
        return say("\x1b[2Jthinking...\n")
    if shows("shape"):
        return say('{"move": "1"}\n')
    if shows("unfinished"):
        return say('{"turn": \n')
    if shows("deep"):
        return say("[" * 100)
    if shows("long"):
        return say('{"turn": "' + "1" * 2_000_000)
    if shows("exit"):
        sys.exit(3)
    if shows("signal"):
        os.kill(os.getpid(), signal.SIGKILL)
    if shows("mute"):
        os.close(1)
        time.sleep(600)
    if shows("silent"):
        time.sleep(600)
    if shows("spin"):
        while True:
            pass
    if shows("think"):
        began = time.process_time()
        while time.process_time() < began + 0.06:
            pass
    if shows("hash"):
        return say('{"turn": 1, "hash": 18446744073709551615}\n')
    if shows("count"):
        return say("1234\n")
    if shows("babble"):
        while True:
            say("\n" * 4096)
    if shows("deaf"):
        os.close(0)
        say('{"turn": 1}\n')
        time.sleep(600)
    if shows("flood"):
        sys.stderr.write("x" * 3_000_000)
    if shows("breed"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        children = [subprocess.Popen(["sleep", "600"], start_new_session=apart).pid
                    for apart in (False, True)]
        with open("pids.tmp", "w") as file:
            json.dump([os.getpid(), *children], file)
        os.rename("pids.tmp", "pids")
        time.sleep(600)
    say('{"turn": 1}\n')


names_given = 0
for line in sys.stdin:
    message = json.loads(line)
    if message == "name":
        names_given += 1
        say(json.dumps({"name": "other" if names_given > 1 and shows("rename") else "unruly"}))
        say("\n")
    elif "take-turn" in message:
        take_turn()
    else:
        say('"fine"\n' if "end-game" in message and shows("sore") else '"okay"\n')
