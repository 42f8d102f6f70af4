//! Golden images of the screen pass.

use std::f32::consts::{FRAC_PI_2, TAU};

use playhouse_math::{pos, vec2, vec3};
use playhouse_render::{
    Canvas, Color, FillRule, Font, Gradient, Image, LineCap, LineJoin, Path2d, RenderMode,
    Sampling, ScreenFrame, ScreenPass, Shape, Sprite, Stroke, Text, TextAlign, TextBaseline,
    Viewport,
};

use super::{Result, frame_of, here, paint};

const NIGHT: Color = Color::hex(0x202838);
const WHITE: Color = Color::WHITE;

fn check(picture: &Image, name: &str) -> Result {
    Ok(picture.assert_matches(here(&format!("golden/{name}.png")))?)
}

fn star(radius: f32) -> impl Iterator<Item = [f32; 2]> {
    (0..5).map(move |index| {
        let (sin, cos) = playhouse_math::float::sin_cos(index as f32 * TAU * 0.4);
        [sin * radius, -cos * radius]
    })
}

/// Two cells of 12 by 12: a coin and a flag.
fn sheet() -> Image {
    paint(24, 12, |canvas| {
        canvas.fill_circle([6.0, 6.0], 5.5, Color::GOLD);
        canvas.fill_rect([5.0, 3.0, 2.0, 6.0], Color::DARK_GOLDENROD);
        canvas.fill_rect([12.0, 0.0, 2.0, 12.0], WHITE);
        canvas.fill_polygon([[14.0, 0.0], [24.0, 4.0], [14.0, 8.0]], Color::CRIMSON);
    })
}

#[test]
fn text_styles_scripts_and_alignment() -> Result {
    let picture = paint(480, 360, |canvas| {
        canvas.fill(NIGHT);
        for (row, family) in ["sans-serif", "serif", "monospace"].into_iter().enumerate() {
            for (column, style) in
                ["normal", "bold", "italic", "bold italic"].into_iter().enumerate()
            {
                let font = Font::parse(&format!("{style} 16px {family}")).unwrap();
                canvas.label(
                    style,
                    [8.0 + column as f32 * 90.0, 8.0 + row as f32 * 22.0],
                    font,
                    WHITE,
                );
            }
        }
        canvas.label("Olá, Ελλάδα, Привет, ☀ ♥ ∑ 😀", [8.0, 80.0], 16.0, Color::KHAKI);
        canvas.label(
            "Level 3: שלום עולם, مرحبا بالعالم!",
            [8.0, 104.0],
            Font::serif(18.0),
            Color::AQUA,
        );
        for (index, size) in [8.0, 10.0, 12.0].into_iter().enumerate() {
            canvas.label(
                "The quick brown fox 0123",
                [310.0, 80.0 + index as f32 * 13.0],
                size,
                WHITE,
            );
        }
        canvas.line([0.0, 160.0], [480.0, 160.0], 1.0, Color::CRIMSON);
        use TextBaseline::{Alphabetic, Bottom, Middle, Top};
        for (index, baseline) in [Top, Middle, Alphabetic, Bottom].into_iter().enumerate() {
            let text = Text::new(format!("{baseline:?}")).size(20.0).baseline(baseline);
            canvas.text(&text, [50.0 + index as f32 * 120.0, 160.0]);
        }
        for (align, x) in
            [(TextAlign::Left, 8.0), (TextAlign::Center, 240.0), (TextAlign::Right, 472.0)]
        {
            let text =
                Text::new("Long lines wrap between their words.\nשורה ארוכה נשברת בין המילים.");
            let text = text.size(13.0).wrap(140.0).align(align);
            let bounds = canvas.measure_text(&text).bounds.expanded(3.0);
            canvas.scoped(|canvas| {
                canvas.translate([x, 230.0]);
                canvas.fill_rounded_rect(bounds, 4.0, Color::DARK_SLATE_BLUE);
                canvas.text(&text, [0.0, 0.0]);
            });
        }
        let fire = Gradient::linear([0.0, -20.0], [0.0, 20.0], [Color::YELLOW, Color::ORANGE_RED]);
        let title = Text::new("WAVE 7").size(52.0).bold().outline(3.0, Color::BLACK);
        canvas.fill_text(&title, [125.0, 315.0], &fire);
        canvas.translate([360.0, 315.0]);
        canvas.rotate(-0.25);
        canvas.text(&Text::new("turned, spaced").size(20.0).letter_spacing(3.0), [0.0, 0.0]);
    });
    check(&picture, "text")
}

#[test]
fn canvas_paths_strokes_gradients_and_clips() -> Result {
    let rainbow = || (0..=6).map(|step| Color::hsl(step as f32 * 60.0, 0.9, 0.55));
    let zigzag = Path2d::new().polyline([[-28.0, 22.0], [-8.0, -18.0], [8.0, 18.0], [28.0, -22.0]]);
    let (origin, tile) = ([0.0, 0.0], [-30.0, -30.0, 60.0, 60.0]);
    let cells: [&dyn Fn(&mut Canvas); 15] = [
        &|c| c.fill_polygon(star(34.0), Color::GOLD),
        &|c| {
            c.fill_path(
                &Path2d::new().polygon(star(34.0)).fill_rule(FillRule::EvenOdd),
                Color::GOLD,
            )
        },
        &|c| c.stroke_path(&zigzag, 9.0, WHITE),
        &|c| c.stroke_path(&zigzag, Stroke::new(9.0).round(), WHITE.with_alpha(0.5)),
        &|c| {
            c.stroke_path(
                &zigzag,
                Stroke::new(9.0).join(LineJoin::Bevel).cap(LineCap::Square),
                WHITE,
            )
        },
        &|c| {
            c.fill_rounded_rect(
                tile,
                12.0,
                &Gradient::linear([-30.0, -30.0], [30.0, 30.0], rainbow()),
            )
        },
        &|c| {
            c.fill_rect(
                tile,
                &Gradient::radial(origin, 30.0, [WHITE, Color::ORANGE, Color::TRANSPARENT]),
            )
        },
        &|c| c.stroke_circle(origin, 25.0, 10.0, &Gradient::conic(origin, -FRAC_PI_2, rainbow())),
        &|c| c.stroke_rounded_rect(tile, 10.0, Stroke::new(2.0).dashes([8.0, 4.0]), Color::AQUA),
        &|c| {
            let stripes = Gradient::linear(origin, [8.0, 8.0], []).repeating();
            c.fill_circle(origin, 30.0, &stripes.stop(0.45, Color::GOLD).stop(0.55, Color::BLACK));
        },
        &|c| {
            let heart = Path2d::new().move_to([0.0, 28.0]).cubic_to(
                [-60.0, -15.0],
                [-12.0, -45.0],
                [0.0, -14.0],
            );
            c.clip_path(&heart.cubic_to([12.0, -45.0], [60.0, -15.0], [0.0, 28.0]));
            c.fill(Color::DIM_GRAY);
            c.fill_rect([-40.0, -5.0, 80.0, 40.0], Color::CRIMSON);
            c.text(&Text::new("clipped").size(20.0), [0.0, -5.0]);
        },
        &|c| {
            c.stroke_circle(origin, 26.0, 1.0, WHITE);
            let arc = Path2d::new().arc(origin, 26.0, -FRAC_PI_2, TAU * 0.7);
            c.stroke_path(&arc, Stroke::new(7.0).round(), Color::LIME_GREEN);
        },
        &|c| {
            for _ in 0..12 {
                c.rotate(TAU / 24.0);
                c.line([-32.0, 0.0], [32.0, 0.0], 1.0, WHITE);
            }
        },
        &|c| {
            c.rotate(0.4);
            c.fill_path(&Path2d::new().ellipse(origin, [34.0, 16.0]), Color::ORCHID);
            let wave = Path2d::new().move_to([-30.0, 0.0]).quad_to([0.0, 50.0], [30.0, 0.0]);
            c.stroke_path(&wave, Stroke::new(4.0).round().dashes([0.0, 8.0]), WHITE);
        },
        &|c| {
            let frame = paint(16, 16, |c| {
                c.fill_rounded_rect([0.0, 0.0, 16.0, 16.0], 6.0, Color::TAN);
                c.fill_rounded_rect([2.0, 2.0, 12.0, 12.0], 4.0, Color::SADDLE_BROWN);
            });
            c.nine_slice(&frame, 6.0, [-34.0, -20.0, 68.0, 40.0]);
        },
    ];
    let picture = paint(400, 240, |canvas| {
        canvas.fill(NIGHT);
        for (index, cell) in cells.iter().enumerate() {
            canvas.scoped(|canvas| {
                canvas
                    .translate(vec2((index % 5) as f32, (index / 5) as f32).add_scalar(0.5) * 80.0);
                cell(canvas);
            });
        }
    });
    check(&picture, "canvas")
}

fn items(frame: &mut ScreenFrame) {
    frame.canvas(-1).fill(Color::STEEL_BLUE);
    let coin = Sprite::new(sheet()).cell(2, 1, 0).size(36.0, 36.0);
    let flag = coin.clone().cell(2, 1, 1).sampling(Sampling::Nearest);
    let mut turned = pos(125.0, 28.0, 0.0);
    turned.rotate_z(0.5);
    frame.sprite(&coin, &pos(25.0, 28.0, 0.0));
    frame.sprite(&flag, &pos(75.0, 28.0, 0.0));
    frame.sprite(&flag, &turned.with_scale(vec3(-1.0, 1.0, 1.0)));
    frame.sprite(&coin.tint(Color::LIME).opacity(0.5), &pos(175.0, 28.0, 0.0));
    turned.position.y = 75.0;
    frame.shape(
        &Shape::rect(36.0, 26.0).fill(Color::NAVY).stroke(1.0, WHITE),
        &pos(25.0, 75.0, 0.0),
    );
    frame.shape(&Shape::circle(17.0).fill(Color::RED.with_alpha(0.5)), &pos(75.0, 75.0, 0.0));
    frame.shape(&Shape::rounded_rect(36.0, 26.0, 8.0).stroke(3.0, Color::GOLD), &turned);
    frame.shape(&Shape::polygon(star(20.0)).fill(Color::PINK), &pos(175.0, 77.0, 0.0));
    frame.text(&Text::new("Score 1200").size(22.0).bold().opacity(0.7), &pos(100.0, 112.0, 0.0));
}

#[test]
fn items_in_each_render_mode_and_letterboxed() -> Result {
    let draw = |width, height, mode| {
        let viewport = Viewport::new(vec2(200.0, 130.0), width, height);
        frame_of(&mut ScreenPass::new(), viewport, mode, items)
    };
    let picture = paint(600, 360, |canvas| {
        canvas.fill(Color::BLACK);
        let modes = [RenderMode::Shaded, RenderMode::Unlit, RenderMode::Wireframe];
        for (index, mode) in modes.into_iter().enumerate() {
            canvas.image(&draw(200, 130, mode), [index as f32 * 200.0, 0.0, 200.0, 130.0]);
        }
        canvas.image(&draw(600, 225, RenderMode::Shaded), [0.0, 135.0, 600.0, 225.0]);
    });
    check(&picture, "items")
}
