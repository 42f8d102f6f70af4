use playhouse::prelude::*;

use crate::assets::{edit, png, write_model};
use crate::probe::*;

/// Wanders by the rng and the input, and leaves a trail that timers clear away.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save, on(Timer), name = "test.Wanderer")]
struct Wanderer {
    jumps: u32,
    last_mark: Ref,
}

impl Hooks for Wanderer {
    fn begin(&mut self, me: &mut Actor) -> Result {
        me.every(0.13, "mark").map(drop)
    }

    fn fixed_tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.jumps += u32::from(me.input().pressed("jump"));
        let step = me.rng().direction() * dt + RIGHT * me.input().value("walk") * dt;
        me.transform_mut()?.translate(step);
        if self.jumps == 5 {
            me.open_level("other")?;
        }
        Ok(())
    }
}

impl On<Timer> for Wanderer {
    fn on(&mut self, me: &mut Actor, _: &Timer) -> Result {
        let place = me.world_transform()?;
        let mut mark = me.world_mut().spawn((
            Mesh::cuboid(0.2, 3.0, 0.2).unlit().color(Color::RED),
            place,
            Fading,
        ))?;
        mark.after(0.4, "gone")?;
        self.last_mark.set(mark.id());
        *me.world_mut().resource_mut::<u64>()? += 1;
        Ok(())
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(save, on(Timer), name = "test.Fading")]
struct Fading;

impl On<Timer> for Fading {
    fn on(&mut self, me: &mut Actor, _: &Timer) -> Result {
        me.destroy()
    }
}

pub fn wandering() -> EngineBuilder {
    fn level(world: &mut World) -> Result {
        let texture = Image::filled(2, 2, Color::LIME)?;
        let mut wanderer = world.spawn((
            Wanderer { jumps: 0, last_mark: Ref::EMPTY },
            Mesh::sphere(1.0).map(&texture),
        ))?;
        wanderer.attach(Light::point().intensity(30.0))?.offset(pos(0.0, 2.0, 3.0));
        wanderer.attach(Camera::default())?.offset(pos(0.0, 0.0, 5.0));
        world.spawn((Text::new("hello"), pos(30.0, 10.0, 0.0)))?;
        world.spawn((
            Sprite::new(texture),
            Shape::circle(4.0).fill(Color::BLUE),
            pos(150.0, 10.0, 0.0),
        ))?;
        Ok(())
    }
    game(level)
        .level("other", level)
        .register::<Fading>()
        .saved_resource("marks", 0_u64)
        .bindings(Bindings::new().action("jump", [Key::Space]).axis("walk", [Key::A], [Key::D]))
        .clock(Clock::jitter(0.002, 0.05, 3))
        .seed(11)
}

/// Plays frames whose input depends on the frame number alone.
pub fn play(engine: &mut Engine, frames: u64) -> Result {
    for _ in 0..frames {
        let mut rng = Rng::new(engine.world().time().frame());
        match (rng.range(0..12), [Key::A, Key::D, Key::Space][rng.range(0..3_usize)]) {
            (0 | 1, key) => engine.press(key),
            (2 | 3, key) => engine.release(key),
            (4, key) => engine.tap(key),
            _ => {}
        }
        engine.advance(1)?;
    }
    Ok(())
}

#[test]
fn a_game_saved_at_any_frame_goes_on_bit_for_bit_in_a_new_engine() -> Result {
    let (mut unbroken, mut broken) = (wandering().headless()?, wandering().headless()?);
    for frame in 0..150 {
        let saved = broken.save_to_bytes()?;
        assert_eq!(saved, unbroken.save_to_bytes()?, "frame {frame}");
        broken = wandering().seed(99).headless()?;
        broken.load_from_bytes(&saved)?;
        play(&mut unbroken, 1)?;
        play(&mut broken, 1)?;
    }
    assert_eq!((broken.world().level(), broken.state_hash()?), ("other", unbroken.state_hash()?));
    assert_eq!(broken.screenshot()?.to_png()?, unbroken.screenshot()?.to_png()?);
    Ok(())
}

#[test]
fn drawing_and_inspecting_do_not_change_the_game() -> Result {
    let (mut unseen, mut seen) = (wandering().headless()?, wandering().headless()?);
    seen.show_inspector(true);
    for _ in 0..60 {
        play(&mut unseen, 1)?;
        play(&mut seen, 1)?;
        seen.draw()?;
    }
    assert_eq!(seen.save_to_bytes()?, unseen.save_to_bytes()?);
    Ok(())
}

#[test]
fn loading_an_earlier_save_brings_its_picture_back() -> Result {
    let mut engine = wandering().headless()?;
    play(&mut engine, 20)?;
    let (saved, picture) = (engine.save_to_bytes()?, engine.screenshot()?.to_png()?);
    play(&mut engine, 100)?;
    assert_ne!(engine.screenshot()?.to_png()?, picture);
    engine.load_from_bytes(&saved)?;
    assert_eq!(engine.screenshot()?.to_png()?, picture);
    Ok(())
}

#[test]
fn a_damaged_foreign_or_newer_file_is_refused_and_changes_nothing() -> Result {
    let mut engine = wandering().headless()?;
    play(&mut engine, 10)?;
    let good = engine.save_to_bytes()?;
    play(&mut engine, 10)?;
    let before = engine.save_to_bytes()?;

    let mut newer = good.clone();
    newer[8] += 1;
    assert_refused(engine.load_from_bytes(&newer), &["version 2", "update"]);
    assert_refused(engine.load_from_bytes(b"{}"), &["not a Playhouse saved game"]);
    assert_refused(engine.load("no/such.save"), &["such.save"]);
    assert_refused(empty().headless()?.load_from_bytes(&good), &["test.Wanderer", "register"]);
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let (mut flipped, at) = (good.clone(), rng.range(0..good.len()));
        flipped[at] ^= 1_u8 << rng.range(0..8);
        assert_refused(engine.load_from_bytes(&flipped), &["cannot load"]);
        assert_refused(engine.load_from_bytes(&good[..at]), &["cannot load"]);
    }
    assert_eq!(engine.save_to_bytes()?, before);
    Ok(())
}

#[test]
fn damage_behind_a_right_checksum_is_no_panic() -> Result {
    let mut engine = wandering().headless()?;
    play(&mut engine, 30)?;
    let (good, mut rng, mut refused) = (engine.save_to_bytes()?, Rng::new(2), 0);
    for _ in 0..1500 {
        let mut bytes = good.clone();
        bytes[rng.range(24..good.len())] = rng.range(0..=255);
        let checksum = crc32fast::hash(&bytes[24..]);
        bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
        let before = engine.state_hash()?;
        if engine.load_from_bytes(&bytes).is_err() {
            refused += 1;
            assert_eq!(engine.state_hash()?, before);
        } else if let Err(error) = play(&mut engine, 2) {
            assert!(!error.to_string().contains("panic"), "{error}");
        }
    }
    assert!(refused > 500);
    Ok(())
}

#[test]
fn a_save_in_a_level_that_is_gone_is_refused() -> Result {
    let saved =
        empty().level("attic", |_| Ok(())).start_level("attic").headless()?.save_to_bytes()?;
    let mut engine = game(|world| world.spawn("kept").map(drop)).headless()?;
    assert_refused(engine.load_from_bytes(&saved), &["\"attic\"", "main"]);
    assert_eq!((engine.world().level(), engine.world().tagged("kept").len()), ("main", 1));
    Ok(())
}

#[test]
fn assets_are_kept_by_path() -> Result {
    let folder = tempfile::tempdir()?;
    edit(folder.path().join("wall.png"), png(Color::RED)?)?;
    write_model(folder.path(), 1.0)?;
    let mut engine = empty().asset_folder(folder.path()).headless()?;
    let (wall, sail) =
        (engine.world().assets().image("wall.png")?, engine.world().assets().model("sail.gltf")?);
    engine
        .world_mut()
        .spawn((Mesh::plane(50.0, 50.0).unlit().map(wall), ModelInstance::new(&sail)))?;
    let saved = engine.save_to_bytes()?;

    edit(folder.path().join("wall.png"), png(Color::BLUE)?)?;
    let mut later = empty().asset_folder(folder.path()).headless()?;
    later.load_from_bytes(&saved)?;
    assert_eq!(later.screenshot()?.pixel(10, 10), Some(Color::BLUE));
    assert_eq!(
        later.world().single::<ModelInstance>()?.1.model.id(),
        later.world().assets().model("sail.gltf")?.id()
    );
    assert_refused(
        empty().headless()?.load_from_bytes(&saved),
        &["cannot load the saved game", "assets"],
    );
    Ok(())
}

#[test]
fn a_component_that_gained_a_field_opens_an_older_save() -> Result {
    #[derive(Component, Serialize, Deserialize)]
    #[component(save, name = "Hero")]
    struct Old {
        gold: u32,
    }
    #[derive(Component, Serialize, Deserialize)]
    #[component(save, name = "Hero")]
    struct New {
        #[serde(default)]
        keys: u8,
        gold: u32,
    }
    let saved = game(|world| world.spawn(Old { gold: 7 }).map(drop)).headless()?.save_to_bytes()?;
    assert_refused(empty().headless()?.load_from_bytes(&saved), &["Hero", "register"]);
    let mut engine = empty().register::<New>().headless()?;
    engine.load_from_bytes(&saved)?;
    let (_, hero) = engine.world().single::<New>()?;
    assert_eq!((hero.gold, hero.keys), (7, 0));
    Ok(())
}

#[test]
fn a_closure_fails_the_save_unless_the_level_restores_it() -> Result {
    fn ring(world: &mut World) -> Result {
        for bell in world.tagged("bell") {
            world.actor(bell)?.on_tick(|me, _| note(me.world_mut(), "rings"));
        }
        Ok(())
    }
    let belfry = || game(|world| world.spawn("bell").map(drop).and_then(|()| ring(world)));
    assert_refused(belfry().headless()?.save_to_bytes(), &["bell", "closure"]);

    let mut engine = belfry().level_restored("main", ring).headless()?;
    engine.load_from_bytes(&engine.save_to_bytes()?)?;
    engine.advance(1)?;
    assert_eq!(notes(&mut engine), ["rings"]);

    engine.world_mut().spawn("egg")?.wait(1.0, |_| Ok(()))?;
    assert_refused(engine.save_to_bytes(), &["egg", "`wait`", "`after`"]);
    Ok(())
}

#[test]
fn a_game_saves_and_loads_itself_at_the_end_of_a_frame() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("slots/1.save");
    let mut engine = empty()
        .setup(|world| {
            world.on(|world, event: &SaveEvent| note(world, &format!("{event:?}")[..5]));
            Ok(())
        })
        .headless()?;
    engine.world_mut().load_game(&file);
    engine.advance(1)?;
    engine.world_mut().save_game(&file);
    engine.advance(10)?;
    engine.world_mut().input_mut().rebind(Bindings::new().action("jump", [Key::J]));
    engine.world_mut().load_game(&file);
    engine.advance(1)?;
    assert_eq!(
        (notes(&mut engine), engine.world().time().frame()),
        (["LoadF", "Saved", "Loade"].map(String::from).into(), 2)
    );
    assert_eq!(engine.world().input().bindings().buttons("jump"), [Key::J.into()]);
    Ok(())
}

#[test]
fn a_reader_never_sees_half_a_save_and_a_failed_one_leaves_the_old_file() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("game.save");
    let mut engine =
        game(|world| world.spawn_batch((0..5000).map(|x| pos(x as f32, 0.0, 0.0))).map(drop))
            .headless()?;
    engine.save(&file)?;
    let whole = std::fs::read(&file)?;
    std::thread::scope(|scope| {
        let reader = scope
            .spawn(|| (0..2000).all(|_| std::fs::read(&file).is_ok_and(|bytes| bytes == whole)));
        while !reader.is_finished() {
            engine.save(&file).unwrap();
        }
        assert!(reader.join().unwrap());
    });

    assert_refused(engine.save(file.join("inner.save")), &["cannot write", "inner.save"]);
    engine.world_mut().wait(1.0, |_| Ok(()))?;
    assert_refused(engine.save(&file), &["game.save", "closure"]);
    assert_eq!((std::fs::read(&file)?, std::fs::read_dir(folder.path())?.count()), (whole, 1));
    Ok(())
}

#[test]
fn drawing_does_not_change_the_hash_of_a_world_edited_between_frames() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().spawn(Collider::sphere(1.0))?;
    let before = (engine.state_hash()?, engine.save_to_bytes()?);
    engine.show_colliders(true);
    engine.draw()?;
    assert!((engine.state_hash()?, engine.save_to_bytes()?) == before);
    Ok(())
}

fn nested(depth: usize) -> Node {
    (1..depth).fold(Node::new("leaf"), |below, _| Node::new("branch").child(below))
}

#[test]
fn a_save_that_would_not_load_is_refused_by_name_and_leaves_the_old_file() -> Result {
    type Spoil = fn(&mut World, Entity) -> Result;
    let cases: [(&str, Spoil); 4] = [
        ("Intent", |world, it| world.get_mut::<Intent>(it).map(|it| it.movement.x = f32::NAN)),
        ("Intent", |world, it| world.get_mut::<Intent>(it).map(|it| it.aim.y = f32::INFINITY)),
        ("Velocity", |world, it| world.get_mut::<Velocity>(it).map(|it| it.linear.z = f32::NAN)),
        ("Node", |world, it| world.insert(it, nested(Node::MAX_DEPTH + 1))),
    ];
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("slot");
    for (component, spoil) in cases {
        let mut engine = empty().combat().headless()?;
        let hero = engine.world_mut().spawn((Intent::new(), Velocity::default(), "hero"))?.id();
        engine.save(&file)?;
        let good = std::fs::read(&file)?;
        spoil(engine.world_mut(), hero)?;
        assert_refused(engine.save(&file), &["slot", component, "\"hero\""]);
        assert_eq!(std::fs::read(&file)?, good);
    }
    Ok(())
}

#[test]
fn a_node_tree_of_the_documented_depth_is_saved_and_loaded() -> Result {
    let engine = game(|world| world.spawn(nested(Node::MAX_DEPTH)).map(drop)).headless()?;
    let mut later = empty().headless()?;
    later.load_from_bytes(&engine.save_to_bytes()?)?;
    assert_eq!(later.world().single::<Node>()?.1.iter().count(), Node::MAX_DEPTH);
    Ok(())
}
