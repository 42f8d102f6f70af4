//! What the inspector puts in the picture.

use playhouse_components::{Entity, Error, Result, World};
use playhouse_math::{MatrixExt, vec2};
use playhouse_render::{Color, Scene, ScreenFrame};

use super::keys;
use super::plates::{self, Corner};
use super::state::Inspector;
use crate::draw::{Painter, Picture};
use crate::objects::lineage;
use crate::{FrameTimes, GameExt};

#[derive(Default)]
pub(super) struct InspectorPainter {
    /// The object under the pointer in this picture.
    picked: Option<Entity>,
}

impl Painter for InspectorPainter {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        let inspector = Inspector::of(picture.kernel());
        scene.environment.mode = inspector.mode.unwrap_or(scene.environment.mode);
        for overlay in inspector.overlays.iter().filter(|overlay| overlay.shown) {
            (overlay.draw)(picture.world(), scene);
        }
        let picked = inspector.open.then(|| inspector.picked(picture.kernel(), picture.view()));
        self.picked = picked.flatten().map(|picked| picked.entity);
        let Some(picked) = picked.flatten() else { return Ok(()) };
        // Bit 0, 1 or 2 of a corner's number says which end of the x, y or z axis it is at.
        let corners = picked.bounds.corners().map(|corner| picked.matrix.apply_to_point(corner));
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            if corner & axis == 0 {
                scene.add_line(corners[corner], corners[corner | axis], Color::YELLOW);
            }
        }
        Ok(())
    }

    fn screen(&mut self, picture: &Picture<'_>, screen: &mut ScreenFrame<'_>) -> Result {
        let (kernel, inspector) = (picture.kernel(), Inspector::of(picture.kernel()));
        if !inspector.open {
            return Ok(());
        }
        let canvas = &mut screen.device_canvas();
        let mut corner = vec2(plates::in_points(canvas).x, 0.0);
        for (title, rows) in inspector.panels(kernel) {
            let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
            let rows = rows.iter().map(|(name, value)| format!("  {name:width$}  {value}"));
            let lines: Vec<_> = std::iter::once(title.to_owned()).chain(rows).collect();
            corner.y = plates::draw_lines(&lines, Corner::Right(corner), canvas).max().y;
        }
        let plate =
            plates::draw_lines(&summary(inspector, picture), Corner::Left(vec2(0.0, 0.0)), canvas);
        plates::draw_graph(kernel.frame_history(), plate, canvas);
        if let Some(object) = self.picked {
            let below = Corner::Left(vec2(0.0, plate.max().y));
            plates::draw_lines(&describe(picture.world(), object), below, canvas);
        }
        Ok(())
    }
}

fn summary(inspector: &Inspector, picture: &Picture<'_>) -> Vec<String> {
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
fn describe(world: &World, entity: Entity) -> Vec<String> {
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
