"""Two processes of `duel` on loopback: they agree over a bad connection, and outlive each other."""

import subprocess
import sys

DEMO = [sys.argv[1], "--demo", "--frames", "3600", "--lag", "100", "--loss", "10"]


def start(*arguments):
    return subprocess.Popen([*DEMO, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def meet():
    host = start("--host", "127.0.0.1:0")
    address = host.stderr.readline().split(": ")[0]
    guest = start("--join", address)
    assert any("Started" in line for line in guest.stderr), "the match did not start"
    return host, guest


def agree():
    states = []
    for process in meet():
        printed, told = process.communicate(timeout=600)
        assert process.returncode == 0, told
        print(told.splitlines()[-1], "and it printed", printed.strip())
        states.append(printed.splitlines()[-1])
    assert states[0] == states[1] and states[0].startswith("state "), states


def outlive(victim):
    processes = meet()
    processes[victim].kill()
    processes[victim].wait()
    _, told = processes[1 - victim].communicate(timeout=120)
    assert "Ended(TimedOut)" in told, told
    print(told.splitlines()[-1])


outlive(0)
outlive(1)
agree()
