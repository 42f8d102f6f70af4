//! The effects of a hit, as data.

use super::AreaEffect;
use crate::check::{self, validated};
use crate::{DamageOverTime, Knockback, Modifier, Properties, PropertyValue, Stacking, StatError};
use playhouse_math::{Vec3, vec3};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// One thing that a hit does. [`Impact::apply`](crate::Impact::apply) runs a list of them in order.
///
/// Each kind's own type converts into this one, and has the less common options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HitEffect {
    /// Hurts the target by this much.
    Damage(#[serde(deserialize_with = "damage")] f32),
    /// Lowers the target's move speed for a while.
    Slow(SlowEffect),
    /// Shoves the target.
    Knockback(KnockbackEffect),
    /// Hurts the target steadily for a while.
    DamageOverTime(DamageOverTime),
    /// Runs further effects on everything near the point of impact.
    Area(AreaEffect),
    /// Calls the game's own code.
    Custom(CustomEffect),
}

fn damage<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    let amount = f32::deserialize(input)?;
    HitEffect::Damage(amount).validate().map_err(D::Error::custom)?;
    Ok(amount)
}

impl HitEffect {
    /// Hurts by `amount`.
    pub fn damage(amount: f32) -> Self {
        Self::Damage(amount)
    }

    /// Multiplies move speed by `factor`, from 0 to 1, for `seconds`.
    pub fn slow(factor: f32, seconds: f32) -> Self {
        SlowEffect::new(factor, seconds).into()
    }

    /// Shoves along the ground at this many metres per second, for 0.2 seconds.
    pub fn knockback(speed: f32) -> Self {
        KnockbackEffect::new(speed).into()
    }

    /// Deals `per_second` for `seconds`. A second hit from the same `source` starts it again.
    pub fn damage_over_time(source: impl Into<String>, per_second: f32, seconds: f32) -> Self {
        DamageOverTime::new(source, per_second, seconds).into()
    }

    /// Runs `effects` once on everything within `radius` metres.
    pub fn area(radius: f32, effects: impl IntoIterator<Item = Self>) -> Self {
        AreaEffect::new(radius, effects).into()
    }

    /// Calls the game's own effect of this name.
    pub fn custom(name: impl Into<String>) -> Self {
        CustomEffect::new(name).into()
    }

    /// Reports a number or a nesting that applying this would refuse.
    pub fn validate(&self) -> Result<(), StatError> {
        match self {
            Self::Damage(amount) => check::amount("`damage`", *amount),
            Self::Slow(slow) => slow.validate(),
            Self::Knockback(knockback) => knockback.validate(),
            Self::DamageOverTime(affliction) => affliction.validate(),
            Self::Area(area) => area.validate(),
            Self::Custom(custom) => custom.validate(),
        }
    }
}

macro_rules! effect_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for HitEffect {
            fn from(effect: $type) -> Self {
                Self::$variant(effect)
            }
        }
    )*};
}

effect_from!(
    SlowEffect => Slow,
    KnockbackEffect => Knockback,
    DamageOverTime => DamageOverTime,
    AreaEffect => Area,
    CustomEffect => Custom
);

validated! {
    /// A timed multiplier on the target's [`MoveSpeed`](crate::MoveSpeed).
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct SlowEffect {
        /// What the speed is multiplied by, from 0 (frozen) to 1.
        pub factor: f32,
        /// Seconds.
        pub duration: f32,
        /// The modifier's source. Default: `slow`.
        #[serde(default = "slow_source")]
        pub source: String,
        /// What a repeat does. Default: [`Stacking::Strongest`].
        #[serde(default = "strongest")]
        pub stacking: Stacking,
    }
}

fn slow_source() -> String {
    "slow".to_owned()
}

fn strongest() -> Stacking {
    Stacking::Strongest
}

impl SlowEffect {
    /// Multiplies move speed by `factor`, from 0 to 1, for `seconds`.
    pub fn new(factor: f32, seconds: f32) -> Self {
        Self { factor, duration: seconds, source: slow_source(), stacking: strongest() }
    }

    /// Sets the modifier's source. Slows from different sources multiply.
    #[must_use]
    pub fn with_source(self, source: impl Into<String>) -> Self {
        Self { source: source.into(), ..self }
    }

    /// Sets what a repeat does.
    #[must_use]
    pub fn with_stacking(self, stacking: Stacking) -> Self {
        Self { stacking, ..self }
    }

    fn validate(&self) -> Result<(), StatError> {
        check::between("a slow's `factor`", self.factor, 0.0, 1.0)?;
        check::amount("a slow's `duration`", self.duration)
    }

    pub(super) fn modifier(&self, strength: f32) -> Modifier {
        let factor = self.factor + (1.0 - self.factor) * (1.0 - strength);
        Modifier::multiply(&self.source, factor)
            .for_seconds(self.duration)
            .with_stacking(self.stacking)
    }
}

/// Which way a [`KnockbackEffect`] may push.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PushDirection {
    /// Along the ground only, so that a shot from above does not bury its target.
    #[default]
    Level,
    /// Up and down too.
    Free,
}

validated! {
    /// Gives the target a [`Knockback`], along the projectile's path or away from an area's centre.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct KnockbackEffect {
        /// Metres per second.
        pub speed: f32,
        /// Seconds. Default: 0.2.
        #[serde(default = "knockback_seconds")]
        pub duration: f32,
        /// Default: [`PushDirection::Level`].
        #[serde(default)]
        pub direction: PushDirection,
    }
}

fn knockback_seconds() -> f32 {
    Knockback::DEFAULT_SECONDS
}

impl KnockbackEffect {
    /// Shoves along the ground at this many metres per second, for 0.2 seconds.
    pub fn new(speed: f32) -> Self {
        Self { speed, duration: knockback_seconds(), direction: PushDirection::Level }
    }

    /// Sets how long it lasts.
    #[must_use]
    pub fn for_seconds(self, seconds: f32) -> Self {
        Self { duration: seconds, ..self }
    }

    /// Sets which way it may push.
    #[must_use]
    pub fn with_direction(self, direction: PushDirection) -> Self {
        Self { direction, ..self }
    }

    fn validate(&self) -> Result<(), StatError> {
        check::amount("a knockback's `speed`", self.speed)?;
        check::amount("a knockback's `duration`", self.duration)
    }

    /// `None` where it would not move the target.
    pub(super) fn shove(&self, along: Vec3, strength: f32) -> Option<Knockback> {
        let direction = check::direction(match self.direction {
            PushDirection::Level => vec3(along.x, 0.0, along.z),
            PushDirection::Free => along,
        })?;
        let speed = self.speed * strength;
        let shove = Knockback::new(direction * speed).for_seconds(self.duration);
        (speed > 0.0 && !shove.is_finished()).then_some(shove)
    }
}

validated! {
    /// An effect of the game's own, handed to [`Battlefield::custom`](crate::Battlefield::custom).
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct CustomEffect {
        /// Which effect it is.
        pub name: String,
        /// Its settings. Default: none.
        #[serde(default)]
        pub properties: Properties,
    }
}

impl CustomEffect {
    /// The effect of this name, with no settings.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), properties: Properties::new() }
    }

    /// Adds a setting.
    #[must_use]
    pub fn with_property(self, name: impl Into<String>, value: impl Into<PropertyValue>) -> Self {
        Self { properties: self.properties.with(name, value), ..self }
    }

    fn validate(&self) -> Result<(), StatError> {
        self.properties.validate().map_err(|error| error.within("custom effect", &self.name))
    }
}
