//! A jointed robot with its clips, made in code as a glTF file would hold it: facing +Z, with its
//! soles at the origin.

use std::f32::consts::TAU;

use playhouse::prelude::*;

const HIPS: Vec3 = vec3(0.0, 0.95, 0.0);
const SIDES: [(&str, f32); 2] = [("left", 1.0), ("right", -1.0)];

/// Keys through one round of a loop, from the angle reached in it.
fn round<T>(seconds: f32, value: impl Fn(f32) -> T) -> impl Iterator<Item = (f32, T)> {
    (0..=16).map(move |key| (seconds * key as f32 / 16.0, value(TAU * key as f32 / 16.0)))
}

/// Two steps, which swing the limbs by `swing` radians.
fn gait(name: &str, seconds: f32, swing: f32) -> AnimationClip {
    let mut clip = AnimationClip::new(name);
    for (side, sign) in SIDES {
        // Each bone's steady bend, its swing, and its bend as the foot comes forward.
        for (bone, bend, swung, lifted) in [
            ("thigh", 0.0, -1.0, -0.5),
            ("shin", 0.0, 0.0, 1.8),
            ("arm", 0.0, 0.8, 0.0),
            ("forearm", -1.2, 0.0, 0.0),
        ] {
            let keys = round(seconds, |angle| {
                let (sin, cos) = float::sin_cos(angle);
                axis_angle(
                    RIGHT,
                    swing * (bend + swung * sign * sin + lifted * (sign * cos).max(0.0)),
                )
            });
            clip = clip.rotation(&format!("{side} {bone}"), Interpolation::Linear, keys);
        }
    }
    clip
}

/// The hips of one on the spot, or of one who covers `metres` while turning by `turn`.
fn travelling(
    clip: AnimationClip,
    seconds: f32,
    dip: f32,
    metres: f32,
    turn: f32,
) -> AnimationClip {
    let places = round(seconds, |angle| {
        let (share, sin) = (angle / TAU, float::sin(angle));
        HIPS + DOWN * dip * sin * sin + axis_angle(UP, turn * share / 2.0) * BACK * metres * share
    });
    let turns = round(seconds, |angle| axis_angle(UP, turn * angle / TAU));
    clip.position("hips", Interpolation::Linear, places).rotation(
        "hips",
        Interpolation::Linear,
        turns,
    )
}

pub fn robot() -> Result<Model> {
    let metal = |mesh: Mesh| mesh.color(Color::GAINSBORO).roughness(0.5);
    let bone = |radius, length| metal(Mesh::capsule(radius, length));
    let mut robot = Model::builder()
        .node("hips", Transform::at(HIPS))
        .mesh("hips", metal(Mesh::cuboid(0.36, 0.16, 0.2)))
        .child("hips", "chest", pos(0.0, 0.1, 0.0))
        .mesh_at("chest", pos(0.0, 0.24, 0.0), metal(Mesh::cuboid(0.42, 0.44, 0.24)))
        .child("chest", "head", pos(0.0, 0.5, 0.0))
        .mesh_at("head", pos(0.0, 0.13, 0.0), metal(Mesh::cube(0.26)))
        .mesh_at("head", pos(0.0, 0.16, 0.12), Mesh::cuboid(0.22, 0.07, 0.08).color(Color::BLACK));
    for (side, sign) in SIDES {
        let [thigh, shin, foot, arm, forearm, hand] =
            ["thigh", "shin", "foot", "arm", "forearm", "hand"]
                .map(|bone| format!("{side} {bone}"));
        robot = robot
            .child("hips", &thigh, pos(0.12 * sign, -0.05, 0.0))
            .mesh_at(&thigh, pos(0.0, -0.21, 0.0), bone(0.07, 0.32))
            .child(&thigh, &shin, pos(0.0, -0.42, 0.0))
            .mesh_at(&shin, pos(0.0, -0.2, 0.0), bone(0.055, 0.32))
            .child(&shin, &foot, pos(0.0, -0.41, 0.0))
            .mesh_at(&foot, pos(0.0, -0.035, 0.05), metal(Mesh::cuboid(0.12, 0.07, 0.26)))
            .child("chest", &arm, pos(0.28 * sign, 0.4, 0.0))
            .mesh_at(&arm, pos(0.0, -0.14, 0.0), bone(0.05, 0.22))
            .child(&arm, &forearm, pos(0.0, -0.29, 0.0))
            .mesh_at(&forearm, pos(0.0, -0.13, 0.0), bone(0.045, 0.2))
            .child(&forearm, &hand, pos(0.0, -0.29, 0.0));
    }
    let breath = round(2.0, |angle| axis_angle(RIGHT, 0.03 * float::sin(angle)));
    let raised = [(0.0, axis_angle(BACK, -2.0))];
    let waving = round(1.2, |angle| axis_angle(BACK, 0.5 * float::sin(3.0 * angle) - 0.8));
    let wave = AnimationClip::new("wave")
        .rotation("right arm", Interpolation::Step, raised)
        .rotation("right forearm", Interpolation::Smooth, waving);
    let robot = robot
        .clip(AnimationClip::new("idle").rotation("chest", Interpolation::Linear, breath))
        .clip(travelling(gait("walk", 0.9, 0.5), 0.9, 0.1, 0.0, 0.0))
        .clip(travelling(gait("run", 0.6, 0.9), 0.6, 0.15, 0.0, 0.0))
        .clip(travelling(gait("patrol", 1.2, 0.35), 1.2, 0.05, 1.15, 0.7))
        .clip(wave);
    Ok(robot.build()?)
}
