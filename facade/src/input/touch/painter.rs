//! Drawing the controls.

use playhouse_components::{Result, World};
use playhouse_kernel::{Input, KernelExt, PadButton, PadKind};
use playhouse_math::{Vec2, vec2};
use playhouse_render::{Canvas, Color, Path2d, ScreenFrame, Stroke, Text, TextAlign, TextBaseline};

use super::controls::TouchControls;
use super::layout::{DPAD, Part, Placed, TouchLayout};
use crate::draw::{Painter, Picture};

/// Draws the layout that its function finds in the world.
pub struct TouchPainter(pub fn(&World) -> Option<TouchLayout>);

impl Painter for TouchPainter {
    fn screen(&mut self, picture: &Picture<'_>, screen: &mut ScreenFrame<'_>) -> Result {
        let Some(layout) = self.0(picture.world()) else { return Ok(()) };
        if !picture.kernel().service::<TouchControls>()?.hidden {
            // Over the game's sprites, and under its overlays.
            let canvas = &mut screen.canvas(i32::MAX);
            for placed in layout.place(picture.view().size()) {
                draw(placed, picture.world().input(), canvas);
            }
        }
        Ok(())
    }
}

/// Light lines on a dark glass show against any scene.
fn draw(Placed { part, center, radius }: Placed, input: &Input, canvas: &mut Canvas<'_>) {
    let light = Color::WHITE.with_alpha(0.85);
    let held = matches!(part, Part::Face(button) | Part::Small(button) if input.down(button));
    let (glass, ink) =
        if held { (light, Color::hex(0x202020)) } else { (Color::BLACK.with_alpha(0.35), light) };
    canvas.fill_circle(center, radius, glass);
    canvas.stroke_circle(center, radius, 0.5 + radius * 0.02, light.with_alpha(0.6));
    match part {
        Part::Stick(stick) => {
            let tilt = input.stick(stick);
            let knob = light.with_alpha(if tilt == Vec2::zeros() { 0.55 } else { 0.85 });
            canvas.fill_circle(center + vec2(tilt.x, -tilt.y) * radius * 0.75, radius * 0.42, knob);
        }
        Part::Dpad => {
            let ways = [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)];
            for (button, way) in DPAD.into_iter().zip(ways) {
                let side = vec2(way.y, -way.x) * 0.24;
                let arrow = [way * 0.84, way * 0.46 + side, way * 0.46 - side];
                let color = light.with_alpha(if input.down(button) { 1.0 } else { 0.5 });
                canvas.fill_polygon(arrow.map(|corner| center + corner * radius), color);
            }
        }
        Part::Face(button) => {
            let letter = Text::new(button.name(PadKind::OnScreen)).size(radius * 0.85).bold();
            let letter = letter.align(TextAlign::Center).baseline(TextBaseline::Middle);
            canvas.text(&letter.fill(ink), center);
        }
        Part::Small(button) => {
            let path = symbol(button).iter().fold(Path2d::new(), |path, line| {
                path.polyline(line.iter().map(|&[x, y]| center + vec2(x, y) * radius))
            });
            canvas.stroke_path(&path, Stroke::from(radius * 0.13).round(), ink);
        }
    }
}

/// The lines of a small button's symbol, in a circle of radius 1.
fn symbol(button: PadButton) -> &'static [&'static [[f32; 2]]] {
    match button {
        // A tick.
        PadButton::South => &[&[[-0.42, 0.02], [-0.12, 0.32], [0.42, -0.3]]],
        // An arrow to the left.
        PadButton::East => {
            &[&[[-0.05, -0.36], [-0.42, 0.0], [-0.05, 0.36]], &[[-0.4, 0.0], [0.44, 0.0]]]
        }
        // Two bars.
        PadButton::Start => &[&[[-0.18, -0.36], [-0.18, 0.36]], &[[0.18, -0.36], [0.18, 0.36]]],
        // A loudspeaker and a cross.
        _ => &[
            &[
                [-0.54, -0.16],
                [-0.34, -0.16],
                [-0.04, -0.4],
                [-0.04, 0.4],
                [-0.34, 0.16],
                [-0.54, 0.16],
                [-0.54, -0.16],
            ],
            &[[0.24, -0.16], [0.56, 0.16]],
            &[[0.24, 0.16], [0.56, -0.16]],
        ],
    }
}
