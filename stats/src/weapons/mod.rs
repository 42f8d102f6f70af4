//! Weapons: their definitions, their state, and what they fire.

mod arsenal;
mod hitscan;
mod loadout;
mod projectile;
mod spec;
mod text;
mod volley;
mod weapon;

pub use arsenal::Arsenal;
pub use hitscan::Hitscan;
pub use loadout::Loadout;
pub use projectile::{Flight, Projectile, ProjectileSpec};
pub use spec::{FireMode, Magazine, WeaponSpec};
pub use volley::{Misfire, Shot, Volley, WeaponTrigger};
pub use weapon::Weapon;
