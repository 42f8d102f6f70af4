//! Objects that see and hear.

mod grid;
mod hearing;
mod overlay;
mod sight;
mod walls;
mod watchers;

use playhouse_components::{Result, World};
use playhouse_kernel::{Failures, Moment, Setup};

pub use hearing::{Heard, Hearing, Noise, NoiseExt};
pub(super) use overlay::draw_overlay;
pub use sight::{LostSight, Seen, Sight, Sighting};

pub(super) fn register(setup: &mut Setup<'_>) -> Result {
    setup.world_mut().register::<Sight>()?.inspect(Sight::summary);
    setup.world_mut().register::<Hearing>()?.inspect(Hearing::summary);
    setup.on(Moment::LevelClosed, |world| {
        world.remove_resource::<hearing::Noises>();
        Ok(())
    });
    setup.save_resource::<hearing::Noises>("playhouse.Noises")
}

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(watchers::update(world, dt));
    failures.note(hearing::update(world));
    failures.finish()
}
