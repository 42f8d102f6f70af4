//! The valley, its visitor and a hitscan rifle.

use playhouse::{combat::*, physics::*, prelude::*};

use super::machines::{self, Cord, Shuttle, between, block};

const START: Vec3 = vec3(0.0, 0.91, 9.0);
/// Where the two banks end, along Z.
pub const BANKS: [f32; 2] = [4.0, -4.0];

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Visitor;

impl Hooks for Visitor {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (aim, shoot) = (me.view().transform.forward(), me.input().down("fire"));
        let intent = me.get_mut::<Intent>()?;
        (intent.aim, intent.shoot) = (aim, shoot);
        if me.input().pressed("reverse") {
            let sails = me.world().tagged("sails")[0];
            let axle = me.world_mut().get_mut::<Joint>(sails)?;
            axle.motor = Some(Motor::speed(0.8_f32.copysign(-axle.speed())).max_force(400.0));
        }
        if me.input().pressed("restart") || me.transform()?.position.y < -8.0 {
            me.open_level("valley")?;
        }
        Ok(())
    }

    /// A character has no mass, so it presses on the body under it by hand.
    fn fixed_tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (ground, weight) = (me.ground(me.id()), me.gravity() * 70.0);
        if let Some(body) = ground.and_then(|it| me.world_mut().try_get_mut::<Body>(it)) {
            body.apply_force(weight);
        }
        Ok(())
    }
}

fn rules(world: &mut World) -> Result {
    world.on_tag("latch", |me, _: &Died| me.destroy());
    world.on_tag("board", |me, _: &JointBroke| {
        me.get_mut::<Mesh>()?.material.color = Color::TAN;
        Ok(())
    });
    world.on(|world, ray: &Traced| {
        // The ray starts at the eye, from where it would be seen as a dot.
        let muzzle = ray.from + world.view().transform.rotation * vec3(0.2, -0.2, -0.5);
        let tracer = Mesh::cuboid(0.015, 0.015, 1.0).color(Color::YELLOW).unlit();
        world.spawn((tracer, between([muzzle, ray.to]), Lifespan::new(0.2).fade(0.2))).map(drop)
    });
    world.on(|world, hit: &Struck| {
        if let Some(body) = hit.object.and_then(|it| world.try_get_mut::<Body>(it)) {
            body.apply_impulse_at(hit.normal * -4.0 * hit.damage, hit.point);
        }
        Ok(())
    });
    Ok(())
}

fn valley(world: &mut World) -> Result {
    world.environment_mut().background = Color::LIGHT_SKY_BLUE;
    world.spawn(Light::hemisphere().intensity(1.5))?;
    let sun = Light::directional().intensity(2.2).cast_shadow();
    world.spawn((sun, pos(6.0, 10.0, 7.0).looking_at(ORIGIN)))?;
    for z in BANKS {
        let middle = pos(0.0, -3.0, z + 10.0_f32.copysign(z));
        world.spawn(block([44.0, 6.0, 20.0], middle, Color::DARK_SEA_GREEN))?;
    }
    world.spawn((Mesh::cuboid(44.0, 0.1, 8.0).color(Color::STEEL_BLUE), pos(0.0, -2.5, 0.0)))?;

    machines::bridge(world, BANKS)?;
    machines::windmill(world, vec3(-8.0, 0.0, -11.0))?;
    machines::wrecking_ball(world, vec3(4.0, 0.0, -11.0))?;
    machines::lift(world, vec3(-2.5, 0.0, -13.0))?;
    machines::punching_bag(world, vec3(-3.5, 0.0, -6.0))?;

    let bullet = ProjectileSpec::hitscan(60.0, Hitscan::new().with_pierce(1).with_pierce_loss(0.5));
    let rifle = WeaponSpec::new(0.25, bullet.with_effect(HitEffect::damage(10.0)));
    let visitor = (FirstPerson::default(), Transform::at(START), Intent::new(), Visitor);
    let mut visitor = world.spawn(visitor)?;
    let rifle = visitor.attach((Weapon::new("rifle", rifle), pos(0.0, 0.75, 0.0)))?.id();
    visitor.equip(rifle).map(drop)
}

pub fn broken_boards(world: &World) -> usize {
    let is_broken = |&board: &Entity| world.get::<Joint>(board).is_ok_and(Joint::is_broken);
    world.tagged("board").into_iter().filter(is_broken).count()
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let status = match broken_boards(world) {
        0 => "Shoot the red latch".to_owned(),
        broken => format!("Boards broken: {broken}"),
    };
    let size = canvas.size();
    let status = Text::new(status).size(26.0).bold().outline(4.0, Color::BLACK);
    canvas.text(&status, [size.x / 2.0, 32.0]);
    canvas.text(&Text::new("+").size(24.0).outline(2.0, Color::BLACK), size / 2.0);
    let help = Text::new("WASD walk    Click fire    E reverse the windmill    R start again");
    canvas.text(&help.outline(3.0, Color::BLACK), [size.x / 2.0, size.y - 22.0]);
    Ok(())
}

pub fn game() -> EngineBuilder {
    let bindings = Bindings::new()
        .action("fire", [PointerButton::Primary])
        .action("reverse", [Key::E])
        .action("restart", [Key::R]);
    Engine::builder()
        .title("Contraptions")
        .bindings(bindings)
        .shadows(true)
        .combat()
        .register::<Visitor>()
        .register::<Cord>()
        .register::<Shuttle>()
        .setup(rules)
        .level("valley", valley)
        .overlay(hud)
}
