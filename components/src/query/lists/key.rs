//! What decides a query's matches, apart from its Rust type.

use smallvec::SmallVec;

use super::FEWEST_MATCHES;
use crate::query::{Term, Use, UseKind};
use crate::storage::{Bits, ComponentId, Stores, Word, ones};

/// The most types whose plain arrays one pass goes along.
pub(super) const MOST_ARRAYS: usize = 8;

/// What the type of a query says about it.
#[derive(Clone, Copy)]
pub(in crate::query) struct Signature {
    uses: fn(&mut dyn FnMut(Use)),
    is_listable: bool,
    fetches_entity: bool,
    pub needs_history: bool,
}

impl Signature {
    #[inline(always)]
    pub fn of<Q: Term>() -> Self {
        Self {
            uses: Q::uses,
            is_listable: Q::IS_LISTABLE,
            fetches_entity: Q::FETCHES_ENTITY,
            needs_history: Q::NEEDS_HISTORY,
        }
    }

    /// The same query, for a pass that will not use a list.
    pub fn unlisted(self) -> Self {
        Self { is_listable: false, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fetched,
    FetchedIfThere,
    With,
    Without,
}

#[derive(PartialEq)]
pub(super) struct Key {
    /// In the order in which the query names them.
    terms: SmallVec<[(ComponentId, Role); 8]>,
    /// The terms alone decide what matches. If not, its passes are only counted.
    pub is_listable: bool,
    pub needs_indices: bool,
    /// It writes a type whose changes are recorded.
    pub is_stamped: bool,
}

impl Key {
    /// The key of a query, unless it is sure to have few matches or needs no store to have any.
    #[inline]
    pub fn new(signature: Signature, stores: &Stores) -> Option<Self> {
        let (mut terms, mut is_stamped, mut is_small) = (SmallVec::new(), false, false);
        (signature.uses)(&mut |used| {
            let role = match (used.kind, used.certain) {
                (UseKind::Read | UseKind::Write, true) => Role::Fetched,
                (UseKind::Read | UseKind::Write, false) => Role::FetchedIfThere,
                (UseKind::With, true) => Role::With,
                (UseKind::Without, true) => Role::Without,
                _ => return,
            };
            let id = stores.find(used.target.type_id);
            is_small |= role.is_required() && id.is_none_or(|id| stores[id].len() < FEWEST_MATCHES);
            if let Some(id) = id {
                is_stamped |= used.kind == UseKind::Write && stores[id].history.is_some();
                terms.push((id, role));
            }
        });
        let Signature { is_listable, fetches_entity, .. } = signature;
        let key =
            Self { terms, is_listable, needs_indices: fetches_entity || is_stamped, is_stamped };
        (!is_small && key.required().next().is_some()).then_some(key)
    }

    fn those(&self, wanted: impl Fn(Role) -> bool) -> impl Iterator<Item = ComponentId> {
        self.terms.iter().filter(move |(_, role)| wanted(*role)).map(|&(id, _)| id)
    }

    pub fn stores(&self) -> impl Iterator<Item = ComponentId> {
        self.those(|_| true)
    }

    /// The stores whose values it reaches. Each is a column of its list.
    pub fn fetched(&self) -> impl Iterator<Item = ComponentId> {
        self.those(|role| matches!(role, Role::Fetched | Role::FetchedIfThere))
    }

    fn required(&self) -> impl Iterator<Item = ComponentId> {
        self.those(Role::is_required)
    }

    /// Whether laying its stores out again could make a run of any matches.
    pub fn can_be_a_run(&self, stores: &Stores) -> bool {
        !self.needs_indices && self.fetched().all(|id| stores[id].can_be_grouped())
    }

    /// The number of matches, if they are the lowest indices and lie in the first rows of each store.
    /// That lasts through churn for as long as what dies is replaced by its like.
    pub fn array_len(&self, stores: &Stores) -> Option<usize> {
        let is_plain = |&(id, role): &(_, Role)| role.is_required() && stores[id].is_plain_array();
        let is_simple = self.is_listable && !self.is_stamped && self.terms.len() <= MOST_ARRAYS;
        (is_simple && self.terms.iter().all(is_plain)).then(|| self.most_matches(stores))
    }

    pub fn most_matches(&self, stores: &Stores) -> usize {
        self.required().map(|id| stores[id].len()).min().unwrap_or(0)
    }

    /// The matches in each word of a block, with those that are dead or on loan.
    pub fn matches(&self, stores: &Stores, block: usize) -> [u64; 64] {
        let mut matches = [0; 64];
        let words = self.required().fold(!0, |words, id| words & stores[id].summary(block));
        ones(words).for_each(|word| matches[word] = !0);
        for &(id, role) in self.terms.iter().filter(|(_, role)| *role != Role::FetchedIfThere) {
            let (store, flip) = (&stores[id], if role == Role::Without { !0 } else { 0 });
            ones(words).for_each(|word| matches[word] &= store.word(block * 64 + word) ^ flip);
        }
        matches
    }

    /// The same for the first so many blocks.
    pub fn all_matches(&self, stores: &Stores, blocks: usize) -> Bits {
        let mut all = Bits::default();
        let words = (0..blocks).flat_map(|block| self.matches(stores, block)).enumerate();
        for (word, bits) in words.filter(|&(_, bits)| bits != 0) {
            all.insert_word(Word { word, bits });
        }
        all
    }

    /// Whether an entity in the first so many blocks matches both.
    pub fn overlaps(&self, other: &Self, stores: &Stores, blocks: usize) -> bool {
        (0..blocks).any(|block| {
            let (own, others) = (self.matches(stores, block), other.matches(stores, block));
            own.iter().zip(others).any(|(own, other)| own & other != 0)
        })
    }
}

impl Role {
    fn is_required(self) -> bool {
        matches!(self, Self::Fetched | Self::With)
    }
}
