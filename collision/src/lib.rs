#![doc = include_str!("../README.md")]

#[cfg(feature = "dynamics")]
mod body;
mod character;
mod collider;
mod contact;
mod error;
mod filter;
mod geometry;
mod limits;
mod mesh;
mod response;
mod shape;
mod world;

#[cfg(feature = "dynamics")]
pub use body::{Body, BodyKind, Joint, JointKind, Motor, MotorGoal};
pub use character::Character;
pub use collider::Collider;
pub use contact::{CastHit, ColliderRef, CollisionEvent, Contact, Manifold};
pub use error::CollisionError;
pub use filter::CollisionFilter;
pub use mesh::{ConvexHull, TriangleMesh};
pub use playhouse_math as math;
pub use response::CollisionResponse;
pub use shape::{ColliderShape, MeshFit};
pub use world::{ColliderId, CollisionCheckpoint, CollisionWorld};
