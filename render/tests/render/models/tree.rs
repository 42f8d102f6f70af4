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

fn chain(levels: usize) -> Node {
    let tip = Node::new("tip").content(Gltf::arm().instance());
    (1..levels).fold(tip, |tree, _| Node::new("link").child(tree))
}

#[test]
fn a_tree_of_the_greatest_depth_is_saved_and_a_deeper_one_is_refused() {
    let error = rmp_serde::to_vec_named(&chain(Node::MAX_DEPTH + 1)).unwrap_err().to_string();
    assert!(error.contains("node \"tip\" is over 320 levels deep"), "{error}");

    let deepest = chain(Node::MAX_DEPTH);
    let bytes = rmp_serde::to_vec_named(&deepest).unwrap();
    assert!(rmp_serde::from_slice::<Node>(&bytes).unwrap() == deepest);

    // A map whose one field is a list of one child.
    let one_more = [b"\x81\xa8children\x91", &bytes[..]].concat();
    let error = rmp_serde::from_slice::<Node>(&one_more).unwrap_err().to_string();
    assert!(error.contains("over 320 levels deep"), "{error}");
}

#[test]
fn a_tree_far_too_deep_to_save_is_still_copied_searched_and_measured() {
    let tree = chain(10_000);
    let mut copy = tree.clone();
    assert!(copy == tree && copy.bounds() == chain(1).bounds());
    copy.advance(1.0);
    copy.find_mut("tip").unwrap().layer = 1;
    assert!(copy != tree && tree.find("tip").is_some());
    assert!(rmp_serde::to_vec_named(&tree).is_err());
}
