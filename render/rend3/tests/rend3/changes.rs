//! rend3's own scene follows ours, and takes no input badly.

use playhouse_math::{Mat4, ORIGIN, Rng, pos, vec2};
use playhouse_rend3::rend3;
use playhouse_render::{
    Camera, Color, Image, Light, Material, Mesh, MeshData, Mirror, Topology, Viewport,
};
use rend3_routine::pbr::{PbrMaterial, TransparencyType};

use crate::{Pair, backend, renderer, stage, swatch, unmipped};

fn opaque_objects(renderer: &rend3::Renderer) -> usize {
    let data = renderer.data_core.lock();
    data.object_manager.get_objects::<PbrMaterial>(TransparencyType::Opaque as u64).len()
}

#[test]
fn a_scene_edited_at_random_stays_right_and_leaves_nothing_behind() {
    let Some(backend) = backend() else { return };
    let inner = backend.renderer().clone();
    let (mut rend3, mut rng, mut scene, image) =
        (renderer(backend), Rng::new(3), stage(), swatch());
    let place =
        |rng: &mut Rng| pos(rng.range(-3.0..3.0), rng.range(-2.0..2.0), rng.range(-3.0..1.0));
    let mesh = |rng: &mut Rng| {
        let round = Mesh::sphere(0.4).segments(rng.range(3..9));
        let shapes = [Mesh::cube(0.6), round, Mesh::plane(0.8, 0.8).map(&image).billboard()];
        let color = *rng.pick(&[Color::WHITE, Color::GOLD, Color::CORAL, Color::TEAL]).unwrap();
        rng.pick(&shapes).unwrap().clone().unlit().color(color)
    };
    let mut handles: Vec<_> =
        (0..30).map(|_| scene.add(&mesh(&mut rng), place(&mut rng))).collect();
    for round in 0..20 {
        for _ in 0..8 {
            let chosen = rng.range(0..handles.len());
            match rng.range(0..4) {
                0 => scene.set_matrix(handles[chosen], &place(&mut rng).matrix()).unwrap(),
                1 => scene.update(handles[chosen], &mesh(&mut rng)).unwrap(),
                2 => scene.remove(handles.swap_remove(chosen)).unwrap(),
                _ => handles.push(scene.add(&mesh(&mut rng), place(&mut rng))),
            }
        }
        if round % 5 == 3 {
            image.edit(|texels| texels.rotate_left(8));
        }
        if round % 4 == 1 {
            let eye = pos(rng.range(-3.0..3.0), 2.0, 6.0).looking_at(ORIGIN);
            scene.set_camera(Camera::default(), &eye);
        }
        Pair::of(&mut rend3, &mut scene).assert_same();
        assert_eq!(opaque_objects(&inner), handles.len(), "round {round}");
    }
    rend3.draw(&mut stage()).unwrap();
    assert_eq!(opaque_objects(&inner), 0);
}

#[test]
fn meshes_survive_the_growth_of_rend3s_buffers() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    scene.add(&Mesh::cube(1.0).unlit().map(unmipped()), pos(-2.5, 0.0, 0.0));
    Pair::of(&mut rend3, &mut scene).assert_same();
    // Together these have more than the 65,536 indices that rend3 starts with.
    for (x, segments) in [(-0.8, 90), (0.8, 91), (2.4, 92)] {
        scene.add(&Mesh::sphere(0.7).segments(segments).unlit().map(unmipped()), pos(x, 0.0, 0.0));
    }
    Pair::of(&mut rend3, &mut scene).assert_same();
}

#[test]
fn a_change_of_ambient_light_reaches_every_material() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    let matte = Mesh::sphere(1.0).material(Material::lambert());
    scene.add(&matte.clone().color(Color::CORAL), pos(-2.2, 0.0, 0.0));
    scene.add(&matte.map(unmipped()), pos(2.2, 0.0, 0.0));
    // Flat, since rend3 has none of the sheen that ambient light gives to a standard surface's rim.
    scene.add(&Mesh::plane(2.0, 2.0).color(Color::CORAL), ORIGIN);
    let light = scene.add(&Light::ambient().intensity(2.0), ORIGIN);
    Pair::of(&mut rend3, &mut scene).assert_close(5, 0.01);
    scene.update(light, &Light::ambient().intensity(0.3)).unwrap();
    Pair::of(&mut rend3, &mut scene).assert_close(5, 0.01);
}

#[test]
fn empty_and_degenerate_things_break_nothing() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    scene.add(&Mesh::cube(2.0).unlit(), ORIGIN);
    let blank = scene.add(&Mesh::cube(1.0).map(Image::default()), pos(-2.0, 0.0, 0.0));
    scene.add(&Mesh::custom(MeshData::default()).unwrap(), ORIGIN);
    scene.add(&Mesh::cube(1.0), pos(2.0, 0.0, 0.0).scaled(0.0));
    scene.add(&Mesh::cube(1.0), Mat4::repeat(f32::NAN));
    let dots = MeshData::new([[0.0; 3]; 2]).topology(Topology::Points);
    scene.add(&Mesh::custom(dots).unwrap(), ORIGIN);
    let mirror = scene.add(&Mirror::new(1.0, 1.0), pos(2.0, 0.0, 0.0));
    let no_field = Viewport::new(vec2(0.0, 0.0), 40, 30);
    for viewport in [Viewport::unscaled(0, 0), Viewport::unscaled(1, 1), no_field, rend3.viewport()]
    {
        rend3.set_viewport(viewport);
        rend3.draw(&mut scene).unwrap();
        assert_eq!(rend3.pixels().unwrap().len() as u32, viewport.width() * viewport.height() * 4);
    }
    scene.remove(mirror).unwrap();
    scene.remove(blank).unwrap();
    Pair::of(&mut rend3, &mut scene).assert_same();
}
