//! Files that a release wrote open in every later one. No fixture is ever written again: a new
//! format version gets a new file beside the old.

use std::path::{Path, PathBuf};

use playhouse::interactables::{Motion, PartSpec, VisualSpec};
use playhouse::prelude::*;

use crate::probe::*;
use crate::saves::{play, wandering};

/// The path of a fixture. Under `PLAYHOUSE_NEW_FIXTURES=1` a missing one is written.
fn fixture(name: &str, write: impl FnOnce(&Path) -> Result) -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    if !path.exists() && std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() {
        write(&path)?;
    }
    Ok(path)
}

fn pictures(world: &mut World) -> Result {
    let (paint, screen) = (Image::filled(2, 2, Color::LIME)?, Image::filled(8, 8, Color::RED)?);
    let rise = [(0.0, ORIGIN), (4.0, UP * 4.0)];
    let puppet = Model::builder()
        .node("arm", Transform::IDENTITY)
        .mesh("arm", Mesh::cube(0.5))
        .clip(AnimationClip::new("rise").position("arm", Interpolation::Linear, rise))
        .build()?;
    world.spawn((ModelInstance::new(&puppet).playing("rise")?, pos(-3.0, 0.5, 0.0), "puppet"))?;
    world.spawn((Node::new("tree").content(Mesh::cone(0.5, 2.0)), pos(3.0, 1.0, -2.0)))?;
    world.spawn((Mesh::cube(2.0).unlit().map(&paint), pos(0.0, 3.0, 0.0), "painted"))?;
    world.spawn((Light::directional(), pos(3.0, 5.0, 4.0).looking_at(ORIGIN)))?;
    world.spawn((Mirror::new(2.0, 2.0), pos(6.0, 1.0, -3.0)))?;
    world.spawn(TextureCamera::new(Camera::default(), &screen))?;
    world.spawn((Camera::default(), Orbit::new(UP * 3.0, 9.0).fixed()))?;
    world.spawn((
        Sprite::new(paint),
        Shape::circle(4.0),
        Text::new("kept"),
        pos(20.0, 9.0, 0.0),
    ))?;
    world.environment_mut().fog = Some(Fog::linear(Color::GRAY, 20.0, 90.0));
    Ok(())
}

fn fighters(world: &mut World) -> Result {
    let shot = ProjectileSpec::new(4.0, 30.0).with_effect(HitEffect::damage(3.0));
    let vitals = (Health::new(10.0), Mana::new(5.0), MoveSpeed::new(2.0), Team::new("red"));
    let mut gunner = world.spawn((vitals, Intent::new().shooting(FORWARD), pos(9.0, 1.0, 0.0)))?;
    let gun = gunner.attach(Weapon::new("pistol", WeaponSpec::new(9.0, shot)))?.id();
    gunner.equip(gun)?;
    world.spawn((Health::new(10.0), Collider::sphere(0.5), pos(9.0, 1.0, -5.0), "target"))?;
    world.spawn((Velocity::spinning(UP), Knockback::new(RIGHT).for_seconds(9.0)))?;
    let aura = AreaEffect::new(1.0, [HitEffect::damage(1.0)]).for_seconds(9.0);
    world.spawn((EffectZone::new(aura), pos(-20.0, 0.0, 0.0))).map(drop)
}

fn movers(world: &mut World) -> Result {
    world.spawn((Collider::cuboid(60.0, 1.0, 60.0).solid(), pos(0.0, -0.5, 0.0)))?;
    #[cfg(feature = "dynamics")]
    world.spawn((Collider::cuboid(1.0, 1.0, 1.0), Body::dynamic(), pos(-9.0, 0.6, 0.0), "box"))?;
    let leader = world.spawn((MoveTo::new(RIGHT * 2.0, 1.0), "leader"))?.id();
    world.spawn((Follow::new(leader).offset(UP), Lifespan::new(9.0), "follower"))?;
    world.spawn((Tween::position(UP * 2.0, 2.0), "tweened"))?.after(1.0, "bell").map(drop)
}

fn gate_and_keeper(world: &mut World) -> Result {
    let gate = ObjectSpec::new("gate")
        .part(PartSpec::new("leaf", Motion::hinge(1.5)))
        .visual(VisualSpec::new().bounds([0.0, 0.0, 0.0, 1.0, 1.2, 0.05]).part("leaf").solid(true));
    let locked =
        (Interactive::new(gate).with_id("gate"), Lock::with_key("key"), pos(-6.0, 0.0, 4.0));
    world.spawn(locked)?.attach(OnPart::new("leaf"))?;
    world.interactables_mut().set_part("gate:leaf", 1.0)?;
    let mut bag = Inventory::default();
    bag.add(ItemStack::new("key").qty(2));
    let keeper = (FirstPerson::default(), Interactor::default(), bag, pos(14.0, 0.91, 0.0));
    world.spawn((keeper, "keeper")).map(drop)
}

/// A game that hears bells, and has no objects of its own.
fn hall(level: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    game(level).combat().backend(BackendChoice::Cpu).setup(|world| {
        world.on(|world, _: &Timer| note(world, "rang"));
        Ok(())
    })
}

#[test]
#[cfg(feature = "dynamics")]
fn a_version_1_save_with_every_component_of_the_engine_opens_and_goes_on() -> Result {
    let file = fixture("game-1.save", |path| {
        let rooms = [pictures, fighters, movers, gate_and_keeper];
        let mut engine = hall(move |world| rooms.iter().try_for_each(|it| it(world))).headless()?;
        engine.advance(30)?;
        engine.save(path)
    })?;
    let mut engine = hall(|_| Ok(())).headless()?;
    engine.load(file)?;

    let world = engine.world();
    let entities = world.query_ref::<Entity>().into_iter();
    let lines = entities.flat_map(|entity| world.inspect(entity).into_iter().flatten());
    let kinds: std::collections::BTreeSet<_> =
        lines.map(|line| line.name.replace("playhouse.", "")).collect();
    let every = "Body Brush Camera Character Collider EffectZone Equipped FiredBy FirstPerson \
        Follow Health Intent Interactive Interactor Inventory Knockback Lifespan Light Lock Mana \
        Mesh Mirror ModelInstance MoveSpeed MoveTo Node OnPart Orbit Projectile Shape Sprite Team \
        Text TextureCamera Transform Tween Velocity Weapon";
    assert_eq!(Vec::from_iter(kinds), Vec::from_iter(every.split(' ')));
    assert_eq!(world.time().frame(), 30);
    assert_eq!(world.single::<Inventory>()?.1.count("key"), 2);
    assert_eq!(world.single::<ModelInstance>()?.1.clip(), Some("rise"));
    assert!(world.environment().fog.is_some());

    engine.advance(120)?;
    assert_eq!(notes(&mut engine), ["rang"]);
    assert_eq!(engine.screenshot()?.pixel(86, 41), Some(Color::LIME));
    let world = engine.world();
    for (tag, place) in [
        ("leader", vec3(2.0, 0.0, 0.0)),
        ("follower", vec3(2.0, 1.0, 0.0)),
        ("tweened", vec3(0.0, 2.0, 0.0)),
        ("box", vec3(-9.0, 0.5, 0.0)),
        ("keeper", vec3(14.0, 0.9, 0.0)),
    ] {
        let found = world.transform(world.tagged(tag)[0])?.position;
        assert!((found - place).norm() < 0.03, "{tag} is at {found:?}");
    }
    assert_eq!(world.get::<Health>(world.tagged("target")[0])?.current(), 7.0);
    assert!(world.interactables().is_open("gate:leaf")?);
    Ok(())
}

#[test]
fn a_version_1_replay_plays_to_its_recorded_hash() -> Result {
    assert_plays("play-1.replay", 1)
}

#[test]
fn a_version_2_replay_plays_to_its_recorded_hash() -> Result {
    assert_plays("play-2.replay", 2)
}

fn assert_plays(name: &str, version: u8) -> Result {
    let file = fixture(name, |path| {
        let mut engine = wandering().headless()?;
        play(&mut engine, 20)?;
        engine.start_recording()?;
        play(&mut engine, 130)?;
        engine.stop_recording().context("a recording")?.save(path)
    })?;
    let (replay, mut engine) = (Replay::load(file)?, wandering().seed(99).headless()?);
    engine.replay(&replay)?;
    assert_eq!((replay.frames(), engine.world().level()), (130, "other"));
    assert_eq!(engine.state_hash()?, replay.final_hash());
    assert_eq!(replay.to_bytes()?[8], version);
    Ok(())
}

#[test]
fn bindings_as_a_settings_file_holds_them_still_load() -> Result {
    let file = fixture("bindings-1.json", |path| {
        let bindings = Bindings::new()
            .action("fire", [Button::from(Key::F), PointerButton::Primary.into()])
            .axis("steer", [Key::A], [Key::D, Key::Right]);
        Ok(std::fs::write(path, serde_json::to_string_pretty(&bindings)? + "\n")?)
    })?;
    let mut engine = empty().bindings(serde_json::from_slice(&std::fs::read(file)?)?).headless()?;
    engine.press(PointerButton::Primary);
    engine.press(Key::A);
    engine.advance(1)?;
    assert!(engine.world().input().down("fire") && engine.world().input().value("steer") == -1.0);
    Ok(())
}
