//! Checks a content pack: prints what it holds, or every problem in it with exit status 1.
//!
//! `cargo run --example check_pack -- FILE`

use std::io::Write;
use std::process::ExitCode;

use playhouse_interactables::{InteractError, Interactables, ObjectSpec, Pack};

type Count = fn(&ObjectSpec) -> usize;

const MEMBERS: [(&str, Count); 18] = [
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

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let path = match arguments.as_slice() {
        [path] if path != "--help" && path != "-h" => path,
        _ => {
            eprintln!("Checks a content pack.\nusage: check_pack FILE");
            return ExitCode::from(2);
        }
    };
    match Pack::load(path).and_then(|pack| summary(&pack)) {
        Ok(summary) => {
            // A reader that has closed the pipe has seen all it wants.
            let _ = writeln!(std::io::stdout(), "{summary}");
            return ExitCode::SUCCESS;
        }
        Err(InteractError::Invalid { problems, .. }) => {
            let count = problems.len();
            let plural = if count == 1 { "" } else { "s" };
            eprintln!("{} has {count} problem{plural}:\n{problems:#}", path.display());
        }
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}
