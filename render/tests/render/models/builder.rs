//! Models made in code.

use std::f32::consts::FRAC_PI_2;

use playhouse_math::{Euler, Transform, pos, vec3};
use playhouse_render::{
    AnimationClip, Interpolation, Mesh, MeshData, Model, ModelBuilder, ModelInstance, MorphTarget,
};

use super::fixture::{assert_box, assert_near};

fn leg() -> ModelBuilder {
    Model::builder().node("hip", pos(0.0, 2.0, 0.0)).child("hip", "knee", pos(0.0, -1.0, 0.0))
}

#[test]
fn rigid_meshes_move_with_their_nodes_which_are_listed_depth_first() {
    let model = leg()
        .node("ball", pos(5.0, 0.0, 0.0))
        .child("knee", "foot", pos(0.0, -1.0, 0.0))
        .mesh("ball", Mesh::cube(1.0))
        .mesh_at("foot", pos(0.0, 0.0, -1.0), Mesh::cube(1.0))
        .clip(AnimationClip::new("grow").scale(
            "ball",
            Interpolation::Step,
            [(0.0, vec3(2., 2., 2.))],
        ))
        .build()
        .unwrap();
    assert_eq!(model.node_names(), ["hip", "knee", "foot", "ball"]);
    let instance = ModelInstance::new(&model).playing("grow").unwrap();
    assert_box(instance.node_bounds("hip").unwrap(), [-0.5, -0.5, -1.5], [0.5, 0.5, -0.5]);
    assert_box(instance.node_bounds("ball").unwrap(), [4.0, -1.0, -1.0], [6.0, 1.0, 1.0]);
}

#[test]
fn a_skin_without_weights_follows_its_nearest_bones() {
    let kick = [(0.0, Euler::default()), (1.0, Euler::new(0.0, 0.0, FRAC_PI_2))];
    let model = leg()
        .skin(Mesh::cuboid(0.2, 2.0, 0.2), pos(0.0, 1.0, 0.0), ["hip", "knee"])
        .clip(AnimationClip::new("kick").rotation("knee", Interpolation::Linear, kick))
        .build()
        .unwrap();
    let mut instance = ModelInstance::new(&model);
    assert_box(instance.bounds(), [-0.1, 0.0, -0.1], [0.1, 2.0, 0.1]);
    instance.play("kick").unwrap().once().seek(1.0);
    assert_box(instance.bounds(), [-0.1, 0.9, -0.1], [1.0, 2.0, 0.1]);
}

#[test]
fn a_skin_keeps_its_own_weights_and_morph_targets() {
    let mut data = MeshData::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    (data.joints, data.weights) = (vec![[0, 1, 0, 0]; 3], vec![[3.0, 1.0, 0.0, 0.0]; 3]);
    data.morph_targets = vec![MorphTarget::default()];
    data.morph_targets[0].positions = vec![[0.0, 1.0, 0.0]; 3];
    let shrug = [(0.0, [0.0]), (1.0, [1.0])];
    let model = leg()
        .named_skin(
            "cloth",
            Mesh::custom(data).unwrap(),
            pos(0., 0., 0.).scaled(2.0),
            ["hip", "knee"],
        )
        .morph_target_names("cloth", ["raised"])
        .clip(AnimationClip::new("shrug").morph_weights("cloth", Interpolation::Linear, shrug))
        .build()
        .unwrap();
    assert_eq!(model.morph_target_names("cloth").unwrap(), ["raised"]);
    let mut instance = ModelInstance::new(&model).playing("shrug").unwrap();
    instance.advance(0.5);
    instance.node_mut("knee").unwrap().position.z = 4.0;
    assert_box(instance.bounds(), [0.0, 1.0, 1.0], [2.0, 3.0, 1.0]);
}

#[test]
fn a_smooth_clip_passes_through_its_keys_and_loops_without_a_jolt() {
    let keys = [0.0, 1.0, 0.0, -1.0, 0.0].into_iter().zip(0_u8..);
    let keys = keys.map(|(x, time)| (f32::from(time), vec3(x, 0.0, 0.0)));
    let clip = AnimationClip::new("swing").position("hip", Interpolation::Smooth, keys);
    let model = leg().clip(clip).build().unwrap();
    let at = |time| {
        let mut instance = ModelInstance::new(&model);
        instance.play("swing").unwrap().seek(time);
        instance.node("hip").unwrap().position
    };
    assert_near(at(1.0), [1.0, 0.0, 0.0]);
    assert_near(at(0.5), [0.625, 0.0, 0.0]);
    assert_near(at(0.001) - at(-0.001), [0.002, 0.0, 0.0]);
}

#[test]
fn mistakes_are_reported_by_build() {
    let (here, cube) = (Transform::IDENTITY, || Mesh::cube(1.0));
    let moving = |node, keys: &[f32]| {
        let keys = keys.iter().map(|&time| (time, vec3(0.0, 0.0, 0.0)));
        AnimationClip::new("walk").position(node, Interpolation::Smooth, keys)
    };
    for (builder, cause) in [
        (leg().child("ankle", "toe", here), "there is no node \"ankle\""),
        (leg().node("knee", here), "two nodes are called \"knee\""),
        (leg().node("toe", pos(f32::NAN, 0.0, 0.0)), "node \"toe\": its transform"),
        (leg().skin(cube(), here, []), "a skin has 0 joints"),
        (leg().node("dot", here.scaled(0.0)).skin(cube(), here, ["dot"]), "its scale not 0"),
        (leg().clip(moving("toe", &[0.0])), "clip \"walk\": there is no node \"toe\""),
        (leg().clip(moving("hip", &[])), "the position of node \"hip\": it has no keys"),
        (leg().clip(moving("hip", &[1.0, 0.0])), "its key at 0 s follows one at 1 s"),
        (leg().clip(moving("hip", &[0.0])).clip(moving("hip", &[0.0])), "no other clip has"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error:?} lacks {cause:?}");
    }
}
