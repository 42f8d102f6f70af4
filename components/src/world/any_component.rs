//! Components whose type is named in data.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Plan, Writer};
use crate::disposal::dispose;
use crate::schema::Persistence;
use crate::snapshot::layout::Traceable;
use crate::snapshot::{Codec, Sink, Source};
use crate::storage::ComponentId;
use crate::{Bundle, Component, Context, Entity, Error, Result, World, WorldErrorKind};

type Value = Box<dyn Any + Send + Sync>;

/// The two passes of a [`Bundle`], for a value of one type.
#[derive(Clone, Copy)]
pub(crate) struct Adder {
    plan: fn(&dyn Any, &mut Plan<'_>) -> Result,
    write: fn(Value, &mut Writer<'_>),
}

impl Adder {
    pub fn of<T: Component>() -> Self {
        Self {
            plan: |value, plan| {
                value.downcast_ref().map_or(Ok(()), |it| <T as Bundle>::plan(it, plan))
            },
            write: |value, writer| {
                if let Ok(value) = value.downcast::<T>() {
                    writer.write_carefully(*value);
                }
            },
        }
    }
}

/// A component made by [`World::component_from`]. It goes in a list like any other, and so does a
/// `Vec` of them.
pub struct AnyComponent {
    name: String,
    value: Value,
    codec: Codec,
}

impl fmt::Debug for AnyComponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyComponent").field(&self.name).finish()
    }
}

impl Bundle for AnyComponent {
    type Columns = ();

    fn plan(&self, plan: &mut Plan<'_>) -> Result {
        (self.codec.adder.plan)(&*self.value, plan)
    }

    fn write(self, writer: &mut Writer<'_>) {
        (self.codec.adder.write)(self.value, writer);
    }

    fn drop_list(list: Self) -> Result {
        dispose(list.value).with_context(|| format!("dropping {}", list.name))
    }
}

impl World {
    /// Makes a registered, saved component from `data`, such as a JSON value, which has the form that
    /// the type is saved in. `name` is its saved name, or else the name of its Rust type.
    ///
    /// ```
    /// use playhouse_components::prelude::*;
    ///
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// #[component(save)]
    /// struct Coin {
    ///     worth: u32,
    /// }
    ///
    /// let mut world = World::new();
    /// world.register::<Coin>()?;
    /// let coin = world.component_from("Coin", &std::collections::BTreeMap::from([("worth", 5)]))?;
    /// let object = world.spawn((coin, "loot"))?.id();
    /// assert_eq!(world.get::<Coin>(object)?.worth, 5);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If no saved type has that name, or `data` has a field that the type lacks, does not fit it, or
    /// fails its check.
    pub fn component_from(&self, name: &str, data: &impl Serialize) -> Result<AnyComponent> {
        Sink::bytes_of(|sink| sink.put(data))
            .and_then(|bytes| self.decode_component(name, &bytes))
            .with_context(|| format!("cannot make the component \"{name}\""))
    }

    /// Like [`remove`](Self::remove), for a name that [`component_from`](Self::component_from) takes.
    pub fn remove_named(&mut self, entity: Entity, name: &str) -> Result<bool> {
        self.alive(entity)?;
        let found = self.saved_type_named(name);
        let (id, _) = found.with_context(|| format!("cannot remove the component \"{name}\""))?;
        self.remove_fully(entity, id)
    }

    fn decode_component(&self, name: &str, bytes: &[u8]) -> Result<AnyComponent> {
        let (id, codec) = self.saved_type_named(name)?;
        let info = &self.registry[id];
        // Serde passes over a misspelt field, which would then do nothing without a word.
        if let Some(fields) = (codec.fields)()
            && let Ok(given) = Source::new(bytes).take::<BTreeMap<String, IgnoredAny>>()
            && let Some(stray) = given.keys().find(|key| !fields.contains(&key.as_str()))
        {
            let known = if fields.is_empty() { "none".to_owned() } else { fields.join(", ") };
            return Err(format!("it has no field \"{stray}\"; its fields are: {known}").into());
        }
        let value = Error::catch(|| (codec.read)(&mut Source::new(bytes)))?;
        (info.check)(&*value)?;
        Ok(AnyComponent { name: info.name.clone(), value, codec })
    }

    fn saved_type_named(&self, name: &str) -> Result<(ComponentId, Codec)> {
        let types = &self.registry;
        let saved = |&id: &ComponentId| match types[id].persistence {
            Persistence::Saved(codec) => Some((id, codec)),
            _ => None,
        };
        if let Some(found) = types.names.get(name).and_then(saved) {
            return Ok(found);
        }
        let all = types.names.values().filter_map(saved);
        let alike: Vec<_> =
            all.clone().filter(|it| types[it.0].rust_type.to_string() == name).collect();
        let (problem, choices) = match alike[..] {
            [only] => return Ok(only),
            [] => ("no saved type has that name; `register` it", all.collect()),
            _ => ("several types have that name; give the saved one", alike),
        };
        let choices: Vec<_> = choices.iter().map(|it| types[it.0].name.as_str()).collect();
        let message = format_args!("{problem} (there are: {})", choices.join(", "));
        Err(WorldErrorKind::Registration.error(message))
    }
}

/// The way back from components to data, for scene files. Not part of the API.
#[doc(hidden)]
impl World {
    /// Each saved type's name, its Rust name, and the way to its layout.
    pub fn saved_types(&self) -> Vec<(&str, String, Traceable)> {
        let types = self.registry.names.values().map(|&id| &self.registry[id]);
        let listed = types.filter_map(|info| match info.persistence {
            Persistence::Saved(codec) => {
                Some((info.name.as_str(), info.rust_type.to_string(), codec.layout))
            }
            _ => None,
        });
        listed.collect()
    }

    /// The name and data of each component of an entity but the transient ones, in order.
    pub fn component_data<D: DeserializeOwned>(&self, entity: Entity) -> Result<Vec<(String, D)>> {
        let (index, mut all) = (self.alive(entity)?, Vec::new());
        for &id in self.types_at(index) {
            let info = &self.registry[id];
            let data = match (&info.persistence, self.state.stores[id].any(index)) {
                (Persistence::Transient, _) => continue,
                (Persistence::Saved(codec), Some(value)) => data_of(codec, value),
                (Persistence::Saved(_), None) => Err("one of its hooks is running".into()),
                (Persistence::Undeclared, _) => {
                    Err("mark the type #[component(save)] or #[component(transient)]".into())
                }
            };
            let context = || format!("cannot write {} of {}", info.name, self.describe(entity));
            all.push((info.name.clone(), data.with_context(context)?));
        }
        Ok(all)
    }
}

impl AnyComponent {
    /// What it is saved as. Not part of the API.
    #[doc(hidden)]
    pub fn data<D: DeserializeOwned>(&self) -> Result<D> {
        data_of(&self.codec, &*self.value)
    }
}

fn data_of<D: DeserializeOwned>(codec: &Codec, value: &dyn Any) -> Result<D> {
    let bytes = Sink::bytes_of(|sink| Error::catch(|| (codec.write)(value, sink)))?;
    Source::new(&bytes).take()
}
