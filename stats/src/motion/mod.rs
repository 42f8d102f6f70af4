//! What moves a character or an object.

mod intent;
mod knockback;
mod move_speed;
mod velocity;

pub use intent::Intent;
pub use knockback::Knockback;
pub use move_speed::MoveSpeed;
pub use velocity::Velocity;
