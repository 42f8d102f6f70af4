//! Content packs: specs, items, loot, strings and placed objects in one file.

mod findings;
mod models;
mod names;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use playhouse_math::Vec3;
use serde_json::Value;

pub use self::models::MeasuredNode;
use crate::format::{self, COUNT, NOT_NEGATIVE, Rule, record};
use crate::*;

type Tags = Vec<String>;

/// The texts of one locale, by key.
pub type StringTable = BTreeMap<String, String>;

record! {
    /// Everything that a place is made of.
    Pack
    defaulted {
        /// The version of the pack format: 1, the default, or 2.
        version: u32 = 1 => COUNT,
        /// What tells this pack from others in one simulation. Applying a pack replaces the
        /// objects of the last one with its name. Default empty.
        name: String = String::new(),
    }
    optional {
        /// The seed of all loot, as text or a number. Default 1.
        seed: LootSeed => Rule::Within(-1e15, 1e15),
        /// The locale of prompts. Default "en".
        locale: String,
        /// Whether the power grid is up. Default true.
        grid: bool,
        /// Rain in millimetres an hour. Default 0.
        rain: f64 => NOT_NEGATIVE,
        /// The wind in metres a second. Default none.
        wind: Vec3,
        /// The tank of fixtures that name none, as "object:tank". Default the first.
        default_tank as "defaultTank": String,
    }
    lists {
        /// Kinds of object.
        specs / spec: ObjectSpec => Rule::Unbounded,
        /// Objects to place, in order.
        objects / object: PackObject => Rule::Unbounded,
        /// Pack files to read first, by their paths from this one.
        include / including: String,
        /// Rules that belong to no object, in the order that they act.
        rules / rule: RuleSpec,
    }
    maps {
        /// Kinds of item, by id.
        items / item: ItemSpec,
        /// Loot tables, by id.
        loot / loot_table: LootTable,
        /// Materials for visuals, by name.
        materials / material: MaterialSpec,
        /// Texts, by locale and then by key.
        strings / string_table: StringTable,
        /// The flags that start set, or that the game sets, by name.
        flags / flag: FlagSpec,
        /// What holds while a player can get into each room. Only the search for a flag reads it.
        rooms / room: Condition,
        /// Whether each circuit's breaker starts on. Default true.
        breakers / breaker: bool,
    }
}

record! {
    /// An object that a pack places.
    PackObject
    required {
        /// Its name in the whole simulation.
        id: String => Rule::Id,
    }
    defaulted {
        /// Where its origin is. Default the world's origin.
        pos: Vec3 = Vec3::zeros(),
        /// Radians about +Y; a positive angle turns its front from +Z towards +X. Default 0.
        ry: f32 = 0.0,
    }
    optional {
        /// The type of one of the pack's specs. Default its id, unless it has a `spec`.
        type_name as "type": String,
        /// A spec of its own, in place of a `type`.
        spec: ObjectSpec,
        /// The circuit of its sockets and wired devices, in place of the spec's.
        circuit: String,
        /// The one of the pack's `rooms` that it is in. Default within reach from the start.
        room: String,
        /// Its tags, in place of the spec's.
        tags: Tags,
    }
    lists {
        /// Devices that its switches drive besides the spec's, each as "object:device".
        controls / control: String,
    }
    maps {
        /// What each container starts with, in place of the spec's contents or loot.
        contents / container: Contents,
        /// Where each part starts, from 0 (closed) to 1 (open).
        t0 / part_at: f32,
        /// Whether each device starts on.
        on / device_on: bool,
        /// The litres or kilograms that each tank or fuel source starts with.
        levels / level: f64,
        /// Whether each circuit's breaker starts on, over what the pack says.
        breakers / breaker: bool,
        /// The lock of each part.
        locks / lock: LockSpec,
        /// The code of each keypad.
        codes / code: String,
        /// What must hold for each interaction to be used, over the spec's `conditions`.
        conditions / condition: Condition,
        /// Anything that the game keeps with it, over the spec's `data`.
        data / datum: Value,
        /// The game's components for it, over the spec's `components`.
        components / component: Value,
    }
}

impl PackObject {
    /// `pos` and `ry`.
    pub fn placement(&self) -> Placement {
        Placement::at(self.pos).turned(self.ry)
    }

    /// Its own spec, or the one of its type.
    pub(crate) fn base_spec<'a>(
        &'a self,
        types: &BTreeMap<&str, &'a ObjectSpec>,
    ) -> Option<&'a ObjectSpec> {
        let by_type = || types.get(self.type_name.as_deref().unwrap_or(&self.id)).copied();
        self.spec.as_ref().or_else(by_type)
    }

    /// Its spec with all that it overrides.
    pub(crate) fn resolve<'a>(
        &'a self,
        types: &BTreeMap<&str, &'a ObjectSpec>,
    ) -> Option<Cow<'a, ObjectSpec>> {
        let mut spec = Cow::Borrowed(self.base_spec(types)?);
        if self.circuit.is_some() {
            let spec = spec.to_mut();
            let wired = spec.devices.iter_mut().map(|d| &mut d.circuit).filter(|c| c.is_some());
            for circuit in spec.sockets.iter_mut().map(|s| &mut s.circuit).chain(wired) {
                circuit.clone_from(&self.circuit);
            }
        }
        if !self.controls.is_empty() {
            for switch in &mut spec.to_mut().switches {
                switch.controls.extend_from_slice(&self.controls);
            }
        }
        let changes = [
            self.contents.len(),
            self.t0.len(),
            self.on.len(),
            self.levels.len(),
            self.locks.len(),
            self.codes.len(),
            self.conditions.len(),
            self.data.len(),
            self.components.len(),
        ];
        if self.tags.is_some() || changes.iter().any(|&count| count > 0) {
            self.override_members(spec.to_mut());
        }
        Some(spec)
    }

    fn override_members(&self, spec: &mut ObjectSpec) {
        for container in &mut spec.containers {
            container.contents =
                self.contents.get(&container.id).cloned().or(container.contents.take());
        }
        for part in &mut spec.parts {
            part.t0 = self.t0.get(&part.id).copied().unwrap_or(part.t0);
            part.lock = self.locks.get(&part.id).cloned().or(part.lock.take());
        }
        for device in &mut spec.devices {
            device.on = self.on.get(&device.id).copied().unwrap_or(device.on);
        }
        for fuel in &mut spec.fuels {
            // A tank of the same id comes first, as it does in conditions.
            if spec.tanks.iter().all(|tank| tank.id != fuel.id) {
                fuel.level = self.levels.get(&fuel.id).copied().or(fuel.level);
            }
        }
        for tank in &mut spec.tanks {
            tank.level = self.levels.get(&tank.id).copied().or(tank.level);
        }
        for keypad in &mut spec.keypads {
            self.codes.get(&keypad.id).inspect(|code| keypad.code.clone_from(code));
        }
        self.tags.as_ref().inspect(|tags| spec.tags.clone_from(tags));
        spec.conditions.extend(self.conditions.clone());
        spec.data.extend(self.data.clone());
        spec.components.extend(self.components.clone());
    }
}

impl Pack {
    /// The newest version of the pack format that this crate reads.
    pub const VERSION: u32 = 2;

    /// Reads and checks a pack file, with those that it includes. See
    /// [`from_json`](Self::from_json).
    ///
    /// # Errors
    /// [`InteractError::Io`], or [`InteractError::Invalid`] with the file's path and every problem.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InteractError> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = path.parent().unwrap_or(path);
        let mut read = |file: &str| {
            format::read_file(&folder.join(file)).map_err(|error| match error {
                InteractError::Io { source, .. } => source.to_string(),
                error => error.to_string(),
            })
        };
        format::read_with_includes(&name, &format::read_file(path)?, &mut read)
            .map_err(|problems| InteractError::Invalid { file: Some(path.to_owned()), problems })
    }

    /// [`load`](Self::load), through a reader of files. It is asked for `path`, and then once for
    /// each included file, by a path that starts where `path` does and has `/` between its names.
    ///
    /// The result is one pack without `include`. Objects and rules add up, those of included files
    /// first, and anything else replaces what an earlier file has under its name.
    ///
    /// # Errors
    /// As for `load`.
    pub fn read<B: AsRef<[u8]>, E: Display>(
        path: &str,
        mut read: impl FnMut(&str) -> Result<B, E>,
    ) -> Result<Self, InteractError> {
        let mut read = |file: &str| {
            read(file).map(|bytes| bytes.as_ref().to_vec()).map_err(|error| error.to_string())
        };
        let bytes = read(path).map_err(|cause| InteractError::Io {
            path: path.into(),
            source: std::io::Error::other(cause),
        })?;
        format::read_with_includes(path, &bytes, &mut read)
            .map_err(|problems| InteractError::Invalid { file: Some(path.into()), problems })
    }

    /// Reads and checks a pack from text or bytes: UTF-8 or UTF-16, with or without a byte-order
    /// mark, with any line endings, `//` and `/* */` comments, and trailing commas.
    ///
    /// # Errors
    /// [`InteractError::Invalid`], with every problem.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, InteractError> {
        Ok(format::read_pack(json.as_ref())?)
    }

    /// The pack as indented JSON: its version, and the fields that are not at their defaults.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string_pretty(self).expect("every key of a pack is text");
        if self.version != Self::default().version {
            return json;
        }
        let rest = if json == "{}" { "\n}".to_owned() } else { json.replacen('{', ",", 1) };
        format!("{{\n  \"version\": {}{rest}", self.version)
    }

    /// Checks a pack that was built or changed in code, by the rules of a file.
    ///
    /// # Errors
    /// Every problem, each with its path.
    pub fn check(&self) -> Result<(), PackProblems> {
        format::check_built(self, format::check_pack).map(drop)
    }

    /// The spec in `specs` of the given type.
    pub fn find_spec(&self, type_name: &str) -> Option<&ObjectSpec> {
        self.specs.iter().find(|spec| spec.type_name == type_name)
    }

    /// The names of the circuits that its specs and objects mention, sorted.
    pub fn circuits(&self) -> Vec<&str> {
        let inline = self.objects.iter().filter_map(|object| object.spec.as_ref());
        let mut circuits: Vec<_> =
            self.objects.iter().filter_map(|o| o.circuit.as_deref()).collect();
        for spec in self.specs.iter().chain(inline) {
            circuits.extend(spec.sockets.iter().filter_map(|socket| socket.circuit.as_deref()));
            circuits.extend(spec.devices.iter().filter_map(|device| device.circuit.as_deref()));
            let actions = spec.interactions.iter().map(|interaction| &interaction.action);
            let breakers = actions.filter(|a| matches!(a, ActionSpec::ToggleBreaker { .. }));
            circuits.extend(breakers.map(ActionSpec::subject));
        }
        circuits.sort_unstable();
        circuits.dedup();
        circuits
    }

    /// The JSON Schema (draft 7) of pack files, for editors.
    #[cfg(feature = "schema")]
    pub fn json_schema() -> String {
        let schema =
            format::json_schema("Playhouse content pack", &<Self as format::Shaped>::SHAPE);
        format!("{schema:#}\n")
    }

    pub(crate) fn types(&self) -> BTreeMap<&str, &ObjectSpec> {
        self.specs.iter().rev().map(|spec| (spec.type_name.as_str(), spec)).collect()
    }
}
