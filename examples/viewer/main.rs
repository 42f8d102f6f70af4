//! Shows a glTF model, or a scene described in JSON.
//!
//! Drag to orbit, scroll to zoom, Space for the next clip, P to pause and Escape to quit.

mod model;
mod scene_file;

use std::path::PathBuf;

use playhouse::{looks::*, prelude::*};

/// Shows a glTF model (.gltf, .glb) or a scene (.json)
#[derive(clap::Parser)]
struct Options {
    /// The model or scene
    file: PathBuf,
    /// Write a picture here, and open no window
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x540", value_parser = parse_size)]
    size: (u32, u32),
    /// Draw with this back end
    #[arg(long, value_name = "gpu|cpu")]
    backend: Option<BackendChoice>,
    /// Samples for each pixel: 1 is none, and more is 4
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=16))]
    msaa: u32,
    /// Play this clip
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Start this far into the clip, or into the first one if none is named
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<f32>,
    /// Print the model's triangles, nodes, clips and bounds as JSON, and draw nothing
    #[arg(long)]
    info: bool,
    /// Where a scene's models are; by default beside it
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// Turn on daylight, bloom, ambient occlusion and the rest
    #[arg(long)]
    modern: bool,
    /// Surround it with this Radiance file or image
    #[arg(long, value_name = "PANORAMA")]
    sky: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides =
        text.split_once(['x', 'X']).and_then(|(w, h)| Some((w.parse().ok()?, h.parse().ok()?)));
    sides.ok_or("write a width and a height, such as 640x360")
}

fn parse_seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|s: &f32| s.is_finite() && *s >= 0.0).ok_or("write 0 or more seconds")
}

fn main() -> Result {
    let options: Options = clap::Parser::parse();
    let game = if options.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
    {
        if options.info || options.clip.is_some() || options.time.is_some() {
            return Err(format!(
                "{} is a scene; --info, --clip and --time need a model",
                options.file.display()
            )
            .into());
        }
        scene_file::show(&options.file, options.models.as_deref())?
    } else {
        let instance = model::load(&options.file, options.clip.as_deref(), options.time)?;
        if options.info {
            println!("{}", model::info(&instance));
            return Ok(());
        }
        model::show(instance, options.png.is_none())
    };

    let mut looks = if options.modern { Looks::modern() } else { Looks::default() };
    if let Some(file) = &options.sky {
        looks = looks.sky(Sky::panorama(&Panorama::load(file)?)).tone_mapping(ToneMapping::Neutral);
    }
    let game = game
        .looks(looks)
        .title(&options.file.display().to_string())
        .size(options.size.0, options.size.1)
        .backend(options.backend.unwrap_or(BackendChoice::Auto))
        .antialiasing(Antialiasing::from_samples(options.msaa))
        .setup(|world| {
            world.on_tick(|world, _| {
                if world.input().pressed(Key::Escape) {
                    world.quit();
                }
                Ok(())
            });
            Ok(())
        });
    match options.png {
        Some(png) => Ok(game.headless()?.screenshot()?.save_png(png)?),
        None => game.run_or_screenshot("viewer.png"),
    }
}
