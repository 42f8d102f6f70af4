//! Interactions as the player is told of them.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use super::wording::{Phrase, is_key, literal};
use super::{Interactables, Key};
use crate::error::Result;
use crate::*;

/// An interaction as it stands now, worded in the present locale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interaction {
    /// What to pass to [`Interactables::act`].
    pub handle: MemberHandle<InteractionSpec>,
    /// Its id in the whole simulation, such as `fridge:part.door`.
    pub id: String,
    /// What it does.
    pub kind: ActionKind,
    /// Where it is in the world.
    pub position: Vec3,
    /// The `radius` of its spec.
    pub radius: f32,
    /// The prompt, such as "Open the fridge". It never names a key to press.
    pub label: String,
    /// The prompt's verb: "Open".
    pub verb: String,
    /// The prompt's noun: "the fridge".
    pub noun: String,
    /// Why it cannot be used, if it cannot.
    pub refusal: Option<Refusal>,
}

impl Interaction {
    /// The id of its object.
    pub fn object(&self) -> &str {
        self.id.split_once(':').map_or("", |(object, _)| object)
    }

    /// Whether it can be used.
    pub fn is_available(&self) -> bool {
        self.refusal.is_none()
    }
}

impl Interactables {
    /// Every interaction, available or not, as the player would find it.
    pub fn interactions(&self) -> impl Iterator<Item = Interaction> {
        self.interactions_with(Self::PLAYER, &())
    }

    /// [`interactions`](Self::interactions) for any actor, with a host that may lock them.
    pub fn interactions_with(
        &self,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> impl Iterator<Item = Interaction> {
        let keys = self.objects().flat_map(PlacedObject::each::<InteractionSpec>);
        keys.map(move |(key, _)| self.describe(key, actor, self.why_not(key, actor, host)))
    }

    /// One interaction, as the player would find it.
    pub fn interaction(&self, interaction: impl MemberKey<InteractionSpec>) -> Result<Interaction> {
        self.interaction_with(interaction, Self::PLAYER, &())
    }

    /// [`interaction`](Self::interaction) for any actor, with a host that may lock it.
    pub fn interaction_with(
        &self,
        interaction: impl MemberKey<InteractionSpec>,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Result<Interaction> {
        let key = self.key(interaction)?;
        Ok(self.describe(key, actor, self.why_not(key, actor, host)))
    }

    pub(super) fn describe(&self, key: Key, actor: &str, refusal: Option<Refusal>) -> Interaction {
        let (object, spec) = (&self.objects[key], self.spec::<InteractionSpec>(key));
        let subject = self.subject(key);
        let (state, default) = self.wording(subject, &spec.action, actor);
        let own = spec.label.iter().flat_map(|label| [[label, state].concat(), label.clone()]);
        let text_key = own.into_iter().find(|key| self.known_text(key).is_some());
        let is_new = object.blueprint.needs_version_2
            || self.is_from_version_2(object)
            || (object.pack().is_none() && self.has_version_2());
        let words = spec.label.as_deref().filter(|label| is_new && !is_key(label));
        let text_key =
            text_key.as_deref().or(words.map(|words| literal(words, state))).unwrap_or(default);

        let name = match &spec.action {
            ActionSpec::Take { slot, .. } | ActionSpec::Read { slot, .. } => {
                // An item that cannot be taken can still be seen, as it can be read.
                let seen = |action| self.chosen(subject, *slot, action).ok();
                match seen(spec.action.kind()).or_else(|| seen(ActionKind::Read)) {
                    Some((_, stack)) => self.item_text(&stack.item),
                    None => self.text("something").to_owned(),
                }
            }
            _ => self.type_text(&object.spec().type_name),
        };
        let circuit = match &spec.action {
            ActionSpec::ToggleBreaker { name: Some(name), .. } => self.text(name),
            ActionSpec::ToggleBreaker { circuit, .. } => circuit,
            _ => "{circuit}",
        };
        let pressed = match &spec.action {
            ActionSpec::PressKey { key: Some(key), .. } => key,
            _ => "{key}",
        };
        let fill = |text: &str| {
            format_text(text, &[("name", &name), ("circuit", circuit), ("key", pressed)])
        };
        let [verb, noun] =
            [".verb", ".object"].map(|piece| self.known_text(&[text_key, piece].concat()));
        let phrase = match is_new {
            true => Phrase::new(self.text(text_key), verb, noun).filled(fill),
            false => Phrase::verb_first(fill(self.text(text_key)), verb.map(fill), noun.map(fill)),
        };
        let Phrase { label, verb, noun: found } = phrase;
        let noun = if found.is_empty() && noun.is_none() { name } else { found };
        Interaction {
            handle: object.member_handle(key),
            id: self.path::<InteractionSpec>(key),
            kind: spec.action.kind(),
            position: object.locate(spec.pos, &spec.part),
            radius: spec.radius,
            label,
            verb,
            noun,
            refusal,
        }
    }

    /// The suffix of the label for the present state, and the built-in prompt.
    fn wording(
        &self,
        subject: Key,
        action: &ActionSpec,
        actor: &str,
    ) -> (&'static str, &'static str) {
        let opened =
            |part: Option<Key>, open, close| match part.is_some_and(|p| self.part(p).is_out()) {
                true => (".open", close),
                false => (".closed", open),
            };
        let switched =
            |on, turn_on, turn_off| if on { (".on", turn_off) } else { (".off", turn_on) };
        let turned = |on| switched(on, "prompt.turn_on", "prompt.turn_off");
        match action {
            ActionSpec::TogglePart { .. } => opened(Some(subject), "prompt.open", "prompt.close"),
            ActionSpec::OpenContainer { .. } => {
                opened(self.access_part(subject), "prompt.open", "prompt.close")
            }
            ActionSpec::ToggleFuel { .. } => {
                opened(self.valve(subject), "prompt.open_valve", "prompt.close_valve")
            }
            ActionSpec::ToggleDevice { .. } => turned(self.device(subject).on),
            ActionSpec::ToggleSwitch { .. } => turned(self.switch_is_on(subject)),
            ActionSpec::ToggleBurner { .. } => turned(self.burner(subject).on),
            ActionSpec::ToggleFixture { .. } => match self.spec::<FixtureSpec>(subject).kind {
                FixtureKind::Flush => {
                    switched(self.fixture(subject).on, "prompt.flush", "prompt.flush")
                }
                _ => turned(self.fixture(subject).on),
            },
            ActionSpec::ToggleBreaker { circuit, .. } => {
                switched(self.breaker(circuit), "prompt.breaker_on", "prompt.breaker_off")
            }
            ActionSpec::Sit { .. } => {
                let down = match self.spec::<SeatSpec>(subject).pose {
                    SeatPose::Sit => "prompt.sit",
                    SeatPose::Lie => "prompt.lie_down",
                };
                switched(self.sitter(subject) == Some(actor), down, "prompt.get_up")
            }
            ActionSpec::Take { .. } => ("", "prompt.take"),
            ActionSpec::Read { .. } => ("", "prompt.read"),
            ActionSpec::CycleDevice { .. } => ("", "prompt.change_channel"),
            ActionSpec::Ignite { .. } => ("", "prompt.light"),
            ActionSpec::Emit { .. } | ActionSpec::UseKeypad { .. } => ("", "prompt.use"),
            ActionSpec::PressKey { key: Some(key), .. } if key != KeypadSpec::CLEAR => {
                ("", "prompt.press")
            }
            ActionSpec::PressKey { .. } => ("", "prompt.clear"),
        }
    }
}
