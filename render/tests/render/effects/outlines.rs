use playhouse_math::{ORIGIN, RIGHT, pos, vec3};
use playhouse_render::effects::*;
use playhouse_render::{Color, Mesh, Model, ModelInstance, RenderError, Visibility};

use super::*;
use crate::world::stage::*;

#[test]
fn an_outline_has_its_width_on_every_side_whatever_the_scale() {
    let shapes = [
        (Mesh::cuboid(8.0, 2.0, 1.0), vec3(1.0, 1.0, 1.0)),
        (Mesh::cube(2.0), vec3(-4.0, 1.0, 0.5)),
        (Mesh::sphere(1.0), vec3(4.0, 1.0, 1.0)),
    ];
    for (mesh, scale) in shapes {
        let mut scene = flat_scene();
        let handle = scene.add(&mesh.unlit(), pos(0.0, 0.0, 0.0).with_scale(scale));
        let line = Outline::new(Color::RED).width(0.5);
        let mut scene = with(scene, |it| it.outline(&line, handle).unwrap());
        let picture = agreed(&mut scene);
        assert_spans(&picture, [-4.5, -1.5, 4.5, 1.5]);
        assert_eq!((middle(&picture), seen(&picture, &scene, vec3(0.0, 1.25, 0.0))), (WHITE, RED));
    }
}

#[test]
fn an_outline_follows_a_skinned_models_pose() {
    let body = Mesh::cube(2.0).unlit();
    let model =
        Model::builder().node("root", pos(0.0, 0.0, 0.0)).skin(body, pos(0.0, 0.0, 0.0), ["root"]);
    let mut figure = ModelInstance::new(&model.build().unwrap());
    let (mut scene, mut pass) = (flat_scene(), EffectPass::new());
    let (handle, line) = (scene.add(&figure, ORIGIN), Outline::new(Color::RED).width(0.5));
    for (x, scale) in [(0.0, 1.0), (3.0, 2.0)] {
        *figure.node_mut("root").unwrap() = pos(x, 0.0, 0.0).scaled(scale);
        scene.update(handle, &figure).unwrap();
        pass.begin(&mut scene).outline(&line, handle).unwrap();
        let (picture, half) = (agreed(&mut scene), scale + 0.5);
        assert_spans(&picture, [x - half, -half, x + half, half]);
        assert_eq!(seen(&picture, &scene, RIGHT * x), WHITE);
    }

    // The old outline is still there, and has no pose to read.
    scene.remove(handle).unwrap();
    shoot(&mut scene);
    assert!(matches!(pass.begin(&mut scene).outline(&line, handle), Err(RenderError::StaleHandle)));
    assert_eq!(covered(&shoot(&mut scene)), 0);
}

#[test]
fn an_outline_is_left_out_wherever_its_object_is() {
    let (mut scene, mut pass) = (flat_scene(), EffectPass::new());
    let cube = scene.add(&Mesh::cube(2.0).unlit(), ORIGIN);
    let (masked, far_off) = (Visibility::masked(2), Visibility::within(50.0..90.0));
    for (visibility, pixels) in [(masked, 0), (Visibility::default(), 900), (far_off, 0)] {
        scene.set_visibility(cube, visibility).unwrap();
        pass.begin(&mut scene).outline(&Outline::default().width(0.5), cube).unwrap();
        assert_eq!(covered(&shoot(&mut scene)), pixels);
    }
}
