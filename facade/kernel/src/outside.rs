//! What plugins bring in from outside the game, as recorded input: facts and events.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use playhouse_components::{Context, Error, Result, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Failures, InputEvent, PluginExt};

/// One fact's value.
pub(crate) type Value = Arc<dyn Any + Send + Sync>;

/// A fact, whatever its type. The world's resource is what the simulation knows of it.
pub(crate) trait AnyFact: Any {
    /// A copy of what the simulation knows.
    fn known(&self, world: &World) -> Value;
    /// The value outside, which the world may not have learned yet.
    fn latest(&self) -> Value;
    /// What the simulation knows as JSON, unless that is the usual value.
    fn unusual(&self, world: &World) -> Result<Option<String>>;
    /// The latest value as JSON, unless the simulation knows it.
    fn news(&self, world: &World) -> Result<Option<String>>;
    /// The value that is written in `json`, or else the usual one.
    fn parse(&self, json: Option<&str>) -> Result<Value>;
    /// Tells the simulation, without calling the plugin's hook.
    fn put(&self, world: &mut World, value: &Value);
    /// Tells the simulation, and calls the plugin's hook.
    fn change(&self, world: &mut World, value: &Value) -> Result;
}

pub(crate) struct Fact<T> {
    pub usual: T,
    pub latest: T,
    pub changed: fn(&mut World, &T) -> Result,
}

impl<T> Fact<T>
where
    T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    fn in_world<'a>(&'a self, world: &'a World) -> &'a T {
        world.try_resource().unwrap_or(&self.usual)
    }

    fn if_different(value: &T, other: &T) -> Result<Option<String>> {
        Ok((value != other).then(|| serde_json::to_string(value)).transpose()?)
    }
}

impl<T> AnyFact for Fact<T>
where
    T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    fn known(&self, world: &World) -> Value {
        Arc::new(self.in_world(world).clone())
    }

    fn latest(&self) -> Value {
        Arc::new(self.latest.clone())
    }

    fn unusual(&self, world: &World) -> Result<Option<String>> {
        Self::if_different(self.in_world(world), &self.usual)
    }

    fn news(&self, world: &World) -> Result<Option<String>> {
        Self::if_different(&self.latest, self.in_world(world))
    }

    fn parse(&self, json: Option<&str>) -> Result<Value> {
        let value = json.map_or_else(|| Ok(self.usual.clone()), serde_json::from_str::<T>);
        Ok(Arc::new(value.with_context(|| format!("the input is no {}", type_name::<T>()))?))
    }

    fn put(&self, world: &mut World, value: &Value) {
        world.insert_resource(value.downcast_ref().unwrap_or(&self.usual).clone());
    }

    fn change(&self, world: &mut World, value: &Value) -> Result {
        let old = self.in_world(world).clone();
        self.put(world, value);
        if *self.in_world(world) == old {
            return Ok(());
        }
        Error::catch(|| (self.changed)(world, &old))
    }
}

pub(crate) struct NamedFact {
    pub name: String,
    pub fact: Box<dyn AnyFact>,
    /// The count of frames from which the simulation is to be told the latest value, if it is to be.
    pub due: Option<u64>,
}

pub(crate) struct NamedEvent {
    pub name: String,
    pub kind: std::any::TypeId,
    pub emit: fn(&mut World, &str) -> Result,
}

/// Every plugin's facts and kinds of event.
#[derive(Default)]
pub(crate) struct Outside {
    pub facts: Vec<NamedFact>,
    pub events: Vec<NamedEvent>,
    /// Events for the next frame that is not a replay's.
    pub waiting: Vec<InputEvent>,
    pub was_replayed: bool,
}

fn named(events: &[InputEvent]) -> impl Iterator<Item = (&String, &String)> {
    events.iter().filter_map(|event| match event {
        InputEvent::Outside(name, json) => Some((name, json)),
        _ => None,
    })
}

impl Outside {
    pub fn check_free(&self, name: &str) -> Result {
        if self.has(name) {
            return Err(format!("another fact or event is named {name:?}; choose another").into());
        }
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.facts.iter().any(|it| it.name == name) || self.events.iter().any(|it| it.name == name)
    }

    /// The input that brings the simulation up to date, after `frame` frames.
    pub fn news(&mut self, world: &World, frame: u64, failures: &mut Failures) -> Vec<InputEvent> {
        let mut events = std::mem::take(&mut self.waiting);
        for NamedFact { name, fact, due } in &mut self.facts {
            if due.take_if(|due| *due <= frame).is_some() {
                let news = fact.news(world).with_context(|| format!("cannot record {name:?}"));
                let event = |json| InputEvent::Outside(name.clone(), json);
                failures.note(news.map(|json| events.extend(json.map(event))));
            }
        }
        events
    }

    /// Takes in the facts among a frame's input.
    pub fn learn(&self, world: &mut World, events: &[InputEvent]) -> Result {
        let mut failures = Failures::default();
        for (name, json) in named(events) {
            if let Some(NamedFact { fact, .. }) = self.facts.iter().find(|it| it.name == *name) {
                failures.note(fact.parse(Some(json)).and_then(|value| fact.change(world, &value)));
            } else if !self.has(name) {
                world.warn_once(format_args!(
                    "no plugin takes the input {name:?}, so it is dropped; add the one that does"
                ));
            }
        }
        failures.finish()
    }

    /// Emits the events among a frame's input.
    pub fn emit(&self, world: &mut World, events: &[InputEvent]) -> Result {
        let mut failures = Failures::default();
        for (name, json) in named(events) {
            if let Some(kind) = self.events.iter().find(|it| it.name == *name) {
                failures.note((kind.emit)(world, json));
            }
        }
        failures.finish()
    }

    /// What the simulation knows of each fact, in order.
    pub fn known(&self, world: &World) -> Vec<Value> {
        self.facts.iter().map(|it| it.fact.known(world)).collect()
    }

    /// What a recording starts from.
    pub fn unusual(&self, world: &World) -> Result<BTreeMap<String, String>> {
        let mut unusual = BTreeMap::new();
        for NamedFact { name, fact, .. } in &self.facts {
            unusual.extend(fact.unusual(world)?.map(|json| (name.clone(), json)));
        }
        Ok(unusual)
    }

    /// The reverse of [`unusual`](Self::unusual).
    pub fn parse(&self, unusual: &BTreeMap<String, String>) -> Result<Vec<Value>> {
        let parse = |it: &NamedFact| it.fact.parse(unusual.get(&it.name).map(String::as_str));
        self.facts.iter().map(parse).collect()
    }

    pub fn put(&self, world: &mut World, values: &[Value]) {
        self.facts.iter().zip(values).for_each(|(it, value)| it.fact.put(world, value));
    }

    pub fn change(&self, world: &mut World, values: &[Value]) -> Result {
        let mut failures = Failures::default();
        for (it, value) in self.facts.iter().zip(values) {
            failures.note(it.fact.change(world, value));
        }
        failures.finish()
    }

    /// Has the next frame that is not a replay's learn the latest of everything.
    pub fn refresh(&mut self) {
        self.facts.iter_mut().for_each(|it| it.due = Some(0));
    }

    /// Leaves the frames up to `frame`, which are to run again, with what they knew the first time.
    pub fn refresh_after(&mut self, frame: u64) {
        self.facts.iter_mut().for_each(|it| it.due = it.due.max(Some(frame)));
    }

    /// Stops waiting for frames to run again, since another game has been loaded.
    pub fn stop_waiting(&mut self) {
        self.facts.iter_mut().for_each(|it| it.due = it.due.and(Some(0)));
    }
}
