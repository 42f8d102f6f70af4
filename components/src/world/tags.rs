//! Tags, and finding entities by them.

use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Flags, State};
use crate::{Entity, Result, World, WorldErrorKind};

const EVERYTHING: &str = "*";

pub(crate) fn check_tag(tag: &str) -> Result {
    let fault = match tag {
        EVERYTHING => "\"*\" cannot be a tag: it is reserved to match every object",
        "" => "a tag cannot be empty",
        _ => return Ok(()),
    };
    Err(WorldErrorKind::InvalidTag.error(fault))
}

pub(crate) type TagList = SmallVec<[Arc<str>; 1]>;

#[derive(Default)]
pub(crate) struct TagIndex {
    /// By entity index, in the order they were added.
    of_entity: Vec<TagList>,
    /// Each tag's entity indices by spawn order.
    members: BTreeMap<Arc<str>, BTreeMap<u64, u32>>,
}

impl TagIndex {
    pub fn of(&self, index: u32) -> impl ExactSizeIterator<Item = &str> + Clone {
        let tags = self.of_entity.get(index as usize).map_or(&[][..], |tags| tags);
        tags.iter().map(|tag| &**tag)
    }

    pub fn list(&self, index: u32) -> TagList {
        self.of_entity.get(index as usize).cloned().unwrap_or_default()
    }

    fn leave(&mut self, tag: &str, order: u64) {
        if let Some(members) = self.members.get_mut(tag) {
            members.remove(&order);
            if members.is_empty() {
                self.members.remove(tag);
            }
        }
    }
}

impl State {
    pub(crate) fn add_tag(&mut self, index: u32, tag: &str) {
        let (slot, tags) = (&mut self.slots[index], &mut self.tags);
        if tags.of(index).any(|own| own == tag) {
            return;
        }
        let tag =
            tags.members.get_key_value(tag).map_or_else(|| tag.into(), |(tag, _)| tag.clone());
        tags.members.entry(Arc::clone(&tag)).or_default().insert(slot.order, index);
        if tags.of_entity.len() <= index as usize {
            tags.of_entity.resize_with(index as usize + 1, SmallVec::new);
        }
        tags.of_entity[index as usize].push(tag);
        slot.flags.set(Flags::HAS_TAGS, true);
        self.note_edit(index);
    }

    pub(crate) fn remove_tags(&mut self, index: u32) {
        for tag in std::mem::take(&mut self.tags.of_entity[index as usize]) {
            self.tags.leave(&tag, self.slots[index].order);
        }
    }
}

/// A search for [`World::find`]. A plain `&str` is a search for that tag, anywhere.
///
/// `"*"` matches every object, and an attachment is found only by a tag of its own.
#[derive(Clone, Debug)]
pub struct Tags<'a> {
    tags: SmallVec<[&'a str; 4]>,
    needs_all: bool,
    under: Option<Entity>,
    direct: bool,
}

impl<'a> Tags<'a> {
    /// Entities that have all of these tags.
    pub fn all(tags: impl IntoIterator<Item = &'a str>) -> Self {
        Self { tags: tags.into_iter().collect(), needs_all: true, under: None, direct: false }
    }

    /// Entities that have at least one of these tags.
    pub fn any(tags: impl IntoIterator<Item = &'a str>) -> Self {
        Self { needs_all: false, ..Self::all(tags) }
    }

    /// Only among the descendants and attachments of an entity.
    #[must_use]
    pub fn under(self, entity: Entity) -> Self {
        Self { under: Some(entity), ..self }
    }

    /// Only one level down: among the roots, or directly [`under`](Self::under) the entity.
    #[must_use]
    pub fn direct(self) -> Self {
        Self { direct: true, ..self }
    }
}

impl<'a> From<&'a str> for Tags<'a> {
    fn from(tag: &'a str) -> Self {
        Self::all([tag])
    }
}

impl<'a, const N: usize> From<[&'a str; N]> for Tags<'a> {
    /// Entities that have all of these tags.
    fn from(tags: [&'a str; N]) -> Self {
        Self::all(tags)
    }
}

impl World {
    /// Adds a tag, unless the entity has it. It cannot be empty or `"*"`.
    pub fn tag(&mut self, entity: Entity, tag: &str) -> Result {
        self.insert(entity, tag)
    }

    /// Removes a tag, and returns whether the entity had it.
    pub fn untag(&mut self, entity: Entity, tag: &str) -> Result<bool> {
        let index = self.alive(entity)?;
        let Some(at) = self.state.tags.of(index).position(|own| own == tag) else {
            return Ok(false);
        };
        self.state.tags.of_entity[index as usize].remove(at);
        self.state.tags.leave(tag, self.state.slots[index].order);
        self.state.note_edit(index);
        Ok(true)
    }

    /// The entity's tags in the order they were added.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = &str> {
        let readable = self.state.slots.is_readable(entity);
        self.state.tags.of(entity.index()).filter(move |_| readable)
    }

    /// Whether the entity has a tag. Every object has `"*"`; attachments do not.
    pub fn has_tag(&self, entity: Entity, tag: &str) -> bool {
        match tag {
            EVERYTHING => self.state.slots.is_readable(entity) && self.owner(entity).is_none(),
            _ => self.tags(entity).any(|own| own == tag),
        }
    }

    /// Whether the entity has a tag, all of an array of tags, or the [`Tags`] of a search.
    pub fn is<'a>(&self, entity: Entity, tags: impl Into<Tags<'a>>) -> bool {
        self.state.slots.is_readable(entity) && self.has_tags(entity, &tags.into())
    }

    fn has_tags(&self, entity: Entity, search: &Tags<'_>) -> bool {
        let (mut tags, has) = (search.tags.iter(), |tag: &&str| self.has_tag(entity, tag));
        if search.needs_all { tags.all(has) } else { tags.any(has) }
    }

    /// The entities with a tag, in spawn order.
    pub fn tagged(&self, tag: &str) -> Vec<Entity> {
        self.find(tag)
    }

    /// The entities that a search matches, in spawn order.
    pub fn find<'a>(&self, search: impl Into<Tags<'a>>) -> Vec<Entity> {
        self.search(&search.into())
    }

    fn search(&self, search: &Tags<'_>) -> Vec<Entity> {
        let State { slots, tree, tags, .. } = &self.state;
        let members = |tag: &&str| tags.members.get(*tag).into_iter().flat_map(BTreeMap::values);
        let named = || search.tags.iter().filter(|&&tag| tag != EVERYTHING);
        let rarest = named().min_by_key(|&&tag| tags.members.get(tag).map_or(0, BTreeMap::len));
        let candidates: Vec<u32> = match (search.under, rarest) {
            (Some(root), _) if !self.is_alive(root) => Vec::new(),
            (Some(root), _) if search.direct => tree.directly_under(root.index()).collect(),
            (Some(root), _) => tree.subtree(root.index()).skip(1).collect(),
            (None, Some(rarest)) if search.needs_all => members(rarest).copied().collect(),
            (None, _) if search.needs_all || search.tags.contains(&EVERYTHING) => {
                slots.alive().iter().collect()
            }
            (None, _) => named().flat_map(members).copied().collect(),
        };
        let only_roots = search.direct && search.under.is_none();
        let placed = candidates.into_iter().filter(|&at| !only_roots || tree.parent(at).is_none());
        let mut found: Vec<_> = placed.filter_map(|index| slots.living(index)).collect();
        found.retain(|&entity| self.has_tags(entity, search));
        found.sort_by_key(|entity| slots[entity.index()].order);
        found.dedup();
        found
    }
}
