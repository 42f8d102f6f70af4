use playhouse_math::{BACK, ORIGIN, Rng, UP, pos, vec3};
use playhouse_render::effects::*;
use playhouse_render::{Color, Mesh, Scene};

use super::*;
use crate::world::stage::*;

fn black(mesh: Mesh) -> Mesh {
    mesh.unlit().color(Color::BLACK)
}

#[test]
fn a_decal_is_upright_on_a_wall_and_ends_at_its_edge() {
    let mut scene = flat_scene();
    scene.add(&black(Mesh::cuboid(6.0, 8.0, 2.0)), pos(-2.0, 0.0, -1.0));
    let decal = Decal::new(quarters(32), 4.0).unlit();
    let mut scene = with(scene, |it| it.decal(&decal, Decal::on_surface(ORIGIN, BACK)));
    let picture = agreed(&mut scene);
    assert_spans(&picture, [-2.0, -2.0, 1.0, 2.0]);
    assert_eq!(seen(&picture, &scene, vec3(-1.0, 1.0, 0.0)), RED);
    assert_eq!(seen(&picture, &scene, vec3(0.5, -1.0, 0.0)), WHITE);
}

#[test]
fn a_decal_reaches_only_as_deep_as_its_box_and_later_ones_cover_it() {
    let mut scene = flat_scene();
    for (x, z) in [(-2.0, 0.3), (0.0, -0.8), (2.0, -1.1)] {
        scene.add(&black(Mesh::plane(2.0, 8.0)), pos(x, 0.0, z));
    }
    let (white, place) =
        (Decal::new(Pattern::Square, 6.0).depth(2.0).unlit(), Decal::on_surface(ORIGIN, BACK));
    let mut scene = with(scene, |frame| {
        frame.decal(&white, place);
        frame.decal(&white.clone().color(Color::RED), place.with_scale(vec3(1.0, 1.0, 0.2)));
    });
    let picture = agreed(&mut scene);
    let [near, fading, deep] = [-2.0, 0.0, 2.0].map(|x| seen(&picture, &scene, vec3(x, 2.0, 0.0)));
    assert_eq!((near, deep), (WHITE, BLACK));
    assert!(fading[0].abs_diff(128) <= 2, "{fading:?}");
    assert_eq!(seen(&picture, &scene, vec3(-2.0, 0.0, 0.0)), RED);
}

#[test]
fn a_lit_decal_wraps_over_shapes_alike_on_both_back_ends() {
    let mut scene = studio();
    scene.add(&Mesh::sphere(0.8).shadows(), pos(0.5, 0.0, 1.0).with_scale(vec3(-1.0, 1.0, 1.0)));
    let bare = shoot(&mut scene);
    let paint = Decal::new(Pattern::Splat, 5.0).depth(4.0).color(Color::CRIMSON).roughness(0.4);
    let mut scene = with(scene, |it| it.decal(&paint, pos(0.0, 0.0, 1.0)));
    let (picture, top) = (agreed(&mut scene), vec3(0.5, 0.8, 1.0));
    assert!(seen(&picture, &scene, top)[1] + 50 < seen(&bare, &scene, top)[1]);
}

#[test]
fn a_kept_decal_is_the_one_that_a_new_scene_would_cut() {
    let (mut rng, decal) = (Rng::new(4), Decal::new(Pattern::Disc, 5.0).depth(3.0).unlit());
    let (place, block) = (Decal::on_surface(ORIGIN, BACK), black(Mesh::cube(1.5)));
    let (mut scene, mut pass, mut renderer) = (flat_scene(), EffectPass::new(), renderer());
    let mut blocks = Vec::new();
    for step in 0..120 {
        let to = pos(rng.range(-6.0..6.0), rng.range(-3.0..3.0), rng.range(-2.5..0.5));
        match rng.range(0..4) {
            0 | 1 if blocks.len() < 5 => blocks.push((scene.add(&block, to), to)),
            2 if !blocks.is_empty() => scene.remove(blocks.remove(0).0).unwrap(),
            _ => {
                if let Some((handle, at)) = blocks.last_mut() {
                    *at = to;
                    scene.set_matrix(*handle, &to.matrix()).unwrap();
                }
            }
        }
        if rng.chance(0.2) {
            renderer.draw(&mut scene).unwrap();
            continue;
        }
        pass.begin(&mut scene).decal(&decal, place);
        if rng.chance(0.7) {
            let mut fresh = flat_scene();
            blocks.iter().for_each(|(_, at)| _ = fresh.add(&block, at));
            let fresh = shoot(&mut with(fresh, |it| it.decal(&decal, place)));
            assert_eq!(shoot_with(&mut renderer, &mut scene), fresh, "at step {step}");
        }
    }
}

#[test]
fn a_decal_at_rest_is_not_uploaded_again() {
    let (mut scene, mut pass, mut renderer): (Scene, _, _) =
        (studio(), EffectPass::new(), renderer());
    let uploads = [(); 3].map(|()| {
        pass.begin(&mut scene).decal(&Decal::shadow(2.0), Decal::on_surface(ORIGIN, UP));
        renderer.draw(&mut scene).unwrap();
        renderer.stats().uploaded_instances
    });
    assert_eq!(uploads[1..], [0, 0]);
}
