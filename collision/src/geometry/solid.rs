//! Shapes that have been checked, scaled and placed.

use std::sync::Arc;

use parry3d::bounding_volume::Aabb;
use parry3d::math::{Matrix, Pose, Vector};
use parry3d::shape::{TriMesh, Triangle};
use playhouse_math::{Transform, Vec3};

use super::{Piece, Polytope, grown, pose_of, to_parry};
use crate::error::Fault;
use crate::{ColliderShape, limits};

/// A shape at its final size.
#[derive(Clone)]
pub(crate) enum Form {
    /// A capsule, or a sphere when `half_height` is 0.
    Round {
        half_height: f32,
        radius: f32,
    },
    Cuboid {
        half: Vector,
    },
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    Hull(Arc<Polytope>),
    Mesh(Arc<TriMesh>),
}

/// A convex form, or one triangle of a mesh.
#[derive(Clone, Copy)]
pub(crate) enum Convex<'a> {
    Round { half_height: f32, radius: f32 },
    Cuboid { half: Vector },
    Cylinder { half_height: f32, radius: f32 },
    Hull(&'a Polytope),
    Triangle(Triangle),
}

/// A form at a place.
#[derive(Clone)]
pub(crate) struct Solid {
    pub pose: Pose,
    pub form: Form,
}

/// `scale` rounded to 16 bits. A scale read back from a turning matrix wavers in its last bits,
/// and must not rebuild a mesh each time that it does.
pub(crate) fn coarse(scale: Vec3) -> Vector {
    to_parry(scale).map(|factor| f32::from_bits((factor.to_bits() + 0x80) & !0xff))
}

impl Form {
    pub fn new(shape: &ColliderShape, scale: Vec3) -> Result<Self, Fault> {
        let factors = to_parry(scale).abs();
        let scaled = |field, size, factor: f32| {
            limits::size("the scaled size", limits::size(field, size)? * factor)
        };
        Ok(match *shape {
            ColliderShape::Cuboid { size } => Self::Cuboid {
                half: Vector::new(
                    scaled("width", size.x, factors.x)?,
                    scaled("height", size.y, factors.y)?,
                    scaled("depth", size.z, factors.z)?,
                ) / 2.0,
            },
            ColliderShape::Sphere { radius } => Self::Round {
                half_height: 0.0,
                radius: scaled("radius", radius, factors.max_element())?,
            },
            ColliderShape::Capsule { radius, height } => {
                limits::amount("height", height)?;
                limits::amount("the scaled size", height * factors.y)?;
                let radius = scaled("radius", radius, factors.max_element())?;
                Self::Round { half_height: height * factors.y / 2.0, radius }
            }
            ColliderShape::Cylinder { radius, height } => Self::Cylinder {
                half_height: scaled("height", height, factors.y)? / 2.0,
                radius: scaled("radius", radius, factors.x.max(factors.z))?,
            },
            ColliderShape::ConvexHull(ref hull) => Self::Hull(hull.scaled(coarse(scale))?),
            ColliderShape::TriangleMesh(ref mesh) => Self::Mesh(mesh.scaled(coarse(scale))?),
            ColliderShape::Fitted(_) => {
                return Err(Fault::Shape(
                    "a fitted shape has no mesh to follow here; give it a shape of its own",
                ));
            }
        })
    }

    /// Whether a form built at scale `old` is also the one for scale `new`.
    #[inline]
    pub fn survives(&self, old: Vec3, new: Vec3) -> bool {
        old == new || matches!(self, Self::Hull(_) | Self::Mesh(_)) && coarse(old) == coarse(new)
    }
}

impl Convex<'_> {
    /// A box around the shape at `pose`, tight for all but hulls.
    #[inline]
    pub fn bounds(&self, pose: &Pose) -> Aabb {
        let around = |half| Aabb::from_half_extents(pose.translation, half);
        match *self {
            Self::Round { half_height: 0.0, radius } => around(Vector::splat(radius)),
            Self::Round { half_height, radius } => {
                around((pose.rotation * Vector::Y).abs() * half_height + radius)
            }
            Self::Cuboid { half } => around(Matrix::from_quat(pose.rotation).abs() * half),
            Self::Cylinder { half_height, radius } => {
                let axis = pose.rotation * Vector::Y;
                let Vector { x, y, z } = axis * axis;
                let rim = Vector::new(y + z, x + z, x + y).map(f32::sqrt);
                around(axis.abs() * half_height + rim * radius)
            }
            Self::Hull(hull) => hull.shape.aabb(pose),
            Self::Triangle(triangle) => triangle.aabb(pose),
        }
    }
}

impl Solid {
    pub fn new(shape: &ColliderShape, offset: Vec3, transform: &Transform) -> Result<Self, Fault> {
        limits::transform(transform)?;
        Ok(Self { pose: Self::place(offset, transform)?, form: Form::new(shape, transform.scale)? })
    }

    /// Where a shape with `offset` is under a checked transform.
    #[inline]
    pub fn place(offset: Vec3, transform: &Transform) -> Result<Pose, Fault> {
        let mut pose = pose_of(transform);
        if to_parry(offset) != Vector::ZERO {
            let offset = offset.component_mul(&transform.scale);
            limits::vector("offset", offset)?;
            pose.translation += pose.rotation * to_parry(offset);
        }
        Ok(pose)
    }

    /// The whole solid as one piece, or else its mesh.
    #[inline]
    pub fn whole(&self) -> Result<Piece<'_>, &TriMesh> {
        let convex = match self.form {
            Form::Round { half_height, radius } => Convex::Round { half_height, radius },
            Form::Cuboid { half } => Convex::Cuboid { half },
            Form::Cylinder { half_height, radius } => Convex::Cylinder { half_height, radius },
            Form::Hull(ref hull) => Convex::Hull(hull),
            Form::Mesh(ref mesh) => return Err(mesh),
        };
        Ok(Piece { pose: self.pose, convex })
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        match self.whole() {
            Ok(piece) => piece.bounds(),
            Err(mesh) => mesh.aabb(&self.pose),
        }
    }

    /// Bounds with room for rounding, so that nothing an exact test would find is culled.
    #[inline]
    pub fn safe_bounds(&self) -> Aabb {
        let bounds = self.bounds();
        grown(&bounds, 1e-3 + 1e-6 * bounds.maxs.max(-bounds.mins).max_element())
    }

    /// Visits the convex pieces that may reach into `region`, always in the same order.
    pub fn pieces<'a>(&'a self, region: &Aabb, mut visit: impl FnMut(Piece<'a>)) {
        match self.whole() {
            Ok(piece) => visit(piece),
            Err(mesh) => {
                let region = grown(&region.transform_by(&self.pose.inverse()), 1e-3);
                for index in mesh.bvh().intersect_aabb(&region) {
                    visit(Piece {
                        pose: self.pose,
                        convex: Convex::Triangle(mesh.triangle(index)),
                    });
                }
            }
        }
    }

    pub fn shifted(&self, offset: Vector) -> Self {
        Self { pose: self.pose.append_translation(offset), form: self.form.clone() }
    }
}
