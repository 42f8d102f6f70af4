//! What each look adds to a frame on each back end, and what it costs to prefilter a panorama.

use playhouse_math::{ORIGIN, pos, vec3};
use playhouse_render::looks::{
    AmbientOcclusion, Bloom, ColorGrade, Looks, Panorama, Probe, Sky, Vignette,
};
use playhouse_render::{
    BackendChoice, Camera, Color, Image, Light, Material, Mesh, Renderer, Scene, Texture,
};

use crate::harness::{Outcome, Result, race, time};

const SIZE: [u32; 2] = [960, 540];

/// A tiled yard with a hundred things on it, a sun and a lamp. `middle` is the one in the middle.
fn yard(looks: Looks, middle: Material) -> Result<Scene> {
    let mut scene = Scene::new();
    (scene.environment.shadows, scene.looks) = (true, looks);
    scene.add(&Light::hemisphere(), ORIGIN);
    scene.add(
        &Light::directional().intensity(2.5).cast_shadow(),
        pos(3.0, 5.0, 2.0).looking_at(ORIGIN),
    );
    scene.add(&Light::point().intensity(20.0).distance(8.0).cast_shadow(), vec3(1.0, 3.0, 5.0));
    let tiles = Image::from_fn(64, 64, |x, y| {
        Color::hex(if x < 2 || y < 2 { 0x606060 } else { 0xb0b0b0 })
    })?;
    scene.add(
        &Mesh::cuboid(60.0, 0.2, 60.0).map(Texture::new(tiles).repeat(60.0, 60.0)).receive_shadow(),
        vec3(0.0, -0.1, 0.0),
    );
    for at in 0..100 {
        let shape = if at % 3 == 0 { Mesh::sphere(0.5).segments(16) } else { Mesh::cube(1.0) };
        let mesh = shape.color(Color::hsl(at as f32 * 50.0, 0.6, 0.5)).roughness(0.5).shadows();
        scene.add(&mesh, vec3((at % 10) as f32 * 2.0 - 9.0, 0.5, (at / 10) as f32 * 2.0 - 9.0));
    }
    scene.add(&Mesh::sphere(1.5).material(middle).shadows(), vec3(0.0, 2.5, 4.0));
    Ok(scene)
}

/// The milliseconds for a frame in which the camera has moved, until the picture is finished.
fn frame(renderer: &mut Renderer, scene: &mut Scene, count: &mut u32) -> f64 {
    *count += 1;
    scene.set_camera(
        Camera::perspective(60.0),
        &pos(*count as f32 * 0.01, 4.0, 13.0).looking_at(vec3(0.0, 1.0, 0.0)),
    );
    time(|| renderer.draw(scene).and_then(|()| renderer.finish()).expect("the frame is drawn"))
}

pub fn run() -> Result {
    let (none, plain) = (Looks::default, Material::standard);
    let linear = || none().hdr(true);
    let cases = [
        ("sky", none().sky(Sky::daylight()), plain()),
        ("probe", none(), plain()),
        ("linear path", linear(), plain()),
        ("with bloom", linear().bloom(Bloom::default()), plain()),
        (
            "with grade and vignette",
            linear().grade(ColorGrade::default()).vignette(Vignette::default()),
            plain(),
        ),
        ("with glass", linear(), Material::glass().thickness(1.0)),
        ("occlusion", none().ambient_occlusion(AmbientOcclusion::default()), plain()),
        ("fade", none().fade(Color::BLACK.with_alpha(0.5)), plain()),
        ("point shadows", none().point_shadows(true), plain()),
        ("fading shadows", none().fading_shadows(true), plain()),
        ("anisotropy 4", none().anisotropy(4), plain()),
        ("clearcoat", none(), plain().clearcoat(1.0, 0.1)),
        ("modern", Looks::modern(), plain()),
    ];
    let (mut note, mut modern) = (format!("{}x{}, ms added", SIZE[0], SIZE[1]), Vec::new());
    for backend in [BackendChoice::Cpu, BackendChoice::Gpu] {
        let start = || Renderer::builder().size(SIZE[0], SIZE[1]).backend(backend).build();
        let (mut bare, mut with) = ((start()?, yard(none(), plain())?, 0), start()?);
        let mut times = [0.0; 2];
        for (name, looks, material) in cases.clone() {
            let (mut scene, mut count) = (yard(looks, material)?, bare.2);
            if name == "probe" {
                scene.add(&Probe::new(20.0, 8.0, 20.0), vec3(0.0, 3.9, 0.0));
            }
            times = race(
                if backend == BackendChoice::Cpu { 15 } else { 5 },
                [&mut || frame(&mut bare.0, &mut bare.1, &mut bare.2), &mut || {
                    frame(&mut with, &mut scene, &mut count)
                }],
            );
            if with.stats().instances == 0 {
                return Err("nothing is in view".into());
            }
            note += &format!(
                "\n    {backend:?} {name}: {:+.1} on {:.1}",
                times[1] - times[0],
                times[0]
            );
        }
        modern.push(times[1]);
    }
    note += &format!("\n    {}", preparing()?);
    Ok(Outcome::new(modern[0]).peer("gpu back end", modern[1]).note(note))
}

/// What the first picture of each kind of surroundings takes.
fn preparing() -> Result<String> {
    let mut renderer =
        Renderer::builder().size(64, 36).backend(BackendChoice::Cpu).shadow_size(64).build()?;
    let mut scene = yard(Looks::default(), Material::standard())?;
    let image = Image::from_fn(1024, 512, |x, y| Color::hsl(x as f32, 0.5, y as f32 / 512.0))?;
    renderer.draw(&mut scene)?;
    let [panorama, daylight] = [Sky::panorama(&Panorama::from_image(&image)?), Sky::daylight()]
        .map(|sky| {
            scene.looks.sky = Some(sky);
            frame(&mut renderer, &mut scene, &mut 0)
        });
    scene.add(&Probe::new(20.0, 8.0, 20.0), vec3(0.0, 3.9, 0.0));
    let probe = frame(&mut renderer, &mut scene, &mut 0);
    Ok(format!(
        "to prepare: a 1k panorama {panorama:.0}, daylight {daylight:.1}, a probe {probe:.0}"
    ))
}
