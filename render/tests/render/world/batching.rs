//! Handles, culling, instancing, uploads and freeing.

use playhouse_math::{Mat4, ORIGIN, pos};
use playhouse_render::{Color, Light, Mesh, Node, RenderError, RenderStats, Renderer, Scene};

use super::stage::{assert_near, flat_scene, middle, quarters, renderer, shoot_with};

fn stats(renderer: &mut Renderer, scene: &mut Scene) -> RenderStats {
    renderer.draw(scene).unwrap();
    renderer.stats()
}

#[test]
fn meshes_of_any_size_and_colour_are_one_draw_and_those_out_of_view_are_culled() {
    let mut scene = flat_scene();
    for index in 0..20_000_u16 {
        let cube = Mesh::cuboid(0.1, 0.1 + f32::from(index % 7) * 0.01, 0.1).color(Color::rgb8(
            index as u8,
            0,
            0,
        ));
        scene.add(&cube, pos(if index % 4 == 0 { 0.0 } else { 50.0 }, 0.0, 0.0));
    }
    let stats = stats(&mut renderer(), &mut scene);
    assert_eq!(
        (stats.draw_calls, stats.instances, stats.triangles, stats.meshes),
        (1, 5000, 60_000, 1)
    );
}

#[test]
fn only_what_changed_is_uploaded() {
    let (mut scene, mut renderer, ball) = (flat_scene(), renderer(), Mesh::sphere(0.1).segments(3));
    let handles: Vec<_> = (0..100).map(|_| scene.add(&ball, ORIGIN)).collect();
    assert_eq!(stats(&mut renderer, &mut scene).uploaded_instances, 100);
    for &handle in &handles {
        scene.update(handle, &ball).unwrap();
        scene.set_matrix(handle, &Mat4::identity()).unwrap();
    }
    assert_eq!(stats(&mut renderer, &mut scene).uploaded_instances, 0);
    scene.set_matrix(handles[10], &pos(1.0, 0.0, 0.0).matrix()).unwrap();
    scene.update(handles[60], &ball.color(Color::RED)).unwrap();
    assert_eq!(stats(&mut renderer, &mut scene).uploaded_instances, 2);
}

#[test]
fn what_nothing_uses_is_freed() {
    let (mut scene, mut renderer, map) = (flat_scene(), renderer(), quarters(4));
    let watch = map.watch();
    let [a, b] =
        [Mesh::sphere(1.0), Mesh::cube(1.0)].map(|mesh| scene.add(&mesh.map(&map), ORIGIN));
    drop(map);
    let mut held = |scene: &mut Scene| {
        let stats = stats(&mut renderer, scene);
        (stats.meshes, stats.textures, watch.is_alive())
    };
    assert_eq!(held(&mut scene), (2, 1, true));
    scene.remove(a).unwrap();
    assert_eq!(held(&mut scene), (1, 1, true));
    scene.update(b, &Light::ambient()).unwrap();
    assert_eq!(held(&mut scene), (0, 0, false));
}

#[test]
fn a_scene_that_is_never_drawn_frees_too() {
    let (mut scene, map) = (Scene::new(), quarters(2));
    let (watch, handle) = (map.watch(), scene.add(&Mesh::default().map(map), ORIGIN));
    (0..5000).for_each(|layer| scene.update(handle, &Mesh::default().layer(layer)).unwrap());
    assert!(!watch.is_alive());
}

#[test]
fn a_stale_or_foreign_handle_is_an_error_and_never_someone_else() {
    let (mut scene, mut other) = (Scene::new(), Scene::new());
    let (old, foreign) = (scene.add(&Mesh::default(), ORIGIN), other.add(&Mesh::default(), ORIGIN));
    assert!(!scene.contains(foreign));
    scene.clear();
    let new = scene.add(&Light::ambient(), ORIGIN);
    for handle in [old, foreign] {
        assert!(matches!(scene.remove(handle), Err(RenderError::StaleHandle)));
        assert!(
            scene.update(handle, &Mesh::default()).is_err()
                && scene.set_matrix(handle, &Mat4::identity()).is_err()
        );
    }
    assert!(scene.contains(new) && scene.len() == 1);
}

#[test]
fn a_node_tree_passes_down_its_pose_visibility_and_opacity() {
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    let leaf =
        Node::new("leaf").transform(pos(-5.0, 0.0, 0.0)).content(Mesh::plane(1.0, 1.0).unlit());
    let mut tree = Node::new("root").child(leaf).child(Node::new("lamp").content(Light::point()));
    tree.opacity = 0.5;
    let handle = scene.add(&tree, pos(5.0, 0.0, 0.0));
    assert_near(middle(&shoot_with(&mut renderer, &mut scene)), Color::rgb(0.5, 0.5, 0.5));
    assert_eq!(renderer.stats().lights, 1);
    tree.visible = false;
    scene.update(handle, &tree).unwrap();
    let stats = stats(&mut renderer, &mut scene);
    assert_eq!((stats.instances, stats.lights), (0, 0));
}
