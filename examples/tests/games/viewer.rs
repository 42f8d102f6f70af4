use std::path::{Path, PathBuf};

use playhouse::prelude::*;
use playhouse::render::ImageTolerance;
use serde_json::{Value, json};

use crate::desktop::{Desktop, differ};
use crate::process::{backends, example, last_line};

/// Writes an orange triangle with two clips: `slide` along X and `rise` along Y, a second each.
fn write_model(folder: &Path) -> Result<PathBuf> {
    let numbers: [f32; 23] = [
        0., 0., 0., 1., 0., 0., 0., 1., 0., // corners
        0., 1., // times
        0., 0., 0., 2., 0., 0., // slide
        0., 0., 0., 0., 2., 0., // rise
    ];
    std::fs::write(folder.join("flag.bin"), numbers.map(f32::to_le_bytes).concat())?;
    let accessor = |first: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": first * 4, "componentType": 5126, "count": count, "type": kind});
    let clip = |name: &str, output: u32| {
        json!({"name": name, "samplers": [{"input": 1, "output": output}],
               "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})
    };
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "flag", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2, 0, 1], "metallicFactor": 0}}],
        "animations": [clip("slide", 2), clip("rise", 3)],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"), accessor(11, 2, "VEC3"), accessor(17, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 92}],
        "buffers": [{"uri": "flag.bin", "byteLength": 92}],
    });
    let file = folder.join("flag.gltf");
    std::fs::write(&file, model.to_string())?;
    Ok(file)
}

fn orange_pixels(picture: &Image) -> usize {
    let all = (0..picture.height())
        .flat_map(|y| (0..picture.width()).flat_map(move |x| picture.pixel(x, y)));
    all.map(Color::to_rgba8).filter(|&[red, _, blue, _]| red > 120 && blue < 60).count()
}

#[test]
fn info_describes_the_posed_model() -> Result {
    let folder = tempfile::tempdir()?;
    let mut viewer = example("viewer", folder.path());
    viewer.arg(write_model(folder.path())?).args(["--info", "--clip", "rise", "--time", "0.25"]);
    let expected = json!({
        "triangles": 1,
        "nodes": ["flag"],
        "clips": [{"name": "slide", "duration": 1.0}, {"name": "rise", "duration": 1.0}],
        "box": {"min": [0.0, 0.5, 0.0], "max": [1.0, 1.5, 0.0]},
    });
    assert_eq!(serde_json::from_str::<Value>(&last_line(&viewer.output()?))?, expected);
    Ok(())
}

#[test]
fn every_back_end_frames_and_lights_the_model_alike() -> Result {
    let folder = tempfile::tempdir()?;
    let (model, mut pictures) = (write_model(folder.path())?, Vec::new());
    for backend in backends() {
        let flags = ["--png", "out.png", "--size", "200x100", "--msaa", "1", "--backend", backend];
        last_line(&example("viewer", folder.path()).arg(&model).args(flags).output()?);
        let picture = Image::load(folder.path().join("out.png"))?;
        assert!(
            (picture.width(), picture.height()) == (200, 100) && orange_pixels(&picture) > 1000
        );
        pictures.push(picture);
    }
    let tolerance = ImageTolerance::default().channel(3).outliers(0.005);
    assert!(pictures.iter().all(|picture| picture.compare(&pictures[0], tolerance).matches));
    Ok(())
}

#[test]
fn bad_input_gives_one_clear_line_and_status_1() -> Result {
    let folder = tempfile::tempdir()?;
    let model = std::fs::read(write_model(folder.path())?)?;
    std::fs::write(folder.path().join("cut.gltf"), &model[..model.len() / 2])?;
    std::fs::write(folder.path().join("cut.json"), "{\"objects\": [")?;
    let cases: [(&[&str], &str); 6] = [
        (&["missing.glb"], "missing.glb"),
        (&["cut.gltf"], "cut.gltf"),
        (&["cut.json"], "cut.json"),
        (&["flag.gltf", "--clip", "dance"], "slide"),
        (&["flag.gltf", "--size", "0x10"], "0x10"),
        (&["flag.gltf", "--backend", "gpu"], "gpu"),
    ];
    for (flags, named) in cases {
        // No machine has both Metal and Direct3D, so the gpu back end cannot start on the other's.
        let absent = if cfg!(windows) { "metal" } else { "dx12" };
        let output = example("viewer", folder.path())
            .args(flags)
            .args(["--png", "out.png"])
            .env("WGPU_BACKEND", absent)
            .output()?;
        let said = String::from_utf8(output.stderr)?;
        assert!(
            output.status.code() == Some(1) && said.lines().count() == 1 && said.contains(named),
            "{flags:?}: {said}"
        );
    }
    Ok(())
}

#[test]
fn the_window_animates_orbits_and_survives_resizing() -> Result {
    const STAGE: [u32; 4] = [200, 60, 560, 420];
    let folder = tempfile::tempdir()?;
    let model = write_model(folder.path())?.display().to_string();
    for backend in backends() {
        let Some(mut desktop) = Desktop::play("viewer", backend, &[&model]) else { break };
        let first = desktop.wait_until("the model", |picture| orange_pixels(picture) > 1000);
        desktop.wait_until("the clip to play", |picture| differ(picture, &first, STAGE));

        let window = desktop.window.clone();
        for change in
            ["windowsize %w 1 1", "windowunmap %w", "windowmap %w", "windowsize %w 300 500"]
        {
            desktop.xdotool(&format!("{} sleep 0.2", change.replace("%w", &window)));
        }
        desktop.wait_until("a small model", |picture| (50..1000).contains(&orange_pixels(picture)));
        desktop.xdotool(&format!("windowsize {window} 960 540 windowfocus --sync {window} key p"));
        let mut before = desktop.picture();
        let still = desktop.wait_until("a still model", |picture| {
            let same = !differ(picture, &std::mem::replace(&mut before, picture.clone()), STAGE);
            same && orange_pixels(picture) > 1000
        });

        desktop.xdotool("mousemove 480 270 click --repeat 2 5");
        desktop
            .wait_until("a zoom", |picture| orange_pixels(picture) < orange_pixels(&still) * 3 / 4);
        desktop.xdotool("mousedown 1 sleep 0.3 mousemove 300 270 sleep 0.3 mouseup 1");
        desktop.wait_until("the flag's unseen back", |picture| orange_pixels(picture) == 0);
        desktop.xdotool("key Escape");
        desktop.finish();
    }
    Ok(())
}
