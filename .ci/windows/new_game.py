"""Plays the new game's Windows bundle under wine from another folder, and saves it by the keys."""

import os
import subprocess
import sys
import time
from pathlib import Path

from PIL import ImageGrab

sys.path.append(str(Path(__file__).resolve().parent.parent))
from desktop import Desktop, wait_for

program, pictures = Path(sys.argv[1]), Path(sys.argv[2])
pictures.mkdir(exist_ok=True)


def slots():
    return list(Path(os.environ["WINEPREFIX"]).glob(f"drive_c/users/*/AppData/Roaming/{program.stem}/slots/*.slot"))


for slot in slots():
    slot.unlink()
with Desktop() as desktop:
    game = subprocess.Popen(["wine", program], cwd="/", env=desktop.environment)
    try:
        window = wait_for("the window", lambda: desktop.do("search", "--onlyvisible", "--name", f"^{program.stem}$"))
        wait_for("the title", lambda: len(ImageGrab.grab(xdisplay=desktop.display).getcolors(1 << 24)) > 1000)
        desktop.do("windowactivate", "--sync", window)
        for key in ["Return", "space", "Escape", "Down", "Return", "Return"]:
            time.sleep(2)
            desktop.do("key", key)
        wait_for("the save", slots)
        time.sleep(1)
        ImageGrab.grab(xdisplay=desktop.display).save(pictures / "windows.png")
        desktop.do("key", "alt+F4")
        assert game.wait(60) == 0
    finally:
        subprocess.run(["wineserver", "--kill"])
print("The bundle plays in a window, saves to the player's folder, and closes.")
