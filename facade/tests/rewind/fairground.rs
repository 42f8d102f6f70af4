//! A game that uses every feature at once, rewound at random.

use playhouse::files::MemoryFiles;
use playhouse::interactables::{Motion, PartSpec, VisualSpec};
use playhouse::{audio::*, combat::*, controls::*, gameplay::*, interact::*, navigation::*};
use playhouse::{physics::*, plugin::*, prelude::*, rewind::*, scenes::*, ui::*};

const STALL: &str = r#"{ "version": 1, "children": [
    { "Mesh": { "cuboid": [1, 1, 1], "color": "gold" }, "Collider": { "solid": true } }
] }"#;

fn block(size: [f32; 3], [x, y, z]: [f32; 3]) -> impl Bundle {
    (Mesh::cuboid(size[0], size[1], size[2]), Collider::from_mesh().solid(), pos(x, y, z))
}

fn fairground(world: &mut World) -> Result {
    world.spawn(block([24.0, 1.0, 24.0], [0.0, -0.5, 0.0]))?;
    world.spawn((Light::point().intensity(300.0), pos(0.0, 6.0, 4.0)))?;
    let player =
        (FirstPerson::default(), Interactor::default(), Hands::default(), Hotbar::default());
    world.spawn((player, pos(0.0, 0.91, 5.0), "hero"))?;
    world.spawn((ThirdPerson::default(), RespawnPoint::below(-5.0), pos(6.0, 0.91, 5.0)))?;

    let leaf = VisualSpec::new().bounds([0.0, 0.0, 0.0, 1.0, 2.0, 0.05]).part("leaf").solid(true);
    let part = PartSpec::new("leaf", Motion::hinge(1.57)).label("door");
    let door = Interactive::new(ObjectSpec::new("door").part(part).visual(leaf)).with_id("door");
    world.spawn((door, pos(-0.5, 0.0, 3.5)))?;

    let mind = StateMachine::new("watch").after("watch", 0.3, "rest").after("rest", 0.2, "watch");
    let guard = (Character::new(), NavAgent::new(3.0).going_to(vec3(-8.0, 0.0, 8.0)), mind);
    let senses = (Sight::of("hero"), Hearing::default(), Mesh::cube(0.5));
    world.spawn((guard, senses, pos(4.0, 0.91, -4.0)))?;

    let axle = Joint::hinge(BACK).motor(Motor::speed(2.0));
    world.spawn((block([3.0, 0.3, 0.5], [0.0, 1.8, -2.0]), Body::dynamic(), axle))?;
    let lift = Tween::position(vec3(-2.0, 1.0, 0.0), 0.6).yoyo().forever();
    world.spawn((block([2.0, 0.2, 2.0], [-2.0, 0.1, 0.0]), lift))?;

    let keys = |seconds| [(0.0, ORIGIN), (seconds, UP)];
    let clip =
        |name, time| AnimationClip::new(name).position("hat", Interpolation::Linear, keys(time));
    let model = Model::builder().node("hat", pos(0.0, 1.0, 0.0)).mesh("hat", Mesh::cube(0.6));
    let mut juggler =
        ModelInstance::new(&model.clip(clip("slow", 1.0)).clip(clip("fast", 0.3)).build()?);
    juggler.blend(&[("slow", 0.0), ("fast", 1.0)], 0.4, 0.2)?;
    world.spawn((juggler, pos(2.0, 0.0, 1.0)))?;

    let bullet = ProjectileSpec::new(20.0, 10.0).with_effect(HitEffect::damage(1.0));
    let gun = Weapon::new("pistol", WeaponSpec::new(0.1, bullet));
    world.spawn((gun, Intent::new().shooting(LEFT), pos(5.0, 0.3, 0.0)))?;
    world.spawn((Showman, LoopingSound::new(Sfx::Fire), pos(0.0, 0.0, 0.0)))?.every(0.05, "act")?;
    Ok(())
}

/// Changes the world at random, many times a second.
#[derive(Component)]
#[component(save, on(Timer))]
struct Showman;

impl On<Timer> for Showman {
    fn on(&mut self, me: &mut Actor, _: &Timer) -> Result {
        let world = me.world_mut();
        let crates = world.tagged("crate");
        let (place, act) =
            (world.rng().direction() * 1.5 + UP * 2.5, world.rng().range(0..17_usize));
        let picked = world.rng().pick(&crates).copied();
        let Some(it) = picked.filter(|_| act > 4) else {
            let texture = Image::filled(2, 2, [Color::RED, Color::LIME][act % 2])?;
            let looks = (Mesh::cube(0.5).map(&texture), Collider::from_mesh(), Health::new(2.0));
            let mut new = world.spawn((looks, Body::dynamic(), Transform::at(place), "crate"))?;
            return new.play(Sfx::Coin).map(drop);
        };
        match act {
            5 => world.destroy(it),
            6 => world.set_paused(it, !world.paused(it)),
            7 => world.set_hidden(it, !world.hidden(it)),
            8 => world.set_enabled(it, !world.enabled(it)),
            9 => world.insert(it, Lifespan::new(0.4).fade(0.2)),
            10 => world
                .attach(it, (Collider::sphere(0.2), Mesh::sphere(0.2), pos(0.4, 0.0, 0.0)))
                .map(drop),
            11 => world.teleport(it, place),
            12 => world.insert(it, Joint::rope(3.0)),
            13 => world.insert(it, Collider::sphere(0.4)),
            14 => world.make_noise(Noise::new("bell", 20.0).at(place)),
            15 => world.spawn_scene("stall.json", pos(place.x * 4.0, 0.5, -5.0)).map(drop),
            _ if world.time().frame() > 100 && world.level() == "day" => world.open_level("night"),
            _ => world.set_passing(it, crates[0], true),
        }
    }
}

fn game(seed: u64) -> EngineBuilder {
    let rules = |world: &mut World| {
        world.on_tag("crate", |me, _: &Died| me.destroy());
        Ok(())
    };
    let game = Engine::builder().size(64, 36).seed(seed).clock(Clock::jitter(0.01, 0.03, seed));
    let hud = |ui: &mut Ui, world: &mut World| {
        ui.label(format!("{} crates", world.tagged("crate").len()));
        Ok(())
    };
    let game = game.asset_source(MemoryFiles::new().with("stall.json", STALL)).ui(hud);
    game.combat().setup(rules).level("day", fairground).level("night", fairground)
}

fn play(engine: &mut Engine) -> Result {
    let mut rng = Rng::new(engine.world().time().frame());
    let key = [Key::W, Key::A, Key::D, Key::S, Key::Space][rng.range(0..5_usize)];
    match rng.range(0..10) {
        0 => engine.press(key),
        1..4 => engine.release(key),
        4 => engine.tap(Key::E),
        _ => {}
    }
    Ok(())
}

#[test]
fn a_game_that_is_rewound_at_random_goes_on_bit_for_bit_and_looks_the_same() -> Result {
    for seed in 0..3 {
        let (mut straight, mut frames) = (game(seed).headless()?, Vec::new());
        for frame in 1..=170 {
            play(&mut straight)?;
            straight.advance(1)?;
            let picture = (frame % 10 == 0).then(|| straight.screenshot()).transpose()?;
            let input = straight.kernel().last_input().clone();
            frames.push((input, straight.state_hash()?, straight.checkpoint()?, picture));
        }

        let (mut engine, mut rng) = (game(seed).headless()?, Rng::new(seed));
        let mut kept = vec![engine.checkpoint()?];
        while let Some((input, hash, state, picture)) =
            frames.get(engine.world().time().frame() as usize)
        {
            engine.kernel_mut().simulate(input)?;
            if engine.state_hash()? != *hash {
                let differences = engine.differences(state, &engine.checkpoint()?)?;
                panic!("seed {seed}, frame {}: {differences:#?}", state.frame());
            }
            if let Some(picture) = picture {
                let is_same = engine.screenshot()?.to_png()? == picture.to_png()?;
                assert!(is_same, "seed {seed}: the pictures of frame {} differ", state.frame());
            }
            if rng.chance(0.6) {
                kept.push(engine.checkpoint()?);
            }
            if rng.chance(0.15) {
                // A future that never was: other input, and a picture of it.
                let before = engine.checkpoint()?;
                engine.world_mut().rng().range(0..9);
                let other = FrameInput::new(0.05).event(InputEvent::Press(Key::E.into()));
                (0..rng.range(1..4)).try_for_each(|_| engine.kernel_mut().simulate(&other))?;
                engine.draw()?;
                // Going forward from far back, or from the other game's state, works as well.
                let detour = [rng.pick(&kept), rng.pick(&frames).map(|it| &it.2), None, None];
                detour[rng.range(0..4_usize)].map_or(Ok(()), |it| engine.rewind(it))?;
                let recent = rng.pick(&kept[kept.len().saturating_sub(3)..]);
                engine.rewind(recent.filter(|_| rng.chance(0.7)).unwrap_or(&before))?;
            }
        }
    }
    Ok(())
}

#[test]
fn all_of_the_engines_own_state_is_saved() -> Result {
    check_rollback(|| game(7), 130, play)
}
