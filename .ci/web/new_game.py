"""Plays the new game's page in Chromium. GAME names its folder, and PICTURES one for screenshots."""

import io
import json
import os
import time
import unittest
import zipfile
from pathlib import Path

from PIL import ImageChops, ImageStat

from browser import browse, wait_for

GAME, PICTURES = Path(os.environ["GAME"]), Path(os.environ["PICTURES"])
PICTURES.mkdir(exist_ok=True)

# Notes each buffer of sound: where it starts and ends, and how loud it is.
LISTENER = """
    window.heard = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        const from = Math.round(when * this.buffer.sampleRate);
        heard.push([from, from + this.buffer.length, Math.max(...this.buffer.getChannelData(0))]);
        window.speaker = this.context;
        return start.call(this, when);
    };
"""
PAD = """
    window.pad = { id: 'Xbox pad', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, 0],
        buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
    navigator.getGamepads = () => [pad];
"""
NOTE_DEVICES = """
    window.devices = [];
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (options) {
        return devices[devices.length] = await request.call(this, options);
    };
"""
SLOTS = "playhouse.files.keys().filter((key) => key.endsWith('.slot')).length"
HOLDS_POINTER = "document.pointerLockElement !== null"
# Places in the game's field of 960 by 540.
NEW_GAME = (140, 262)
COIN_COUNT = (0, 0, 230, 60)


def on_page(browser, x, y):
    width, height = browser.js("return [innerWidth, innerHeight]")
    scale = min(width / 960, height / 540)
    return round(width / 2 + (x - 480) * scale), round(height / 2 + (y - 270) * scale)


def coin_count(browser):
    return browser.picture().crop(on_page(browser, *COIN_COUNT[:2]) + on_page(browser, *COIN_COUNT[2:]))


def difference(one, other):
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean)


def settled(browser):
    """The coin count, once the hero has landed and the menu has gone."""
    browser.frames(30)
    return coin_count(browser)


def collect_a_coin(browser, before):
    wait_for("a coin to be collected", lambda: difference(coin_count(browser), before) > 0.3)


def settings(browser):
    return json.loads(browser.js("return new TextDecoder().decode(playhouse.files.read('settings.playhouse.json'))") or "{}")


class NewGame(unittest.TestCase):
    def plays_saves_and_goes_on(self, browser, backend):
        self.assertEqual((browser.open(), browser.js("return document.body.dataset.backend")), ("playing", backend))
        self.assertEqual(browser.driver.title, "kite")
        browser.tap("Return")
        five = settled(browser)
        browser.desktop.do("keydown", "w")
        collect_a_coin(browser, five)
        browser.desktop.do("keyup", "w")
        four = settled(browser)
        picture = browser.picture()
        picture.save(PICTURES / f"web-{backend}.png")

        # The browser keeps this Escape to itself, as it frees the pointer.
        browser.until(HOLDS_POINTER)
        browser.tap("Escape")
        browser.frames(10)
        browser.tap("Down", "Return", "Return")
        browser.until(f"{SLOTS} === 1 && !playhouse.files.isStoring()")
        browser.frames(10)
        browser.picture().save(PICTURES / f"web-{backend}-saved.png")

        self.assertEqual(browser.open(), "playing")
        browser.tap("Return")
        self.assertLess(difference(settled(browser), four), 0.05)
        self.assertGreater(difference(five, four), 0.3)
        # With no WebGPU, the browser and the game both say so.
        self.assertEqual([line for line in browser.complaints() if backend == "gpu" or "WebGPU" not in line], [])

    def test_it_plays_saves_and_goes_on_after_a_reload_on_the_cpu(self):
        with browse(GAME) as browser:
            self.plays_saves_and_goes_on(browser, "cpu")

    def test_it_plays_saves_and_goes_on_after_a_reload_on_webgpu(self):
        with browse(GAME, webgpu=True) as browser:
            self.plays_saves_and_goes_on(browser, "gpu")

    def test_both_back_ends_draw_alike_and_a_lost_device_is_replaced(self):
        with browse(GAME, webgpu=True) as browser:
            browser.before_each_page(NOTE_DEVICES)
            browser.open("?backend=cpu")
            browser.frames(30)
            self.assertEqual(browser.js("return [document.body.dataset.backend, devices.length]"), ["cpu", 0])
            on_cpu = browser.picture()
            browser.open()
            browser.frames(120)
            self.assertLess(difference(browser.picture(), on_cpu), 1)
            browser.js("devices[0].destroy()")
            browser.until("devices.length === 2")
            wait_for("the picture to come back", lambda: difference(browser.picture(), on_cpu) < 1)
            # One that fails so soon again is given up.
            browser.js("devices[1].destroy()")
            browser.until("document.body.dataset.backend === 'cpu'")
            self.assertEqual(browser.js("return document.querySelectorAll('canvas').length"), 1)

    def test_the_first_click_starts_sound_and_takes_the_pointer_and_a_hidden_tab_rests(self):
        with browse(GAME) as browser:
            browser.before_each_page(LISTENER)
            browser.open()
            browser.point(*on_page(browser, *NEW_GAME))
            self.assertEqual(browser.js("return heard.length"), 0)
            browser.desktop.do("click", 1)
            browser.until(f"heard.some((it) => it[2] > 0.01) && {HOLDS_POINTER}")
            browser.frames(120)
            heard = browser.js("return heard.slice(-60)")
            self.assertEqual([it[0] for it in heard[1:]], [it[1] for it in heard[:-1]], "the sound has gaps")

            ahead = browser.picture()
            for _ in range(10):
                browser.desktop.do("mousemove_relative", 20, 0)
            wait_for("the camera to turn", lambda: difference(browser.picture(), ahead) > 2)

            # A key that is down as the tab is hidden must not stay down.
            browser.js("document.onvisibilitychange = () => (window.seen ??= []).push([heard.length, speaker.state])")
            browser.desktop.do("keydown", "d", "key", "ctrl+t", "keyup", "d")
            time.sleep(3)
            browser.desktop.do("key", "ctrl+w")
            browser.until("window.seen?.length === 2")
            (hidden, _), (shown, speaker) = browser.js("return seen")
            self.assertEqual((shown, speaker), (hidden, "suspended"))
            browser.until(f"heard.length > {shown}")
            browser.frames(90)
            still = browser.picture()
            browser.frames(30)
            self.assertLess(difference(browser.picture(), still), 0.05)

    def test_a_finger_and_a_gamepad_play(self):
        with browse(GAME) as browser:
            browser.before_each_page(PAD)
            browser.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
            browser.open()
            title = coin_count(browser)
            x, y = on_page(browser, *NEW_GAME)
            for kind, points in [("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])]:
                browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
                browser.frames()
            five = settled(browser)
            self.assertGreater(difference(five, title), 5)
            self.assertFalse(browser.js(f"return {HOLDS_POINTER}"))
            browser.js("pad.axes = [0, -1, 0, 0]")
            collect_a_coin(browser, five)

    def test_the_picture_follows_the_window_and_fullscreen_is_a_setting_that_lasts(self):
        fits = "(({ width, height }) => width === innerWidth && height === innerHeight)(document.querySelector('canvas'))"
        with browse(GAME) as browser:
            browser.open()
            browser.driver.set_window_size(700, 600)
            browser.until(f"innerWidth <= 700 && {fits}")
            browser.tap("Up", "Return", "Down", "Return")
            browser.until(f"document.fullscreenElement !== null && innerWidth > 1000 && {fits}")
            browser.until("!playhouse.files.isStoring()")

            browser.open()
            browser.tap("Down")
            browser.until("document.fullscreenElement !== null")
            self.assertIn("true", json.dumps(settings(browser)))
            browser.tap("Escape")
            wait_for("the setting to follow", lambda: "true" not in json.dumps(settings(browser)))

    def test_a_save_that_the_browser_refuses_says_so_and_leaves_no_slot(self):
        with browse(GAME) as browser:
            origin = browser.site.address.split("/games")[0]
            browser.driver.execute_cdp_cmd("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
            browser.open()
            browser.tap("Return")
            browser.until(HOLDS_POINTER)
            browser.tap("Escape")
            browser.frames(10)
            browser.tap("Down", "Return", "Return")
            wait_for("the refusal", lambda: any("cannot save the slot" in line for line in browser.complaints()))
            self.assertEqual(browser.js(f"return {SLOTS}"), 0)

    def test_loading_shows_progress_and_what_goes_wrong_is_shown_as_text(self):
        with browse(GAME) as browser:
            browser.site.flowing.clear()
            browser.driver.get(browser.site.address)
            browser.until("Math.abs(document.getElementById('progress').value - 0.5) < 0.05")
            browser.picture().save(PICTURES / "web-loading.png")
            browser.site.flowing.set()
            browser.until("document.body.dataset.state === 'playing'")

            self.assertEqual(browser.open("?backend=gpu"), "failed")
            self.assertIn("no WebGPU", browser.message())

            markup, assets = "<img src=x>", io.BytesIO()
            with zipfile.ZipFile(assets, "w") as archive:
                archive.writestr("assets/meadow.json", json.dumps({"version": 1, "children": [{markup: {}}]}))
            described = json.loads((GAME / "game.json").read_text())
            described["stamp"] += 1
            described["sizes"]["assets.zip"] = len(assets.getvalue())
            browser.site.instead = {"assets.zip": assets.getvalue(), "game.json": json.dumps(described).encode()}
            self.assertEqual(browser.open(), "failed")
            self.assertIn(markup, browser.message())
            self.assertEqual(browser.js("return document.images.length"), 0)
            browser.picture().save(PICTURES / "web-failed.png")

            for assets, words in [(None, "404"), (b"short", "5 of its")]:
                browser.site.instead = {"assets.zip": assets}
                self.assertEqual(browser.open(), "failed")
                self.assertIn(words, browser.message())


unittest.main()
