"""Plays the start of the manor in Chromium on both back ends: `manor.py FOLDER PICTURES`."""

import sys
import time
from pathlib import Path

from PIL import ImageChops, ImageStat

from browser import browse

game, pictures = map(Path, sys.argv[1:])
pictures.mkdir(exist_ok=True)

for backend in ("cpu", "gpu"):
    with browse(game, webgpu=backend == "gpu") as browser:
        assert browser.open() == "playing", browser.message()
        assert browser.js("return document.body.dataset.backend") == backend
        browser.frames(20)
        browser.picture().save(pictures / f"manor-{backend}-title.png")
        browser.tap("Return")
        browser.frames(150 if backend == "cpu" else 30)
        before, start = browser.picture(), time.monotonic()
        browser.desktop.do("keydown", "w")
        browser.frames(20)
        print(f"{20 / (time.monotonic() - start):.1f} frames a second on the {backend}")
        browser.desktop.do("keyup", "w")
        after = browser.picture()
        after.save(pictures / f"manor-{backend}.png")
        assert max(ImageStat.Stat(ImageChops.difference(before, after)).mean) > 5, "the player has not walked"

        browser.tap("Escape", "Down", "Return", "Return")
        browser.until("playhouse.files.keys().some((key) => key.endsWith('.slot'))")
        complaints = [line for line in browser.complaints() if backend == "gpu" or "WebGPU" not in line]
        assert not complaints, complaints
