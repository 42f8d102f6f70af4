//! The settings file. It holds only what has been changed, and keeps what this build does not know.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use playhouse_components::{Context, Result};
use playhouse_kernel::files::{Store, decode_json};
use serde_json::Value;

use super::entries::{self, Change, Document, Key};
use super::rules::Rules;
use super::values::Settings;

/// Plain `settings.json` could be a file that the game keeps in the same folder itself.
pub(super) const FILE: &str = "settings.playhouse.json";
const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 4 << 20;
const MOST_ENTRIES: usize = 4096;

/// The settings in `store` over `defaults`, with a warning for each thing that cannot be used.
pub(super) fn read(
    store: &dyn Store,
    defaults: &Settings,
    rules: &Rules,
) -> (Settings, Vec<String>) {
    let mut warnings = Vec::new();
    let read = open(store, &mut warnings)
        .and_then(|document| interpret(&document, defaults, rules, &mut warnings));
    let settings = read.unwrap_or_else(|error| {
        warnings.push(format!("cannot be read, so the defaults are used: {error}"));
        defaults.clone()
    });
    (settings, warnings)
}

/// Makes `changes` in the file as it is now, which another run of the game may have written.
pub(super) fn write(store: &dyn Store, changes: &[Change], warnings: &mut Vec<String>) -> Result {
    let mut document = open(store, warnings)?;
    document.entry("version").or_insert(VERSION.into());
    changes.iter().for_each(|change| entries::apply(&mut document, change));
    let text = serde_json::to_string_pretty(&document)? + "\n";
    Ok(store.write(FILE.as_ref(), text.as_bytes())?)
}

/// What the file holds: nothing if it is missing, or damaged and now set aside.
fn open(store: &dyn Store, warnings: &mut Vec<String>) -> Result<Document> {
    let mut bytes = Vec::new();
    match store.open(FILE.as_ref()) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Document::new()),
        file => file?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?,
    };
    if bytes.len() as u64 > LARGEST_FILE {
        return Err("it is larger than the limit of 4 MiB; delete it".into());
    }
    decode_json(&bytes).or_else(|damage| {
        let aside = set_aside(store, &bytes)
            .with_context(|| format!("it is damaged ({damage}), and cannot be set aside"))?;
        warnings.push(format!(
            "is damaged, and has been set aside as {}: {damage}; mend that and rename it back",
            aside.display()
        ));
        Ok(Document::new())
    })
}

fn set_aside(store: &dyn Store, bytes: &[u8]) -> Result<PathBuf> {
    let taken = store.list(Path::new(""))?;
    let mut names = (1u64..).map(|nth| PathBuf::from(format!("settings.damaged-{nth}.json")));
    let aside = names.find(|name| !taken.contains(name)).context("every name is taken")?;
    store.write(&aside, bytes)?;
    store.remove(FILE.as_ref())?;
    Ok(aside)
}

fn interpret(
    document: &Document,
    defaults: &Settings,
    rules: &Rules,
    warnings: &mut Vec<String>,
) -> Result<Settings> {
    let version = document.get("version").and_then(Value::as_f64);
    if let Some(version) = version.filter(|&version| version > f64::from(VERSION)) {
        warnings.push(format!(
            "has version {version}, newer than the {VERSION} that this game writes; what the game \
             does not know is kept but not used"
        ));
    }
    let (known, found) = (entries::document(defaults)?, entries::entries(document));
    if found.len() > MOST_ENTRIES {
        return Err(format!("it has more than {MOST_ENTRIES} entries; delete it").into());
    }
    let mut accepted = Vec::new();
    for (key, value) in found {
        let change = [(key, Some(value.clone()))];
        let checked = match &change[0].0 {
            Key::Field(name) if name == "version" => continue,
            Key::Field(name) if !known.contains_key(name) => Err("there is no such setting".into()),
            _ => entries::changed(defaults, &change).and_then(|settings| rules.check(settings)),
        };
        match checked {
            Ok(_) => accepted.extend(change),
            Err(error) => warnings.push(format!("has {}, which is not used: {error}", change[0].0)),
        }
    }
    rules.check(entries::changed(defaults, &accepted)?)
}
