//! The game's string tables, which the interface shares with the interactive objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use playhouse_components::{Result, World};
use playhouse_interactables::{Interactables, StringTable, resolve_strings};
use playhouse_kernel::{AssetReader, AssetType, Handle, PluginExt};
use playhouse_ui::Interface;

use super::texts;
use crate::settings::SettingsExt;
use crate::without;

type Tables = BTreeMap<String, StringTable>;

/// A JSON object of texts by key.
#[derive(Clone)]
struct StringsFile(StringTable);

impl AssetType for StringsFile {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        files.json(path).map(Self)
    }
}

/// The game's tables by locale, as a resource.
#[derive(Default)]
pub(super) struct GameStrings {
    /// Each file, with its locale and what was last read from it.
    files: Vec<(String, Handle<StringsFile>, Arc<StringsFile>)>,
    pub tables: Arc<Tables>,
}

impl GameStrings {
    pub fn open(world: &World, paths: Vec<(String, String)>) -> Result<Self> {
        let mut strings = Self::default();
        for (locale, path) in paths {
            let file = world.asset_registry().handle(&path)?;
            strings.files.push((locale, file.clone(), file.get()));
        }
        strings.merge();
        Ok(strings)
    }

    fn merge(&mut self) {
        let mut tables = Tables::new();
        for (locale, file, read) in &mut self.files {
            *read = file.get();
            tables.entry(locale.clone()).or_default().extend(read.0.clone());
        }
        self.tables = Arc::new(tables);
    }
}

/// Takes in edited files, and gives the tables to the level's interactive objects, if it has any.
pub(super) fn share(world: &mut World) -> Result {
    let strings = world.resource_or_default::<GameStrings>();
    if strings.files.iter().any(|(_, file, read)| !Arc::ptr_eq(&file.get(), read)) {
        strings.merge();
    }
    let tables = strings.tables.clone();
    let sim = world.try_resource::<Interactables>().filter(|_| !without::INTERACT);
    if sim.is_some_and(|sim| !Arc::ptr_eq(sim.shared_strings(), &tables)) {
        world.resource_or_default::<Interactables>().share_strings(tables);
    }
    Ok(())
}

/// The language that texts are shown in.
pub(super) fn language(world: &World) -> &str {
    let games = || world.try_resource::<Interactables>().map(Interactables::locale);
    world.settings().language.as_deref().or_else(games).unwrap_or("en")
}

/// What the interface's texts were last made from.
#[derive(Default)]
pub(super) struct Strings {
    language: String,
    tables: Arc<Tables>,
    of_level: Option<Arc<StringTable>>,
}

impl Strings {
    /// Gives the interface the texts of the present language, if those have changed.
    pub fn follow(&mut self, world: &World, interface: &mut Interface) {
        let tables = world.try_resource::<GameStrings>().map_or(&self.tables, |it| &it.tables);
        let of_level = world.try_resource::<Interactables>().map(Interactables::texts);
        if self.language == language(world)
            && Arc::ptr_eq(tables, &self.tables)
            && of_level.map(Arc::as_ptr) == self.of_level.as_ref().map(Arc::as_ptr)
        {
            return;
        }
        *self = Self {
            language: language(world).to_owned(),
            tables: tables.clone(),
            of_level: of_level.cloned(),
        };
        let games = resolve_strings(&self.language, &self.tables);
        let of_level = self.of_level.iter().flat_map(|texts| StringTable::clone(texts));
        interface.set_strings(texts::built_in(&self.language).chain(games).chain(of_level));
    }
}
