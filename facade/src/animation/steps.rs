//! Acting on what happened as models' clips moved on.

use playhouse_components::{Context, Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::__sort::CompactSort;
use playhouse_math::{MatrixExt, Quat, Transform};

use crate::draw::Steps;
use crate::objects::{body_of, put, travel};

pub(super) fn apply(world: &mut World, dt: f32) -> Result {
    let mut steps = world.remove_resource::<Steps>().unwrap_or_default().0;
    // The order of storage is not saved.
    steps.compact_sort_by_key(|(model, _)| *model);
    let mut failures = Failures::default();
    for (model, step) in steps {
        if let Some(motion) = step.root_motion.filter(|_| world.is_alive(model)) {
            let moved = travel_by(world, model, &motion, dt);
            failures.note(
                moved.with_context(|| format!("the root motion of {}", world.describe(model))),
            );
        }
        for event in step.events {
            if world.is_alive(model) {
                failures.note(world.emit_at(body_of(world, model), event));
            }
        }
    }
    failures.finish()
}

/// Moves the object that a model is the body of, by a motion in the model's space.
fn travel_by(world: &mut World, model: Entity, motion: &Transform, dt: f32) -> Result {
    let body = body_of(world, model);
    let displacement = world.world_matrix(model)?.apply_to_vector(motion.position);
    travel::go(world, body, displacement, dt)?;
    if motion.rotation != Quat::identity() {
        let (facing, mut place) =
            (world.world_transform(model)?.rotation, world.world_transform(body)?);
        place.rotation = facing * motion.rotation * facing.inverse() * place.rotation;
        place.rotation.renormalize();
        put(world, body, &place)?;
    }
    Ok(())
}
