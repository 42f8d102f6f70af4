"""Builds and runs a small project on each crate alone, outside the checkout and without our lock file.

Each project's program is the first example of that crate's README. It is built twice: against the
archives of `cargo package`, and against the last commit through a git URL.
"""

import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path

from workspace import ROOT, TARGET, libraries, published

VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
CRATES = [library["name"] for library in libraries()]


def cargo(*arguments, folder):
    environment = {**os.environ, "CARGO_TARGET_DIR": str(TARGET / "install")}
    subprocess.run(["cargo", *arguments], cwd=folder, env=environment, check=True)


def unpack(folder):
    """Packages and verifies every crate, and returns where each was unpacked."""
    # Cargo takes a packaged version never to change, and would use what it built on the last run.
    for built in (TARGET / "install/debug/.fingerprint").glob("playhouse*"):
        shutil.rmtree(built)
    cargo("package", "--workspace", "--allow-dirty", folder=ROOT)
    places = {}
    for name in (package["name"] for package in published()):
        with tarfile.open(TARGET / f"install/package/{name}-{VERSION}.crate") as archive:
            archive.extractall(folder)
        places[name] = folder / f"{name}-{VERSION}"
        for file in ("README.md", "LICENSE-MIT", "LICENSE-APACHE"):
            assert (places[name] / file).is_file(), f"{name} is packaged without {file}"
    return places


def program(readme):
    """The first example, as rustdoc would build it."""
    code = re.sub(r"(?m)^# ", "", re.search(r"```rust\n(.*?)```", readme, re.S)[1])
    if "fn main" in code:
        return code
    return f"fn main() {{ (|| {{\n{code}}})(){'.unwrap()' if 'Ok::<' in code else ''}; }}"


def try_project(folder, name, readme, source, patches=""):
    folder.mkdir()
    (folder / "main.rs").write_text(program(readme))
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "game"\nedition = "2024"\n[[bin]]\nname = "game"\npath = "main.rs"\n'
        '[profile.dev]\ndebug = false\n[dependencies]\nserde = { version = "1", features = ["derive"] }\n'
        f"{name} = {source}\n{patches}"
    )
    cargo("run", "--quiet", folder=folder)
    locked = {package["name"] for package in tomllib.loads((folder / "Cargo.lock").read_text())["package"]}
    allowed = {"playhouse": {"wgpu", "winit"}, "playhouse-render": {"wgpu"}}.get(name, set())
    assert locked & {"wgpu", "winit"} <= allowed, f"{name} pulls in wgpu or winit"
    print(f"ok: {name} = {source}", flush=True)


with tempfile.TemporaryDirectory() as scratch:
    scratch = Path(scratch)
    places = unpack(scratch)
    lines = (f"{name} = {{ path = {json.dumps(str(place))} }}\n" for name, place in places.items())
    patches = "[patch.crates-io]\n" + "".join(lines)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    subprocess.run(["git", "clone", "--quiet", "--bare", ROOT, scratch / "playhouse.git"], check=True)
    from_git = f'{{ git = "{(scratch / "playhouse.git").as_uri()}", rev = "{head}" }}'
    for name in CRATES:
        readme = (places[name] / "README.md").read_text()
        try_project(scratch / f"packaged-{name}", name, readme, f'"={VERSION}"', patches)
        try_project(scratch / f"git-{name}", name, readme, from_git)
