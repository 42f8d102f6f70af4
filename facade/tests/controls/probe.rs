//! Small games to test with, and ways to see what happened in them.

use playhouse::{controls::*, prelude::*};

/// The frame rates at which a game must feel the same.
pub const RATES: [f64; 3] = [30.0, 60.0, 144.0];

struct Log<E>(Vec<E>);

impl<E> Default for Log<E> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Adds a line to those that [`events`] gives for `String`.
pub fn note(world: &mut World, what: impl ToString) -> Result {
    world.resource_or_default::<Log<String>>().0.push(what.to_string());
    Ok(())
}

/// A setup that keeps each event of a type.
pub fn log<E: Clone + Send + Sync + 'static>(world: &mut World) -> Result {
    world.on(|world, event: &E| {
        world.resource_or_default::<Log<E>>().0.push(event.clone());
        Ok(())
    });
    Ok(())
}

/// The logged events of a type since the last call.
pub fn events<E: Send + Sync + 'static>(engine: &mut Engine) -> Vec<E> {
    std::mem::take(&mut engine.world_mut().resource_or_default::<Log<E>>().0)
}

/// A small game of one level.
pub fn game(level: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    Engine::builder().size(160, 90).level("main", level)
}

pub fn spawn(engine: &mut Engine, list: impl Bundle) -> Result<Entity> {
    Ok(engine.world_mut().spawn(list)?.id())
}

pub fn the(engine: &Engine, tag: &str) -> Entity {
    engine.world().tagged(tag)[0]
}

/// A solid box, by its size and its middle.
pub fn block(size: [f32; 3], [x, y, z]: [f32; 3]) -> (Collider, Transform) {
    (Collider::cuboid(size[0], size[1], size[2]).solid(), pos(x, y, z))
}

/// Runs frames for `seconds`, to the nearest frame.
pub fn run_for(engine: &mut Engine, seconds: f64) -> Result {
    let end = engine.world().time().total() + seconds;
    engine.advance(1)?;
    while engine.world().time().total() + f64::from(engine.world().time().unscaled_dt()) / 2.0 < end
    {
        engine.advance(1)?;
    }
    Ok(())
}

/// Checks that `result` is an error with all of `words` in it.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// Plays `frames` with the input that `player` sends before each, and checks that the game goes the
/// same way when it is loaded into a new engine at every seventh frame, rewound, and replayed.
pub fn assert_survives(
    game: impl Fn() -> EngineBuilder,
    frames: u64,
    player: impl Fn(&mut Engine, u64),
) -> Result<Engine> {
    let (mut unbroken, mut broken) = (game().headless()?, game().headless()?);
    unbroken.start_recording()?;
    for frame in 0..frames {
        if frame % 7 == 3 {
            let saved = broken.save_to_bytes()?;
            broken = game().level("empty", |_| Ok(())).start_level("empty").headless()?;
            broken.load_from_bytes(&saved)?;
        } else if frame % 7 == 5 {
            let checkpoint = broken.kernel().checkpoint()?;
            broken.advance(4)?;
            broken.kernel_mut().rewind(&checkpoint)?;
        }
        for engine in [&mut unbroken, &mut broken] {
            player(engine, frame);
            engine.advance(1)?;
        }
        assert_eq!(broken.state_hash()?, unbroken.state_hash()?, "frame {frame}");
    }
    assert!(broken.save_to_bytes()? == unbroken.save_to_bytes()?, "the saves differ");
    let mut replayed = game().headless()?;
    replayed.replay(&unbroken.stop_recording().context("a recording")?)?;
    assert_eq!(replayed.state_hash()?, unbroken.state_hash()?);
    Ok(broken)
}

/// A wide floor at a height of 0, and a player tagged "hero" who stands at the origin.
pub fn field<T: Component + Clone>(controller: T) -> EngineBuilder {
    game(move |world| {
        world.spawn((block([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]), "floor"))?;
        world.spawn((controller.clone(), pos(0.0, 0.91, 0.0), "hero")).map(drop)
    })
    .setup(log::<Jumped>)
    .setup(log::<Landed>)
    .setup(log::<Footstep>)
}

/// That field at `rate` frames a second, after its first few.
pub fn standing<T: Component + Clone>(controller: T, rate: f64) -> Result<Engine> {
    let mut engine = field(controller).clock(Clock::constant(1.0 / rate)).headless()?;
    engine.advance(3)?;
    Ok(engine)
}

/// Where the hero's feet are, if it is of human size.
pub fn feet(engine: &Engine) -> Vec3 {
    engine.world().transform(the(engine, "hero")).expect("a hero").position + DOWN * 0.91
}

pub fn hero(engine: &mut Engine) -> &mut ThirdPerson {
    engine.world_mut().single_mut::<ThirdPerson>().expect("a hero").1
}

pub fn body(engine: &mut Engine) -> &mut Character {
    let hero = the(engine, "hero");
    engine.world_mut().get_mut(hero).expect("a character")
}

pub fn eye(engine: &Engine) -> Transform {
    engine.world().view().transform
}

/// Presses and releases the controllers' keys at random, the same way for the same frame.
pub fn mash(engine: &mut Engine, frame: u64) {
    let mut rng = Rng::new(frame);
    let key = *[Key::W, Key::D, Key::Space, Key::Space, Key::Left, Key::ShiftLeft, Key::C]
        .get(rng.range(0..7_usize))
        .expect("a key");
    if engine.world().input().down(key) {
        engine.release(key)
    } else {
        engine.press(key)
    }
    engine.send(InputEvent::Look(vec2(rng.range(-30.0..30.0), rng.range(-30.0..30.0))));
}
