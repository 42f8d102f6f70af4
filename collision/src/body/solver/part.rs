//! A collider as rapier has it.

use parry3d::math::Vector;
use parry3d::shape::SharedShape;
use rapier3d::dynamics::CoefficientCombineRule;
use rapier3d::geometry::ColliderBuilder;

use crate::geometry::{Form, Polytope, Solid};

/// One collider, of a dynamic body or of an obstacle.
pub(in crate::body) struct Part<'a> {
    pub solver_id: u64,
    pub solid: &'a Solid,
    pub is_swept: bool,
    pub friction: f32,
    pub bounce: f32,
}

impl Part<'_> {
    pub(super) fn builder(&self, shape: SharedShape) -> ColliderBuilder {
        ColliderBuilder::new(shape)
            .user_data(self.solver_id.into())
            .friction(self.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(self.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
    }

    pub(super) fn shape(&self) -> SharedShape {
        match self.solid.form {
            Form::Round { half_height: 0.0, radius } => SharedShape::ball(radius),
            Form::Round { half_height, radius } => SharedShape::capsule_y(half_height, radius),
            Form::Cuboid { half } => SharedShape::cuboid(half.x, half.y, half.z),
            Form::Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
            Form::Hull(ref hull) => SharedShape(hull.shape.clone()),
            Form::Mesh(ref mesh) => SharedShape(mesh.clone()),
        }
    }

    /// A shape with a volume: a mesh becomes its convex hull, thickened if it is flat.
    pub(super) fn filled_shape(&self) -> SharedShape {
        let Form::Mesh(surface) = &self.solid.form else { return self.shape() };
        let hull = Polytope::new(surface.vertices()).or_else(|_| {
            let depth = 0.005_f32.max(surface.local_aabb().extents().length() * 1e-4);
            let side = surface.triangles().find_map(|it| it.normal()).unwrap_or(Vector::Y) * depth;
            Polytope::new(
                &surface
                    .vertices()
                    .iter()
                    .flat_map(|&it| [it - side, it + side])
                    .collect::<Vec<_>>(),
            )
        });
        hull.map_or_else(|_| SharedShape::ball(0.01), |hull| SharedShape(hull.shape))
    }
}
