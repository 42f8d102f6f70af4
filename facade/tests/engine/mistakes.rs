//! Mistakes that would do nothing are warned of once, in an engine that never draws too.

use playhouse::prelude::*;

use crate::probe::*;

/// Checks that a few frames, and then a picture, give one warning, with all of `words` in it.
#[track_caller]
fn assert_warns(game: EngineBuilder, words: &[&str]) -> Result {
    let mut engine = game.headless()?;
    engine.advance(3)?;
    let warnings = engine.warnings();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(words.iter().all(|word| warnings[0].contains(word)), "{warnings:?}");
    engine.draw()?;
    assert_eq!(engine.warnings(), warnings);
    Ok(())
}

fn spawning<B: Bundle>(bundle: impl Fn() -> B + 'static) -> EngineBuilder {
    game(move |world| world.spawn(bundle()).map(drop))
}

#[derive(Component)]
struct NameTag;

impl Draw for NameTag {
    fn draw(&self, _: Entity, _: &World, canvas: &mut Canvas) -> Result {
        canvas.text(&Text::new("Rex").family("Comic Snas"), vec2(9.0, 9.0));
        Ok(())
    }
}

#[test]
fn a_draw_component_that_the_builder_was_not_told_of() -> Result {
    assert_warns(spawning(|| NameTag), &["NameTag", "drawn::<NameTag>()"])?;
    let mut unused = empty().register::<NameTag>().headless()?;
    unused.advance(1)?;
    assert!(unused.warnings().is_empty());
    Ok(())
}

#[test]
fn an_unknown_font_family() -> Result {
    let text = || (Text::new("Hi").family("Comic Snas"), "sign");
    assert_warns(spawning(text), &["sign", "Comic Snas", "DejaVu"])?;
    assert_warns(spawning(|| NameTag).drawn::<NameTag>(), &["Comic Snas"])
}

#[test]
fn nan_in_a_camera_a_light_or_text() -> Result {
    assert_warns(spawning(|| (Camera::perspective(f32::NAN), "eye")), &["eye", "NaN"])?;
    assert_warns(spawning(|| (Light::ambient().intensity(f32::NAN), "sun")), &["sun", "NaN"])?;
    assert_warns(spawning(|| (Text::new("Hi").size(f32::NAN), "sign")), &["sign", "NaN"])?;
    let lost = game(|world| {
        world.spawn((Camera::default(), "eye"))?.transform_mut()?.position.x = f32::NAN;
        Ok(())
    });
    assert_warns(lost, &["eye", "transform", "NaN"])
}

#[test]
fn nan_that_is_set_later() -> Result {
    let flicker = game(|world| {
        world.spawn((Light::ambient(), "lamp"))?.on_tick(|me, _| {
            let is_due = me.time().frame() == 3;
            me.get_mut::<Light>()?.intensity = if is_due { f32::NAN } else { 1.0 };
            Ok(())
        });
        Ok(())
    });
    assert_warns(flicker, &["lamp", "NaN"])
}

#[test]
fn a_misspelt_action() -> Result {
    let jumper = game(|world| {
        world.on_tick(
            |world, _| if world.input().pressed("jmup") { Err("no".into()) } else { Ok(()) },
        );
        Ok(())
    });
    assert_warns(
        jumper.bindings(Bindings::new().action("jump", [Key::Space])),
        &["\"jmup\"", "jump"],
    )
}

#[test]
fn the_engines_own_controls_give_none() -> Result {
    let mut engine = game(|world| {
        world.spawn((FirstPerson::default(), Interactor::default()))?;
        world.spawn((Camera::default(), Orbit::new(ORIGIN, 4.0))).map(drop)
    })
    .headless()?;
    engine.advance(3)?;
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}
