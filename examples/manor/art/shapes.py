"""Short ways to write a pack's visuals. A shape stands on the point that it is given."""

import json
import math

from paint import OUT

QUARTER = math.pi / 2


def box(x0, y0, z0, x1, y1, z1, material, **more):
    return {"box": [min(x0, x1), min(y0, y1), min(z0, z1), max(x0, x1), max(y0, y1), max(z0, z1)], "material": material, **more}


def slab(width, y0, y1, depth, material, z=0, x=0, **more):
    return box(x - width / 2, y0, z - depth / 2, x + width / 2, y1, z + depth / 2, material, **more)


def shape(kind, size, x, y, z, material, **more):
    return {"shape": kind, "size": list(size), "pos": [x, y + size[1] / 2, z], "material": material, **more}


def rod(width, height, x, y, z, material, **more):
    return shape("cylinder", (width, height, width), x, y, z, material, **more)


def ball(width, x, y, z, material, **more):
    return shape("sphere", (width,) * 3, x, y, z, material, **more)


def lathe(profile, x, y, z, material, **more):
    """`profile` is radius, height, radius, height and so on."""
    return {"shape": "lathe", "profile": list(zip(profile[::2], profile[1::2])), "pos": [x, y, z], "material": material, **more}


def model(name, x, y, z, scale=1, **more):
    return {"model": f"manor/{name}.glb", "pos": [x, y, z], "size": [scale] * 3, **more}


def middle(visual):
    return visual.get("pos") or [(visual["box"][n] + visual["box"][n + 3]) / 2 for n in range(3)]


def pair(visual):
    """With its mirror image across X."""
    return visual | {"copies": [[-2 * middle(visual)[0], 0, 0]]}


def four(visual):
    x, _, z = middle(visual)
    return visual | {"copies": [[-2 * x, 0, 0], [0, 0, -2 * z], [-2 * x, 0, -2 * z]]}


def row(visual, count, *step):
    return visual | {"repeat": {"count": count, "step": list(step)}}


def on(part, *visuals):
    return [visual | {"part": part} for visual in visuals]


def shade(width, depth, z=0):
    """The dimness on the floor under a piece of furniture."""
    return {"shape": "sheet", "size": [width + 0.6, depth + 0.6, 0], "pos": [0, 0.016, z], "rot": [-QUARTER, 0, 0], "material": "shade", "shadow": False}


def blocks(*boxes):
    """Colliders that nothing draws, each between two corners."""
    return [{"id": f"block{n}", "center": [(it[a] + it[a + 3]) / 2 for a in range(3)], "half": [abs(it[a + 3] - it[a]) / 2 for a in range(3)]} for n, it in enumerate(boxes)]


def write(name, script, pack):
    """Writes a pack with a line for each visual."""

    def text(value, depth):
        if isinstance(value, float):
            return json.dumps(round(value, 3) + 0.0).removesuffix(".0")
        if not isinstance(value, (dict, list, tuple)):
            return json.dumps(value)
        is_map = isinstance(value, dict)
        entries = [f'"{key}": {text(it, depth + 1)}' for key, it in value.items()] if is_map else [text(it, depth + 1) for it in value]
        inside, indent = ", ".join(entries), "\n" + " " * depth
        if depth < 4 and len(inside) > 160:
            inside = indent + " " + f",{indent} ".join(entries) + indent
        return f"{{{inside}}}" if is_map else f"[{inside}]"

    (OUT / name).write_text(f"// Written by examples/manor/art/{script}.\n{text({'version': 2} | pack, 0)}\n")
