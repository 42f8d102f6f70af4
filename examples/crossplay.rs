//! Checks that the example games play the same here as on another platform.
//!
//! It plays each game's demo, and writes a replay and a save from part way to `crossplay/here`. Given
//! another platform's in `crossplay/there`, it plays each replay instead, saving at the same frame, and
//! goes on from each save to the same end. Build it with `--features playhouse/cross-platform`.
//! A number as its argument is the most frames to record of each game.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use playhouse::files::{Disk, Store};
use playhouse::prelude::*;
use playhouse::ui::Menus;
use playhouse_examples::{Script, run_script};

#[path = "arena"]
mod arena {
    pub mod demo;
    pub mod game;
}
#[path = "contraptions"]
mod contraptions {
    pub mod demo;
    pub mod game;
    mod machines;
}
#[path = "escape"]
mod escape {
    mod game;
    pub mod solution;
}
#[path = "hopper"]
mod hopper {
    pub mod demo;
    pub mod game;
}
#[path = "house"]
mod house {
    mod cat;
    mod game;
    pub mod tour;
}
#[path = "patrol"]
mod patrol {
    pub mod demo;
    pub mod game;
    mod guard;
}
#[path = "playground"]
mod playground {
    pub mod demo;
    pub mod game;
}
#[path = "rambler"]
mod rambler {
    pub mod demo;
    pub mod game;
    mod robot;
}

type Game = fn() -> EngineBuilder;

const GAMES: [(&str, Game, Script); 9] = [
    ("arena", arena::game::game, arena::demo::script),
    ("contraptions", contraptions::game::game, contraptions::demo::script),
    ("escape", escape::solution::game, escape::solution::script),
    ("hopper", hopper::game::game, hopper::demo::script),
    ("house", house::tour::game, house::tour::script),
    ("menus", || hopper::game::game().plugin(Menus::standard()), through_the_menus),
    ("patrol", patrol::game::game, patrol::demo::script),
    ("playground", playground::game::game, playground::demo::script),
    ("rambler", rambler::game::game, rambler::demo::script),
];

/// The frame that is saved.
const PART_WAY: u64 = 200;

/// Goes round the title's entries, starts a game, and round those of the pause menu.
fn through_the_menus(engine: &mut Engine) -> Result<ControlFlow<()>> {
    use Key::{Down, Enter, Escape, Space, Up};
    let frame = engine.world().time().frame() as usize;
    match [Up, Down, Enter, Space, Escape, Up, Up, Escape, Space].get(frame / 30) {
        None => return Ok(ControlFlow::Break(())),
        Some(&key) if frame % 30 == 10 => engine.tap(key),
        Some(_) => {}
    }
    Ok(ControlFlow::Continue(()))
}

fn record(name: &str, game: Game, script: Script) -> Result<String> {
    let mut engine = game().headless()?;
    engine.start_recording()?;
    run_script(&mut engine, script, Some(PART_WAY))?;
    engine.save(format!("crossplay/here/{name}.save"))?;
    let last = std::env::args().nth(1).map(|frames| frames.parse()).transpose();
    run_script(&mut engine, script, last.context("the argument is no number of frames")?)?;
    let replay = engine.stop_recording().context("the recording has ended")?;
    replay.save(format!("crossplay/here/{name}.replay"))?;
    Ok(format!("{} frames end on {:016x}", replay.frames(), replay.final_hash()))
}

fn check(name: &str, game: Game, script: Script) -> Result<String> {
    let replay = Replay::load(format!("crossplay/there/{name}.replay"))?;
    let mut replayed = game().headless()?;
    replayed.start_replay(&replay)?;
    replayed.advance(PART_WAY)?;
    replayed.save(format!("crossplay/here/{name}.save"))?;
    replayed.advance(replay.frames() - PART_WAY)?;
    let mut loaded = game().headless()?;
    loaded.load(format!("crossplay/there/{name}.save"))?;
    // The house's tour loads a game near its end, and its recording stops there.
    run_script(&mut loaded, script, Some(replay.frames()))?;
    if [replayed.state_hash()?, loaded.state_hash()?] != [replay.final_hash(); 2] {
        return Err("its replay or its save ends on another state".into());
    }
    Ok(format!("the replay and the save both end on {:016x}", replay.final_hash()))
}

fn main() -> Result {
    let disk = Disk::new();
    // A page's only way to show that it reports a panic is to have one.
    if let Ok(mut file) = disk.open(Path::new("crossplay/panic")) {
        let mut words = String::new();
        file.read_to_string(&mut words)?;
        panic!("{words}");
    }
    let has_others = !disk.list(Path::new("crossplay/there"))?.is_empty();
    let (mut report, mut failures) = (String::new(), Vec::new());
    for (name, game, script) in GAMES {
        match if has_others { check(name, game, script) } else { record(name, game, script) } {
            Ok(line) => report += &format!("{name}: {line}\n"),
            Err(error) => failures.push(format!("{name}: {error}")),
        }
    }
    print!("{report}");
    disk.write(Path::new("crossplay/here/report.txt"), report.as_bytes())?;
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}
