"""The workspace's crates, as Cargo lists them. Run alone, it prints the name and folder of each library."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()


def packages(root=ROOT):
    command = ["cargo", "metadata", "--format-version=1", "--no-deps"]
    return json.loads(subprocess.check_output(command, cwd=root))["packages"]


def published(root=ROOT):
    return [package for package in packages(root) if package["publish"] != []]


def libraries(root=ROOT):
    """The crates that a game can depend on: not the examples, the derives or a tool."""
    return [package for package in published(root) if any("lib" in target["kind"] for target in package["targets"])]


def folder(package):
    return Path(package["manifest_path"]).parent


if __name__ == "__main__":
    for library in libraries():
        print(library["name"], folder(library).relative_to(ROOT))
