#![doc = include_str!("../README.md")]

mod check;
mod countdown;
mod error;
mod hits;
mod motion;
mod properties;
mod stat;
mod vitals;
mod weapons;

pub use error::StatError;
pub use hits::{
    AreaEffect, Battlefield, CustomEffect, EffectZone, HitEffect, Impact, KnockbackEffect,
    PushDirection, SlowEffect,
};
pub use motion::{Intent, Knockback, MoveSpeed, Velocity};
pub use playhouse_math as math;
pub use properties::{Properties, PropertyValue};
pub use stat::{Modifier, ModifierKind, Stacking, StatValue};
pub use vitals::{DamageOverTime, Health, HealthChange, Mana};
pub use weapons::{
    Arsenal, FireMode, Flight, Hitscan, Loadout, Magazine, Misfire, Projectile, ProjectileSpec,
    Shot, Volley, Weapon, WeaponSpec, WeaponTrigger,
};
