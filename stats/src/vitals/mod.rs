//! The pools that a character lives on.

mod damage_over_time;
mod health;
mod health_change;
mod mana;
mod regeneration;

pub use damage_over_time::DamageOverTime;
pub use health::Health;
pub use health_change::HealthChange;
pub use mana::Mana;
