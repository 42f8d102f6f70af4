//! Plain data that describes objects. Coordinates are local to the object, in metres: the origin
//! is the centre of its footprint on the floor, +Y is up and +Z is its front.

mod action;
mod condition;
mod container;
mod damage;
mod effects;
mod furniture;
mod lock;
mod object;
mod part;
mod rule;
mod sounds;
mod supply;
mod visual;

pub use action::*;
pub use condition::*;
pub use container::*;
pub use damage::*;
pub use effects::*;
pub use furniture::*;
pub use lock::*;
pub use object::*;
pub use part::*;
pub use rule::*;
pub use sounds::*;
pub use supply::*;
pub use visual::*;
