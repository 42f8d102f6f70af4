//! The sounds of interactive objects: those that their packs name, and defaults for the rest.

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{
    BurnerSpec, DeviceKind, DeviceSpec, FixtureKind, FixtureSpec, FuelKind, InteractEvent,
    InteractMessage, KeypadSpec, MotionKind, ObjectKey, PartSpec, PlacedObject, SoundLoop,
    SoundsSpec, SwitchSpec,
};
use playhouse_math::{UP, Vec3};

use super::looping::LoopingSound;
use super::playback::Anchor;
use super::services::SoundExt;
use super::synth::Sfx;
use crate::interact::Collected;
use crate::{InteractExt, Interactive};

/// The metres within which a thing in a room is at full volume, and beyond which it is silent.
const NEAR: f32 = 1.5;
const FAR: f32 = 20.0;
/// An appliance that draws more watts than this has a motor that is heard.
const QUIET_WATTS: f32 = 300.0;

pub(super) struct ObjectLoop {
    pub sound: LoopingSound,
    pub anchor: Anchor,
}

/// A default that plays once: the preset, its volume, its pitch, and where in its object it is.
struct Noise(Sfx, f32, f32, Vec3);

/// Turns the objects' events into sounds from now on.
pub(super) fn listen(world: &mut World, defaults: bool) {
    world.on(play_named);
    if defaults {
        world.on(play_default);
        world.on(|world, _: &Collected| world.play(Sfx::Pickup).map(drop));
    }
}

/// The near and far distances of a sound whose pack gives only the far one, if that.
fn reach(range: Option<f32>) -> (f32, f32) {
    let far = range.unwrap_or(FAR).clamp(1.0, 1e6);
    (far * NEAR / FAR, far)
}

/// A point of the world, as a part of an object.
fn anchor_at(world: &World, object: impl ObjectKey, point: Vec3) -> Anchor {
    let on_object = world.interactables().get(object).and_then(|object| {
        let entity = world.interactive(object.handle()).ok()?;
        Some(Anchor::Object(entity, object.placement().to_local(point)))
    });
    on_object.unwrap_or(Anchor::Point(point))
}

fn play_named(world: &mut World, event: &InteractEvent) -> Result {
    let InteractEvent::Sound { object, sound, pos, volume, range } = event else { return Ok(()) };
    let anchor = match (object, *pos) {
        (Some(object), Some(point)) => anchor_at(world, object, point),
        (_, point) => point.map_or(Anchor::Nowhere, Anchor::Point),
    };
    let (near, far) = reach(*range);
    world.play(sound)?.anchored(anchor).volume(*volume).range(near, far);
    Ok(())
}

fn play_default(world: &mut World, event: &InteractEvent) -> Result {
    let object = event.object().and_then(|id| world.interactables().get(id));
    let noise = object.and_then(|object| Some((object.handle(), noise_of(world, object, event)?)));
    match (event, noise) {
        (_, Some((object, Noise(preset, volume, pitch, at)))) => {
            let Ok(entity) = world.interactive(object) else { return Ok(()) };
            let sound = world.play(preset)?.anchored(Anchor::Object(entity, at));
            sound.volume(volume).pitch(pitch).vary_pitch(0.05).range(NEAR, FAR);
        }
        (InteractEvent::Explosion { pos, .. }, _) => {
            world.play(Sfx::Explosion)?.at(*pos).volume(2.0).range(10.0, 200.0);
        }
        (
            InteractEvent::Message { key: InteractMessage::Locked | InteractMessage::Full, .. },
            _,
        ) => {
            world.play(Sfx::Denied)?.volume(0.4);
        }
        _ => {}
    }
    Ok(())
}

/// A member whose pack gives it `sounds` has those alone.
fn unless_named<T>(sounds: &Option<SoundsSpec>, default: Option<T>) -> Option<T> {
    default.filter(|_| sounds.is_none())
}

fn noise_of(world: &World, object: &PlacedObject, event: &InteractEvent) -> Option<Noise> {
    let (sim, handle, middle) = (world.interactables(), object.handle(), UP * 0.5);
    // A member that moves a part of its own is heard through that.
    let click =
        |part: &Option<String>, at| part.is_none().then_some(Noise(Sfx::Switch, 0.6, 1.0, at));
    match event {
        InteractEvent::Part { part, t, target, .. } => {
            let spec = sim.member::<PartSpec>((handle, part)).ok()?;
            unless_named(&spec.sounds, part_noise(object, spec, *t, *target))
        }
        InteractEvent::Lock { part, .. } => {
            let spec = sim.member::<PartSpec>((handle, part)).ok()?;
            unless_named(
                &spec.sounds,
                Some(Noise(Sfx::Switch, 1.0, 0.55, spec.aim.unwrap_or(spec.pivot))),
            )
        }
        InteractEvent::Keypad { keypad, accepted, .. } => {
            let spec = sim.member::<KeypadSpec>((handle, keypad)).ok()?;
            let preset = if *accepted { Sfx::Confirm } else { Sfx::Denied };
            unless_named(&spec.sounds, Some(Noise(preset, 0.7, 1.0, spec.pos)))
        }
        InteractEvent::Switch { switch, .. } => {
            let spec = sim.member::<SwitchSpec>((handle, switch)).ok()?;
            unless_named(&spec.sounds, click(&spec.part, middle))
        }
        InteractEvent::Device { device, .. } => {
            let spec = sim.member::<DeviceSpec>((handle, device)).ok()?;
            let own_button = format!("device.{device}");
            let has_button = object.interactions().iter().any(|it| it.id == own_button);
            unless_named(
                &spec.sounds,
                click(&spec.part, spec.aim.unwrap_or(middle)).filter(|_| has_button),
            )
        }
        InteractEvent::Burner { burner, lit, .. } => {
            let spec = sim.member::<BurnerSpec>((handle, burner)).ok()?;
            let (preset, volume, pitch) =
                if *lit { (Sfx::Ignite, 1.0, 1.0) } else { (Sfx::Whoosh, 0.3, 0.6) };
            unless_named(&spec.sounds, Some(Noise(preset, volume, pitch, spec.pos)))
        }
        InteractEvent::Fixture { fixture, flowing, .. } => {
            let spec = sim.member::<FixtureSpec>((handle, fixture)).ok()?;
            let flushes = spec.kind == FixtureKind::Flush && *flowing;
            unless_named(&spec.sounds, flushes.then_some(Noise(Sfx::Flush, 1.0, 1.0, spec.outlet)))
        }
        InteractEvent::Pickup { .. } => Some(Noise(Sfx::Pickup, 0.7, 1.0, middle)),
        InteractEvent::Seat { seated, .. } => {
            Some(Noise(Sfx::Creak, 0.8, if *seated { 1.0 } else { 1.2 }, middle))
        }
        InteractEvent::Damage { destroyed: true, .. } => Some(Noise(Sfx::Break, 1.0, 1.0, middle)),
        InteractEvent::Damage { target, hp, .. } => {
            let is_hurt = object.spec().damage.iter().any(|it| it.target == *target && *hp < it.hp);
            is_hurt.then_some(Noise(Sfx::Hit, 0.7, 1.0, middle))
        }
        _ => None,
    }
}

fn part_noise(object: &PlacedObject, part: &PartSpec, t: f32, target: f32) -> Option<Noise> {
    let at = part.aim.map_or(part.pivot, |aim| part.carry(t, aim));
    let is_furniture = !object.spec().containers.is_empty() || !object.spec().fixtures.is_empty();
    let (volume, pitch) = if is_furniture { (0.55, 1.35) } else { (1.0, 1.0) };
    let (starts, shuts) = (t != target, t == 0.0 && target == 0.0);
    match part.motion.kind {
        MotionKind::Hinge | MotionKind::Slide if shuts => {
            Some(Noise(Sfx::DoorClose, volume, pitch, at))
        }
        _ if !starts => None,
        MotionKind::Hinge if target > t => Some(Noise(Sfx::DoorOpen, volume, pitch, at)),
        MotionKind::Hinge => Some(Noise(Sfx::Whoosh, 0.2 * volume, 0.5 * pitch, at)),
        MotionKind::Slide => Some(Noise(Sfx::Slide, 1.0, pitch, at)),
        MotionKind::Rocker => Some(Noise(Sfx::Switch, 0.7, 1.0, at)),
        MotionKind::Knob => Some(Noise(Sfx::Switch, 0.5, 0.6, at)),
        _ => Some(Noise(Sfx::Slide, 0.5, 1.8, at)),
    }
}

/// The default loops of what runs, burns and flows in the object of `entity`.
pub(super) fn default_loops(world: &World, entity: Entity) -> Vec<ObjectLoop> {
    let sim = world.interactables();
    let handle = world.try_get::<Interactive>(entity).and_then(Interactive::handle);
    let Some(object) = handle.and_then(|it| sim.get(it)).filter(|_| world.is_enabled(entity))
    else {
        return Vec::new();
    };
    let (handle, spec) = (object.handle(), object.spec());
    let devices = spec.devices.iter().enumerate().filter_map(|(nth, device)| {
        let (preset, volume) = match device.kind {
            DeviceKind::Appliance if device.watts <= QUIET_WATTS => (Sfx::Hum, 0.3),
            DeviceKind::Appliance | DeviceKind::Pump => (Sfx::Motor, 0.6),
            DeviceKind::Screen => (Sfx::Static, 0.9),
            _ => return None,
        };
        let at = device.aim.unwrap_or(UP * 0.5);
        unless_named(
            &device.sounds,
            sim.is_running((handle, nth)).ok()?.then_some((preset, volume, at)),
        )
    });
    let burners = spec.burners.iter().enumerate().filter_map(|(nth, burner)| {
        let fuel = sim.fuel_of((handle, nth)).ok()?.and_then(|fuel| sim.member(fuel).ok());
        let is_gas = fuel.is_some_and(|fuel| fuel.kind == FuelKind::Gas);
        let preset = if is_gas { Sfx::Hiss } else { Sfx::Fire };
        unless_named(
            &burner.sounds,
            sim.is_lit((handle, nth)).ok()?.then_some((preset, 0.8, burner.pos)),
        )
    });
    let fixtures = spec.fixtures.iter().enumerate().filter_map(|(nth, fixture)| {
        let preset = match fixture.kind {
            FixtureKind::Flush => return None,
            FixtureKind::Shower => Sfx::Shower,
            _ => Sfx::Water,
        };
        let flows = sim.is_flowing((handle, nth)).ok()?;
        unless_named(&fixture.sounds, flows.then_some((preset, 0.9, fixture.outlet)))
    });
    let as_loop = |(preset, volume, at)| ObjectLoop {
        sound: LoopingSound::new(preset).volume(volume).range(NEAR, FAR).fade(0.25),
        anchor: Anchor::Object(entity, at),
    };
    devices.chain(burners).chain(fixtures).map(as_loop).collect()
}

/// The loops that packs name, of all that is running.
pub(super) fn pack_loops(world: &World) -> Vec<ObjectLoop> {
    let as_loop = |it: SoundLoop| {
        let (anchor, (near, far)) = (anchor_at(world, it.object, it.position), reach(it.range));
        ObjectLoop { sound: LoopingSound::new(it.sound).volume(it.volume).range(near, far), anchor }
    };
    let loops = world.interactables().sound_loops().into_iter().map(as_loop);
    loops.filter(|it| it.anchor.object().is_none_or(|entity| world.is_enabled(entity))).collect()
}
