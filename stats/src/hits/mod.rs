//! What a hit does, and to whom.

mod area;
mod effect;
mod impact;
mod zone;

pub use area::AreaEffect;
pub(crate) use area::validate_effects;
pub use effect::{CustomEffect, HitEffect, KnockbackEffect, PushDirection, SlowEffect};
pub use impact::{Battlefield, Impact};
pub use zone::EffectZone;
