//! Parents, children and attachments. No walk here recurses, so a tree may be of any depth.

use playhouse_math::Transform;

use super::{Flags, State};
use crate::storage::NONE;
use crate::{Entity, Result, World, WorldErrorKind};

/// How an entity hangs from the one above. Attachments come before children in every walk.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bond {
    Attachment,
    Child,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Links {
    parent: u32,
    /// By bond.
    first: [u32; 2],
    next: u32,
    /// The first sibling's is the last.
    previous: u32,
    bond: Bond,
}

const LONE: Links =
    Links { parent: NONE, first: [NONE; 2], next: NONE, previous: NONE, bond: Bond::Child };

impl Links {
    pub const LONE: Self = LONE;

    pub fn is_lone(&self) -> bool {
        *self == LONE
    }

    pub fn parent(&self) -> Option<u32> {
        some(self.parent)
    }

    pub fn next(&self) -> Option<u32> {
        some(self.next)
    }

    pub fn bond(&self) -> Bond {
        self.bond
    }

    pub fn hangs_like(&self, other: &Self) -> bool {
        (self.parent, self.bond) == (other.parent, other.bond)
    }
}

/// Links by entity index, allocated only as far as the tree reaches.
#[derive(Default)]
pub(crate) struct Tree {
    links: Vec<Links>,
}

#[inline]
fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

impl Tree {
    #[inline]
    fn at(&self, index: u32) -> &Links {
        // A branch, where a conditional move would lengthen every step of a walk.
        self.links.get(index as usize).unwrap_or_else(|| {
            std::hint::cold_path();
            &LONE
        })
    }

    pub fn links(&self, index: u32) -> Links {
        *self.at(index)
    }

    /// Sets one entity's links. The caller sets all that must agree with them.
    pub fn put(&mut self, index: u32, links: Links) {
        if *self.at(index) != links {
            self.links.resize(self.links.len().max(index as usize + 1), LONE);
            self.links[index as usize] = links;
        }
    }

    /// The parent or owner.
    #[inline]
    pub fn parent(&self, index: u32) -> Option<u32> {
        some(self.at(index).parent)
    }

    #[inline]
    pub fn bond(&self, index: u32) -> Bond {
        self.at(index).bond
    }

    pub fn bonded(&self, index: u32, bond: Bond) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(some(self.at(index).first[bond as usize]), |&at| {
            some(self.at(at).next)
        })
    }

    pub fn directly_under(&self, index: u32) -> impl Iterator<Item = u32> {
        self.bonded(index, Bond::Attachment).chain(self.bonded(index, Bond::Child))
    }

    #[inline]
    pub fn first_under(&self, index: u32) -> Option<u32> {
        let [attachment, child] = self.at(index).first;
        some(attachment).or(some(child))
    }

    #[inline]
    fn next_beside(&self, index: u32) -> Option<u32> {
        let links = self.at(index);
        some(links.next).or_else(|| match links.bond {
            Bond::Attachment => some(self.at(links.parent).first[Bond::Child as usize]),
            Bond::Child => None,
        })
    }

    /// The next entity of a parents-first walk of `root`.
    #[inline]
    pub fn after(&self, index: u32, root: u32) -> Option<u32> {
        self.first_under(index).or_else(|| self.after_subtree(index, root))
    }

    /// The same, skipping what is under `index`.
    #[inline]
    pub fn after_subtree(&self, mut index: u32, root: u32) -> Option<u32> {
        while index != root {
            if let Some(next) = self.next_beside(index) {
                return Some(next);
            }
            index = self.parent(index)?;
        }
        None
    }

    /// `root` and all under it, parents first.
    #[inline]
    pub fn subtree(&self, root: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(root), move |&index| self.after(index, root))
    }

    /// `root` and all under it, parents last.
    pub fn children_first(&self, root: u32) -> impl Iterator<Item = u32> {
        let leaf = |from: u32| std::iter::successors(Some(from), |&at| self.first_under(at)).last();
        std::iter::successors(leaf(root), move |&index| match self.next_beside(index) {
            _ if index == root => None,
            Some(next) => leaf(next),
            None => self.parent(index),
        })
    }

    /// `index` and those above it.
    pub fn lineage(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&at| self.parent(at))
    }
}

impl State {
    /// Puts a root last under `parent`.
    pub(crate) fn link(&mut self, index: u32, parent: u32, bond: Bond) {
        let links = &mut self.tree.links;
        links.resize(links.len().max(index.max(parent) as usize + 1), LONE);
        let mut previous = index;
        match some(links[parent as usize].first[bond as usize]) {
            None => links[parent as usize].first[bond as usize] = index,
            Some(first) => {
                previous = std::mem::replace(&mut links[first as usize].previous, index);
                links[previous as usize].next = index;
            }
        }
        links[index as usize] =
            Links { parent, next: NONE, previous, bond, ..links[index as usize] };
        self.slots[index].flags.set(Flags::IN_TREE, true);
        self.slots[parent].flags.set(Flags::IN_TREE, true);
        let eldest = self.tree.at(parent).first[bond as usize];
        [index, parent, previous, eldest].into_iter().for_each(|at| self.note_edit(at));
    }

    /// Makes an entity a root.
    pub(super) fn unlink(&mut self, index: u32) {
        let Links { parent, next, previous, bond, first } = *self.tree.at(index);
        if parent == NONE {
            return;
        }
        let links = &mut self.tree.links;
        let eldest = links[parent as usize].first[bond as usize];
        links[some(next).unwrap_or(eldest) as usize].previous = previous;
        if eldest == index {
            links[parent as usize].first[bond as usize] = next;
        } else {
            links[previous as usize].next = next;
        }
        links[index as usize] = Links { first, ..LONE };
        let after = some(next).unwrap_or(eldest);
        [index, parent, previous, after].into_iter().for_each(|at| self.note_edit(at));
    }
}

impl World {
    pub(super) fn adopt(&mut self, index: u32, parent: u32, bond: Bond) {
        self.state.link(index, parent, bond);
        self.moved_in_tree(index);
    }

    fn moved_in_tree(&mut self, index: u32) {
        let now = self.now();
        self.state.spread_switches(index, now);
        self.state.reparented.set(index, now);
    }

    fn above(&self, entity: Entity, bond: Bond) -> Option<Entity> {
        let State { slots, tree, .. } = &self.state;
        let bonded = slots.is_readable(entity) && tree.bond(entity.index()) == bond;
        tree.parent(entity.index()).filter(|_| bonded).map(|index| slots.entity(index))
    }

    fn below(&self, entity: Entity, bond: Bond) -> impl Iterator<Item = Entity> {
        let State { slots, tree, .. } = &self.state;
        let index = if slots.is_readable(entity) { entity.index() } else { NONE };
        tree.bonded(index, bond).map(|at| slots.entity(at)).filter(|&e| slots.is_readable(e))
    }

    /// The entity's parent. A root has none, and an attachment has an [`owner`](Self::owner) instead.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.above(entity, Bond::Child)
    }

    /// The actor that an attachment belongs to.
    pub fn owner(&self, entity: Entity) -> Option<Entity> {
        self.above(entity, Bond::Attachment)
    }

    /// The entity's children in the order they were added.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.below(entity, Bond::Child)
    }

    /// The entity's attachments in the order they were added.
    pub fn attachments(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.below(entity, Bond::Attachment)
    }

    /// Everything under the entity, attachments included, in the order it ticks.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let State { slots, tree, .. } = &self.state;
        let index = if self.is_alive(entity) { entity.index() } else { NONE };
        tree.subtree(index).skip(1).filter_map(|at| slots.living(at))
    }

    /// Makes an entity the last child of `parent`, or a root for `None`. Its `Transform` is kept,
    /// and is now relative to the new parent.
    ///
    /// It is refused for an attachment, and for a parent that is the entity or under it.
    pub fn set_parent(&mut self, entity: Entity, parent: impl Into<Option<Entity>>) -> Result {
        let index = self.alive(entity)?;
        let parent = parent.into().map(|parent| self.alive(parent)).transpose()?;
        let tree = &self.state.tree;
        // Only an entity with something under it needs the walk up.
        let reach = if tree.first_under(index).is_some() { usize::MAX } else { 1 };
        let fault = if tree.bond(index) == Bond::Attachment {
            Some("an attachment never changes owner; detach it and attach another")
        } else if parent
            .is_some_and(|parent| tree.lineage(parent).take(reach).any(|at| at == index))
        {
            Some("the new parent is itself or under it; unparent that first")
        } else {
            None
        };
        if let Some(fault) = fault {
            let parent = parent.map(|parent| self.describe(self.state.slots.entity(parent)));
            let under = parent.map_or(String::new(), |parent| format!(" under {parent}"));
            let message = format!("cannot reparent {}{under}: {fault}", self.describe(entity));
            return Err(WorldErrorKind::InvalidParent.about(entity, message));
        }
        if tree.parent(index) != parent {
            self.state.unlink(index);
            if let Some(parent) = parent {
                self.state.link(index, parent, Bond::Child);
            }
            self.moved_in_tree(index);
            self.state.tick_order.mark_moved(index);
        }
        Ok(())
    }

    /// Like [`set_parent`](Self::set_parent), but changes the `Transform` so that the entity stays
    /// where it is in the world. It is also refused for a parent that is scaled to nothing.
    pub fn set_parent_in_place(
        &mut self,
        entity: Entity,
        parent: impl Into<Option<Entity>>,
    ) -> Result {
        let parent = parent.into();
        let local = match parent {
            None => self.world_transform(entity)?,
            Some(parent) => {
                let (own, inverse) =
                    (self.world_matrix(entity)?, self.world_matrix(parent)?.try_inverse());
                let local = inverse.map(|inverse| Transform::from_matrix(&(inverse * own)));
                local.filter(Transform::is_finite).ok_or_else(|| {
                    let object = self.describe(parent);
                    let message =
                        format_args!("cannot keep a place under {object}: its scale is zero");
                    WorldErrorKind::InvalidParent.about(parent, message)
                })?
            }
        };
        self.set_parent(entity, parent)?;
        *self.transform_mut(entity)? = local;
        Ok(())
    }
}
