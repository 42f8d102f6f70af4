//! Choosing what a query can find.

use std::borrow::Cow;
use std::fmt;

use crate::response::{Answers, ResponseSummary};
use crate::{Collider, ColliderRef, CollisionResponse};

/// Narrows a query. A query has a channel and answers as a collider does, and finds whatever it
/// would overlap or be blocked by.
///
/// ```
/// use playhouse_collision::CollisionFilter;
///
/// let player = 7;
/// let line_of_sight = CollisionFilter::new().ignore(player).solid_only();
/// let odd_enemies = CollisionFilter::<u32>::new().only("enemy").matching(|it| it.owner % 2 == 1);
/// ```
#[must_use]
pub struct CollisionFilter<'a, Id> {
    answers: Answers,
    only: Vec<Cow<'static, str>>,
    ignored: Vec<Id>,
    solid_only: bool,
    pub(crate) hit_triggers: bool,
    tests: Vec<Test<'a, Id>>,
}

type Test<'a, Id> = Box<dyn Fn(ColliderRef<Id>) -> bool + 'a>;

impl<'a, Id> CollisionFilter<'a, Id> {
    /// A filter on the channel `default` with no answers set. It finds everything that does not
    /// ignore that channel, except that casts pass through [triggers](Collider::trigger()).
    pub fn new() -> Self {
        Self {
            answers: Answers::default(),
            only: Vec::new(),
            ignored: Vec::new(),
            solid_only: false,
            hit_triggers: false,
            tests: Vec::new(),
        }
    }

    /// Puts the query on `channel`, which colliders then answer.
    pub fn on_channel(mut self, channel: impl Into<Cow<'static, str>>) -> Self {
        self.answers.channel = channel.into();
        self
    }

    /// Answers `channel` with `response`. A collider's stronger answer still wins.
    pub fn respond(
        mut self,
        channel: impl Into<Cow<'static, str>>,
        response: CollisionResponse,
    ) -> Self {
        self.answers.named.insert(channel.into(), response);
        self
    }

    /// Answers every channel that has no answer of its own with `response`.
    pub fn respond_to_others(mut self, response: CollisionResponse) -> Self {
        self.answers.others = Some(response);
        self
    }

    /// Finds only colliders on `channel`. Call it again to allow more channels.
    pub fn only(mut self, channel: impl Into<Cow<'static, str>>) -> Self {
        self.only.push(channel.into());
        self
    }

    /// Skips the collider `id`, and every collider that `id` owns.
    pub fn ignore(mut self, id: Id) -> Self {
        self.ignored.push(id);
        self
    }

    /// Finds only what would stop a character or body that had the query's channel and answers.
    pub fn solid_only(mut self) -> Self {
        self.solid_only = true;
        self
    }

    /// Lets rays and shape casts hit triggers. Other queries always find them.
    pub fn hit_triggers(mut self) -> Self {
        self.hit_triggers = true;
        self
    }

    /// Finds only colliders that pass `test`, which is called in no set order.
    pub fn matching(mut self, test: impl Fn(ColliderRef<Id>) -> bool + 'a) -> Self {
        self.tests.push(Box::new(test));
        self
    }
}

impl<Id: Copy + PartialEq> CollisionFilter<'_, Id> {
    #[inline]
    pub(crate) fn accepts(
        &self,
        who: ColliderRef<Id>,
        summary: ResponseSummary,
        of: &Collider,
    ) -> bool {
        let own = ResponseSummary {
            others: self.answers.others,
            selective: !self.answers.named.is_empty(),
            trigger: false,
            physical: true,
        };
        let least =
            if self.solid_only { CollisionResponse::Block } else { CollisionResponse::Overlap };
        own.with(summary, || (&self.answers, &of.answers)) >= least
            && (self.only.is_empty() || self.only.contains(&of.answers.channel))
            && !self.ignored.iter().any(|&id| id == who.owner || id == who.collider)
            && self.tests.iter().all(|test| test(who))
    }
}

impl<Id> Default for CollisionFilter<'_, Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: fmt::Debug> fmt::Debug for CollisionFilter<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionFilter")
            .field("answers", &self.answers)
            .field("only", &self.only)
            .field("ignored", &self.ignored)
            .field("solid_only", &self.solid_only)
            .field("hit_triggers", &self.hit_triggers)
            .finish_non_exhaustive()
    }
}
