//! Making an object a door, a lamp, a switch or any other interactive thing.
//!
//! Such a thing has only a position and a yaw. So the rest of the object's pose moves down to its
//! children and to an attachment that takes over its look.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use playhouse_components::{Context, Result};
use playhouse_interactables::{
    ColliderSpec, DeviceKind, DeviceSpec, LightSpec, LightSpecKind, LockSpec, Motion, ObjectSpec,
    PartSpec, SwitchSpec, Tint,
};
use playhouse_math::__sort::CompactSort;
use playhouse_math::{Aabb, Euler, Mat4, MatrixExt, Transform, UP, Vec3};
use playhouse_render::{Color, Light, LightKind, Mesh, ModelInstance};

use super::data::Data;
use super::json::Fingerprint;
use super::object::{Object, Part};
use super::problems::suggestion;
use super::reading::{Reader, split};
use super::roles::{Door, Lamp, Role, Switch};
use crate::without;

/// The id of a lamp's device.
pub(super) const LAMP: &str = "lamp";
/// The id of the part that is a door.
const LEAF: &str = "leaf";
/// The least that a box measures from its middle, in metres.
const THINNEST: f32 = 0.01;

const COLLIDER: &str = "playhouse.Collider";
const LIGHT: &str = "playhouse.Light";
const MESH: &str = "playhouse.Mesh";
const MODEL: &str = "playhouse.ModelInstance";
pub(super) const ON_PART: &str = "playhouse.OnPart";

impl Reader<'_> {
    /// The object as its roles make it, if it has any. `above` is its parent's matrix in the scene.
    pub fn with_roles(&mut self, object: &Object, above: &Mat4) -> Option<Object> {
        let catalog = self.catalog;
        let mut roles: Vec<_> = (object.parts.iter())
            .filter_map(|part| Some((catalog.entries[part.entry].role?, part)))
            .collect();
        roles.compact_sort_by_key(|it| it.1.entry);
        let first = roles.first()?.1;
        if without::INTERACT {
            let key = format!("{:?}", catalog.entries[first.entry].key);
            self.problems.add(first.place, without::interact_refusal(&key));
            return None;
        }

        let mut object = object.clone();
        let rest = self.problems.check(first.place, stand_upright(&mut object, above))?;
        let mut spec = ObjectSpec::new(&catalog.entries[first.entry].key);
        for &(role, Part { data, place, .. }) in &roles {
            let added = match role {
                Role::Spec => self.spec_from(data, &object).map(|found| spec = found),
                Role::Door => self.add_door(&mut spec, data, &object, &rest),
                Role::Lamp => self.add_lamp(&mut spec, data, &mut object, &rest),
                Role::Switch => self.add_switch(&mut spec, data, &object, &rest),
            };
            self.problems.check(*place, added)?;
        }
        self.problems.check(first.place, spec.check().map_err(Into::into))?;
        object.spec = Some(Arc::new(spec));

        let is_door = roles.iter().any(|it| it.0 == Role::Door);
        let is = |part: &Part, names: &[&str]| names.contains(&&*catalog.entries[part.entry].name);
        if is_door {
            object.parts.retain(|part| !is(part, &[COLLIDER]));
        }
        if is_door || rest != Transform::IDENTITY {
            let drawn = [MESH, MODEL, COLLIDER, LIGHT, "playhouse.Node", "playhouse.Mirror"];
            let parts: Vec<_> = object.parts.extract_if(.., |part| is(part, &drawn)).collect();
            let (place, print) = (object.place, Fingerprint(0).text("look"));
            let look = Object { place, print, parts, pose: rest.into(), ..Object::default() };
            if !look.parts.is_empty() {
                object.below.insert(0, Arc::new(Object { is_attachment: true, ..look }));
            }
        }
        if let Some(entry) = catalog.find(ON_PART).filter(|_| is_door) {
            let data = Arc::new(Data::entry("part", LEAF.into()));
            for rider in object.below.iter_mut().filter(|it| it.part(Some(entry)).is_none()) {
                let part = Part { entry, data: data.clone(), place: first.place };
                Arc::make_mut(rider).parts.push(part);
            }
        }
        Some(object)
    }

    /// A pack's spec or one written in place. A part without bounds is fitted to what rides on it.
    fn spec_from(&mut self, data: &Data, object: &Object) -> Result<ObjectSpec> {
        let mut specs = self.packs.iter().flat_map(|it| &it.1.specs);
        let names = specs.clone().map(|spec| spec.type_name.as_str());
        let mut spec = match data.text() {
            None => ObjectSpec::from_json(serde_json::to_vec(data)?)?,
            Some(name) => specs.find(|it| it.type_name == name).cloned().with_context(|| {
                format!(
                    "none of the scene's \"packs\" has the type {name:?}; {}",
                    suggestion(name, names)
                )
            })?,
        };
        for rider in &object.below {
            let on =
                rider.part(self.catalog.find(ON_PART)).and_then(|it| it.data.get("part")?.text());
            let part = spec.parts.iter_mut().find(|it| Some(&*it.id) == on && it.bounds.is_none());
            let (Some(part), pose) = (part, rider.pose.transform()) else { continue };
            let bounds = self.bounds(rider, &pose.matrix(), &pose.matrix());
            if let Some(bounds) = bounds {
                if part.pivot == Vec3::zeros() {
                    part.pivot = pose.position;
                }
                spec.colliders.push(fit(part, bounds));
            }
        }
        Ok(spec)
    }

    fn add_door(
        &mut self,
        spec: &mut ObjectSpec,
        data: &Data,
        object: &Object,
        rest: &Transform,
    ) -> Result {
        let door: Door = data.to()?;
        let mut motion = match door.slide.map(|way| rest.rotation * way) {
            Some(_) if door.angle.is_some() => {
                return Err("it has an angle and a slide; keep one".into());
            }
            Some(way) => Motion::slide(way, way.norm()),
            None => Motion::hinge(door.angle.unwrap_or(FRAC_PI_2))
                .axis(rest.rotation * door.axis.unwrap_or(UP)),
        };
        motion.speed = door.seconds.map_or(motion.speed, f32::recip);
        let mut part = PartSpec::new(LEAF, motion);
        part.label = Some(door.label.unwrap_or_else(|| "prompt.door".to_owned()));
        part.t0 = u8::from(door.open == Some(true)).into();
        part.lock = door.key.map(|key| LockSpec::new().key(key));
        part.stops = Some(true);
        let bounds = self.bounds(object, &rest.matrix(), &Mat4::identity());
        let bounds = bounds.context("a door needs a size; give it or a child a mesh or a model")?;
        spec.colliders.push(fit(&mut part, bounds));
        spec.parts.push(part);
        Ok(())
    }

    fn add_lamp(
        &mut self,
        spec: &mut ObjectSpec,
        data: &Data,
        object: &mut Object,
        rest: &Transform,
    ) -> Result {
        let lamp: Lamp = data.to()?;
        let lights = self.take_lights(object, &rest.matrix(), &Mat4::identity())?;
        let first = lights.first().context("a lamp needs a light; give it or a child a Light")?;
        let bounds = self.bounds(object, &rest.matrix(), &Mat4::identity());
        let mut device = DeviceSpec::new(LAMP, DeviceKind::Lamp);
        device.aim = Some(bounds.map_or(first.pos, |it| it.center()));
        (device.on, device.watts) = (lamp.on.unwrap_or(true), lamp.watts.unwrap_or(0.0));
        (device.electric, device.circuit) = (lamp.circuit.is_some(), lamp.circuit);
        device.label = lamp.label;
        spec.devices.push(device);
        spec.lights.extend(lights);
        Ok(())
    }

    /// The lamps are filled in as it is spawned, when they have their ids.
    fn add_switch(
        &mut self,
        spec: &mut ObjectSpec,
        data: &Data,
        object: &Object,
        rest: &Transform,
    ) -> Result {
        let Switch { lamps, label } = data.to()?;
        lamps.first().context("it switches nothing; name a lamp")?;
        let mut switch = SwitchSpec::new("switch");
        switch.label = label;
        spec.switches.push(switch);
        if let Some(bounds) = self.bounds(object, &rest.matrix(), &Mat4::identity()) {
            spec.colliders.push(solid("switch", bounds));
        }
        Ok(())
    }

    /// The box around an object's own look, placed by `own`, and its children's, under `frame`.
    fn bounds(&mut self, object: &Object, own: &Mat4, frame: &Mat4) -> Option<Aabb> {
        let data = |name| object.part(self.catalog.find(name)).map(|part| &*part.data);
        let mesh = data(MESH).and_then(|it| Some(it.to::<Mesh>().ok()?.geometry.bounds()));
        let model = data(MODEL).and_then(|it| Some(it.to::<ModelInstance>().ok()?.bounds()));
        let path = data(MODEL).and_then(|it| it.get("model")?.text());
        self.watched.extend(path.map(|path| split(path).0.to_owned()));
        let own =
            mesh.into_iter().chain(model).filter(|it| !it.is_empty()).map(|it| it.transformed(own));
        let below = object.below.iter().filter_map(|child| {
            let matrix = frame * child.pose.transform().matrix();
            self.bounds(child, &matrix, &matrix)
        });
        own.chain(below).reduce(|all, it| all.union(&it))
    }

    /// Takes the lights off an object and all under it. The matrices are as for [`Self::bounds`].
    fn take_lights(&self, object: &mut Object, own: &Mat4, frame: &Mat4) -> Result<Vec<LightSpec>> {
        let (entry, mut lights) = (self.catalog.find(LIGHT), Vec::new());
        for part in object.parts.extract_if(.., |part| Some(part.entry) == entry) {
            lights.push(light_spec(&part.data.to()?, own));
        }
        for child in &mut object.below {
            let matrix = frame * child.pose.transform().matrix();
            lights.extend(self.take_lights(Arc::make_mut(child), &matrix, &matrix)?);
        }
        Ok(lights)
    }
}

/// Leaves an object level and unscaled in the scene, with its children where they were. Returns
/// the tilt and the scale that were taken off it.
fn stand_upright(object: &mut Object, above: &Mat4) -> Result<Transform> {
    let is_near = |a: &Mat4, b: &Mat4| (a - b).amax() <= 1e-4 * a.amax().max(1.0);
    let exactly = |matrix: Mat4| {
        let found =
            Some(Transform::from_matrix(&matrix)).filter(|it| is_near(&matrix, &it.matrix()));
        found.context("an uneven scale shears it or a child; apply the scale (in Blender, Ctrl+A)")
    };
    let matrix = above * object.pose.transform().matrix();
    let yaw = Transform::from_matrix(&matrix).euler().yaw;
    let upright = Transform::at(matrix.position()).with_rotation(Euler::new(0.0, yaw, 0.0));
    let rest = upright.inverse().matrix() * matrix;
    if is_near(&rest, &Mat4::identity()) {
        return Ok(Transform::IDENTITY);
    }
    let inverse = above.try_inverse().context("it is under something that is scaled to nothing")?;
    object.pose = exactly(inverse * upright.matrix())?.into();
    for child in &mut object.below {
        let pose = exactly(rest * child.pose.transform().matrix())?;
        Arc::make_mut(child).pose = pose.into();
    }
    exactly(rest)
}

fn solid(id: &str, bounds: Aabb) -> ColliderSpec {
    ColliderSpec::new(id, bounds.center(), bounds.half_size().sup(&Vec3::repeat(THINNEST)))
}

/// Gives a part its bounds, and returns a collider of that size that moves with it.
fn fit(part: &mut PartSpec, bounds: Aabb) -> ColliderSpec {
    let collider = solid(&format!("fitted.{}", part.id), bounds).part(&part.id);
    let (min, max) = (collider.center - collider.half, collider.center + collider.half);
    part.bounds = Some([min.x, min.y, min.z, max.x, max.y, max.z]);
    collider
}

fn light_spec(light: &Light, matrix: &Mat4) -> LightSpec {
    let tint = |color: Color| Tint(u32::from_be_bytes(color.to_rgba8()) >> 8);
    let mut spec = LightSpec::new().source(LAMP);
    spec.kind = match light.kind {
        LightKind::Ambient => LightSpecKind::Ambient,
        LightKind::Hemisphere => LightSpecKind::Hemisphere,
        LightKind::Directional => LightSpecKind::Directional,
        LightKind::Spot => LightSpecKind::Spot,
        _ => LightSpecKind::Point,
    };
    (spec.pos, spec.dir) = (matrix.position(), Transform::from_matrix(matrix).forward());
    (spec.color, spec.ground) = (tint(light.color), Some(tint(light.ground)));
    (spec.intensity, spec.shadow) = (light.intensity, light.cast_shadow);
    (spec.angle, spec.penumbra) = (light.angle.clamp(0.01, 1.57), light.penumbra);
    spec.range = Some(light.distance).filter(|&range| range > 0.0);
    spec
}
