//! Seeing: a cone, and a ray to whatever is in it.

use std::collections::BTreeMap;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::{Failures, Time};
use playhouse_math::{Vec3, float};
use serde::{Deserialize, Serialize};

use super::walls::{head, line, walls};
use crate::gameplay::object_of;
use crate::motion::check::check_amount;
use crate::objects::travel;
use crate::{CollisionExt, Component, EngineError, GameExt};

/// Watches for objects with a tag, in a cone along its object's forward direction. It emits
/// [`Seen`] and [`LostSight`], and remembers where it last saw one.
///
/// A `Character` looks from its head. For any other eye, `attach` the sight with an offset; the
/// events still go to the owner. Solid colliders block the view, unless they ignore the channel
/// [`Sight::CHANNEL`], as glass would. Characters block nothing, and hidden objects are not seen.
///
/// ```
/// use playhouse::{gameplay::*, prelude::*};
///
/// let mut engine = Engine::builder()
///     .level("yard", |world| {
///         world.spawn((Sight::of("thief").range(10.0), "guard"))?;
///         world.spawn((pos(1.0, 0.0, -6.0), "thief")).map(drop)
///     })
///     .headless()?;
/// engine.advance(1)?;
/// let world = engine.world();
/// assert!(world.get::<Sight>(world.tagged("guard")[0])?.sees(world.tagged("thief")[0]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Sight", check = Self::validate)]
#[non_exhaustive]
pub struct Sight {
    /// How far it sees, in metres. Default: 15.
    pub range: f32,
    /// The whole width of its cone in degrees, up to 360. Default: 110.
    pub fov: f32,
    /// The seconds for which a thing must be in view before it is seen. Default: 0.
    pub notice_time: f32,
    /// The seconds for which a thing must be out of view before it is lost. Default: 0.5.
    pub lose_time: f32,
    tags: Vec<String>,
    /// What is in view or lately was, in order of entity.
    #[component(skip)]
    watched: Vec<Watched>,
    #[component(skip)]
    last_seen: Option<Sighting>,
}

/// Where and when a [`Sight`] saw something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// What it saw, which may have been destroyed since.
    pub target: Entity,
    /// Where that was, in world space.
    pub position: Vec3,
    /// When, by [`Time::elapsed`].
    pub time: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Watched {
    latest: Sighting,
    /// Seconds towards noticing it. They drain while it is out of view.
    exposure: f32,
    hidden_for: f32,
    is_seen: bool,
}

/// The event that a [`Sight`] emits when it notices something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seen {
    /// What it sees.
    pub target: Entity,
    /// Where that is, in world space.
    pub position: Vec3,
}

/// The event that a [`Sight`] emits when what it saw has gone from view, or been destroyed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LostSight {
    /// What it saw.
    pub target: Entity,
    /// Where it last saw that, in world space.
    pub position: Vec3,
}

impl Sight {
    /// The collision channel of its rays.
    pub const CHANNEL: &'static str = "sight";

    /// Watches for the objects that have `tag`.
    pub fn of(tag: &str) -> Self {
        Self {
            range: 15.0,
            fov: 110.0,
            notice_time: 0.0,
            lose_time: 0.5,
            tags: vec![tag.to_owned()],
            watched: Vec::new(),
            last_seen: None,
        }
    }

    /// Also watches for the objects that have `tag`.
    #[must_use]
    pub fn or(mut self, tag: &str) -> Self {
        self.tags.push(tag.to_owned());
        self
    }

    /// Sets how far it sees, in metres.
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets the whole width of its cone, in degrees.
    #[must_use]
    pub fn fov(self, fov: f32) -> Self {
        Self { fov, ..self }
    }

    /// Sets the seconds for which a thing must be in view before it is seen.
    #[must_use]
    pub fn notice_time(self, notice_time: f32) -> Self {
        Self { notice_time, ..self }
    }

    /// Sets the seconds for which a thing must be out of view before it is lost.
    #[must_use]
    pub fn lose_time(self, lose_time: f32) -> Self {
        Self { lose_time, ..self }
    }

    /// Whether it has seen `target` and not lost it yet.
    pub fn sees(&self, target: Entity) -> bool {
        self.seen().any(|it| it.target == target)
    }

    /// All that it has seen and not lost yet, with where each was last in view.
    pub fn seen(&self) -> impl Iterator<Item = Sighting> {
        self.watched.iter().filter(|it| it.is_seen).map(|it| it.latest)
    }

    /// Its latest sighting, which it keeps after losing the target. Of several at once, the nearest.
    pub fn last_seen(&self) -> Option<Sighting> {
        self.last_seen
    }

    /// How near it is to noticing anything, from 0 to 1, for a meter over a guard's head.
    pub fn awareness(&self) -> f32 {
        let share = |it: &Watched| if it.is_seen { 1.0 } else { it.exposure / self.notice_time };
        self.watched.iter().map(share).fold(0.0, f32::max).min(1.0)
    }

    /// Forgets all that it has seen, with no events. What is still in view is seen anew.
    pub fn forget(&mut self) {
        (self.watched, self.last_seen) = (Vec::new(), None);
    }

    fn validate(&self) -> Result {
        check_amount("the range of sight", self.range)?;
        check_amount("the time to notice", self.notice_time)?;
        check_amount("the time to lose sight", self.lose_time)?;
        if !(0.0..=360.0).contains(&self.fov) {
            let problem = format!("is {}; use 0 to 360 degrees", self.fov);
            return Err(EngineError::setting("the sight's fov", problem).into());
        }
        Ok(())
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(String::as_str)
    }

    /// Whether it has nothing to do, and no mistake to report, until a target comes within its range.
    pub(super) fn is_idle(&self) -> bool {
        self.watched.is_empty() && self.validate().is_ok()
    }

    pub(super) fn summary(&self) -> String {
        format!("sees {} of {}", self.seen().count(), self.tags.join(", "))
    }

    /// Takes in what is `in_view`, and returns what is newly lost and newly seen.
    fn remember(&mut self, in_view: &[Sighting], eye: Vec3, dt: f32) -> News {
        let slack = Time::SLACK as f32;
        let mut all: BTreeMap<_, _> =
            self.watched.iter().map(|it| (it.latest.target, *it)).collect();
        all.values_mut().for_each(|it| it.hidden_for += dt.max(f32::MIN_POSITIVE));
        let mut seen = Vec::new();
        for &latest in in_view {
            let new = Watched { latest, exposure: 0.0, hidden_for: 0.0, is_seen: false };
            let it = all.entry(latest.target).or_insert(new);
            (it.latest, it.hidden_for) = (latest, 0.0);
            it.exposure = (it.exposure + dt).min(self.notice_time);
            if !it.is_seen && it.exposure + slack >= self.notice_time {
                it.is_seen = true;
                seen.push(Seen { target: latest.target, position: latest.position });
            }
        }
        let mut lost = Vec::new();
        all.retain(|&target, it| {
            if it.hidden_for == 0.0 {
                return true;
            }
            if !it.is_seen {
                it.exposure -= dt;
                return it.exposure > 0.0;
            }
            let is_lost = it.hidden_for + slack >= self.lose_time;
            lost.extend(is_lost.then_some(LostSight { target, position: it.latest.position }));
            !is_lost
        });
        self.watched = all.into_values().collect();
        let now = self.watched.iter().filter(|it| it.is_seen && it.hidden_for == 0.0);
        let distance = |it: &Sighting| it.position.metric_distance(&eye);
        let nearest = now.map(|it| it.latest).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.last_seen = nearest.or(self.last_seen);
        (lost, seen)
    }
}

/// What is newly lost and newly seen.
type News = (Vec<LostSight>, Vec<Seen>);

/// `near` lists in order the targets that a sight may reach from its eye.
pub(super) fn look(
    world: &mut World,
    holder: Entity,
    near: impl FnOnce(&Sight, Vec3) -> Vec<Entity>,
    dt: f32,
) -> Result<News> {
    let (sight, object) = (world.get::<Sight>(holder)?, object_of(world, holder));
    sight.validate()?;
    let Some(eye) = head(world, holder) else { return Ok(News::default()) };
    let forward = world.world_transform(holder)?.forward();
    let least_cosine = float::cos(sight.fov.to_radians() / 2.0);
    let sighting = |target: Entity| {
        let position = travel::position(world, target).ok()?;
        if target == object
            || !world.is_shown(target)
            || position.metric_distance(&eye) > sight.range
        {
            return None;
        }
        let shows = |point: Vec3| {
            let (ray, length) = line(eye, point);
            let is_in_cone = sight.fov >= 360.0 || ray.direction.dot(&forward) >= least_cosine;
            let walls = || walls(world, Sight::CHANNEL, [Some(object), Some(target)]);
            is_in_cone && world.raycast(ray, length, &walls()).is_none()
        };
        // A head that shows over a crate gives its owner away, and crouching takes it out of view.
        let is_in_view = match world.collider_bounds(target) {
            Some(it) => shows(it.center()) || shows(it.center() + Vec3::y() * it.size().y * 0.42),
            None => shows(position),
        };
        is_in_view.then(|| Sighting { target, position, time: world.time().elapsed() })
    };
    let in_view: Vec<_> = near(sight, eye).into_iter().filter_map(sighting).collect();
    if in_view.is_empty() && sight.watched.is_empty() {
        return Ok(News::default());
    }
    let gone: Vec<_> = sight.seen().map(|it| it.target).filter(|&it| !world.is_alive(it)).collect();

    let sight = world.get_mut::<Sight>(holder)?;
    for it in sight.watched.iter_mut().filter(|it| gone.contains(&it.latest.target)) {
        it.hidden_for = sight.lose_time;
    }
    Ok(sight.remember(&in_view, eye, dt))
}

pub(super) fn tell(world: &mut World, holder: Entity, (lost, seen): News) -> Result {
    let (object, mut failures) = (object_of(world, holder), Failures::default());
    lost.into_iter().for_each(|event| failures.note(world.emit_at(object, event)));
    seen.into_iter().for_each(|event| failures.note(world.emit_at(object, event)));
    failures.finish()
}
