//! Hiding, pausing and disabling.

use super::{Flags, State};
use crate::schema::Named;
use crate::storage::ComponentId;
use crate::{Component, Entity, Result, World};

impl State {
    /// Works out the effective switches from `root` down, as far as they change.
    pub(crate) fn spread_switches(&mut self, root: u32, now: u64) {
        let mut next = Some(root);
        while let Some(index) = next {
            let above = self.tree.parent(index).map_or(Flags(0), |parent| self.slots[parent].flags);
            let before = self.slots[index].flags;
            if before.under(above) == before {
                next = self.tree.after_subtree(index, root);
            } else {
                self.slots[index].flags = before.under(above);
                self.switched.set(index, now);
                next = self.tree.after(index, root);
            }
        }
    }

    #[inline]
    pub(crate) fn is_switched_off(&self, index: u32, id: ComponentId) -> bool {
        self.slots[index].flags.any(Flags::HAS_DISABLED) && self.disabled.contains(&(index, id))
    }
}

impl World {
    fn switch(&mut self, entity: Entity, flag: Flags, on: bool) -> Result {
        let (index, now) = (self.alive(entity)?, self.now());
        self.state.slots[index].flags.set(flag, on);
        self.state.spread_switches(index, now);
        self.state.note_edit(index);
        Ok(())
    }

    #[inline]
    fn flag(&self, entity: Entity, flag: Flags) -> Option<bool> {
        let slots = &self.state.slots;
        slots.is_readable(entity).then(|| slots[entity.index()].flags.any(flag))
    }

    /// Hides or shows an entity and all under it. A hidden entity still ticks.
    pub fn set_hidden(&mut self, entity: Entity, hidden: bool) -> Result {
        self.switch(entity, Flags::HIDDEN, hidden)
    }

    /// Stops or resumes the ticks of an entity and all under it. A paused entity is still shown.
    pub fn set_paused(&mut self, entity: Entity, paused: bool) -> Result {
        self.switch(entity, Flags::PAUSED, paused)
    }

    /// Switches an entity, usually an attachment, and all under it on or off. One that is off
    /// neither ticks nor is shown.
    pub fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Result {
        self.switch(entity, Flags::DISABLED, !enabled)
    }

    /// Lets an entity and all under it tick while the [game is paused](Self::set_game_paused).
    pub fn set_ticks_while_paused(&mut self, entity: Entity, ticks: bool) -> Result {
        self.switch(entity, Flags::TICKS_WHILE_PAUSED, ticks)
    }

    /// What [`set_hidden`](Self::set_hidden) last said of this entity itself.
    pub fn hidden(&self, entity: Entity) -> bool {
        self.flag(entity, Flags::HIDDEN) == Some(true)
    }

    /// What [`set_paused`](Self::set_paused) last said of this entity itself.
    pub fn paused(&self, entity: Entity) -> bool {
        self.flag(entity, Flags::PAUSED) == Some(true)
    }

    /// What [`set_enabled`](Self::set_enabled) last said of this entity itself.
    pub fn enabled(&self, entity: Entity) -> bool {
        self.flag(entity, Flags::DISABLED) == Some(false)
    }

    /// Whether the entity exists, and neither it nor an ancestor or owner is hidden or disabled.
    #[inline]
    pub fn is_shown(&self, entity: Entity) -> bool {
        self.flag(entity, (Flags::HIDDEN | Flags::DISABLED).effective()) == Some(false)
    }

    /// Whether the entity, an ancestor or its owner is paused. The game's pause is not counted.
    #[inline]
    pub fn is_paused(&self, entity: Entity) -> bool {
        self.flag(entity, Flags::PAUSED.effective()) == Some(true)
    }

    /// Whether the entity exists, and neither it nor an ancestor or owner is disabled.
    #[inline]
    pub fn is_enabled(&self, entity: Entity) -> bool {
        self.flag(entity, Flags::DISABLED.effective()) == Some(false)
    }

    /// Whether the entity ticks: it is alive, enabled and not paused, and the game's pause spares it.
    #[inline]
    pub fn is_active(&self, entity: Entity) -> bool {
        self.is_alive(entity)
            && self.state.slots[entity.index()].flags.is_active(self.state.game_paused)
    }

    /// Pauses or resumes the game. While it is paused, only the entities and systems marked for
    /// that run.
    pub fn set_game_paused(&mut self, paused: bool) {
        self.state.game_paused = paused;
        self.calls.attention = true;
    }

    /// Whether the game is paused.
    pub fn is_game_paused(&self) -> bool {
        self.state.game_paused
    }

    /// Switches one component on or off. One that is off skips its ticks, and still gets events.
    pub fn set_component_enabled<T: Component>(&mut self, entity: Entity, enabled: bool) -> Result {
        let (index, now) = (self.alive(entity)?, self.now());
        let id = self.state.stores.id::<T>().filter(|_| self.has::<T>(entity));
        let key = (index, id.ok_or_else(|| self.unreachable(entity, Named::of::<T>()))?);
        let state = &mut self.state;
        if if enabled { state.disabled.remove(&key) } else { state.disabled.insert(key) } {
            state.slots[index].flags.set(Flags::HAS_DISABLED, true);
            state.switched.set(index, now);
        }
        Ok(())
    }

    /// Whether the entity [is enabled](Self::is_enabled) and has a `T` that is switched on.
    #[inline]
    pub fn is_component_enabled<T: Component>(&self, entity: Entity) -> bool {
        self.is_enabled(entity)
            && self.state.stores.id::<T>().is_some_and(|id| {
                self.state.stores[id].contains(entity.index())
                    && !self.state.is_switched_off(entity.index(), id)
            })
    }
}
