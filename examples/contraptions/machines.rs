//! Things made of bodies and joints.

use playhouse::{physics::*, prelude::*};

/// A solid box that stays where it is.
pub fn block(size: [f32; 3], place: Transform, color: Color) -> impl Bundle {
    let mesh = Mesh::cuboid(size[0], size[1], size[2]).color(color).shadows();
    (mesh, place, Collider::from_mesh().solid())
}

/// Joints are invisible, so this stretches a mesh along one rope or spring.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Cord(Entity);

impl Hooks for Cord {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let Some(joint) = me.world().try_get::<Joint>(self.0) else { return me.destroy() };
        let (Ok(own), Some(Ok(other)), false) = (
            me.drawn_transform(self.0),
            joint.other.map(|other| me.drawn_transform(other)),
            joint.is_broken(),
        ) else {
            return me.destroy();
        };
        let tip = |end: Transform, anchor| end.position + end.rotation * anchor;
        let ends = [tip(own, joint.anchor), tip(other, joint.other_anchor.unwrap_or(ORIGIN))];
        *me.transform_mut()? = between(ends);
        Ok(())
    }
}

/// Stretches something that is a metre long in Z from one point to another.
pub fn between([from, to]: [Vec3; 2]) -> Transform {
    let length = (to - from).norm().max(0.001);
    Transform::at((from + to) / 2.0).looking_at(to).with_scale(vec3(1.0, 1.0, length))
}

/// Gives `body` one more joint, with a cord to show it.
fn tie(world: &mut World, body: Entity, joint: Joint, color: Color) -> Result {
    let joint = world.attach(body, joint)?.id();
    world.spawn((Mesh::cuboid(0.05, 0.05, 1.0).color(color).cast_shadow(), Cord(joint))).map(drop)
}

/// Planks from one bank to the other, each tied to the last at two corners.
pub fn bridge(world: &mut World, [near, far]: [f32; 2]) -> Result {
    const PLANKS: u8 = 14;
    let pitch = (near - far) / f32::from(PLANKS + 1);
    let mut last = None;
    for nth in 0..=PLANKS + 1 {
        let place = pos(0.0, -0.04, near - pitch * f32::from(nth));
        let color = if nth % 2 == 0 { Color::BURLYWOOD } else { Color::PERU };
        let plank = world.spawn(block([1.8, 0.1, pitch - 0.1], place, color))?.id();
        if (1..=PLANKS).contains(&nth) {
            let body = Body::dynamic().mass(20.0).damping(1.0).angular_damping(8.0);
            world.insert(plank, (body, "plank"))?;
        }
        if let Some(last) = last.replace(plank) {
            for x in [-0.8, 0.8] {
                let rope = Joint::rope(0.115).to(last).anchor(vec3(x, 0.0, pitch / 2.0 - 0.05));
                tie(
                    world,
                    plank,
                    rope.other_anchor(vec3(x, 0.0, 0.05 - pitch / 2.0)),
                    Color::WHEAT,
                )?;
            }
        }
    }
    Ok(())
}

/// Four sails, which are one body, on a hinge with a motor.
pub fn windmill(world: &mut World, foot: Vec3) -> Result {
    let tower = Mesh::cylinder(1.3, 6.0).color(Color::LINEN).shadows();
    let tower = (tower, Transform::at(foot + UP * 3.0), Collider::from_mesh().solid());
    let mut tower = world.spawn(tower)?;
    tower.attach((Mesh::cone(1.6, 1.8).color(Color::FIREBRICK).shadows(), pos(0.0, 3.9, 0.0)))?;
    let axle = Joint::hinge(BACK).to(tower.id()).motor(Motor::speed(0.8).max_force(400.0));

    let hub =
        (Mesh::sphere(0.35).color(Color::SADDLE_BROWN), Transform::at(foot + vec3(0.0, 5.0, 1.6)));
    let mut sails = world.spawn((hub, Body::dynamic().mass(60.0), axle, "sails"))?;
    for quarter in 0..4_u8 {
        let turn = axis_angle(BACK, f32::from(quarter) * std::f32::consts::FRAC_PI_2);
        let place = Transform::at(turn * vec3(0.25, 2.1, 0.0)).with_rotation(turn);
        sails.attach(block([0.8, 3.8, 0.08], place, Color::WHEAT))?;
    }
    Ok(())
}

/// A ball on a crane, held aside by a latch that can be shot, and a fence in its way.
pub fn wrecking_ball(world: &mut World, foot: Vec3) -> Result {
    let at = |x, y, z| Transform::at(foot + vec3(x, y, z));
    world.spawn(block([0.4, 8.2, 0.4], at(0.0, 4.1, -3.0), Color::GOLDENROD))?;
    world.spawn(block([7.5, 0.3, 0.3], at(3.5, 8.0, 0.0), Color::GOLDENROD))?;
    let jib = world.spawn(block([0.4, 0.4, 3.4], at(0.0, 8.0, -1.5), Color::GOLDENROD))?.id();
    let latch = Mesh::sphere(0.45).color(Color::RED).emissive(Color::DARK_RED);
    let latch = (latch, at(7.0, 7.5, 0.0), Collider::from_mesh(), Health::new(20.0), "latch");
    let latch = world.spawn(latch)?.id();

    let ball = Mesh::sphere(0.8).color(Color::DARK_SLATE_GRAY).shadows();
    let body = Body::dynamic().mass(400.0).damping(0.05);
    let ball = world.spawn((ball, at(5.6, 3.8, 0.0), Collider::from_mesh(), body, "ball"))?.id();
    tie(world, ball, Joint::rope(7.0).to(jib).other_anchor(BACK * 1.5), Color::DIM_GRAY)?;
    tie(world, ball, Joint::rope(3.96).to(latch), Color::DIM_GRAY)?;

    for nth in -3..=3_i8 {
        let board = block([0.15, 2.4, 0.5], at(-0.5, 1.25, 0.55 * f32::from(nth)), Color::WHITE);
        let nails = Joint::fixed().anchor(DOWN * 1.2).break_torque(4000.0);
        world.spawn((board, Body::dynamic().mass(8.0), nails, "board"))?;
    }
    Ok(())
}

/// Sends a slider to its other limit each time that it gets to one.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Shuttle;

impl Hooks for Shuttle {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let rail = me.get_mut::<Joint>()?;
        let (low, high) = rail.limits.unwrap_or_default();
        for (end, speed) in [(low, 1.0), (high, -1.0)] {
            if (rail.distance() - end).abs() < 0.01 {
                rail.motor = Some(Motor::speed(speed).max_force(20_000.0));
            }
        }
        Ok(())
    }
}

pub fn lift(world: &mut World, foot: Vec3) -> Result {
    let mast =
        block([0.3, 4.0, 0.3], Transform::at(foot + vec3(0.0, 2.0, -1.2)), Color::SLATE_GRAY);
    let rail = Joint::slider(UP).to(world.spawn(mast)?.id()).limits(0.0, 3.0);
    let deck = block([2.0, 0.2, 2.0], Transform::at(foot + UP * 0.12), Color::DARK_ORANGE);
    world.spawn((deck, Body::dynamic().mass(100.0), rail, Shuttle, "lift")).map(drop)
}

pub fn punching_bag(world: &mut World, foot: Vec3) -> Result {
    let at = |x, y| Transform::at(foot + vec3(x, y, 0.0));
    world.spawn(block([0.2, 3.4, 0.2], at(-1.2, 1.7), Color::SADDLE_BROWN))?;
    let arm = world.spawn(block([1.5, 0.2, 0.2], at(-0.55, 3.4), Color::SADDLE_BROWN))?.id();
    let bag = (Mesh::capsule(0.3, 0.7).color(Color::CRIMSON).shadows(), Collider::from_mesh());
    let body = Body::dynamic().mass(15.0).damping(0.3).angular_damping(2.0);
    let bag = world.spawn((bag, at(0.0, 1.8), body))?.id();
    let spring = Joint::spring(0.6, 500.0, 10.0).anchor(UP * 0.65);
    tie(world, bag, spring.to(arm).other_anchor(RIGHT * 0.55), Color::SILVER)
}
