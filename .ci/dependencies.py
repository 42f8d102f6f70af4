"""Checks who may depend on whom, and that a game can use rend3 0.3 beside the facade."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from workspace import ROOT, libraries, packages

MATH, COMPONENTS, RENDER, FACADE = "playhouse-math", "playhouse-components", "playhouse-render", "playhouse"
DERIVE, EXAMPLES = "playhouse-components-derive", "playhouse-examples"
MAY_DEPEND_ON = {
    MATH: set(),
    DERIVE: set(),
    COMPONENTS: {MATH, DERIVE},
    "playhouse-collision": {MATH},
    "playhouse-navigation": {MATH},
    "playhouse-stats": {MATH},
    "playhouse-interactables": {MATH},
    RENDER: {MATH},
    "playhouse-ui": {MATH, RENDER},
    "playhouse-rend3": {MATH, RENDER},
    "playhouse-kernel": {MATH, COMPONENTS},
    FACADE: {library["name"] for library in libraries()},
    "cargo-playhouse": set(),
    EXAMPLES: {FACADE},
}
# Who may name these directly; the examples reach them through the facade.
OWNERS = {"wgpu": {RENDER, "playhouse-rend3"}, "winit": {FACADE}}


def is_for_examples(package, dependency):
    """These two packages show the other crates in use."""
    return package["name"] in (EXAMPLES, "playhouse-rend3") and dependency["kind"] == "dev"


def derives_components(package, dependency):
    """A library may derive `Component` for its plain data, behind a feature that is off by default."""
    features = package["features"]
    enabling = [feature for feature, enabled in features.items() if f"dep:{COMPONENTS}" in enabled]
    opt_in = enabling == ["components"] and "components" not in features.get("default", [])
    return dependency["name"] == COMPONENTS and dependency["optional"] and opt_in


def breaches():
    ours = packages() + packages(ROOT / "render/rend3")
    siblings = {package["name"]: package for package in ours}
    for name, package in siblings.items():
        if name not in MAY_DEPEND_ON:
            yield f"{name} has no row in .ci/dependencies.py; say there what it may depend on"
            continue
        for dependency in package["dependencies"]:
            other, shown = dependency["name"], is_for_examples(package, dependency)
            is_excused = shown or derives_components(package, dependency)
            if other in siblings.keys() - MAY_DEPEND_ON[name] and not is_excused:
                allowed = ", ".join(sorted(MAY_DEPEND_ON[name])) or "no other crate of ours"
                yield f"{name} depends on {other}; it may depend on {allowed}"
            if other in siblings and dependency["uses_default_features"] and siblings[other]["features"].get("default"):
                yield f"{name} turns on the default features of {other}"
            if other in OWNERS and name not in OWNERS[other] and not (shown and name != EXAMPLES):
                yield f"{name} depends on {other}; only {' and '.join(sorted(OWNERS[other]))} may"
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
        subprocess.run(["cargo", "generate-lockfile", "--quiet"], cwd=folder, check=True)


problems = list(breaches())
if problems:
    sys.exit("\n".join(problems))
resolve_with_rend3()
print("The dependency rule holds, and the facade resolves beside rend3 0.3.")
