//! Moved vertices: in the picture, in shadows and in culling.

use playhouse_math::{ORIGIN, Transform, UP, pos, vec3};
use playhouse_render::{Color, Light, Material, Mesh, Model, ModelInstance, Shader};

use super::{agreed, on_each_back_end};
use crate::world::stage::*;

fn vertex(reach: &str, lines: &str) -> Shader {
    let source = format!(
        "var<uniform> by = 0.0; fn reach() -> f32 {{ return {reach}; }}
         fn vertex(in: Vertex) -> Vertex {{ var out = in; {lines} return out; }}"
    );
    Shader::new(&source).unwrap()
}

#[test]
fn a_moved_mesh_and_its_shadow_look_as_if_it_stood_there() {
    let slide = vertex("3.0", "out.position.x += in.time;");
    let place = |x: f32| pos(x, 1.0, 0.0).with_scale(vec3(1.0, 0.5, -2.0));
    on_each_back_end(|renderer| {
        let mut scene = studio();
        scene.add(&Mesh::cube(1.0).shadows().shader(&slide), place(0.0));
        let drawn = [0.0, 2.0, -2.5].map(|time| {
            scene.time = time;
            (time, shoot_with(renderer, &mut scene))
        });
        for (x, drawn) in drawn {
            for point in [
                vec3(x, 1.25, 0.0),
                vec3(x + 0.8, 0.0, -0.6),
                vec3(x - 1.0, 0.0, 0.0),
                vec3(0.8, 0.0, -0.6),
            ] {
                let mut still = studio();
                still.add(&Mesh::cube(1.0).shadows(), place(x));
                let [r, g, b, _] = seen(&shoot(&mut still), &still, point);
                assert_near(seen(&drawn, &scene, point), Color::rgb8(r, g, b));
            }
        }
    });
}

#[test]
fn shadows_are_kept_unless_the_shader_moves_them() {
    let mut renderer = renderer();
    for (lines, redrawn) in [("out.position.x += by;", false), ("out.position.x += in.time;", true)]
    {
        let mut scene = studio();
        scene.add(&Mesh::cube(1.0).shadows().shader(vertex("1.0", lines)), UP);
        renderer.draw(&mut scene).unwrap();
        renderer.draw(&mut scene).unwrap();
        assert_eq!(renderer.stats().shadow_draw_calls, 0, "nothing has changed");
        scene.time = 0.5;
        renderer.draw(&mut scene).unwrap();
        assert_eq!(renderer.stats().shadow_draw_calls > 0, redrawn);
    }
}

#[test]
fn a_mesh_that_is_moved_into_view_is_not_culled() {
    let back = vertex("by", "out.position.x -= by;").with("by", 30.0).unwrap();
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        let handle = scene.add(&Mesh::cube(1.0).unlit().shader(&back), pos(30.0, 0.0, 0.0));
        assert_near(middle(&shoot_with(renderer, &mut scene)), Color::WHITE);
        scene.set_matrix(handle, &pos(30.0, 0.1, 0.0).matrix()).unwrap();
        assert_near(middle(&shoot_with(renderer, &mut scene)), Color::WHITE);
        scene.set_matrix(handle, &pos(50.0, 0.0, 0.0).matrix()).unwrap();
        renderer.draw(&mut scene).unwrap();
        assert_eq!(renderer.stats().instances, 0);
    });
}

#[test]
fn no_vertex_goes_beyond_the_reach() {
    on_each_back_end(|renderer| {
        for (lines, x) in [("out.position.x += 100.0;", 2.0), ("out.position.x /= by;", 0.0)] {
            let mut scene = flat_scene();
            scene.add(&Mesh::cube(1.0).unlit().shader(vertex("2.0", lines)), ORIGIN);
            let picture = shoot_with(renderer, &mut scene);
            assert_eq!(
                (covered(&picture), seen(&picture, &scene, vec3(x, 0.0, 0.0))),
                (100, [255; 4])
            );
        }
    });
}

#[test]
fn new_code_brings_its_own_reach_and_its_own_shadow() {
    on_each_back_end(|renderer| {
        let (shader, mut scene) = (vertex("0.0", ""), studio());
        let cube = Mesh::cube(1.0).color(Color::RED).cast_shadow().shader(&shader);
        let model = Model::builder()
            .node("box", Transform::IDENTITY)
            .mesh("box", cube.clone())
            .build()
            .unwrap();
        scene.add(&cube, pos(38.0, 1.5, 0.0));
        scene.add(&ModelInstance::new(&model).cast_shadow(), pos(42.0, 1.5, 0.0));
        let before = shoot_with(renderer, &mut scene);
        shader.replace(&vertex("40.0", "out.position.x -= 40.0;"));
        let after = shoot_with(renderer, &mut scene);
        for x in [-2.0, 2.0] {
            assert!(seen(&after, &scene, vec3(x, 1.5, 0.0))[1] < 30);
            assert!(seen(&after, &scene, vec3(x + 1.2, 0.0, -0.9))[1] < 120);
        }
        shader.replace(&vertex("0.0", ""));
        assert!(shoot_with(renderer, &mut scene) == before);
    });
}

#[test]
fn normals_and_coordinates_can_be_changed() {
    let shader =
        vertex("0.0", "out.normal = vec3(1.0, 0.0, 0.0); out.uv = in.uv + vec2(0.3, -0.3);");
    let mut scene = flat_scene();
    scene.add(
        &Light::directional().intensity(std::f32::consts::PI),
        pos(1.0, 0.0, 0.0).looking_at(ORIGIN),
    );
    let material = Material::lambert().map(quarters(32)).shader(shader);
    scene.add(&Mesh::plane(6.0, 2.0).material(material), ORIGIN);
    assert_near(middle(&agreed(&mut scene)), Color::LIME);
}
