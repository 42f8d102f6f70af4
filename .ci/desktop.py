"""An X server of a check's own, with a window manager, real keys and a real mouse."""

import os
import subprocess
import time

SIZE = (1100, 760)


def wait_for(what, found, seconds=60):
    """The first true thing that `found` returns."""
    end = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < end, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


class Desktop:
    def __enter__(self):
        screen = "{}x{}x24".format(*SIZE)
        quiet = {"stderr": subprocess.DEVNULL, "text": True}
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", screen], stdout=subprocess.PIPE, **quiet)
        with server.stdout:
            self.display = ":" + server.stdout.readline().strip()
        self.environment = {**os.environ, "DISPLAY": self.display}
        self.environment.pop("WAYLAND_DISPLAY", None)
        manager = subprocess.Popen(["openbox", "--sm-disable"], env=self.environment, stdout=subprocess.DEVNULL, **quiet)
        self.processes = [manager, server]
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.terminate()
            process.wait()

    def do(self, *words):
        """Runs xdotool, and returns what it prints."""
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()
