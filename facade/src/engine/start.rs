//! From a builder to a running game.

use playhouse_components::{Context, Error, Result, World};
use playhouse_math::{Rng, vec2};
use playhouse_render::Environment;

use super::{Engine, EngineBuilder, Pace, Requests};
use crate::draw::Painter;
use crate::level::{LevelState, Levels};
use crate::time::timers::Timers;
use crate::{Assets, Clock, EngineError, GameExt, Time, View};

const LARGEST_SIDE: u32 = 16_384;

/// Registers the engine's own components and saved resources.
fn install(world: &mut World) -> Result {
    world.save_resource::<Time>("playhouse.Time")?;
    world.save_resource::<Timers>("playhouse.Timers")?;
    world.save_resource::<Rng>("playhouse.Rng")?;
    world.save_resource::<LevelState>("playhouse.Level")?;
    world.save_resource::<View>("playhouse.View")?;
    world.save_resource::<Environment>("playhouse.Environment")?;
    crate::interact::install(world)?;
    crate::draw::install(world)?;
    crate::physics::install(world)?;
    crate::motion::install(world)?;
    crate::combat::install(world)?;
    crate::controls::install(world)?;
    Ok(())
}

fn check(options: &EngineBuilder) -> Result<(), EngineError> {
    let ((width, height), rate) = (options.size, options.fixed_rate);
    if [width, height].iter().any(|side| !(1..=LARGEST_SIDE).contains(side)) {
        let problem = format!("is {width}x{height}; use 1 to {LARGEST_SIDE} for each side");
        return Err(EngineError::Setting { what: "the size", problem });
    }
    if !(1.0..=1000.0).contains(&rate) {
        let problem = format!("is {rate}; use 1 to 1000 steps a second");
        return Err(EngineError::Setting { what: "the fixed rate", problem });
    }
    options.clock.as_ref().map_or(Ok(()), Clock::check)
}

impl Engine {
    pub(super) fn start(options: EngineBuilder, pace: Pace) -> Result<Self> {
        check(&options)?;
        let mut levels = Levels::default();
        levels.environment = options.environment;
        options.levels.into_iter().try_for_each(|(name, build)| levels.add(&name, build))?;
        options
            .restored
            .into_iter()
            .try_for_each(|(name, hook)| levels.set_restored(&name, hook))?;
        let start = levels.start(options.start_level)?;

        if pace == Pace::RealTime {
            crate::logging::install();
        }
        let mut world = World::new();
        let painter = Painter::new(options.draw, options.size, pace, &mut world)?;
        world.insert_resource(Time::new(options.fixed_rate));
        world.insert_resource(Timers::default());
        world.insert_resource(Rng::new(options.seed));
        world.insert_resource(LevelState::default());
        world.insert_resource(View::new(vec2(options.size.0 as f32, options.size.1 as f32)));
        world.insert_resource(options.environment);
        world.insert_resource(levels.names().clone());
        world.insert_resource(Assets::new(options.asset_root));
        world.insert_resource(Requests::default());
        world.insert_resource(crate::logging::Warnings::default());
        world.input_mut().rebind(options.bindings);
        install(&mut world)?;
        for setup in options.setups {
            Error::catch(|| setup(&mut world)).context("the game's setup failed")?;
        }
        world.keep_handlers();
        // What a setup did to the environment is what every level starts from.
        levels.environment = *world.environment();
        levels.change(&mut world, None, start)?;
        crate::physics::settle(&mut world)?;

        let clock = options.clock.unwrap_or_else(|| match pace {
            Pace::RealTime => Clock::wall(),
            Pace::Headless => Clock::constant(Self::HEADLESS_FRAME),
        });
        let mut engine = Self {
            world,
            levels,
            pace,
            clock,
            queue: Vec::new(),
            tape: Default::default(),
            painter,
            inspector: options.inspector,
            notices: Default::default(),
            next_reload: options
                .hot_reload
                .unwrap_or(pace == Pace::RealTime)
                .then(crate::time::now),
            loads_done: 0,
            title: options.title,
            closed: false,
        };
        engine.place_camera();
        Ok(engine)
    }
}
