//! The standard menus.

use crate::play::*;

/// One way to work a menu.
#[derive(Clone, Copy, Debug)]
enum Hand {
    Mouse,
    Finger,
    Keys,
    Pad,
}

impl Hand {
    fn choose(self, engine: &mut Engine, label: &str) -> Result {
        let (moves, accept): (&[Button], Button) = match self {
            Self::Mouse => return engine.click(label),
            Self::Finger => {
                let place = engine.interface().find(label)?.rect.center();
                engine.touch(1, place);
                engine.lift(1);
                return engine.advance(3);
            }
            Self::Keys => (&[Key::Tab.into()], Key::Enter.into()),
            Self::Pad => {
                let all = [
                    PadButton::DpadDown,
                    PadButton::DpadRight,
                    PadButton::DpadUp,
                    PadButton::DpadLeft,
                ];
                (&all.map(Button::from), PadButton::South.into())
            }
        };
        for _ in 0..40 {
            let (to, from) =
                (engine.interface().find(label)?, engine.interface().focused().ok_or("no focus")?);
            if to.focused {
                return tap(engine, accept);
            }
            let way = to.rect.center() - from.rect.center();
            let step = if way.y.abs() > 8.0 {
                2 * usize::from(way.y < 0.0)
            } else {
                1 + 2 * usize::from(way.x < 0.0)
            };
            tap(engine, moves[step % moves.len()])?;
        }
        Err(format!("{self:?} cannot reach {label:?} in\n{}", engine.interface().dump()).into())
    }

    fn pause(self, engine: &mut Engine) -> Result {
        match self {
            Self::Mouse | Self::Finger => self.choose(engine, "Menu"),
            Self::Keys => tap(engine, Key::Escape),
            Self::Pad => tap(engine, PadButton::Start),
        }
    }

    fn all(self, engine: &mut Engine, labels: &[&str]) -> Result {
        labels.iter().try_for_each(|label| self.choose(engine, label))
    }
}

#[test]
fn every_page_can_be_used_by_each_device_alone() -> Result {
    for hand in [Hand::Mouse, Hand::Finger, Hand::Keys, Hand::Pad] {
        let mut engine = start(with_menus(Menus::standard()))?;
        assert!(engine.shows("Quarry") && !engine.shows("Map") && !engine.shows("Continue"));
        hand.all(
            &mut engine,
            &["Settings", "Fullscreen", "Shadows", "Low", "Sound", "Controls", "General"],
        )?;
        hand.all(&mut engine, &["Interface size", "125%", "Back"])?;
        let settings = engine.settings();
        assert!(
            settings.fullscreen
                && settings.shadows == ShadowQuality::Low
                && settings.interface_scale == 1.25
        );
        assert_eq!((score(&engine).ticks, focus(&engine).as_str()), (0, "Settings"));

        hand.choose(&mut engine, "New game")?;
        engine.advance(10)?;
        hand.pause(&mut engine)?;
        let saved = score(&engine);
        assert!(saved.ticks >= 10 && saved.jumps + saved.shots == 0, "{hand:?}");
        for labels in
            [&["Save game", "Save"][..], &["Save 1", "Cancel", "Save 1", "Overwrite"], &["Save"]]
        {
            hand.all(&mut engine, labels)?;
            engine.flush_files()?;
            engine.advance(2)?;
        }
        assert!(engine.shows("Saved.") && engine.save_slots().len() == 2);
        hand.all(&mut engine, &["Back", "Resume"])?;
        engine.advance(50)?;
        hand.pause(&mut engine)?;
        hand.all(&mut engine, &["Load game", "Save 1", "Load this game? > Load game"])?;
        engine.advance(2)?;
        assert!(
            (1..6).contains(&(score(&engine).ticks - saved.ticks))
                && engine.world().menu().is_none()
        );

        hand.pause(&mut engine)?;
        hand.all(
            &mut engine,
            &["Back to title", "Go back to the title? > Back to title", "New game"],
        )?;
        assert!(score(&engine).ticks < 4);
        hand.pause(&mut engine)?;
        hand.all(&mut engine, &["Quit", "Cancel", "Quit"])?;
        let frame = engine.world().time().frame();
        hand.choose(&mut engine, "Quit the game? > Quit")?;
        assert!(
            matches!(hand, Hand::Keys | Hand::Pad) || engine.world().time().frame() == frame + 2
        );
        assert_eq!(engine.warnings(), [] as [&str; 0]);
    }
    Ok(())
}

#[test]
fn escape_closes_a_dialog_of_the_games_before_it_pauses() -> Result {
    let mut engine = start(with_menus(Menus::standard().without(MenuPage::Title)))?;
    engine.world_mut().resource_mut::<Score>()?.shop_is_open = true;
    engine.advance(2)?;
    for page in [None, Some(&MenuPage::Pause)] {
        tap(&mut engine, Key::Escape)?;
        assert_eq!((engine.world().menu(), engine.shows("Shop")), (page, false));
    }
    Ok(())
}

#[test]
fn escape_goes_back_one_page_at_a_time_and_restores_the_cursor_and_the_pause() -> Result {
    let mut engine = start(with_menus(Menus::standard().without(MenuPage::Title)))?;
    engine.world_mut().input_mut().capture_cursor();
    tap(&mut engine, Key::Escape)?;
    engine.click("Settings")?;
    for page in [Some(&MenuPage::Pause), None] {
        tap(&mut engine, Key::Escape)?;
        let world = engine.world();
        assert_eq!((world.menu(), world.is_game_paused()), (page, page.is_some()));
        assert_eq!(world.input().is_cursor_captured(), page.is_none());
    }
    engine.world_mut().set_game_paused(true);
    tap(&mut engine, Key::Escape)?;
    engine.click("Resume")?;
    assert!(engine.world().is_game_paused());
    Ok(())
}

#[test]
fn rebinding_shows_conflicts_lasts_and_resets() -> Result {
    let files = MemoryFiles::new();
    let game = || with_menus(Menus::standard()).player_store(files.clone());
    let mut engine = start(game())?;
    clicks(&mut engine, &["Settings", "Controls", "Jump"])?;
    tap(&mut engine, Key::W)?;
    assert!(engine.shows("W is also: Move forward"), "{}", engine.interface().dump());
    clicks(&mut engine, &["Device", "Gamepad", "Jump"])?;
    tap(&mut engine, PadButton::East)?;
    assert_eq!(engine.interface().find("Jump")?.value, "B");
    engine.flush_files()?;

    let mut engine = start(game())?;
    let bindings = engine.world().input().bindings();
    assert_eq!(
        (bindings.buttons("jump"), bindings.pad_buttons("jump")),
        (&[Key::W.into()][..], &[PadButton::East][..])
    );
    clicks(&mut engine, &["Settings", "Controls", "Reset controls"])?;
    assert_eq!(engine.interface().find("Jump")?.value, "Space");
    Ok(())
}

#[test]
fn a_slots_name_stays_text_and_continue_loads_the_latest() -> Result {
    let mut engine = start(with_menus(Menus::standard().without(MenuPage::Question)))?;
    clicks(&mut engine, &["New game", "Map", "Menu", "Save game", "Name"])?;
    chord(&mut engine, Key::ControlLeft, Key::A)?;
    engine.type_text("[b]menu.quit{name}")?;
    tap(&mut engine, Key::Enter)?;
    engine.flush_files()?;
    engine.advance(2)?;
    assert!(engine.shows("[b]menu.quit{name}"));
    clicks(
        &mut engine,
        &["Back", "Back to title", "New game", "Menu", "Back to title", "Continue"],
    )?;
    assert_eq!(score(&engine).clicks, 1);
    clicks(&mut engine, &["Menu", "Load game", "Delete"])?;
    engine.flush_files()?;
    engine.advance(2)?;
    assert!(engine.shows("No saved games yet"));
    Ok(())
}

#[test]
fn pages_can_be_dropped_extended_replaced_and_added() -> Result {
    let label = |text: &'static str| {
        move |ui: &mut Ui, _: &mut World| {
            ui.label(text);
            Ok(())
        }
    };
    let menus = (Menus::standard().title("Stone").without(MenuPage::Save).without(MenuPage::Video))
        .extend(MenuPage::Title, label("Version 2"))
        .replace(MenuPage::Controls, label("Any key will do"))
        .page("Credits", label("By us"));
    let mut engine = start(with_menus(menus))?;
    assert!(engine.shows("Stone") && engine.shows("Version 2") && !engine.shows("Load game"));
    clicks(&mut engine, &["Settings", "Controls"])?;
    assert!(engine.shows("Any key will do") && !engine.shows("Video") && !engine.shows("Jump"));
    clicks(&mut engine, &["Back", "Credits"])?;
    assert!(engine.shows("By us"));
    assert_refused(engine.world_mut().open_menu(MenuPage::Save), &["Save", "there are"]);
    assert_refused(start(bare())?.world_mut().open_menu(MenuPage::Pause), &["Menus::standard()"]);
    Ok(())
}

#[test]
fn the_title_can_have_a_level_of_its_own_and_loading_holds_the_game() -> Result {
    let files = MemoryFiles::new();
    files.insert("big.txt", "words");
    let game = |first| with_menus(Menus::standard().first_level(first)).asset_source(files.clone());
    assert_refused(game("mine").headless(), &["first level", "\"mine\""]);
    let mut engine = start(
        game("mine")
            .level("mine", |world| world.assets().preload::<std::sync::Arc<str>>("big.txt")),
    )?;
    assert_eq!(score(&engine).ticks, 2);
    engine.click("New game")?;
    assert!(engine.shows("Loading") && engine.world().is_game_paused());
    assert_eq!(engine.interface().find("menu.progress")?.value, "0%");
    engine.advance(2)?;
    assert!(engine.shows("Map") && !engine.world().is_game_paused());
    clicks(&mut engine, &["Menu", "Back to title", "Go back to the title? > Back to title"])?;
    assert_eq!(engine.world().level(), "quarry");
    Ok(())
}
