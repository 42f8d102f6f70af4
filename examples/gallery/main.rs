//! Every render component and mode, on one stage.
//!
//! Drag to orbit and scroll to zoom. M changes the render mode, C the camera's projection, F the fog
//! and T the tone mapping. L goes to a second stage, of skies, glass and effects, which lists its keys.
//! V goes to a stage of shaders and levels of detail, which is seen through several cameras.
//! P goes to a stage of particles, trails, decals and outlines.

mod cameras;
mod effects;
mod exhibits;
mod looks;
mod screen;

use std::path::PathBuf;

use playhouse::prelude::*;

const MODES: [RenderMode; 4] =
    [RenderMode::Shaded, RenderMode::Wireframe, RenderMode::Unlit, RenderMode::Normals];
const TONES: [ToneMapping; 4] =
    [ToneMapping::None, ToneMapping::Reinhard, ToneMapping::Aces, ToneMapping::Neutral];

/// Shows every render component and mode
#[derive(clap::Parser)]
struct Options {
    /// Write a picture here, and open no window
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,
    /// Press these keys before the picture, such as MMC
    #[arg(long, value_name = "KEYS", default_value = "", requires = "png")]
    keys: String,
    /// Start on the stage of skies, glass and effects
    #[arg(long)]
    looks: bool,
    /// Start on the stage of particles, trails, decals and outlines
    #[arg(long, conflicts_with = "looks")]
    particles: bool,
}

fn after<T: Copy + PartialEq>(present: T, all: &[T]) -> T {
    all[all.iter().position(|&item| item == present).map_or(0, |index| (index + 1) % all.len())]
}

fn keys(world: &mut World, _: f32) -> Result {
    for key in world.input().text().to_lowercase().chars() {
        let stages = [('l', "looks"), ('v', "cameras"), ('p', "particles")];
        if let Some((_, stage)) = stages.into_iter().find(|it| it.0 == key) {
            return world.open_level(if world.level() == stage { "gallery" } else { stage });
        }
        match world.level() {
            "looks" => looks::key(world, key)?,
            "particles" => effects::key(world, key)?,
            _ => {}
        }
        let environment = world.environment_mut();
        match key {
            'm' => environment.mode = after(environment.mode, &MODES),
            't' => environment.tone_mapping = after(environment.tone_mapping, &TONES),
            'f' => {
                environment.fog =
                    environment.fog.xor(Some(Fog::linear(environment.background, 10.0, 24.0)))
            }
            'c' if world.count::<Camera>() == 1 => {
                let (_, camera) = world.single_mut::<Camera>()?;
                *camera = after(*camera, &exhibits::cameras());
            }
            _ => {}
        }
    }
    if world.input().pressed(Key::Escape) {
        world.quit();
    }
    Ok(())
}

fn main() -> Result {
    let options: Options = clap::Parser::parse();
    let gallery = Engine::builder()
        .title("Gallery")
        .size(1280, 720)
        .background(Color::hex(0x1b1f2a))
        .shadows(true)
        .drawn::<screen::Caption>()
        .overlay(|world, canvas| {
            match world.level() {
                "looks" => looks::help(canvas),
                "particles" => effects::help(canvas),
                "cameras" => {}
                _ => screen::overlay(world, canvas)?,
            }
            Ok(())
        })
        .level("gallery", |world| {
            world.on_tick(keys);
            exhibits::spawn(world)?;
            screen::spawn(world)
        })
        .level("cameras", |world| {
            world.on_tick(keys);
            cameras::spawn(world)
        })
        .level("looks", |world| {
            world.on_tick(keys);
            looks::spawn(world)
        })
        .level("particles", |world| {
            world.on_tick(keys);
            effects::spawn(world)
        })
        .start_level(match (options.looks, options.particles) {
            (true, _) => "looks",
            (_, true) => "particles",
            _ => "gallery",
        });
    let Some(png) = options.png else { return gallery.run_or_screenshot("gallery.png") };
    let mut engine = gallery.headless()?;
    engine.send(InputEvent::Text(options.keys));
    engine.advance(30)?;
    Ok(engine.screenshot()?.save_png(png)?)
}
