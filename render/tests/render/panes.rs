//! Several cameras in one picture, masks, and levels of detail, on each back end.

use playhouse_math::{ORIGIN, Transform, UP, pos, vec2, vec3};
use playhouse_render::backend::{Backend, Frame};
use playhouse_render::looks::Bloom;
use playhouse_render::{
    Camera, Color, Image, ImageTolerance, Mesh, Node, Pane, RenderError, RenderFeature, Renderer,
    Scene, TextureCamera, Viewport, Visibility, collect_warnings,
};

use crate::world::stage::*;

fn on_each_back_end(test: impl Fn(&mut Renderer)) {
    test(&mut renderer());
    #[cfg(feature = "gpu")]
    if let Some(mut gpu) = crate::gpu::gpu() {
        println!("on the gpu back end");
        gpu.resize(WIDTH, HEIGHT);
        test(&mut gpu);
    }
}

fn at(picture: &Image, x: u32, y: u32) -> [u8; 4] {
    picture.pixel(x, y).unwrap().to_rgba8()
}

fn facing(pane: Pane, x: f32) -> (Pane, Camera, Transform) {
    (pane, Camera::orthographic(9.6), pos(x, 0.0, 10.0))
}

/// A red wall at X = 0 and a blue one at X = 100, either of which fills a camera's view.
fn walls() -> Scene {
    let mut scene = flat_scene();
    scene.add(&Mesh::plane(40.0, 40.0).unlit().color(Color::RED), ORIGIN);
    scene.add(&Mesh::plane(40.0, 40.0).unlit().color(Color::BLUE), pos(100.0, 0.0, 0.0));
    scene
}

#[test]
fn each_half_of_a_split_screen_is_what_its_camera_sees_alone() {
    on_each_back_end(|renderer| {
        let mut scene = studio();
        scene.looks.bloom = Some(Bloom::default());
        scene.add(&Mesh::cube(1.5).color(Color::GOLD).shadows(), UP);
        let poses = [pos(0.0, 4.0, 7.0), pos(5.0, 2.0, -3.0)].map(|it| it.looking_at(ORIGIN));
        let half = |side: usize| {
            (Pane::new(side as f32 / 2.0, 0.0, 0.5, 1.0), Camera::default(), poses[side])
        };
        scene.set_panes([half(0), half(1)]);
        renderer.draw(&mut scene).unwrap();
        let both = shoot_with(renderer, &mut scene);
        assert_eq!(renderer.stats().instances, 4);

        scene.set_panes([]);
        renderer.resize(WIDTH / 2, HEIGHT);
        for (side, pose) in (0..).zip(&poses) {
            scene.set_camera(Camera::default(), pose);
            let part = Image::from_fn(WIDTH / 2, HEIGHT, |x, y| {
                both.pixel(x + side * WIDTH / 2, y).unwrap()
            });
            let comparison =
                part.unwrap().compare(&shoot_with(renderer, &mut scene), ImageTolerance::default());
            assert!(comparison.matches, "side {side}: {comparison}");
        }
    });
}

#[test]
fn panes_lie_in_the_field_by_their_order_at_any_render_scale() {
    on_each_back_end(|renderer| {
        let mut scene = walls();
        let (corner, outside) =
            (Pane::new(0.5, 0.5, 9.0, 9.0).order(1), Pane::new(2.0, 0.0, 1.0, 1.0));
        scene.set_panes([
            facing(corner, 100.0),
            facing(Pane::default(), 0.0),
            facing(outside, 100.0),
        ]);
        renderer.set_viewport(Viewport::new(vec2(1.0, 1.0), WIDTH, HEIGHT));
        for scale in [1.0, 0.5, 1.0] {
            renderer.set_render_scale(scale);
            let picture = shoot_with(renderer, &mut scene);
            let places = [(28, 90), (76, 90), (84, 44), (84, 52), (124, 94), (132, 90)];
            let colors =
                [Color::BLACK, Color::RED, Color::RED, Color::BLUE, Color::BLUE, Color::BLACK];
            assert_eq!(places.map(|(x, y)| at(&picture, x, y)), colors.map(Color::to_rgba8));
        }
    });
}

#[test]
fn an_overlay_is_drawn_over_nearer_things_and_under_the_fade() {
    on_each_back_end(|renderer| {
        let mut scene = walls();
        scene.looks.hdr = true;
        let gun = scene.add(
            &Node::new("gun").content(Mesh::cube(2.0).unlit().color(Color::LIME)),
            pos(0.0, 0.0, -5.0),
        );
        let sight = scene.add(
            &Mesh::plane(2.0, 2.0).unlit().color(Color::BLUE).opacity(0.5),
            pos(4.0, 0.0, 1.0),
        );
        for part in [gun, sight] {
            scene.set_visibility(part, Visibility::masked(2)).unwrap();
        }
        assert_near(at(&shoot_with(renderer, &mut scene), 120, 48), Color::RED);

        scene.set_panes([facing(Pane::overlay(2), 0.0), facing(Pane::default(), 0.0)]);
        let picture = shoot_with(renderer, &mut scene);
        assert_near(middle(&picture), Color::LIME);
        assert_near(at(&picture, 120, 48), Color::rgb(0.5, 0.0, 0.5));
        assert_near(at(&picture, 10, 10), Color::RED);

        scene.looks.fade = Some(Color::BLACK.with_alpha(0.5));
        let picture = shoot_with(renderer, &mut scene);
        assert_near(middle(&picture), Color::rgb(0.0, 0.5, 0.0));
        assert_near(at(&picture, 10, 10), Color::rgb(0.5, 0.0, 0.0));
    });
}

#[cfg(feature = "shaders")]
#[test]
fn a_screen_effect_runs_once_over_all_the_panes() {
    let mirror = "fn effect(in: Pixel) -> vec4f { return screen(vec2(1.0 - in.uv.x, in.uv.y)); }";
    on_each_back_end(|renderer| {
        let mut scene = walls();
        scene.set_panes([
            facing(Pane::default(), 0.0),
            facing(Pane::new(0.5, 0.0, 0.5, 1.0), 100.0),
        ]);
        scene.set_effects([&playhouse_render::Shader::new(mirror).unwrap()]);
        let picture = shoot_with(renderer, &mut scene);
        assert_eq!(
            [10, 150].map(|x| at(&picture, x, 48)),
            [Color::BLUE, Color::RED].map(Color::to_rgba8)
        );
    });
}

#[test]
fn what_is_masked_out_casts_its_shadow_and_what_is_out_of_range_does_not() {
    on_each_back_end(|renderer| {
        let mut scene = studio();
        let cube = scene.add(&Mesh::cube(1.0).unlit().color(Color::RED).cast_shadow(), UP * 2.0);
        let (near, far) = (Visibility::within(0.0..5.0), Visibility::within(5.0..f32::INFINITY));
        for (visibility, expected) in
            [(far, (true, true)), (near, (false, false)), (Visibility::masked(2), (false, true))]
        {
            scene.set_visibility(cube, visibility).unwrap();
            let picture = shoot_with(renderer, &mut scene);
            let [cube, floor] =
                [UP * 2.0, vec3(1.2, 0.0, -1.2)].map(|it| seen(&picture, &scene, it));
            assert_eq!((cube == [255, 0, 0, 255], floor[1] < 120), expected, "{visibility:?}");
        }
        scene.remove(cube).unwrap();
        assert!(scene.set_visibility(cube, near).is_err());
        scene.add(&Mesh::cube(1.0).unlit(), UP * 2.0);
        assert_eq!(seen(&shoot_with(renderer, &mut scene), &scene, UP * 2.0), [255; 4]);
    });
}

#[test]
fn each_camera_draws_the_level_of_detail_for_its_own_distance() {
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        for (color, range) in [(Color::RED, 0.0..20.0), (Color::BLUE, 20.0..40.0)] {
            let level = scene.add(&Mesh::cube(2.0).unlit().color(color), ORIGIN);
            scene.set_visibility(level, Visibility::within(range)).unwrap();
        }
        let quarter = |(at, z): (usize, f32)| {
            (
                Pane::new(at as f32 / 4.0, 0.0, 0.25, 1.0),
                Camera::orthographic(9.6),
                pos(0.0, 0.0, z),
            )
        };
        scene.set_panes([19.9, 20.0, 40.0, 5.0].into_iter().enumerate().map(quarter));
        let picture = shoot_with(renderer, &mut scene);
        let colors = [Color::RED, Color::BLUE, Color::BLACK, Color::RED];
        assert_eq!([20, 60, 100, 140].map(|x| at(&picture, x, 48)), colors.map(Color::to_rgba8));
        assert_eq!(renderer.stats().instances, 3);
    });
}

#[test]
fn a_photograph_leaves_the_scene_and_the_renderer_as_they_were() {
    on_each_back_end(|renderer| {
        let (mut scene, target) = (walls(), Image::filled(8, 4, Color::WHITE).unwrap());
        scene.looks.fade = Some(Color::BLACK.with_alpha(0.5));
        let before = shoot_with(renderer, &mut scene);
        let feed = TextureCamera::new(Camera::default(), &target);
        let photograph = renderer.photograph(&mut scene, &feed, &pos(100.0, 0.0, 5.0)).unwrap();
        assert!(photograph == Image::filled(8, 4, Color::BLUE).unwrap());
        assert!(shoot_with(renderer, &mut scene) == before);
    });
}

#[test]
fn bad_panes_are_warned_of_and_draw_nothing() {
    on_each_back_end(|renderer| {
        let (picture, warnings) = collect_warnings(|| {
            let mut scene = walls();
            let bad = [Pane::new(f32::NAN, 0.0, 1.0, 1.0), Pane::new(0.5, 0.5, -1.0, 1.0)];
            scene.set_panes(bad.repeat(9).into_iter().map(|pane| facing(pane, 0.0)));
            shoot_with(renderer, &mut scene)
        });
        assert_eq!(covered(&picture), 0);
        assert!(
            warnings[0].contains("more than 16 panes") && warnings[1].contains("a pane's rect")
        );
    });
}

#[test]
fn a_back_end_of_your_own_is_given_the_first_pane_alone() {
    struct Checking;
    impl Backend for Checking {
        fn name(&self) -> &str {
            "checking"
        }

        fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError> {
            assert_eq!((frame.views[0].position.x, frame.views[0].viewport.width), (100.0, 8));
            Ok(())
        }

        fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
            Ok(&[])
        }
    }
    let (mut scene, builder) = (walls(), Renderer::builder().size(8, 8));
    let mut renderer = builder.custom_backend(Checking).build().unwrap();
    scene.set_panes([facing(Pane::new(0.0, 0.0, 0.5, 1.0), 100.0), facing(Pane::default(), 0.0)]);
    renderer.draw(&mut scene).unwrap();
    assert_eq!(renderer.missed_features(), [RenderFeature::Panes]);
}
