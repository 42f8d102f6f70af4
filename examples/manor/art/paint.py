"""Pictures as arrays of sRGB values from 0 to 1, and the brushes that `textures` and `paintings` share."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter

OUT = Path(__file__).parents[2] / "assets/manor"


def rgb(code):
    return np.array([int(code[at : at + 2], 16) / 255 for at in (1, 3, 5)])


def grid(width, height=None):
    """X and Y of each pixel, from 0 at the top left to 1."""
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height or width) + 0.5) / (height or width))


def noise(shape, size, seed, stretch=1.0):
    """Cloudy noise that tiles, with a deviation of 1. Its largest features are `size` pixels tall."""
    height, width = (shape, shape) if isinstance(shape, int) else shape
    frequency = np.hypot(np.fft.rfftfreq(width)[None] * stretch, np.fft.fftfreq(height)[:, None])
    white = np.fft.rfft2(np.random.default_rng(seed).normal(size=(height, width)))
    field = np.fft.irfft2(white / (1 + (frequency * size) ** 2) ** 0.8, (height, width))
    return (field - field.mean()) / field.std()


def smooth(low, high, value):
    t = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def mix(under, over, share):
    under, over = (rgb(it) if isinstance(it, str) else it for it in (under, over))
    return under + (over - under) * np.clip(share, 0, 1)[..., None]


def shade(picture, factor):
    return (rgb(picture) if isinstance(picture, str) else picture) * factor[..., None]


def ramp(value, stops):
    """Colours along a value, from {place: colour}."""
    colors = np.array([rgb(code) for code in stops.values()])
    return np.stack([np.interp(value, list(stops), channel) for channel in colors.T], -1)


def stencil(width, height, polygons):
    """The share of each pixel that polygons cover. Their corners go from 0 to 1."""
    image = Image.new("L", (width * 3, height * 3))
    for corners in polygons:
        ImageDraw.Draw(image).polygon([(x * width * 3, y * height * 3) for x, y in corners], 255)
    return np.asarray(image.reduce(3)) / 255


def oval(x, y, across, down):
    return [(x + across * np.cos(a), y + down * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 40)]


def rectangle(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def relief(height, strength):
    """How bright a surface of this height is, with light from above and dust in its hollows."""
    slope = np.roll(height, -1, 0) - np.roll(height, 1, 0) + 0.4 * (np.roll(height, -1, 1) - np.roll(height, 1, 1))
    return np.clip(1 + strength * (slope + 0.8 * (height - gaussian_filter(height, 4, mode="wrap"))), 0.3, 1.6)


def save(name, picture, quality=80):
    Image.fromarray((np.clip(picture, 0, 1) * 255 + 0.5).astype(np.uint8)).save(OUT / name, quality=quality, optimize=True)
