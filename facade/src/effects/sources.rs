//! Where streams and trails have been. Each is kept after its object ends, until it has faded.

use std::collections::BTreeMap;

use playhouse_components::{Component, Entity, World};
use playhouse_kernel::PluginExt;
use playhouse_math::Transform;
use playhouse_render::RenderError;
use playhouse_render::effects::{ParticleStream, Track, Trail};

use crate::GameExt;
use crate::view::DrawnTransform;

/// How long what has ended is kept, so that a rollback finds it.
pub(super) const SPARE_SECONDS: f64 = 2.0;

/// A component that leaves something behind it.
pub(super) trait Leaves: Component + Clone + PartialEq {
    /// The seconds that what it leaves lasts.
    fn lasts(&self) -> f32;

    fn mistake(&self) -> Option<RenderError>;

    fn record_in(&self, track: &mut Track, time: f64, pose: &Transform);
}

impl Leaves for ParticleStream {
    fn lasts(&self) -> f32 {
        self.particles.longest_life()
    }

    fn mistake(&self) -> Option<RenderError> {
        self.check().err()
    }

    fn record_in(&self, track: &mut Track, time: f64, pose: &Transform) {
        self.record(track, time, pose);
    }
}

impl Leaves for Trail {
    fn lasts(&self) -> f32 {
        self.life
    }

    fn mistake(&self) -> Option<RenderError> {
        self.check().err()
    }

    fn record_in(&self, track: &mut Track, time: f64, pose: &Transform) {
        self.record(track, time, pose);
    }
}

pub(super) struct Source<T> {
    /// As they were when it was last seen.
    pub settings: T,
    pub track: Track,
    /// The level's time then.
    seen: f64,
}

pub(super) struct Sources<T>(BTreeMap<Entity, Source<T>>);

impl<T> Default for Sources<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Leaves> Sources<T> {
    /// Records each that is shown. Unless the level has `begun`, new ones are already under way.
    pub fn follow(&mut self, world: &World, begun: bool) {
        let now = world.time().elapsed();
        for (entity, settings, pose) in shown::<T>(world) {
            let source = self.0.entry(entity).or_insert_with(|| {
                let seed = u64::from(entity.index());
                let track = if begun { Track::new(seed) } else { Track::under_way(seed) };
                Source { settings: settings.clone(), track, seen: now }
            });
            if source.settings != *settings {
                match settings.mistake() {
                    Some(it) => world.warn_once(format_args!("{}: {it}", world.describe(entity))),
                    None => source.settings.clone_from(settings),
                }
            }
            source.settings.record_in(&mut source.track, now, &pose);
            source.seen = now;
        }
        self.0.retain(|_, source| {
            if source.seen != now {
                source.track.interrupt(now);
            }
            now < source.seen + f64::from(source.settings.lasts()) + SPARE_SECONDS
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source<T>> {
        self.0.values()
    }
}

/// The components of a type that are shown, each with where its object is drawn.
pub(super) fn shown<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T, Transform)> {
    world.query_ref::<(Entity, &T)>().into_iter().filter_map(move |(entity, component)| {
        if !world.is_shown(entity) || !world.is_component_enabled::<T>(entity) {
            return None;
        }
        let pose = match world.try_resource::<DrawnTransform>() {
            Some(drawn) => drawn.of(world, entity),
            None => world.world_transform(entity),
        };
        Some((entity, component, pose.ok()?))
    })
}
