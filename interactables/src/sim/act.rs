//! Whether an interaction can be used, and using it.

use playhouse_math::Vec3;

use super::{Interactables, Key};
use crate::error::Result;
use crate::handle::Listed;
use crate::*;

/// What came of an interaction, beyond its events.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was done.
    Done,
    /// The actor took this stack.
    Took(ItemStack),
    /// The actor read this text.
    Read(String),
    /// The actor sat or lay down here.
    Sat(SeatView),
    /// The actor got up, and stands here.
    Stood(Vec3),
    /// The actor stepped up to this keypad: show its keys, and pass them to
    /// [`press_key`](Interactables::press_key).
    Keypad(MemberHandle<KeypadSpec>),
}

impl Interactables {
    /// The player uses an interaction, such as `"fridge:part.door"`.
    ///
    /// # Errors
    /// It is [refused](InteractError::Refused), with the reason, if it is not available.
    pub fn act(&mut self, interaction: impl MemberKey<InteractionSpec>) -> Result<Outcome> {
        self.act_with(interaction, Self::PLAYER, &())
    }

    /// [`act`](Self::act) for any actor, with a host that may refuse.
    pub fn act_with(
        &mut self,
        interaction: impl MemberKey<InteractionSpec>,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Result<Outcome> {
        let key = self.key(interaction)?;
        if let Some(reason) = self.why_not(key, actor, host) {
            return Err(self.refuse_use(key, reason, actor, host));
        }
        if self.has_version_2() || self.shared.puzzle.reports_uses {
            let (object, interaction) = self.ids::<InteractionSpec>(key);
            self.events.push(InteractEvent::Used { object, interaction, actor: actor.to_owned() });
            self.happen(Moment::Used, self.path::<InteractionSpec>(key), actor);
            self.use_keys(key, actor, host);
        }
        let outcome = self.do_action(key, actor, host);
        self.run_rules(actor, host);
        outcome
    }

    /// Raises [`Used`](InteractEvent::Used) from now on, as any pack or spec of version 2 would.
    pub fn report_uses(&mut self) {
        self.shared.puzzle.reports_uses = true;
    }

    fn do_action(
        &mut self,
        interaction: Key,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Result<Outcome> {
        let key = self.subject(interaction);
        match self.spec::<InteractionSpec>(interaction).action.clone() {
            ActionSpec::Take { slot, .. } => {
                return self.pick_up(key, slot, actor, host).map(Outcome::Took);
            }
            ActionSpec::Read { slot, .. } => {
                return self.read_slot(key, slot, actor).map(Outcome::Read);
            }
            ActionSpec::Sit { .. } if self.sitter(key).is_some() => {
                return Ok(self.stand(actor).map_or(Outcome::Done, Outcome::Stood));
            }
            ActionSpec::Sit { .. } => return self.take_seat(key, actor).map(Outcome::Sat),
            ActionSpec::UseKeypad { .. } => {
                return Ok(Outcome::Keypad(self.objects[key].member_handle(key)));
            }
            ActionSpec::PressKey { key: pressed, .. } => {
                let pressed = pressed.filter(|key| key != KeypadSpec::CLEAR);
                self.type_key(key, pressed.and_then(|key| key.chars().next()), actor);
            }
            ActionSpec::Emit { signal } => self.signal(&signal, actor),
            ActionSpec::TogglePart { .. } => self.flip_part(key)?,
            ActionSpec::OpenContainer { .. } => self.open_container(key)?,
            ActionSpec::ToggleDevice { .. } => self.switch_devices([key], !self.device(key).on),
            ActionSpec::CycleDevice { .. } => {
                self.tune(
                    key,
                    (self.device(key).channel + 1) % self.spec::<DeviceSpec>(key).channels,
                );
            }
            ActionSpec::ToggleSwitch { .. } => self.flip_switch(key, !self.switch_is_on(key)),
            ActionSpec::ToggleBreaker { circuit, .. } => {
                self.set_breaker(&circuit, !self.breaker(&circuit))
            }
            ActionSpec::ToggleFixture { .. } => {
                let flush = self.spec::<FixtureSpec>(key).kind == FixtureKind::Flush;
                self.turn_fixture(key, flush || !self.fixture(key).on);
            }
            ActionSpec::ToggleBurner { .. } => self.turn_burner(key, !self.burner(key).on)?,
            ActionSpec::Ignite { .. } => self.light_burner(key)?,
            ActionSpec::ToggleFuel { .. } => {
                self.valve(key).map_or(Ok(()), |valve| self.flip_part(valve))?
            }
        }
        Ok(Outcome::Done)
    }

    /// The error for a refusal, having queued its message if it has one.
    pub(super) fn refuse<M: Listed>(&mut self, key: Key, reason: Refusal) -> InteractError {
        match reason {
            Refusal::Locked => self.say(InteractMessage::Locked),
            Refusal::NoPower => self.say(InteractMessage::NoPower),
            Refusal::Empty => self.say(InteractMessage::Empty),
            Refusal::Unmet => self.say(InteractMessage::Said(reason.key().to_owned())),
            Refusal::Full => self.say(InteractMessage::Full),
            _ => {}
        }
        self.refused::<M>(key, reason)
    }

    /// The member that an interaction acts on. A breaker or a signal has none, and gets the
    /// interaction.
    pub(crate) fn subject(&self, interaction: Key) -> Key {
        use ActionKind::*;
        let (object, action) =
            (&self.objects[interaction], &self.spec::<InteractionSpec>(interaction).action);
        let find = match action.kind() {
            ToggleBreaker | Emit => return interaction,
            UseKeypad | PressKey => PlacedObject::find::<KeypadSpec>,
            TogglePart => PlacedObject::find::<PartSpec>,
            OpenContainer | Take | Read => PlacedObject::find::<ContainerSpec>,
            ToggleDevice | CycleDevice => PlacedObject::find::<DeviceSpec>,
            ToggleSwitch => PlacedObject::find::<SwitchSpec>,
            ToggleFixture => PlacedObject::find::<FixtureSpec>,
            ToggleBurner | Ignite => PlacedObject::find::<BurnerSpec>,
            ToggleFuel => PlacedObject::find::<FuelSpec>,
            Sit => PlacedObject::find::<SeatSpec>,
        };
        find(object, action.subject()).expect("the spec has been checked")
    }

    pub(crate) fn why_not(
        &self,
        key: Key,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Option<Refusal> {
        let (object, spec) = (&self.objects[key], self.spec::<InteractionSpec>(key));
        let is_shut = |gate: &PartGate| {
            let owner = gate.object.as_ref().map_or(Some(object), |id| self.objects.by_id(id));
            // A door that is no longer there hides nothing.
            owner
                .and_then(|o| o.find::<PartSpec>(&gate.part))
                .is_some_and(|part| !self.part(part).is_open())
        };
        let subject = self.subject(key);
        let gated =
            self.handled_part(subject, &spec.action).is_some_and(|part| self.is_gated(part));
        if gated || spec.requires.as_ref().is_some_and(is_shut) {
            return Some(Refusal::RequiresOpen);
        }
        let of_state = match &spec.action {
            ActionSpec::Take { slot, .. } | ActionSpec::Read { slot, .. } => {
                self.chosen(subject, *slot, spec.action.kind()).err()
            }
            ActionSpec::CycleDevice { .. } if !self.device(subject).on => {
                Some(Refusal::TurnOnFirst)
            }
            ActionSpec::CycleDevice { .. } if !self.device(subject).running => {
                Some(Refusal::NoPower)
            }
            ActionSpec::ToggleBurner { .. } => self.why_not_turn_on(subject),
            ActionSpec::Ignite { .. } => self.why_not_ignite(subject),
            ActionSpec::Sit { .. } => {
                self.sitter(subject).filter(|&s| s != actor).map(|_| Refusal::Occupied)
            }
            _ => None,
        };
        let request = UseRequest {
            object: &object.id,
            handle: object.handle,
            interaction: &spec.id,
            action: &spec.action,
            actor,
        };
        of_state
            .or_else(|| Some(self.barrier(key, actor, host)?.reason))
            .or_else(|| (!host.can_interact(&request)).then_some(Refusal::Locked))
    }

    /// The part that a hand moves to do an action.
    pub(crate) fn handled_part(&self, subject: Key, action: &ActionSpec) -> Option<Key> {
        self.objects[subject].named::<PartSpec>(match action {
            ActionSpec::TogglePart { .. } => return Some(subject),
            ActionSpec::OpenContainer { .. } => &self.spec::<ContainerSpec>(subject).access,
            ActionSpec::ToggleDevice { .. } => &self.spec::<DeviceSpec>(subject).part,
            ActionSpec::ToggleSwitch { .. } => &self.spec::<SwitchSpec>(subject).part,
            ActionSpec::ToggleBreaker { part, .. } => part,
            ActionSpec::ToggleFixture { .. } => &self.spec::<FixtureSpec>(subject).part,
            ActionSpec::ToggleBurner { .. } => &self.spec::<BurnerSpec>(subject).part,
            ActionSpec::ToggleFuel { .. } => &self.spec::<FuelSpec>(subject).valve,
            _ => return None,
        })
    }
}
