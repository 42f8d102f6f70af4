//! Pipelines are compiled when things join a scene, and not while it is played.

use playhouse_math::{ORIGIN, pos, vec3};
use playhouse_render::looks::Looks;
use playhouse_render::{Camera, Color, Light, Material, Mesh, Mirror};

use super::yard;

#[test]
fn turning_round_showing_what_was_hidden_and_lighting_a_lamp_compile_nothing() {
    for looks in [Looks::default(), Looks::modern()] {
        let (Some(mut gpu), mut scene) = (crate::gpu::gpu(), yard()) else { return };
        let glass = if looks.hdr { Material::glass() } else { Material::lambert() };
        scene.looks = looks;
        scene.add(&Light::directional().cast_shadow(), pos(1.0, 2.0, 1.0).looking_at(ORIGIN));
        let ball = || Mesh::sphere(0.5).shadows();
        let behind = |x: f32| pos(x, 5.0, 12.0);
        let moving = scene.add(&ball().material(glass), behind(0.0));
        scene.add(&ball().double_sided().opacity(0.5), behind(1.0));
        scene.add(&ball().flat_shading(), behind(2.0).with_scale(vec3(-1.0, 1.0, 1.0)));
        scene.add(&Mirror::new(9.0, 9.0), pos(0.0, 5.0, 14.0).looking_at(vec3(0.0, 5.0, 99.0)));
        let hidden = scene.add(&ball().unlit().billboard().hidden(), behind(-1.0));
        gpu.draw(&mut scene).unwrap();
        assert!(gpu.stats().compiled_pipelines > 10 && gpu.stats().instances == 1);

        let mut play = |scene: &mut _| {
            gpu.draw(scene).unwrap();
            assert_eq!(gpu.stats().compiled_pipelines, 0);
            gpu.stats().instances
        };
        scene.set_camera(Camera::default(), &pos(0.0, 5.0, 5.0).looking_at(vec3(0.0, 5.0, 12.0)));
        assert!(play(&mut scene) > 6);
        scene.update(hidden, &ball().unlit().billboard().color(Color::RED)).unwrap();
        scene.set_matrix(moving, &behind(0.2).matrix()).unwrap();
        scene.add(&Light::point(), vec3(0.0, 6.0, 10.0));
        play(&mut scene);
    }
}
