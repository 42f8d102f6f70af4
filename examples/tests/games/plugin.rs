//! The weather plugin.

use playhouse::prelude::*;

use crate::process::{assert_resumes, demo};

#[test]
fn the_weather_goes_on_from_a_save() {
    assert_resumes("plugin", &[100, 350]);
}

#[test]
fn the_sky_darkens_as_the_storm_comes_and_a_replay_ends_on_the_same_picture() -> Result {
    let folder = tempfile::tempdir()?;
    let run = |flags: &[&str]| -> Result<(String, Image)> {
        let state = demo("plugin", folder.path(), 2, &[flags, &["--png", "out.png"]].concat());
        Ok((state, Image::load(folder.path().join("out.png"))?))
    };
    let (clear, storm) = (run(&["--frames", "10"])?, run(&["--record", "storm.replay"])?);
    assert_eq!(clear.1.pixel(480, 5).map(Color::to_rgba8), Some(Color::SKY_BLUE.to_rgba8()));
    let dark = (0..960).filter(|&x| storm.1.pixel(x, 5).is_some_and(|it| it.to_rgba8()[2] < 110));
    assert!((700..955).contains(&dark.count()), "a dark sky, with rain across it");

    let replayed = run(&["--replay", "storm.replay"])?;
    assert_eq!(replayed.0, storm.0);
    assert!((0..960).all(|x| replayed.1.pixel(x, 200) == storm.1.pixel(x, 200)));
    Ok(())
}
