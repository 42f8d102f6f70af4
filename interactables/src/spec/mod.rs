//! Plain data that describes objects. Coordinates are local to the object, in metres: the origin
//! is the centre of its footprint on the floor, +Y is up and +Z is its front.

mod action;
mod container;
mod damage;
mod effects;
mod furniture;
mod object;
mod part;
mod supply;
mod visual;

pub use action::*;
pub use container::*;
pub use damage::*;
pub use effects::*;
pub use furniture::*;
pub use object::*;
pub use part::*;
pub use supply::*;
pub use visual::*;
