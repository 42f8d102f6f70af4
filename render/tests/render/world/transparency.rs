//! Blending and its order.

use playhouse_math::pos;
use playhouse_render::{AlphaMode, Color, Material, Mesh, RenderMode, Scene};

use super::stage::{assert_near, flat_scene, middle, shoot};

fn pane(color: Color) -> Mesh {
    Mesh::plane(2.0, 2.0).unlit().color(color)
}

fn stacked(mut scene: Scene, panes: &[(Mesh, f32)]) -> [u8; 4] {
    panes.iter().for_each(|(mesh, z)| _ = scene.add(mesh, pos(0.0, 0.0, *z)));
    middle(&shoot(&mut scene))
}

#[test]
fn panes_blend_far_to_near_in_srgb_whatever_order_they_were_added_in() {
    let mut panes = [
        (pane(Color::RED).opacity(0.5), 1.0),
        (pane(Color::BLUE).opacity(0.5), 0.0),
        (pane(Color::LIME), -1.0),
    ];
    for _ in 0..3 {
        assert_near(stacked(flat_scene(), &panes), Color::rgb(0.5, 0.25, 0.25));
        panes.rotate_left(1);
    }
}

#[test]
fn a_lower_layer_goes_first_and_hides_what_is_behind_unless_it_blends_by_alpha() {
    let (mut near, far) =
        (pane(Color::RED).opacity(0.5).layer(-1), (pane(Color::BLUE).opacity(0.5), 0.0));
    assert_near(
        stacked(flat_scene(), &[(near.clone(), 1.0), far.clone()]),
        Color::rgb(0.5, 0.0, 0.0),
    );
    near.material.alpha_mode = AlphaMode::Blend;
    assert_near(stacked(flat_scene(), &[(near, 1.0), far]), Color::rgb(0.25, 0.0, 0.5));
}

#[test]
fn of_two_opaque_meshes_in_one_place_the_higher_layer_shows() {
    assert_near(
        stacked(flat_scene(), &[(pane(Color::RED).layer(1), 0.0), (pane(Color::BLUE), 0.0)]),
        Color::RED,
    );
}

#[test]
fn the_opacities_of_mesh_material_and_colour_multiply() {
    let material = Material::basic().color(Color::WHITE.with_alpha(0.8)).opacity(0.5);
    let shot = |opacity| {
        stacked(
            flat_scene(),
            &[(pane(Color::WHITE).material(material.clone()).opacity(opacity), 0.0)],
        )
    };
    assert_near(shot(0.5), Color::rgb(0.2, 0.2, 0.2));
    assert_near(shot(7.0), Color::rgb(0.4, 0.4, 0.4));
}

#[test]
fn a_double_sided_solid_shows_its_inside_through_its_outside() {
    let glass = Mesh::cube(2.0).unlit().opacity(0.5).double_sided();
    assert_near(stacked(flat_scene(), &[(glass, 0.0)]), Color::rgb(0.75, 0.75, 0.75));
}

#[test]
fn a_mask_counts_the_alpha_of_the_colour() {
    for (alpha, expected) in [(0.4, Color::BLACK), (0.6, Color::WHITE)] {
        let material = Material::basic()
            .color(Color::WHITE.with_alpha(alpha))
            .alpha_mode(AlphaMode::Mask(0.5));
        assert_near(
            stacked(flat_scene(), &[(pane(Color::WHITE).material(material), 0.0)]),
            expected,
        );
    }
}

#[test]
fn the_default_background_is_transparent_and_screenshots_have_straight_alpha() {
    assert_near(stacked(Scene::new(), &[]), Color::TRANSPARENT);
    assert_near(
        stacked(Scene::new(), &[(pane(Color::RED).opacity(0.5), 0.0)]),
        Color::RED.with_alpha(0.5),
    );
}

#[test]
fn the_unlit_mode_is_opaque() {
    let mut scene = flat_scene();
    scene.environment.mode = RenderMode::Unlit;
    assert_near(
        stacked(scene, &[(Mesh::plane(2.0, 2.0).color(Color::TEAL).opacity(0.3), 0.0)]),
        Color::TEAL,
    );
}
