//! Plays any scene file, and follows its edits. Nothing here knows what is in the level.
//!
//! WASD walks, the mouse looks and E uses. Edit `examples/assets/scenes/shed.json` as it runs, or
//! build `cottage.py` in Blender and give this the file that it exports.

mod tour;

use std::path::{Path, PathBuf};

use playhouse::{prelude::*, scenes::*};
use playhouse_examples::{ASSETS, run_script};

/// Plays a scene.
#[derive(clap::Parser)]
struct Options {
    /// A JSON or glTF scene, whose folder is the asset folder
    file: Option<PathBuf>,
    /// Walk from one of its `Stop`s to the next with no window, and print `state HASH` last
    #[arg(long)]
    demo: bool,
    /// Write the demo's last picture here
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,
    /// Print the JSON schema of this game's scenes
    #[arg(long)]
    schema: bool,
}

fn game(file: Option<&Path>) -> Result<EngineBuilder> {
    let usual = Path::new(ASSETS).join("scenes/shed.json");
    let file = std::path::absolute(file.unwrap_or(&usual))?;
    let (folder, name) = file.parent().zip(file.file_name()).context("give the path of a file")?;
    let game = Engine::builder().title("Scene").asset_folder(folder).register::<tour::Stop>();
    Ok(game.scene("level", &name.to_string_lossy()))
}

fn main() -> Result {
    let mut options: Options = clap::Parser::parse();
    let game = || game(options.file.as_deref());
    if options.schema {
        print!("{}", game()?.headless()?.world().scene_schema()?);
        return Ok(());
    }
    if !options.demo && options.png.is_none() {
        match game()?.run() {
            Err(error) if matches!(error.downcast_ref(), Some(EngineError::NoDisplay { .. })) => {
                eprintln!(
                    "There is no display, so the demo plays, and a picture goes to scene.png."
                );
                options.png = Some("scene.png".into());
            }
            played => return played,
        }
    }
    let mut engine = game()?.headless()?;
    run_script(&mut engine, tour::script, None)?;
    if let Some(png) = &options.png {
        engine.screenshot()?.save_png(png)?;
    }
    println!("{}\nstate {:016x}", tour::report(engine.world()), engine.state_hash()?);
    Ok(())
}

#[test]
fn the_shed_is_unlocked_entered_and_lit() -> Result {
    let mut engine = game(None)?.headless()?;
    run_script(&mut engine, tour::script, None)?;
    assert_eq!(tour::report(engine.world()), "1 taken, 1 opened, 1 switched on");
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}
