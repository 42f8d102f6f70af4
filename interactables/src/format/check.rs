//! Runs the stages of checking in order: syntax, structure, then references.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::structure::{Source, Structure};
use super::{ANY, PackProblems, Report, Shaped, check_pack, check_spec, check_version, parse};
use crate::{ObjectSpec, Pack};

/// Reads a pack from a file's bytes, with every problem that it has.
pub(crate) fn read_pack(bytes: &[u8]) -> Result<Pack, PackProblems> {
    read_and_check(bytes, check_pack)
}

/// Reads a pack that others will complete, so that its references may lead outside it.
pub(super) fn read_unlinked(bytes: &[u8]) -> Result<Pack, PackProblems> {
    read_and_check(bytes, |pack, report| report.hold_to_version(pack.version))
}

/// [`read_unlinked`] for a pack that includes others, and [`read_pack`] for any other.
pub(super) fn read_root(bytes: &[u8]) -> Result<Pack, PackProblems> {
    read_and_check(bytes, |pack, report| match pack.include.is_empty() {
        true => check_pack(pack, report),
        false => report.hold_to_version(pack.version),
    })
}

fn read_and_check(bytes: &[u8], references: fn(&Pack, &mut Report)) -> Result<Pack, PackProblems> {
    let mut report = Report::default();
    let value = parse(bytes, &mut report).map_err(PackProblems::one)?;
    // Neither a newer pack nor a lone spec is to be blamed for each of its unknown fields.
    let mut whole = Report::default();
    check_version(value["version"].as_f64().unwrap_or(1.0), &mut whole);
    if value["type"].is_string() && value["specs"].is_null() && value["objects"].is_null() {
        whole.add("", || r#"this is one spec, not a pack; put it in { "specs": [ ] }"#.to_owned());
    }
    whole.finish(|_| None)?;
    check(value, Source::File, report, references)
}

/// Reads one spec from a file's bytes, with every problem that it has.
pub(crate) fn read_spec(bytes: &[u8]) -> Result<ObjectSpec, PackProblems> {
    let mut report = Report::default();
    let value = parse(bytes, &mut report).map_err(PackProblems::one)?;
    check(value, Source::File, report, |spec, report| check_spec(spec, "", None, report))
}

/// Holds a value built in Rust to the rules of a file, and returns the version that it needs.
pub(crate) fn check_built<T: Shaped + Serialize + DeserializeOwned>(
    built: &T,
    references: impl FnOnce(&T, &mut Report),
) -> Result<u32, PackProblems> {
    // Through text, so that an `f32` is checked as the decimal that was written.
    let value = serde_json::to_string(built).and_then(|text| serde_json::from_str(&text));
    let value = value.map_err(|error| PackProblems::one(error.to_string()))?;
    let mut version = 1;
    check(value, Source::Built, Report::default(), |typed, report| {
        references(typed, report);
        version = report.version_needed();
    })?;
    Ok(version)
}

fn check<T: Shaped + DeserializeOwned>(
    mut value: Value,
    source: Source,
    mut report: Report,
    references: impl FnOnce(&T, &mut Report),
) -> Result<T, PackProblems> {
    Structure { report: &mut report, source }.check(&mut value, &T::SHAPE, ANY, "");
    let typed = T::deserialize(&value);
    if let Ok(typed) = &typed {
        references(typed, &mut report);
    }
    report.finish(|path| subject(&value, path))?;
    typed.map_err(|error| PackProblems::one(error.to_string()))
}

/// The id or type of the top-level entry that `path` leads into.
fn subject(root: &Value, path: &str) -> Option<String> {
    let entry = || {
        let (list, rest) = path.split_once('[')?;
        let entry = root.get(list)?.get(rest.split_once(']')?.0.parse::<usize>().ok()?)?;
        entry.get("id").or(entry.get("type"))
    };
    Some(root.get("type").or_else(entry)?.as_str()?.to_owned())
}
