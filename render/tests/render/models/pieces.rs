//! Instances that draw a piece of a model, or change its materials.

use playhouse_math::{MatrixExt, Transform, pos};
use playhouse_render::{Color, Material, Mesh, Model, ModelInstance};
use serde_json::json;

use super::drawing::{Stage, assert_color};
use super::fixture::{Gltf, assert_box, assert_near};

/// A white wall on the left, and on the right a white door with a white knob at its top.
fn house(door: Transform) -> Model {
    let white = |width, height| Mesh::cuboid(width, height, 0.1).material(Material::lambert());
    let house = Model::builder().node("wall", pos(-0.5, 0.0, 0.0)).mesh("wall", white(1.0, 2.0));
    let house = house.node("door", door).mesh("door", white(1.0, 1.0));
    house.child("door", "knob", pos(0.0, 1.0, 0.0)).mesh("knob", white(1.0, 1.0)).build().unwrap()
}

#[test]
fn a_piece_is_drawn_in_the_space_of_its_top_node_and_follows_a_reload() {
    let model = house(pos(7.0, 0.0, 0.0).scaled(3.0));
    let door = ModelInstance::new(&model).only_node("door").unwrap();
    let branch = ModelInstance::new(&model).only_branch("door").unwrap();
    assert_box(door.bounds(), [-0.5, -0.5, -0.05], [0.5, 0.5, 0.05]);
    assert_box(branch.bounds(), [-0.5, -0.5, -0.05], [0.5, 1.5, 0.05]);
    assert_near(branch.node_matrix("knob").unwrap().position(), [0.0, 1.0, 0.0]);
    assert_near(branch.node_matrix("wall").unwrap().position(), [-2.5, 0.0, 0.0]);
    assert_eq!((door.triangle_count(), branch.drawn_nodes()), (12, 1..3));
    let mut stage = Stage::with(&door).lit();
    assert_eq!(
        [stage.at(0.0, 0.0), stage.at(0.0, 0.8), stage.at(-0.8, 0.0)],
        [[255; 3], [0; 3], [0; 3]]
    );

    model.replace(&Model::builder().node("wall", Transform::IDENTITY).build().unwrap());
    assert!(door.bounds().is_empty() && stage.at(0.0, 0.0) == [0; 3]);
    assert!(ModelInstance::new(&model).only_node("door").unwrap_err().to_string().contains("wall"));
}

#[test]
fn a_piece_plays_its_clips_with_joints_that_lie_outside_it() {
    let mut gltf = Gltf::arm();
    gltf.json["nodes"][0]["translation"] = json!([0, 0, 5]);
    let (mut whole, mut piece) = (gltf.instance(), gltf.instance().only_node("shape").unwrap());
    for instance in [&mut whole, &mut piece] {
        instance.set_morph_weight("shape", "wide", 1.0).unwrap();
        instance.play("bend").unwrap().seek(0.5);
    }
    let (min, max) = (whole.bounds().min, whole.bounds().max);
    assert_box(piece.bounds(), [min.x, min.y, -5.0], [max.x, max.y, -5.0]);
    assert_box(piece.at_rest().bounds(), [0.0, 0.0, -5.0], [0.5, 2.0, -5.0]);
}

#[test]
fn tints_multiply_down_the_tree_and_the_nearest_replacement_wins() {
    let mut instance = ModelInstance::new(&house(pos(0.5, -0.5, 0.0))).tint(Color::YELLOW);
    let plain = ModelInstance::new(&instance.model);
    let shown = |instance: &ModelInstance| {
        let [wall, knob, _, door] = Stage::with(instance).lit().quarters();
        [wall, door, knob]
    };
    instance.node_materials_mut("door").unwrap().tint = Color::CYAN;
    assert_eq!(shown(&instance), [[255, 255, 0], [0, 255, 0], [0, 255, 0]]);
    assert_eq!(shown(&plain), [[255; 3]; 3]);

    *instance.node_materials_mut("door").unwrap() = Default::default();
    instance.materials_mut().replacement = Some(Material::basic().color(Color::RED));
    instance.node_materials_mut("knob").unwrap().replacement = Some(Material::basic());
    assert_eq!(shown(&instance), [[255, 0, 0], [255, 0, 0], [255, 255, 0]]);
    assert!(instance.node_materials_mut("roof").is_err());
}

#[test]
fn a_flash_shows_in_the_dark_and_leaves_nothing_behind() {
    let plain = ModelInstance::new(&house(pos(0.5, -0.5, 0.0)));
    let mut instance = plain.clone();
    instance.node_materials_mut("door").unwrap().flash = Color::RED;
    assert_eq!(Stage::with(&instance).quarters(), [[0; 3], [255, 0, 0], [0; 3], [255, 0, 0]]);
    instance.node_materials_mut("door").unwrap().flash.a = 0.5;
    assert_color(Stage::with(&instance).lit().at(0.5, -0.5), [255, 188, 188]);

    instance.node_materials_mut("door").unwrap().flash = Color::TRANSPARENT;
    assert_eq!(serde_json::to_value(&instance).unwrap(), serde_json::to_value(&plain).unwrap());
    instance.materials_mut().tint.g = f32::NAN;
    assert!(instance.check().unwrap_err().to_string().contains("tint"));
}
