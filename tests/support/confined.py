"""Run a module as `python -m` does, but stop and report any contact with another host."""

import runpy
import sys

REPORT = "Tried to reach another host"
LOCAL = (None, "localhost", "127.0.0.1", "::1")


def confine(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOCAL:
        print(f"{REPORT}: {host}", file=sys.stderr, flush=True)
        raise OSError(REPORT)


def confined(*command):
    return [sys.executable, "-P", __file__, *command]


if __name__ == "__main__":
    sys.addaudithook(confine)
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
