"""The manor's surfaces. Each tiles, and a wall's is one storey tall."""

import numpy as np

from paint import grid, mix, noise, oval, ramp, relief, rgb, save, shade, smooth, stencil

STOREY = 3.6


def wood(size, dark, light, seed):
    """Grain that runs up the picture."""
    x, _ = grid(size)
    rings = np.sin(2 * np.pi * (x * 26 + 0.9 * noise(size, size, seed, 0.25)))
    return mix(dark, light, 0.5 + 0.09 * rings + 0.15 * noise(size, size / 3, seed + 1, 0.03))


def cells(x, y, columns, rows, seed, offset=0.0):
    """For a bond of blocks: each pixel's distance from a joint, and a random number for its block."""
    row = np.floor(y * rows)
    across = x * columns + offset * row
    edge = np.minimum((0.5 - abs(across % 1 - 0.5)) / columns, (0.5 - abs(y * rows % 1 - 0.5)) / rows)
    return edge, np.random.default_rng(seed).random((rows, columns))[row.astype(int), across.astype(int) % columns]


def damask(size, count):
    """A spray of leaves, mirrored and repeated in a half drop."""

    def leaf(x, y, angle, length, curl):
        t = np.linspace(0, 1, 14)
        turn = angle + curl * t
        spine = np.stack([x + np.cumsum(np.sin(turn)) * length / 14, y - np.cumsum(np.cos(turn)) * length / 21], 1)
        side = np.stack([np.cos(turn), np.sin(turn) / 1.5], 1) * (np.sin(np.pi * t**0.8) * length * 0.13)[:, None]
        return [*(spine + side), *(spine - side)[::-1]]

    half = [leaf(0.5, 0.42, 0, 0.34, 0), leaf(0.5, 0.64, np.pi, 0.2, 0), oval(0.5, 0.53, 0.035, 0.05)]
    half += [leaf(0.52, 0.46, 0.3, 0.27, 1.0), leaf(0.54, 0.52, 0.6, 0.26, 1.9), leaf(0.53, 0.59, 1.3, 0.22, 1.6)]
    half += [leaf(0.52, 0.64, 2.6, 0.15, -1.4), oval(0.61, 0.27, 0.014, 0.01)]
    motif = stencil(size // count, size * 3 // count // 2, half)
    motif = np.maximum(motif, motif[:, ::-1])
    motif = np.maximum(motif, np.roll(motif, np.array(motif.shape) // 2, (0, 1)))
    return np.tile(motif, (count, count))[:size, :size]


def papered(paper, timber):
    """Paper over panelling, in the shade of the floor and the cornice."""
    x, y = grid(len(paper))
    up = (1 - y) * STOREY
    inside = np.minimum((0.5 - abs(x * 6 % 1 - 0.5)) * 0.6 - 0.07, np.minimum(up - 0.28, 0.9 - up))
    panels = shade(timber, relief(smooth(0.03, 0.07, inside) * 0.7 - smooth(0, 0.012, inside), 0.7))
    wall = mix(shade(paper, 1 + 0.025 * noise(len(paper), 200, 3)), panels, up < 1.02)
    return shade(wall, (0.62 + 0.38 * smooth(0.05, 0.7, up)) * (1 - 0.42 * smooth(2.5, 3.5, up)))


def walls():
    x, y = grid(1024)
    up = (1 - y) * STOREY
    save("library.jpg", papered(mix("#35584a", "#54785c", damask(1024, 8)), wood(1024, "#4a2c18", "#82552f", 1)))
    save("dining.jpg", papered(mix("#7c2830", "#a04440", damask(1024, 8)), wood(1024, "#cdbfa0", "#ddd0b4", 2)))
    stripe = abs(x * 16 % 1 - 0.5)
    stripes = mix(mix("#c9b78e", "#b09a6c", smooth(0.23, 0.25, stripe)), "#6f5a38", smooth(0.025, 0.005, abs(stripe - 0.2)))
    save("hall.jpg", papered(stripes, wood(1024, "#44221a", "#7a4228", 4)))
    save("gallery.jpg", mix("#3d5872", "#5d7488", damask(512, 4)))

    edge, tone = cells(x, y, 18, 36, 5, 0.5)
    glaze = mix("#e4dfcc", "#3d7263", (abs(up - 1.5) < 0.1) | (up < 0.3))
    tiles = shade(glaze, (0.93 + 0.07 * tone) * relief(smooth(0, 0.003, edge), 0.3) * (0.7 + 0.3 * smooth(0, 0.0015, edge)))
    kitchen = mix(shade("#cdb98c", 1 + 0.03 * noise(1024, 300, 6)), tiles, up < 1.6)
    save("kitchen.jpg", shade(kitchen, (0.7 + 0.3 * smooth(0, 0.6, up)) * (1 - 0.45 * smooth(2.2, 3.6, up))))


def masonry(name, columns, rows, offset, colors, joint, width):
    x, y = grid(512)
    edge, tone = cells(x, y, columns, rows, rows, offset)
    face = smooth(width * 0.4, width, edge + 0.0007 * noise(512, 12, 7))
    blocks = mix(joint, mix(*colors, tone), face)
    save(name, shade(blocks, relief(face + 0.03 * noise(512, 10, 8), 0.3) * (1 + 0.06 * noise(512, 150, columns))), 72)


def floors():
    x, y = grid(1024)
    # Chevrons: columns of boards that lean each way in turn.
    column = (x * 6).astype(int)
    along = (y + abs(x * 3 % 1 - 0.5) / 3) * 24
    tone = np.random.default_rng(9).random((6, 24))[column, along.astype(int) % 24]
    grain = noise(1024, 6, 10, 30)[(along / 24 * 1024).astype(int) % 1024, (x * 1024 + tone * 999).astype(int) % 1024]
    gap = smooth(0.5, 0.45, abs(along % 1 - 0.5)) * smooth(0.5, 0.49, abs(x * 6 % 1 - 0.5))
    save("parquet.jpg", shade(mix("#5e3a20", "#a06c3c", 0.15 + 0.6 * tone + 0.09 * grain), 0.55 + 0.45 * gap), 72)

    a, b = (x + y) * 3, (x - y) * 3
    dark = (np.floor(a) + np.floor(b)) % 2
    veins = np.exp(-abs(noise(1024, 900, 11) + dark * 0.8) * 9) * 0.3 + 0.04 * noise(1024, 120, 12) + 0.08
    marble = mix(mix("#dcd5c4", "#8a867e", veins), mix("#272c30", "#76807c", veins * 0.7), dark)
    save("marble.jpg", shade(marble, 0.6 + 0.4 * smooth(0.5, 0.492, np.maximum(abs(a % 1 - 0.5), abs(b % 1 - 0.5)))), 72)

    x, y = grid(512)
    u, v = abs(x * 4 % 1 - 0.5), abs(y * 4 % 1 - 0.5)
    star = np.minimum(np.maximum(u, v), (u + v) * 0.707)
    tiles = mix(mix(mix("#9a563c", "#d6c6a0", star < 0.27), "#34585c", star < 0.16), "#2a2a2c", u + v > 0.82)
    save("mosaic.jpg", shade(tiles, (0.6 + 0.4 * smooth(0.5, 0.485, np.maximum(u, v))) * (1 + 0.05 * noise(512, 90, 13))))

    inset = 0.5 - np.maximum(abs(x * 2 % 1 - 0.5), abs(y * 2 % 1 - 0.5))
    rose = np.hypot(x * 2 % 1 - 0.5, y * 2 % 1 - 0.5)
    height = -smooth(0.06, 0.08, inset) - smooth(0.11, 0.14, inset) + smooth(0.13, 0.11, rose) * (0.6 + 0.2 * np.cos(rose * 130))
    save("ceiling.jpg", shade("#d2c6ac", relief(height, 0.4) * (1 + 0.06 * height)))

    for name, dark, light, size in [("grass", "#285030", "#549048", 6), ("gravel", "#6a6258", "#b4a894", 3), ("hedge", "#16341e", "#548848", 9)]:
        save(f"{name}.jpg", mix(dark, light, 0.5 + 0.2 * noise(256, size, size) + 0.08 * noise(256, 120, 1)), 65)
    save("wood.jpg", wood(512, "#a08870", "#ffffff", 14))


def rug():
    x, y = grid(512, 768)
    u, v = abs(x - 0.5), abs(y - 0.5) * 1.5
    inset = np.minimum(0.5 - u, 0.75 - v)
    knots = np.cos(u * 88) * np.cos(v * 88) + 0.6 * np.cos((u + v) * 132) * np.cos((u - v) * 132)
    medal = np.hypot(u, v * 0.72) * (1 + 0.09 * np.cos(8 * np.arctan2(u, v * 0.72)))
    field = ramp(medal, {0.04: "#c9a45c", 0.045: "#7a2426", 0.1: "#7a2426", 0.105: "#c9b88c", 0.12: "#22344c", 0.21: "#22344c", 0.215: "#c9a45c", 0.23: "#7a2426"})
    border = ramp(inset, {0.012: "#4c181a", 0.018: "#c9a45c", 0.03: "#22344c", 0.09: "#22344c", 0.097: "#c9b88c", 0.11: "#7a2426"})
    woven = mix(mix(mix(field, border, inset < 0.11), "#c9a878", smooth(0.7, 0.9, knots) * 0.6), "#1a2030", smooth(-0.6, -0.8, knots) * 0.55)
    save("rug.jpg", shade(woven, 1 + 0.05 * noise((768, 512), 60, 15)), 70)


def books():
    """Four shelves of them."""
    random, picture = np.random.default_rng(16), np.zeros((768, 768, 3)) + rgb("#140c08")
    leathers = ["#7a2a24", "#2c4a3a", "#2a3a58", "#8a5c30", "#5a3420", "#b09c70", "#4a2030", "#6c4426"]
    for foot in range(192, 769, 192):
        left = 0
        while left < 750:
            color, width, height = rgb(random.choice(leathers)), random.integers(13, 27), random.integers(105, 160)
            for _ in range(min(random.integers(1, 6), (768 - left) // width)):
                x, y = grid(width, height)
                gilt = (abs(y - 0.08) < 0.01) | (abs(y - 0.9) < 0.01) | (abs(y - 0.42) < 0.008) | (abs(y - 0.17) < 0.008)
                spine = mix(mix(color * random.uniform(0.85, 1.2), color * 0.4, abs(y - 0.295) < 0.07), "#d8b060", gilt * 0.8)
                picture[foot - height : foot, left : left + width] = shade(spine, np.sin(np.pi * x) ** 0.45 * (0.65 + 0.4 * y**0.5))
                left += width
            left += 1 + 14 * (random.random() < 0.08)
    save("books.jpg", picture, 76)


def veils():
    """What is drawn see-through: the shade under furniture, and sunlight in dust."""
    x, y = grid(64)
    save("shade.png", np.dstack([np.zeros((64, 64, 3)), 0.62 * smooth(0.5, 0.2, abs(x - 0.5)) * smooth(0.5, 0.2, abs(y - 0.5))]))
    x, y = grid(128)
    rays = smooth(0.5, 0.3, abs(y - 0.5)) * smooth(0, 0.06, x) * (1 - x) ** 1.6 * (0.75 + 0.25 * np.sin(y * 31) * np.sin(y * 11 + 1))
    save("sunbeam.png", np.dstack([np.ones((128, 128, 3)), rays]))


walls()
floors()
rug()
books()
veils()
masonry("brick.jpg", 7, 20, 0.5, ("#684234", "#966650"), "#8c8272", 0.005)
masonry("stone.jpg", 3, 6, 0.5, ("#a09682", "#bdb29a"), "#686054", 0.005)
masonry("flags.jpg", 4, 4, 0.5, ("#84503a", "#a87450"), "#443a30", 0.007)
masonry("slate.jpg", 8, 12, 0.5, ("#38404e", "#566070"), "#181c24", 0.005)
