//! Changing an object's properties over time.

mod easing;
mod property;
mod track;
mod turns;

use playhouse_components::{Actor, Context, Entity, Result, World, WorldErrorKind};
use playhouse_kernel::Failures;
use playhouse_math::__sort::CompactSort;
use playhouse_math::{Quat, Vec3};
use playhouse_render::Color;
use serde::{Deserialize, Serialize};

pub use easing::Easing;
use property::Property;
use track::Track;

use crate::{Component, GameExt};

/// Changes properties of its object over game time, then removes itself.
///
/// Each part goes from the value that the object has when that part starts, to the one given. Put
/// a tween in an object's list, or start one with [`tween`](crate::MotionExt::tween), which keeps
/// those that are running. The options apply to every part that the tween has so far.
///
/// ```
/// use playhouse::prelude::*;
///
/// let rise = Tween::position(UP * 2.0, 0.5).easing(Easing::OutBack);
/// let vanish = Tween::scale(0.0, 0.25).and(Tween::opacity(0.0, 0.25));
///
/// let mut engine = Engine::builder().level("stage", |_| Ok(())).headless()?;
/// let coin = engine.world_mut().spawn((Mesh::sphere(0.3), rise.then(vanish)))?.id();
/// engine.advance(45)?;
/// assert_eq!(engine.world().transform(coin)?, pos(0.0, 2.0, 0.0).scaled(0.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Tween", check = Self::validate)]
#[serde(default)]
#[must_use = "a tween does nothing until an object is given it"]
pub struct Tween {
    tracks: Vec<Track>,
}

/// Emitted at an object when a [`named`](Tween::named) tween has run to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TweenEnded {
    name: String,
}

impl TweenEnded {
    /// The tween's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the tween had this name.
    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }
}

impl Tween {
    fn of(property: Property, seconds: f32) -> Self {
        Self { tracks: vec![Track::new(property, seconds)] }
    }

    /// Moves to a position, relative to the parent or owner.
    pub fn position(to: Vec3, seconds: f32) -> Self {
        Self::of(Property::Position(to), seconds)
    }

    /// Turns to a rotation by the shortest way, so by half a turn at most. For more, chain
    /// smaller turns with [`then`](Self::then); a turn that is cut short is warned of.
    pub fn rotation(to: impl Into<Quat>, seconds: f32) -> Self {
        Self::of(Property::Rotation(to.into()), seconds)
    }

    /// Grows or shrinks to the same scale on every axis.
    pub fn scale(to: f32, seconds: f32) -> Self {
        Self::stretch(Vec3::repeat(to), seconds)
    }

    /// Grows or shrinks to a scale for each axis.
    pub fn stretch(to: Vec3, seconds: f32) -> Self {
        Self::of(Property::Scale(to), seconds)
    }

    /// Changes the colour of the object's own mesh, sprite, shape, text or light; or if it has none
    /// of those, the tint of its model.
    pub fn color(to: Color, seconds: f32) -> Self {
        Self::of(Property::Color(to), seconds)
    }

    /// Changes the opacity of the object's own mesh, model, node, sprite, shape or text.
    pub fn opacity(to: f32, seconds: f32) -> Self {
        Self::of(Property::Opacity(to), seconds)
    }

    /// Changes the tint of the object's model, which may be on an attachment or a child.
    pub fn tint(to: Color, seconds: f32) -> Self {
        Self::of(Property::Tint { node: None, color: to }, seconds)
    }

    /// Covers the object's model in a colour, whatever the light, which then fades: a hit.
    pub fn flash(color: Color, seconds: f32) -> Self {
        Self::of(Property::Flash { node: None, color }, seconds).backwards()
    }

    /// Confines its tints and flashes to one node of the model, and all under that.
    pub fn on_node(self, name: &str) -> Self {
        self.each(|track| {
            if let Property::Tint { node, .. } | Property::Flash { node, .. } = &mut track.given {
                *node = Some(name.into());
            }
        })
    }

    /// Changes an `f32` or `f64` field of any component, named as for [`World::set_field`].
    pub fn field(component: &str, field: &str, to: f32, seconds: f32) -> Self {
        let (component, field) = (component.to_owned(), field.to_owned());
        Self::of(Property::Field { component, field, value: to }, seconds)
    }

    fn each(mut self, change: impl FnMut(&mut Track)) -> Self {
        self.tracks.iter_mut().for_each(change);
        self
    }

    /// Sets the curve. Default: [`Easing::Linear`].
    pub fn easing(self, easing: Easing) -> Self {
        self.each(|track| track.easing = easing)
    }

    /// Waits this much longer before it starts.
    pub fn delay(self, seconds: f32) -> Self {
        self.each(|track| track.clock -= f64::from(seconds))
    }

    /// Jumps to the value given and goes back to the object's own: a flash, a recoil or an entrance.
    pub fn backwards(self) -> Self {
        self.each(|track| track.backwards = true)
    }

    /// Goes there and back again, which takes twice as long.
    pub fn yoyo(self) -> Self {
        self.each(|track| track.yoyo = true)
    }

    /// Plays each part this many times in all. Default: 1.
    pub fn repeat(self, times: u32) -> Self {
        self.each(|track| track.rounds = Some(times))
    }

    /// Plays each part again and again, until it is removed or replaced.
    pub fn forever(self) -> Self {
        self.each(|track| track.rounds = None)
    }

    /// Emits a [`TweenEnded`] with this name when its last part ends.
    pub fn named(mut self, name: &str) -> Self {
        let last = self.tracks.iter_mut().max_by(|a, b| a.remaining().total_cmp(&b.remaining()));
        if let Some(track) = last {
            track.name = Some(name.to_owned());
        }
        self
    }

    /// Plays `other` at the same time.
    pub fn and(mut self, other: Self) -> Self {
        self.tracks.extend(other.tracks);
        self
    }

    /// Plays `next` when all of this has ended.
    pub fn then(self, next: Self) -> Self {
        let wait = self.seconds_left();
        self.and(next.each(|track| track.clock -= wait))
    }

    /// Seconds until all of it has ended; infinite if it plays for ever.
    pub fn remaining(&self) -> f32 {
        self.seconds_left() as f32
    }

    fn seconds_left(&self) -> f64 {
        self.tracks.iter().map(Track::remaining).fold(0.0, f64::max)
    }

    fn validate(&self) -> Result {
        self.tracks.iter().try_for_each(Track::validate)
    }

    /// Shows the first values at once, so that no frame is drawn without them.
    pub(super) fn begin(&mut self, me: &mut Actor) -> Result {
        let (object, frame) = (me.id(), me.time().frame());
        self.tracks.iter_mut().for_each(|track| track.frame = frame);
        // Tracks that start earlier hand their values on to later ones, however long the frame is.
        self.tracks.compact_sort_by(|a, b| b.clock.total_cmp(&a.clock));
        self.show(me.world_mut(), object)
    }

    /// A track that fails is dropped, so that it is reported once.
    fn show(&mut self, world: &mut World, object: Entity) -> Result {
        let mut failures = Failures::default();
        self.tracks.retain_mut(|track| {
            let shown = match track.show(world, object) {
                // A field of the component whose hook is running is shown later in the frame.
                Err(error) if error.kind() == Some(WorldErrorKind::InUse) => Ok(()),
                shown => shown,
            };
            let keep = shown.is_ok();
            failures.note(shown.with_context(|| format!("cannot tween {}", track.given.name())));
            keep
        });
        failures.finish()
    }

    pub(super) fn summary(&self) -> String {
        let names: Vec<_> = self.tracks.iter().map(|track| track.given.name()).collect();
        format!("{}, {:.2} s left", names.join(", "), self.remaining())
    }
}

pub(super) fn add(world: &mut World, object: Entity, mut tween: Tween) -> Result {
    if !world.has::<Tween>(object) {
        return world.insert(object, tween);
    }
    tween.validate().with_context(|| format!("cannot tween {}", world.describe(object)))?;
    let running = &mut world.get_mut::<Tween>(object)?.tracks;
    let is_taken = |old: &mut Track| tween.tracks.iter().any(|new| new.given.is_like(&old.given));
    for old in running.extract_if(.., is_taken).collect::<Vec<_>>() {
        // A flash that interrupts a flash must still go back to the object's own value.
        let successor = tween.tracks.iter_mut().find(|new| new.given.is_like(&old.given));
        if let Some(successor) = successor.filter(|new| new.returns() && new.found.is_none()) {
            successor.found = old.resting_value().cloned();
        }
    }
    let begun = tween.begin(&mut world.actor(object)?);
    world.get_mut::<Tween>(object)?.tracks.append(&mut tween.tracks);
    begun
}

pub(super) fn update(world: &mut World, object: Entity, dt: f32) -> Result {
    let frame = world.time().frame();
    let mut tween = std::mem::take(world.get_mut::<Tween>(object)?);
    for track in tween.tracks.iter_mut().filter(|track| track.frame != frame) {
        track.clock += f64::from(dt);
    }
    let mut failures = Failures::default();
    failures.note(tween.show(world, object));
    let ended = tween.tracks.extract_if(.., |track| track.is_over());
    let names: Vec<_> = ended.filter_map(|track| track.name).collect();
    if tween.tracks.is_empty() {
        world.remove::<Tween>(object)?;
    } else {
        *world.get_mut(object)? = tween;
    }
    names.into_iter().for_each(|name| failures.note(world.emit_at(object, TweenEnded { name })));
    failures.finish()
}
