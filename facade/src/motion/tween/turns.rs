//! Noticing a tween that was asked to turn further than the shortest way takes it.

use playhouse_components::{Entity, World};
use playhouse_kernel::PluginExt;
use playhouse_math::{Quat, float};

/// The mistakes that have been warned of. A hundred coins with one tween get one warning.
#[derive(Default)]
struct Warned {
    whole_turn: bool,
    long_turn: bool,
}

/// A quaternion holds half its angle, so its sign tells a turn of 270° from one of -90°.
pub(super) fn warn_if_shortened(world: &mut World, object: Entity, from: Quat, to: Quat) {
    const ROUNDING: f32 = 1e-5;
    let turn = from.inverse() * to;
    // Two whole turns give the first sign back, and differ from none only by rounding.
    let is_even = from.imag().norm() == 0.0 && to.imag().norm() > 0.0;
    let is_whole = turn.imag().norm() < ROUNDING && (turn.w < 0.0 || is_even);
    // From 170° to -170° the sign differs too, but there neither angle is past half a turn.
    let is_long = turn.w < -ROUNDING && to.w < -ROUNDING;
    if !is_whole && !is_long {
        return;
    }
    let warned = world.resource_or_default::<Warned>();
    let flag = if is_whole { &mut warned.whole_turn } else { &mut warned.long_turn };
    if std::mem::replace(flag, true) {
        return;
    }
    let cause = if is_whole {
        "is through a full turn, and so does nothing".to_owned()
    } else {
        let short = 2.0 * float::acos(turn.w.abs().min(1.0)).to_degrees();
        format!("is through more than half a turn, and so turns {short:.0}° the other way")
    };
    world.warn_once(format_args!(
        "the rotation Tween of {} {cause}: a tween takes the shortest way; chain turns of \
             under 180° with `then`, or spin the object in a tick",
        world.describe(object)
    ));
}
