//! The loop around one type's tick hook.

use std::sync::Arc;

use super::Phase;
use super::tick_order::Turn;
use crate::storage::{Lent, StoreKey};
use crate::world::Flags;
use crate::{Actor, Component, Error, Result, World};

/// Takes the leading turns that belong to one type, and returns how many it got through.
pub(crate) type Ticker = Arc<dyn Fn(&mut World, &[Turn], Phase, f32) -> usize + Send + Sync>;

/// Why a stretch of ordinary turns has ended at one.
enum Stop<T> {
    /// It is another type's, or there are no more.
    Done,
    /// Its entity has some component switched off.
    Doubtful,
    /// Its hook failed, left work waiting, changed its store's rows or may have changed refs.
    Eventful(Lent<T>, Result),
}

/// Compiles the loop around a tick hook, so that a run of one type costs no dynamic calls.
pub(crate) fn ticker<T: Component>(
    hook: impl Fn(&mut T, &mut Actor, f32) -> Result + Send + Sync + 'static,
) -> Ticker {
    Arc::new(move |world, turns, phase, dt| {
        let Some(key) = world.state.stores.key::<T>(turns[0].id) else { return turns.len() };
        let (mut done, mut cleared) = (0, usize::MAX);
        loop {
            let (at, stop) = ordinary_turns(world, key, turns, (done, cleared), &hook, dt);
            done = at + 1;
            match stop {
                Stop::Done => return at,
                Stop::Doubtful if world.takes_turn(turns[at]) => (done, cleared) = (at, at),
                Stop::Doubtful => {}
                Stop::Eventful(lent, result) => {
                    let failed = result.is_err();
                    world.close_turn(turns[at], phase, lent, result);
                    if failed || !T::HOLDS_REFS || world.calls.attention {
                        return done;
                    }
                }
            }
        }
    })
}

/// Takes turns from `first` on until one needs more than its hook, and says which. The turn `cleared`
/// is known not to be switched off.
///
/// Only the hook is given the world, so the compiler can keep what a simple one leaves alone in
/// registers. It can know that only of a function of its own.
#[inline(never)]
fn ordinary_turns<T: Component>(
    world: &mut World,
    key: StoreKey<T>,
    turns: &[Turn],
    (first, cleared): (usize, usize),
    hook: &impl Fn(&mut T, &mut Actor, f32) -> Result,
    dt: f32,
) -> (usize, Stop<T>) {
    // Pausing the game calls for attention, which ends this loop.
    let game_paused = world.state.game_paused;
    let needed = if game_paused { Flags::TICKS_WHILE_PAUSED.effective() } else { Flags(0) };
    let telling = (Flags::PAUSED | Flags::DISABLED).effective() | Flags::HAS_DISABLED | needed;
    for (at, &Turn { entity, id }) in (first..turns.len()).zip(&turns[first..]) {
        if id != key.id() {
            return (at, Stop::Done);
        }
        let state = &mut world.state;
        if !state.slots.is_alive(entity) {
            std::hint::cold_path();
            state.tick_order.wasted += 1;
            continue;
        }
        let flags = state.slots[entity.index()].flags;
        if flags.0 & telling.0 != needed.0 {
            std::hint::cold_path();
            if !flags.is_active(game_paused) {
                continue;
            }
            if flags.any(Flags::HAS_DISABLED) && at != cleared {
                return (at, Stop::Doubtful);
            }
        }
        let Some(store) = state.stores.open(key) else { break };
        let Some(mut lent) = store.lend_alone(entity.index()) else { continue };
        let result = Error::catch(|| hook(&mut lent.value, &mut Actor::new(world, entity), dt));
        if T::HOLDS_REFS || result.is_err() || world.calls.attention {
            return (at, Stop::Eventful(lent, result));
        }
        // A hook may have swapped its whole world for another.
        let Some(store) = world.state.stores.open(key) else { break };
        if let Some(lent) = store.give_back_simply(lent) {
            return (at, Stop::Eventful(lent, Ok(())));
        }
        if store.history.is_some() {
            std::hint::cold_path();
            store.touch(entity.index(), *world.clock.get_mut());
        }
    }
    (turns.len(), Stop::Done)
}

impl World {
    /// Ends a turn that needs more than putting its component back.
    #[inline(never)]
    fn close_turn<T: Component>(
        &mut self,
        turn: Turn,
        phase: Phase,
        lent: Lent<T>,
        result: Result,
    ) {
        if let Err(error) = result {
            self.hook_failed(turn.entity, turn.id, ["tick", "fixed_tick"][phase as usize], error);
        }
        // A hook that turned out to be the trait's default has changed nothing.
        self.check_in(turn.entity, turn.id, lent, self.has_ticker(turn.id, phase));
    }
}
