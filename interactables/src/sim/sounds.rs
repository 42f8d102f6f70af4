//! When and where members make their sounds.

use std::collections::BTreeSet;

use playhouse_math::Vec3;

use super::blueprint::{body_aim, find, part_aim};
use super::{Interactables, Key};
use crate::handle::Listed;
use crate::*;

/// A sound that repeats for as long as something moves or works.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SoundLoop {
    /// The object that makes it.
    pub object: ObjectHandle,
    /// What tells it from other loops from frame to frame, such as `fridge:device.motor`.
    pub id: String,
    /// Its name or path.
    pub sound: String,
    /// Where it is in the world.
    pub position: Vec3,
    /// A factor on its loudness.
    pub volume: f32,
    /// Metres at which it has faded out, if the pack says.
    pub range: Option<f32>,
}

/// A member with `sounds`.
pub(crate) trait Audible: Listed {
    /// The JSON names of the moments that it has.
    const MOMENTS: &'static [&'static str];
    fn sounds(&self) -> Option<&SoundsSpec>;
    fn position(&self, object: &PlacedObject) -> Vec3;
}

macro_rules! audible {
    ($($type:ident $moments:expr, |$it:ident, $object:ident| $position:expr;)*) => {$(
        impl Audible for $type {
            const MOMENTS: &'static [&'static str] = &$moments;

            fn sounds(&self) -> Option<&SoundsSpec> {
                self.sounds.as_ref()
            }

            fn position(&self, $object: &PlacedObject) -> Vec3 {
                let $it = self;
                $position
            }
        }
    )*};
}

audible! {
    PartSpec ["open", "close", "opened", "closed", "locked", "unlock", "loop"],
        |part, object| object.locate(part_aim(object.spec(), part), &Some(part.id.clone()));
    DeviceSpec ["on", "off", "loop"],
        |device, object| object.locate(device.aim.unwrap_or_else(|| body_aim(object.spec())), &None);
    SwitchSpec ["on", "off"], |switch, object| {
        let rocker = switch.part.as_ref().and_then(|id| find::<PartSpec>(object.spec(), id));
        rocker.map_or_else(|| body_position(object), |part| part.position(object))
    };
    BurnerSpec ["on", "off", "loop"], |burner, object| object.locate(burner.pos, &None);
    FixtureSpec ["on", "off", "loop"], |fixture, object| object.locate(fixture.outlet, &None);
    KeypadSpec ["press", "accept", "reject"], |keypad, object| object.locate(keypad.pos, &keypad.part);
}

pub(super) fn body_position(object: &PlacedObject) -> Vec3 {
    object.placement.to_world(body_aim(object.spec()))
}

impl Interactables {
    /// The loops of the parts that move, the devices that run, the burners that burn and the
    /// fixtures that flow. Other sounds are [events](InteractEvent::Sound).
    pub fn sound_loops(&self) -> Vec<SoundLoop> {
        let index = &self.index;
        let parts = self.that_may_loop(&index.moving).filter(|&key| !self.part(key).latch.blocked);
        let devices = self.that_may_loop(&index.devices_on).filter(|&key| self.device(key).running);
        let burners = self.that_may_loop(&index.burning).filter(|&key| self.burner(key).lit);
        let fixtures =
            self.that_may_loop(&index.fixtures_on).filter(|&key| self.fixture(key).flowing);
        (parts.filter_map(|key| self.loop_of::<PartSpec>(key)))
            .chain(devices.filter_map(|key| self.loop_of::<DeviceSpec>(key)))
            .chain(burners.filter_map(|key| self.loop_of::<BurnerSpec>(key)))
            .chain(fixtures.filter_map(|key| self.loop_of::<FixtureSpec>(key)))
            .collect()
    }

    /// Those of `members` whose objects name a loop, in order. It skips from one set to the other, so
    /// that neither silent lamps that are on nor fridges that are off cost anything.
    fn that_may_loop<'a>(&'a self, members: &'a BTreeSet<Key>) -> impl Iterator<Item = Key> {
        let from = |mut member: Key| loop {
            let object = *self.index.with_loops.range(member.at(0)..).next()?;
            if object == member.at(0) {
                return Some(member);
            }
            member = *members.range(object..).next()?;
        };
        let after = move |key: &Key| from(*members.range(key.at(key.index() + 1)..).next()?);
        std::iter::successors(members.first().and_then(|&first| from(first)), after)
    }

    fn loop_of<M: Audible>(&self, key: Key) -> Option<SoundLoop> {
        let (object, member) = (&self.objects[key], self.spec::<M>(key));
        let sounds = member.sounds()?;
        Some(SoundLoop {
            sound: sounds.looping.clone()?,
            object: object.handle,
            id: format!("{}:{}.{}", object.id, M::KIND, member.id()),
            position: member.position(object),
            volume: sounds.volume,
            range: sounds.range,
        })
    }

    /// Queues a member's sound for a moment, if it has one.
    pub(super) fn sound<M: Audible>(
        &mut self,
        key: Key,
        moment: impl FnOnce(&SoundsSpec) -> &Option<String>,
    ) {
        let (object, member) = (&self.objects[key], self.spec::<M>(key));
        let Some(sounds) = member.sounds() else { return };
        let event = moment(sounds).clone().map(|sound| InteractEvent::Sound {
            object: Some(object.id.clone()),
            sound,
            pos: Some(member.position(object)),
            volume: sounds.volume,
            range: sounds.range,
        });
        self.events.extend(event);
    }

    /// The sound of starting or of stopping.
    pub(super) fn sound_of_turning<M: Audible>(&mut self, key: Key, on: bool) {
        self.sound::<M>(key, |sounds| if on { &sounds.on } else { &sounds.off });
    }
}
