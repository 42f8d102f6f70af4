//! What the inspector says of the frame and of an object.

use playhouse_components::{Entity, Error, World};

use super::keys;
use super::state::Inspector;
use crate::draw::Picture;
use crate::objects::lineage;
use crate::{FrameTimes, GameExt};

pub(crate) fn summary(inspector: &Inspector, picture: &Picture<'_>) -> Vec<String> {
    let (world, stats) = (picture.world(), picture.last_stats());
    let FrameTimes { mean, p95, p99, rate, .. } = picture.kernel().frame_times();
    let state = match (picture.kernel().is_frozen(), world.is_game_paused()) {
        (true, _) => "frozen",
        (_, true) => "paused",
        _ => "playing",
    };
    let (level, frame) = (world.level(), world.time().frame());
    let mut lines = vec![
        format!("level {level}, {state}, frame {frame}, {} objects", world.len()),
        format!("{rate:.0} fps; work {mean:.1} ms, p95 {p95:.1}, p99 {p99:.1}"),
        format!(
            "{} draw calls, {} triangles, {} lights",
            stats.draw_calls, stats.triangles, stats.lights
        ),
    ];
    lines.extend(inspector.readings(world).iter().map(|(name, value)| format!("{name}: {value}")));
    lines.push(keys::legend(inspector, inspector.mode.unwrap_or(world.environment().mode)));
    lines
}

/// The lines of an object, then those of what it is a part of.
pub(crate) fn describe(world: &World, entity: Entity) -> Vec<String> {
    const MOST_ANCESTORS: usize = 4;
    let mut lines = Vec::new();
    for (depth, entity) in lineage(world, entity).take(MOST_ANCESTORS).enumerate() {
        let relation = if depth == 0 { "" } else { "part of " };
        lines.push(format!("{relation}{}", world.describe(entity)));
        match Error::catch(|| world.inspect(entity)) {
            Ok(found) => lines.extend(found.iter().map(|it| {
                format!("  {}: {}", it.name.strip_prefix("playhouse.").unwrap_or(&it.name), it.line)
            })),
            Err(error) => lines.push(format!("  error: {error}")),
        }
    }
    lines
}
