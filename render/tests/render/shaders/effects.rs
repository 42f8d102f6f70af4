//! Screen effects.

use playhouse_math::{ORIGIN, pos, vec2};
use playhouse_render::{Color, Image, Mesh, Shader, Viewport, collect_warnings};

use super::{agreed, on_each_back_end, surface};
use crate::world::stage::*;

fn effect(declarations: &str, color: &str) -> Shader {
    Shader::new(&format!("{declarations} fn effect(in: Pixel) -> vec4f {{ return {color}; }}"))
        .unwrap()
}

#[test]
fn an_effect_that_returns_its_pixel_changes_no_byte() {
    let every_byte =
        Image::from_fn(16, 16, |x, y| Color::rgb8((y * 16 + x) as u8, x as u8, 255)).unwrap();
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        scene.environment.background = Color::TRANSPARENT;
        scene.add(&Mesh::plane(7.0, 7.0).unlit().map(&every_byte), pos(-4.0, 0.0, 0.0));
        scene.add(&Mesh::plane(7.0, 7.0).unlit().map(&every_byte).opacity(0.4), pos(4.0, 0.0, 0.0));
        let plain = shoot_with(renderer, &mut scene);
        scene.set_effects([&effect("", "in.color"), &effect("", "screen(in.pixel / in.size)")]);
        assert!(shoot_with(renderer, &mut scene) == plain);
    });
}

#[test]
fn effects_run_in_order_until_they_are_taken_away() {
    let (halve, invert) = (
        effect("", "in.color * vec4(0.5, 0.5, 0.5, 1.0)"),
        effect("", "vec4(1.0 - in.color.rgb, 1.0)"),
    );
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        for (effects, light) in
            [(vec![&halve, &invert], 1.0), (vec![&invert, &halve], 0.5), (vec![], 0.0)]
        {
            scene.set_effects(effects);
            assert_near(
                middle(&shoot_with(renderer, &mut scene)),
                Color::from_linear([light, light, light, 1.0]),
            );
        }
    });
}

#[test]
fn an_effect_covers_the_field_and_not_the_bars_at_any_render_scale() {
    let shader =
        effect("var quarters: texture_2d<f32>;", "sample(quarters, in.uv) + screen(vec2(-1.0))");
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        scene.set_effects([&shader.with("quarters", quarters(32)).unwrap()]);
        renderer.set_viewport(Viewport::new(vec2(1.0, 1.0), WIDTH, HEIGHT));
        for scale in [1.0, 0.5] {
            renderer.set_render_scale(scale);
            let picture = shoot_with(renderer, &mut scene);
            for (x, y, color) in [
                (28, 4, Color::BLACK),
                (36, 4, Color::RED),
                (90, 4, Color::LIME),
                (70, 90, Color::BLUE),
                (132, 90, Color::BLACK),
            ] {
                assert_near(picture.pixel(x, y).unwrap().to_rgba8(), color);
            }
        }
    });
}

#[test]
fn the_back_ends_agree_on_a_rippling_picture() {
    let mut scene = studio();
    scene.add(&Mesh::sphere(1.5).map(quarters(8)).shadows(), pos(0.0, 1.5, 0.0));
    scene.time = 2.0;
    scene.set_effects([&effect("", "screen(in.uv + sin(in.uv.yx * 20.0 + in.time) * 0.02)")]);
    agreed(&mut scene);
}

#[test]
fn a_shader_in_the_wrong_place_is_warned_of_and_passed_over() {
    let (picture, warnings) = collect_warnings(|| {
        let mut scene = flat_scene();
        scene.add(&Mesh::cube(1.0).unlit().shader(effect("", "vec4(0.0)")), ORIGIN);
        scene.set_effects([&surface("", "out.color = vec3(0.0);")]);
        shoot(&mut scene)
    });
    assert_near(middle(&picture), Color::WHITE);
    assert!(
        warnings[0].contains("a material needs") && warnings[1].contains("a screen effect needs")
    );
}
