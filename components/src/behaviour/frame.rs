//! The steps of a frame.

use std::any::TypeId;

use super::Origin;
use super::events::{AnyEvent, FixedTick, Tick};
use super::handlers::Owner;
use super::tick_order::{CLOSURES, Turn};
use crate::storage::ComponentId;
use crate::{Error, Result, Stage, World};

#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Frame,
    Fixed,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    has_ticked: bool,
    /// Closures from this serial on were installed during the frame.
    first_new_closure: u64,
}

pub(crate) fn check_dt(dt: f32) -> Result {
    if dt.is_finite() && dt >= 0.0 {
        return Ok(());
    }
    Err(crate::WorldErrorKind::InvalidTime
        .error(format_args!("a step cannot last {dt} seconds; pass a finite number, zero or more")))
}

impl World {
    /// Runs one whole frame of `dt` seconds: [`tick`](Self::tick), the systems of
    /// [`Stage::UPDATE`], and [`end_frame`](Self::end_frame).
    ///
    /// This and its parts run everything even if something fails, and then return the first error,
    /// with the rest among its [`others`](Error::others).
    pub fn step(&mut self, dt: f32) -> Result {
        self.at_rest("run a frame")?;
        check_dt(dt)?;
        let results = [self.tick(dt), self.run_stage(Stage::UPDATE, dt), self.end_frame()];
        results.into_iter().filter_map(Result::err).reduce(Error::and).map_or(Ok(()), Err)
    }

    /// Starts a frame: what is spawned from now on first ticks in the next. The first tick or stage
    /// after [`end_frame`](Self::end_frame) does this if you have not.
    pub fn begin_frame(&mut self) -> Result {
        self.at_rest("begin a frame")?;
        self.update_tick_order();
        self.handlers.vacancies.clear();
        self.calls.frame =
            Some(Frame { has_ticked: false, first_new_closure: self.handlers.next_serial });
        Ok(())
    }

    /// Runs the tick hooks and closures of every active entity, then the world's.
    ///
    /// Roots go in spawn order. Each entity's components go in the order they were added, then its
    /// closures, its attachments and its children.
    pub fn tick(&mut self, dt: f32) -> Result {
        self.pass(Phase::Frame, dt, &Tick(dt))
    }

    /// Runs the fixed tick hooks and closures, in the same order as [`tick`](Self::tick).
    pub fn fixed_tick(&mut self, dt: f32) -> Result {
        self.pass(Phase::Fixed, dt, &FixedTick(dt))
    }

    /// Ends a frame: purges what was deleted in the one before, and tidies the storage.
    ///
    /// An error is a panic in the `Drop` of what was purged, or of a closure that was dropped
    /// outside any hook by a call that returns no `Result`, such as [`cancel`](Self::cancel).
    pub fn end_frame(&mut self) -> Result {
        self.at_rest("end a frame")?;
        self.calls.frame = None;
        self.purge_deleted();
        let now = self.now();
        for id in self.state.stores.ids() {
            let store = &mut self.state.stores[id];
            store.tidy();
            if *store.history_wanted.get_mut() {
                store.track(now);
            }
        }
        self.review_match_lists();
        self.forget_seen_removals();
        self.shapes.collect(self.state.slots.shapes_mut(), &self.registry);
        self.calls.failures_since(0)
    }

    fn pass(&mut self, phase: Phase, dt: f32, event: &dyn AnyEvent) -> Result {
        self.at_rest("tick")?;
        check_dt(dt)?;
        if self.calls.frame.is_none_or(|frame| frame.has_ticked) {
            self.begin_frame()?;
        }
        let Some(frame) = &mut self.calls.frame else { return Ok(()) };
        frame.has_ticked = matches!(phase, Phase::Frame);
        let newest = frame.first_new_closure;
        let list = std::mem::take(&mut self.state.tick_order.lists[phase as usize]);
        let result = self.reporting(|world| {
            world.take_turns(&list.turns, phase, dt, |world, turn| {
                world.run_closures(Owner::Entity(turn.entity), Some(turn.entity), event, newest);
            });
            if !world.state.game_paused {
                world.run_closures(Owner::World, None, event, newest);
            }
        });
        self.state.tick_order.lists[phase as usize] = list;
        result
    }

    fn take_turns(
        &mut self,
        mut turns: &[Turn],
        phase: Phase,
        dt: f32,
        closures: impl Fn(&mut Self, Turn),
    ) {
        if turns.is_empty() {
            return;
        }
        // The hooks are held here, since one of them may replace itself.
        let mut tickers = std::mem::take(&mut self.calls.tickers);
        let ticker = |id: ComponentId| self.registry[id].hooks.ticks[phase as usize].clone();
        tickers.extend(self.state.stores.ids().map(ticker));
        while let Some(&turn) = turns.first() {
            self.calls.attention = false;
            let scope = self.enter(Origin::Loose);
            let taken = match tickers.get(turn.id.at()) {
                Some(Some(ticker)) if self.has_ticker(turn.id, phase) => {
                    ticker(self, turns, phase, dt)
                }
                _ if turn.id == CLOSURES && self.takes_turn(turn) => {
                    closures(self, turn);
                    1
                }
                _ => 1,
            };
            self.leave(scope);
            turns = &turns[taken..];
        }
        tickers.clear();
        self.calls.tickers = tickers;
    }

    pub(super) fn takes_turn(&mut self, Turn { entity, id }: Turn) -> bool {
        if !self.is_alive(entity) {
            self.state.tick_order.wasted += 1;
            return false;
        }
        self.state.slots[entity.index()].flags.is_active(self.state.game_paused)
            && !self.state.is_switched_off(entity.index(), id)
    }

    #[inline]
    pub(super) fn has_ticker(&self, id: ComponentId, phase: Phase) -> bool {
        self.registry[id].hooks.ticks[phase as usize].is_some()
    }

    /// Called by a tick that a type left out of its `Hooks`, so that it is never called again.
    #[cold]
    pub(crate) fn retire_default_tick(&mut self, component: TypeId, phase: Phase) {
        if let Some(id) = self.state.stores.find(component)
            && std::mem::take(&mut self.registry[id].hooks.ticks_from_trait[phase as usize])
        {
            self.registry[id].hooks.ticks[phase as usize] = None;
            self.type_changed(id);
            self.calls.attention = true;
        }
    }
}
