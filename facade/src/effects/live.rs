//! The effects that are under way. They are followed after every frame, drawn or not, so that a
//! picture does not depend on which others were drawn.

use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;

use playhouse_components::World;
use playhouse_kernel::{CueReader, Kernel};
use playhouse_math::{Rng, Transform, Vec3};
use playhouse_render::effects::{ParticleStream, Particles, Shake, Trail};

use super::sources::{SPARE_SECONDS, Sources};
use crate::GameExt;

/// The most bursts, and shakes, that are kept. Beyond that the oldest end early.
const MOST_KEPT: usize = 8192;

/// Particles that left one place together, from [`Engine::bursts`](crate::Engine::bursts).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// What they are.
    pub particles: Particles,
    /// How many.
    pub count: u32,
    /// Where they left from, in the world.
    pub transform: Transform,
}

/// Each with the level's time.
pub(super) enum EffectCue {
    Burst(Box<Burst>, f64),
    Shake(Shake, Vec3, f64),
    LevelClosed,
}

/// A frame that is simulated again may put things a little elsewhere, and last another time. Its
/// effects have still been seen, so neither counts. The closing of a level is always news.
impl PartialEq for EffectCue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Burst(one, _), Self::Burst(other, _)) => {
                one.count == other.count && one.particles == other.particles
            }
            (Self::Shake(one, ..), Self::Shake(other, ..)) => one == other,
            _ => false,
        }
    }
}

/// Something that happens once.
pub(super) struct Started<T> {
    pub what: T,
    pub seed: u64,
    frame: u64,
    time: f64,
    seconds: f32,
}

/// Those that have started and not long ended, from the oldest.
pub(super) struct Recent<T>(VecDeque<Started<T>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Recent<T> {
    fn start(&mut self, what: T, place: Vec3, (frame, time): (u64, f64), seconds: f32) {
        let earlier = self.0.back().filter(|last| last.frame == frame);
        let mix = |seed: u64, bits: u32| Rng::new(seed).next_u64() ^ u64::from(bits);
        let seed =
            place.iter().map(|it| it.to_bits()).fold(earlier.map_or(frame, |it| it.seed), mix);
        if self.0.len() == MOST_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Started { what, seed, frame, time, seconds });
    }

    /// One whose frame has come long before its time belongs to another level.
    fn forget_ended(&mut self, frame: u64, now: f64) {
        self.0.retain(|it| {
            let kept = -SPARE_SECONDS..f64::from(it.seconds) + SPARE_SECONDS;
            it.frame > frame || kept.contains(&(now - it.time))
        });
    }

    /// Keeps only those of the level that opened in `frame`, which may have done so before a rewind.
    fn forget_before_level(&mut self, frame: u64) {
        self.0.retain(|it| it.frame > frame || it.frame == frame && it.time == 0.0);
    }

    /// Those that are under way, each with its age. One that a rewind has undone waits for its frame.
    pub fn now(&self, world: &World) -> impl Iterator<Item = (&Started<T>, f32)> {
        let (frame, now) = (world.time().frame(), world.time().elapsed());
        let aged = self.0.iter().map(move |it| (it, (now - it.time) as f32));
        aged.filter(move |(it, age)| it.frame <= frame && (0.0..it.seconds).contains(age))
    }
}

/// A service of the kernel.
#[derive(Default)]
pub(super) struct Live {
    cues: CueReader<EffectCue>,
    games_loaded: u64,
    /// The frame in which the level opened, if that is known.
    opened: u64,
    /// Whether a frame has been followed since the level opened or the game was loaded. Streams
    /// that are there before then have always been.
    pub begun: bool,
    pub bursts: Recent<Burst>,
    pub shakes: Recent<(Shake, Vec3)>,
    pub streams: Sources<ParticleStream>,
    pub trails: Sources<Trail>,
}

impl Live {
    /// An engine's effects, with all that has been cued so far.
    pub fn of(kernel: &Kernel) -> RefMut<'_, Self> {
        let live = kernel.service::<RefCell<Self>>().expect("every engine has the effects plugin");
        let mut live = live.borrow_mut();
        if std::mem::replace(&mut live.games_loaded, kernel.games_loaded()) != kernel.games_loaded()
        {
            (live.bursts, live.shakes) = Default::default();
            live.begin_level(0);
        }
        for cue in live.cues.read(kernel.cues()) {
            match cue.value {
                EffectCue::Burst(burst, time) => {
                    let (place, life) = (burst.transform.position, burst.particles.longest_life());
                    live.bursts.start((**burst).clone(), place, (cue.frame, *time), life);
                }
                &EffectCue::Shake(shake, place, time) => {
                    live.shakes.start((shake, place), place, (cue.frame, time), shake.seconds);
                }
                EffectCue::LevelClosed => {
                    live.bursts.forget_before_level(cue.frame);
                    live.shakes.forget_before_level(cue.frame);
                    live.begin_level(cue.frame);
                }
            }
        }
        // A rewind has gone back to an earlier level.
        if kernel.world().time().frame() < live.opened {
            live.begin_level(0);
        }
        live
    }

    fn begin_level(&mut self, opened: u64) {
        (self.begun, self.streams, self.trails) = Default::default();
        self.opened = opened;
    }

    /// Comes after each frame.
    pub fn follow(&mut self, world: &World) {
        let (now, begun) = (world.time().elapsed(), std::mem::replace(&mut self.begun, true));
        self.bursts.forget_ended(world.time().frame(), now);
        self.shakes.forget_ended(world.time().frame(), now);
        self.streams.follow(world, begun);
        self.trails.follow(world, begun);
    }
}

pub(crate) fn bursts(kernel: &Kernel) -> Vec<Burst> {
    let live = Live::of(kernel);
    live.bursts.now(kernel.world()).map(|(it, _)| it.what.clone()).collect()
}

pub(crate) fn shakes(kernel: &Kernel) -> Vec<Shake> {
    let live = Live::of(kernel);
    live.shakes.now(kernel.world()).map(|(it, _)| it.what.0).collect()
}
