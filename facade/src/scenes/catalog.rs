//! The components that a scene can name, and how each type is written.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::Arc;

use playhouse_components::__data::{Layout, LayoutId, Layouts, Traceable};
use playhouse_components::{Result, World};
use playhouse_math::{Quat, Vec3};

use super::data::Data;
use super::form::Form;
use super::object::EntryId;
use super::resources::RESOURCES;
use super::roles::Role;
use super::{forms, marks};

/// A key of an object that stands for a component, or for one of the roles.
#[derive(Debug)]
pub(super) struct Entry {
    /// The shortest name that is its alone.
    pub key: String,
    /// The name that it is saved under.
    pub name: String,
    pub layout: LayoutId,
    pub role: Option<Role>,
}

#[derive(Debug)]
pub(super) struct Catalog {
    pub layouts: Layouts,
    pub entries: Vec<Entry>,
    pub vector: LayoutId,
    pub rotation: LayoutId,
    pub resources: [LayoutId; RESOURCES.len()],
    by_key: BTreeMap<String, EntryId>,
    /// By the name of the type, each with the layout of its short keys.
    forms: BTreeMap<&'static str, (Form, Option<LayoutId>)>,
    /// How many saved types the world had.
    types: usize,
}

impl Catalog {
    /// The world's, which is made again when the world has met another saved type.
    pub fn of(world: &mut World) -> Result<Arc<Self>> {
        let catalog = Self::current(world)?;
        world.insert_resource(catalog.clone());
        Ok(catalog)
    }

    pub fn current(world: &World) -> Result<Arc<Self>> {
        let types = world.saved_types();
        match world.try_resource::<Arc<Self>>() {
            Some(known) if known.types == types.len() => Ok(known.clone()),
            _ => Self::new(&types).map(Arc::new),
        }
    }

    fn new(types: &[(&str, String, Traceable)]) -> Result<Self> {
        let mut layouts = Layouts::default();
        let (mut entries, mut by_key) = (Vec::new(), BTreeMap::new());
        for (role, key, traced) in Role::all() {
            by_key.insert(key.to_owned(), entries.len());
            let layout = layouts.trace(traced);
            entries.push(Entry { key: key.into(), name: key.into(), layout, role: Some(role) });
        }
        // A type's Rust name is its key unless that is another's saved name. Of the types that
        // share a Rust name, the game's own has it.
        let short = |rust: &str| rust.split('<').next().unwrap_or_default().to_owned();
        for (name, rust, traced) in types.iter().filter(|it| !marks::is_unwritten(it.0)) {
            let is_rival = |(other, its_rust, _): &(&str, String, Traceable)| {
                let yields = is_engines(other) && !is_engines(name);
                other != name
                    && (*other == short(rust) || short(its_rust) == short(rust) && !yields)
            };
            let key = if types.iter().any(is_rival) { (*name).to_owned() } else { short(rust) };
            by_key.extend([((*name).to_owned(), entries.len()), (key.clone(), entries.len())]);
            let layout = layouts.trace(*traced);
            entries.push(Entry { key, name: (*name).to_owned(), layout, role: None });
        }
        let forms = forms::all()?.into_iter().map(|form| {
            let short = form.short.as_ref().map(|short| layouts.trace(short.keys));
            (form.of, (form, short))
        });
        Ok(Self {
            forms: forms.collect(),
            vector: layouts.trace(Traceable::of::<Vec3>()),
            rotation: layouts.trace(Traceable::of::<Quat>()),
            resources: RESOURCES.map(|resource| layouts.trace((resource.traced)())),
            layouts,
            entries,
            by_key,
            types: types.len(),
        })
    }

    pub fn find(&self, key: &str) -> Option<EntryId> {
        self.by_key.get(key).copied()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|entry| entry.key.as_str())
    }

    pub fn is<T>(&self, layout: LayoutId) -> bool {
        self.layouts.name(layout) == type_name::<T>()
    }

    pub fn form(&self, layout: LayoutId) -> Option<&Form> {
        self.form_and_keys(layout).map(|it| &it.0)
    }

    fn form_and_keys(&self, layout: LayoutId) -> Option<&(Form, Option<LayoutId>)> {
        // A type that checks its values reads them into `<Type as Deserialize>::deserialize::Copy`.
        let name = self.layouts.name(layout);
        let outer = name.strip_prefix('<').and_then(|it| it.split_once(" as "));
        self.forms.get(outer.map_or(name, |it| it.0))
    }

    /// The fields of a struct.
    pub fn fields(&self, layout: LayoutId) -> &[(&'static str, LayoutId)] {
        if let Layout::Struct(fields) = self.layouts.get(layout) { fields } else { &[] }
    }

    /// The keys that its form adds to a struct.
    pub fn short_keys(&self, layout: LayoutId) -> &[(&'static str, LayoutId)] {
        let short = self.form_and_keys(layout).and_then(|it| it.1);
        short.map_or(&[], |short| self.fields(short))
    }

    /// The field of a struct whose own fields may be written beside the others.
    pub fn inlined(&self, layout: LayoutId) -> Option<(&'static str, LayoutId)> {
        let name = self.form(layout)?.inline?;
        self.fields(layout).iter().copied().find(|it| it.0 == name)
    }

    /// All that a struct can be written with. Of two keys with one name, the first counts.
    pub fn all_keys(
        &self,
        layout: LayoutId,
    ) -> impl Iterator<Item = (&'static str, LayoutId)> + Clone {
        let inlined = self.inlined(layout).map_or(&[][..], |it| self.fields(it.1));
        self.short_keys(layout).iter().chain(self.fields(layout)).chain(inlined).copied()
    }

    /// The key that a value is for when it is written in place of its whole struct.
    pub fn main_key(&self, layout: LayoutId) -> Option<(&'static str, LayoutId)> {
        let named = self.form(layout).and_then(|form| form.main);
        self.all_keys(layout).find(|key| named.is_none_or(|name| name == key.0))
    }

    /// Whether a bare number in this field is in degrees.
    pub fn is_angle(&self, layout: LayoutId, field: &str) -> bool {
        self.form(layout).is_some_and(|form| form.degrees.contains(&field))
    }

    /// Adds what a type needs and has no default for.
    pub fn completed(&self, layout: LayoutId, data: &Data) -> Option<Data> {
        let mut base = self.form(layout)?.base.clone()?;
        self.merge(layout, &mut base, data.clone());
        Some(base)
    }

    /// Writes `over` onto `base`. Structs, maps and equal variants merge, and all else is replaced.
    pub fn merge(&self, layout: LayoutId, base: &mut Data, over: Data) {
        let shape = self.layouts.get(layout);
        if let Layout::Option(inner) | Layout::Newtype(inner) = shape {
            return self.merge(*inner, base, over);
        }
        let (own, entries) = match (&mut *base, over) {
            (Data::Map(own), Data::Map(entries)) => (own, entries),
            (_, over) => return *base = over,
        };
        for (key, value) in entries {
            let part = match shape {
                Layout::Struct(parts) | Layout::Enum(parts) => {
                    parts.iter().find(|it| Some(it.0) == key.text()).map(|it| it.1)
                }
                Layout::Map(_, value) => Some(*value),
                _ => None,
            };
            match own.iter_mut().find(|it| it.0 == key) {
                Some((_, old)) => self.merge(part.unwrap_or(layout), old, value),
                None if matches!(shape, Layout::Enum(_)) => *own = vec![(key, value)],
                None => own.push((key, value)),
            }
        }
    }
}

fn is_engines(name: &str) -> bool {
    name.starts_with("playhouse.")
}
