"""A GTP engine that always passes, and writes what it is told to gtp.log. Each argument
COMMAND=RESPONSE gives it another command, or another response: "exit", "hang", or the text."""

import sys
import time

responses = {"name": "= mock", "version": "= 1", "boardsize": "=", "clear_board": "=", "komi": "=",
             "play": "=", "genmove": "= PASS", **dict(word.split("=", 1) for word in sys.argv[1:])}
responses.setdefault("list_commands", "= " + "\r\n".join(responses))
with open("gtp.log", "a", buffering=1) as log:
    for line in sys.stdin:
        log.write(line)
        response = responses.get(line.split()[0], "? unknown command")
        if response == "exit":
            sys.exit(3)
        if response == "hang":
            time.sleep(600)
        print(response, end="\r\n\r\n", flush=True)
