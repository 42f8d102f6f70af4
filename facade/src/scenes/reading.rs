//! Reading a scene's file, and the files and prefabs that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playhouse_components::{Result, World};
use playhouse_interactables::Pack;
use playhouse_math::Vec3;
use playhouse_render::AssetRoot;

use super::catalog::Catalog;
use super::document::Document;
use super::json::{Json, Place};
use super::object::Object;
use super::problems::{Problems, suggestion};
use super::resources::{RESOURCES, Written};
use super::values::Values;
use crate::{GameExt, without};

/// The version of the format that is written, and the newest that is read.
pub(super) const VERSION: u32 = 1;

/// Whether it is a key that a file has beside those of its object.
pub(super) fn is_file_key(key: &str) -> bool {
    ["$schema", "version", "packs", "prefabs"].contains(&key)
        || RESOURCES.iter().any(|it| it.key == key)
}

pub(super) struct Reader<'a> {
    pub world: &'a World,
    pub catalog: &'a Catalog,
    pub problems: Problems,
    pub warnings: Problems,
    pub files: Vec<Document>,
    pub packs: Vec<(String, Arc<Pack>)>,
    /// The assets whose edits change the scene, or may mend it.
    pub watched: BTreeSet<String>,
    /// How many objects and prefabs are being read, one inside another.
    pub depth: usize,
    /// How many objects have been copied or searched.
    pub work: usize,
    /// Whether a limit has been passed, after which nothing more is read.
    pub has_stopped: bool,
    numbers: BTreeMap<String, usize>,
    /// By file and name. A file's own object has no name.
    prefabs: BTreeMap<(usize, Option<String>), Option<Arc<Object>>>,
    /// The ones that are being read, outermost first.
    open: Vec<(usize, Option<String>)>,
}

/// A scene's path as its file and the name after `#`, if there is one.
pub(super) fn split(path: &str) -> (&str, Option<&str>) {
    let ends = path.match_indices('#').map(|(at, _)| at).find(|&at| names_a_file(&path[..at]));
    ends.map_or((path, None), |at| (&path[..at], Some(&path[at + 1..])))
}

fn names_a_file(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |it| it.1);
    ["json", "jsonc", "glb", "gltf"].iter().any(|known| known.eq_ignore_ascii_case(extension))
}

impl<'a> Reader<'a> {
    pub fn new(world: &'a World, catalog: &'a Catalog) -> Self {
        let (problems, warnings, files, packs, watched, numbers, prefabs, open) =
            Default::default();
        let (depth, work, has_stopped) = (0, 0, false);
        Self {
            world,
            catalog,
            problems,
            warnings,
            files,
            packs,
            watched,
            depth,
            work,
            has_stopped,
            numbers,
            prefabs,
            open,
        }
    }

    pub fn values(&mut self, file: usize) -> Values<'_> {
        Values::new(self.catalog, &mut self.problems, file)
    }

    /// The object of a whole scene, and its resources. The object is absent only after a problem.
    pub fn scene(&mut self, path: &str) -> Result<(Option<Arc<Object>>, Written)> {
        let (path, name) = split(path);
        let file = self.open_file(path)?;
        let document = self.files[file].clone();
        let place = Place { file, at: document.json().at };
        let object = self.prefab_in(file, name, place);
        if name.is_some() {
            return Ok((object, Written::default()));
        }
        // A mistake in a prefab is shown as it is made, and not when the prefab is first used.
        for (name, json) in prefabs_of(&document) {
            self.prefab_in(file, Some(name), Place { file, at: json.at });
        }
        let resources = std::array::from_fn(|nth| {
            let (json, layout) =
                (document.json().get(RESOURCES[nth].key)?, self.catalog.resources[nth]);
            let data = self.values(file).read(layout, json)?;
            self.problems.check(Place { file, at: json.at }, (RESOURCES[nth].whole)(&data))?;
            Some(data)
        });
        Ok((object, resources))
    }

    fn open_file(&mut self, path: &str) -> Result<usize> {
        let path = AssetRoot::normalize(path)?;
        if let Some(&file) = self.numbers.get(&path) {
            return Ok(file);
        }
        self.watched.insert(path.clone());
        let document = Document::load(self.world, &path)?;
        let json = document.json();
        if json.entries().is_none() {
            return Err(format!("{path} holds {json}, and a scene is {{\"children\": […]}}").into());
        }
        let version = json.get("version").filter(|_| !document.is_gltf());
        if let Some(version) = version.filter(|it| it.number() != Some(VERSION.into())) {
            let is_newer = version.number().is_some_and(|it| it > VERSION.into());
            let fix = if is_newer { "update the engine" } else { "write that" };
            let place = document.describe(version.at);
            let problem = format!("it is {version}, and this engine reads {VERSION}; {fix}");
            return Err(format!("{place}: {problem}").into());
        }
        let file = self.files.len();
        self.files.push(document.clone());
        self.numbers.insert(path, file);
        if let Some(prefabs) = json.get("prefabs") {
            self.check_keys(file, prefabs, "{\"name\": {…}}");
        }
        for pack in json.get("packs").map_or(&[][..], Json::items) {
            self.add_pack(file, pack);
        }
        Ok(file)
    }

    /// The entries of a JSON object, of which no key may be there twice.
    pub fn check_keys<'j>(
        &mut self,
        file: usize,
        json: &'j Json,
        wanted: &str,
    ) -> Option<&'j [(String, Json)]> {
        let Some(entries) = json.entries() else { return self.values(file).misfit(json, wanted) };
        let mut seen = BTreeSet::new();
        for (key, value) in entries.iter().filter(|it| !seen.insert(&it.0)) {
            self.values(file).fail::<()>(value, format_args!("{key:?} is given twice; keep one"));
        }
        Some(entries)
    }

    fn add_pack(&mut self, file: usize, json: &Json) -> Option<()> {
        let Some(path) = json.text() else { return self.values(file).misfit(json, "a path") };
        let place = Place { file, at: json.at };
        if without::INTERACT {
            return self.values(file).fail(json, without::interact_refusal("packs"));
        }
        let path = self.problems.check(place, AssetRoot::normalize(path).map_err(Into::into))?;
        if self.packs.iter().all(|it| it.0 != path) {
            self.watched.insert(path.clone());
            let pack = self.problems.check(place, self.world.assets().load(&path))?;
            self.packs.push((path, pack));
        }
        Some(())
    }

    /// What the value of a `prefab` key names.
    pub fn prefab(&mut self, file: usize, json: &Json) -> Option<Arc<Object>> {
        let place = Place { file, at: json.at };
        let Some(text) = json.text() else {
            return self.values(file).misfit(json, "the name of a prefab or the path of a scene");
        };
        let (path, name) = split(text);
        if !names_a_file(path) {
            return self.prefab_in(file, Some(text), place);
        }
        let opened = self.open_file(path);
        let file = self.problems.check(place, opened)?;
        self.prefab_in(file, name, place)
    }

    fn prefab_in(&mut self, file: usize, name: Option<&str>, place: Place) -> Option<Arc<Object>> {
        let key = (file, name.map(str::to_owned));
        if let Some(known) = self.prefabs.get(&key) {
            return known.clone();
        }
        if let Some(start) = self.open.iter().position(|it| *it == key) {
            let circle = self.open[start..].iter().chain([&key]).map(|(file, name)| {
                let path = self.files[*file].path();
                name.as_ref().map_or_else(|| path.to_owned(), |name| format!("{path}#{name}"))
            });
            let circle = circle.collect::<Vec<_>>().join(" includes ");
            self.problems.add(place, format_args!("{circle}; take one of them out"));
            return None;
        }
        let document = self.files[file].clone();
        let json = match name {
            None => document.json(),
            Some(name) => match prefabs_of(&document).iter().find(|it| it.0 == name) {
                Some((_, json)) => json,
                None if file != place.file || self.open.is_empty() && document.is_gltf() => {
                    return self.piece_of(file, name, place);
                }
                None => {
                    let fix = suggestion(name, prefabs_of(&document).iter().map(|it| &*it.0));
                    self.problems.add(place, format_args!("there is no prefab {name:?}; {fix}"));
                    return None;
                }
            },
        };
        self.refuse_key(file, json, "positions");
        self.open.push(key.clone());
        let object = self.object(file, json).map(Arc::new);
        self.open.pop();
        self.prefabs.insert(key, object.clone());
        object
    }

    /// An object of another scene as a prefab, moved to the origin.
    fn piece_of(&mut self, file: usize, name: &str, place: Place) -> Option<Arc<Object>> {
        let (whole, document) = (self.prefab_in(file, None, place)?, self.files[file].clone());
        let prefabs: Vec<_> = prefabs_of(&document).iter().map(|it| &*it.0).collect();
        let way = self.way_to(&whole, name, &prefabs, place)?;
        let mut piece = way.iter().fold(&*whole, |object, &nth| &object.below[nth]).clone();
        (piece.pose.position, piece.is_attachment) = (Vec3::zeros(), false);
        let piece = Some(Arc::new(piece));
        self.prefabs.insert((file, Some(name.to_owned())), piece.clone());
        piece
    }
}

fn prefabs_of(document: &Document) -> &[(String, Json)] {
    document.json().get("prefabs").and_then(Json::entries).unwrap_or_default()
}
