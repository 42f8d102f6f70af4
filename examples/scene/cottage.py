"""Builds a level in Blender as a person would by hand, and exports it.

    blender --background --python-exit-code 1 --python examples/scene/cottage.py -- cottage.glb
    cargo run --example scene -- cottage.glb

The keywords of each call become the object's custom properties. Blender's +Z is up, and the player
starts facing its +Y.
"""

import sys
from math import radians

import bpy
from mathutils import Matrix

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene["environment"] = '{ "background": "#2b3556", "shadows": true, "tone_mapping": "aces" }'


def finish(thing, name, parent, properties):
    thing.name = name
    for key, value in properties.items():
        thing[key] = value
    if parent:
        bpy.context.view_layer.update()
        thing.parent = parent
        thing.matrix_parent_inverse = parent.matrix_world.inverted()
    return thing


def paint(thing, color):
    material = bpy.data.materials.new(thing.name)
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    thing.data.materials.append(material)


def box(name, at, size, color, parent=None, **properties):
    """A cube, with its scale left unapplied."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    bpy.context.object.scale = size
    paint(bpy.context.object, color)
    return finish(bpy.context.object, name, parent, properties)


def cone(name, at, radius, height, color, sides=12, **properties):
    bpy.ops.mesh.primitive_cone_add(vertices=sides, radius1=radius, depth=height, location=at)
    paint(bpy.context.object, color)
    return finish(bpy.context.object, name, None, properties)


def empty(name, at, **properties):
    bpy.ops.object.empty_add(location=at)
    return finish(bpy.context.object, name, None, properties)


def light(name, kind, at, power, color, parent=None):
    bpy.ops.object.light_add(type=kind, location=at)
    bpy.context.object.data.energy, bpy.context.object.data.color = power, color
    return finish(bpy.context.object, name, parent, {})


PLASTER, TIMBER, GOLD = (0.7, 0.6, 0.45), (0.15, 0.06, 0.02), (1, 0.7, 0.1)

box("Lawn-boxcol", (0, 0, -0.5), (40, 40, 1), (0.09, 0.17, 0.05))
for x in (-1, 1):
    box("Wall-col", (2.4 * x, 2, 1.3), (0.2, 4, 2.6), PLASTER)
    box("Wall-col", (1.5 * x, -0.1, 1.3), (2, 0.2, 2.6), PLASTER)
box("Wall-col", (0, -0.1, 2.35), (1, 0.2, 0.5), PLASTER)
box("Wall-col", (0, 4.1, 1.3), (5, 0.2, 2.6), PLASTER)
cone("Roof", (0, 2, 3.5), 4.1, 1.8, (0.3, 0.07, 0.04), sides=4).rotation_euler.z = radians(45)
for x, y in ((-6, 3), (6, 5), (-8, -2), (8, 0)):
    cone("Pine-convcol", (x, y, 2), 1.2, 4, (0.03, 0.1, 0.04))

# The door's origin is on its hinge, at the foot of one edge.
door = box("Door", (-0.49, -0.1, 0), (0.98, 0.06, 2.08), (0.05, 0.15, 0.3), door=100)
door.data.transform(Matrix.Translation((0.5, 0, 0.5)))
door["door.key"] = "key"
box("Handle", (0.38, -0.16, 1), (0.12, 0.04, 0.03), GOLD, parent=door)

box("Bench-col", (2, -2, 0.4), (1.2, 0.5, 0.8), TIMBER)
box("Key", (2, -2, 0.85), (0.18, 0.06, 0.03), GOLD, LooseItem="key")

box("Table-col", (0, 3.6, 0.4), (2, 0.7, 0.8), TIMBER)
lamp = cone("Lamp", (0.3, 3.5, 1), 0.18, 0.4, (1, 0.8, 0.5), lamp=0)
bulb = light("Bulb", "POINT", (0.3, 3.3, 1.4), 60, (1, 0.5, 0.15), parent=lamp)
bulb["Light.distance"] = 4

light("Sun", "SUN", (0, 0, 9), 1.8, (1, 0.6, 0.35)).rotation_euler = (radians(55), 0, radians(-30))
empty("Sky", (0, 0, 8), Light='{ "kind": "hemisphere", "color": "#9db2e8", "intensity": 0.9 }')
empty("Player", (0, -7, 0.9), FirstPerson="", Interactor="", Inventory="")

# The way that `--demo` takes.
stops = [((2, -3, 0), "Key"), ((0, -1.3, 0), "Door"), ((0.1, 2.4, 0), "Lamp"), ((0, -5, 0), None)]
for order, (at, subject) in enumerate(stops):
    empty("Stop", at, Stop=order, **({"Stop.subject": subject} if subject else {}))

settings = bpy.ops.export_scene.gltf.get_rna_type().properties
units = next(it for it in settings.keys() if it.endswith("convert_lighting_mode"))
bpy.ops.export_scene.gltf(
    filepath=sys.argv[sys.argv.index("--") + 1],
    export_extras=True,
    export_lights=True,
    export_apply=True,
    **{units: "COMPAT"},
)
