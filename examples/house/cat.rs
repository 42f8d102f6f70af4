//! A ginger cat, modelled, skinned and animated in code, that does its rounds of the living room.

use std::f32::consts::TAU;

use playhouse::prelude::*;

const GINGER: Color = Color::hex(0xe08a3a);
const STRIPE: Color = Color::hex(0xb05a20);
const CREAM: Color = Color::hex(0xfbeed8);
const SPEED: f32 = 0.4;

/// Where it goes, as x and z, and the seconds that it sits there.
const ROUND: [(f32, f32, f32); 7] = [
    (-2.0, -0.25, 7.0),
    (-4.15, 0.2, 0.0),
    (-4.2, -0.9, 6.0),
    (-4.1, -1.7, 0.0),
    (-1.6, -1.65, 0.0),
    (-0.9, -1.8, 8.0),
    (-1.75, -1.2, 0.0),
];

/// Each leg's name, the bone that it hangs from, its side, and its place in the stride.
const LEGS: [(&str, &str, f32, f32); 4] = [
    ("left_fore", "chest", -1.0, 0.0),
    ("right_fore", "chest", 1.0, 0.5),
    ("left_hind", "hips", -1.0, 0.6),
    ("right_hind", "hips", 1.0, 0.1),
];

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Cat {
    stop: usize,
    seconds_sat: f32,
}

impl Hooks for Cat {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let (x, z, rest) = ROUND[self.stop % ROUND.len()];
        let place = me.transform_mut()?;
        let way = vec3(x, place.position.y, z) - place.position;
        if way.norm() > 0.05 {
            place.rotation = slerp(place.rotation, look_rotation(way, UP), (5.0 * dt).min(1.0));
            place.translate(way.cap_magnitude(SPEED * dt));
            me.get_mut::<ModelInstance>()?.cross_fade("walk", 0.3)?;
        } else if self.seconds_sat < rest {
            self.seconds_sat += dt;
            me.get_mut::<ModelInstance>()?.cross_fade("sit", 0.6)?;
        } else {
            *self = Self { stop: (self.stop + 1) % ROUND.len(), seconds_sat: 0.0 };
        }
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        Some(format!("stop {} of {}", self.stop + 1, ROUND.len()))
    }
}

pub fn spawn(world: &mut World) -> Result {
    let model = ModelInstance::new(&model()?).playing("sit")?.shadows();
    let place = pos(ROUND[0].0, 0.01, ROUND[0].1).with_rotation(Euler::new(0.0, 2.4, 0.0));
    let cat = Cat { stop: 0, seconds_sat: 0.0 };
    world.spawn((cat, model, Brush::new(0.25), place.scaled(1.15), "cat")).map(drop)
}

/// A striped tube along +Z that ends in cream. It passes through these radii at equal steps.
fn limb(length: f32, radii: &[f32], cream_from: f32) -> Result<Mesh> {
    const SIDES: u32 = 10;
    let rings = radii.len() as u32;
    let along = |vertex: u32| (vertex / SIDES) as f32 / (rings - 1) as f32;
    let positions = (0..rings * SIDES).map(|vertex| {
        let (sin, cos) = float::sin_cos((vertex % SIDES) as f32 * TAU / SIDES as f32);
        let radius = radii[(vertex / SIDES) as usize];
        [cos * radius, sin * radius, along(vertex) * length]
    });
    let colors = (0..rings * SIDES).map(|vertex| match vertex / SIDES % 2 {
        _ if along(vertex) > cream_from => CREAM,
        0 => GINGER,
        _ => STRIPE,
    });
    let indices = (0..(rings - 1) * SIDES).flat_map(|here| {
        let next = here - here % SIDES + (here + 1) % SIDES;
        [here, next, next + SIDES, here, next + SIDES, here + SIDES]
    });
    let tube = MeshData::new(positions).colors(colors).indices(indices).smooth_normals();
    Ok(Mesh::custom(tube)?.color(Color::WHITE).roughness(1.0))
}

fn model() -> Result<Model> {
    let blob = |color| Mesh::sphere(0.5).segments(12).color(color).roughness(1.0);
    let at = |x, y, z, size: [f32; 3]| pos(x, y, z).with_scale(size.into());
    let body = [0.0, 0.052, 0.066, 0.072, 0.072, 0.07, 0.07, 0.074, 0.078, 0.076, 0.06, 0.0];
    let tail = [0.024, 0.02, 0.018, 0.018, 0.018, 0.018, 0.018, 0.018, 0.018, 0.016, 0.0];
    let leg = [0.0, 0.04, 0.036, 0.028, 0.022, 0.02, 0.02, 0.026, 0.0];
    let mut cat = Model::builder()
        .node("hips", pos(0.0, 0.22, 0.12))
        .child("hips", "chest", pos(0.0, 0.0, -0.22))
        .child("chest", "head", pos(0.0, 0.06, -0.09))
        .child("hips", "tail", pos(0.0, 0.03, 0.06))
        .child("tail", "tail_middle", pos(0.0, 0.0, 0.1))
        .child("tail_middle", "tail_tip", pos(0.0, 0.0, 0.1))
        .skin(limb(0.4, &body, 1.0)?, pos(0.0, 0.22, -0.19), ["hips", "chest"])
        .skin(limb(0.32, &tail, 0.75)?, pos(0.0, 0.25, 0.16), ["tail", "tail_middle", "tail_tip"])
        .mesh_at("chest", at(0.0, -0.015, -0.045, [0.105, 0.11, 0.12]), blob(CREAM))
        .mesh_at("head", at(0.0, 0.015, -0.015, [0.145, 0.12, 0.125]), blob(GINGER))
        .mesh_at("head", at(0.0, -0.01, -0.062, [0.07, 0.048, 0.05]), blob(CREAM))
        .mesh_at("head", at(0.0, 0.003, -0.085, [0.016, 0.012, 0.01]), blob(Color::INDIAN_RED));
    for side in [-1.0, 1.0] {
        let ear = pos(side * 0.044, 0.08, -0.01).with_rotation(Euler::new(0.0, 0.0, side * -0.35));
        let (eye, pupil) = ([0.028, 0.026, 0.016], [0.012, 0.02, 0.01]);
        cat = cat
            .mesh_at("head", ear, Mesh::cone(0.028, 0.06).segments(6).color(STRIPE))
            .mesh_at("head", at(side * 0.031, 0.028, -0.066, eye), blob(Color::YELLOW_GREEN))
            .mesh_at("head", at(side * 0.031, 0.028, -0.072, pupil), blob(Color::BLACK));
    }
    for (name, parent, side, _) in LEGS {
        let (knee, z) = (format!("{name}_knee"), if parent == "hips" { 0.12 } else { -0.1 });
        let downwards = pos(side * 0.042, 0.24, z).with_rotation(tilt(TAU / 4.0));
        cat = cat
            .child(parent, name, pos(side * 0.042, -0.02, 0.0))
            .child(name, &knee, pos(0.0, -0.1, 0.0))
            .skin(limb(0.25, &leg, 0.7)?, downwards, [name, &knee]);
    }
    Ok(cat.clip(walk()).clip(sit()).build()?)
}

fn tilt(pitch: f32) -> Euler {
    Euler::new(pitch, 0.0, 0.0)
}

/// Has a bone go round a loop of `seconds`. `pose` gets a wave, to read at any shift from 0 to 1.
fn cycle(
    clip: AnimationClip,
    seconds: f32,
    bone: &str,
    pose: impl Fn(&dyn Fn(f32) -> f32) -> Euler,
) -> AnimationClip {
    let keys = (0..=8_u8).map(|key| {
        let wave = |shift: f32| float::sin((f32::from(key % 8) / 8.0 + shift) * TAU);
        (f32::from(key) / 8.0 * seconds, pose(&wave))
    });
    clip.rotation(bone, Interpolation::Smooth, keys)
}

fn walk() -> AnimationClip {
    const STRIDE: f32 = 0.8;
    let mut clip = AnimationClip::new("walk");
    for (name, _, _, shift) in LEGS {
        clip = cycle(clip, STRIDE, name, |wave| tilt(0.45 * wave(shift) + 0.1));
        let knee = format!("{name}_knee");
        clip = cycle(clip, STRIDE, &knee, |wave| tilt(-0.7 * wave(shift + 0.25).max(0.0)));
    }
    for (bone, pitch, shift) in [
        ("head", 0.0, 0.5),
        ("tail", -0.8, 0.0),
        ("tail_middle", -0.6, 0.8),
        ("tail_tip", 0.6, 0.6),
    ] {
        clip = cycle(clip, STRIDE, bone, |wave| Euler::new(pitch, 0.12 * wave(shift), 0.0));
    }
    clip
}

fn sit() -> AnimationClip {
    const SECONDS: f32 = 5.0;
    let haunches = [(0.0, vec3(0.0, 0.085, 0.08))];
    let mut clip = AnimationClip::new("sit").position("hips", Interpolation::Linear, haunches);
    let mut held = vec![("hips".to_owned(), 0.75)];
    for (name, parent, ..) in LEGS {
        let (upper, lower) = if parent == "hips" { (0.3, 0.5) } else { (-0.7, 0.0) };
        held.extend([(name.to_owned(), upper), (format!("{name}_knee"), lower)]);
    }
    for (bone, pitch) in held {
        clip = clip.rotation(&bone, Interpolation::Linear, [(0.0, tilt(pitch))]);
    }
    clip =
        cycle(clip, SECONDS, "head", |wave| Euler::new(-0.55, 0.3 * wave(0.0), 0.25 * wave(0.0)));
    clip = cycle(clip, SECONDS, "tail", |_| tilt(-0.5));
    for bone in ["tail_middle", "tail_tip"] {
        clip = cycle(clip, SECONDS, bone, |wave| Euler::new(-0.25, 0.6 * wave(0.2), 0.0));
    }
    clip
}
