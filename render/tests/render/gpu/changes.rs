//! What the device keeps from frame to frame never goes stale.

use playhouse_math::{ORIGIN, Rng, pos};
use playhouse_render::{Color, Image, Light, Mesh, RenderMode, ScreenPass, Shape};

use super::{assert_agrees, assert_agrees_under, gpu, lit_stage, shoot, stage, swatch};

#[test]
fn a_scene_edited_at_random_looks_as_if_it_were_uploaded_afresh() {
    let (Some(mut steady), Some(mut afresh)) = (gpu(), gpu()) else { return };
    let (mut rng, mut scene, image) = (Rng::new(7), lit_stage(), swatch());
    scene.environment.shadows = true;
    scene.add(&Mesh::cuboid(12.0, 0.2, 12.0).shadows(), pos(0.0, -2.0, 0.0));
    let place =
        |rng: &mut Rng| pos(rng.range(-3.0..3.0), rng.range(-1.5..2.0), rng.range(-3.0..2.0));
    let mesh = |rng: &mut Rng| {
        let shapes = [Mesh::cube(0.3), Mesh::sphere(0.2).segments(rng.range(3..9))];
        let mesh = rng.pick(&shapes).unwrap().clone().color(Color::hex(rng.next_u32() >> 8));
        if rng.chance(0.3) { mesh.map(&image).shadows() } else { mesh.shadows() }
    };
    let mut handles = Vec::new();
    for round in 0..24 {
        // Enough at times to outgrow the buffers, and mostly so few that shadows are patched.
        for _ in 0..if round % 8 == 2 { 400 } else { 2 } {
            let chosen = rng.range(0..handles.len().max(1));
            match rng.range(0..4) {
                _ if handles.is_empty() => handles.push(scene.add(&mesh(&mut rng), ORIGIN)),
                0 => scene.set_matrix(handles[chosen], &place(&mut rng).matrix()).unwrap(),
                1 => scene.update(handles[chosen], &mesh(&mut rng)).unwrap(),
                2 if round > 12 => scene.remove(handles.swap_remove(chosen)).unwrap(),
                _ => handles.push(scene.add(&mesh(&mut rng), place(&mut rng))),
            }
        }
        if round % 5 == 4 {
            image.edit(|texels| texels.rotate_left(3));
        }
        let picture = shoot(&mut steady, &mut scene);
        if round % 4 == 3 {
            // Another scene in between makes a renderer take this one in whole.
            afresh.draw(&mut stage()).unwrap();
            assert!(picture == shoot(&mut afresh, &mut scene), "round {round} is stale");
        }
    }
}

#[test]
fn a_repainted_or_replaced_image_shows_at_once() {
    let Some(mut gpu) = gpu() else { return };
    let image = Image::filled(4, 4, Color::RED).unwrap();
    let mut scene = stage();
    scene.add(&Mesh::plane(2.0, 2.0).unlit().map(&image), ORIGIN);
    let mut middle = || shoot(&mut gpu, &mut scene).pixel(80, 60).unwrap();
    assert_eq!(middle(), Color::RED);
    image.edit(|texels| texels.fill([0, 0, 255, 255]));
    assert_eq!(middle(), Color::BLUE);
    image.replace(&Image::filled(301, 77, Color::LIME).unwrap());
    assert_eq!(middle(), Color::LIME);
}

#[test]
fn the_screen_layer_follows_changes_and_resizing() {
    let Some(mut gpu) = gpu() else { return };
    let (mut scene, mut pass) = (lit_stage(), ScreenPass::new());
    scene.add(&Mesh::sphere(2.0), ORIGIN);
    let disc = Shape::circle(15.0).fill(Color::RED.with_alpha(0.6));
    for (step, x) in [30.0, 120.0, 120.0, -99.0, 60.0, 70.0].into_iter().enumerate() {
        if step == 5 {
            gpu.resize(131, 97);
        }
        let mut frame = pass.begin(&gpu.viewport(), RenderMode::Shaded);
        frame.shape(&disc, &pos(x, 70.0, 0.0));
        assert_agrees_under(&mut gpu, &mut scene, frame.finish());
    }
}

#[test]
fn drawing_recovers_from_zero_size() {
    let Some(mut gpu) = gpu() else { return };
    let mut scene = lit_stage();
    scene.add(&Mesh::sphere(2.0), ORIGIN);
    for (width, height) in [(0, 0), (1, 1), (0, 50), (257, 3)] {
        gpu.resize(width, height);
        gpu.draw(&mut scene).unwrap();
        assert_eq!(gpu.pixels().unwrap().len() as u32, width * height * 4);
    }
    gpu.resize(90, 60);
    assert_agrees(&mut gpu, &mut scene);
}

#[test]
fn frames_in_which_most_things_move_and_frames_in_which_few_do_can_follow_each_other() {
    let Some(mut gpu) = gpu() else { return };
    let (mut rng, mut scene) = (Rng::new(3), lit_stage());
    let mut place = || pos(rng.range(-3.0..3.0), rng.range(-1.5..2.0), rng.range(-3.0..2.0));
    let cubes: Vec<_> = (0..200).map(|_| scene.add(&Mesh::cube(0.3), place())).collect();
    for moved in [200, 1, 0, 150, 0, 200, 200, 3] {
        for &cube in &cubes[..moved] {
            scene.set_matrix(cube, &place().matrix()).unwrap();
        }
        assert_agrees(&mut gpu, &mut scene);
    }
}

#[test]
fn lamps_of_any_kind_and_number_can_join_those_that_a_scene_began_with() {
    let Some(mut gpu) = gpu() else { return };
    let (mut rng, mut scene) = (Rng::new(5), lit_stage());
    (scene.environment.shadows, scene.looks.point_shadows) = (true, true);
    scene.add(&Mesh::cuboid(12.0, 0.2, 12.0).shadows(), pos(0.0, -1.0, 0.0));
    scene.add(&Mesh::cube(0.8).shadows(), ORIGIN);
    scene.add(&Light::point().intensity(3.0), pos(-2.0, 0.0, 1.0));
    assert_agrees(&mut gpu, &mut scene);

    let spot = scene
        .add(&Light::spot().intensity(9.0).cast_shadow(), pos(-2.0, 2.0, 0.0).looking_at(ORIGIN));
    let bulb = scene.add(&Light::point().intensity(6.0).cast_shadow(), pos(1.5, 0.6, -0.5));
    assert_agrees(&mut gpu, &mut scene);
    assert_eq!(gpu.stats().compiled_pipelines, 0);
    for count in [200, 100] {
        for _ in 0..count {
            let lamp = if rng.chance(0.8) { Light::point() } else { Light::spot() };
            let place = pos(rng.range(-4.0..4.0), -0.6, rng.range(-4.0..3.0));
            scene.add(&lamp.intensity(0.1).distance(0.8), place);
        }
        assert_agrees(&mut gpu, &mut scene);
    }
    [spot, bulb].into_iter().for_each(|lamp| scene.remove(lamp).unwrap());
    assert_agrees(&mut gpu, &mut scene);
}
