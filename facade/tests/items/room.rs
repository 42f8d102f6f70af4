//! A floor with a player on it, and ways to see what happened there.

use playhouse::files::MemoryFiles;
use playhouse::{interact::*, prelude::*};

/// The height of the player's eye. It starts at the origin, and looks towards -Z.
pub const EYE: f32 = 1.66;

#[derive(Default)]
struct Notes(Vec<String>);

pub fn note(world: &mut World, what: impl ToString) -> Result {
    world.resource_or_default::<Notes>().0.push(what.to_string());
    Ok(())
}

/// The notes since the last call.
pub fn notes(engine: &mut Engine) -> Vec<String> {
    std::mem::take(&mut engine.world_mut().resource_or_default::<Notes>().0)
}

pub fn room(mut furnish: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    let level = move |world: &mut World| {
        world.spawn((Collider::cuboid(100.0, 1.0, 100.0).solid(), pos(0.0, -0.5, 0.0)))?;
        let player = (FirstPerson::default(), Interactor::default(), Hands::default());
        world.spawn((player, Hotbar::default(), pos(0.0, 0.91, 0.0), "player"))?;
        furnish(world)
    };
    Engine::builder().size(320, 180).level("room", level).setup(|world| {
        world.on(|world, event: &LetGo| note(world, format!("{:?}", event.reason)));
        Ok(())
    })
}

/// The room, with `pack.json` spawned in it.
pub fn furnished(pack: &str) -> (EngineBuilder, MemoryFiles) {
    let files = MemoryFiles::new();
    files.insert("pack.json", pack);
    (room(|world| world.spawn_pack("pack.json")).asset_source(files.clone()), files)
}

pub fn start(game: EngineBuilder) -> Result<Engine> {
    let mut engine = game.headless()?;
    engine.advance(2)?;
    Ok(engine)
}

pub fn tagged(engine: &Engine, tag: &str) -> Entity {
    engine.world().tagged(tag)[0]
}

pub fn player(engine: &Engine) -> Entity {
    tagged(engine, "player")
}

pub fn place(engine: &Engine, entity: Entity) -> Vec3 {
    engine.world().world_transform(entity).unwrap().position
}

pub fn held(engine: &Engine) -> Option<Entity> {
    engine.world().get::<Hands>(player(engine)).unwrap().held()
}

pub fn count(engine: &Engine, item: &str) -> u32 {
    engine.world().get::<Inventory>(player(engine)).unwrap().count(item)
}

pub fn give(engine: &mut Engine, stack: ItemStack) {
    let me = player(engine);
    engine.world_mut().get_mut::<Inventory>(me).unwrap().add(stack);
}

pub fn message(engine: &Engine) -> Option<&str> {
    engine.world().get::<Interactor>(player(engine)).unwrap().message()
}

/// The player's prompt, with its refusal in brackets.
pub fn prompt(engine: &Engine) -> String {
    engine.world().use_prompt(player(engine)).map_or_else(String::new, |it| match it.refusal {
        Some(refusal) => format!("{} ({refusal})", it.label),
        None => it.label,
    })
}

pub fn tap(engine: &mut Engine, button: impl Into<Button>, frames: u64) -> Result {
    engine.tap(button);
    engine.advance(frames)
}

pub fn hold(engine: &mut Engine, button: impl Into<Button> + Copy, frames: u64) -> Result {
    engine.press(button);
    engine.advance(frames)?;
    engine.release(button);
    engine.advance(1)
}

pub fn look_at(engine: &mut Engine, point: Vec3) -> Result {
    let (me, eye) = (player(engine), engine.world().view().transform);
    let Euler { pitch, yaw, .. } = eye.looking_at(point).euler();
    engine.world_mut().transform_mut(me)?.rotation = Euler::new(0.0, yaw, 0.0).into();
    engine.world_mut().get_mut::<FirstPerson>(me)?.pitch = pitch;
    engine.advance(2)
}

/// Checks that `result` is an error with all of `words` in it.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// Checks that `rest` ends in the same state when it follows a save, a rewind or a replay of the
/// state that `first` leaves.
pub fn assert_repeats(
    game: impl Fn() -> EngineBuilder,
    first: impl Fn(&mut Engine) -> Result,
    rest: impl Fn(&mut Engine) -> Result,
) -> Result {
    let mut engine = start(game())?;
    first(&mut engine)?;
    let (saved, checkpoint) = (engine.save_to_bytes()?, engine.kernel().checkpoint()?);
    engine.start_recording()?;
    rest(&mut engine)?;
    let (replay, expected) = (engine.stop_recording().unwrap(), engine.state_hash()?);

    engine.kernel_mut().rewind(&checkpoint)?;
    rest(&mut engine)?;
    assert_eq!(engine.state_hash()?, expected, "after a rewind");

    let mut loaded = game().headless()?;
    loaded.load_from_bytes(&saved)?;
    rest(&mut loaded)?;
    assert_eq!(loaded.state_hash()?, expected, "after a load");

    let mut replayed = game().headless()?;
    replayed.replay(&replay)?;
    assert_eq!(replayed.state_hash()?, expected, "after a replay");
    Ok(())
}
