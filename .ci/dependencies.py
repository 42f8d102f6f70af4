"""Checks who may depend on whom, and that a game can use rend3 0.3 beside the facade."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MATH, COMPONENTS, FACADE = "playhouse-math", "playhouse-components", "playhouse"
# Who may name these directly; the examples reach them through the facade.
OWNERS = {"wgpu": "playhouse-render", "winit": FACADE}


def cargo(*arguments, folder=ROOT):
    return subprocess.run(["cargo", *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def may_depend(package, dependency):
    name, sibling, features = package["name"], dependency["name"], package["features"]
    if name == "playhouse-examples":
        return sibling == FACADE or dependency["kind"] == "dev"
    if name == FACADE or sibling == MATH or (name, sibling) == (COMPONENTS, f"{COMPONENTS}-derive"):
        return True
    enabling = [feature for feature, enabled in features.items() if f"dep:{COMPONENTS}" in enabled]
    opt_in = enabling == ["components"] and "components" not in features.get("default", [])
    return sibling == COMPONENTS and dependency["optional"] and opt_in


def breaches():
    packages = json.loads(cargo("metadata", "--format-version=1", "--no-deps"))["packages"]
    siblings = {package["name"] for package in packages}
    for package in packages:
        name = package["name"]
        for dependency in package["dependencies"]:
            other = dependency["name"]
            if other in siblings and not may_depend(package, dependency):
                yield f"{name} depends on {other}; only the facade may join two crates"
            if other in siblings and other != f"{COMPONENTS}-derive" and dependency["uses_default_features"]:
                yield f"{name} turns on the default features of {other}"
            if OWNERS.get(other, name) != name:
                yield f"{name} depends on {other}; only {OWNERS[other]} may"
        for feature, enabled in package["features"].items():
            if any(item.startswith(("wgpu?/", "winit?/")) for item in enabled):
                yield f"{name}'s feature {feature} would put wgpu or winit in every lock file"


def resolve_with_rend3():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lib.rs").touch()
        Path(folder, "Cargo.toml").write_text(
            '[package]\nname = "game"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[dependencies]\nrend3 = "0.3"\n'
            f"playhouse = {{ path = {json.dumps(str(ROOT / 'facade'))}, default-features = false }}\n"
        )
        cargo("generate-lockfile", "--quiet", folder=folder)


problems = list(breaches())
if problems:
    sys.exit("\n".join(problems))
resolve_with_rend3()
print("The dependency rule holds, and the facade resolves beside rend3 0.3.")
