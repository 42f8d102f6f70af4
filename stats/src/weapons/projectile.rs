//! What a weapon fires, and how it flies.

use super::Hitscan;
use crate::check::{self, LARGEST, validated};
use crate::countdown::Countdown;
use crate::hits::validate_effects;
use crate::{HitEffect, Properties, PropertyValue, StatError};
use playhouse_math::{DOWN, Vec3};
use serde::{Deserialize, Serialize};

validated! {
    /// What a kind of projectile does. A blade is one with a short range and a wide radius.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    #[serde(rename(serialize = "ProjectileSpec+hitscan"))]
    pub struct ProjectileSpec {
        /// Metres per second at launch, at least 0.001. A hitscan has none, which is 0.
        #[serde(default)]
        pub speed: f32,
        /// Metres. It flies for `range / speed` seconds, whether or not gravity bends its path.
        pub range: f32,
        /// What it does on impact, in order. Default: nothing.
        #[serde(default)]
        pub effects: Vec<HitEffect>,
        /// The radius of the sphere that it sweeps, in metres. Default: 0, a ray.
        #[serde(default)]
        pub radius: f32,
        /// Downward acceleration, in metres per second squared. Default: 0.
        #[serde(default)]
        pub gravity: f32,
        /// The game's own values, such as a colour. Default: none.
        #[serde(default)]
        pub properties: Properties,
        /// Makes it cover its whole range at once. Default: none, so it flies.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub hitscan: Option<Hitscan>,
    }
}

impl ProjectileSpec {
    /// Flies straight at `speed` metres per second for `range` metres.
    pub fn new(speed: f32, range: f32) -> Self {
        let properties = Properties::new();
        Self {
            speed,
            range,
            effects: Vec::new(),
            radius: 0.0,
            gravity: 0.0,
            properties,
            hitscan: None,
        }
    }

    /// Covers `range` metres at once.
    pub fn hitscan(range: f32, hitscan: Hitscan) -> Self {
        Self { hitscan: Some(hitscan), ..Self::new(0.0, range) }
    }

    /// The [strength](crate::Impact::strength) of a hit `distance` metres out, after going through
    /// `pierced` targets. It is always 1 for a projectile that flies.
    pub fn strength_at(&self, distance: f32, pierced: u32) -> f32 {
        let Some(Hitscan { pierce, pierce_loss, falloff }) = self.hitscan else { return 1.0 };
        let outwards = if distance > 0.0 { (distance / self.range).min(1.0) } else { 0.0 };
        (0..pierced.min(pierce))
            .fold(1.0 - falloff * outwards, |left, _| left * (1.0 - pierce_loss))
    }

    /// Adds an effect after those that it has.
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<HitEffect>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Sets the radius of the sphere that it sweeps.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the downward acceleration, which makes it arc.
    #[must_use]
    pub fn with_gravity(self, gravity: f32) -> Self {
        Self { gravity, ..self }
    }

    /// Adds a value of the game's own.
    #[must_use]
    pub fn with_property(self, name: impl Into<String>, value: impl Into<PropertyValue>) -> Self {
        Self { properties: self.properties.with(name, value), ..self }
    }

    /// Reports the first field that is out of range.
    pub fn validate(&self) -> Result<(), StatError> {
        if let Some(hitscan) = self.hitscan {
            hitscan.validate()?;
            let problem = "a `hitscan` arrives at once; take out its `speed` and `gravity`";
            check::holds(self.speed == 0.0 && self.gravity == 0.0, problem)?;
        } else {
            let name = match self.speed {
                0.0 => "the projectile's `speed`, which only a `hitscan` may leave out,",
                _ => "the projectile's `speed`",
            };
            check::between(name, self.speed, 0.001, LARGEST)?;
        }
        check::amount("the projectile's `range`", self.range)?;
        if self.hitscan.is_none() {
            check::amount("the projectile's `range` over its `speed`", self.range / self.speed)?;
        }
        check::amount("the projectile's `radius`", self.radius)?;
        check::signed("the projectile's `gravity`", self.gravity)?;
        validate_effects(&self.effects)?;
        self.properties.validate()
    }

    /// A hitscan's clock only tells whether it has been traced, so any length does.
    fn lifetime(&self) -> f64 {
        if self.hitscan.is_some() { 1.0 } else { f64::from(self.range) / f64::from(self.speed) }
    }
}

/// The stretch that a projectile flew in one step. Test all of it for a hit, so that a fast
/// projectile cannot pass through a thin target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Flight {
    /// Where it was.
    pub from: Vec3,
    /// Where it is now, if nothing was in the way.
    pub to: Vec3,
    /// The radius of the sphere that it sweeps, in metres.
    pub radius: f32,
    /// Its range ran out. If it hit nothing, apply its effects at `to`, with no target.
    pub spent: bool,
}

impl Flight {
    /// The metres from start to end.
    pub fn length(&self) -> f32 {
        (self.to - self.from).norm()
    }

    /// The unit vector from start to end, or zero if it did not move.
    pub fn direction(&self) -> Vec3 {
        check::direction(self.to - self.from).unwrap_or_default()
    }

    /// Where the projectile is when it first touches a sphere, if it does on this stretch. This is
    /// enough for a game with no collision library.
    pub fn hit_sphere(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let (direction, reach) = (self.direction(), radius + self.radius);
        let offset = center - self.from;
        if offset.norm() <= reach {
            return Some(self.from);
        }
        let along = offset.dot(&direction);
        let inside = reach * reach - (offset - direction * along).norm_squared();
        let distance = along - inside.max(0.0).sqrt();
        (reach >= 0.0 && inside >= 0.0 && along > 0.0 && distance <= self.length())
            .then(|| self.from + direction * distance)
    }
}

validated! {
    /// A projectile in flight. Its position is the game's to keep, as is finding what it hits.
    ///
    /// ```
    /// # use playhouse_stats::{*, math::*};
    /// let mut arrow = Projectile::new(ProjectileSpec::new(20.0, 30.0), FORWARD);
    /// let flight = arrow.update(2.0, ORIGIN)?;
    /// assert_eq!((flight.to, flight.spent), (FORWARD * 30.0, true));
    /// assert_eq!(flight.hit_sphere(FORWARD * 10.0, 1.0), Some(FORWARD * 9.0));
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    @component("playhouse.Projectile")
    pub struct Projectile {
        spec: ProjectileSpec,
        aim: Vec3,
        remaining: Countdown,
        /// Seconds of flight that the next update makes up for.
        lead: f32,
    }
}

impl Projectile {
    /// A projectile setting off along `aim`, which may have any length but zero.
    pub fn new(spec: ProjectileSpec, aim: Vec3) -> Self {
        Self { remaining: Countdown(spec.lifetime()), spec, aim, lead: 0.0 }
    }

    pub(super) fn with_lead(self, lead: f32) -> Self {
        Self { lead, ..self }
    }

    /// Its definition.
    pub fn spec(&self) -> &ProjectileSpec {
        &self.spec
    }

    /// What it does on impact, in order.
    pub fn effects(&self) -> &[HitEffect] {
        &self.spec.effects
    }

    /// The unit vector along which it was fired.
    pub fn direction(&self) -> Vec3 {
        Self::heading(self.aim).unwrap_or_default()
    }

    /// Its velocity now, in metres per second. A hitscan has none.
    pub fn velocity(&self) -> Vec3 {
        self.velocity_at(self.age()).map(check::shown)
    }

    /// Whether its range has run out.
    pub fn is_spent(&self) -> bool {
        !self.remaining.is_running()
    }

    /// Flies on from `position` for `dt` seconds, or to the end of its range.
    ///
    /// The first update also covers the [`age`](crate::Shot::age) of its shot, so that a stream of
    /// projectiles is evenly spaced at any frame rate. Pass a `dt` of zero to make that update in
    /// the frame that fired it. A hitscan covers its whole range in its first update, however short.
    pub fn update(&mut self, dt: f32, position: Vec3) -> Result<Flight, StatError> {
        self.validate()?;
        check::vector("a part of the projectile's position", position)?;
        let mut remaining = self.remaining;
        let seconds = check::step(dt)? + f64::from(self.lead);
        let to = if self.spec.hitscan.is_some() {
            position + self.direction() * (self.spec.range * remaining.run(f64::MAX) as f32)
        } else {
            let flown = remaining.run(seconds);
            // Under constant acceleration, the velocity halfway through a step is its mean.
            position + self.velocity_at(self.age() + flown / 2.0) * flown as f32
        };
        check::vector("a part of the projectile's next position", to)?;
        (self.remaining, self.lead) = (remaining, 0.0);
        Ok(Flight { from: position, to, radius: self.spec.radius, spent: self.is_spent() })
    }

    /// Reports a bad number in its definition or its aim.
    pub fn validate(&self) -> Result<(), StatError> {
        self.spec.validate()?;
        Self::heading(self.aim)?;
        self.remaining.validate("the flight time left")?;
        check::amount("the projectile's lead", self.lead)
    }

    pub(super) fn heading(aim: Vec3) -> Result<Vec3, StatError> {
        check::vector("a part of the aim", aim)?;
        let problem = "the aim is zero; give a direction to shoot in";
        check::direction(aim).ok_or(StatError::Inconsistent { problem })
    }

    fn age(&self) -> f64 {
        self.spec.lifetime() - self.remaining.0
    }

    fn velocity_at(&self, age: f64) -> Vec3 {
        let launch = check::direction(self.aim).unwrap_or_default() * self.spec.speed;
        launch + DOWN * (self.spec.gravity * age as f32)
    }
}
