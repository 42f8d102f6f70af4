//! Entering codes.

use super::{Interactables, Key};
use crate::error::Result;
use crate::*;

impl Interactables {
    /// The keys that have been pressed since the last code was judged.
    pub fn keypad_entry(&self, keypad: impl MemberKey<KeypadSpec>) -> Result<&str> {
        let key = self.key(keypad)?;
        Ok(&self.state(key).keypads[key.index()])
    }

    /// Empties a keypad's entry.
    pub fn clear_keypad(&mut self, keypad: impl MemberKey<KeypadSpec>) -> Result {
        let key = self.key(keypad)?;
        self.edit(key).keypads[key.index()].clear();
        Ok(())
    }

    /// An actor presses one key. Once the entry is as long as the code it is judged and emptied,
    /// and this returns whether it was right.
    ///
    /// # Errors
    /// It is [refused](InteractError::Refused) if the actor could not use the keypad.
    pub fn press_key(
        &mut self,
        keypad: impl MemberKey<KeypadSpec>,
        key: char,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Result<Option<bool>> {
        let keypad = self.key(keypad)?;
        self.admit_to_keypad(keypad, actor, host)?;
        let verdict = self.type_key(keypad, Some(key), actor);
        self.run_rules(actor, host);
        Ok(verdict)
    }

    /// An actor enters a whole code, in place of any entry. Returns whether it was right.
    ///
    /// # Errors
    /// As for [`press_key`](Self::press_key).
    pub fn enter_code(
        &mut self,
        keypad: impl MemberKey<KeypadSpec>,
        code: &str,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Result<bool> {
        let keypad = self.key(keypad)?;
        self.admit_to_keypad(keypad, actor, host)?;
        let accepted = self.judge_code(keypad, code, actor);
        self.run_rules(actor, host);
        Ok(accepted)
    }

    /// The keypad that an interaction is for.
    pub(crate) fn keypad_of(&self, interaction: Key) -> Option<Key> {
        let kind = self.spec::<InteractionSpec>(interaction).action.kind();
        matches!(kind, ActionKind::UseKeypad | ActionKind::PressKey)
            .then(|| self.subject(interaction))
    }

    /// The interactions of a keypad. A blueprint gives each at least one.
    pub(crate) fn keypad_interactions(&self, keypad: Key) -> impl Iterator<Item = Key> {
        let all = self.objects[keypad].each::<InteractionSpec>().map(|(key, _)| key);
        all.filter(move |&key| self.keypad_of(key) == Some(keypad))
    }

    /// An actor may type where it could use one of the keypad's interactions.
    fn admit_to_keypad(&mut self, keypad: Key, actor: &str, host: &(impl Host + ?Sized)) -> Result {
        let tried =
            self.keypad_interactions(keypad).map(|key| (key, self.why_not(key, actor, host)));
        match tried.min_by_key(|(_, refusal)| refusal.is_some()) {
            Some((key, Some(reason))) => Err(self.refuse_use(key, reason, actor, host)),
            _ => Ok(()),
        }
    }

    /// Adds a key to the entry, or without one empties it.
    pub(super) fn type_key(&mut self, keypad: Key, key: Option<char>, actor: &str) -> Option<bool> {
        self.sound::<KeypadSpec>(keypad, |sounds| &sounds.press);
        let length = self.spec::<KeypadSpec>(keypad).code.chars().count();
        let entry = &mut self.edit(keypad).keypads[keypad.index()];
        match key {
            Some(key) => entry.push(key),
            None => entry.clear(),
        }
        let whole = (entry.chars().count() >= length).then(|| entry.clone())?;
        Some(self.judge_code(keypad, &whole, actor))
    }

    fn judge_code(&mut self, key: Key, code: &str, actor: &str) -> bool {
        self.edit(key).keypads[key.index()].clear();
        let blueprint = self.objects[key].blueprint.clone();
        let spec = &blueprint.derived.keypads[key.index()];
        let (accepted, (object, keypad)) = (spec.code == code, self.ids::<KeypadSpec>(key));
        self.events.push(InteractEvent::Keypad {
            object,
            keypad,
            actor: actor.to_owned(),
            accepted,
        });
        let moment = if accepted { Moment::Accepted } else { Moment::Rejected };
        self.happen(moment, self.path::<KeypadSpec>(key), actor);
        if !accepted {
            self.sound::<KeypadSpec>(key, |sounds| &sounds.reject);
            self.say(InteractMessage::Said("wrong_code".to_owned()));
            return false;
        }
        self.sound::<KeypadSpec>(key, |sounds| &sounds.accept);
        for link in &spec.unlocks {
            if let Some(part) = self.follow::<PartSpec>(key, link) {
                self.turn_lock(part, false);
            }
        }
        if let Some(flag) = &spec.sets {
            self.set_flag(flag, true);
        }
        true
    }
}
