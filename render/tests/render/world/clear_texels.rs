//! The colour under a clear texel shows only where alpha is ignored, on every back end.

use playhouse_math::{ORIGIN, pos};
use playhouse_render::{
    AlphaMode, Antialiasing, Camera, Color, Image, Material, Mesh, RenderMode, Renderer, Scene,
    TextureCamera,
};

use super::stage::{HEIGHT, WIDTH, assert_near, flat_scene, middle, renderer, shoot_with};

fn renderers() -> Vec<Renderer> {
    #[cfg(feature = "gpu")]
    let gpu = crate::gpu::gpu();
    #[cfg(not(feature = "gpu"))]
    let gpu = None;
    let mut all: Vec<_> = [renderer()].into_iter().chain(gpu).collect();
    all.iter_mut().for_each(|renderer| renderer.resize(WIDTH, HEIGHT));
    all
}

/// White squares of five texels, in a grid of `border`.
fn tiles(side: u32, border: Color) -> Image {
    let inside = |at: u32| (1..6).contains(&(at % 7));
    Image::from_fn(side, side, |x, y| if inside(x) && inside(y) { Color::WHITE } else { border })
        .unwrap()
}

fn over_white(material: Material) -> Scene {
    let mut scene = flat_scene();
    scene.environment.background = Color::WHITE;
    scene.add(&Mesh::plane(8.0, 8.0).material(material), ORIGIN);
    scene
}

fn darkest(picture: &Image) -> u8 {
    picture.pixels().iter().copied().min().unwrap()
}

/// Every way in which a material comes to use its map's alpha.
fn see_through(material: Material) -> [Material; 4] {
    [
        material.clone().alpha_mode(AlphaMode::Blend),
        material.clone().alpha_mode(AlphaMode::Mask(0.5)),
        material.clone().alpha_mode(AlphaMode::Mask(0.05)),
        material.opacity(0.8),
    ]
}

#[test]
fn a_white_image_with_a_clear_border_is_white_over_white_at_any_size() {
    for mut renderer in renderers() {
        for side in [7, 100, 301, 1024] {
            for hidden in [Color::BLACK, Color::RED] {
                let image = tiles(side, hidden.with_alpha(0.0));
                for material in see_through(Material::basic().map(&image)) {
                    let what = format!("{renderer:?}, {side}, {hidden}, {:?}", material.alpha_mode);
                    let picture = shoot_with(&mut renderer, &mut over_white(material));
                    assert_eq!(darkest(&picture), 255, "{what}");
                }
                assert_eq!(image.pixel(0, 0), Some(hidden.with_alpha(0.0)));
            }
        }
    }
}

#[test]
fn a_faint_texel_tints_its_neighbours_no_more_than_it_shows_itself() {
    for mut renderer in renderers() {
        for side in [7, 301] {
            let image = tiles(side, Color::rgba8(0, 0, 0, 4));
            let material = Material::basic().map(image).alpha_mode(AlphaMode::Blend);
            let darkest = darkest(&shoot_with(&mut renderer, &mut over_white(material)));
            assert!((250..255).contains(&darkest), "{renderer:?}, {side}: {darkest}");
        }
    }
}

#[test]
fn an_image_that_also_glows_has_no_fringe() {
    for mut renderer in renderers() {
        let image = tiles(7, Color::TRANSPARENT);
        let glowing = Material::lambert().map(&image).emissive_map(&image).emissive(Color::WHITE);
        for material in see_through(glowing) {
            assert_eq!(darkest(&shoot_with(&mut renderer, &mut over_white(material))), 255);
        }
    }
}

#[test]
fn a_camera_with_a_clear_background_has_no_fringe() {
    for mut renderer in renderers() {
        renderer.set_antialiasing(Antialiasing::default());
        let feed = Image::filled(16, 16, Color::BLACK).unwrap();
        let mut scene = over_white(Material::basic().map(&feed).alpha_mode(AlphaMode::Blend));
        scene.environment.background = Color::TRANSPARENT;
        scene.add(&Mesh::plane(20.0, 20.0).unlit(), pos(0.0, 0.0, -1.0));
        scene.add(&TextureCamera::new(Camera::default(), &feed), pos(99.0, 0.0, 3.0));
        let ball = scene.add(&Mesh::sphere(1.0).unlit(), pos(99.0, 0.0, 0.0));
        assert_eq!(darkest(&shoot_with(&mut renderer, &mut scene)), 255, "{renderer:?}");

        scene.update(ball, &Mesh::sphere(1.0).unlit().color(Color::TEAL)).unwrap();
        assert_near(middle(&shoot_with(&mut renderer, &mut scene)), Color::TEAL);
    }
}

#[test]
fn where_alpha_is_ignored_the_hidden_colours_show_as_if_it_were_full() {
    for mut renderer in renderers() {
        for side in [7, 301] {
            let solid = Material::basic().map(tiles(side, Color::RED));
            let expected = shoot_with(&mut renderer, &mut over_white(solid));
            let material = Material::basic().map(tiles(side, Color::RED.with_alpha(0.0)));

            // One image serves an opaque plane and, behind it, a blended one.
            let blended = material.clone().alpha_mode(AlphaMode::Blend);
            let mut both = over_white(material);
            both.add(&Mesh::plane(4.0, 4.0).material(blended.clone()), pos(0.0, 0.0, -1.0));
            assert_eq!(shoot_with(&mut renderer, &mut both), expected);

            let mut unlit = over_white(blended);
            unlit.environment.mode = RenderMode::Unlit;
            assert_eq!(shoot_with(&mut renderer, &mut unlit), expected);
        }
    }
}

#[test]
fn a_plane_that_starts_to_fade_or_is_repainted_has_no_fringe() {
    for mut renderer in renderers() {
        let (image, mut scene) = (tiles(7, Color::TRANSPARENT), flat_scene());
        scene.environment.background = Color::WHITE;
        let plane = Mesh::plane(8.0, 8.0).unlit().map(&image);
        let handle = scene.add(&plane, ORIGIN);
        assert_eq!(darkest(&shoot_with(&mut renderer, &mut scene)), 0);

        scene.update(handle, &plane.opacity(0.8)).unwrap();
        assert_eq!(darkest(&shoot_with(&mut renderer, &mut scene)), 255);

        image.edit(|texels| texels.rotate_left(2));
        assert_eq!(darkest(&shoot_with(&mut renderer, &mut scene)), 255);
    }
}
