use std::path::Path;

use playhouse::prelude::*;

use crate::process::{backends, example, last_line};

fn picture(folder: &Path, backend: &str, keys: &str) -> Result<Image> {
    let mut gallery = example("gallery", folder);
    gallery.env("PLAYHOUSE_BACKEND", backend).args(["--png", "out.png", "--keys", keys]);
    last_line(&gallery.output()?);
    Ok(Image::load(folder.join("out.png"))?)
}

/// The share of the pixels that are plainly different.
fn unlike(a: &Image, b: &Image) -> f32 {
    let (a, b) = (a.pixels(), b.pixels());
    let pairs = a.rgba().iter().zip(b.rgba());
    let far = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 16));
    far.count() as f32 / a.rgba().len() as f32
}

#[test]
fn every_key_changes_the_picture_and_the_back_ends_agree_on_each() -> Result {
    let (folder, backends) = (tempfile::tempdir()?, backends());
    let mut seen: Vec<Image> = Vec::new();
    for keys in ["", "m", "mm", "mmm", "c", "f", "t"] {
        let on_cpu = picture(folder.path(), "cpu", keys)?;
        assert!(
            seen.iter().all(|other| unlike(other, &on_cpu) > 0.03),
            "{keys:?} shows nothing new"
        );
        if backends.contains(&"gpu") {
            let apart = unlike(&on_cpu, &picture(folder.path(), "gpu", keys)?);
            assert!(apart < 0.02, "after {keys:?}, the back ends differ in {apart} of the pixels");
        }
        seen.push(on_cpu);
    }
    Ok(())
}

#[test]
fn the_back_ends_agree_on_the_stage_of_looks_at_dusk_and_in_the_studio() -> Result {
    let (folder, mut seen) = (tempfile::tempdir()?, Vec::<Image>::new());
    for keys in ["hhg", "ssx"] {
        let pictures = backends().into_iter().map(|backend| {
            let mut gallery = example("gallery", folder.path());
            gallery.env("PLAYHOUSE_BACKEND", backend);
            last_line(&gallery.args(["--looks", "--png", "out.png", "--keys", keys]).output()?);
            Ok(Image::load(folder.path().join("out.png"))?)
        });
        let pictures = pictures.collect::<Result<Vec<_>>>()?;
        assert!(pictures.iter().all(|picture| unlike(picture, &pictures[0]) < 0.02));
        assert!(seen.iter().all(|other| unlike(other, &pictures[0]) > 0.5));
        seen.extend(pictures);
    }
    Ok(())
}
