"""The manor's music, and the sounds that the engine's presets lack."""

import numpy as np
import soundfile
from scipy.signal import butter, sosfilt

from paint import OUT

RATE = 32000
random = np.random.default_rng(1)


def seconds(length):
    return np.arange(int(length * RATE)) / RATE


def hertz(note):
    step = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note.count("b") + 12 * int(note[-1])
    return 440 * 2 ** ((step - 57) / 12)


def struck(pitch, length, partials):
    """Partials that die away, each as (multiple of the pitch, strength, decay in a second)."""
    t = seconds(length)
    wave = sum(gain * np.sin(2 * np.pi * pitch * by * t) * np.exp(-decay * t) for by, gain, decay in partials if pitch * by < RATE / 2)
    return wave * np.minimum(t / 0.004, 1) * np.minimum((length - t) / 0.05, 1)


def piano(note, length=3.0):
    return struck(hertz(note), length, [(n * (1 + 0.0002 * n * n), 1 / n**1.7, 0.9 + 0.7 * n) for n in range(1, 9)])


def chime(note):
    return struck(hertz(note), 3, [(1, 1, 1.5), (1.002, 0.4, 1.2), (2, 0.2, 3), (4.01, 0.12, 6), (6.3, 0.04, 14)])


def pluck(note):
    return struck(hertz(note), 0.5, [(n, 1 / n, 7 + 3 * n) for n in range(1, 12)])


def bowed(note, length):
    t = seconds(length)
    phases = [2 * np.pi * hertz(note) * off * t + 0.25 * np.sin(2 * np.pi * 5 * off**30 * t) for off in (0.997, 1.003)]
    return sum(np.sin(n * phase) / n**1.6 for phase in phases for n in range(1, 8)) * np.sin(np.pi * t / length) ** 1.5


def hiss(length, low, high, decay):
    t = seconds(length)
    band = sosfilt(butter(2, [low, high], "bandpass", fs=RATE, output="sos"), random.normal(size=len(t)))
    return band / band.std() * np.exp(-decay * t) * np.minimum(t / 0.002, 1)


def thud(pitch, decay):
    return struck(pitch, 0.35, [(1, 1, decay), (1.6, 0.5, decay * 1.5), (2.7, 0.3, decay * 2)]) + 0.25 * hiss(0.35, 200, 2200, 55)


def save(name, length, events, peak=0.7, echo=0.0, channels=1):
    """Mixes events of (time, samples). What runs past the end comes round again, so a loop has no seam."""
    track = np.zeros(int(length * RATE))
    for time, samples in events:
        np.add.at(track, (int(time * RATE) + np.arange(len(samples))) % len(track), samples)
    sides = []
    for _ in range(channels):
        room = hiss(min(2.5, length), 120, 4500, 2.8)
        sides.append(track + echo * np.fft.irfft(np.fft.rfft(track) * np.fft.rfft(room / np.linalg.norm(room), len(track)), len(track)))
    mixed = np.stack(sides, 1)
    with soundfile.SoundFile(OUT / f"{name}.ogg", "w", RATE, channels, compression_level=0.85) as file:
        for block in np.array_split(mixed * peak / abs(mixed).max(), int(length) + 1):
            file.write(block)


def waltz():
    beat = 0.62
    chords = {"a": "A2 E3 C4", "d": "D3 F3 A3", "E": "E2 G#3 D4", "F": "F2 A3 C4", "C": "C3 G3 E4", "G": "G2 G3 B3", "B": "Bb2 F3 D4"}
    bars = "aadEaFBE" "aadGCFEa" "FCdaFCBE" "aadEFdEa"
    tune = """E5 - A5  C6 B5 A5  F5 - D5  E5 - -   E5 A5 C6  A5 - F5  D5 F5 Bb5  G#5 - -
              E5 - A5  C6 B5 A5  D6 - F5  B5 - G5  E5 G5 C6  A5 - F5  E5 G#5 B5  A5 - -
              C6 - A5  G5 - E5  F5 E5 D5  E5 - C5  A5 C6 F6  E6 - C6  D6 Bb5 F5  E5 - -
              - - E5   A5 - C5  D5 - F5   B4 - E5  C5 - A5   F5 - D5  B4 D5 G#5  A5 - -"""
    for bar, name in enumerate(bars):
        bass, *upper = chords[name].split()
        yield bar * 3 * beat, 0.55 * piano(bass)
        for step, note in enumerate(upper):
            yield (bar * 3 + 1) * beat + 0.02 * step, 0.22 * piano(note, 1.2)
            yield (bar * 3 + 2) * beat + 0.02 * step, 0.16 * piano(note, 1.2)
            if 8 <= bar < 24:
                yield bar * 3 * beat, 0.05 * bowed(note, 4 * beat)
    for step, note in enumerate(tune.split()):
        if note != "-":
            yield step * beat + random.uniform(0, 0.015), random.uniform(0.26, 0.36) * chime(note)


def chase():
    beat = 0.2
    for step, note in enumerate(("A2 A2 E3 A2 F3 A2 E3 D#3 " * 4 + "Bb2 Bb2 F3 Bb2 G3 Bb2 F3 E3 " * 2 + "E2 E2 B2 E2 D3 E2 F3 G#3 " * 2).split()):
        yield step * beat, pluck(note) * (0.7 if step % 2 else 1)
        if step % 8 in (0, 3, 6):
            yield step * beat, 0.8 * thud(58, 11)
    for step, pair in enumerate(["A4 E5", "A4 F5", "Bb4 F5", "B4 G#5"]):
        yield from ((step * 16 * beat, 0.16 * bowed(note, 17 * beat)) for note in pair.split())


def crickets():
    t = seconds(0.16)
    for pitch, gain, count in [(4300, 1, 11), (4750, 0.5, 14), (3900, 0.3, 9)]:
        chirp = np.sin(2 * np.pi * pitch * t) * np.sin(np.pi * t / 0.04) ** 4 * np.sin(np.pi * t / 0.16)
        yield from ((n * 6 / count + random.uniform(0, 0.08), gain * chirp) for n in range(count))


BELL = [(1, 1, 5), (2.32, 0.6, 7), (4.25, 0.4, 10)]
save("waltz", 96 * 0.62, waltz(), echo=0.55, channels=2)
save("chase", 12.8, chase(), echo=0.3, channels=2)
save("free", 8, [(0.22 * n, chime(note) + 0.6 * piano(note[:-1] + "3")) for n, note in enumerate("A4 C#5 E5 A5 B5 C#6 E6".split())], echo=0.6, channels=2)
save("seen", 3, [(0, piano(note, 1.5) + 0.5 * hiss(1.5, 2000, 6000, 14) / 4) for note in "A1 Bb2 E3 F4 Bb4".split()], echo=0.5)
save("crickets", 6, crickets(), peak=0.3, echo=0.4)
save("clock", 2, [(n, struck(pitch, 0.1, [(1, 1, 70), (2.4, 0.6, 110)]) + 0.3 * hiss(0.1, 1500, 6000, 200)) for n, pitch in enumerate([900, 700])], echo=0.2)
save("step", 0.4, [(0, thud(110, 38)), (0.05, 0.08 * hiss(0.2, 900, 4000, 35))], peak=0.5)
save("boot", 0.7, [(0, thud(75, 24))] + [(0.05 + 0.035 * n, 0.05 * struck(random.uniform(3000, 5200), 0.3, BELL) * np.exp(-20 * seconds(0.3))) for n in range(4)])
save("engine", 1.6, [(0.2 * n, thud(52, 13) * (1 if n % 2 else 0.6) + 0.12 * hiss(0.35, 500, 3500, 14)) for n in range(8)])
save("bell", 4, [(0.07 * n, struck(1250, 1.2, BELL)) for n in range(32)], echo=0.3)
