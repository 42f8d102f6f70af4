//! Channels, and how two colliders agree on what their touching means.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How a collider answers a channel. A pair takes the stronger of its two answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CollisionResponse {
    /// The pair is not tested.
    Ignore,
    /// The pair passes through each other, and reports when that begins and ends.
    Overlap,
    /// The pair reports hits, and stops characters and bodies.
    Block,
}

/// A channel and the answers given to other channels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Answers {
    pub channel: Cow<'static, str>,
    /// The answer to every channel that `named` lacks.
    pub others: Option<CollisionResponse>,
    pub named: BTreeMap<Cow<'static, str>, CollisionResponse>,
}

impl Default for Answers {
    fn default() -> Self {
        Self { channel: Cow::Borrowed("default"), others: None, named: BTreeMap::new() }
    }
}

impl Answers {
    pub fn to(&self, channel: &str) -> Option<CollisionResponse> {
        self.named.get(channel).copied().or(self.others)
    }

    /// The stronger of the answers that are set.
    pub fn with(&self, other: &Self) -> Option<CollisionResponse> {
        self.to(&other.channel).max(other.to(&self.channel))
    }
}

/// What decides most pairs, small enough to sit beside the geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ResponseSummary {
    pub others: Option<CollisionResponse>,
    /// Some answers depend on the channel, so `others` is not the whole story.
    pub selective: bool,
    pub trigger: bool,
    /// The owner is a body or a character.
    pub physical: bool,
}

impl ResponseSummary {
    /// The response of a pair. `answers` is asked only if a channel matters.
    #[inline]
    pub fn with<'a>(
        self,
        other: Self,
        answers: impl FnOnce() -> (&'a Answers, &'a Answers),
    ) -> CollisionResponse {
        let set = if self.selective || other.selective {
            let (mine, theirs) = answers();
            mine.with(theirs)
        } else {
            self.others.max(other.others)
        };
        let response = set.unwrap_or(if self.physical && other.physical {
            CollisionResponse::Block
        } else {
            CollisionResponse::Overlap
        });
        if self.trigger || other.trigger {
            response.min(CollisionResponse::Overlap)
        } else {
            response
        }
    }
}
