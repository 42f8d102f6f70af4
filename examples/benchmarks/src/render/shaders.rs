//! `shaders`: the example shaders on a lit surface that fills 960x540, on the cpu back end.

use playhouse_math::{ORIGIN, pos};
use playhouse_render::{BackendChoice, Camera, Color, Light, Mesh, Renderer, Scene, Shader};

use crate::harness::{Outcome, Result, agree, race, time};

fn scene(material: Option<Shader>, effect: Option<Shader>) -> Scene {
    let mut scene = Scene::new();
    scene.set_camera(Camera::perspective(20.0), &pos(0.0, 0.0, 10.0));
    scene.add(&Light::hemisphere(), ORIGIN);
    scene.add(&Light::directional().intensity(2.5), pos(3.0, 5.0, 4.0).looking_at(ORIGIN));
    let mut ball = Mesh::sphere(4.0).segments(64).color(Color::TEAL).roughness(0.4);
    ball.material.shader = material;
    scene.add(&ball, ORIGIN);
    scene.set_effects(&effect);
    scene.time = 0.4;
    scene
}

pub fn run() -> Result {
    let text = include_str!("../../../assets/shaders/water.wgsl");
    let compiling = time(|| Shader::new(text));
    let toon = Shader::new(include_str!("../../../assets/shaders/toon.wgsl"))?;
    let dissolve = Shader::new(include_str!("../../../assets/shaders/dissolve.wgsl"))?;
    let shockwave = Shader::new(include_str!("../../../assets/shaders/shockwave.wgsl"))?;
    let scenes = [
        scene(Some(Shader::new(text)?), None),
        scene(None, None),
        scene(Some(toon), None),
        scene(Some(dissolve.with("amount", 0.4)?), None),
        scene(None, Some(shockwave)),
    ];
    let mut sides = Vec::new();
    for scene in scenes {
        let renderer = Renderer::builder().size(960, 540).backend(BackendChoice::Cpu).build()?;
        sides.push((renderer, scene));
    }
    let mut each = sides.iter_mut();
    let mut frames = [(); 5].map(|()| {
        let (renderer, scene) = each.next().expect("there are five sides");
        move || time(|| renderer.draw(scene))
    });
    let [water, plain, toon, dissolve, shockwave] =
        race(15, frames.each_mut().map(|frame| frame as &mut dyn FnMut() -> f64));

    let mut pictures = Vec::new();
    for (renderer, _) in &mut sides {
        pictures.push(renderer.screenshot()?);
    }
    let unchanged = pictures.iter().filter(|&picture| *picture == pictures[1]).count();
    agree("how many pictures look like the plain one", unchanged, 1)?;
    Ok(Outcome::new(water)
        .note(format!("water, which compiles in {compiling:.1} ms; no shader {plain:.1} ms"))
        .note(format!("toon {toon:.1} ms, dissolve {dissolve:.1} ms, shockwave {shockwave:.1} ms")))
}
