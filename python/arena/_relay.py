"""The program that arena runs for a game that is a class in another process. It hands that process
its stdin and stdout, and lasts until the process is done with them."""

import os
import socket
import sys

VARIABLE = "ARENA_LIVE_FOLDER"
SOCKET = ".game"

if __name__ == "__main__":
    if VARIABLE not in os.environ:
        sys.exit("This game was a class in a Python process, and only that could answer for it.")
    os.chdir(os.environ[VARIABLE])  # a socket's path must be short
    with socket.socket(socket.AF_UNIX) as caller:
        caller.connect(SOCKET)
        socket.send_fds(caller, [b"."], [0, 1])
        caller.recv(1)
