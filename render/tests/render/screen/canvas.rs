use std::f32::consts::PI;

use playhouse_math::Mat3;
use playhouse_render::{
    Canvas, CanvasBlend, Color, FillRule, Gradient, Image, LineCap, Path2d, PixelRect, Stroke,
};

use super::{Result, area, at, ink, paint};

const WHITE: Color = Color::WHITE;

fn covered(draw: impl FnOnce(&mut Canvas)) -> f32 {
    area(&paint(100, 100, draw))
}

#[test]
fn transforms_compose_and_are_undone_by_a_scope_or_a_restore() {
    let dot = |canvas: &mut Canvas| canvas.fill_rect([0.0, 0.0, 2.0, 1.0], WHITE);
    let moved = paint(100, 100, |canvas| {
        canvas.restore();
        canvas.translate([50.0, 20.0]);
        canvas.save();
        canvas.scoped(|canvas| {
            canvas.restore();
            canvas.clip_rect([0.0; 4]);
            canvas.save();
        });
        canvas.fade(0.0);
        canvas.restore();
        canvas.rotate(PI / 2.0);
        canvas.scale(5.0, 3.0);
        canvas.transform(&Mat3::new(1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0));
        dot(canvas);
    });
    assert_eq!(ink(&moved), PixelRect::new(47, 25, 3, 10));
}

#[test]
fn clips_intersect() {
    let circle = Path2d::new().circle([50.0, 50.0], 30.0);
    let quarter = covered(|canvas| {
        canvas.clip_path(&circle);
        canvas.clip_rect([0.0, 0.0, 50.0, 100.0]);
        canvas.clip_path(&Path2d::new().rect([0.0, 50.0, 100.0, 50.0]));
        canvas.fill(WHITE);
    });
    assert!((quarter - 225.0 * PI).abs() < 3.0, "{quarter}");
    for empty in [
        Path2d::new(),
        Path2d::new().circle([500.0, 0.0], 5.0),
        Path2d::new().circle([5.0, 5.0], 4.0),
    ] {
        let nothing = covered(|canvas| {
            canvas.clip_path(&circle);
            canvas.clip_path(&empty);
            canvas.fill(WHITE);
        });
        assert_eq!(nothing, 0.0);
    }
}

#[test]
fn the_fill_rule_decides_whether_an_inner_outline_is_a_hole() {
    // The second square overhangs the canvas by so much that it is cropped.
    for (side, whole) in [(40.0, 1600.0), (4000.0, 8100.0)] {
        let nested = Path2d::new().rect([10.0, 10.0, side, side]).rect([20.0, 20.0, 10.0, 10.0]);
        assert_eq!(covered(|canvas| canvas.fill_path(&nested, WHITE)), whole);
        let holed = nested.fill_rule(FillRule::EvenOdd);
        assert_eq!(covered(|canvas| canvas.fill_path(&holed, WHITE)), whole - 100.0);
    }
}

#[test]
fn caps_and_dashes_change_a_lines_area() {
    let line = |pen: Stroke| covered(|canvas| canvas.line([10.0, 50.0], [70.0, 50.0], pen, WHITE));
    let pen = Stroke::new(10.0);
    assert_eq!(line(pen.clone()), 600.0);
    assert_eq!(line(pen.clone().cap(LineCap::Square)), 700.0);
    assert!((line(pen.clone().round()) - 600.0 - 25.0 * PI).abs() < 2.0);
    assert_eq!(line(pen.clone().dashes([5.0, 10.0])), 200.0);
    assert_eq!(line(pen.clone().dashes([20.0]).dash_offset(20.0)), 200.0);
    for useless in [[0.0, 0.0], [-1.0, 3.0], [f32::NAN, 1.0], [1e-9, 1e-9]] {
        assert_eq!(line(pen.clone().dashes(useless)), 600.0);
    }
    assert_eq!(line(Stroke::new(0.0)) + line(Stroke::new(-1.0)) + line(Stroke::new(f32::NAN)), 0.0);
}

#[test]
fn a_bar_fades_out_as_it_shrinks_below_a_pixel() {
    let bar = |width| covered(|canvas| canvas.fill_rect([10.3, 10.0, width, 10.0], WHITE)).round();
    assert_eq!([3.0, -3.0, 0.5, 0.1, 0.0].map(bar), [30.0, 30.0, 5.0, 1.0, 0.0]);
}

#[test]
fn figures_far_larger_than_the_canvas_are_cropped() -> Result {
    assert_eq!(covered(|canvas| canvas.fill_rect([-1e30, -1e30, 2e30, 2e30], WHITE)), 10_000.0);
    assert_eq!(covered(|canvas| canvas.fill_circle([50.0, 50.0], 1e6, WHITE)), 10_000.0);
    let image = Image::filled(2, 2, WHITE)?;
    assert_eq!(covered(|canvas| canvas.image(&image, [-1e6, -1e6, 2e6, 2e6])), 10_000.0);
    let diagonal = covered(|canvas| canvas.line([-1e4, -1e4], [1e4, 1e4], 4.0, WHITE));
    assert!((diagonal - 557.7).abs() < 20.0, "{diagonal}");
    Ok(())
}

#[test]
fn a_gradient_follows_the_transform_and_fades_without_darkening() {
    let fade = Gradient::linear([0.0, 0.0], [10.0, 0.0], [Color::RED, Color::TRANSPARENT]);
    let picture = paint(100, 10, |canvas| {
        canvas.translate([20.0, 0.0]);
        canvas.scale(5.0, 1.0);
        canvas.fill(&fade);
    });
    assert_eq!([5, 90].map(|x| at(&picture, x, 5)), [Color::RED, Color::TRANSPARENT]);
    let middle = at(&picture, 45, 5);
    assert!(middle.r == 1.0 && (middle.a - 0.49).abs() < 0.01, "{middle}");
}

#[test]
fn a_gradient_starts_and_ends_on_its_first_and_last_stop() {
    let edge = Gradient::linear([40.0, 0.0], [60.0, 0.0], [Color::RED, Color::BLUE]);
    let picture =
        paint(100, 1, |canvas| canvas.fill(&edge.stop(0.0, WHITE).stop(1.0, Color::LIME)));
    assert_eq!([0, 99].map(|x| at(&picture, x, 0)), [Color::RED, Color::LIME]);
    assert_eq!(covered(|canvas| canvas.fill(&Gradient::radial([0.0, 0.0], 5.0, []))), 0.0);
}

#[test]
fn blends_add_and_erase() {
    let picture = paint(3, 1, |canvas| {
        canvas.fill(Color::RED);
        canvas.set_blend(CanvasBlend::Add);
        canvas.fill_rect([1.0, 0.0, 1.0, 1.0], Color::LIME);
        canvas.set_blend(CanvasBlend::Erase);
        canvas.fill_rect([2.0, 0.0, 1.0, 1.0], Color::BLACK);
    });
    let expected = [Color::RED, Color::YELLOW, Color::TRANSPARENT];
    assert_eq!([0, 1, 2].map(|x| at(&picture, x, 0)), expected);
}

#[test]
fn a_nine_slice_keeps_its_border_at_any_size() -> Result {
    let frame = |x: u32, y: u32| {
        if (2..4).contains(&x) && (2..4).contains(&y) { Color::BLUE } else { Color::RED }
    };
    let panel = Image::from_fn(6, 6, frame)?;
    let picture =
        paint(100, 100, |canvas| canvas.nine_slice(&panel, 2.0, [10.0, 10.0, 70.0, 30.0]));
    assert_eq!((ink(&picture), area(&picture)), (PixelRect::new(10, 10, 70, 30), 2100.0));
    let expected = [Color::RED, Color::BLUE, Color::BLUE, Color::RED];
    assert_eq!([11, 12, 77, 78].map(|x| at(&picture, x, 20)), expected);
    Ok(())
}

#[test]
fn a_call_with_a_number_that_is_not_finite_draws_nothing() -> Result {
    let image = Image::filled(6, 6, WHITE)?;
    type Call<'a> = &'a dyn Fn(&mut Canvas, [f32; 6]);
    let calls: [Call; 9] = [
        &|c, [x, y, w, h, r, _]| c.fill_rounded_rect([x, y, w, h], r, WHITE),
        &|c, [x, y, w, h, r, s]| c.stroke_rounded_rect([x, y, w, h], r, s, WHITE),
        &|c, [x, y, w, h, s, _]| c.stroke_rect([x, y, w, h], s, WHITE),
        &|c, [x, y, r, s, ..]| c.stroke_circle([x, y], r, s, WHITE),
        &|c, [x, y, a, b, s, _]| c.line([x, y], [a, b], s, WHITE),
        &|c, [a, b, d, e, f, g]| c.fill_polygon([[a, b], [d, e], [f, g]], WHITE),
        &|c, [x, y, r, a, b, _]| c.fill_path(&Path2d::new().arc([x, y], r, a, b), WHITE),
        &|c, [x, y, w, h, b, _]| c.nine_slice(&image, b, [x, y, w, h]),
        &|c, [x, y, size, ..]| c.label("A", [x, y], size, WHITE),
    ];
    let sound = [20.0, 30.0, 40.0, 25.0, 2.0, 3.0];
    for (index, (call, used)) in calls.iter().zip([5, 6, 5, 4, 5, 6, 5, 5, 3]).enumerate() {
        assert!(covered(|canvas| call(canvas, sound)) > 0.0);
        for (slot, bad) in
            (0..used).flat_map(|s| [(s, f32::NAN), (s, f32::INFINITY), (s, f32::NEG_INFINITY)])
        {
            let mut numbers = sound;
            numbers[slot] = bad;
            assert_eq!(covered(|canvas| call(canvas, numbers)), 0.0, "call {index}: {numbers:?}");
        }
    }
    Ok(())
}
