//! Locks and conditions: what keeps an actor from using something, and opening under those rules.

use std::collections::BTreeSet;

use super::{Interactables, Key};
use crate::error::Result;
use crate::*;

/// A lock or a condition that refuses an actor.
pub(super) struct Barrier<'a> {
    pub reason: Refusal,
    /// The pack's own words for it.
    pub message: Option<&'a str>,
}

impl Interactables {
    /// Whether a part has a lock that is locked.
    pub fn is_locked(&self, part: impl MemberKey<PartSpec>) -> Result<bool> {
        Ok(self.part(self.key(part)?).is_locked())
    }

    /// Locks or unlocks a part, with no key. One that is open stays so, and can be closed.
    ///
    /// # Errors
    /// Its spec has no `lock`.
    pub fn set_locked(&mut self, part: impl MemberKey<PartSpec>, locked: bool) -> Result {
        let key = self.key(part)?;
        if self.part(key).latch.locked.is_none() {
            let advice = "the part has none; give its spec a `lock`".to_owned();
            return Err(InteractError::NotFound {
                kind: "lock",
                id: self.path::<PartSpec>(key),
                advice,
            });
        }
        self.turn_lock(key, locked);
        Ok(())
    }

    /// The part that an interaction opens and closes for its own sake.
    pub(crate) fn flipped_part(&self, interaction: Key) -> Option<Key> {
        use ActionKind::{OpenContainer, ToggleFuel, TogglePart};
        let action = &self.spec::<InteractionSpec>(interaction).action;
        let flips = matches!(action.kind(), TogglePart | OpenContainer | ToggleFuel);
        self.handled_part(self.subject(interaction), action).filter(|_| flips)
    }

    /// The pack's message for a refusal, if it gives one.
    fn own_words(
        &self,
        interaction: Key,
        reason: Refusal,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Option<&str> {
        self.barrier(interaction, actor, host).filter(|barrier| barrier.reason == reason)?.message
    }

    /// The error for a refused use, having queued its message and its sound.
    pub(super) fn refuse_use(
        &mut self,
        interaction: Key,
        reason: Refusal,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> InteractError {
        let action = &self.spec::<InteractionSpec>(interaction).action;
        let barred = matches!(reason, Refusal::Locked | Refusal::Unmet);
        if let Some(part) = self.handled_part(self.subject(interaction), action).filter(|_| barred)
        {
            self.sound::<PartSpec>(part, |sounds| &sounds.locked);
        }
        let Some(words) = self.own_words(interaction, reason, actor, host) else {
            return self.refuse::<InteractionSpec>(interaction, reason);
        };
        self.say(InteractMessage::Said(words.to_owned()));
        self.refused::<InteractionSpec>(interaction, reason)
    }

    /// The conditions of an interaction itself, whatever part it moves.
    pub(crate) fn own_conditions(&self, interaction: Key) -> impl Iterator<Item = &Condition> {
        let spec = self.spec::<InteractionSpec>(interaction);
        let of_keypad = self
            .keypad_of(interaction)
            .and_then(|key| self.spec::<KeypadSpec>(key).condition.as_ref());
        let by_id = self.objects[interaction].spec().conditions.get(&spec.id);
        spec.condition.iter().chain(by_id).chain(of_keypad)
    }

    /// The parts whose locks and conditions an interaction must get past. Nothing keeps a part
    /// from being closed, but a knob or a rocker is held both ways.
    fn guarded_parts(&self, interaction: Key) -> impl Iterator<Item = Key> {
        let action = &self.spec::<InteractionSpec>(interaction).action;
        let closes = self.flipped_part(interaction).is_some_and(|part| self.part(part).is_out());
        let part = self.handled_part(self.subject(interaction), action).filter(|_| !closes);
        part.into_iter().flat_map(|part| self.group_of(part))
    }

    fn locked_lock(&self, part: Key) -> Option<&LockSpec> {
        self.spec::<PartSpec>(part).lock.as_ref().filter(|_| self.part(part).is_locked())
    }

    pub(super) fn barrier(
        &self,
        interaction: Key,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Option<Barrier<'_>> {
        if !self.objects[interaction].blueprint.needs_version_2 {
            return None;
        }
        let parts = || self.guarded_parts(interaction);
        let of_parts = parts().filter_map(|part| self.spec::<PartSpec>(part).condition.as_ref());
        let mut conditions = self.own_conditions(interaction).chain(of_parts);
        if let Some(failed) =
            conditions.find(|it| !self.holds_in(Some(interaction), it, actor, host))
        {
            let message = self.excuse(interaction, failed, actor, host);
            return Some(Barrier { reason: Refusal::Unmet, message });
        }
        let has = |key| self.passes(None, Test::Holds(key, 1), actor, host);
        let mut locks = parts().filter_map(|part| self.locked_lock(part));
        let lock = locks.find(|lock| !lock.key.as_deref().is_some_and(has))?;
        Some(Barrier { reason: Refusal::Locked, message: lock.message.as_deref() })
    }

    /// Whether a lock or a condition holds a part against a push, which has no actor and no key.
    pub(super) fn is_barred(&self, part: Key) -> bool {
        self.group_of(part).any(|part| {
            let condition = self.spec::<PartSpec>(part).condition.as_ref();
            self.part(part).is_locked()
                || condition.is_some_and(|it| !self.holds_in(Some(part), it, "", &()))
        })
    }

    /// Turns the keys of a use that has been allowed. Leaves that share a key use up only one.
    pub(super) fn use_keys(&mut self, interaction: Key, actor: &str, host: &(impl Host + ?Sized)) {
        let mut spent = BTreeSet::new();
        for part in self.guarded_parts(interaction).collect::<Vec<_>>() {
            spent.extend(
                self.locked_lock(part)
                    .filter(|lock| lock.consume)
                    .and_then(|lock| lock.key.clone()),
            );
            self.turn_lock(part, false);
        }
        for key in spent {
            self.take_item(actor, &key, 1, host);
        }
    }

    /// Does nothing to a part without a lock.
    pub(super) fn turn_lock(&mut self, key: Key, locked: bool) {
        if self.part(key).latch.locked == Some(!locked) {
            self.edit(key).parts[key.index()].latch.locked = Some(locked);
            let (object, part) = self.ids::<PartSpec>(key);
            self.events.push(InteractEvent::Lock { object, part, locked });
            if !locked {
                self.sound::<PartSpec>(key, |sounds| &sounds.unlock);
            }
        }
    }
}
