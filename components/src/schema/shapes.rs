//! The lists of component types that entities have.
//!
//! A shape holds no values. It remembers the order in which types were added, whether they keep the
//! rules, and where adding or removing a type leads, so that a repeated change checks nothing twice.

use std::collections::BTreeMap;
use std::ops::Index;

use super::{Named, Registry, Traits};
use crate::storage::{ComponentId, NONE};
use crate::{Error, WorldErrorKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShapeId(u32);

impl ShapeId {
    pub const EMPTY: Self = Self(0);

    pub fn at(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Shape {
    pub ids: Box<[ComponentId]>,
    pub traits: Traits,
    pub fault: Option<Box<Fault>>,
    /// The shape that each component id leads to, with the two marks below.
    with: Vec<u32>,
    without: Vec<u32>,
}

/// The new type pushes another out.
const DISPLACES: u32 = 1 << 31;
/// The change takes more than storing or dropping a value. An unknown edge has this too.
const INVOLVED: u32 = 1 << 30;
const MARKS: u32 = DISPLACES | INVOLVED;

pub(crate) enum Fault {
    Requires(Named, Named),
    RequiresAny(Named, Named),
    Conflict(Named, Named),
    Unusable(String),
}

impl Fault {
    fn find(ids: &[ComponentId], registry: &Registry) -> Option<Self> {
        let types = || ids.iter().map(|&id| &registry[id]);
        let has = |wanted: &Named| types().any(|info| info.rust_type == *wanted);
        let has_member = |group: &Named| types().any(|info| info.group == Some(*group));
        types().find_map(|info| {
            let own = info.rust_type;
            let unmet = info.requires.iter().find(|other| !has(other));
            let unmet_group = info.requires_any.iter().find(|group| !has_member(group));
            let clash = info.conflicts.iter().find(|other| has(other));
            (info.fault.clone().map(Self::Unusable))
                .or(unmet.map(|&other| Self::Requires(own, other)))
                .or(unmet_group.map(|&group| Self::RequiresAny(own, group)))
                .or(clash.map(|&other| Self::Conflict(own, other)))
        })
    }

    /// The error for a refused `action`, which `fix` would allow if a requirement is at fault.
    #[cold]
    pub fn error(&self, action: &str, fix: &str) -> Error {
        let (kind, cause) = match self {
            Self::Requires(own, other) => {
                (WorldErrorKind::Requires, format!("{own} requires {other}; {fix}"))
            }
            Self::RequiresAny(own, group) => {
                (WorldErrorKind::Requires, format!("{own} requires a member of {group}; {fix}"))
            }
            Self::Conflict(own, other) => {
                (WorldErrorKind::Conflict, format!("{own} conflicts with {other}; keep only one"))
            }
            Self::Unusable(fault) => (WorldErrorKind::Registration, fault.clone()),
        };
        kind.error(format_args!("cannot {action}: {cause}"))
    }
}

impl Shape {
    fn review(&mut self, registry: &Registry) {
        self.traits =
            self.ids.iter().fold(Traits::default(), |all, &id| all | registry[id].traits());
        self.fault = Fault::find(&self.ids, registry).map(Box::new);
    }
}

pub(crate) struct Shapes {
    list: Vec<Shape>,
    by_types: BTreeMap<Box<[ComponentId]>, ShapeId>,
    /// How many there may be before unused ones are dropped.
    allowance: usize,
}

impl Default for Shapes {
    fn default() -> Self {
        let mut shapes = Self { list: Vec::new(), by_types: BTreeMap::new(), allowance: 4096 };
        shapes.intern(&[], &Registry::default());
        shapes
    }
}

fn remember(edges: &mut Vec<u32>, id: ComponentId, edge: u32) -> u32 {
    if edges.len() <= id.at() {
        edges.resize(id.at() + 1, NONE);
    }
    edges[id.at()] = edge;
    edge
}

impl Shapes {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn intern(&mut self, ids: &[ComponentId], registry: &Registry) -> ShapeId {
        if let Some(&shape) = self.by_types.get(ids) {
            return shape;
        }
        let (with, without) = Default::default();
        let mut shape =
            Shape { ids: ids.into(), traits: Traits::default(), fault: None, with, without };
        shape.review(registry);
        let id = ShapeId(self.list.len() as u32);
        self.list.push(shape);
        self.by_types.insert(ids.into(), id);
        id
    }

    /// The shape with `id` added last, and whether that displaced the same type or one of its group.
    #[inline(always)]
    pub fn with(&mut self, from: ShapeId, id: ComponentId, registry: &Registry) -> (ShapeId, bool) {
        let edge = match self[from].with.get(id.at()) {
            Some(&edge) if edge != NONE => edge,
            _ => self.find_with(from, id, registry),
        };
        (ShapeId(edge & !MARKS), edge & DISPLACES != 0)
    }

    /// The shape with `id` added, if that is known to need no hook, rule or validator.
    #[inline(always)]
    pub fn simply_with(&self, from: ShapeId, id: ComponentId) -> Option<ShapeId> {
        self[from].with.get(id.at()).filter(|&edge| edge & MARKS == 0).map(|&edge| ShapeId(edge))
    }

    /// The same for removing a type.
    #[inline(always)]
    pub fn simply_without(&self, from: ShapeId, id: ComponentId) -> Option<ShapeId> {
        self[from].without.get(id.at()).filter(|&edge| edge & MARKS == 0).map(|&edge| ShapeId(edge))
    }

    fn edge(&mut self, to: &[ComponentId], id: ComponentId, registry: &Registry) -> u32 {
        let to = self.intern(to, registry);
        let is_simple = self[to].fault.is_none()
            && registry[id].traits().is_plain()
            && registry.validators.is_empty();
        if is_simple { to.0 } else { to.0 | INVOLVED }
    }

    #[cold]
    fn find_with(&mut self, from: ShapeId, id: ComponentId, registry: &Registry) -> u32 {
        let group = registry[id].group;
        let mut ids = self[from].ids.to_vec();
        ids.retain(|&other| other != id && (group.is_none() || registry[other].group != group));
        let displaces = if ids.len() < self[from].ids.len() { DISPLACES } else { 0 };
        ids.push(id);
        let edge = self.edge(&ids, id, registry) | displaces;
        remember(&mut self.list[from.at()].with, id, edge)
    }

    #[inline(always)]
    pub fn without(&mut self, from: ShapeId, id: ComponentId, registry: &Registry) -> ShapeId {
        let edge = match self[from].without.get(id.at()) {
            Some(&edge) if edge != NONE => edge,
            _ => self.find_without(from, id, registry),
        };
        ShapeId(edge & !MARKS)
    }

    #[cold]
    fn find_without(&mut self, from: ShapeId, id: ComponentId, registry: &Registry) -> u32 {
        let mut ids = self[from].ids.to_vec();
        ids.retain(|&other| other != id);
        let edge = self.edge(&ids, id, registry);
        remember(&mut self.list[from.at()].without, id, edge)
    }

    pub fn review(&mut self, changed: ComponentId, registry: &Registry) {
        let affected = self.list.iter_mut().filter(|shape| shape.ids.contains(&changed));
        affected.for_each(|shape| shape.review(registry));
        self.forget_edges();
    }

    pub fn forget_edges(&mut self) {
        for shape in &mut self.list {
            shape.with.clear();
            shape.without.clear();
        }
    }

    /// Once there are many shapes, keeps only those in use and renumbers them.
    pub fn collect<'a>(
        &mut self,
        used: impl Iterator<Item = &'a mut ShapeId>,
        registry: &Registry,
    ) {
        if self.list.len() > self.allowance {
            let old = std::mem::take(self);
            let mut moved = vec![None; old.list.len()];
            for shape in used {
                let ids = &old[*shape].ids;
                *shape = *moved[shape.at()].get_or_insert_with(|| self.intern(ids, registry));
            }
            self.allowance += self.list.len() * 4;
        }
    }
}

impl Index<ShapeId> for Shapes {
    type Output = Shape;

    #[inline]
    fn index(&self, id: ShapeId) -> &Shape {
        &self.list[id.at()]
    }
}
