//! What the inspector puts in the picture.

use playhouse_components::Result;
use playhouse_math::MatrixExt;
use playhouse_render::{Color, Scene};

use super::state::Inspector;
use crate::draw::{Painter, Picture};

pub(super) struct InspectorPainter;

impl Painter for InspectorPainter {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        let inspector = Inspector::of(picture.kernel());
        scene.environment.mode = inspector.mode.unwrap_or(scene.environment.mode);
        for overlay in inspector.overlays.iter().filter(|overlay| overlay.shown) {
            (overlay.draw)(picture.world(), scene);
        }
        let picked = inspector.open.then(|| inspector.picked(picture.kernel(), picture.view()));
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

    #[cfg(not(feature = "ui"))]
    fn screen(
        &mut self,
        picture: &Picture<'_>,
        screen: &mut playhouse_render::ScreenFrame<'_>,
    ) -> Result {
        super::plates::draw(picture, &mut screen.device_canvas());
        Ok(())
    }
}
