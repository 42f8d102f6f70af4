//! Checks a content pack: prints what it holds, or every problem in it with exit status 1. With
//! `--reach` it also prints a way to set a flag, or what blocks it.
//!
//! `cargo run --example check_pack -- FILE [--reach FLAG]`

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use playhouse_interactables::{InteractError, Interactables, ObjectSpec, Pack, PackProblem, Reach};

const USAGE: &str = "Checks a content pack.
usage: check_pack FILE [--assets FOLDER] [--reach FLAG]... [--moves COUNT]
  --assets FOLDER  where its models, images and sounds are (default: beside FILE)
  --reach FLAG     search for a way to set a flag
  --moves COUNT    give that search up after so many moves (default: 200000)
The exit status is 1 for a problem or a blocked flag, and 3 if a search gave up.";

type Count = fn(&ObjectSpec) -> usize;

const MEMBERS: [(&str, Count); 19] = [
    ("parts", |spec| spec.parts.len()),
    ("containers", |spec| spec.containers.len()),
    ("sockets", |spec| spec.sockets.len()),
    ("switches", |spec| spec.switches.len()),
    ("devices", |spec| spec.devices.len()),
    ("fuel sources", |spec| spec.fuels.len()),
    ("burners", |spec| spec.burners.len()),
    ("tanks", |spec| spec.tanks.len()),
    ("fixtures", |spec| spec.fixtures.len()),
    ("seats", |spec| spec.seats.len()),
    ("soft volumes", |spec| spec.soft.len()),
    ("emitters", |spec| spec.emitters.len()),
    ("mirrors", |spec| spec.mirrors.len()),
    ("colliders", |spec| spec.colliders.len()),
    ("damage targets", |spec| spec.damage.len()),
    ("wires", |spec| spec.wires.len()),
    ("keypads", |spec| spec.keypads.len()),
    ("visuals", |spec| spec.visuals.len()),
    ("lights", |spec| spec.lights.len()),
];

fn summary(pack: &Pack) -> Result<String, InteractError> {
    let sim = Interactables::from_pack(pack)?;
    let mut counts = vec![
        ("specs", pack.specs.len()),
        ("items", pack.items.len()),
        ("loot tables", pack.loot.len()),
        ("materials", pack.materials.len()),
        ("objects", sim.len()),
        ("interactions", sim.interactions().count()),
    ];
    let placed = |count: Count| sim.objects().map(|object| count(object.spec())).sum();
    let rules = pack.rules.len() + sim.objects().map(|it| it.spec().rules.len()).sum::<usize>();
    counts.extend(
        [("rules", rules), ("flags", pack.flag_names().len())].into_iter().filter(|c| c.1 > 0),
    );
    counts
        .extend(MEMBERS.map(|(name, count)| (name, placed(count))).into_iter().filter(|c| c.1 > 0));
    let mut lines = vec!["The pack has no problems.".to_owned()];
    lines.extend(counts.iter().map(|(name, count)| format!("{name:<16}{count}")));
    lines.push(format!("{:<16}{}", "circuits", pack.circuits().join(", ")));
    let locales = pack.strings.iter().map(|(locale, texts)| format!("{locale} ({})", texts.len()));
    lines.push(format!("{:<16}{}", "strings", locales.collect::<Vec<_>>().join(", ")));
    for object in sim.objects() {
        for device in &object.spec().devices {
            let key = (object.handle(), &device.id);
            if device.electric && device.circuit.is_none() && sim.plugged_into(key)?.is_none() {
                let id = format!("{}:{}", object.id(), device.id);
                lines.push(format!("note: {id} has no free socket within 2 m"));
            }
        }
        for burner in &object.spec().burners {
            let key = (object.handle(), &burner.id);
            if sim.fuel_of(key)?.is_none() {
                lines.push(format!("note: {}:{} has no gas within 2 m", object.id(), burner.id));
            }
        }
    }
    Ok(lines.join("\n"))
}

struct Options {
    file: PathBuf,
    assets: Option<PathBuf>,
    flags: Vec<String>,
    moves: Option<usize>,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = OsString>) -> Option<Self> {
        let (mut file, mut assets, mut flags, mut moves) = (None, None, Vec::new(), None);
        while let Some(argument) = arguments.next() {
            match argument.to_str().filter(|argument| argument.starts_with('-')) {
                Some("--assets") => assets = Some(arguments.next()?.into()),
                Some("--reach") => flags.push(arguments.next()?.into_string().ok()?),
                Some("--moves") => moves = Some(arguments.next()?.to_str()?.parse().ok()?),
                None if file.is_none() => file = Some(argument.into()),
                _ => return None,
            }
        }
        Some(Self { file: file?, assets, flags, moves })
    }
}

fn complain(file: &Path, problems: &[PackProblem]) {
    let plural = if problems.len() == 1 { "" } else { "s" };
    eprintln!("{} has {} problem{plural}:", file.display(), problems.len());
    problems.iter().for_each(|problem| eprintln!("{problem}"));
}

/// Returns the exit status.
fn check(options: &Options) -> Result<u8, InteractError> {
    let pack = Pack::load(&options.file)?;
    let assets = options.assets.as_deref().or(options.file.parent()).unwrap_or(Path::new(""));
    let findings = pack.findings(|file| assets.join(file).is_file());
    // A reader that has closed the pipe has seen all it wants.
    let print = |text: String| _ = writeln!(std::io::stdout(), "{text}");
    if findings.is_empty() {
        print(summary(&pack)?);
    } else {
        complain(&options.file, &findings);
    }
    let (mut failed, mut gave_up) = (!findings.is_empty(), false);
    for flag in &options.flags {
        let report = options
            .moves
            .map_or_else(|| pack.reach(flag), |moves| pack.reach_within(flag, moves))?;
        print(format!("\n{report}"));
        failed |= matches!(report.answer, Reach::Blocked(_));
        gave_up |= report.answer == Reach::GaveUp;
    }
    Ok(if gave_up && !failed { 3 } else { failed.into() })
}

fn main() -> ExitCode {
    let Some(options) = Options::parse(std::env::args_os().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match check(&options) {
        Ok(status) => return status.into(),
        Err(InteractError::Invalid { problems, .. }) => complain(&options.file, &problems),
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}
