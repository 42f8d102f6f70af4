//! Times Playhouse beside its peers. `docs/performance.md` has the method and the figures.
//!
//! Usage: `playhouse-benchmarks [GROUP | GROUP/CASE]... [--json FILE]`

#![allow(clippy::disallowed_methods, reason = "timing needs the wall clock")]

#[cfg(feature = "audio")]
mod audio;
#[cfg(feature = "collision")]
mod collision;
#[cfg(feature = "components")]
mod components;
#[cfg(feature = "facade")]
mod facade;
pub mod harness;
#[cfg(feature = "interactables")]
mod interactables;
#[cfg(feature = "navigation")]
mod navigation;
#[cfg(feature = "render")]
mod render;

use std::process::ExitCode;

use harness::{Case, Result};

const GROUPS: &[(&str, &[Case])] = &[
    // First, because memory that other cases have freed would hide what a save takes.
    #[cfg(feature = "facade")]
    ("facade", facade::CASES),
    #[cfg(feature = "components")]
    ("components", components::CASES),
    #[cfg(feature = "collision")]
    ("collision", collision::CASES),
    #[cfg(feature = "render")]
    ("render", render::CASES),
    #[cfg(feature = "interactables")]
    ("interactables", interactables::CASES),
    #[cfg(feature = "navigation")]
    ("navigation", navigation::CASES),
    #[cfg(feature = "audio")]
    ("audio", audio::CASES),
];

fn run() -> Result<()> {
    let (mut wanted, mut json) = (Vec::new(), None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--json" => json = Some(arguments.next().ok_or("--json needs a file name")?),
            _ => wanted.push(argument),
        }
    }
    let cases: Vec<_> = GROUPS
        .iter()
        .flat_map(|&(group, cases)| cases.iter().map(move |&(case, run)| (group, case, run)))
        .collect();
    let selects =
        |name: &str, group: &str, case: &str| name == group || name == format!("{group}/{case}");
    if let Some(name) = wanted.iter().find(|name| !cases.iter().any(|c| selects(name, c.0, c.1))) {
        let groups: Vec<_> = GROUPS.iter().map(|group| group.0).collect();
        return Err(
            format!("{name} is no group or case; the groups are {}", groups.join(", ")).into()
        );
    }

    let mut rows = Vec::new();
    for (group, case, run) in cases {
        if wanted.is_empty() || wanted.iter().any(|name| selects(name, group, case)) {
            let outcome = run().map_err(|error| format!("{group}/{case}: {error}"))?;
            println!("{:<28}{outcome}", format!("{group}/{case}"));
            rows.push(outcome.row(group, case));
        }
    }
    if let Some(path) = json {
        std::fs::write(&path, serde_json::to_string_pretty(&rows)?)
            .map_err(|error| format!("cannot write {path}: {error}"))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
