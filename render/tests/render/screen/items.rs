use std::f32::consts::{FRAC_PI_2, PI};

use playhouse_math::nalgebra::Quaternion;
use playhouse_math::{Quat, Transform, pos, vec3};
use playhouse_render::{
    Color, Image, PixelRect, RenderMode, Sampling, ScreenPass, Shape, Sprite, Text, Viewport,
};

use super::{Result, area, at, frame_of, ink, square};

const CENTER: Transform = pos(50.0, 50.0, 0.0);

fn sprite(sprite: &Sprite, transform: Transform) -> Image {
    square(&mut ScreenPass::new(), |frame| frame.sprite(sprite, &transform))
}

fn shape(shape: &Shape, transform: Transform) -> Image {
    square(&mut ScreenPass::new(), |frame| frame.shape(shape, &transform))
}

fn turned(angle: f32) -> Transform {
    let mut transform = CENTER;
    transform.rotate_z(angle);
    transform
}

fn red_and_blue() -> Result<Image> {
    Ok(Image::from_fn(8, 4, |x, _| if x < 4 { Color::RED } else { Color::BLUE })?)
}

#[test]
fn a_sprite_at_its_own_size_is_copied_exactly_wherever_it_is() -> Result {
    let image = Image::from_fn(7, 5, |x, y| Color::rgb8(x as u8 * 30, y as u8 * 50, 9))?;
    let picture = sprite(&Sprite::new(image.clone()), pos(50.3, 49.9, 0.0));
    assert_eq!(ink(&picture), PixelRect::new(47, 47, 7, 5));
    assert_eq!(Image::from_fn(7, 5, |x, y| at(&picture, x + 47, y + 47))?, image);
    Ok(())
}

#[test]
fn anchor_size_and_scale_place_a_sprite() -> Result {
    let base = Sprite::new(red_and_blue()?);
    assert_eq!(ink(&sprite(&base.clone().anchor(0.0, 1.0), CENTER)), PixelRect::new(50, 46, 8, 4));
    let stretched = sprite(&base.clone().size(20.0, 10.0), CENTER.with_scale(vec3(2.0, 3.0, 0.0)));
    assert_eq!(ink(&stretched), PixelRect::new(30, 35, 40, 30));
    let mirrored = sprite(&base, CENTER.with_scale(vec3(-1.0, 1.0, 1.0)));
    assert_eq!((at(&mirrored, 46, 50), at(&mirrored, 53, 50)), (Color::BLUE, Color::RED));
    Ok(())
}

#[test]
fn only_the_turn_about_z_counts_and_it_is_clockwise() -> Result {
    let arrow = Sprite::new(red_and_blue()?);
    let quarter = sprite(&arrow, turned(FRAC_PI_2));
    assert_eq!((at(&quarter, 50, 47), at(&quarter, 50, 52)), (Color::RED, Color::BLUE));
    assert_eq!(at(&sprite(&arrow, turned(PI)), 47, 50), Color::BLUE);
    for angle in [0.7, PI] {
        let (mut about_x, mut about_y) = (pos(50.0, 50.0, 99.0), CENTER);
        about_x.rotate_x(angle);
        about_y.rotate_y(angle);
        assert_eq!(sprite(&arrow, about_x), sprite(&arrow, CENTER));
        assert_eq!(sprite(&arrow, about_y), sprite(&arrow, CENTER));
    }
    Ok(())
}

fn is_all_red(picture: &Image) -> bool {
    let pixels = picture.pixels();
    area(picture) > 0.0 && pixels.rgba().iter().all(|p| p[3] == 0 || p[..3] == [255, 0, 0])
}

#[test]
fn filtering_leaves_no_dark_fringe_and_no_trace_of_the_next_cell() -> Result {
    let dot = |x: u32, y: u32| x.abs_diff(8) + y.abs_diff(8) < 6;
    let dot =
        Image::from_fn(16, 16, |x, y| if dot(x, y) { Color::RED } else { Color::TRANSPARENT })?;
    for base in [Sprite::new(dot), Sprite::new(red_and_blue()?).cell(2, 1, 0)] {
        for (scale, angle) in [(4.3, 0.0), (3.0, 0.5), (0.3, 0.0), (0.4, 2.0)] {
            assert!(is_all_red(&sprite(&base, turned(angle).scaled(scale))), "{scale} {angle}");
        }
    }
    Ok(())
}

#[test]
fn sampling_is_the_sprites_or_else_the_passes() -> Result {
    let base = Sprite::new(red_and_blue()?).size(80.0, 40.0);
    let mut pass = ScreenPass::new();
    let is_blended = |pass: &mut ScreenPass, sprite: &Sprite| {
        at(&square(pass, |frame| frame.sprite(sprite, &CENTER)), 49, 50) != Color::RED
    };
    assert!(is_blended(&mut pass, &base));
    assert!(!is_blended(&mut pass, &base.clone().sampling(Sampling::Nearest)));
    pass.set_sampling(Sampling::Nearest);
    assert!(!is_blended(&mut pass, &base));
    assert!(is_blended(&mut pass, &base.sampling(Sampling::Smooth)));
    Ok(())
}

#[test]
fn a_much_reduced_image_is_averaged_rather_than_aliased() -> Result {
    let stripes = Image::from_fn(400, 400, |x, _| [Color::WHITE, Color::BLACK][x as usize % 2])?;
    let picture = sprite(&Sprite::new(stripes).size(23.0, 23.0), CENTER);
    assert!((40..60).all(|x| (at(&picture, x, 50).r - 0.5).abs() < 0.04));
    Ok(())
}

#[test]
fn tint_and_opacity_multiply() -> Result {
    let base = Sprite::new(Image::filled(4, 4, Color::rgb8(255, 200, 100))?);
    let tinted = base.tint(Color::rgb8(255, 0, 128));
    assert_eq!(at(&sprite(&tinted, CENTER), 50, 50), Color::rgb8(255, 0, 50));
    let alpha =
        |opacity| at(&sprite(&tinted.clone().opacity(opacity), CENTER), 50, 50).to_rgba8()[3];
    assert_eq!([0.5, 7.0, -1.0, f32::NAN].map(alpha), [128, 255, 0, 0]);
    Ok(())
}

#[test]
fn a_source_that_overhangs_the_image_keeps_its_scale() -> Result {
    let overhanging = Sprite::new(red_and_blue()?).source([4.0, -4.0, 8.0, 8.0]).anchor(0.0, 0.0);
    let picture = sprite(&overhanging, CENTER);
    assert_eq!((ink(&picture), at(&picture, 50, 54)), (PixelRect::new(50, 54, 4, 4), Color::BLUE));
    Ok(())
}

#[test]
fn shapes_cover_their_true_area() {
    let close = |drawn: &Shape, transform, expected: f32| {
        let found = area(&shape(drawn, transform));
        assert!((found - expected).abs() < expected * 0.01, "{drawn:?}: {found}, not {expected}");
    };
    let white = Color::WHITE;
    close(&Shape::rect(30.0, 20.0).fill(white), turned(0.4), 600.0);
    close(&Shape::rect(30.0, 20.0).stroke(2.0, white), CENTER, 200.0);
    close(&Shape::rounded_rect(40.0, 20.0, 99.0).fill(white), CENTER, 400.0 + 100.0 * PI);
    close(&Shape::circle(20.0).fill(white), CENTER, 400.0 * PI);
    close(&Shape::circle(10.0).stroke(1.0, white), CENTER.scaled(3.0), 180.0 * PI);
    close(&Shape::polygon([[0.0, 0.0], [40.0, 0.0], [0.0, 30.0]]).fill(white), CENTER, 600.0);
    assert_eq!(area(&shape(&Shape::circle(20.0), CENTER)), 0.0);
}

#[test]
fn layers_order_items_and_ties_keep_the_order_given() {
    let tile = |color| Shape::rect(10.0, 10.0).fill(color);
    let picture = square(&mut ScreenPass::new(), |frame| {
        frame.shape(&tile(Color::LIME).layer(1), &CENTER);
        frame.shape(&tile(Color::RED).layer(1), &pos(55.0, 50.0, 0.0));
        frame.canvas(0).fill(Color::BLUE);
        frame.shape(&tile(Color::GOLD).layer(2).hidden(), &CENTER);
    });
    assert_eq!([40, 47, 52].map(|x| at(&picture, x, 50)), [Color::BLUE, Color::LIME, Color::RED]);
}

#[test]
fn render_modes_change_items_but_not_a_canvas() -> Result {
    let faint = Sprite::new(Image::filled(20, 20, Color::YELLOW)?).tint(Color::RED).opacity(0.5);
    let draw = |mode| {
        frame_of(&mut ScreenPass::new(), Viewport::unscaled(100, 100), mode, |frame| {
            frame.sprite(&faint, &CENTER);
            let glass = Shape::rect(10.0, 10.0).fill(Color::BLUE.with_alpha(0.2));
            frame.shape(&glass, &pos(10.0, 10.0, 0.0));
            assert_eq!(frame.canvas(0).mode(), mode);
            frame.canvas(0).sprite(&faint, [80.0, 80.0]);
        })
    };
    let half_red = Color::rgba8(255, 0, 0, 128);
    let probes =
        |mode| [(50, 50), (40, 50), (10, 10), (80, 80)].map(|(x, y)| at(&draw(mode), x, y));
    assert_eq!(draw(RenderMode::Normals), draw(RenderMode::Shaded));
    assert_eq!(probes(RenderMode::Unlit), [Color::YELLOW, Color::YELLOW, Color::BLUE, half_red]);
    let clear = Color::TRANSPARENT;
    assert_eq!(probes(RenderMode::Wireframe), [clear, Color::WHITE, clear, half_red]);
    Ok(())
}

#[test]
fn a_collapsed_or_broken_transform_draws_nothing_in_any_mode() -> Result {
    let image = red_and_blue()?;
    let broken = [
        CENTER.scaled(0.0),
        CENTER.with_scale(vec3(0.0, 1.0, 1.0)),
        CENTER.scaled(f32::INFINITY),
        pos(f32::NAN, 50.0, 0.0),
        CENTER.with_rotation(Quat::new_unchecked(Quaternion::new(f32::NAN, 0.0, 0.0, 0.0))),
    ];
    for mode in [RenderMode::Shaded, RenderMode::Wireframe] {
        for transform in broken {
            let picture =
                frame_of(&mut ScreenPass::new(), Viewport::unscaled(100, 100), mode, |f| {
                    f.sprite(&Sprite::new(image.clone()), &transform);
                    f.sprite(&Sprite::default(), &CENTER);
                    f.shape(
                        &Shape::rect(9.0, 9.0).fill(Color::RED).stroke(2.0, Color::RED),
                        &transform,
                    );
                    f.shape(
                        &Shape::circle(9.0).fill(Color::RED).stroke(2.0, Color::RED),
                        &transform,
                    );
                    f.text(&Text::new("A").outline(1.0, Color::RED), &transform);
                });
            assert!(ink(&picture).is_empty(), "{mode:?} {transform:?}");
        }
    }
    Ok(())
}

#[test]
fn the_colour_under_clear_pixels_never_shows_around_a_sprite_or_an_image() -> Result {
    for side in [7, 301] {
        let clear = |x: u32, y: u32| x % 7 < 2 || y % 7 < 2;
        let color = |x, y| if clear(x, y) { Color::TRANSPARENT } else { Color::WHITE };
        let image = Image::from_fn(side, side, color)?;
        let drawn = Image::paint(100, 100, |canvas| {
            canvas.fill(Color::WHITE);
            canvas.image(&image, [3.0, 3.0, 45.0, 45.0]);
            canvas.rotate(0.3);
            canvas.sprite(&Sprite::new(&image).size(40.0, 40.0), [80.0, 50.0]);
        })?;
        assert_eq!(drawn, Image::filled(100, 100, Color::WHITE)?);
    }
    Ok(())
}
