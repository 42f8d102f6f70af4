"""Runs `crossplay` in Chromium, with the working directory's `crossplay` folder for its files."""

import base64
import sys
from pathlib import Path

from browser import browse

MARKUP = "<img src=x onerror=\"document.title='ran'\">"


def give(browser, files):
    browser.driver.get(browser.site.address + "game.json")
    script = """
        const { files } = await import('./files.js');
        await files.open('crossplay');
        for (const [key, text] of Object.entries(arguments[0])) files.write(key, Uint8Array.fromBase64(text));
        while (files.isStoring()) await new Promise((resolve) => setTimeout(resolve, 20));
    """
    browser.js(script, {path: base64.b64encode(content).decode() for path, content in files.items()})


with browse(sys.argv[1]) as browser:
    give(browser, {file.as_posix(): file.read_bytes() for file in Path("crossplay/there").iterdir()})
    state = browser.open(seconds=3600)
    written = browser.js("return playhouse.files.keys().map((key) => [key, playhouse.files.read(key).toBase64()])")
    Path("crossplay/here").mkdir()
    for path, text in written:
        if path.startswith("crossplay/here/"):
            Path("crossplay/here", Path(path).name).write_bytes(base64.b64decode(text))
    assert state == "ended", browser.message()
    print(Path("crossplay/here/report.txt").read_text(), end="")

    give(browser, {"crossplay/panic": MARKUP.encode()})
    assert browser.open() == "failed" and "panicked" in browser.message() and MARKUP in browser.message()
    assert browser.js("return document.images.length") == 0
    print("A panic is shown on the page, as text.")
