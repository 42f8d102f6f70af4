//! Coordinates, wrapping, filtering and repainting.

use playhouse_math::{ORIGIN, pos, vec3};
use playhouse_render::{
    Color, Geometry, Image, Material, Mesh, RenderMode, Texture, TextureFilter, UvSet, Wrap,
};

use super::stage::{assert_near, flat_scene, middle, quarters, renderer, seen, shoot, shoot_with};

/// The colours across the upper half of an eight-metre plane, every metre.
fn across(geometry: Geometry, texture: Texture) -> String {
    let mut scene = flat_scene();
    scene.add(&Mesh::new(geometry).unlit().map(texture), ORIGIN);
    let picture = shoot(&mut scene);
    let name = |x: u8| match seen(&picture, &scene, vec3(f32::from(x) - 3.5, 2.0, 0.0)) {
        [255, 0, 0, 255] => 'r',
        [0, 255, 0, 255] => 'g',
        [0, 0, 255, 255] => 'b',
        [255, 255, 255, 255] => 'w',
        _ => '?',
    };
    (0..8).map(name).collect()
}

#[test]
fn wrapping_and_transforms_place_the_image() {
    let row = |texture| across(Geometry::plane(8.0, 8.0), texture);
    let texture = || Texture::new(quarters(32));
    assert_eq!(row(texture()), "rrrrgggg");
    assert_eq!(row(texture().repeat(2.0, 1.0)), "rrggrrgg");
    assert_eq!(row(texture().repeat(2.0, 1.0).wrap(Wrap::Mirror)), "rrggggrr");
    assert_eq!(row(texture().repeat(2.0, 1.0).wrap(Wrap::Clamp)), "rrgggggg");
    assert_eq!(row(texture().offset(-0.25, 0.5).wrap(Wrap::Repeat)), "wwbbbbww");
    assert_eq!(row(texture().rotation(std::f32::consts::FRAC_PI_2).wrap(Wrap::Repeat)), "bbbbrrrr");
    assert_eq!(row(Texture::new(quarters(2)).filter(TextureFilter::Nearest)), "rrrrgggg");
    assert_eq!(row(Texture::new(quarters(2))).get(2..6), Some("????"));
}

#[test]
fn a_map_can_follow_the_second_coordinates() {
    let mut data = Geometry::plane(8.0, 8.0).to_mesh_data();
    data.uvs1 = data.uvs.iter().map(|&[u, v]| [1.0 - u, 1.0 - v]).collect();
    assert_eq!(
        across(Geometry::custom(data).unwrap(), Texture::new(quarters(32)).uv_set(UvSet::Second)),
        "wwwwbbbb"
    );
}

#[test]
fn every_srgb_byte_comes_through_unchanged() {
    let ramp =
        Image::from_fn(16, 16, |x, y| Color::rgb8((y * 16 + x) as u8, 0, 255 - (y * 16 + x) as u8))
            .unwrap();
    let mut scene = flat_scene();
    scene.add(
        &Mesh::plane(1.6, 1.6)
            .unlit()
            .map(Texture::new(ramp.clone()).filter(TextureFilter::Nearest)),
        ORIGIN,
    );
    let picture = shoot(&mut scene);
    assert_eq!(
        Image::from_fn(16, 16, |x, y| picture.pixel(x + 72, y + 40).unwrap()).unwrap(),
        ramp
    );
}

#[test]
fn a_fine_pattern_fades_to_its_mean_in_linear_light() {
    let checks =
        Image::from_fn(256, 128, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK })
            .unwrap();
    let mut scene = flat_scene();
    scene.add(&Mesh::plane(1.3, 1.3).unlit().map(checks), ORIGIN);
    assert_near(middle(&shoot(&mut scene)), Color::from_linear([0.5, 0.5, 0.5, 1.0]));
}

#[test]
fn a_normal_map_tilts_right_and_up_with_or_without_tangents() {
    let tilted =
        Material::standard().normal_map(Image::filled(1, 1, Color::rgb(0.74, 0.8, 0.82)).unwrap());
    for (tangents, mirror) in [(0, 1.0), (4, 1.0), (0, -1.0), (4, -1.0)] {
        let (mut scene, mut data) = (flat_scene(), Geometry::plane(2.0, 2.0).to_mesh_data());
        data.tangents = vec![[1.0, 0.0, 0.0, 1.0]; tangents];
        scene.environment.mode = RenderMode::Normals;
        scene.add(
            &Mesh::custom(data).unwrap().material(tilted.clone()),
            pos(0.0, 0.0, 0.0).with_scale(vec3(mirror, 1.0, 1.0)),
        );
        assert_near(middle(&shoot(&mut scene)), Color::rgb(0.5 + 0.24 * mirror, 0.8, 0.82));
    }
}

#[test]
fn a_repainted_or_swapped_image_changes_the_picture() {
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    let [first, second] = [(); 2].map(|()| Image::filled(2, 2, Color::RED).unwrap());
    let sign = scene.add(&Mesh::plane(2.0, 2.0).unlit().map(&first), ORIGIN);
    assert_near(middle(&shoot_with(&mut renderer, &mut scene)), Color::RED);
    scene.update(sign, &Mesh::plane(2.0, 2.0).unlit().map(&second)).unwrap();
    renderer.draw(&mut scene).unwrap();
    second.replace(&Image::filled(5, 3, Color::TEAL).unwrap());
    assert_near(middle(&shoot_with(&mut renderer, &mut scene)), Color::TEAL);
}
