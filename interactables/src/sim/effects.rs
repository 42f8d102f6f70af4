//! What there is to draw besides the objects: emitters, glows and mirrors.

use std::collections::BTreeSet;

use playhouse_math::Vec3;

use super::fuel::SMOKE_SECONDS;
use super::{Interactables, Key};
use crate::error::Result;
use crate::format::suggestion;
use crate::*;

/// An emitter that is giving something off, in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ActiveEmitter {
    /// The emitter.
    pub emitter: MemberHandle<EmitterSpec>,
    /// What it gives off.
    pub kind: EmitterKind,
    /// Where it starts.
    pub position: Vec3,
    /// Which way it goes, as a unit vector.
    pub direction: Vec3,
    /// About how wide it is, in metres.
    pub size: f32,
    /// How strong it is, above 0 and up to 1.
    pub intensity: f32,
    /// Metres that water falls before it lands.
    pub reach: f32,
}

/// A mirror, in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ActiveMirror {
    /// The mirror.
    pub mirror: MemberHandle<MirrorSpec>,
    /// Its middle.
    pub center: Vec3,
    /// The way it faces, as a unit vector.
    pub normal: Vec3,
    /// Its width in metres.
    pub width: f32,
    /// Its height in metres.
    pub height: f32,
}

impl Interactables {
    /// The emitters that are giving something off, in the order of their objects.
    pub fn emitters(&self) -> Vec<ActiveEmitter> {
        let index = &self.index;
        let fuels = index.burning.iter().filter_map(|&burner| self.source_of(burner));
        let busy = index.burning.iter().chain(&index.fixtures_on).chain(&index.devices_on).copied();
        let busy = busy.chain(fuels).filter(|&key| !self.objects[key].spec().emitters.is_empty());
        let objects: BTreeSet<_> = busy.map(|key| key.at(0)).collect();
        let all = objects.into_iter().flat_map(|key| self.objects[key].each::<EmitterSpec>());
        let active = all.filter_map(|(key, spec)| {
            let object = &self.objects[key];
            let intensity = self.intensity(object, &spec.source, Some(spec.kind))?;
            (intensity > 0.0).then(|| ActiveEmitter {
                emitter: object.member_handle(key),
                kind: spec.kind,
                position: object.placement.to_world(spec.pos),
                direction: rotate_y(spec.dir.normalize(), object.placement.yaw),
                size: spec.size,
                intensity,
                reach: spec.reach.unwrap_or(spec.pos.y.max(0.0)),
            })
        });
        active.collect()
    }

    /// How hard a burner, fixture, device or fuel source of an object is working, from 0 to 1:
    /// what drives a glow or a light with that `source`.
    pub fn activity(&self, object: impl ObjectKey, source: &str) -> Result<f32> {
        let object = self.object(object)?;
        self.intensity(object, source, None).ok_or_else(|| {
            let spec = object.spec();
            let ids = (spec.burners.iter().map(|burner| &burner.id))
                .chain(spec.fixtures.iter().map(|fixture| &fixture.id))
                .chain(spec.devices.iter().map(|device| &device.id))
                .chain(spec.fuels.iter().map(|fuel| &fuel.id));
            let advice = suggestion(source, ids.map(String::as_str));
            InteractError::NotFound {
                kind: "source",
                id: format!("{}:{source}", object.id),
                advice,
            }
        })
    }

    fn intensity(
        &self,
        object: &PlacedObject,
        source: &str,
        kind: Option<EmitterKind>,
    ) -> Option<f32> {
        let full_if = |on: bool| f32::from(u8::from(on));
        if let Some(burner) = object.find::<BurnerSpec>(source) {
            Some(self.fire_intensity(burner, kind))
        } else if let Some(fixture) = object.find::<FixtureSpec>(source) {
            let cold = kind == Some(EmitterKind::Steam) && self.heater_runs(fixture) == Some(false);
            Some(full_if(self.fixture(fixture).flowing && !cold))
        } else if let Some(device) = object.find::<DeviceSpec>(source) {
            Some(full_if(self.device(device).running))
        } else {
            let fuel = object.find::<FuelSpec>(source)?;
            let fed =
                self.index.burning.iter().filter(|&&burner| self.source_of(burner) == Some(fuel));
            Some(fed.map(|&burner| self.fire_intensity(burner, kind)).fold(0.0, f32::max))
        }
    }

    fn fire_intensity(&self, burner: Key, kind: Option<EmitterKind>) -> f32 {
        let state = self.burner(burner);
        let intensity = match self.source_of(burner).filter(|_| state.lit) {
            Some(fuel) => 0.35 + 0.65 * self.fuel(fuel) / self.spec::<FuelSpec>(fuel).capacity,
            None if kind == Some(EmitterKind::Smoke) => 0.6 * state.smoke / SMOKE_SECONDS,
            None => 0.0,
        };
        intensity as f32
    }

    /// The four nearest mirrors within 10 m that face the eye, nearest first.
    pub fn mirrors(&self, eye: Vec3) -> Vec<ActiveMirror> {
        self.mirrors_within(eye, 10.0, 4)
    }

    /// [`mirrors`](Self::mirrors), with a range in metres and a count of your own.
    pub fn mirrors_within(&self, eye: Vec3, range: f32, count: usize) -> Vec<ActiveMirror> {
        let near =
            self.index.mirrors.near(eye, range).into_iter().map(|key| self.place_mirror(key));
        near.filter(|mirror| (eye - mirror.center).dot(&mirror.normal) > 0.0).take(count).collect()
    }

    /// Where a mirror is, whichever way it faces.
    pub fn mirror(&self, mirror: impl MemberKey<MirrorSpec>) -> Result<ActiveMirror> {
        Ok(self.place_mirror(self.key(mirror)?))
    }

    fn place_mirror(&self, key: Key) -> ActiveMirror {
        let (object, spec) = (&self.objects[key], self.spec::<MirrorSpec>(key));
        let carried = object.carrier(&spec.part).map(|(part, t)| part.rotation(t) * spec.normal);
        ActiveMirror {
            mirror: object.member_handle(key),
            center: object.locate(spec.center, &spec.part),
            normal: rotate_y(carried.unwrap_or(spec.normal).normalize(), object.placement.yaw),
            width: spec.w,
            height: spec.h,
        }
    }
}
