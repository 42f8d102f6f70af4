"""How the things in the manor's puzzles look and move. What they need and give is in manor.json."""

import math

from furniture import SPECS, glowing, light, spec
from shapes import QUARTER, ball, blocks, box, four, lathe, middle, on, pair, rod, row, shade, shape, slab, write

DEEP = 8
FLAT = [QUARTER, 0, 0]


def unseen(name, **more):
    """A part that brings what is `hidden` on it up from under the floor, in one frame."""
    return {"id": name, "motion": {"kind": "slide", "distance": DEEP, "speed": 1000}, "stops": False, "sounds": {}, **more}


def hidden(part, *visuals):
    def lowered(visual):
        key = "box" if "box" in visual else "pos"
        return visual | {key: [value - DEEP * (n % 3 == 1) for n, value in enumerate(visual[key])]}

    return on(part, *map(lowered, visuals))


def holder(name, pos, access=None, part=None):
    slot = {"pos": pos, "max": [0.5, 0.5, 0.5]} | ({"part": part} if part else {})
    return {"id": name, "pickups": True, "slots": [slot]} | ({"access": access} if access else {})


def action(name, pos, label, **more):
    return {"id": name, "pos": pos, "label": label, "action": {"do": "emit", "signal": name}, **more}


def hinge(name, pivot, angle, label, aim, speed=1.6, **more):
    return {"id": name, "pivot": pivot, "motion": {"kind": "hinge", "angle": angle, "speed": speed}, "label": label, "aim": aim, **more}


def leaf(part, x0, x1, height):
    """A panelled door from its hinge at `x0`."""
    third = (x1 - x0) / 9
    panel = lambda y0, y1: box(x0 + third, y0, -0.042, x0 + 4 * third, y1, 0.042, "mahogany", color="#8c5234", round=0.012, copies=[[4 * third, 0, 0]])
    return on(part, box(x0, 0.01, -0.03, x1, height, 0.03, "mahogany", solid=True), panel(0.22, 0.88), panel(1.16, height - 0.18), ball(0.058, x1 - 0.6 * third, 1, 0.07, "brass", copies=[[0, 0, -0.14]]))


def casing(half, height):
    return [pair(box(half - 0.03, 0, -0.19, half + 0.14, height - 0.02, 0.19, "oak")), slab(2 * half + 0.28, height - 0.02, height + 0.2, 0.38, "oak"), slab(2 * half + 0.42, height + 0.2, height + 0.27, 0.48, "oak")]


def doors():
    label = "Open the door|Close the door"
    spec("door", leaf("leaf", -0.6, 0.615, 2.58), casing(0.65, 2.6), parts=[hinge("leaf", [-0.6, 0, 0], 1.6, label, [0.2, 1.25, 0], 1.3)])
    leaves = [hinge(name, [x * 0.95, 0, 0], x * 1.55, label, [x * 0.3, 1.3, 0], 0.7, group="leaves") for name, x in (("left", -1), ("right", 1))]
    spec("front door", leaf("left", -0.95, -0.003, 2.88), leaf("right", 0.95, 0.003, 2.88), casing(1, 2.9), parts=leaves)
    spec(
        "keypad",
        slab(0.2, 1.2, 1.52, 0.05, "brass", z=0.025, round=0.01), glowing(ball(0.04, 0, 1.45, 0.05, "soot"), "pilot", "#50f080", 4),
        row(rod(0.034, 0.02, -0.05, 1.24, 0.055, "china", rot=FLAT, copies=[[0.05, 0, 0], [0.1, 0, 0]]), 4, 0, 0.048, 0),
        devices=[{"id": "pilot", "kind": "lamp", "circuit": "house", "on": True}], wires=[{"id": "feed", "kind": "cord", "points": [[0, 1.5, 0.01], [0, 3.4, 0.01]]}],
        keypads=[{"id": "keys", "code": "0000", "pos": [0, 1.35, 0.08], "label": "Try a number", "clue": {"flag": "knows_code"}}],
    )
    ink = lambda visual: row(visual | {"color": "#6c5c48"}, 6, *([0, 0, 0.03] if middle(visual)[1] < 0.01 else [0, -0.03, 0]))
    spec("letter", slab(0.21, 0, 0.003, 0.29, "paper"), ink(slab(0.15, 0.003, 0.004, 0.005, "paper", z=-0.08)), interactions=[action("note", [0, 0.03, 0], "Read the letter")])
    spec("notice", slab(0.21, -0.14, 0.14, 0.006, "paper"), ink(slab(0.15, 0.07, 0.075, 0.009, "paper")), ball(0.018, 0, 0.11, 0.005, "brass"), interactions=[action("note", [0, 0, 0.04], "Read the note")])


def chest(name, width, material, top):
    """Two pedestals, and a drawer between them."""
    fronts = row(slab(0.38, 0.08, 0.28, 0.02, material, x=width / 2 - 0.27, z=0.33, round=0.008), 3, 0, (top - 0.13) / 3, 0)
    knobs = row(ball(0.03, width / 2 - 0.27, 0.165, 0.35, "brass"), 3, 0, (top - 0.13) / 3, 0)
    half, floor = width / 2 - 0.52, top - 0.18
    tray = [box(-half, floor, -0.2, half, floor + 0.015, 0.32, "pine"), pair(box(half - 0.015, floor, -0.2, half, top - 0.07, 0.32, "pine"))]
    spec(
        name,
        slab(width, top - 0.04, top, 0.74, material, round=0.012, solid=True), slab(width - 0.24, top, top + 0.002, 0.52, "green velvet"),
        pair(slab(0.46, 0, top - 0.04, 0.65, material, x=width / 2 - 0.27, solid=True)), pair(fronts), pair(knobs), shade(width, 0.7),
        on("drawer", slab(2 * half + 0.02, floor - 0.01, top - 0.045, 0.02, material, z=0.33), ball(0.035, 0, floor + 0.04, 0.355, "brass"), *tray),
        parts=[{"id": "drawer", "motion": {"kind": "slide", "axis": [0, 0, 1], "distance": 0.36}, "label": "Open the drawer|Close the drawer", "aim": [0, floor + 0.06, 0.38]}],
        containers=[holder("drawer", [0, floor + 0.016, 0.13], "drawer", "drawer")],
    )


def upstairs():
    chest("desk", 1.7, "mahogany", 0.78)
    chest("sideboard", 2, "mahogany", 0.92)
    shards = [slab(0.1, 0.014, 0.024, 0.06, "blue china", x=0.45 * math.sin(n * 2.4) * n / 7, z=0.85 + 0.4 * math.cos(n * 2.4) * n / 7, rot=[0, n, 0]) for n in range(2, 9)]
    spec(
        "vase",
        hidden("whole", lathe([0.09, 0, 0.1, 0.05, 0.2, 0.3, 0.18, 0.42, 0.07, 0.52, 0.07, 0.6, 0.12, 0.66], 0, 2.6, 0.1, "blue china"), rod(0.41, 0.04, 0, 2.89, 0.1, "brass")),
        hidden("broken", *shards), parts=[unseen("whole", t0=1), unseen("broken")], colliders=blocks((-0.32, 2.5, 0, 0.32, 3.5, 0.3)),
        damage=[{"target": "self", "kind": "glass", "hp": 1}], containers=[holder("inside", [0, 0.02 - DEEP, 0.85], "broken", "broken")],
        interactions=[action("reach", [0, 2.85, 0.34], "Reach for the vase", requires={"part": "whole"})],
    )
    spec(
        "clock",
        slab(0.6, 0, 0.5, 0.38, "mahogany", solid=True), slab(0.46, 0.5, 1.7, 0.04, "mahogany", z=-0.15, solid=True), pair(slab(0.05, 0.5, 1.7, 0.3, "mahogany", x=0.205)),
        slab(0.58, 1.7, 2.26, 0.36, "mahogany"), slab(0.42, 1.77, 2.19, 0.01, "dial", z=0.18), slab(0.68, 2.26, 2.33, 0.44, "mahogany"), row(ball(0.09, -0.26, 2.33, 0.1, "brass"), 3, 0.26, 0, 0),
        slab(0.012, 1.1, 1.7, 0.01, "brass", z=-0.1), rod(0.16, 0.015, 0, 1.1, -0.1, "brass", rot=FLAT), slab(0.36, 0.8, 0.82, 0.26, "oak"),
        on("door", slab(0.38, 0.52, 1.68, 0.02, "mahogany", z=0.155, color="#8c5234"), ball(0.03, 0.14, 1.15, 0.18, "brass")), shade(0.5, 0.3),
        parts=[hinge("door", [-0.19, 0, 0.16], -1.9, "Open the clock|Close the clock", [0, 1.3, 0.18], stops=False)], containers=[holder("case", [0, 0.82, 0], "door")],
        devices=[{"id": "works", "kind": "appliance", "electric": False, "on": True, "label": "Stop the clock|Start the clock", "aim": [0, 2, 0.2], "sounds": {"loop": "manor/clock.ogg", "range": 24}}],
    )
    spec(
        "magic lantern",
        slab(0.26, 0, 0.04, 0.42, "mahogany"), slab(0.22, 0.04, 0.32, 0.26, "iron", z=0.05, round=0.015), rod(0.08, 0.14, 0, 0.32, 0.07, "brass"), shape("cone", (0.14, 0.05, 0.14), 0, 0.47, 0.07, "brass"),
        rod(0.11, 0.24, 0, 0.07, -0.19, "brass", rot=[QUARTER + 0.25, 0, 0]), glowing(ball(0.09, 0, 0.175, -0.29, "soot"), "bulb", "#fff0d0", 7), glowing(slab(0.225, 0.15, 0.21, 0.06, "soot", z=0.05), "bulb", "#ffb060", 4),
        hidden("slide", slab(0.32, 0.13, 0.25, 0.012, "pine", z=-0.09)), hidden("picture", slab(1.9, 0.4, 2.3, 0.004, "slide", z=-3.39, shadow=False)),
        box(-1.02, 0.33, -3.44, 1.02, 2.37, -3.4, "paper"), row(rod(0.06, 2.2, 0, -0.77, -3.4, "mahogany", rot=[0, 0, QUARTER]), 2, 0, 2.04, 0),
        parts=[unseen("slide"), unseen("picture")], devices=[{"id": "bulb", "kind": "lamp", "circuit": "house", "on": True}],
        lights=[{"kind": "spot", "source": "bulb", "pos": [0, 0.24, -0.36], "dir": [0, 0.36, -1], "angle": 0.3, "penumbra": 0.15, "intensity": 30, "range": 3.9, "color": "#fff0d8"}],
        interactions=[action("load", [0, 0.2, 0], "Put a slide in the lantern")],
    )


def kitchen():
    spec(
        "range",
        pair(box(0.95, 0, -0.35, 1.3, 2, 0.3, "brick", solid=True)), slab(2.6, 2.2, 3.5, 0.65, "kitchen", z=-0.025), slab(2.8, 2, 2.2, 0.75, "oak", z=0.025),
        slab(1.7, 0, 0.84, 0.62, "enamel", solid=True), slab(1.8, 0.84, 0.88, 0.7, "iron"), pair(slab(0.66, 0.12, 0.62, 0.03, "enamel", x=0.42, z=0.32, round=0.012, color="#4c8470")),
        pair(slab(0.4, 0.52, 0.545, 0.025, "brass", x=0.42, z=0.36)), rod(0.18, 1.2, -0.55, 0.88, -0.2, "iron"), shade(1.8, 0.7),
        row(rod(0.24, 0.05, -0.1, 1.55, -0.31, "copper", rot=FLAT), 3, 0.36, 0, 0), row(slab(0.025, 1.68, 1.95, 0.015, "iron", x=-0.1, z=-0.32), 3, 0.36, 0, 0),
        four(slab(0.02, 0.88, 0.98, 0.02, "iron", x=0.13, z=0.13)), lathe([0, 0, 0.2, 0, 0.24, 0.07, 0.23, 0.07, 0.19, 0.015, 0, 0.015], 0, 0.98, 0, "copper"), slab(0.3, 1.03, 1.045, 0.035, "iron", x=0.38),
        hidden("ice", slab(0.22, 0.995, 1.15, 0.18, "ice", round=0.02)), on("knob", rod(0.07, 0.04, -0.55, 0.72, 0.33, "brass", rot=FLAT), slab(0.016, 0.69, 0.79, 0.02, "red enamel", x=-0.55, z=0.36)),
        parts=[{"id": "knob", "pivot": [-0.55, 0.74, 0.35], "motion": {"kind": "knob", "axis": [0, 0, 1]}}, unseen("ice"), unseen("melted"), unseen("empty", t0=1)],
        burners=[{"id": "ring", "pos": [0, 0.9, 0.08], "rate": 0.0001, "fuel": "cylinder:gas", "part": "knob", "label": "Light the ring|Put the ring out"}],
        emitters=[{"id": "flame", "kind": "flame", "pos": [0, 0.89, 0], "size": 0.3, "source": "ring"}, {"id": "steam", "kind": "steam", "pos": [0, 1.1, 0], "size": 0.25, "source": "ring"}],
        lights=light("ring", [0, 0.94, 0.25], 0.5, 1.6, "#70a0ff", False), containers=[holder("pan", [0, 1 - DEEP, 0], "melted", "melted")],
        keepDerived=True, interactions=[action("pan", [0, 1.08, 0], "Put something in the pan", requires={"part": "empty"})],
    )
    spec(
        "cylinder",
        shape("capsule", (0.4, 1.3, 0.4), 0, -0.15, 0, "red enamel", solid=True), rod(0.05, 0.12, 0, 1.13, 0, "brass"), shade(0.2, 0.2),
        on("valve", shape("torus", (0.18, 0.025, 0.18), 0, 1.24, 0, "brass"), slab(0.17, 1.245, 1.26, 0.02, "brass")),
        parts=[{"id": "valve", "pivot": [0, 1.25, 0], "motion": {"kind": "knob", "angle": 7.8, "speed": 1.5}}],
        fuels=[{"id": "gas", "kind": "gas", "capacity": 13, "valve": "valve", "label": "Turn the gas on|Turn the gas off"}],
        wires=[{"id": "pipe", "kind": "conduit", "radius": 0.014, "points": [[0, 1.18, 0], [0, 1.18, -0.3], [0.8, 1.18, -0.3]]}],
    )
    spec(
        "icebox",
        slab(0.9, 0.1, 0.9, 0.6, "oak", solid=True), slab(0.94, 1.5, 1.57, 0.66, "oak", solid=True), slab(0.9, 0.9, 1.5, 0.05, "white iron", z=-0.275, solid=True), pair(slab(0.05, 0.9, 1.5, 0.6, "oak", x=0.425)),
        slab(0.8, 0.9, 0.91, 0.55, "white iron"), four(slab(0.07, 0, 0.1, 0.07, "oak", x=0.38, z=0.23)), slab(0.76, 0.2, 0.8, 0.02, "pine", z=0.31), shade(0.9, 0.6),
        on("door", slab(0.84, 0.9, 1.5, 0.04, "pine", z=0.32), slab(0.14, 1.18, 1.22, 0.03, "brass", x=0.32, z=0.35)),
        parts=[hinge("door", [-0.42, 0, 0.32], -1.7, "Open the icebox|Close the icebox", [0.1, 1.3, 0.35], stops=False)], containers=[holder("shelf", [0, 0.91, 0.05], "door")],
    )


def machines():
    axle = [0, 0, QUARTER]
    spec(
        "engine",
        slab(2.6, 0, 0.25, 1.1, "stone", solid=True), slab(1.1, 0.25, 0.75, 0.55, "enamel", x=0.1, round=0.05), rod(0.5, 1, 0.1, 0.45, 0, "enamel", rot=axle), row(rod(0.53, 0.03, -0.3, 0.935, 0, "brass", rot=axle), 3, 0.4, 0, 0),
        shape("torus", (1.3, 0.14, 1.3), -0.6, 0.85, 0.42, "red enamel", rot=FLAT), [slab(1.1, 0.89, 0.95, 0.04, "red enamel", x=-0.6, z=0.42, rot=[0, 0, n * math.pi / 3]) for n in range(3)],
        rod(0.14, 0.6, -0.6, 0.62, 0.22, "iron", rot=FLAT), rod(0.12, 2.4, 0.2, 1.15, -0.1, "iron"), rod(0.42, 0.75, 0.95, 0.25, 0.1, "copper"), rod(0.12, 0.06, 0.95, 1, 0.1, "brass"),
        glowing(slab(0.3, 0.42, 0.52, 0.02, "soot", x=0.3, z=0.275), "motor", "#ff7020", 6), hidden("crank", slab(0.035, 0.66, 0.94, 0.025, "iron", x=-0.6, z=0.54), rod(0.04, 0.16, -0.6, 0.6, 0.62, "oak", rot=FLAT)),
        colliders=blocks((-1.25, 0, -0.45, 1.2, 0.95, 0.45)), parts=[unseen("crank")], fuels=[{"id": "tank", "kind": "gas", "capacity": 5, "level": 0}],
        burners=[{"id": "motor", "pos": [-0.6, 0.95, 0.58], "rate": 0.00001, "fuel": "tank", "label": "Crank the engine|Stop the engine", "sounds": {"on": "synth:ignite", "loop": "manor/engine.ogg", "range": 26}}],
        emitters=[{"id": "leak", "kind": "steam", "pos": [0.2, 1.3, 0], "size": 0.2, "source": "motor"}], keepDerived=True, interactions=[action("fill", [0.95, 1.1, 0.1], "Fill the tank")],
    )
    spec(
        "switchboard",
        slab(1, 0.95, 2.1, 0.05, "iron", z=0.025), pair(rod(0.24, 0.04, 0.24, 1.8, 0.06, "brass", rot=FLAT)), pair(rod(0.19, 0.04, 0.24, 1.8, 0.066, "paper", rot=FLAT)),
        on("lever", pair(slab(0.015, 1.1, 1.36, 0.03, "copper", x=0.06, z=0.09)), slab(0.24, 1.07, 1.11, 0.04, "red enamel", z=0.09)), row(slab(0.2, 1.13, 1.17, 0.04, "brass", z=0.06), 3, 0, 0.2, 0),
        parts=[{"id": "lever", "pivot": [0, 1.35, 0.09], "motion": {"kind": "rocker", "axis": [1, 0, 0], "angle": -3, "speed": 5}}],
        wires=[{"id": "main", "kind": "conduit", "radius": 0.02, "points": [[0, 2.1, 0.03], [0, 3.5, 0.03]]}],
        interactions=[{"id": "lever", "pos": [0, 1.35, 0.14], "action": {"do": "toggle_breaker", "circuit": "house", "part": "lever", "name": "the house"}}],
    )
    rim = [{"id": f"rim{n}", "center": [1.15 * math.sin(n * QUARTER / 2), 0.28, 1.15 * math.cos(n * QUARTER / 2)], "half": [0.52, 0.28, 0.1], "ry": n * QUARTER / 2} for n in range(8)]
    leaf_on_stalk = [0.006, 0, 0.006, 0.43, 0.15, 0.436, 0, 0.44]
    pads = [lathe(leaf_on_stalk, 0.75 * math.sin(n * 2.4), 0.04, 0.7 * math.cos(n * 2.4 + 0.3), "enamel", color="#5c8c48", level="water") for n in (2, 4, 5, 7, 8)]
    spec(
        "pool",
        lathe([1.34, 0, 1.24, 0.12, 1.24, 0.44, 1.32, 0.48, 1.32, 0.56, 1.08, 0.56, 1.08, 0.04, 0, 0.04], 0, 0, 0, "plaster", color="#b8b098"), rod(2.17, 0.43, 0, 0.04, 0, "water", level="water"),
        lathe([0.2, 0, 0.1, 0.15, 0.09, 0.8, 0.2, 0.95, 0.5, 1.1, 0.5, 1.14, 0.06, 1.08, 0.05, 1.3, 0.12, 1.42, 0, 1.6], 0, 0, 0, "plaster"), pads,
        rod(0.07, 0.95, 1.42, 0, 0.5, "iron"), slab(0.22, 0.3, 0.36, 0.06, "iron", x=1.52, z=0.5), slab(0.3, 0, 0.01, 0.3, "soot", x=1.68, z=0.5),
        hidden("wheel", shape("torus", (0.28, 0.035, 0.28), 1.42, 0.94, 0.5, "red enamel"), slab(0.26, 0.95, 0.97, 0.03, "red enamel", x=1.42, z=0.5)),
        colliders=rim, parts=[unseen("wheel")], tanks=[{"id": "water", "capacity": 900}], containers=[holder("bottom", [0.62, 0.045, -0.3])],
        fixtures=[{"id": "sluice", "kind": "hose", "outlet": [1.64, 0.33, 0.5], "flow": 6000, "tank": "water"}],
        emitters=[{"id": "gush", "kind": "water", "pos": [1.64, 0.33, 0.5], "dir": [0.4, -1, 0], "source": "sluice", "size": 0.08}],
        interactions=[{"id": "sluice", "pos": [1.42, 1, 0.5], "label": "Open the sluice|Shut the sluice", "action": {"do": "toggle_fixture", "fixture": "sluice"}}],
    )
    spec(
        "potting bench",
        slab(1.8, 0.82, 0.87, 0.6, "pine", solid=True), four(slab(0.06, 0, 0.82, 0.06, "pine", x=0.82, z=0.24)), slab(1.7, 0.2, 0.23, 0.5, "pine"), shade(1.8, 0.6),
        row(rod(0.13, 0.16, -0.7, 0.87, -0.12, "clay", taper=1.4), 3, 0.22, 0, 0), row(rod(0.2, 0.24, -0.5, 0.23, 0, "clay", taper=1.4), 4, 0.34, 0, 0),
        colliders=blocks((-0.85, 0, -0.27, 0.85, 0.82, 0.27)), containers=[holder("top", [0.62, 0.87, 0])],
    )


doors()
upstairs()
kitchen()
machines()
write("works.json", "works.py", {"include": ["furniture.json"], "specs": SPECS})
