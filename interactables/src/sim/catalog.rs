//! Items, loot tables, materials and strings, from packs and from code.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Interactables;
use crate::error::Result;
use crate::format::{check_built, suggestion};
use crate::locale::humanize;
use crate::*;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    /// Each applied pack by name, without its specs and objects.
    pub packs: BTreeMap<String, Pack>,
    /// What the game defined in code, which wins over the packs.
    pub own: Pack,
    #[serde(skip)]
    pub merged: Pack,
    /// The texts of the present locale.
    #[serde(skip)]
    texts: Arc<StringTable>,
    /// The game's own texts, which lie under all others and are no part of the state.
    #[serde(skip)]
    shared: Arc<BTreeMap<String, StringTable>>,
    /// The player's language, which is no part of the state.
    #[serde(skip)]
    preferred: Option<String>,
}

impl Catalog {
    /// Returns the pack that had this one's name.
    pub(super) fn set_pack(&mut self, pack: &Pack, locale: &str) -> Option<Pack> {
        let mut tables = Pack { specs: Vec::new(), objects: Vec::new(), ..pack.clone() };
        tables.breakers.extend(pack.objects.iter().flat_map(|object| object.breakers.clone()));
        let before = self.packs.insert(pack.name.clone(), tables);
        self.merge(locale);
        before
    }

    pub(crate) fn merge(&mut self, locale: &str) {
        self.merged = Pack { strings: (*self.shared).clone(), ..Pack::new() };
        for pack in self.packs.values().chain([&self.own]) {
            self.merged.version = self.merged.version.max(pack.version);
            self.merged.items.extend(pack.items.clone());
            self.merged.loot.extend(pack.loot.clone());
            self.merged.materials.extend(pack.materials.clone());
            for (locale, texts) in &pack.strings {
                self.merged.strings.entry(locale.clone()).or_default().extend(texts.clone());
            }
        }
        self.resolve_texts(locale);
    }

    fn resolve_texts(&mut self, locale: &str) {
        let shown = self.preferred.as_deref().unwrap_or(locale);
        self.texts = resolve_strings(shown, &self.merged.strings).into();
    }
}

impl Interactables {
    /// Checks that an item's id is known: defined, lying in a container, or one of `carried`, the
    /// ids of what actors hold.
    ///
    /// # Errors
    /// [`NotFound`](InteractError::NotFound), with the nearest known id.
    pub fn check_item<'a>(
        &'a self,
        id: &str,
        carried: impl IntoIterator<Item = &'a str>,
    ) -> Result {
        if self.items().contains_key(id) {
            return Ok(());
        }
        let containers = self.objects().flat_map(PlacedObject::each::<ContainerSpec>);
        let stacks = containers.flat_map(|(key, _)| self.slots(key)).flatten();
        let mut known: BTreeSet<&str> = stacks.map(|stack| stack.item.as_str()).collect();
        known.extend(self.items().keys().map(String::as_str).chain(carried));
        if known.contains(id) {
            return Ok(());
        }
        let advice = suggestion(id, known.iter().copied());
        Err(InteractError::NotFound { kind: "item", id: id.to_owned(), advice })
    }

    /// Defines a kind of item, over any of that id in a pack.
    ///
    /// # Errors
    /// One of its numbers is out of range.
    pub fn define_item(&mut self, id: impl Into<String>, item: ItemSpec) -> Result {
        let version = check_built(&item, |_, _| {})?;
        let (id, Catalog { own, merged, .. }) = (id.into(), Arc::make_mut(&mut self.catalog));
        for pack in [own, merged] {
            pack.version = pack.version.max(version);
            pack.items.insert(id.clone(), item.clone());
        }
        Ok(())
    }

    /// Defines a loot table for the objects that are added from now on.
    ///
    /// # Errors
    /// One of its numbers is out of range.
    pub fn define_loot(&mut self, id: impl Into<String>, table: LootTable) -> Result {
        check_built(&table, |_, _| {})?;
        let (id, catalog) = (id.into(), Arc::make_mut(&mut self.catalog));
        catalog.merged.loot.insert(id.clone(), table.clone());
        catalog.own.loot.insert(id, table);
        Ok(())
    }

    /// Defines texts of a locale by key, over those of packs and the built-in ones.
    pub fn define_strings<K: Into<String>, T: Into<String>>(
        &mut self,
        locale: &str,
        texts: impl IntoIterator<Item = (K, T)>,
    ) {
        let catalog = Arc::make_mut(&mut self.catalog);
        let table = catalog.own.strings.entry(locale.to_owned()).or_default();
        table.extend(texts.into_iter().map(|(key, text)| (key.into(), text.into())));
        catalog.merge(&self.shared.locale);
    }

    /// Lays the game's own texts, by locale, under those of packs and of
    /// [`define_strings`](Self::define_strings). They are not saved.
    pub fn share_strings(&mut self, tables: Arc<BTreeMap<String, StringTable>>) {
        let catalog = Arc::make_mut(&mut self.catalog);
        catalog.shared = tables;
        catalog.merge(&self.shared.locale);
    }

    /// The texts that [`share_strings`](Self::share_strings) has given.
    pub fn shared_strings(&self) -> &Arc<BTreeMap<String, StringTable>> {
        &self.catalog.shared
    }

    /// Every text of the present locale. It is a new `Arc` whenever any may have changed.
    pub fn texts(&self) -> &Arc<StringTable> {
        &self.catalog.texts
    }

    /// The locales that packs and the game have texts for, sorted.
    pub fn locales(&self) -> impl Iterator<Item = &str> {
        self.catalog.merged.strings.keys().map(String::as_str)
    }

    /// The texts that [`define_strings`](Self::define_strings) has given, by locale.
    pub fn defined_strings(&self) -> &BTreeMap<String, StringTable> {
        &self.catalog.own.strings
    }

    /// Every kind of item, by id.
    pub fn items(&self) -> &BTreeMap<String, ItemSpec> {
        &self.catalog.merged.items
    }

    /// The material of a visual, with its own colour applied. A name that no pack defines gives
    /// the default material.
    pub fn material_of(&self, visual: &VisualSpec) -> MaterialSpec {
        let material = visual.material.as_ref().and_then(|material| match material {
            MaterialRef::Named(name) => self.catalog.merged.materials.get(name),
            MaterialRef::Inline(material) => Some(material),
        });
        let material = material.cloned().unwrap_or_default();
        MaterialSpec { color: visual.color.unwrap_or(material.color), ..material }
    }

    /// The locale, as it was given.
    pub fn locale(&self) -> &str {
        &self.shared.locale
    }

    /// Changes the language of prompts and messages to the nearest there is; see [`pick_locale`].
    pub fn set_locale(&mut self, locale: &str) {
        locale.clone_into(&mut self.shared.locale);
        Arc::make_mut(&mut self.catalog).resolve_texts(locale);
    }

    /// Words texts in the player's own language, whatever the [`locale`](Self::locale) is; `None`
    /// goes back to that. It is not saved.
    pub fn prefer_locale(&mut self, locale: Option<&str>) {
        if self.catalog.preferred.as_deref() != locale {
            let catalog = Arc::make_mut(&mut self.catalog);
            catalog.preferred = locale.map(str::to_owned);
            catalog.resolve_texts(&self.shared.locale);
        }
    }

    /// The text of a key in the present locale, or else in English, or else the key itself.
    pub fn text<'a>(&'a self, key: &'a str) -> &'a str {
        self.known_text(key).unwrap_or(key)
    }

    /// [`text`](Self::text), with each `{key}` in it replaced by its value.
    pub fn text_with(&self, key: &str, values: &[(&str, &str)]) -> String {
        format_text(self.text(key), values)
    }

    /// What a kind of object is called: the string `type.<type>`, or else the type as words.
    pub fn type_text(&self, type_name: &str) -> String {
        self.text_or_words(&["type.", type_name].concat(), type_name)
    }

    /// What a kind of item is called: the string of its `name` or `item.<id>`, or else its id as
    /// words.
    pub fn item_text(&self, item: &str) -> String {
        match self.items().get(item).and_then(|item| item.name.as_ref()) {
            Some(key) => self.text(key).to_owned(),
            None => self.text_or_words(&["item.", item].concat(), item),
        }
    }

    pub(super) fn known_text(&self, key: &str) -> Option<&str> {
        self.catalog.texts.get(key).map(String::as_str)
    }

    fn text_or_words(&self, key: &str, id: &str) -> String {
        self.known_text(key).map_or_else(|| humanize(id), str::to_owned)
    }
}
