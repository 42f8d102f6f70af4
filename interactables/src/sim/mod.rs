//! The simulation. Each subsystem adds its own methods to [`Interactables`].
//!
//! An object's state is the truth. The sets of what is busy, the spatial indexes and the links are
//! derived from it when the object is attached, so moving, reloading and loading are all "detach,
//! change, attach".

mod act;
pub(crate) mod blueprint;
mod catalog;
mod colliders;
pub(crate) mod conditions;
mod containers;
mod damage;
mod effects;
pub(crate) mod fuel;
mod grid;
mod keypads;
mod locks;
mod lookup;
pub(crate) mod object;
mod obstacles;
mod parts;
pub(crate) mod placing;
mod plugs;
mod power;
mod prompt;
mod reload;
pub(crate) mod rules;
mod seats;
mod soft;
pub(crate) mod sounds;
pub(crate) mod state;
mod surfaces;
mod sweep;
mod target;
pub(crate) mod water;
pub(crate) mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

pub use self::act::Outcome;
use self::blueprint::Blueprints;
pub(crate) use self::catalog::Catalog;
pub use self::colliders::{ColliderBox, MergeOptions, merge_colliders};
pub use self::effects::{ActiveEmitter, ActiveMirror};
use self::grid::Grid;
pub(crate) use self::object::Key;
use self::object::Objects;
pub use self::object::PlacedObject;
use self::plugs::Plugs;
pub use self::prompt::Interaction;
pub use self::reload::PackChanges;
use self::rules::{Puzzle, Rules};
pub use self::seats::SeatView;
pub use self::soft::Sway;
pub use self::sounds::SoundLoop;
pub use self::target::{Gaze, TargetOptions};
use crate::error::{Result, within};
use crate::{
    DamageMode, Host, InteractEvent, InteractMessage, LootSeed, ObjectHandle, WaterSource,
};

/// The longest step that [`Interactables::update`] takes, in seconds: about thirty years.
const MAX_DT: f64 = 1e9;

/// A world of interactive objects. It draws nothing: add objects, call
/// [`update`](Self::update) every frame, and draw what it reports.
///
/// It is `Serialize` and `Deserialize` as a whole, with its specs, handles and queued events;
/// [`save`](Self::save) takes only its state.
#[derive(Clone)]
pub struct Interactables {
    pub(crate) objects: Objects,
    pub(crate) blueprints: Blueprints,
    /// Clones share this, and each object, until one of them changes it.
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) settings: Settings,
    pub(crate) shared: Shared,
    pub(crate) events: Vec<InteractEvent>,
    pub(crate) changed: BTreeSet<ObjectHandle>,
    pub(crate) index: Index,
}

/// How the game has set the simulation up.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub seed: LootSeed,
    pub water_source: WaterSource,
    pub damage_mode: DamageMode,
}

/// The state that belongs to no one object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Shared+puzzle", rename_all = "camelCase")]
pub(crate) struct Shared {
    pub time: f64,
    pub locale: String,
    pub grid: bool,
    pub breakers_off: BTreeSet<String>,
    pub rain: f64,
    pub wind: Vec3,
    pub default_tank: Option<String>,
    /// Whether the host gave no water when it was last asked.
    pub host_dry: bool,
    pub usage: ResourceUsage,
    #[serde(default, skip_serializing_if = "Puzzle::is_empty")]
    pub puzzle: Puzzle,
}

/// Running totals, for meters and statistics. With the levels that remain they account for all
/// the fuel and water there has been.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResourceUsage {
    /// Kilograms that burners have burned.
    pub fuel_burned: f64,
    /// Kilograms that went up in explosions.
    pub fuel_exploded: f64,
    /// Litres that came out of fixtures.
    pub water_drawn: f64,
    /// Litres that leaked from tanks.
    pub water_leaked: f64,
    /// Litres of rain that tanks have kept.
    pub water_collected: f64,
}

/// Everything that is derived from the objects' state.
#[derive(Clone, Default)]
pub(crate) struct Index {
    pub moving: BTreeSet<Key>,
    swaying: BTreeSet<Key>,
    /// Soft volumes that the wind would move.
    windy: BTreeSet<Key>,
    devices_on: BTreeSet<Key>,
    /// Burners that are on or still smoking.
    burning: BTreeSet<Key>,
    fixtures_on: BTreeSet<Key>,
    tanks: BTreeSet<Key>,
    /// Tanks with room for rain.
    catching: BTreeSet<Key>,
    leaking: BTreeSet<Key>,
    seated: BTreeMap<String, Key>,
    /// The rockers that show each circuit's breaker.
    rockers: BTreeSet<(String, Key)>,
    plugs: Plugs,
    interactions: Grid,
    /// The origins of the objects that have interactions, by [`Blueprint::size_class`](blueprint::Blueprint).
    surfaces: BTreeMap<u32, Grid>,
    /// Likewise those that have damage targets.
    damageable: BTreeMap<u32, Grid>,
    /// The objects that name a sound which loops.
    with_loops: BTreeSet<Key>,
    gas: Grid,
    soft: Grid,
    /// The furthest that any soft volume has reached from its anchor.
    soft_reach: f32,
    mirrors: Grid,
    pub rules: Rules,
}

fn set_member<T: Ord>(set: &mut BTreeSet<T>, value: T, member: bool) {
    if member {
        set.insert(value);
    } else {
        set.remove(&value);
    }
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            time: 0.0,
            locale: "en".to_owned(),
            grid: true,
            breakers_off: BTreeSet::new(),
            rain: 0.0,
            wind: Vec3::zeros(),
            default_tank: None,
            host_dry: false,
            usage: ResourceUsage::default(),
            puzzle: Puzzle::default(),
        }
    }
}

impl Default for Interactables {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Interactables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("Interactables");
        summary.field("objects", &self.len()).field("time", &self.time()).finish_non_exhaustive()
    }
}

impl Interactables {
    /// The actor of calls that name none.
    pub const PLAYER: &'static str = "player";

    /// An empty simulation in English, with seed 1, the grid up, and no rain or wind.
    pub fn new() -> Self {
        let mut new = Self {
            objects: Objects::default(),
            blueprints: Blueprints::default(),
            catalog: Arc::default(),
            settings: Settings::default(),
            shared: Shared::default(),
            events: Vec::new(),
            changed: BTreeSet::new(),
            index: Index::default(),
        };
        Arc::make_mut(&mut new.catalog).merge(&new.shared.locale);
        new
    }

    /// Sets the seed of the loot in objects that are added from now on.
    pub fn set_seed(&mut self, seed: impl Into<LootSeed>) {
        self.settings.seed = match seed.into() {
            // Only its text is used, and JSON has no such numbers.
            LootSeed::Number(number) if !number.is_finite() => number.to_string().into(),
            seed => seed,
        };
    }

    /// Advances by `dt` seconds: parts, then soft volumes, burners, tanks, fixtures and rules. One
    /// long step drains as much as many short ones, and objects at rest cost nothing.
    ///
    /// # Errors
    /// `dt` is negative, not finite, or over 10⁹.
    pub fn update(&mut self, dt: f64) -> Result {
        self.update_with(dt, &mut ())
    }

    /// [`update`](Self::update), with a host to draw water from, and to ask what actors hold and
    /// what is in the way of parts.
    ///
    /// # Errors
    /// As for `update`.
    pub fn update_with(&mut self, dt: f64, host: &mut (impl Host + ?Sized)) -> Result {
        const LONG_STEP: f64 = 0.25;
        const SLICE: f64 = 1.0 / 60.0;
        within(dt, 0.0, MAX_DT, || "the time step".to_owned())?;
        self.run_rules(Self::PLAYER, host);
        let mut left = dt;
        // A valve on its way lets gas through for only some of a long step.
        for _ in 0..3600 {
            if left <= LONG_STEP || self.index.moving.is_empty() || self.index.burning.is_empty() {
                break;
            }
            self.step(SLICE, host);
            left -= SLICE;
        }
        if left > 0.0 {
            self.step(left, host);
        }
        Ok(())
    }

    fn step(&mut self, dt: f64, host: &mut (impl Host + ?Sized)) {
        if self.index.rules.is_empty() {
            self.advance(dt, host);
        } else {
            self.step_with_rules(dt, host);
        }
    }

    fn advance(&mut self, dt: f64, host: &mut (impl Host + ?Sized)) {
        self.shared.time += dt;
        self.step_parts(dt, host);
        self.step_soft(dt);
        self.step_burners(dt);
        self.step_water(dt, host);
    }

    /// Seconds simulated so far.
    pub fn time(&self) -> f64 {
        self.shared.time
    }

    /// The fuel and water used so far.
    pub fn usage(&self) -> ResourceUsage {
        self.shared.usage
    }

    /// The events that have not been drained, oldest first.
    pub fn events(&self) -> &[InteractEvent] {
        &self.events
    }

    /// Takes the queued events, oldest first. They pile up until this is called.
    pub fn drain_events(&mut self) -> Vec<InteractEvent> {
        std::mem::take(&mut self.events)
    }

    /// Counts an object as changed, for a host that has more of it to draw.
    pub fn mark_changed(&mut self, object: impl crate::ObjectKey) -> Result {
        self.changed.insert(self.object(object)?.handle);
        Ok(())
    }

    /// The objects that [`drain_changed`](Self::drain_changed) would take.
    pub fn changed(&self) -> impl Iterator<Item = ObjectHandle> {
        self.changed.iter().copied()
    }

    /// Takes the objects that were added, moved or changed in any way since the last call, so
    /// that a host need redraw only those.
    pub fn drain_changed(&mut self) -> Vec<ObjectHandle> {
        std::mem::take(&mut self.changed).into_iter().collect()
    }

    /// Whether any pack or spec is of version 2. Until one is, nothing differs from version 1.
    pub(crate) fn has_version_2(&self) -> bool {
        self.catalog.merged.version >= 2 || self.blueprints.has_version_2()
    }

    fn is_from_version_2(&self, object: &PlacedObject) -> bool {
        object
            .pack()
            .and_then(|name| self.catalog.packs.get(name))
            .is_some_and(|pack| pack.version >= 2)
    }

    /// An object's state, to change.
    fn edit(&mut self, key: Key) -> &mut state::ObjectState {
        let object = &mut self.objects[key];
        self.changed.insert(object.handle);
        self.index.rules.touch_object(&object.id);
        &mut object.state
    }

    fn say(&mut self, key: InteractMessage) {
        let text = self.text(key.key()).to_owned();
        self.events.push(InteractEvent::Message { key, text });
    }
}
