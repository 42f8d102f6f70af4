use playhouse_math::{Rng, pos, vec2};
use playhouse_render::{
    Canvas, CanvasBlend, Color, Gradient, Image, Path2d, PixelRect, RenderMode, ScreenPass,
    ScreenStats, Sprite, Text, Viewport,
};

use super::{Result, at, fixture, frame_of, square};

fn work(stats: ScreenStats) -> (usize, usize) {
    (stats.shaped, stats.rasterized)
}

/// 100 labels and 100 sprites, of which the first label is `first`.
fn hud(pass: &mut ScreenPass, icon: &Sprite, first: &Text, shift: f32) -> ScreenStats {
    let mut frame = pass.begin(&Viewport::unscaled(1280, 720), RenderMode::Shaded);
    for index in 0..100 {
        let (x, y) =
            ((index % 10) as f32 * 120.0 + 40.0 + shift, (index / 10) as f32 * 60.0 + 40.0);
        let other = Text::new(format!("Item {index}"));
        frame.text(if index == 0 { first } else { &other }, &pos(x, y, 0.0));
        frame.sprite(icon, &pos(x + 50.0, y, 0.0));
    }
    frame.finish();
    pass.stats()
}

#[test]
fn a_frame_costs_only_what_changed_in_it() -> Result {
    let (mut pass, icon) = (ScreenPass::new(), Sprite::new(Image::filled(16, 16, Color::GOLD)?));
    let score = Text::new("10");
    assert_eq!(work(hud(&mut pass, &icon, &score, 0.0)), (100, 101));
    let version = pass.layer().version();

    let same = hud(&mut pass, &icon, &score, 0.0);
    assert_eq!((same.drawn, work(same), same.repainted), (200, (0, 0), 0));
    assert_eq!(pass.layer().version(), version);

    let counted = hud(&mut pass, &icon, &Text::new("11"), 0.0);
    assert!(work(counted) == (1, 1) && counted.repainted <= 4 * 32 * 32, "{counted:?}");
    assert!(pass.layer().changed_since(version).iter().all(|rect| rect.x < 64 && rect.y < 64));

    let faded = score.clone().fill(Color::RED).opacity(0.5);
    assert_eq!(work(hud(&mut pass, &icon.clone().tint(Color::RED), &faded, 0.0)), (0, 0));
    assert_eq!(work(hud(&mut pass, &icon, &score, 7.3)), (0, 0));
    assert_eq!(work(hud(&mut pass, &icon, &score.size(30.0), 0.0)), (0, 1));
    assert_eq!(pass.layer().changed_since(version), [PixelRect::new(0, 0, 1280, 720)]);
    Ok(())
}

#[test]
fn a_growing_bar_repaints_only_its_end() {
    let mut pass = ScreenPass::new();
    for width in [80.0, 82.0] {
        square(&mut pass, |frame| frame.canvas(0).fill_rect([0.0, 0.0, width, 9.0], Color::RED));
    }
    assert_eq!((pass.stats().rasterized, pass.stats().repainted), (0, 32 * 32));
}

#[test]
fn an_empty_layer_holds_no_pixels() {
    let mut pass = ScreenPass::new();
    let mut frame = pass.begin(&Viewport::unscaled(4000, 4000), RenderMode::Shaded);
    frame.canvas(0).fill_circle([-50.0, 0.0], 10.0, Color::RED);
    let layer = frame.finish();
    assert!(layer.is_empty() && layer.pixels().is_empty() && layer.changed_since(7).is_empty());
    assert_eq!(pass.stats(), ScreenStats::default());
}

#[test]
fn a_repainted_image_shows_at_once_and_is_not_kept_alive() -> Result {
    let (mut pass, image) = (ScreenPass::new(), Image::filled(1, 1, Color::RED)?);
    let mut shown = |image: &Image| {
        at(&square(&mut pass, |frame| frame.canvas(0).image(image, [0.0, 0.0, 9.0, 9.0])), 4, 4)
    };
    assert_eq!(shown(&image), Color::RED);
    image.edit(|pixels| pixels.fill([0, 0, 255, 255]));
    assert_eq!(shown(&image), Color::BLUE);
    let watch = image.watch();
    drop(image);
    assert!(!watch.is_alive());
    Ok(())
}

#[test]
fn the_caches_are_bounded_and_let_go_of_what_is_no_longer_drawn() {
    let (mut pass, viewport) = (ScreenPass::new(), Viewport::unscaled(1000, 1000));
    for index in 0..60 {
        let mut frame = pass.begin(&viewport, RenderMode::Shaded);
        let mut canvas = frame.canvas(0);
        canvas.clip_rect([0.0, 0.0, 99.0, 99.0]);
        canvas.fill_circle([500.0, 500.0], 700.0 + index as f32, Color::RED);
        canvas.label(index.to_string(), [0.0, 0.0], 16.0, Color::WHITE);
        frame.finish();
        assert!(pass.stats().cached_bytes < 30 << 20);
    }
    for _ in 0..260 {
        pass.begin(&viewport, RenderMode::Shaded).finish();
    }
    assert_eq!(pass.stats().cached_bytes, 0);
}

/// One drawing call, chosen by a seed and nudged by a step.
fn scribble(canvas: &mut Canvas, image: &Image, seed: u64, step: f32) {
    let mut rng = Rng::new(seed);
    let color = Color::rgba(rng.next_f32(), rng.next_f32(), rng.next_f32(), rng.range(0.3..1.3));
    let nudged = rng.range(0..4);
    let nudge = |which| if nudged == which { step } else { 0.0 };
    let size = rng.range(4.0..60.0) + nudge(0);
    canvas.translate([rng.range(-20.0..150.0) + nudge(1), rng.range(-20.0..110.0)]);
    canvas.rotate(if rng.chance(0.3) { rng.next_f32() + nudge(2) } else { 0.0 });
    canvas.fade(1.0 / (1.0 + nudge(3)));
    match rng.range(0..10) {
        0 => canvas.clip_path(&Path2d::new().circle([step, 0.0], 30.0)),
        1 => canvas.clip_rect([0.0, step, 30.0, 30.0]),
        2 => canvas.set_blend(CanvasBlend::Add),
        3 => canvas.set_blend(CanvasBlend::Erase),
        _ => {}
    }
    let (rect, glow) =
        ([0.0, 0.0, size, 25.0], Gradient::radial([step, 0.0], 30.0, [color, Color::RED]));
    match rng.range(0..8) {
        0 => canvas.fill_rect(rect, color),
        1 => canvas.stroke_rounded_rect(rect, 5.0, 2.0, color),
        2 => canvas.fill_circle([0.0, 0.0], size, &glow),
        3 => canvas.fill_rect(rect, &glow),
        4 => canvas.image(image, rect),
        5 => canvas.line([0.0, 0.0], [size, 9.0], 3.0, color),
        6 => canvas.text(&Text::new("Hello").size(size).outline(1.0, color), [0.0, 0.0]),
        _ => canvas.label(format!("{step}"), [0.0, 0.0], 14.0, color),
    }
}

#[test]
fn any_sequence_of_frames_ends_as_a_fresh_pass_would_draw_the_last() -> Result {
    let (mut rng, image) = (Rng::new(5), Image::from_bytes(&fixture("rgba-holed.png"))?);
    let (mut pass, mut calls) = (ScreenPass::new(), Vec::<(u64, f32, i32)>::new());
    let mut viewport = Viewport::unscaled(150, 100);
    // What a back end holds if it uploads only what it is told to.
    let (mut copy, mut version) = (Vec::new(), 0);
    for round in 0..400 {
        let index = rng.range(0..calls.len().max(1));
        match rng.range(0..20) {
            0 if round % 5 == 0 => calls.clear(),
            1 => {
                viewport = Viewport::new(vec2(150.0, 100.0), rng.range(60..200), rng.range(60..140))
            }
            2 => rng.shuffle(&mut calls),
            3..8 if calls.len() < 12 => calls.insert(index, (rng.next_u64(), 0.0, rng.range(0..2))),
            8 if !calls.is_empty() => _ = calls.remove(index),
            _ => calls.get_mut(index).into_iter().for_each(|call| call.1 += 0.75),
        }
        let draw = |pass: &mut ScreenPass| {
            frame_of(pass, viewport, RenderMode::Shaded, |frame| {
                for &(seed, step, layer) in &calls {
                    scribble(&mut frame.canvas(layer), &image, seed, step);
                }
            })
        };
        assert_eq!(draw(&mut pass), draw(&mut ScreenPass::new()), "round {round}");
        let layer = pass.layer();
        if layer.is_empty() || rng.chance(0.1) {
            continue;
        }
        copy.resize(layer.pixels().len(), 0xaa);
        for rect in layer.changed_since(version) {
            for y in rect.y..rect.y + rect.height {
                let start = (y * layer.width() + rect.x) as usize * 4;
                let row = start..start + rect.width as usize * 4;
                copy[row.clone()].copy_from_slice(&layer.pixels()[row]);
            }
        }
        version = layer.version();
        let mut composited = vec![0; copy.len()];
        layer.composite_onto(&mut composited);
        assert!(copy == layer.pixels() && composited == copy, "round {round}");
    }
    Ok(())
}

#[test]
fn text_of_ever_new_sizes_keeps_the_caches_level() {
    let (mut pass, mut rng) = (ScreenPass::new(), Rng::new(3));
    let mut peak = || {
        let frames = (0..512).map(|_| {
            let text = Text::new("Damage 123").size(rng.range(8.0..26.0));
            square(&mut pass, |frame| frame.text(&text, &pos(50.0, 50.0, 0.0)));
            pass.stats().cached_bytes
        });
        frames.max().unwrap()
    };
    let [first, _, _, last] = [(); 4].map(|()| peak());
    assert!(first < 2 << 20 && last < first + first / 10, "{first} bytes, then {last}");
}
