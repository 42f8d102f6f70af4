//! The command line that the example games share: play in a window, or run a script without one.

pub mod visitor;

use std::ops::ControlFlow;
use std::path::PathBuf;

use playhouse::prelude::*;

/// The folder of the examples' assets.
pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

/// Plays in place of the player: called before each frame, it sends input or ends the demo.
///
/// It decides from the game's state alone, so a demo goes on correctly from a saved game.
pub type Script = fn(&mut Engine) -> Result<ControlFlow<()>>;

/// How to play.
#[derive(Debug, Default, clap::Parser)]
pub struct Options {
    /// Play a script with no window, and print `state HASH` last
    #[arg(long)]
    pub demo: bool,
    /// Write the demo's last picture here
    #[arg(long, value_name = "OUT")]
    pub png: Option<PathBuf>,
    /// Write the demo's sound here
    #[arg(long, value_name = "OUT")]
    pub wav: Option<PathBuf>,
    /// Stop the demo at this frame
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Save the game here on stopping
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Go on from this saved game
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Record the play to this file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play this recording
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
}

/// Plays a game as its command line says. With no display it runs the demo and writes `NAME.png`.
///
/// # Errors
/// If the game fails to start, the demo fails, or a file cannot be read or written.
pub fn play(name: &str, game: impl Fn() -> EngineBuilder, script: Script) -> Result {
    let mut options: Options = clap::Parser::parse();
    if !options.demo && options.png.is_none() && options.wav.is_none() && options.frames.is_none() {
        let mut engine = options.begin(game().build()?)?;
        match engine.run() {
            Ok(()) => return options.end(&mut engine),
            Err(error) if matches!(error.downcast_ref(), Some(EngineError::NoDisplay { .. })) => {
                eprintln!(
                    "There is no display, so the demo plays, and a picture goes to {name}.png."
                );
                options.png = Some(format!("{name}.png").into());
            }
            Err(error) => return Err(error),
        }
    }

    let mut engine = options.begin(game().headless()?)?;
    let script: Script = if options.replay.is_some() { until_the_replay_ends } else { script };
    if options.wav.is_some() {
        engine.start_sound_recording()?;
    }
    run_script(&mut engine, script, options.frames)?;
    if let Some(wav) = &options.wav {
        engine.stop_sound_recording().save_wav(wav)?;
    }
    if let Some(png) = &options.png {
        engine.screenshot()?.save_png(png)?;
    }
    options.end(&mut engine)
}

/// Runs frames until the script ends, or until frame `last`.
///
/// # Errors
/// If a frame fails, or the script has not ended after an hour of play.
pub fn run_script(engine: &mut Engine, script: Script, last: Option<u64>) -> Result {
    const AN_HOUR: u64 = 60 * 60 * 60;
    for _ in 0..AN_HOUR {
        if last.is_some_and(|last| engine.world().time().frame() >= last)
            || script(engine)?.is_break()
        {
            return Ok(());
        }
        engine.advance(1)?;
    }
    Err("the script is stuck: it has not ended after an hour of play".into())
}

/// Holds a key or button down, or lets it go.
pub fn hold(engine: &mut Engine, key: impl Into<Button>, down: bool) {
    let key = key.into();
    match (engine.world().input().down(key), down) {
        (false, true) => engine.press(key),
        (true, false) => engine.release(key),
        _ => {}
    }
}

fn until_the_replay_ends(engine: &mut Engine) -> Result<ControlFlow<()>> {
    Ok(if engine.is_replaying() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
}

impl Options {
    fn begin(&self, mut engine: Engine) -> Result<Engine> {
        if let Some(file) = &self.load {
            engine.load(file)?;
        }
        if let Some(file) = &self.replay {
            engine.start_replay(&Replay::load(file)?)?;
        }
        if self.record.is_some() {
            engine.start_recording()?;
        }
        Ok(engine)
    }

    fn end(&self, engine: &mut Engine) -> Result {
        if let (Some(file), Some(replay)) = (&self.record, engine.stop_recording()) {
            replay.save(file)?;
        }
        if let Some(file) = &self.save {
            engine.save(file)?;
        }
        println!("state {:016x}", engine.state_hash()?);
        Ok(())
    }
}

#[cfg(doctest)]
mod manual;
