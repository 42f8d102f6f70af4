//! The yard, and the two robots in it.

use std::f32::consts::PI;

use playhouse::{animation::*, audio::*, controls::*, prelude::*};

use super::robot::robot;

const WALK: f32 = 1.8;
const RUN: f32 = 4.5;
const FEET: [&str; 2] = ["left foot", "right foot"];

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save, hooks, on(ClipEvent, CollisionBegin))]
pub struct Rambler {
    pub steps: u32,
    pub burns: u32,
}

impl Hooks for Rambler {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (speed, waves) = (me.get::<ThirdPerson>()?.speed(), me.input().pressed(Key::E));
        let body = me.component_mut::<ModelInstance>().context("it has no model")?;
        body.blend(&[("idle", 0.0), ("walk", WALK), ("run", RUN)], speed, 0.2)?;
        if waves {
            body.play_layer("right arm", "wave", 0.2)?.once();
        }
        Ok(())
    }
}

impl On<ClipEvent> for Rambler {
    fn on(&mut self, me: &mut Actor, _: &ClipEvent) -> Result {
        self.steps += 1;
        me.play(Sfx::Step)?.vary_pitch(0.1);
        Ok(())
    }
}

impl On<CollisionBegin> for Rambler {
    fn on(&mut self, me: &mut Actor, touch: &CollisionBegin) -> Result {
        if me.world().has_tag(touch.other, "fire") {
            self.burns += 1;
            let scorched = Tween::tint(Color::DIM_GRAY, 0.5).on_node("head");
            me.tween(Tween::flash(Color::ORANGE, 0.4).and(scorched))?;
        }
        Ok(())
    }
}

fn ground(world: &mut World) -> Result {
    let slab = |x, y, z| {
        (Mesh::cuboid(x, y, z).color(Color::TAN).shadows(), Collider::from_mesh().solid())
    };
    let lawn = Mesh::cuboid(40.0, 1.0, 40.0).color(Color::OLIVE_DRAB).receive_shadow();
    world.spawn((lawn, Collider::from_mesh().solid(), pos(0.0, -0.5, 0.0)))?;
    world.spawn((
        slab(3.0, 0.4, 3.1),
        pos(0.0, 0.17, -3.55).with_rotation(axis_angle(RIGHT, 0.25)),
    ))?;
    world.spawn((slab(3.0, 0.75, 2.0), pos(0.0, 0.375, -6.0)))?;
    for step in 1..5 {
        let (height, z) = (0.75 - 0.15 * step as f32, -6.75 - 0.5 * step as f32);
        world.spawn((slab(3.0, height, 0.5), pos(0.0, height / 2.0, z)))?;
    }
    let embers = Mesh::cylinder(0.5, 0.1).color(Color::BLACK).emissive(Color::ORANGE_RED);
    world.spawn((embers, Collider::sphere(0.5), pos(0.0, 0.05, -11.0), "fire")).map(drop)
}

fn yard(world: &mut World) -> Result {
    world.environment_mut().background = Color::LIGHT_SKY_BLUE;
    world.spawn(Light::hemisphere().intensity(1.3))?;
    let sun = Light::directional().intensity(2.0).cast_shadow();
    world.spawn((sun, pos(6.0, 9.0, -1.0).looking_at(FORWARD * 5.0)))?;
    ground(world)?;
    let flutter = Tween::position(vec3(2.0, 3.0, -15.0), 3.0).easing(Easing::InOutSine).yoyo();
    let moth = (Mesh::sphere(0.08).unlit(), pos(-3.0, 2.0, -12.0), flutter.forever());
    let moth = world.spawn(moth)?.id();

    let model = robot()?;
    let mut body = ModelInstance::new(&model).shadows();
    for (clip, seconds) in [("walk", 0.9), ("run", 0.6)] {
        body.add_event(clip, 0.25 * seconds, "step")?;
        body.add_event(clip, 0.75 * seconds, "step")?;
    }
    let controller = ThirdPerson::default().speeds(WALK, RUN);
    let bones = (PlantFeet::new(FEET), AimBone::new("head").target(moth));
    let mut hero = world.spawn((controller, pos(0.0, 0.91, 0.0), bones, Rambler::default()))?;
    // A controller faces -Z from the middle of its capsule.
    hero.attach((body, pos(0.0, -0.91, 0.0).with_rotation(axis_angle(UP, PI))))?;
    let lantern = Mesh::cylinder(0.07, 0.18).color(Color::GOLD).emissive(Color::GOLDENROD);
    hero.spawn_child((lantern, OnBone::new("left hand").offset(pos(0.0, -0.08, 0.0))))?;
    let hero = hero.id();
    world.spawn(ChaseCamera::new(hero).distance(4.5))?;

    // Its clip alone takes the sentry round, so its feet never slide.
    let mut sentry =
        ModelInstance::new(&model).shadows().tint(Color::STEEL_BLUE).playing("patrol")?;
    sentry.take_root_motion(RootMotion::new("hips").turning())?;
    let watch = AimBone::new("head").target(hero).offset(UP * 0.7);
    world.spawn((sentry, pos(2.5, 0.0, -7.0), watch, "sentry")).map(drop)
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let steps = world.single::<Rambler>()?.1.steps;
    let help = Text::new(format!("WASD walk    Shift run    E wave    {steps} steps"));
    let size = canvas.size();
    canvas.text(&help.outline(3.0, Color::BLACK), [size.x / 2.0, size.y - 22.0]);
    Ok(())
}

pub fn game() -> EngineBuilder {
    Engine::builder()
        .title("Rambler")
        .shadows(true)
        .register::<Rambler>()
        .level("yard", yard)
        .overlay(hud)
}
