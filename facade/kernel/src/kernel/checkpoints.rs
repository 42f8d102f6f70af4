//! Going back to an earlier state, and comparing two.

use playhouse_components::{Difference, Holder, Result, SerdeScope, Unsaved, WorldCheckpoint};

use super::Kernel;
use crate::assets::LoadState;
use crate::input::InputState;
use crate::outside::Value;
use crate::time::timers;
use crate::{Cues, KernelExt};

/// A game's state in memory, from [`Kernel::checkpoint`], to [`rewind`](Kernel::rewind) to. It
/// shares what is unchanged with the checkpoints before it.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    frame: u64,
    input: InputState,
    loads: LoadState,
    world: WorldCheckpoint,
    facts: Vec<Value>,
}

impl Checkpoint {
    /// How many frames had run when it was taken.
    pub fn frame(&self) -> u64 {
        self.frame
    }
}

impl Kernel {
    /// Copies the game's state, between frames. It costs in proportion to what has changed since
    /// the last checkpoint or rewind.
    ///
    /// # Errors
    /// If the game holds something that cannot be saved.
    pub fn checkpoint(&self) -> Result<Checkpoint> {
        let world = timers::check_savable(&self.world)
            .and_then(|()| self.hooks.before_saving(&self.world))
            .and_then(|()| self.with_scope(|scope| self.world.checkpoint_with(scope)));
        Ok(Checkpoint {
            world: world.map_err(|cause| cause.context("cannot take a checkpoint"))?,
            frame: self.world.time().frame(),
            input: self.world.input().state.clone(),
            loads: self.assets.load_state(),
            facts: self.hooks.outside.known(&self.world),
        })
    }

    /// Goes back, or forward, to a checkpoint of this game, and touches only what differs.
    ///
    /// The result is that of a load, except that the frames which follow do not repeat the [`Cues`]
    /// that they emitted the first time, and start from the [facts](crate::Setup::add_fact) that
    /// were known then.
    ///
    /// # Errors
    /// If a `restored` hook fails, or a value does not load again. The game is then untouched.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result {
        let Checkpoint { frame, input, loads, world: state, facts } = checkpoint;
        let (reached, known) = (self.world.time().frame(), self.hooks.outside.known(&self.world));
        let changed = self.hooks.outside.change(&mut self.world, facts);
        let restored = changed.and_then(|()| {
            self.put_in_place(input, loads, "the game was rewound", |world, hooks, reinstall| {
                world.rewind_with(state, &|work| hooks.nest_serde_scopes(work), reinstall)
            })
        });
        if restored.is_err()
            && let Err(error) = self.hooks.outside.change(&mut self.world, &known)
        {
            self.report(&error);
        }
        restored.map_err(|cause| cause.context(format_args!("cannot rewind to frame {frame}")))?;
        self.world.resource_or_default::<Cues>().rewind(*frame);
        self.hooks.outside.refresh_after(reached);
        Ok(())
    }

    /// The objects, components, resources and fields in which two checkpoints differ. They may be of
    /// two runs of this game. Held input and background loads come last, as resources.
    ///
    /// # Errors
    /// If either holds a type that this game has not registered.
    pub fn differences(&self, left: &Checkpoint, right: &Checkpoint) -> Result<Vec<Difference>> {
        let mut found =
            self.with_scope(|scope| self.world.differences_with(&left.world, &right.world, scope))?;
        let resource = |name: &str| Holder::Resource(name.to_owned());
        found.extend(Difference::between(resource("playhouse.Input"), &left.input, &right.input)?);
        found.extend(Difference::between(resource("playhouse.Loads"), &left.loads, &right.loads)?);
        Ok(found)
    }

    /// What the world has now that a save would not bring back, the engine's own caches included.
    ///
    /// # Errors
    /// If a saved component does not load again.
    pub fn unsaved(&self) -> Result<Vec<Unsaved>> {
        self.with_scope(|scope| self.world.unsaved(scope))
    }

    /// Gives `work` what must surround the serde work on each single value.
    fn with_scope<T>(&self, work: impl FnOnce(SerdeScope<'_>) -> T) -> T {
        self.assets.resolving(|| work(&|work| self.hooks.nest_serde_scopes(work)))
    }
}
