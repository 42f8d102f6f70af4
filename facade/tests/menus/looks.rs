//! Themes, languages, sounds and sizes.

use crate::play::*;

fn color_of(engine: &mut Engine, label: &str) -> Result<Option<Color>> {
    let place = engine.interface().find(label)?.rect.min() + vec2(8.0, 19.0);
    Ok(engine.screenshot()?.pixel(place.x as u32, place.y as u32))
}

#[test]
fn a_theme_is_reloaded_and_a_broken_edit_keeps_the_old_one() -> Result {
    let files = MemoryFiles::new();
    files.insert("plate.png", Image::paint(8, 8, |canvas| canvas.fill(Color::TEAL))?.to_png()?);
    files.insert("theme.json", r#"{ "colors": { "control": "navy" } }"#);
    let game = || bare().ui(hud).asset_source(files.clone()).theme("theme.json");
    let mut engine = start(game())?;
    assert_eq!(color_of(&mut engine, "Map")?, Some(Color::NAVY));
    for edit in [
        r#"{ "skins": { "button": { "image": "plate.png", "slice": 2 } } }"#,
        r#"{ "radius": -1 }"#,
    ] {
        files.insert("theme.json", edit);
        engine.reload_assets()?;
        engine.advance(1)?;
        assert_eq!(color_of(&mut engine, "Map")?, Some(Color::TEAL));
    }
    assert_refused(game().headless(), &["theme.json", "radius", "0 to 1000"]);
    files.insert("theme.json", r#"{ "colours": {} }"#);
    assert_refused(game().headless(), &["theme.json", "colours"]);
    Ok(())
}

#[test]
fn one_table_words_the_menus_the_hud_and_the_prompts_and_falls_back_to_english() -> Result {
    let files = MemoryFiles::new();
    files.insert(
        "de.json",
        r#"{ "language.name": "Deutsch", "menu.back": "Zurück", "Map": "Karte", "locked": "Zu" }"#,
    );
    let mut engine =
        start(with_menus(Menus::standard()).asset_source(files.clone()).strings("de", "de.json"))?;
    clicks(&mut engine, &["Settings", "General", "Language", "Deutsch", "Zurück", "New game"])?;
    assert!(engine.shows("Karte"));
    engine
        .world_mut()
        .resource_or_default::<Interactables>()
        .define_strings("de", [("Map", "Plan")]);
    engine.advance(1)?;
    assert!(
        engine.shows("Plan") && engine.world().resource::<Interactables>()?.text("locked") == "Zu"
    );

    files.insert("de.json", r#"{ "locked": "Verschlossen" }"#);
    engine.reload_assets()?;
    engine.advance(1)?;
    assert_eq!(engine.world().resource::<Interactables>()?.text("locked"), "Verschlossen");
    Ok(())
}

#[test]
#[cfg(feature = "audio")]
fn a_click_is_heard_in_a_pause_at_the_interfaces_volume() -> Result {
    let loudness = |volume| -> Result<f32> {
        let mut engine = start(
            with_menus(Menus::standard()).default_settings(|it| it.set_volume("interface", volume)),
        )?;
        engine.tap(Key::Down);
        Ok(engine.listen(10)?.loudness()[0])
    };
    assert!(loudness(1.0)? > 0.001 && loudness(0.0)? == 0.0);
    Ok(())
}

#[test]
fn the_settings_fit_a_field_of_any_size_at_any_scale() -> Result {
    for (width, height, scale) in
        [(320, 180, 1.0), (540, 960, 1.5), (1920, 1080, 1.5), (800, 600, 2.0)]
    {
        let game = with_menus(Menus::standard()).size(width, height);
        let mut engine = start(game.default_settings(|settings| settings.interface_scale = scale))?;
        clicks(&mut engine, &["Settings", "Shadows", "High", "General"])?;
        let page = engine.interface().find("Settings")?.rect;
        assert!(page.x >= 0.0 && page.max().x <= width as f32 && page.max().y <= height as f32);
        engine.click("Back")?;
    }
    Ok(())
}

#[test]
fn widgets_follow_an_object_while_it_is_in_view() -> Result {
    let tag = |ui: &mut Ui, world: &mut World| {
        world
            .tagged("dog")
            .into_iter()
            .for_each(|dog| ui.over(world, dog, UP, |ui| _ = ui.label("Rex")));
        Ok(())
    };
    let mut engine = start(bare().ui(tag))?;
    engine.world_mut().spawn((Camera::default(), pos(0.0, 0.0, 0.0)))?;
    let dog = engine.world_mut().spawn((pos(2.0, 0.0, -8.0), "dog"))?.id();
    engine.advance(1)?;
    let (rect, spot) = (
        engine.interface().find("Rex")?.rect,
        engine.world().view().world_to_logical(vec3(2.0, 1.0, -8.0)),
    );
    assert!((vec2(rect.center().x, rect.max().y) - spot.position).norm() < 0.5);
    engine.world_mut().transform_mut(dog)?.position.z = 8.0;
    engine.advance(1)?;
    assert!(!engine.shows("Rex"));
    Ok(())
}
