"""The sky, and the pictures that hang in the manor."""

import numpy as np
from scipy.ndimage import map_coordinates

from paint import grid, mix, noise, oval, ramp, rectangle, save, shade, smooth, stencil

# Towards the sun, as the scene has it.
SUN = np.array([-1, 0.22, 0.42]) / np.linalg.norm([-1, 0.22, 0.42])


def sky():
    x, y = grid(2048, 1024)
    around, up = (x - 0.5) * 2 * np.pi, (0.5 - y) * np.pi
    way = np.stack([np.cos(up) * np.cos(around), np.sin(up), np.cos(up) * np.sin(around)], -1)
    off = np.arccos(np.clip(way @ SUN, -1, 1))
    west = ramp(up, {0: "#ff9a48", 0.12: "#f08a50", 0.3: "#b86a6c", 0.55: "#5c5080", 1.0: "#2c3660", 1.57: "#222c54"})
    east = ramp(up, {0: "#4c4468", 0.1: "#7c5a7c", 0.28: "#454a7a", 0.7: "#28325e", 1.57: "#222c54"})
    sunward = smooth(-0.55, 1, np.cos(around - np.arctan2(SUN[2], SUN[0])))
    picture = mix(mix(east, west, sunward), "#ffd490", np.exp(-off * 5))

    stars = np.random.default_rng(1).random(x.shape) ** 2600 * smooth(0.3, 0.8, up) * smooth(1.2, 0.9, up) * (1 - sunward)
    picture = mix(picture, "#dce4ff", stars * 0.8)
    # A layer of cloud, in perspective, lit from under its sunward edge.
    field, reach = noise(1024, 260, 2, 0.45), 110 / (np.abs(way[..., 1]) + 0.1)

    def cloud(shift):
        return map_coordinates(field, [way[..., 2] * reach, way[..., 0] * reach + shift], order=1, mode="grid-wrap")

    thick = cloud(0)
    lit = smooth(-0.7, 0.9, thick - cloud(-9)) * smooth(1.1, 0.2, up)
    color = mix(mix("#34365a", "#6a4462", sunward), mix("#a06c88", "#ffb074", sunward), lit)
    picture = mix(picture, color, smooth(0.25, 1.5, thick) * smooth(0.02, 0.12, up) * 0.9)
    picture = mix(picture, "#fff8e0", smooth(0.024, 0.018, off))

    for seed, height, rough, tint in [(3, 0.055, 0.016, 0.45), (4, 0.03, 0.012, 0.75)]:
        ridge = height + rough * noise((1, 2048), 700, seed)[0]
        picture = mix(picture, mix(picture, "#1c2038", np.full(x.shape, tint)), smooth(0.002, -0.002, up - ridge))
    woods = 0.016 + 0.004 * noise((1, 2048), 200, 5)[0] + 0.002 * noise((1, 2048), 12, 6)[0]
    picture = mix(picture, "#1e2026", smooth(0.002, -0.002, up - woods) * 0.9)
    save("dusk.jpg", mix(picture, "#3a302c", smooth(0, -0.1, up)), 88)


def on_canvas(name, picture):
    x, y = grid(*picture.shape[1::-1])
    varnish = (1 - 0.9 * ((x - 0.5) ** 2 + (y - 0.5) ** 2)) * (1 + 0.03 * noise(x.shape, 6, 5, 3))
    save(name, shade(picture, varnish), 78)


def ship(x, y, size):
    at = lambda points: [(x + a * size, y + b * size * 1.3) for a, b in points]
    return [at([(-0.6, 0), (0.7, -0.05), (0.45, 0.2), (-0.45, 0.2)])], [at([(-0.4, -0.08), (0.5, -0.1), (0.3, -0.7), (-0.05, -1.3), (-0.1, -0.6)])]


def landscape(name, seed, air, land, sails):
    x, y = grid(384, 288)
    picture = mix(ramp(y, dict(zip([0, 0.35, 0.62], air))), air[2], smooth(0.2, 1.6, noise(x.shape, 110, seed, 2.5)) * 0.7)
    for depth in range(4):
        ridge = 0.56 + 0.03 * depth - (0.1 + 0.1 * depth) * smooth(0.1, 0.55, abs(x - 0.56)) * (1 + 0.3 * noise((1, 384), 200, seed + depth))
        picture = mix(picture, mix(air[1], land, np.full(x.shape, 0.35 + 0.21 * depth)), smooth(0, 0.006, y - ridge))
    water = picture[np.clip(((1.32 - y) * 288 + 2.5 * noise(x.shape, 4, seed, 14)).astype(int), 0, 287), (x * 384).astype(int)]
    picture = mix(picture, water * 0.78, y > 0.66)
    for hull, sail in (ship(*it) for it in sails):
        picture = mix(mix(picture, "#2a1c14", stencil(384, 288, hull)), "#eadcb8", stencil(384, 288, sail))
    on_canvas(name, picture)


def cameo():
    x, y = grid(256, 340)
    face = [(0.5, 0.24), (0.4, 0.27), (0.375, 0.33), (0.375, 0.365), (0.335, 0.42), (0.37, 0.435), (0.362, 0.46), (0.38, 0.47), (0.372, 0.485)]
    face += [(0.385, 0.525), (0.46, 0.535), (0.47, 0.61), (0.36, 0.72), (0.33, 0.8), (0.5, 0.83), (0.72, 0.78), (0.6, 0.62), (0.58, 0.48)]
    lady = stencil(256, 340, [face, oval(0.53, 0.35, 0.145, 0.125), oval(0.68, 0.29, 0.075, 0.06)])
    ring = np.hypot((x - 0.5) / 0.4, (y - 0.5) / 0.41)
    on_canvas("cameo.jpg", mix(ramp(ring, {0: "#e6d4a8", 0.93: "#c4a878", 0.95: "#a07c34", 1: "#a07c34", 1.02: "#24302c"}), "#1c1614", lady))


def slide():
    """Three towers, two sails, five birds and seven stars: the number of the front door."""
    x, y = grid(512)
    picture = ramp(y, {0: "#24347c", 0.35: "#6a64a8", 0.55: "#f09c74", 0.66: "#ffd88c", 0.665: "#3c7c9c", 1: "#1c3c68"})
    picture = shade(picture, 1 + 0.07 * noise(512, 5, 6, 16) * (y > 0.665))
    dark = [[(0, 0.72), (0, 0.58), (0.44, 0.6), (0.52, 0.72)], rectangle(0.12, 0.52, 0.4, 0.62)]
    for at, top in [(0.14, 0.44), (0.26, 0.37), (0.38, 0.46)]:
        dark += [rectangle(at - 0.026, top, at + 0.026, 0.62), [(at - 0.04, top), (at, top - 0.085), (at + 0.04, top)]]
    for at, up in [(0.54, 0.47), (0.65, 0.41), (0.77, 0.45), (0.68, 0.53), (0.86, 0.53)]:
        wings = [(0, 0.012), (-0.018, -0.006), (-0.042, 0), (-0.018, -0.018), (0, -0.003), (0.018, -0.018), (0.042, 0), (0.018, -0.006)]
        dark.append([(at + a, up + b) for a, b in wings])
    light = []
    for at, up in [(0.24, 0.2), (0.37, 0.12), (0.42, 0.26), (0.53, 0.09), (0.58, 0.22), (0.69, 0.14), (0.78, 0.26)]:
        light.append([(at + r * np.sin(n * np.pi / 5), up - r * np.cos(n * np.pi / 5)) for n, r in enumerate([0.026, 0.011] * 5)])
    for hull, sail in [ship(0.52, 0.86, 0.085), ship(0.74, 0.77, 0.065)]:
        dark, light = dark + hull, light + sail
    picture = mix(mix(picture, "#1c1428", stencil(512, 512, dark)), "#fff4cc", stencil(512, 512, light))
    save("slide.jpg", mix(picture, "#2c2420", smooth(0.475, 0.5, np.hypot(x - 0.5, y - 0.5))), 85)


def stained_glass():
    x, y = grid(256, 384)
    u, v = x - 0.5, (y - 0.42) * 1.5
    radius, angle = np.hypot(u, v), np.arctan2(u, v) * 6 / np.pi
    a, b = (x * 4 + y * 6), (x * 4 - y * 6)
    panes = mix("#5870b8", "#a078a8", np.random.default_rng(7).random((11, 11))[a.astype(int), np.floor(b).astype(int)] * 0.6 + y * 0.4)
    rose = mix(ramp(radius, {0.1: "#ffe08c", 0.105: "#d8503c", 0.33: "#f09848", 0.335: "#3c9480"}), "#f8cc70", (np.floor(angle) % 2) * (abs(radius - 0.22) < 0.115))
    rings = np.min([abs(radius - it) for it in (0.1, 0.335, 0.41)], 0)
    lead = np.where(radius < 0.41, np.where(radius > 0.1, (0.5 - abs(angle % 1 - 0.5)) * radius / 2, 1), (0.5 - np.maximum(abs(a % 1 - 0.5), abs(b % 1 - 0.5))) / 6)
    save("glass.jpg", shade(mix(panes, rose, radius < 0.41), smooth(0.003, 0.009, np.minimum(lead, rings)) * (0.92 + 0.06 * noise(x.shape, 40, 8))))


def dial():
    x, y = grid(128)
    radius, angle = np.hypot(x - 0.5, y - 0.5), np.arctan2(x - 0.5, y - 0.5) * 6 / np.pi
    hands = stencil(128, 128, [[(0.48, 0.49), (0.52, 0.52), (0.3, 0.64)], [(0.48, 0.52), (0.52, 0.52), (0.5, 0.16)]])
    hours = (abs((angle + 0.5) % 1 - 0.5) < 0.09) & (abs(radius - 0.35) < 0.05)
    save("dial.jpg", mix(ramp(radius, {0.43: "#efe4c4", 0.445: "#30241c", 0.46: "#b08c40"}), "#201814", np.maximum(hands, hours)), 88)


sky()
landscape("lake.jpg", 10, ["#5c8098", "#b8b8a0", "#f4d498"], "#26341c", [])
landscape("harbour.jpg", 20, ["#3c4460", "#a07864", "#f4b868"], "#241c20", [(0.5, 0.78, 0.13), (0.7, 0.69, 0.05)])
cameo()
slide()
stained_glass()
dial()
