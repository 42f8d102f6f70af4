use playhouse_math::{DOWN, ORIGIN, RIGHT, Rng, Transform, UP, axis_angle, pos, vec2, vec3};
use playhouse_render::effects::*;
use playhouse_render::looks::Looks;
use playhouse_render::{AlphaMode, Camera, Color, Material, Mesh, Mirror, Scene, collect_warnings};

use super::*;
use crate::world::stage::*;

fn burst(kind: &Particles, count: u32, age: f32) -> Scene {
    with(flat_scene(), |it| it.burst(kind, count, &Transform::IDENTITY, 1, age))
}

#[test]
fn every_preset_is_drawn_alike_by_both_back_ends() {
    use Particles as P;
    let presets = [
        P::sparks(),
        P::fire(),
        P::smoke(),
        P::steam(),
        P::dust(),
        P::explosion(),
        P::sparkles(),
        P::confetti(),
        P::debris(),
        P::splash(),
        P::rain(),
        P::snow(),
    ];
    let empty = shoot(&mut studio());
    for preset in &presets {
        let large = preset.clone().scaled(2.0).size(0.5);
        let mut scene = with(studio(), |it| it.burst(&large, 200, &pos(0.0, 2.0, 0.0), 1, 0.1));
        assert_ne!(shoot(&mut scene), empty, "{preset:?}");
    }
    for looks in [Looks::default(), Looks::default().hdr(true)] {
        let mut scene = with(studio(), |frame| {
            for (at, preset) in (0..).zip(&presets) {
                let place = pos((at % 4) as f32 * 2.0 - 3.0, 0.3, (at / 4) as f32 * 1.5 - 1.0);
                frame.burst(preset, 20, &place, at, 0.25);
            }
        });
        scene.looks = looks;
        agreed(&mut scene);
    }
}

#[test]
fn flight_follows_gravity_and_drag_as_small_steps_would() {
    for drag in [0.0, 0.01, 0.049, 0.051, 1.5] {
        let kind = squares().direction(RIGHT).spread(0.0).speed(5.0).gravity(DOWN * 6.0).drag(drag);
        let (mut place, mut velocity) = (ORIGIN, RIGHT * 5.0);
        for _ in 0..1000 {
            velocity += (DOWN * 6.0 - velocity * drag) * 0.001;
            place += velocity * 0.001;
        }
        let (x, y) = (place.x, place.y);
        assert_spans(&shoot(&mut burst(&kind, 1, 1.0)), [x - 0.5, y - 0.5, x + 0.5, y + 0.5]);
    }
}

#[test]
fn particles_fill_their_shape_in_the_emitters_axes() {
    let shapes = [
        (EmitterShape::Point, [0.0, 0.0]),
        (EmitterShape::Sphere(2.0), [2.0, 2.0]),
        (EmitterShape::Cuboid(vec3(6.0, 2.0, 1.0)), [1.0, 3.0]),
        (EmitterShape::Disc(3.0), [0.0, 3.0]),
        (EmitterShape::Ring(3.0), [0.0, 3.0]),
    ];
    let on_its_side =
        pos(0.0, 0.0, 0.0).with_rotation(axis_angle(vec3(0.0, 0.0, 1.0), 90_f32.to_radians()));
    for (shape, [x, y]) in shapes {
        let kind = squares().size(0.2).shape(shape);
        let mut scene = with(flat_scene(), |it| it.burst(&kind, 4000, &on_its_side, 1, 0.0));
        assert_spans(&shoot(&mut scene), [-x - 0.1, -y - 0.1, x + 0.1, y + 0.1]);
    }
}

#[test]
fn size_colour_and_cell_change_over_a_life() {
    let growing =
        squares().size_over_life([1.0, 5.0, 1.0]).color_over_life([Color::RED, Color::BLUE]);
    assert_eq!(middle(&shoot(&mut burst(&growing, 1, 0.0))), RED);
    let picture = agreed(&mut burst(&growing, 1, 1.0));
    assert_spans(&picture, [-2.5, -2.5, 2.5, 2.5]);
    assert_near(middle(&picture), Color::from_linear([0.5, 0.0, 0.5, 1.0]));
    for age in [-0.1, 2.0] {
        assert_eq!(covered(&shoot(&mut burst(&growing, 1, age))), 0);
    }

    let sheet = squares().size(4.0).sheet(quarters(16), 2, 2);
    for (age, color) in
        [(0.2, Color::RED), (0.7, Color::LIME), (1.2, Color::BLUE), (1.9, Color::WHITE)]
    {
        let pixels = agreed(&mut burst(&sheet, 1, age)).pixels();
        assert_eq!(pixels.rgba().iter().filter(|&&it| it == color.to_rgba8()).count(), 1600);
    }
}

#[test]
fn a_streak_lies_along_its_travel() {
    let kind = squares().direction(RIGHT).spread(0.0).speed(2.0).stretch(1.5);
    assert_spans(&agreed(&mut burst(&kind, 1, 1.0)), [0.0, -0.5, 4.0, 0.5]);
}

#[test]
fn additive_particles_add_up_and_the_others_cover_from_far_to_near() {
    let dim = squares().size(3.0).color(Color::rgb8(50, 0, 0));
    assert_eq!(middle(&agreed(&mut burst(&dim.clone().additive(), 3, 0.0))), [150, 0, 0, 255]);
    assert_eq!(middle(&shoot(&mut burst(&dim, 3, 0.0))), [50, 0, 0, 255]);

    let at = |z: f32, color| Particle::new(vec3(0.0, 0.0, z), vec2(3.0, 3.0), color);
    let three = [at(0.0, Color::BLUE), at(2.0, Color::RED), at(1.0, Color::LIME)];
    for look in [squares(), squares().interleaved()] {
        assert_eq!(middle(&shoot(&mut with(flat_scene(), |it| it.particles(&look, three)))), RED);
    }
}

#[test]
fn interleaved_particles_are_drawn_to_the_byte_as_billboards_are() {
    let (mut rng, mut billboards, mut particles) = (Rng::new(5), studio(), Vec::new());
    let quad = Mesh::plane(1.0, 1.0).unlit().map(bars()).billboard();
    for at in 0..40 {
        let color = Color::rgba(rng.next_f32(), rng.next_f32(), rng.next_f32(), rng.next_f32());
        let it = Particle::new(UP + rng.direction(), vec2(0.5 + rng.next_f32(), 0.7), color);
        let mut quad = quad.clone().color(color);
        quad.material.alpha_mode = [AlphaMode::Blend, AlphaMode::Add][at % 2];
        billboards.add(&quad, Transform::at(it.position).with_scale(it.size.push(1.0)));
        particles.push(it);
    }
    let look = Particles::default().pattern(bars()).interleaved();
    let mut scene = with(studio(), |frame| {
        frame.particles(&look, particles.iter().copied().step_by(2));
        frame.particles(&look.additive(), particles.iter().copied().skip(1).step_by(2));
    });
    assert_eq!(shoot(&mut scene), shoot(&mut billboards));
}

#[test]
fn a_soft_surface_fades_by_its_distance_from_what_is_behind_it() {
    for camera in [Camera::orthographic(9.6), Camera::perspective(50.0)] {
        for (gap, expected) in [(0.5, 64), (1.0, 128), (3.0, 255)] {
            let mut scene = flat_scene();
            scene.set_camera(camera, &pos(0.0, 0.0, 10.0));
            scene.add(&Mesh::plane(4.0, 9.0).unlit().color(Color::BLACK), pos(0.0, 0.0, -gap));
            let soft = squares().size(7.0).softness(2.0);
            let mut scene = with(scene, |it| it.burst(&soft, 1, &Transform::IDENTITY, 1, 0.0));
            let picture = agreed(&mut scene);
            assert!(middle(&picture)[0].abs_diff(expected) <= 1, "{:?} at {gap}", middle(&picture));
            assert_eq!(seen(&picture, &scene, RIGHT * 3.0), WHITE);
        }
    }
}

#[test]
fn particles_face_a_mirror_and_are_soft_in_it() {
    let mut scene = studio();
    scene.add(&Mirror::new(8.0, 4.0), pos(0.0, 2.0, -2.5));
    let water = Material::basic().color(Color::AQUA).alpha_mode(AlphaMode::Blend).softness(0.6);
    scene.add(&Mesh::sphere(0.9).material(water), pos(2.0, 0.0, -1.0));
    let soft = squares().size(2.0).softness(1.0);
    agreed(&mut with(scene, |it| it.burst(&soft, 1, &pos(-1.5, 0.3, -1.0), 1, 0.0)));
}

#[test]
fn mesh_particles_take_their_size_and_colour_and_may_fade() {
    let bricks = squares().mesh(Mesh::cuboid(2.0, 1.0, 1.0).unlit().color(Color::YELLOW)).size(2.0);
    let bricks = bricks.color_over_life([Color::RED, Color::RED, Color::RED.with_alpha(0.0)]);
    let picture = agreed(&mut burst(&bricks, 1, 0.5));
    assert_spans(&picture, [-2.0, -1.0, 2.0, 1.0]);
    assert_eq!(middle(&picture), RED);
    assert!(middle(&agreed(&mut burst(&bricks, 1, 1.5)))[0].abs_diff(128) <= 1);
}

#[test]
fn bursts_that_overlap_are_one_draw_call_each_and_leave_nothing_behind() {
    let (mut scene, mut pass, mut renderer) = (flat_scene(), EffectPass::new(), renderer());
    let mut frame = pass.begin(&mut scene);
    frame.burst(&Particles::sparks(), 5000, &Transform::IDENTITY, 1, 0.2);
    frame.burst(&Particles::sparkles(), 5000, &Transform::IDENTITY, 2, 0.2);
    drop(frame);
    renderer.draw(&mut scene).unwrap();
    assert_eq!((renderer.stats().instances, renderer.stats().draw_calls), (10_000, 2));

    drop(pass.begin(&mut scene));
    renderer.draw(&mut scene).unwrap();
    let stats = renderer.stats();
    assert_eq!((stats.instances, stats.meshes, stats.textures), (0, 0, 0));
}

#[test]
fn a_picture_does_not_depend_on_the_frames_before_it() {
    let list = |frame: &mut EffectFrame<'_>, age: f32| {
        for (seed, kind) in
            (0..).zip([Particles::explosion(), Particles::sparks(), Particles::debris()])
        {
            frame.burst(&kind, 30, &Transform::at(UP), seed, age - 0.1 * seed as f32);
        }
    };
    let (mut scene, mut pass, mut renderer) = (studio(), EffectPass::new(), renderer());
    for age in [0.0, 0.3, 1.2, 0.1, 0.9, 0.5] {
        list(&mut pass.begin(&mut scene), age);
        let fresh = shoot(&mut with(studio(), |it| list(it, age)));
        assert_eq!(shoot_with(&mut renderer, &mut scene), fresh, "at {age}");
    }
}

#[test]
fn what_cannot_be_drawn_is_named_once_and_left_out() {
    let mistakes = [
        (squares().life(f32::NAN), "the life of particles is NaN; use 0.001 to 600"),
        (squares().spread(30.0), "the spread of particles is 30; use 0 to 3.1415927"),
        (squares().direction(ORIGIN), "the direction of particles is zero; give it some length"),
        (squares().tints([]), "the tints of particles has 0 values; give 1 to 256"),
        (squares().sheet(bars(), 0, 4), "the number of cells of particles is 0; use 1 to 256"),
    ];
    for (kind, words) in mistakes {
        let (mut scene, warnings) = collect_warnings(|| burst(&kind, 1, 0.0));
        assert_eq!(warnings, [format!("bad effect: {words}")]);
        assert_eq!(covered(&shoot(&mut scene)), 0);
    }
    assert!(squares().check_burst(Particles::MAX_COUNT + 1).is_err());
    assert!(ParticleStream::new(squares(), 600_000.0).check().is_err());
}
