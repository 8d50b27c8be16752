"""A player that wants "many", and misbehaves as its words say: many_bot.py [KEY=VALUE]...

It notes in `log=FILE` each start, and the turns in each line. Its moves depend only on its seed.
"""

import itertools
import json
import os
import random
import socket
import sys
import time

told = dict(word.split("=", 1) for word in sys.argv[1:])
many = "single" not in told
started = itertools.count()


def note(words):
    if "log" in told:
        with open(told["log"], "a") as log:
            print(words, file=log)


def replies_to(message, games):
    key = message.get("id")
    if "start-game" in message:
        games[key] = random.Random(message["seed"])
        if next(started) == int(told.get("games", -1)):
            os._exit(3)
    if "end-game" in message:
        del games[key]
    if "take-turn" not in message:
        return [] if many else ["okay"]
    reply = {"id": key} if many else {}
    if os.path.exists(told.get("outage", "")) or "never" in told:
        note("unavailable")
        return [{**reply, "unavailable": "the model is down"}]
    reply["turn"] = games[key].choice(message["moves"])["move"]
    if "info" in told:
        reply["info"] = {"tokens": 3, "cost": 0.25, "why": "x" * int(told["info"])}
    fault = told.get("fault") if str(key) == told.get("in") else None
    if fault == "crash":
        os._exit(3)
    return {"hang": [], "wrong": [{**reply, "id": 10**6}], "twice": [reply, reply],
            "illegal": [{**reply, "turn": "9"}]}.get(fault, [reply])


def serve(reader, writer):
    games = {}
    for line in reader:
        message = json.loads(line)
        if message == "name":
            wants = ["seed", "moves", *["many"] * many]
            replies = {"name": "bot", "wants": wants, "concurrency": 16}
        elif many:
            note(sum("take-turn" in each for each in message))
            replies = [reply for each in message for reply in replies_to(each, games)][::-1]
            time.sleep(float(told.get("sleep", 0)))
        else:
            [replies] = replies_to(message, games)
        if replies:
            print(json.dumps(replies), file=writer, flush=True)


note("start")
if "listen" in told:
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(told["listen"] + ".new")
        listener.listen()
        os.rename(told["listen"] + ".new", told["listen"])
        while True:
            with listener.accept()[0] as peer, peer.makefile() as reader:
                with peer.makefile("w") as writer:
                    serve(reader, writer)
serve(sys.stdin, sys.stdout)
