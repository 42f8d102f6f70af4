"""Chromium on a desktop of its own, and a plain web server on loopback for it."""

import contextlib
import http.server
import io
import os
import shutil
import sys
import threading
from pathlib import Path

from PIL import Image
from selenium import webdriver

sys.path.append(str(Path(__file__).resolve().parent.parent))
from desktop import Desktop, wait_for

FLAGS = """--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync
    --no-proxy-server --window-position=0,0 --window-size=900,700""".split()
WEBGPU = """--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader
    --use-angle=swiftshader""".split()
# Not the top of the site, since a game must work from any path.
PLACE = "/games/a%20kite/"


class Site(http.server.ThreadingHTTPServer):
    """Serves a folder with no special headers. A file in `instead` is replaced, or missing if that is None."""

    def __init__(self, folder):
        self.folder, self.instead = Path(folder), {}
        # While this is clear, only the first half of the program is sent.
        self.flowing = threading.Event()
        self.flowing.set()
        super().__init__(("127.0.0.1", 0), Files)
        threading.Thread(target=self.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{self.server_port}{PLACE}"

    def handle_error(self, *about):
        # A page that has failed leaves in the middle of a file.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(*about)


class Files(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.split("?")[0].removeprefix(PLACE) or "index.html"
        file = self.server.folder / Path(name).name
        content = self.server.instead.get(name, file.read_bytes() if file.is_file() else None)
        if content is None or "/" in name:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", {".html": "text/html", ".js": "text/javascript"}.get(file.suffix, "text/plain"))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        if file.suffix == ".wasm":
            self.server.flowing.wait()
        self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, desktop, driver, site):
        self.desktop, self.driver, self.site = desktop, driver, site
        self.js = driver.execute_script

    def before_each_page(self, script):
        self.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": script})

    def open(self, query="", seconds=90):
        """Opens the game, and returns the state that it reaches: playing, ended or failed."""
        self.driver.get(self.site.address + query)
        return wait_for("the game to load", lambda: self.state() != "loading" and self.state(), seconds)

    def state(self):
        return self.js("return document.body.dataset.state")

    def message(self):
        return self.js("return document.getElementById('message').textContent")

    def until(self, condition):
        return wait_for(condition, lambda: self.js(f"return {condition}"))

    def frames(self, count=4):
        self.js("for (let left = arguments[0]; left; left--) await new Promise(requestAnimationFrame)", count)

    def tap(self, *keys):
        for key in keys:
            self.desktop.do("key", key)
            self.frames()

    def point(self, x, y):
        """Moves the mouse to a place on the page."""
        left, top = self.js("return [screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight]")
        self.desktop.do("mousemove", round(left + x), round(top + y))
        self.frames()

    def picture(self):
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")

    def complaints(self):
        """The errors and warnings in the console since the last call."""
        return [line["message"] for line in self.driver.get_log("browser") if line["level"] in ("SEVERE", "WARNING")]


@contextlib.contextmanager
def browse(folder, webgpu=False):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (WEBGPU if webgpu else ["--disable-gpu"]) + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.add_experimental_option("excludeSwitches", ["enable-automation"])
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.page_load_strategy = "eager"
    with Desktop() as desktop, Site(folder) as site:
        service = webdriver.ChromeService(shutil.which("chromedriver"), env=desktop.environment)
        with webdriver.Chrome(options, service) as driver:
            # A game that never opens a window keeps the page busy until it ends.
            driver.command_executor.client_config.timeout = 3600
            driver.set_script_timeout(3600)
            driver.set_page_load_timeout(3600)
            yield Browser(desktop, driver, site)
        site.shutdown()
