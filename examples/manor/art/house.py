"""The manor's walls, stairs and garden, and where its plain furniture stands. North is -Z."""

import math
from typing import NamedTuple

from shapes import QUARTER, ball, blocks, box, lathe, model, pair, rod, row, shape, slab, write

STOREY, LINING, LANDING = 3.6, 0.15, 2.7
SOUTH, EAST, NORTH, WEST = 0, QUARTER, math.pi, -QUARTER
visuals, unseen, objects = [], [], []


class Line(NamedTuple):
    """The middle of a wall: where X or Z has this value."""

    axis: str
    at: float

    def corners(self, a, b, y0, y1, near, far):
        near, far = self.at + near, self.at + far
        return (near, y0, a, far, y1, b) if self.axis == "x" else (a, y0, near, b, y1, far)

    def add(self, a, b, y0, y1, near, far, material, **more):
        visuals.append(box(*self.corners(a, b, y0, y1, near, far), material, **more))


def X(at):
    return Line("x", at)


def Z(at):
    return Line("z", at)


# Each is a line, the two ends of the opening along it, its foot and its head.
DOORS = [(line, at - 0.65, at + 0.65, 0, 2.6) for line, at in [(X(-4), 3.5), (X(-4), -2.6), (X(4), 3.5), (X(4), -2.6), (Z(-1), 10.2), (Z(-8), 10.2)]]
DOORS.append((Z(6), -1, 1, 0, 2.9))
WINDOWS = [(line, at - 0.75, at + 0.75, 0.9, 3) for line, places in [(X(-12), (0.7, 4.3)), (X(12), (0.7, 4.3, -4)), (Z(6), (-10.3, -5.7, 5.7, 10.3))] for at in places]
WINDOWS += [(Z(6), at - 0.5, at + 0.5, 0.9, 3) for at in (-2.8, 2.8)] + [(Z(6), at - 0.65, at + 0.65, 4.3, 6.4) for at in (-2.6, 0, 2.6)]
WINDOWS += [(X(-4), at - 0.6, at + 0.6, 4.8, 6.5) for at in (-4.4, -6.5)]


def wall(line, start, end, side, material, floor=0, trim=None):
    """One face of a wall, a storey tall, around its openings."""
    face, top = side * LINING, floor + STOREY
    gaps = sorted(it[1:] for it in DOORS + WINDOWS if it[0] == line and start < it[1] < end and floor <= it[3] < top)
    ends = [start, *(edge for gap in gaps for edge in gap[:2]), end]
    for a, b in zip(ends[::2], ends[1::2]):
        line.add(a, b, floor, top, 0, face, material, solid=True)
        if trim and floor == 0:
            line.add(a, b, 0, 0.18, face, face + side * 0.03, trim, shadow=False)
            line.add(a, b, 0.99, 1.05, face, face + side * 0.035, trim, shadow=False)
    for a, b, foot, head in gaps:
        line.add(a, b, head, top, 0, face, material, solid=True)
        if foot > floor:
            line.add(a, b, floor, foot, 0, face, material, solid=True)
    if trim:
        line.add(start, end, top - 0.3, top - 0.2, face, face + side * 0.05, trim, shadow=False)
        line.add(start, end, top - 0.2, top, face, face + side * 0.13, trim, shadow=False)


def room(x0, z0, x1, z1, paper, ground, trim=None, upper=None, ceiling="ceiling"):
    for line, start, end, side in [(Z(z0), x0, x1, 1), (Z(z1), x0, x1, -1), (X(x0), z0, z1, 1), (X(x1), z0, z1, -1)]:
        wall(line, start, end, side, paper, trim=trim)
        if upper:
            wall(line, start, end, side, upper, STOREY, trim)
    top = STOREY * (2 if upper else 1)
    visuals.extend([box(x0, -0.2, z0, x1, 0, z1, ground, solid=True, shadow=False), box(x0, top - 0.1, z0, x1, top, z1, ceiling, solid=True)])


def sashes(line, a, b, foot, head, depth=0.19):
    for edge in (a, b):
        line.add(edge - 0.06, edge + 0.06, foot, head, -depth, depth, "plaster")
    line.add(a - 0.12, b + 0.12, head - 0.03, head + 0.16, -depth - 0.02, depth + 0.02, "plaster")
    line.add(a - 0.12, b + 0.12, foot - 0.06, foot + 0.02, -depth - 0.06, depth + 0.06, "plaster")
    for n in (1, 2):
        at = a + (b - a) * n / 3
        line.add(at - 0.016, at + 0.016, foot, head, -0.02, 0.02, "plaster")
    for n in (1, 2, 3):
        at, half = foot + (head - foot) * n / 4, 0.03 if n == 2 else 0.016
        line.add(a, b, at - half, at + half, -0.022, 0.022, "plaster")


def inside():
    room(-12, -1, -4, 6, "library", "parquet", "oak")
    room(-4, -8, 4, 6, "hall", "marble", "mahogany", "gallery")
    room(4, -1, 12, 6, "dining", "parquet", "plaster")
    room(4, -8, 12, -1, "kitchen", "flags", ceiling="plaster")
    room(6, -12.5, 12, -8, "brick", "stone", ceiling="pine")
    visuals.append(row(box(4.15, 3.28, -6.6, 11.85, 3.5, -6.4, "oak"), 4, 0, 0, 1.4))
    for line, *opening in WINDOWS:
        sashes(line, *opening)
        unseen.append(line.corners(*opening, -0.1, 0.1))
    # Sheets of lit dust, which lean as the sun's rays do.
    heading, dip, length = math.atan2(0.42, 1), math.atan2(0.22, math.hypot(1, 0.42)), 5.5
    for z in (0.3, 1.1, 3.9, 4.7):
        reach = length if z > 2 else 3.2
        along = [reach / 2 * it for it in (math.cos(dip) * math.cos(heading), -math.sin(dip), -math.cos(dip) * math.sin(heading))]
        visuals.append({"shape": "sheet", "size": [reach, 2.3, 0], "pos": [-11.9 + along[0], 1.95 + along[1], z + along[2]], "rot": [0, heading, -dip], "material": "sunbeam", "shadow": False})


def stairs():
    steps, foot, run = 15, -1.8, 0.28
    rise = LANDING / steps
    for n in range(steps):
        z, y = foot - run * n, rise * (n + 1)
        visuals.append(box(-1.4, 0, z - run, 1.4, y, z, "mahogany", solid=True))
        unseen.extend((x * 1.28, y, z - run, x * 1.36, y + 0.95, z) for x in (1, -1))
    up = (0, rise, -run)
    baluster = [0.026, 0, 0.014, 0.12, 0.029, 0.3, 0.013, 0.62, 0.022, 0.9]
    slope, length = math.atan2(rise, run), math.hypot(LANDING, steps * run)
    visuals.extend([
        row(box(-0.85, 0, foot - run, 0.85, rise + 0.012, foot + 0.012, "velvet", shadow=False), steps, *up),
        row(slab(1.8, 0.014, 0.034, 0.02, "brass", z=foot + 0.025, shadow=False), steps, *up),
        pair(row(lathe(baluster, 1.32, rise, foot - run / 2, "plaster"), steps, *up)),
        pair(slab(0.09, LANDING / 2 + 0.96, LANDING / 2 + 1.03, length, "mahogany", x=1.32, z=foot - steps * run / 2, rot=[slope, 0, 0])),
        slab(0.17, 0, 1.15, 0.17, "mahogany", x=1.32, z=foot + 0.05, solid=True, copies=[[-2.64, 0, 0], [0, LANDING, -4.3], [-2.64, LANDING, -4.3]]),
        ball(0.17, 1.32, 1.14, foot + 0.05, "brass", copies=[[-2.64, 0, 0], [0, LANDING, -4.3], [-2.64, LANDING, -4.3]]),
        box(-3.85, 0, -7.85, 3.85, LANDING - 0.2, -6, "hall", solid=True), box(-3.85, LANDING - 0.2, -7.85, 3.85, LANDING, -5.99, "parquet", solid=True),
        pair(box(1.4, LANDING - 0.25, -6, 3.85, LANDING + 0.02, -5.92, "mahogany")), pair(box(1.4, LANDING + 0.9, -6.1, 3.85, LANDING + 0.97, -6, "mahogany")),
        row(lathe(baluster, 1.62, LANDING, -6.05, "plaster", copies=[[-5.28, 0, 0]]), 9, 0.255, 0, 0),
        slab(1.8, 3.95, 6.65, 0.02, "stained glass", z=-7.84), slab(2.04, 3.83, 6.77, 0.02, "mahogany", z=-7.85),
    ])
    unseen.extend((x * 1.3, LANDING, -6.1, x * 3.85, LANDING + 0.95, -6) for x in (1, -1))


def conservatory():
    wall(X(-4), -8, -1, -1, "brick")
    wall(X(-4), -8.15, -1, -1, "brick", STOREY)
    wall(Z(-1), -12.15, -4, -1, "brick")
    visuals.append(box(-12, -0.2, -8, -4, 0, -1, "mosaic", solid=True, shadow=False))
    for line, start, end in [(X(-12), -8, -1), (Z(-8), -12, -4)]:
        line.add(start, end, 0, 0.6, -0.15, 0.15, "brick")
        unseen.append(line.corners(start, end, 0, 4.6, -0.15, 0.15))
        for y, half in [(0.63, 0.18), (2.6, 0.03), (3.3, 0.08)]:
            line.add(start, end, y - 0.035, y + 0.035, -half, half, "white iron")
        for n in range(2 * (end - start)):
            half = 0.014 if n % 2 else 0.04
            line.add(start + n / 2 - half, start + n / 2 + half, 2.6 if n % 2 else 0.6, 3.3, -half, half, "white iron")
    pitch = math.atan2(1.2, 3.5)
    for z, sign in [(-6.25, -1), (-2.75, 1)]:
        visuals.append(row(slab(0.05, 3.86, 3.94, 3.7, "white iron", x=-12, z=z, rot=[sign * pitch, 0, 0]), 8, 1, 0, 0))
    visuals.append(box(-12, 4.44, -4.55, -4, 4.54, -4.45, "white iron", copies=[[0, -0.58, 1.75], [0, -0.58, -1.75]]))
    unseen.append((-12, 4.4, -8, -4, 4.6, -1))


def outside():
    for line, start, end, side in [(Z(6), -12.15, 12.15, 1), (X(-12), -1, 6, -1), (X(12), -12.5, 6, 1), (Z(-8), -4.15, 6, -1)]:
        wall(line, start, end, side, "brick")
    wall(Z(6), -4, 4, 1, "brick", STOREY)
    wall(Z(-8), -4, 4, -1, "brick", STOREY)
    top = 2 * STOREY
    roof = lambda size, x, z, turn: shape("wedge", size, x, top + 0.2, z, "slate", rot=[0, turn, 0])
    visuals.extend([
        box(-12.15, STOREY, -1.15, -4, top, 6.15, "brick"), box(4, STOREY, -8.15, 12.15, top, 6.15, "brick"),
        box(-12.4, top, -1.4, 12.4, top + 0.2, 6.4, "plaster"), box(-4.4, top, -8.4, 12.4, top + 0.2, -1.4, "plaster"), box(-12.2, 3.5, 6.15, 12.2, 3.72, 6.22, "stone"),
        roof((24.8, 3.2, 3.9), 0, 4.45, SOUTH), roof((24.8, 3.2, 3.9), 0, 0.55, NORTH), roof((14.9, 2.6, 4.3), 2.15, -0.95, EAST), roof((14.9, 2.6, 4.3), -2.15, -0.95, WEST),
        shape("wedge", (0.1, 2.3, 3.85), 1.925, top + 0.2, 6.5, "stone", rot=[0, EAST, 0]), shape("wedge", (0.1, 2.3, 3.85), -1.925, top + 0.2, 6.5, "stone", rot=[0, WEST, 0]),
        rod(0.9, 0.05, 0, top + 1.1, 6.55, "lit window", rot=[QUARTER, 0, 0]), shape("torus", (1.15, 0.14, 1.15), 0, top + 1.05, 6.57, "plaster", rot=[QUARTER, 0, 0]),
        box(11.7, 0, 6.1, 12.22, top, 6.26, "stone", copies=[[-23.92, 0, 0], [-7.96, 0, 0], [-15.96, 0, 0]]),
        pair(slab(1.4, top, 11.6, 0.8, "brick", x=8, z=4.4)), pair(slab(1.6, 11.6, 11.75, 1, "stone", x=8, z=4.4)), row(rod(0.26, 0.6, 7.6, 11.75, 4.4, "clay", copies=[[-16, 0, 0]]), 3, 0.4, 0, 0),
        pair(lathe([0.26, 0, 0.26, 0.15, 0.19, 0.25, 0.16, 3, 0.26, 3.15, 0.26, 3.25], 1.6, 0, 7.7, "plaster")), slab(4, 3.25, 3.7, 1.95, "stone", z=7.1), slab(4.3, 3.7, 3.8, 2.1, "plaster", z=7.2),
    ])
    unseen.extend((x * 1.4, 0, 7.5, x * 1.8, 3, 7.9) for x in (1, -1))
    for line, at, is_lit in [(Z(6.17), -10.3, False), (Z(6.17), -5.7, True), (Z(6.17), 5.7, False), (Z(6.17), 10.3, True), (X(12.17), 4.3, True), (X(12.17), 0.7, False), (X(12.17), -4, False)]:
        line.add(at - 0.75, at + 0.75, 4.4, 6.4, -0.01, 0.005, "lit window" if is_lit else "dark window")
        sashes(line, at - 0.75, at + 0.75, 4.4, 6.4, 0.06)


def garden():
    visuals.extend([
        box(-150, -0.3, -150, 150, -0.03, 150, "grass", shadow=False), box(-1.7, -0.2, 10, 1.7, -0.01, 60, "gravel", shadow=False), box(-12, -0.2, 6, 12, -0.005, 10, "gravel", shadow=False),
        box(-27, 0, -20, -25.5, 1.5, 30, "hedge", round=0.4), box(-27, 0, -20, 20, 2.2, -18.5, "hedge", round=0.4),
        pair(box(12.2, 0, 6, 13, 1.15, 22.4, "hedge", round=0.15)), pair(box(2.2, 0, 21.6, 12.4, 1.15, 22.4, "hedge", round=0.15)), pair(box(2.3, 0, 10.4, 10.5, 0.55, 11, "hedge", round=0.12, solid=True)),
        pair(row(ball(1, 2.7, -0.05, 13, "hedge", solid=True), 3, 0, 0, 3)), pair(slab(0.7, 0, 2.3, 0.7, "stone", x=1.9, z=22, solid=True)), pair(ball(0.5, 1.9, 2.3, 22, "plaster")),
        pair(row(slab(0.025, 0.1, 2, 0.025, "iron", x=1.5, z=22.4), 9, 0, 0, 0.16)), pair(slab(0.04, 0.25, 0.3, 1.4, "iron", x=1.5, z=23.05)) | {"repeat": {"count": 2, "step": [0, 1.5, 0]}},
    ])
    unseen.extend([(-13, -1, 6, 13, -0.01, 30), *(it for x in (1, -1) for it in [(x * 12.2, 0, 6, x * 13, 4, 22), (x * 1.6, 0, 21.6, x * 13, 4, 22.4)])])
    for n, (x, z) in enumerate([(-14.5, 15), (-14.5, 19), (15, -2), (15, -7), (-4, 30), (4, 33), (-4, 38), (4, 42), (-17, -9), (-8, -14)]):
        visuals.append(model("cypress", x, 0, z, 1 + n % 3 * 0.15, rot=[0, n, 0]))
    for n, (x, z) in enumerate([(-30, -14), (-21, -22), (-46, -4), (-24, 34), (22, -10), (27, 4), (14, -22), (-13, 44), (16, 48), (-3, -24), (-60, 10)]):
        visuals.append(model("oak", x, 0, z, 1.1 + n % 3 * 0.25, rot=[0, n * 2, 0], shadow=False))


def furnish():
    def put(kind, x, z, facing=SOUTH, y=0):
        number = 1 + sum(it["type"] == kind for it in objects)
        objects.append({"id": f"{kind.replace(' ', '_')}_{number}", "type": kind, "pos": [x, y, z], "ry": facing})

    for x in (-10, -8, -6):
        put("bookcase", x, -0.65)
    for args in [
        ("bookcase", -4.35, 1.1, WEST), ("fireplace", -8, 5.85, NORTH), ("harbour", -8, 5.85, NORTH, 1.7), ("rug", -7.7, 2.4, EAST), ("oil lamp", -10.3, 1.9, SOUTH, 0.78),
        ("armchair", -9.5, 4.5, 1.0), ("armchair", -6.5, 4.7, -1.1), ("globe", -11.1, 0.2), ("chair", -11.05, 2.5, EAST), ("cameo", -11.85, 2.5, EAST, 1.6), ("fern", -5, 5.15), ("sconce", -4.15, 4.9, WEST),
        ("round table", 0, 1.8), ("candles", 0, 1.8, 0.5, 0.785), ("rug", 0, 1.8), ("chandelier", 0, 0.6), ("palm", -2.55, -5), ("palm", 2.55, -5, 2), ("fern", -2.8, -7.3, 0, LANDING),
        ("console", -3.6, 0.5, EAST), ("console", 3.6, 0.5, WEST), ("lake", -3.85, 0.5, EAST, 1.75), ("harbour", 3.85, 0.5, WEST, 1.75), ("lake", 3.85, -2, WEST, 4.5), ("cameo", 3.85, 2.5, WEST, 4.7), ("cameo", -3.85, 1.5, EAST, 4.7),
        ("sconce", -3.85, 2, EAST), ("sconce", 3.85, 2, WEST), ("sconce", -3.85, -1.1, EAST), ("sconce", 3.85, -1.1, WEST), ("oil lamp", 1.5, -7.5, SOUTH, LANDING + 0.9), ("barrel", 11.3, -12, 0),
        ("dining table", 8.1, 2.6), ("candles", 8.5, 2.6, SOUTH, 0.785), ("lake", 8, 5.85, NORTH, 1.6), ("cameo", 11.85, 2.5, WEST, 1.6), ("cameo", 4.15, 0.9, EAST, 1.6), ("fern", 5, -0.1), ("fern", 11, 5.1),
        ("sconce", 8.6, -0.85), ("sconce", 4.15, 5, EAST), ("kitchen table", 7.6, -4.3), ("hanging lamp", 7.6, -4.9), ("dresser", 7, -1.42, NORTH), ("sink", 11.55, -4, WEST), ("barrel", 4.6, -5.4),
        ("hanging lamp", 9.4, -10.2), ("crates", 7.3, -9.3), ("palm", -11, -7), ("palm", -5.1, -7.1, 1), ("palm", -11, -2, 3), ("bed", -8.1, -7.45), ("fern", -11.3, -5.5), ("fern", -11.3, -3.6, 1), ("sconce", -4.15, -5, WEST),
        ("lamp post", -6.4, -7.3), ("lamp post", -2.1, 9.6), ("lamp post", 2.1, 9.6), ("lamp post", -2.1, 20.6), ("lamp post", 2.1, 20.6),
    ]:
        put(*args)
    visuals.append(lathe([0.2, 0, 0.05, 0.1, 0.07, 0.5, 0.04, 0.84, 0.24, 0.87, 0.24, 0.9, 0, 0.9], 1.5, LANDING, -7.5, "mahogany"))
    unseen.append((1.3, LANDING, -7.7, 1.7, LANDING + 0.9, -7.3))
    for x in (7.5, 8.4, 9.3):
        put("chair", x, 1.85)
        put("chair", x, 3.35, NORTH)
    for z in (0.7, 4.3):
        put("curtains", -11.85, z, EAST)
        put("curtains", 11.85, z, WEST)
    for x in (-10.3, -5.7, 5.7, 10.3):
        put("curtains", x, 5.85, NORTH)


inside()
stairs()
conservatory()
outside()
garden()
furnish()
building = {"type": "house", "colliders": blocks(*unseen), "visuals": visuals}
write("house.json", "house.py", {"include": ["furniture.json"], "specs": [building], "objects": [{"id": "house"}, *objects]})
