//! Noises as part of the game's state, and those who hear them.

use std::sync::Arc;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::{Failures, InWorld};
use playhouse_math::__sort::CompactSort;
use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use super::walls::{head, line, walls};
use crate::gameplay::object_of;
use crate::motion::check::{check_amount, check_vector};
use crate::objects::nearby::{Nearby, Spot, flat, origin};
use crate::objects::{busy, each_of, is_switched_on, travel, with_cache};
use crate::{CollisionExt, Component, EngineError, GameExt};

/// The most that a listener's `sensitivity` may be.
const KEENEST: f32 = 100.0;

/// Something for a [`Hearing`] to hear, made with [`make_noise`](NoiseExt::make_noise). It plays
/// no sound: a noise is what the game's people notice, whatever the player's speakers do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    name: Arc<str>,
    range: f32,
    position: Option<Vec3>,
    source: Option<Entity>,
}

impl Noise {
    /// The most noises in one frame.
    pub const MAX_PER_FRAME: usize = 65_536;

    /// A noise that carries `range` metres through open air.
    pub fn new(name: &str, range: f32) -> Self {
        Self { name: name.into(), range, position: None, source: None }
    }

    /// Makes it at a point of the world. Default: where the actor that makes it is.
    #[must_use]
    pub fn at(self, position: Vec3) -> Self {
        Self { position: Some(position), ..self }
    }
}

/// The noises that have been made since listeners last listened. It is absent while there are none.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Noises(Vec<Noise>);

/// Makes noises, on a [`World`] or from an [`Actor`](playhouse_components::Actor).
pub trait NoiseExt: InWorld {
    /// Makes a noise, which listeners hear when everything has moved. An actor does not hear its own.
    ///
    /// # Errors
    /// If a number is out of range, the world's noise has no [place](Noise::at), or this frame has
    /// had [`Noise::MAX_PER_FRAME`].
    fn make_noise(&mut self, noise: Noise) -> Result {
        let (subject, world, name) = (self.subject(), self.game_mut(), &noise.name);
        let position = match (noise.position, subject) {
            (Some(position), _) => position,
            (None, Some(actor)) => travel::position(world, actor)?,
            (None, None) => {
                return Err(
                    format!("the noise {name:?} has no place; give it one with `at`").into()
                );
            }
        };
        check_amount("the range of the noise", noise.range)?;
        check_vector("the place of the noise", position)?;
        // A game with nobody to hear keeps no noises, so they leave no trace in its state.
        if world.count::<Hearing>() == 0 {
            return Ok(());
        }
        let source = subject.map(|it| object_of(world, it));
        let Noises(noises) = world.resource_or_default();
        if noises.len() >= Noise::MAX_PER_FRAME {
            let most = Noise::MAX_PER_FRAME;
            return Err(
                format!("the noise {name:?} is one of over {most} in a frame; make fewer").into()
            );
        }
        noises.push(Noise { position: Some(position), source, ..noise });
        Ok(())
    }
}

impl<T: InWorld> NoiseExt for T {}

/// Emits [`Heard`] at its object for each [`Noise`] that reaches it, and remembers the latest.
///
/// Each solid collider in between shortens a noise's range, unless it ignores the channel
/// [`Hearing::CHANNEL`]. The player's controllers make noise as they step and land.
///
/// ```
/// use playhouse::{gameplay::*, prelude::*};
///
/// let level = |world: &mut World| world.spawn((Hearing::default(), "guard")).map(drop);
/// let mut engine = Engine::builder().level("hall", level).headless()?;
/// engine.world_mut().make_noise(Noise::new("vase", 12.0).at(vec3(9.0, 0.0, 0.0)))?;
/// engine.advance(1)?;
/// let ears = engine.world().get::<Hearing>(engine.world().tagged("guard")[0])?;
/// assert!(ears.last_heard().is_some_and(|it| it.is("vase") && it.loudness == 0.25));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Hearing", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct Hearing {
    /// Multiplies the range of each noise, by up to 100. Default: 1.
    pub sensitivity: f32,
    /// The share of a noise's range that is left after each wall, from 0 to 1. Default: 0.5.
    pub through_walls: f32,
    #[component(skip)]
    last_heard: Option<Heard>,
}

/// The event that a [`Hearing`] emits, and its memory of a noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heard {
    /// Where the noise was made, in world space.
    pub position: Vec3,
    /// The object that made it, if one did.
    pub source: Option<Entity>,
    /// From 1 right beside the noise to 0 at the edge of hearing.
    pub loudness: f32,
    /// When, by [`Time::elapsed`](crate::Time::elapsed).
    pub time: f64,
    name: Arc<str>,
}

impl Heard {
    /// The name of the noise.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the noise has this name.
    pub fn is(&self, name: &str) -> bool {
        *self.name == *name
    }
}

impl Default for Hearing {
    fn default() -> Self {
        Self { sensitivity: 1.0, through_walls: 0.5, last_heard: None }
    }
}

impl Hearing {
    /// The collision channel on which it looks for walls.
    pub const CHANNEL: &'static str = "noise";

    /// Multiplies the range of each noise.
    #[must_use]
    pub fn sensitivity(self, sensitivity: f32) -> Self {
        Self { sensitivity, ..self }
    }

    /// Sets the share of a noise's range that is left after each wall.
    #[must_use]
    pub fn through_walls(self, through_walls: f32) -> Self {
        Self { through_walls, ..self }
    }

    /// The latest noise that it heard. Of several at once, the loudest.
    pub fn last_heard(&self) -> Option<&Heard> {
        self.last_heard.as_ref()
    }

    /// Forgets that noise.
    pub fn forget(&mut self) {
        self.last_heard = None;
    }

    fn validate(&self) -> Result {
        for (what, value, most) in [
            ("the hearing's sensitivity", self.sensitivity, KEENEST),
            ("the hearing's through_walls", self.through_walls, 1.0),
        ] {
            if !(0.0..=most).contains(&value) {
                return Err(
                    EngineError::setting(what, format!("is {value}; use 0 to {most}")).into()
                );
            }
        }
        Ok(())
    }

    pub(super) fn summary(&self) -> String {
        self.last_heard
            .as_ref()
            .map_or("heard nothing".to_owned(), |it| format!("heard {}", it.name))
    }
}

/// What the hearing of `holder` makes of `noise`, if it reaches it.
fn hear(world: &World, holder: Entity, noise: &Noise) -> Option<Heard> {
    let (hearing, object) = (world.try_get::<Hearing>(holder)?, object_of(world, holder));
    let (ear, position) = (head(world, holder)?, noise.position?);
    let (distance, mut range) = (ear.metric_distance(&position), noise.range * hearing.sensitivity);
    if noise.source == Some(object) || distance >= range {
        return None;
    }
    let (ray, length) = line(position, ear);
    let walls = walls(world, Hearing::CHANNEL, [Some(object), noise.source]);
    // A noise made inside a thing is that thing's own, and is not behind it.
    for _ in world.raycast_all(ray, length, &walls).iter().filter(|hit| hit.distance > 0.0) {
        range *= hearing.through_walls;
    }
    (distance < range).then(|| Heard {
        position,
        source: noise.source,
        loudness: 1.0 - distance / range,
        time: world.time().elapsed(),
        name: noise.name.clone(),
    })
}

pub(super) fn update(world: &mut World) -> Result {
    // In a pause, noises wait for the game to go on.
    if world.is_game_paused() {
        return Ok(());
    }
    let Some(Noises(noises)) = world.remove_resource() else { return Ok(()) };
    let mut failures = Failures::default();
    let mistaken = busy(world, |world, it, hearing: &Hearing| {
        is_switched_on::<Hearing>(world, it) && hearing.validate().is_err()
    });
    failures.note(each_of::<Hearing>(world, mistaken, |world, it| {
        world.get::<Hearing>(it)?.validate()
    }));

    let mut heard = Vec::new();
    with_cache(world, |world, listeners: &mut Nearby<Hearing, 16>| {
        // The ears of a character are straight above it.
        listeners.catch_up(world, |it, hearing, matrix| {
            let spot = Spot { point: flat(origin(matrix)), reach: hearing.sensitivity };
            (is_switched_on::<Hearing>(world, it) && hearing.validate().is_ok()).then_some(spot)
        });
        for noise in &noises {
            let range = noise.range * listeners.furthest();
            let near = noise.position.into_iter().flat_map(|at| listeners.around(flat(at), range));
            heard.extend(near.filter_map(|it| Some((it, hear(world, it, noise)?))));
        }
    });
    // The loudest comes last, so it is the one that is remembered, and that a handler ends up acting on.
    heard.compact_sort_by(|(a, one), (b, other)| {
        a.cmp(b).then(one.loudness.total_cmp(&other.loudness))
    });
    for (holder, event) in heard {
        let (object, alive) = (object_of(world, holder), world.is_alive(holder));
        if let Some(hearing) = world.try_get_mut::<Hearing>(holder).filter(|_| alive) {
            hearing.last_heard = Some(event.clone());
            failures.note(world.emit_at(object, event));
        }
    }
    failures.finish()
}
