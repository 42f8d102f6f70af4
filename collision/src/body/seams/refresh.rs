//! Making parry look again at a contact that a body has slid through.
//!
//! Parry keeps a contact for as long as its points move only along its normal. A body that goes
//! squarely over a seam does just that, and would keep the contact with the tile's side for ever.

use parry3d::math::{Pose, Vector};
use parry3d::query::details::NormalConstraints;
use parry3d::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use parry3d::shape::Shape;
use rapier3d::geometry::{ContactData, ContactManifold, ContactManifoldData};

/// A kept contact that is deeper than this, in metres, and still getting deeper, is found afresh.
const DEEP: f32 = 0.01;

/// Parry's own dispatcher, but for that.
pub(super) struct RefreshingDispatcher;

/// Methods that are passed on to parry unchanged.
macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> Result<$result, Unsupported> {
            DefaultQueryDispatcher.$method($($name),*)
        }
    )*};
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for RefreshingDispatcher {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        for manifold in manifolds.iter_mut() {
            let is_stale = manifold.points.iter().any(|point| {
                let distance = (pose * point.local_p2 - point.local_p1).dot(manifold.local_n1);
                distance < -DEEP && distance < point.dist - 1e-4
            });
            if is_stale {
                manifold.clear();
            }
        }
        DefaultQueryDispatcher.contact_manifolds(pose, a, b, prediction, manifolds, workspace)
    }

    pass_on! {
        contact_manifold_convex_convex(
            pose: &Pose, a: &dyn Shape, b: &dyn Shape,
            normals_a: Option<&dyn NormalConstraints>, normals_b: Option<&dyn NormalConstraints>,
            prediction: f32, manifold: &mut ContactManifold
        ) -> ();
    }
}

impl QueryDispatcher for RefreshingDispatcher {
    pass_on! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, prediction: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, limit: f32) -> ClosestPoints;
        cast_shapes(
            pose: &Pose, velocity: Vector, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            motion_a: &NonlinearRigidMotion, a: &dyn Shape,
            motion_b: &NonlinearRigidMotion, b: &dyn Shape,
            start: f32, end: f32, stop_at_penetration: bool
        ) -> Option<ShapeCastHit>;
    }
}
