//! All that is drawn of one object.

use playhouse_components::{Result, World};
use playhouse_interactables::{
    ItemStack, LightSpec, LightSpecKind, ObjectHandle, PlacedObject, VisualShape, WireKind,
    WireSpec,
};
use playhouse_kernel::Failures;
use playhouse_math::{Aabb, Mat4, Quat, Transform, UP, Vec3, vec3};
use playhouse_render::{Color, Light, Mesh, Scene, SceneHandle};

use super::items;
use super::piece::{DrawContext, Piece};
use super::surface::color;
use crate::GameExt;
use crate::interact::links::simulation;
use crate::interact::object::Interactive;

pub(super) struct Look {
    of: (ObjectHandle, u32),
    pieces: Vec<Piece>,
    /// For every slot of every container in turn, the stack that is drawn there.
    slots: Vec<(Option<ItemStack>, Vec<Piece>)>,
}

impl Look {
    pub fn new(object: &PlacedObject) -> Self {
        let slots = object.spec().containers.iter().flat_map(|container| &container.slots);
        let slots = slots.map(|_| (None, Vec::new())).collect();
        Self { of: (object.handle(), object.revision()), pieces: Vec::new(), slots }
    }

    pub fn is_of(&self, object: &PlacedObject) -> bool {
        self.of == (object.handle(), object.revision())
    }

    pub fn is_animated(&self) -> bool {
        self.pieces.iter().any(Piece::is_animated)
    }

    /// What the scene has of the object itself, without the items in it.
    pub fn handles(&self) -> impl Iterator<Item = SceneHandle> {
        self.pieces.iter().filter_map(Piece::handle)
    }

    /// Makes the pieces. One that fails is left out.
    pub fn build(&mut self, context: &mut DrawContext<'_>) -> Result {
        let (spec, mut failures) = (context.object.spec(), Failures::default());
        for visual in &spec.visuals {
            let pieces = context.visual(visual, &Mat4::identity(), &visual.part);
            failures.note(pieces.map(|pieces| self.pieces.extend(pieces)));
        }
        for light in &spec.lights {
            let aim = Quat::rotation_between(&-Vec3::z(), &light.dir);
            let pose = Transform::at(light.pos)
                .with_rotation(aim.unwrap_or(playhouse_math::axis_angle(UP, std::f32::consts::PI)));
            self.pieces.push(context.light(
                light_of(light),
                pose.matrix(),
                &light.part,
                &light.source,
            ));
        }
        for wire in &spec.wires {
            self.pieces.extend(segments(wire).map(|(mesh, matrix)| context.plain(mesh, matrix)));
        }
        failures.finish()
    }

    /// Brings every piece in line with the object's state.
    pub fn refresh(&mut self, context: &mut DrawContext<'_>) -> Result {
        let (object, sim, mut shown) = (context.object, context.sim, self.slots.iter_mut());
        for (index, container) in object.spec().containers.iter().enumerate() {
            let held = container.slots.iter().zip(sim.contents((object.handle(), index))?);
            for ((slot, stack), (drawn, pieces)) in held.zip(&mut shown) {
                if drawn != stack {
                    drawn.clone_from(stack);
                    pieces.drain(..).try_for_each(|piece| piece.remove(context.scene))?;
                    *pieces = stack
                        .as_ref()
                        .map_or(Ok(Vec::new()), |stack| items::pieces(context, slot, stack))?;
                }
            }
        }
        let items = self.slots.iter_mut().flat_map(|(_, pieces)| pieces);
        self.pieces.iter_mut().chain(items).try_for_each(|piece| piece.refresh(context))
    }

    pub fn remove(self, scene: &mut Scene) -> Result {
        let items = self.slots.into_iter().flat_map(|(_, pieces)| pieces);
        self.pieces.into_iter().chain(items).try_for_each(|piece| piece.remove(scene))
    }
}

fn light_of(spec: &LightSpec) -> Light {
    let mut light = match spec.kind {
        LightSpecKind::Spot => Light::spot().angle(spec.angle).penumbra(spec.penumbra),
        LightSpecKind::Directional => Light::directional(),
        LightSpecKind::Ambient => Light::ambient(),
        LightSpecKind::Hemisphere => {
            Light::hemisphere().ground(spec.ground.map_or(Color::BLACK, color))
        }
        _ => Light::point(),
    };
    light.cast_shadow = spec.shadow;
    light.color(color(spec.color)).intensity(spec.intensity).distance(spec.range.unwrap_or(0.0))
}

fn segments(wire: &WireSpec) -> impl Iterator<Item = (Mesh, Mat4)> {
    let color = Color::hex(if wire.kind == WireKind::Conduit { 0x9a9c9e } else { 0x1c1c1e });
    wire.points.windows(2).filter(|ends| ends[0] != ends[1]).map(move |ends| {
        let (along, width) = (ends[1] - ends[0], wire.radius * 2.0);
        let pose = Transform::at(ends[0] + along / 2.0)
            .with_rotation(Quat::rotation_between(&UP, &along).unwrap_or_default());
        let mesh =
            Mesh::cylinder(0.5, 1.0).segments(8).color(color).roughness(0.6).receive_shadow();
        (
            mesh,
            pose.matrix().prepend_nonuniform_scaling(&vec3(
                width,
                along.norm() + wire.radius,
                width,
            )),
        )
    })
}

/// The box and the world matrix of each visual of an object, for picking.
pub(crate) fn bounds(world: &World, it: &Interactive) -> Vec<(Aabb, Mat4)> {
    let sim = simulation(world);
    let Some(object) = it.handle().and_then(|handle| sim.get(handle)) else { return Vec::new() };
    let boxes = object.spec().visuals.iter().flat_map(|visual| {
        let unit = match &visual.model {
            Some(path) => world
                .assets()
                .model(path)
                .ok()
                .map(|m| playhouse_render::ModelInstance::new(&m).bounds()),
            None if visual.shape == VisualShape::Lathe => {
                let rims =
                    visual.profile.iter().flat_map(|&[r, y]| [vec3(r, y, r), vec3(-r, y, -r)]);
                Some(Aabb::from_points(rims))
            }
            None => Some(Aabb::new(Vec3::repeat(-0.5), Vec3::repeat(0.5))),
        };
        let carried =
            visual.part.as_ref().and_then(|part| sim.part_matrix((object.handle(), part)).ok());
        let (frame, size) =
            (carried.unwrap_or(object.placement().matrix()), visual.center_and_size().1);
        visual.positions().filter_map(move |center| {
            let Aabb { min, max } = unit?;
            let pose = Transform::at(center).with_rotation(visual.rotation()).matrix();
            Some((Aabb::new(min.component_mul(&size), max.component_mul(&size)), frame * pose))
        })
    });
    boxes.collect()
}
