//! Which pixels a primitive covers.

use playhouse_math::{ORIGIN, Rng, UP, axis_angle, pos, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, Camera, Color, Geometry, Light, Material, Mesh, MeshData, RenderMode,
    Side, Topology,
};

use super::stage::{
    HEIGHT, WIDTH, assert_near, covered, flat_scene, lying, middle, renderer, seen, shoot,
    shoot_with,
};

#[test]
fn neighbouring_triangles_cover_every_sample_exactly_once_even_when_clipped() {
    let mut rng = Rng::from_name("watertight");
    // Added light shows a gap as darker and an overlap as brighter.
    let glow = Material::basic()
        .color(Color::rgb8(100, 100, 100))
        .alpha_mode(AlphaMode::Add)
        .side(Side::Back);
    for round in 0..24 {
        let (mut scene, mut renderer) = (flat_scene(), renderer());
        renderer.set_antialiasing(Antialiasing::from_samples(round % 2 * 4));
        let shell = Mesh::sphere(5.0).segments(rng.range(4..60)).material(glow.clone());
        scene.add(&shell, ORIGIN);
        let eye = rng.direction() * 2.0;
        scene.set_camera(
            Camera::perspective(rng.range(0.1..140.0)).near(0.01),
            &pos(eye.x, eye.y, eye.z).looking_at(rng.direction()),
        );
        let picture = shoot_with(&mut renderer, &mut scene);
        assert!(picture.pixels().rgba().iter().all(|pixel| pixel[0] == 100), "in round {round}");
    }
}

#[test]
fn a_huge_floor_under_the_camera_reaches_the_horizon() {
    let mut scene = flat_scene();
    scene.set_camera(Camera::default().far(1e6), &pos(0.0, 1.7, 0.0));
    scene.add(&Mesh::plane(1e5, 1e5).unlit(), lying(ORIGIN));
    assert_eq!(covered(&shoot(&mut scene)), (WIDTH * HEIGHT / 2) as usize);
}

#[test]
fn antialiasing_is_on_by_default_and_shades_edges_by_coverage() {
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    scene.add(&Mesh::plane(2.0, 2.0).unlit(), pos(0.05, 0.0, 0.0));
    renderer.set_antialiasing(Antialiasing::default());
    let picture = shoot_with(&mut renderer, &mut scene);
    assert_eq!(
        [69, 70, 71, 90, 91].map(|x| picture.pixel(x, 48).unwrap().to_rgba8()[0]),
        [0, 128, 255, 128, 0]
    );
}

#[test]
fn sides_and_mirroring_decide_which_faces_show_and_how_they_are_lit() {
    for side in [Side::Front, Side::Back, Side::Double] {
        for (turned, mirrored, flat) in
            (0..8).map(|bits| (bits & 1 != 0, bits & 2 != 0, bits & 4 != 0))
        {
            let (mut scene, mut material) = (flat_scene(), Material::lambert().side(side));
            material.flat_shading = flat;
            let place = pos(0.0, 0.0, 0.0)
                .with_rotation(axis_angle(UP, if turned { std::f32::consts::PI } else { 0.0 }));
            scene.add(
                &Mesh::plane(2.0, 2.0).material(material),
                place.with_scale(vec3(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0)),
            );
            scene.add(&Light::directional().intensity(4.0), ORIGIN);
            let shown = side == Side::Double || (side == Side::Back) == turned;
            assert_near(
                middle(&shoot(&mut scene)),
                if shown { Color::WHITE } else { Color::BLACK },
            );
        }
    }
}

#[test]
fn lines_and_points_are_one_pixel_wide_and_carry_their_colours() {
    let ends = [[-3.0, 0.03, 0.0], [3.0, 1.03, 0.0]];
    for (topology, pixels) in [(Topology::Lines, 60), (Topology::Points, 2)] {
        let mut scene = flat_scene();
        let data = MeshData::new(ends).topology(topology).colors([Color::RED, Color::BLUE]);
        scene.add(&Mesh::custom(data).unwrap(), pos(0.02, 0.0, 0.0));
        let picture = shoot(&mut scene);
        assert_eq!(covered(&picture), pixels);
        let [red, _, blue, _] = seen(&picture, &scene, vec3(-2.98, 0.03, 0.0));
        assert!(red > 250 && blue < 30);
    }
}

#[test]
fn a_billboard_faces_the_camera_and_keeps_its_scale() {
    let mut scene = flat_scene();
    scene.set_camera(scene.camera().0, &pos(5.0, 3.0, -4.0).looking_at(ORIGIN));
    let place =
        pos(0.0, 0.0, 0.0).with_rotation(axis_angle(UP, 1.0)).with_scale(vec3(2.0, 1.0, 1.0));
    scene.add(&Mesh::plane(2.0, 1.0).unlit().billboard(), place);
    assert_eq!(covered(&shoot(&mut scene)), 400);
}

#[test]
fn normals_stay_at_right_angles_under_uneven_scale() {
    let mut scene = flat_scene();
    scene.environment.mode = RenderMode::Normals;
    let ramp =
        MeshData::new([[-1.0, -1.0, 1.0], [1.0, -1.0, -1.0], [0.0, 1.0, 0.0]]).smooth_normals();
    scene.add(&Mesh::custom(ramp).unwrap(), pos(0.0, 0.0, 0.0).with_scale(vec3(4.0, 1.0, 3.0)));
    assert_near(middle(&shoot(&mut scene)), Color::rgb(0.8, 0.5, 0.9));
}

#[test]
fn a_mesh_too_large_for_one_job_is_whole_in_any_index_order() {
    let mut data = Geometry::sphere(4.0).segments(96).to_mesh_data();
    let picture = |data: &MeshData| {
        let mut scene = flat_scene();
        scene.add(&Mesh::custom(data.clone()).unwrap().unlit(), ORIGIN);
        covered(&shoot(&mut scene))
    };
    let ordered = picture(&data);
    Rng::from_name("order").shuffle(data.indices.as_chunks_mut::<3>().0);
    assert!(picture(&data) == ordered && ordered.abs_diff(5027) < 20);
}

#[test]
fn overlay_lines_ignore_depth_until_they_are_cleared() {
    let mut scene = flat_scene();
    scene.add(&Mesh::plane(4.0, 4.0).unlit(), ORIGIN);
    scene.add_line(vec3(-1e6, -0.05, -3.0), vec3(1e6, -0.05, -3.0), Color::LIME);
    assert_near(middle(&shoot(&mut scene)), Color::LIME);
    scene.clear_lines();
    assert_near(middle(&shoot(&mut scene)), Color::WHITE);
}

/// Cutting a mesh finely leaves no triangle large enough to hide others early.
#[test]
fn large_triangles_hide_exactly_what_small_ones_in_their_place_do() {
    let sheet = |cuts: u16| {
        let at = |step: u16| f32::from(step) * 16.0 / f32::from(cuts) - 8.0;
        let squares = (0..cuts * cuts).flat_map(|square| {
            let corner = |[x, y]: [u16; 2]| [at(square % cuts + x), at(square / cuts + y), 0.0];
            [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(corner)
        });
        Mesh::custom(MeshData::new(squares)).unwrap().unlit()
    };
    for antialiasing in [Antialiasing::Off, Antialiasing::Msaa4] {
        let [large, small] = [1, 32].map(|cuts| {
            let (mut scene, mut rng) = (flat_scene(), Rng::from_name("hidden"));
            // Two sheets at one depth, of which the later wins, and things on both sides of them.
            scene.add(&sheet(cuts).color(Color::RED), pos(-3.0, 0.0, 0.0));
            scene.add(&sheet(cuts).color(Color::BLUE).layer(1), pos(9.0, 5.0, 0.0));
            for _ in 0..150 {
                let place = pos(rng.range(-8.0..8.0), rng.range(-5.0..5.0), rng.range(-2.0..0.3))
                    .with_rotation(axis_angle(rng.direction(), 1.0));
                let cube = Mesh::cube(rng.range(0.1..2.0)).color(Color::hex(rng.next_u32() >> 8));
                scene.add(&cube.unlit().layer(rng.range(-1..3)), place);
            }
            let mut renderer = renderer();
            renderer.set_antialiasing(antialiasing);
            shoot_with(&mut renderer, &mut scene)
        });
        assert!(large == small);
    }
}
