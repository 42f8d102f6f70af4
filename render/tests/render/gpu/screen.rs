//! Images of the screen layer, drawn by the device.

use playhouse_render::{Canvas, CanvasBlend, RenderMode, Sampling, ScreenPass, Viewport};

use super::*;

/// Scenery in two depths that scrolls by `shift`, with figures under, between and over it.
fn scenery(canvas: &mut Canvas<'_>, tile: &Image, shift: f32) {
    canvas.fill_rect([0.0, 0.0, 160.0, 60.0], Color::NAVY);
    canvas.image(tile, [-shift, 0.0, 200.0, 120.0]);
    canvas.fill_circle([40.0, 40.0], 20.0, Color::RED);
    canvas.scoped(|canvas| {
        canvas.fade(0.6);
        canvas.rotate(0.1);
        canvas.image(tile, [shift, -5.0, 190.0, 120.0]);
        canvas.set_sampling(Sampling::Nearest);
        canvas.image_part(tile, [4.0, 4.0, 8.0, 8.0], [100.0, 20.0 + shift, -30.0, 30.0]);
    });
    canvas.label("Score", [4.0, 100.0], 14.0, Color::WHITE);
}

fn tile() -> Image {
    let paint = |canvas: &mut Canvas<'_>| {
        canvas.fill_circle([16.0, 16.0], 14.0, Color::GOLD);
        canvas.fill_rect([0.0, 8.0, 32.0, 3.0], Color::TEAL);
    };
    Image::paint(32, 32, paint).unwrap()
}

fn pass(leaves_images: bool) -> ScreenPass {
    let mut pass = ScreenPass::new();
    pass.leave_images_to_backend(leaves_images);
    pass
}

fn record(pass: &mut ScreenPass, draw: impl FnOnce(&mut Canvas<'_>)) {
    let mut frame = pass.begin(&Viewport::unscaled(WIDTH, HEIGHT), RenderMode::Shaded);
    draw(&mut frame.canvas(0));
    frame.finish();
}

#[test]
fn moving_images_repaint_nothing_and_look_as_they_would_have() {
    let Some(mut gpu) = gpu() else { return };
    let (tile, mut scene) = (tile(), stage());
    let (mut loose, mut flat) = (pass(gpu.draws_screen_images()), pass(false));
    for step in 0..4 {
        for pass in [&mut loose, &mut flat] {
            record(pass, |canvas| scenery(canvas, &tile, step as f32 * 2.3));
        }
        assert!(flat.stats().repainted > 0 && (step == 0 || loose.stats().repainted == 0));
        let drawn = assert_agrees_under(&mut gpu, &mut scene, loose.layer());
        let expected = assert_agrees_under(&mut gpu, &mut scene, flat.layer());
        assert_eq!(unmatched(&drawn, &expected), 0);
    }
}

#[test]
fn images_under_an_eraser_stay_in_the_pixels() {
    let tile = tile();
    let [loose, flat] = [true, false].map(|leaves_images| {
        let mut pass = pass(leaves_images);
        record(&mut pass, |canvas| {
            scenery(canvas, &tile, 0.0);
            canvas.set_blend(CanvasBlend::Erase);
            canvas.fill_circle([80.0, 60.0], 30.0, Color::WHITE);
        });
        pass.layer().to_image()
    });
    assert_eq!(loose, flat);
}
