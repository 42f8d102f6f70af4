use playhouse_math::vec2;
use playhouse_render::{Color, PixelRect, RenderMode, ScreenPass, Viewport};

use super::{at, frame_of, ink, is_sharp};

#[test]
fn the_field_is_centred_and_as_large_as_fits() {
    let viewport = Viewport::from_window(vec2(400.0, 200.0), vec2(300.0, 300.0), 2.0);
    assert_eq!((viewport.width(), viewport.height(), viewport.scale()), (600, 600, 1.5));
    assert_eq!((viewport.offset(), viewport.aspect()), (vec2(0.0, 150.0), 2.0));
    assert_eq!(viewport.field(), PixelRect::new(0, 150, 600, 300));
    assert_eq!(viewport.to_logical(vec2(30.0, 0.0)), vec2(20.0, -100.0));
    assert_eq!(Viewport::from_window(vec2(1.0, 1.0), vec2(101.0, 101.0), 1.25).width(), 126);
}

#[test]
fn a_bad_pixel_ratio_counts_as_one() {
    let fit = |ratio| Viewport::from_window(vec2(4.0, 3.0), vec2(80.0, 60.0), ratio);
    assert!([0.0, -2.0, f32::NAN, f32::INFINITY].into_iter().all(|ratio| fit(ratio) == fit(1.0)));
}

#[test]
fn a_degenerate_size_draws_nothing_and_the_next_frame_recovers() {
    let mut pass = ScreenPass::new();
    let mut fill = |viewport| {
        frame_of(&mut pass, viewport, RenderMode::Shaded, |frame| {
            frame.canvas(0).fill(Color::RED);
            frame.canvas(0).label("A", [0.0, 0.0], 8.0, Color::RED);
        })
    };
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let size = vec2(bad, 10.0);
        let good = vec2(10.0, 10.0);
        for viewport in [Viewport::new(size, 10, 10), Viewport::from_window(good, size, 1.0)] {
            assert!(viewport.is_empty() && viewport.scale() == 0.0);
            assert_eq!(viewport.to_logical(good), vec2(0.0, 0.0));
            assert!(ink(&fill(viewport)).is_empty());
            assert_eq!(ink(&fill(Viewport::unscaled(10, 10))), PixelRect::new(0, 0, 10, 10));
        }
    }
    assert!(ink(&fill(Viewport::unscaled(u32::MAX, u32::MAX))).is_empty());
}

#[test]
fn only_the_device_canvas_reaches_the_bars() {
    let viewport = Viewport::new(vec2(10.0, 10.0), 40, 20);
    let picture = frame_of(&mut ScreenPass::new(), viewport, RenderMode::Shaded, |frame| {
        frame.device_canvas().fill_rect([0.0, 0.0, 11.0, 1.0], Color::BLUE);
        frame.canvas(i32::MAX).fill_rect([-50.0, -50.0, 100.0, 100.0], Color::RED);
    });
    let expected = [Color::BLUE, Color::BLUE, Color::TRANSPARENT, Color::RED, Color::TRANSPARENT];
    assert_eq!(
        [(0, 0), (10, 0), (9, 1), (10, 1), (30, 1)].map(|(x, y)| at(&picture, x, y)),
        expected
    );
}

#[test]
fn upright_edges_are_sharp_and_seamless_at_any_pixel_ratio() {
    for ratio in [1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 3.0] {
        let viewport = Viewport::from_window(vec2(60.0, 40.0), vec2(67.0, 41.0), ratio);
        let picture = frame_of(&mut ScreenPass::new(), viewport, RenderMode::Shaded, |frame| {
            let mut canvas = frame.canvas(0);
            canvas.stroke_rect([3.3, 12.2, 20.0, 20.0], 1.0, Color::WHITE);
            canvas.line([30.0, 20.4], [55.0, 20.4], 1.0, Color::WHITE);
            canvas.line([40.7, 25.0], [40.7, 35.0], 2.0, Color::WHITE);
            canvas.fill_rect([45.2, 25.6, 7.3, 7.3], Color::WHITE);
        });
        assert!(is_sharp(&picture) && !ink(&picture).is_empty(), "{ratio}");

        let tiles = frame_of(&mut ScreenPass::new(), viewport, RenderMode::Shaded, |frame| {
            for x in 0..20 {
                let tile = [x as f32 * 3.0, 0.0, 3.0, 40.0];
                frame.canvas(0).fill_rect(tile, Color::rgba8(255, 0, 0, 100));
            }
        });
        let field = viewport.field();
        let alpha = |x| at(&tiles, x, 20).to_rgba8()[3];
        assert!((field.x..field.x + field.width).all(|x| alpha(x) == 100), "{ratio}");
    }
}
