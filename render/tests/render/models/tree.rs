//! The editable node tree.

use playhouse_math::{MatrixExt, pos};
use playhouse_render::{Light, Mesh, Node};

use super::fixture::{Gltf, assert_box, assert_near};

fn crane() -> Node {
    let arm = Gltf::arm().instance().playing("lift").unwrap();
    let cab = Node::new("cab")
        .transform(pos(0.0, 2.0, 0.0))
        .content(Mesh::cube(2.0))
        .child(Node::new("lamp").transform(pos(0.0, 0.0, 1.0)).content(Light::point()));
    Node::new("crane")
        .transform(pos(10.0, 0.0, 0.0))
        .child(cab)
        .child(Node::new("jib").content(arm))
}

#[test]
fn nodes_are_found_changed_and_removed_by_name() {
    let mut crane = crane();
    assert!(crane.iter().map(|node| &node.name).eq(["crane", "cab", "lamp", "jib"]));
    crane.find_mut("cab").unwrap().transform.position.y = 5.0;
    assert_near(crane.matrix_of("lamp").unwrap().position(), [10.0, 5.0, 1.0]);
    assert!(crane.find("cab").is_some_and(|cab| cab.mesh().is_some() && cab.light().is_none()));

    assert_eq!(crane.remove("lamp").unwrap().light(), Some(&Light::point()));
    assert!(crane.find("lamp").is_none() && crane.remove("crane").is_none());
}

#[test]
fn a_tree_measures_what_is_visible_and_advances_its_models() {
    let mut crane = crane();
    assert_box(crane.bounds(), [9.0, 0.0, -1.0], [11.0, 3.0, 1.0]);
    assert_eq!(crane.triangles().triangle_count(), 14);
    crane.find_mut("cab").unwrap().visible = false;
    crane.advance(1.0);
    assert_box(crane.bounds(), [10.0, 2.0, 0.0], [10.5, 4.0, 0.0]);
}

#[test]
fn a_tree_is_saved_whole() {
    let crane = crane().opacity(0.5).layer(2);
    let bytes = rmp_serde::to_vec_named(&crane).unwrap();
    assert_eq!(rmp_serde::from_slice::<Node>(&bytes).unwrap(), crane);
    let json = serde_json::to_string(&crane).unwrap();
    assert_eq!(serde_json::from_str::<Node>(&json).unwrap(), crane);
}
