//! Themes, from files.

use crate::play::*;

#[test]
fn a_theme_of_the_first_version_changes_colours_sizes_and_sounds() -> Result {
    let mut play = Play::new((), |ui, ()| {
        ui.button("Go").width(200.0);
        ui.button("Stop").skin("danger");
    })?;
    play.interface.set_theme(serde_json::from_str(include_str!("../fixtures/theme-v1.json"))?)?;
    let sounds = play.send(&[Key(UiKey::Down), Key(UiKey::Accept)])?.sounds;
    let files: Vec<_> = sounds.iter().map(|it| &play.interface.theme().sounds[it]).collect();
    assert_eq!(files, ["tick.ogg", "ding.ogg"]);
    let color = |play: &Play<()>, label| -> Result<_> {
        let rect = play.rect(label)?;
        Ok(play.picture()?.pixel(rect.x as u32 + 9, rect.center().y as u32))
    };
    assert_eq!(play.rect("Go")?.height, 50.0);
    assert_eq!(
        (color(&play, "Go")?, color(&play, "Stop")?),
        (Some(Color::NAVY), Some(Color::MAROON))
    );
    play.send(&[PointerMoved(play.rect("Stop")?.center())])?;
    assert_eq!(color(&play, "Stop")?, Some(Color::RED));

    let (mut theme, mut framed) = (Theme::default(), Skin::default());
    framed.slice = Some(2.0);
    framed.image = Some(Image::paint(6, 6, |canvas| canvas.fill(Color::LIME))?);
    theme.skins.insert("button".into(), framed);
    play.interface.set_theme(theme)?;
    play.frame(&[])?;
    assert_eq!(color(&play, "Go")?, Some(Color::LIME));
    Ok(())
}

#[test]
fn a_bad_theme_is_refused_by_name_and_the_old_one_stays() -> Result {
    let mut interface = Interface::default();
    for (file, cause) in [
        (r#"{ "spacing": -1 }"#, "spacing is -1"),
        (r#"{ "version": 2 }"#, "version is 2"),
        (r#"{ "font": "16px Nonesuch" }"#, "Nonesuch"),
        (r#"{ "skins": { "button:hovre": {} } }"#, "hovre"),
        (r#"{ "skins": { "button": { "radius": 1e30 } } }"#, "radius"),
        (r#"{ "colours": {} }"#, "colours"),
    ] {
        let mut apply = || -> Result { Ok(interface.set_theme(serde_json::from_str(file)?)?) };
        assert!(apply().is_err_and(|error| error.to_string().contains(cause)), "{file}");
    }
    assert_eq!(interface.theme(), &Theme::default());
    Ok(())
}
