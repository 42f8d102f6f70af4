//! Content packs: specs, items, loot, strings and placed objects in one file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use playhouse_math::Vec3;

use crate::format::{self, COUNT, NOT_NEGATIVE, Rule, record};
use crate::{
    ActionSpec, InteractError, ItemSpec, LootSeed, LootTable, MaterialSpec, ObjectSpec,
    PackProblems, Placement,
};

/// The texts of one locale, by key.
pub type StringTable = BTreeMap<String, String>;

record! {
    /// Everything that a place is made of.
    Pack
    defaulted {
        /// The version of the pack format. Default 1.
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
    }
    lists {
        /// Devices that its switches drive besides the spec's, each as "object:device".
        controls / control: String,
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

    /// Its spec with its own circuit and controls.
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
        Some(spec)
    }
}

impl Pack {
    /// The newest version of the pack format that this crate reads.
    pub const VERSION: u32 = 1;

    /// Reads and checks a pack file. See [`from_json`](Self::from_json).
    ///
    /// # Errors
    /// [`InteractError::Io`], or [`InteractError::Invalid`] with the file's path and every problem.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InteractError> {
        let path = path.as_ref();
        format::read_pack(&format::read_file(path)?)
            .map_err(|problems| InteractError::Invalid { file: Some(path.to_owned()), problems })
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
        format::check_built(self, format::check_pack)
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
