"""The caretaker and the plants, as glTF files with vertex colours."""

import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

from paint import OUT, rgb

random = np.random.default_rng(2)
CLOTH, LEAVES, FLAME = range(3)
MATERIALS = [
    {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.85}},
    {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}, "doubleSided": True},
    {"emissiveFactor": [1, 0.6, 0.22], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 9}}},
]


def patch(points, color, tone=1.0):
    """A grid of points as (positions, colours, triangles)."""
    rows, columns, _ = points.shape
    at = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]
    colors = rgb(color) ** 2.2 * np.broadcast_to(tone, (rows, columns))[..., None]
    return points.reshape(-1, 3), colors.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def turned(profile, color, at=(0, 0, 0), scale=(1, 1, 1), tilt=(0, 0, 0), sides=10, rough=0.0):
    """A profile of (radius, height) about +Y, darker towards its foot."""
    radius, height = np.array(profile, float).T[..., None]
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    bumps = random.uniform(-rough, rough, (len(radius), sides))[:, np.arange(sides + 1) % sides]
    radius = radius * (1 + bumps)
    points = np.stack([radius * np.sin(angle), height + 0 * radius, radius * np.cos(angle)], -1) * scale
    points = points @ Rotation.from_euler("xyz", tilt).as_matrix().T + at
    return patch(points, color, np.linspace(0.55, 1, len(radius))[:, None] * (1 + 2 * bumps))


def ball(radius, color, at, scale=(1, 1, 1), rings=6, **more):
    return turned([(radius * np.sin(a), -radius * np.cos(a)) for a in np.linspace(0, np.pi, rings + 1)], color, at, scale, **more)


class File:
    def __init__(self):
        self.data = b""
        self.json = {key: [] for key in ("nodes", "meshes", "accessors", "bufferViews")}

    def add(self, key, entry):
        self.json.setdefault(key, []).append(entry)
        return len(self.json[key]) - 1

    def accessor(self, values, kind="<f4"):
        values = np.asarray(values).astype(kind).reshape(len(values), -1)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.data += values.tobytes() + b"\0" * (-values.nbytes % 4)
        entry = {"bufferView": view, "count": len(values), "componentType": {"<f4": 5126, "<u2": 5123}[kind]}
        entry |= {"type": ["SCALAR", "VEC2", "VEC3", "VEC4"][values.shape[1] - 1], "min": values.min(0).tolist(), "max": values.max(0).tolist()}
        return self.add("accessors", entry)

    def node(self, name, parts, at=(0, 0, 0), children=(), material=CLOTH):
        starts = np.cumsum([0] + [len(part[0]) for part in parts])
        points, colors = (np.concatenate([part[n] for part in parts]) for n in (0, 1))
        triangles = np.concatenate([part[2] + start for part, start in zip(parts, starts)])
        # Points in one place become one, so that seams are smooth.
        _, first, merged = np.unique(points.round(4) + 0.0, axis=0, return_index=True, return_inverse=True)
        points, colors, triangles = points[first], colors[first], merged.ravel()[triangles]
        faces = np.cross(points[triangles[:, 1]] - points[triangles[:, 0]], points[triangles[:, 2]] - points[triangles[:, 0]])
        triangles, faces = triangles[faces.any(1)], faces[faces.any(1)]
        normals = np.zeros_like(points) + [0, 1e-12, 0]
        np.add.at(normals, triangles, faces[:, None])
        normals /= np.linalg.norm(normals, axis=1)[:, None]
        attributes = {"POSITION": self.accessor(points), "NORMAL": self.accessor(normals), "COLOR_0": self.accessor(colors.clip(0, 1))}
        mesh = self.add("meshes", {"primitives": [{"attributes": attributes, "indices": self.accessor(triangles.ravel(), "<u2"), "material": material}]})
        return self.add("nodes", {"name": name, "mesh": mesh, "translation": list(at)} | ({"children": list(children)} if children else {}))

    def clip(self, name, length, pose):
        """`pose(phase)` gives the height of the hips, and the Euler angles of nodes by name."""
        names, phases = [node["name"] for node in self.json["nodes"]], np.linspace(0, 2 * np.pi, 17)
        times, poses = self.accessor(phases / phases[-1] * length), [pose(phase) for phase in phases]
        tracks = [("hips", "translation", [(0, height, 0) for height, _ in poses])]
        tracks += [(node, "rotation", Rotation.from_euler("xyz", [turns[node] for _, turns in poses]).as_quat()) for node in poses[0][1]]
        samplers = [{"input": times, "output": self.accessor(values)} for *_, values in tracks]
        channels = [{"sampler": n, "target": {"node": names.index(node), "path": path}} for n, (node, path, _) in enumerate(tracks)]
        self.add("animations", {"name": name, "samplers": samplers, "channels": channels})

    def save(self, name):
        """The last node is the root."""
        whole = self.json | {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [len(self.json["nodes"]) - 1]}]}
        whole |= {"buffers": [{"byteLength": len(self.data)}], "materials": MATERIALS, "extensionsUsed": ["KHR_materials_emissive_strength"]}
        text = json.dumps(whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        (OUT / f"{name}.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, len(body) + 12) + body)


def caretaker():
    """A stooped man in a greatcoat, who faces +Z and holds up a lantern."""
    file, coat, skin, hair, black, brass = File(), "#46566a", "#e0ac8c", "#e4e0d8", "#26242a", "#c8a050"
    limb = lambda top, foot, length, color: turned([(0, -length - 0.03), (foot, -length), (top, 0), (0, top)], color, sides=8)
    legs, arms = [], []
    for side, x in (("left", 1), ("right", -1)):
        shin = file.node(f"{side} shin", [limb(0.066, 0.055, 0.4, black), ball(0.06, "#3a2a20", (0, -0.42, 0.06), (1, 0.85, 2.4), 4, sides=8)], (0, -0.44, 0))
        legs.append(file.node(f"{side} thigh", [limb(0.085, 0.066, 0.44, "#4a443c")], (0.095 * x, 0, 0), [shin]))
        held = []
        if side == "right":
            flame = file.node("flame", [ball(0.05, "#000000", (0, -0.19, 0), (1, 1.4, 1), 4, sides=8)], material=FLAME)
            cage = [turned([(0, -0.12), (0.08, -0.12), (0.02, -0.06), (0.008, 0)], black, sides=6), turned([(0, -0.29), (0.075, -0.29), (0.06, -0.26), (0, -0.26)], black, sides=6)]
            cage += [turned([(0.005, -0.27), (0.005, -0.12)], black, (0.06 * np.sin(a), 0, 0.06 * np.cos(a)), sides=3) for a in np.arange(4) * np.pi / 2 + 0.8]
            held = [file.node("lantern", cage, (0, -0.32, 0), [flame])]
        forearm = file.node(f"{side} forearm", [limb(0.055, 0.052, 0.25, coat), ball(0.047, skin, (0, -0.3, 0), rings=4, sides=8)], (0, -0.29, 0), held)
        arms.append(file.node(f"{side} arm", [limb(0.07, 0.056, 0.29, coat)], (0.225 * x, 0.46, 0), [forearm]))
    face = [ball(0.11, skin, (0, 0.11, 0.01), (0.92, 1.15, 1), sides=12), ball(0.026, "#dc947c", (0, 0.105, 0.125), (0.85, 1.3, 1.3), 4, sides=6)]
    face += [ball(0.085, hair, (0, 0.0, 0.06), (1, 1.2, 0.8), rough=0.12), ball(0.1, hair, (0, 0.11, -0.03), (1.1, 0.8, 1), rough=0.08)]
    for x in (1, -1):
        face += [ball(0.013, "#141010", (0.04 * x, 0.135, 0.104), rings=3, sides=6), ball(0.013, hair, (0.043 * x, 0.162, 0.104), (2.6, 0.9, 1), 3, tilt=(0, 0, 0.35 * x), sides=6)]
        face.append(ball(0.02, hair, (0.035 * x, 0.066, 0.115), (2.2, 0.9, 1), 3, tilt=(0, 0, -0.4 * x), sides=6))
    face.append(turned([(0, 0.185), (0.17, 0.19), (0.168, 0.202), (0.11, 0.2), (0.11, 0.27), (0.075, 0.32), (0, 0.335)], black, tilt=(-0.08, 0, 0), at=(0, 0, 0.02), sides=14))
    head = file.node("head", face, (0, 0.58, 0.04))
    body = [turned([(0.2, -0.02), (0.21, 0.15), (0.22, 0.38), (0.19, 0.5), (0.07, 0.57)], coat, scale=(1, 1, 0.8), sides=12)]
    body += [turned([(0.3, 0.3), (0.285, 0.46), (0.2, 0.55), (0.08, 0.59)], "#38465a", scale=(1.05, 1, 0.72), sides=12, rough=0.03)]
    body += [turned([(0.09, 0.54), (0.125, 0.58), (0.085, 0.63)], "#a03430", (0, 0, 0.02)), ball(0.05, "#a03430", (0.07, 0.42, 0.19), (0.9, 3, 0.4), 4, sides=6)]
    body += [ball(0.014, brass, (0, y, 0.168), rings=3, sides=6) for y in (0.04, 0.14, 0.24)]
    chest = file.node("chest", body, (0, 0.04, 0), [head, *arms])
    skirts = [turned([(0.2, -0.4), (0.29, -0.42), (0.24, -0.15), (0.2, 0.06)], coat, scale=(1, 1, 0.88), sides=12, rough=0.05)]
    skirts.append(turned([(0.04, -0.006), (0.052, 0), (0.04, 0.006), (0.04, -0.006)], brass, (0.235, -0.08, 0.04), tilt=(0, 0, 1.4), sides=8))
    file.node("hips", skirts, (0, 0.91, 0), [chest, *legs])

    def gait(stride, lean, glance):
        def pose(phase):
            swing, raised = np.sin(phase) * stride, -1.45 + 0.05 * np.sin(2 * phase)
            turns = {"chest": (lean, 0.2 * swing + 0.4 * glance * np.sin(phase), 0.06 * swing), "head": (-lean, glance * np.sin(phase), 0)}
            turns |= {"left arm": (0.8 * swing, 0, 0.14), "left forearm": (-0.3 - stride, 0, 0), "right arm": (-0.6 - lean, 0, -0.12), "right forearm": (raised + 0.4, 0, 0)}
            turns["lantern"] = (1.65 + 0.4 * stride * np.sin(2 * phase - 1), 0, 0.3 * swing)
            for side, sign in (("left", 1), ("right", -1)):
                turns[f"{side} thigh"] = (-sign * swing - 0.2 * stride, 0, 0)
                turns[f"{side} shin"] = (stride * (0.2 + 1.7 * max(0, sign * np.cos(phase + 0.4))), 0, 0)
            return 0.91 - 0.3 * swing**2, turns

        return pose

    file.clip("idle", 5, gait(0, 0.16, 0.55))
    file.clip("walk", 1.15, gait(0.42, 0.2, 0))
    file.clip("run", 0.7, gait(0.66, 0.38, 0))
    file.save("caretaker")


def frond(foot, heading, rise, length, width, color, leaflets):
    """An arching stem with a blade on each side at every step."""
    t = np.linspace(0, 1, leaflets + 1)[:, None]
    out, side, up = np.array([np.sin(heading), 0, np.cos(heading)]), np.array([np.cos(heading), 0, -np.sin(heading)]), np.array([0, 1, 0])
    pitch = rise - 1.5 * t**1.5
    stem = foot + np.cumsum(out * np.cos(pitch) + up * np.sin(pitch), 0) * length / leaflets
    stem -= stem[0] - foot
    for n in range(leaflets):
        for sign in (1, -1):
            reach = width * np.sin(np.pi * (0.12 + 0.8 * t[n]))
            tip = stem[n + 1] + (sign * side + 0.4 * out - 0.35 * up) * reach
            yield patch(np.array([[stem[n], stem[n + 1]], [tip, tip]]), color, np.array([[0.6], [1.2]]) * random.uniform(0.8, 1.2))


def plants():
    def one(name, parts, material=CLOTH):
        file = File()
        file.node(name, parts, material=material)
        file.save(name)

    def crown(count, foot, length, width, color, leaflets):
        fronds = (frond(np.array([0, foot, 0]), n * 2.4, 1.45 - 1.1 * n / count, length * random.uniform(0.8, 1.1), width, color, leaflets) for n in range(count))
        return [blade for each in fronds for blade in each]

    trunk = turned([(0.09 - 0.004 * n + 0.015 * (n % 2), 0.16 * n) for n in range(10)], "#7a6040", sides=6)
    one("palm", [trunk, *crown(13, 1.4, 1.55, 0.36, "#5c9048", 13)], LEAVES)
    one("fern", crown(13, 0, 0.8, 0.13, "#64a050", 9), LEAVES)
    spire = [(0.08, 0), (0.1, 0.4)] + [(0.75 * np.sin(np.pi * (0.1 + 0.9 * t) ** 0.7), 0.45 + 5.5 * t) for t in np.linspace(0, 1, 10)]
    one("cypress", [turned(spire, "#34543a", sides=8, rough=0.16)])
    oak = [turned([(0.6, 0), (0.36, 0.6), (0.26, 3.4), (0.05, 6.5)], "#4c3c30", sides=5)]
    for n in range(11):
        bough = np.array([2.9 * np.sin(n * 2.4) * (1 - n / 13), 3.5 + 0.42 * n, 2.9 * np.cos(n * 2.4) * (1 - n / 13)])
        oak.append(ball(1.05, "#34502e", bough, (1, 0.7, 1), 3, sides=5))
        for way in random.normal(size=(34, 3)):
            spray = bough + way / np.linalg.norm(way) * random.uniform(1, 1.6) * [1, 0.65, 1] + random.normal(size=(3, 3)) * 0.3
            oak.append((spray, np.tile(rgb("#54743c") ** 2.2 * random.uniform(0.5, 1.2), (3, 1)), np.array([[0, 1, 2]])))
    one("oak", oak, LEAVES)


caretaker()
plants()
