//! The record of each registered type.

use std::any::{Any, TypeId, type_name};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{BitOr, Index, IndexMut};

use super::field::FieldAccess;
use super::{Registration, Validator};
use crate::behaviour::TypeHooks;
use crate::relations::RefSite;
use crate::snapshot::Codec;
use crate::storage::{Boxed, ComponentId, Store};
use crate::{Component, Entity, Ref, Result, Storage, World, WorldErrorKind};

/// A type's name without the paths of its modules.
pub(crate) fn short_name(full: &str) -> String {
    let words = full.split_inclusive(|c: char| !(c.is_alphanumeric() || "_:{}".contains(c)));
    words.map(|word| word.rsplit("::").next().unwrap_or(word)).collect()
}

/// A type that a rule mentions, which need not be registered.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    pub(crate) type_id: TypeId,
    pub(crate) full_name: &'static str,
}

impl Named {
    #[inline]
    pub(crate) fn of<T: ?Sized + 'static>() -> Self {
        Self { type_id: TypeId::of::<T>(), full_name: type_name::<T>() }
    }
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.type_id == other.type_id
    }
}

impl std::fmt::Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&short_name(self.full_name))
    }
}

/// The work that a type, or any type of a shape, needs beyond being stored.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const BEGINS: Self = Self(1);
    pub const ENDS: Self = Self(2);
    pub const TICKS: Self = Self(4);
    pub const HOLDS_REFS: Self = Self(8);
    pub const KEPT: Self = Self(16);
    pub const LISTENS: Self = Self(32);
    pub const RESTORES: Self = Self(64);

    #[inline]
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    #[inline]
    pub fn is_plain(self) -> bool {
        self.0 == 0
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self(0) }
    }
}

impl BitOr for Traits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub(crate) enum Persistence {
    Undeclared,
    Transient,
    Saved(Codec),
}

type RefVisitor<'a> = &'a mut dyn FnMut(RefSite, &Ref);

/// Reaches the refs inside a value of one type.
#[derive(Clone, Copy)]
pub(crate) struct RefAccess {
    pub fields: &'static [(&'static str, bool)],
    pub each: fn(&dyn Any, RefVisitor<'_>),
    pub expire: fn(&mut dyn Any, &dyn Fn(Entity) -> bool),
}

pub(crate) struct TypeInfo {
    pub rust_type: Named,
    pub name: String,
    pub persistence: Persistence,
    /// How checkpoints copy a value, unless they go through serde.
    pub clone: Option<fn(&dyn Any) -> Boxed>,
    pub keep_deleted: bool,
    pub hooks: TypeHooks,
    pub refs: Option<RefAccess>,
    pub fields: Vec<FieldAccess>,
    pub check: fn(&dyn Any) -> Result,
    pub requires: Vec<Named>,
    pub requires_any: Vec<Named>,
    pub conflicts: Vec<Named>,
    pub group: Option<Named>,
    /// One `Cast<dyn Trait>` for each trait that the type can be found by.
    pub casts: Vec<Box<dyn Any + Send + Sync>>,
    /// Why the type cannot be used, if its registration failed.
    pub fault: Option<String>,
}

impl TypeInfo {
    fn new<T: Component>() -> Self {
        let refs = RefAccess {
            fields: T::REF_FIELDS,
            each: |value, visit| {
                value.downcast_ref().into_iter().for_each(|c| T::each_ref(c, visit))
            },
            expire: |value, dead| {
                value.downcast_mut().into_iter().for_each(|c| T::expire_refs(c, dead))
            },
        };
        Self {
            rust_type: Named::of::<T>(),
            name: T::NAME.map_or_else(|| short_name(type_name::<T>()), str::to_owned),
            persistence: Persistence::Undeclared,
            clone: None,
            keep_deleted: false,
            hooks: TypeHooks::default(),
            refs: T::HOLDS_REFS.then_some(refs),
            fields: Vec::new(),
            check: |value| value.downcast_ref().map_or(Ok(()), T::check),
            requires: Vec::new(),
            requires_any: Vec::new(),
            conflicts: Vec::new(),
            group: None,
            casts: Vec::new(),
            fault: None,
        }
    }

    pub fn traits(&self) -> Traits {
        Traits::BEGINS.when(self.hooks.begin.is_some())
            | Traits::ENDS.when(self.hooks.end.is_some())
            | Traits::TICKS.when(self.hooks.ticks.iter().any(Option::is_some))
            | Traits::HOLDS_REFS.when(self.refs.is_some())
            | Traits::RESTORES.when(self.hooks.restored.is_some())
            | Traits::KEPT.when(self.keep_deleted)
            | Traits::LISTENS.when(!self.hooks.listeners.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    types: Vec<TypeInfo>,
    /// The types that claim a name.
    pub names: BTreeMap<String, ComponentId>,
    pub groups: BTreeMap<TypeId, Vec<ComponentId>>,
    /// The events that some type listens for.
    pub events: BTreeSet<TypeId>,
    pub validators: Vec<Validator>,
    pub default_storage: Storage,
}

impl Registry {
    pub fn members(&self, group: TypeId) -> &[ComponentId] {
        self.groups.get(&group).map_or(&[], Vec::as_slice)
    }

    /// Reserves a type's name, or records that another type has it.
    pub fn claim_name(&mut self, id: ComponentId) {
        let name = self[id].name.clone();
        let holder = *self.names.entry(name.clone()).or_insert(id);
        if holder != id {
            let [first, second] = [holder, id].map(|id| self[id].rust_type.full_name);
            self[id].fault = Some(format!(
                "{second} cannot be named \"{name}\": {first} has that name; give one of them \
                 another with #[component(name = \"..\")]"
            ));
        }
    }

    pub fn usable(&self, id: ComponentId) -> Result<ComponentId> {
        self[id]
            .fault
            .as_ref()
            .map_or(Ok(id), |fault| Err(WorldErrorKind::Registration.error(fault)))
    }
}

impl Index<ComponentId> for Registry {
    type Output = TypeInfo;

    #[inline]
    fn index(&self, id: ComponentId) -> &TypeInfo {
        &self.types[id.at()]
    }
}

impl IndexMut<ComponentId> for Registry {
    fn index_mut(&mut self, id: ComponentId) -> &mut TypeInfo {
        &mut self.types[id.at()]
    }
}

impl World {
    /// Makes a component type known, and lets you add hooks and rules to it.
    ///
    /// First use registers a type too. Call this before restoring a snapshot that holds the type,
    /// or to give behaviour to a type from another crate. It fails if another type has the same name.
    pub fn register<T: Component>(&mut self) -> Result<Registration<'_, T>> {
        let id = self.component_id::<T>();
        self.registry.usable(id)?;
        Ok(Registration::new(self, id))
    }

    /// Registers `T` if it is new. A failure is kept as the type's fault.
    #[inline(always)]
    pub(crate) fn component_id<T: Component>(&mut self) -> ComponentId {
        self.state.stores.id::<T>().unwrap_or_else(|| self.meet::<T>())
    }

    #[cold]
    fn meet<T: Component>(&mut self) -> ComponentId {
        self.add_type(TypeInfo::new::<T>(), Store::new::<T>, |world, id| {
            if T::NAME.is_some() {
                world.registry.claim_name(id);
            }
            T::describe(Registration::new(world, id))
        })
    }

    /// The part of meeting a type that is compiled once.
    fn add_type(
        &mut self,
        info: TypeInfo,
        store: fn(Storage) -> Store,
        describe: fn(&mut Self, ComponentId) -> Result,
    ) -> ComponentId {
        let wanted = self.registry.default_storage;
        let fault = wanted.fault().map(|fault| format!("the world's default storage: {fault}"));
        let storage = if fault.is_some() { Storage::default() } else { wanted };
        let id = self.state.stores.push(store(storage));
        self.registry.types.push(TypeInfo { fault, ..info });
        if let Err(error) = describe(self, id) {
            self.registry[id].fault = Some(error.to_string());
        }
        id
    }
}
