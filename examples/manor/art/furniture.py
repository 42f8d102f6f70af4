"""The manor's materials, and the furniture that plays no part in its puzzles."""

import math

from shapes import QUARTER, ball, blocks, box, four, lathe, model, on, pair, rod, row, shade, shape, slab, write


def tiled(name, tile, color="#ffffff", roughness=1):
    return {"texture": f"manor/{name}.jpg", "tile": tile, "color": color, "roughness": roughness}


def plain(color, roughness=0.8, metalness=0):
    return {"color": color, "roughness": roughness, "metalness": metalness}


def veil(name, color, opacity):
    return {"texture": f"manor/{name}.png", "color": color, "opacity": opacity, "unlit": True}


MATERIALS = {name: tiled(name, 3.6) for name in ("library", "dining", "hall")}
MATERIALS |= {name: tiled(name, tile) for name, tile in dict(gallery=1.8, brick=1.7, stone=2.1, flags=1.8, slate=2.6, ceiling=2.4, grass=3.5, gravel=1.2, hedge=1.6, books=1.6).items()}
MATERIALS |= {name: {"texture": f"manor/{name}.jpg"} for name in ("rug", "lake", "harbour", "cameo", "dial")}
MATERIALS |= {
    "kitchen": tiled("kitchen", 3.6, roughness=0.5), "parquet": tiled("parquet", 2.4, roughness=0.42),
    "marble": tiled("marble", 3.2, roughness=0.3), "mosaic": tiled("mosaic", 1.8, roughness=0.45),
    "mahogany": tiled("wood", 0.9, "#74402a", 0.42), "oak": tiled("wood", 0.9, "#8f6238", 0.55), "pine": tiled("wood", 1.1, "#d8ac74"),
    "plaster": plain("#d8ccb0"), "paper": plain("#f0e4c4"), "china": plain("#e8e8e0", 0.25), "blue china": plain("#3c6cc8", 0.2),
    "velvet": plain("#8c2830"), "green velvet": plain("#3c6450"), "leather": plain("#7c3e24", 0.45), "clay": plain("#a85c3c"),
    "brass": plain("#d8a850", 0.35, 0.6), "copper": plain("#d07c4c", 0.35, 0.6), "iron": plain("#34343a", 0.45, 0.2), "soot": plain("#100c0a"),
    "enamel": plain("#3c7060", 0.3), "red enamel": plain("#b03428", 0.35), "white iron": plain("#c8c8b8", 0.6),
    "ice": plain("#b8e0f0", 0.15) | {"opacity": 0.7}, "water": plain("#2c6468", 0.08) | {"opacity": 0.8},
    "stained glass": {"texture": "manor/glass.jpg", "unlit": True}, "slide": {"texture": "manor/slide.jpg", "unlit": True},
    "lit window": {"color": "#000000", "emissive": "#ff9030"}, "dark window": plain("#485070", 0.15, 0.8),
    "shade": veil("shade", "#000000", 0.99), "sunbeam": veil("sunbeam", "#ffb468", 0.15),
}
SPECS = []


def spec(name, *visuals, **members):
    flat = [each for it in visuals for each in (it if isinstance(it, list) else [it])]
    SPECS.append({"type": name, **members, "visuals": flat})


def glowing(visual, source, color, intensity):
    return visual | {"glow": {"source": source, "color": color, "intensity": intensity}, "shadow": False}


def flame(label, aim, **more):
    return [{"id": "flame", "kind": "lamp", "electric": False, "on": True, "label": label, "aim": aim, **more}]


def light(source, pos, intensity, reach, color="#ffb46c", shadow=True):
    return [{"source": source, "pos": pos, "color": color, "intensity": intensity, "range": reach, "shadow": shadow}]


def post(half, height):
    return blocks((-half, 0, -half, half, height, half))


def leg(height, x, z, material="mahogany", width=0.029):
    return lathe([0.5 * width, 0, width, 0.6 * height, 0.55 * width, 0.7 * height, width, 0.8 * height, width, height], x, 0, z, material)


def table(width, depth, material, top=0.78):
    under = [slab(width - 0.14, top - 0.14, top - 0.04, depth - 0.14, material), four(leg(top - 0.14, width / 2 - 0.12, depth / 2 - 0.12, material, 0.045))]
    return [slab(width, top - 0.04, top, depth, material, round=0.012, solid=True), shade(width, depth), *under]


def lamps():
    bulb = [{"id": "bulb", "kind": "lamp", "circuit": "house", "on": True, "watts": 60}]
    lit = lambda visual, intensity=5: glowing(visual, "bulb", "#ffdca8", intensity)
    burning = lambda visual, intensity=14: glowing(visual, "flame", "#ffa844", intensity)
    candles = [rod(0.022, 0.2, 0, 0.36, 0, "paper", shadow=False), burning(shape("sphere", (0.02, 0.055, 0.02), 0, 0.565, 0, "soot"))]
    spec(
        "candles",
        lathe([0.08, 0, 0.06, 0.02, 0.015, 0.05, 0.028, 0.14, 0.012, 0.2, 0.02, 0.36], 0, 0, 0, "brass", shadow=False),
        slab(0.3, 0.25, 0.265, 0.015, "brass", shadow=False), pair(rod(0.04, 0.05, 0.15, 0.26, 0, "brass", shadow=False)),
        [it | {"copies": [[0.15, -0.05, 0], [-0.15, -0.05, 0]]} for it in candles],
        devices=flame("Snuff the candles|Light the candles", [0, 0.5, 0], sounds={}), lights=light("flame", [0, 0.8, 0], 9, 7.5),
    )
    spec(
        "oil lamp",
        lathe([0.08, 0, 0.02, 0.04, 0.02, 0.12, 0.075, 0.17, 0.06, 0.23, 0.025, 0.26, 0.025, 0.3], 0, 0, 0, "brass", shadow=False),
        glowing(lathe([0.04, 0, 0.1, 0.05, 0.11, 0.11, 0.07, 0.18, 0.035, 0.2, 0.03, 0.26], 0, 0.29, 0, "china"), "flame", "#ffb860", 3),
        devices=flame("Turn the lamp down|Turn the lamp up", [0, 0.3, 0]), lights=light("flame", [0, 0.55, 0], 3.2, 4.2),
    )
    spec(
        "hanging lamp",
        rod(0.015, 0.75, 0, 2.75, 0, "iron", shadow=False), shape("cone", (0.5, 0.14, 0.5), 0, 2.64, 0, "enamel", shadow=False),
        burning(shape("sphere", (0.13, 0.19, 0.13), 0, 2.46, 0, "china"), 5), rod(0.12, 0.06, 0, 2.41, 0, "brass", shadow=False),
        devices=flame("Turn the lamp down|Turn the lamp up", [0, 2.4, 0]), lights=light("flame", [0, 2.35, 0], 15, 6.5, "#ffc488"),
    )
    arms = [(math.cos(n * math.pi / 4) * 0.85, math.sin(n * math.pi / 4) * 0.85) for n in range(8)]
    around = lambda visual: visual | {"copies": [[x - 0.85, 0, z] for x, z in arms[1:]], "shadow": False}
    spec(
        "chandelier",
        rod(0.03, 2.1, 0, 4.9, 0, "brass", shadow=False), shape("torus", (1.75, 0.05, 1.75), 0, 4.4, 0, "brass", shadow=False),
        lathe([0, 0, 0.14, 0.14, 0.04, 0.3, 0.11, 0.45, 0.03, 0.6, 0.07, 0.85, 0.02, 0.9], 0, 4.05, 0, "brass", shadow=False),
        [slab(1.7, 4.41, 4.435, 0.025, "brass", rot=[0, n * math.pi / 4, 0], shadow=False) for n in range(4)],
        around(rod(0.05, 0.14, 0.85, 4.44, 0, "brass")), around(lit(ball(0.19, 0.85, 4.56, 0, "china"))),
        devices=bulb, lights=light("bulb", [0, 4.3, 0], 55, 13, "#ffd8a8"),
    )
    spec(
        "sconce",
        slab(0.1, 2.05, 2.3, 0.02, "brass", z=0.01), slab(0.025, 2.14, 2.165, 0.2, "brass", z=0.1), lit(ball(0.16, 0, 2.17, 0.2, "china")),
        devices=bulb, lights=light("bulb", [0, 2.3, 0.45], 3, 3, "#ffd8a8", False),
    )
    spec(
        "lamp post",
        lathe([0.12, 0, 0.1, 0.5, 0.045, 0.6, 0.035, 2.3, 0.09, 2.4], 0, 0, 0, "iron"),
        burning(rod(0.17, 0.32, 0, 2.4, 0, "china", taper=1.5), 5), shape("cone", (0.4, 0.22, 0.4), 0, 2.72, 0, "iron"),
        devices=flame("Turn the lamp down|Turn the lamp up", [0, 2.5, 0]), lights=light("flame", [0, 2.5, 0], 13, 5.5, shadow=False), colliders=post(0.1, 2.3),
    )
    spec(
        "fireplace",
        pair(box(0.5, 0, 0, 0.85, 1.2, 0.42, "stone", solid=True)), slab(1, 0.92, 1.2, 0.42, "stone", z=0.21), slab(1.95, 1.2, 1.28, 0.52, "mahogany", z=0.26, round=0.015),
        slab(1, 0, 0.92, 0.04, "brick", z=0.02, color="#504038"), slab(1.9, 0, 0.04, 0.85, "stone", z=0.425, color="#807870"),
        row(rod(0.018, 0.26, -0.4, 0.04, 0.44, "iron"), 9, 0.1, 0, 0), slab(0.86, 0.29, 0.31, 0.025, "brass", z=0.44),
        [glowing(rod(0.12, 0.62, 0, y, z, "soot", rot=[0, turn, QUARTER]), "flame", "#ff4810", 0.9) for y, z, turn in [(-0.2, 0.16, 0.1), (-0.2, 0.3, -0.1), (-0.1, 0.23, 0.3)]],
        pair(lathe([0.04, 0, 0.08, 0.12, 0.03, 0.24, 0.05, 0.29], 0.72, 1.28, 0.28, "china")),
        colliders=blocks((-0.5, 0, 0, 0.5, 1.2, 0.42)), emitters=[{"id": "fire", "kind": "fire", "pos": [0, 0.2, 0.24], "size": 0.42, "source": "flame"}],
        devices=flame("Damp the fire|Stoke the fire", [0, 0.5, 0.48], sounds={"on": "synth:ignite", "loop": "synth:fire", "range": 10}),
        lights=light("flame", [0, 0.6, 0.56], 7, 6.5, "#ff8c40"),
    )


def seats():
    spec(
        "armchair",
        slab(0.66, 0.14, 0.36, 0.7, "leather", round=0.024, solid=True), slab(0.56, 0.35, 0.48, 0.62, "leather", z=0.06, round=0.05),
        slab(0.72, 0.3, 1.12, 0.17, "leather", z=-0.33, round=0.07, rot=[-0.13, 0, 0], solid=True), pair(slab(0.15, 0.16, 0.64, 0.72, "leather", x=0.35, round=0.06)),
        four(rod(0.055, 0.15, 0.3, 0, 0.28, "mahogany", taper=1.05)), shade(0.8, 0.8),
        seats=[{"id": "seat", "pos": [0, 0.5, 0.05], "exit": [0, 0, 0.85]}],
    )
    spec(
        "chair",
        slab(0.44, 0.41, 0.48, 0.44, "green velvet", round=0.02), four(slab(0.04, 0, 0.42, 0.04, "mahogany", x=0.19, z=0.19)),
        pair(slab(0.04, 0.42, 1.05, 0.04, "mahogany", x=0.19, z=-0.2)), slab(0.46, 0.98, 1.07, 0.045, "mahogany", z=-0.2), slab(0.34, 0.6, 0.97, 0.03, "green velvet", z=-0.2),
        colliders=post(0.22, 0.8),
    )


def cases():
    spec(
        "bookcase",
        slab(1.9, 0.4, 2.4, 0.26, "books", z=-0.07), pair(slab(0.08, 0, 2.5, 0.4, "oak", x=0.96)), slab(0.04, 0.4, 2.4, 0.34, "oak"),
        row(slab(1.86, 0.765, 0.8, 0.36, "oak"), 4, 0, 0.4, 0), slab(1.86, 0, 0.4, 0.39, "oak"), slab(1.86, 2.36, 2.5, 0.39, "oak"),
        slab(2, 2.5, 2.6, 0.48, "oak", z=0.02), shade(2, 0.4), colliders=blocks((-1, 0, -0.2, 1, 3.5, 0.2)),
    )
    plate = rod(0.24, 0.015, -0.7, 1.42, -0.14, "china", rot=[1.35, 0, 0])
    spec(
        "dresser",
        slab(2, 0, 0.86, 0.5, "enamel", solid=True), slab(2.06, 0.86, 0.9, 0.56, "pine"), slab(2, 0.9, 2.2, 0.04, "enamel", z=-0.23), pair(slab(0.04, 0.9, 2.2, 0.26, "enamel", x=0.98, z=-0.1)),
        row(slab(2, 1.28, 1.31, 0.25, "pine", z=-0.1), 3, 0, 0.45, 0), row(plate, 5, 0.35, 0, 0), row(plate | {"material": "blue china", "pos": [-0.52, 1.88, -0.14]}, 4, 0.35, 0, 0),
        row(slab(0.56, 0.12, 0.76, 0.02, "enamel", x=-0.64, z=0.255, color="#4c8470"), 3, 0.64, 0, 0), row(rod(0.14, 0.2, 0.3, 0.9, 0, "clay"), 3, 0.2, 0, 0), shade(2, 0.5),
    )
    spec("console", table(1.5, 0.45, "mahogany", 0.85), lathe([0.07, 0, 0.15, 0.14, 0.12, 0.24, 0.14, 0.26], 0, 0.85, 0, "china"), model("fern", 0, 1.08, 0, 0.75), colliders=blocks((-0.7, 0, -0.2, 0.7, 0.8, 0.2)))
    spec("round table", lathe([0.4, 0, 0.36, 0.06, 0.09, 0.16, 0.15, 0.42, 0.07, 0.7, 0.7, 0.73, 0.72, 0.78], 0, 0, 0, "mahogany"), rod(1.44, 0.01, 0, 0.775, 0, "mahogany"), shade(1, 1), colliders=post(0.6, 0.785))
    setting = rod(0.24, 0.012, -0.6, 0.785, 0.38, "china", copies=[[0, 0, -0.76]])
    spec("dining table", table(3.6, 1.2, "mahogany"), slab(2.9, 0.78, 0.784, 0.42, "paper", x=0.3), row(setting, 3, 0.9, 0, 0), colliders=blocks((-1.7, 0, -0.5, 1.7, 0.74, 0.5)))
    spec(
        "kitchen table",
        table(2.2, 1, "pine", 0.85), lathe([0.08, 0, 0.19, 0.12, 0.18, 0.12, 0, 0.02], -0.6, 0.85, 0.1, "china"), shape("sphere", (0.32, 0.13, 0.16), 0.1, 0.84, -0.15, "clay", color="#c89050"),
        lathe([0.06, 0, 0.09, 0.1, 0.05, 0.22, 0.06, 0.26], 0.7, 0.85, -0.2, "copper"), colliders=blocks((-1, 0, -0.4, 1, 0.8, 0.4)),
    )
    spec(
        "sink",
        pair(slab(0.12, 0, 0.62, 0.5, "brick", x=0.45)), slab(1.1, 0.62, 0.86, 0.56, "china", round=0.024, solid=True), slab(0.96, 0.86, 0.863, 0.42, "china", color="#8c9090"),
        rod(0.035, 0.36, 0, 0.86, -0.24, "brass"), slab(0.03, 1.17, 1.2, 0.24, "brass", z=-0.12), on("handle", slab(0.12, 1.22, 1.24, 0.02, "brass", z=-0.24)), shade(1.1, 0.5),
        parts=[{"id": "handle", "pivot": [0, 1.22, -0.24], "motion": {"kind": "knob"}}], tanks=[{"id": "cistern", "capacity": 500}],
        fixtures=[{"id": "tap", "kind": "tap", "outlet": [0, 1.17, 0], "tank": "cistern", "part": "handle", "label": "Run the tap|Shut the tap"}],
        emitters=[{"id": "stream", "kind": "water", "pos": [0, 1.17, -0.02], "dir": [0, -1, 0], "source": "tap", "size": 0.02, "reach": 0.3}],
    )
    spec("crates", slab(0.9, 0, 0.9, 0.9, "pine", solid=True, copies=[[0.95, 0, 0.05], [0.4, 0.9, 0]]), row(slab(0.93, 0.05, 0.14, 0.93, "oak", copies=[[0.95, 0, 0.05], [0.4, 0.9, 0]]), 2, 0, 0.71, 0))
    spec("barrel", lathe([0.27, 0, 0.34, 0.3, 0.34, 0.6, 0.27, 0.9, 0, 0.89], 0, 0, 0, "oak"), row(rod(0.665, 0.04, 0, 0.2, 0, "iron"), 2, 0, 0.46, 0), shade(0.4, 0.4), colliders=post(0.3, 0.9))


def ornaments():
    for name, width, height in [("lake", 1.5, 1.12), ("harbour", 1.5, 1.12), ("cameo", 0.56, 0.75)]:
        sides = [pair(slab(0.08, -0.08, height + 0.08, 0.06, "brass", x=width / 2 + 0.04, z=0.03)), slab(width, -0.08, 0, 0.06, "brass", z=0.03, copies=[[0, height + 0.08, 0]])]
        spec(name, slab(width, 0, height, 0.03, name, z=0.015), sides)
    spec("rug", slab(2.8, 0, 0.012, 4.2, "rug", shadow=False))
    drapes = [shape("sheet", (0.5, 3.05, 0.1), x * 0.92, 0.1, 0.16, "velvet", folds=3, soft=side) for side, x in (("left", -1), ("right", 1))]
    soft = [{"id": side, "kind": "curtain", "anchor": [x * 0.92, 3.15, 0.16], "size": [0.5, 3.05, 0.1], "maxAngle": 0.12} for side, x in (("left", -1), ("right", 1))]
    spec("curtains", drapes, slab(2.44, 3.02, 3.3, 0.26, "velvet", z=0.13), slab(2.46, 3, 3.035, 0.275, "brass", z=0.135), soft=soft)
    spec(
        "globe",
        lathe([0.22, 0, 0.04, 0.08, 0.06, 0.35, 0.03, 0.6], 0, 0, 0, "mahogany"), shape("torus", (0.62, 0.025, 0.62), 0, 0.87, 0, "brass", rot=[QUARTER, 0, 0.4]),
        on("ball", ball(0.52, 0, 0.62, 0, "lake")), shade(0.2, 0.2), colliders=post(0.22, 1.1),
        parts=[{"id": "ball", "pivot": [0, 0.88, 0], "motion": {"kind": "hinge", "angle": 9, "speed": 0.5}, "stops": False, "label": "Spin the globe|Spin the globe", "sounds": {}}],
    )
    pot = [0.2, 0, 0.33, 0.48, 0.37, 0.5, 0.37, 0.56, 0.3, 0.56, 0, 0.5]
    spec("palm", lathe(pot, 0, 0, 0, "clay"), model("palm", 0, 0.5, 0), shade(0.3, 0.3), colliders=post(0.32, 0.9))
    spec("fern", lathe([0.2, 0, 0.2, 0.08, 0.08, 0.16, 0.08, 0.5, 0.26, 0.72, 0.3, 0.9, 0, 0.86], 0, 0, 0, "plaster"), model("fern", 0, 0.86, 0, 1.25), shade(0.2, 0.2), colliders=post(0.25, 1.2))
    spec("bed", slab(2.4, 0, 0.6, 0.7, "stone", solid=True), slab(2.24, 0.6, 0.61, 0.54, "soot"), [model("fern", x, 0.6, 0, 1.3, rot=[0, x * 3, 0]) for x in (-0.8, 0, 0.8)], shade(2.4, 0.7))


if __name__ == "__main__":
    lamps()
    seats()
    cases()
    ornaments()
    write("furniture.json", "furniture.py", {"materials": MATERIALS, "specs": SPECS})
