//! The buttons of one name, and how they are stored.

use serde::{Deserialize, Serialize};

use super::{Button, PadButton, PlayerId};

/// The buttons that pull an axis each way. An action has only positive ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sides<T> {
    pub negative: Vec<T>,
    pub positive: Vec<T>,
}

impl<T: PartialEq> Sides<T> {
    pub fn contains(&self, button: &T) -> bool {
        self.positive.contains(button) || self.negative.contains(button)
    }

    /// Which way `button` pulls: 1, -1 or 0.
    pub fn sign(&self, button: &T) -> f32 {
        f32::from(self.positive.contains(button)) - f32::from(self.negative.contains(button))
    }

    pub fn first(&self) -> Option<&T> {
        self.positive.first().or(self.negative.first())
    }
}

/// One name's buttons. A half that is `None` has not been given, and an empty one is unbound.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(super) struct Binding {
    pub name: String,
    /// The one player that it is for.
    pub player: Option<PlayerId>,
    pub keys: Option<Sides<Button>>,
    pub pad: Option<Sides<PadButton>>,
}

impl Binding {
    /// Sorts buttons of any device into the two halves.
    pub fn sorted(name: String, mut keys: Sides<Button>) -> Self {
        let take_pad = |buttons: &mut Vec<Button>| {
            let pad = buttons.iter().filter_map(|button| button.pad()).collect();
            buttons.retain(|button| button.pad().is_none());
            pad
        };
        let pad = Sides {
            negative: take_pad(&mut keys.negative),
            positive: take_pad(&mut keys.positive),
        };
        let pad = pad.first().is_some().then_some(pad);
        let keys = (keys.first().is_some() || pad.is_none()).then_some(keys);
        Self { name, player: None, keys, pad }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.as_ref().is_some_and(|keys| keys.first().is_none()) && self.pad.is_none()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Binding", deny_unknown_fields)]
struct Stored {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "present")]
    buttons: Option<Vec<Button>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    negative: Vec<Button>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "present")]
    pad: Option<Vec<PadButton>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pad_negative: Vec<PadButton>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<PlayerId>,
}

/// Stores a list that may be left out as the bare list, also in formats that would write `Some`.
mod present {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(
        list: &Option<Vec<T>>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        list.as_deref().unwrap_or_default().serialize(to)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Vec<T>>, D::Error> {
        Vec::deserialize(from).map(Some)
    }
}

impl From<Stored> for Binding {
    fn from(stored: Stored) -> Self {
        let Stored { name, buttons, negative, pad, pad_negative, player } = stored;
        let has_keys = buttons.is_some() || !negative.is_empty();
        let mut binding =
            Self::sorted(name, Sides { negative, positive: buttons.unwrap_or_default() });
        if pad.is_some() || !pad_negative.is_empty() {
            let sides = binding.pad.get_or_insert(Sides { negative: vec![], positive: vec![] });
            sides.negative.extend(pad_negative);
            sides.positive.extend(pad.unwrap_or_default());
            binding.keys = binding.keys.filter(|_| has_keys);
        }
        Self { player, ..binding }
    }
}

impl From<Binding> for Stored {
    fn from(Binding { name, player, keys, pad }: Binding) -> Self {
        let (buttons, negative) = keys.map(|keys| (keys.positive, keys.negative)).unzip();
        let (pad, pad_negative) = pad.map(|pad| (pad.positive, pad.negative)).unzip();
        let (negative, pad_negative) =
            (negative.unwrap_or_default(), pad_negative.unwrap_or_default());
        Self { name, buttons, negative, pad, pad_negative, player }
    }
}
