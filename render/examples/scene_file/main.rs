//! Draws a scene that is described in JSON, and writes it as a PNG.
//!
//! Usage: `scene_file SCENE [--models DIR] [--backend gpu|cpu] [--size WxH] [--msaa N] [--png OUT]`

mod parse;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use parse::SceneFile;
use playhouse_render::{Antialiasing, Renderer, Scene};

const USAGE: &str = "usage: scene_file SCENE [--models DIR] [--backend gpu|cpu] [--size WxH] [--msaa N] [--png OUT]";

fn run() -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut arguments = std::env::args().skip(1);
    let path = PathBuf::from(arguments.next().ok_or(USAGE)?);
    let (mut models, mut png) = (path.with_file_name(""), PathBuf::from("scene.png"));
    let mut options = Renderer::builder();
    while let Some(flag) = arguments.next() {
        let value = arguments.next().ok_or(USAGE)?;
        let number = |text: &str| text.parse().map_err(|_| format!("bad {flag} {value}; {USAGE}"));
        match flag.as_str() {
            "--models" => models = PathBuf::from(&value),
            "--png" => png = PathBuf::from(&value),
            "--backend" => options = options.backend(value.parse()?),
            "--msaa" => options = options.antialiasing(Antialiasing::from_samples(number(&value)?)),
            "--size" => {
                let (width, height) = value.split_once('x').ok_or(USAGE)?;
                options = options.size(number(width)?, number(height)?);
            }
            _ => return Err(USAGE.into()),
        }
    }

    let file = SceneFile::load(&path, &models)?;
    let mut scene = Scene::new();
    scene.environment = file.environment;
    scene.set_camera(file.camera.0, &file.camera.1);
    file.meshes.iter().for_each(|(mesh, transform)| _ = scene.add(mesh, transform));
    file.lights.iter().for_each(|(light, transform)| _ = scene.add(light, transform));
    file.models.iter().for_each(|(model, transform)| _ = scene.add(model, transform));

    let mut renderer = options.build()?;
    renderer.draw(&mut scene)?;
    renderer.screenshot()?.save_png(&png)?;
    println!("wrote {} with the {} back end", png.display(), renderer.backend_name());
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
