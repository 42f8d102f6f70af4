//! Each widget, by mouse, finger, keyboard and gamepad.

use UiKey::*;

use crate::play::*;

#[test]
fn a_toggle_a_tab_and_a_button_answer_to_every_device() -> Result {
    let mut play = options()?;
    play.click("Hints")?;
    assert!(play.game.on);
    play.send(&[FingerDown(play.rect("Hints")?.center()), PointerUp])?;
    assert!(!play.game.on);
    for (event, expected) in [(Key(Accept), true), (Pad(Accept), false), (Key(Space), true)] {
        play.send(&[event])?;
        assert_eq!(play.game.on, expected);
    }
    play.click("Two")?;
    assert!(play.interface.find("Two")?.selected);
    play.pad(&[NextTab, NextTab])?;
    assert_eq!(play.game.tab, 0);
    play.click("Level 9")?;
    assert_eq!(play.game.picked, [9]);
    Ok(())
}

#[test]
fn a_press_that_ends_elsewhere_or_is_cancelled_is_no_click() -> Result {
    let mut play = options()?;
    let (hints, quit) = (play.rect("Hints")?.center(), play.rect("Quit")?.center());
    play.send(&[PointerMoved(hints), PointerDown, PointerMoved(quit), PointerUp])?;
    play.send(&[PointerMoved(hints), PointerDown, Cancel, PointerUp])?;
    assert!(!play.game.on && !play.game.asking);
    Ok(())
}

#[test]
fn a_slider_moves_by_exact_steps_and_stops_at_its_ends() -> Result {
    let mut play = options()?;
    play.keys(&[Down, Down, Left, Left])?;
    assert_eq!((play.game.volume, play.interface.find("Volume")?.value.as_str()), (0.3, "30%"));
    play.pad(&[Right; 9])?;
    assert_eq!(play.game.volume, 1.0);
    let mut events = play.interface.click("Volume")?;
    events.pop();
    play.send(&events)?;
    assert_eq!(play.game.volume, 0.5);
    play.send(&[PointerMoved(vec2(-50.0, 0.0)), PointerUp])?;
    assert_eq!(play.game.volume, 0.0);
    let PointerMoved(middle) = events[0] else { panic!("{events:?}") };
    play.send(&[FingerDown(middle), PointerMoved(middle + vec2(26.0, 2.0)), PointerUp])?;
    assert_eq!(play.game.volume, 0.7);
    Ok(())
}

#[test]
fn a_choice_opens_a_list_or_steps_through_it() -> Result {
    let mut play = options()?;
    play.click("Quality")?;
    assert_eq!(play.focus(), "Low");
    play.click("High")?;
    assert_eq!((play.game.quality, play.focus().as_str()), (2, "Quality"));
    play.pad(&[Accept, Up, Accept])?;
    assert_eq!(play.game.quality, 1);
    play.pad(&[Left, Left])?;
    assert_eq!(play.game.quality, 2);
    for close in [&[Key(Back)][..], &[PointerMoved(vec2(1.0, 1.0)), PointerDown, PointerUp]] {
        play.keys(&[Accept, Up])?;
        play.send(close)?;
        assert!(play.game.quality == 2 && !play.shows("Low"));
    }
    Ok(())
}

#[test]
fn a_key_capture_takes_the_next_button_and_nothing_else_does() -> Result {
    let mut play = options()?;
    play.click("Jump")?;
    assert!(play.shows("Press a button…"));
    play.send(&[Pad(Back), Button("East".into())])?;
    play.keys(&[Accept])?;
    play.send(&[Key(Back), Button("Escape".into())])?;
    assert_eq!(play.game.jump, "East");
    play.keys(&[Accept])?;
    play.send(&[Key(Down), Button("Down".into())])?;
    assert_eq!((play.game.jump.as_str(), play.focus().as_str()), ("Down", "Jump"));
    play.pad(&[Accept])?;
    (0..50).try_for_each(|_| play.frame(&[]).map(drop))?;
    assert!(play.shows("Down"));
    Ok(())
}

#[test]
fn items_move_by_dragging_or_by_picking_up() -> Result {
    let mut play = options()?;
    let (from, to) = (play.rect("Key")?.center(), play.rect("bag 3")?.center());
    play.send(&[PointerMoved(from), PointerDown, PointerMoved(to), PointerUp])?;
    assert_eq!(play.game.bag, [None, Some("Gem"), None, Some("Key")]);
    play.send(&[FingerDown(to), PointerMoved(from), PointerUp])?;
    play.send(&[PointerMoved(from), PointerDown, PointerMoved(vec2(1.0, 1.0)), PointerUp])?;
    assert_eq!(play.game.bag, [Some("Key"), Some("Gem"), None, None]);
    play.pad(&[Accept, Right, Back, Accept, Right, Accept])?;
    assert_eq!(play.game.bag, [Some("Key"), None, Some("Gem"), None]);
    play.pad(&[Accept, Accept])?;
    play.click("Key")?;
    assert_eq!(play.game.used, [2, 0]);
    Ok(())
}

#[test]
fn an_area_scrolls_by_wheel_bar_and_finger_without_clicking() -> Result {
    let mut play = options()?;
    let (start, tabs) = (play.rect("Hints")?, play.rect("One")?);
    let scrolled = |play: &Play<Options>| Result::<f32>::Ok(start.y - play.rect("Hints")?.y);
    play.send(&[PointerMoved(start.center()), Wheel(30.0)])?;
    assert_eq!(scrolled(&play)?, 30.0);
    let finger = play.rect("Jump")?.center();
    play.send(&[FingerDown(finger), PointerMoved(finger - vec2(0.0, 50.0)), PointerUp])?;
    assert_eq!(scrolled(&play)?, 80.0);
    let bar = vec2(start.max().x + 8.0, 200.0);
    play.send(&[PointerMoved(bar), PointerDown, PointerMoved(bar + vec2(0.0, 900.0)), PointerUp])?;
    assert!(play.shows("Level 11") && !play.shows("Hints"));
    assert_eq!((play.game, play.interface.find("One")?.rect), (options()?.game, tabs));
    Ok(())
}

#[test]
fn a_tooltip_shows_after_the_pointer_or_the_focus_has_rested() -> Result {
    for by_keys in [false, true] {
        let mut play = options()?;
        play.send(&[if by_keys { Key(End) } else { PointerMoved(play.rect("Quit")?.center()) }])?;
        assert!(!play.shows("Ends the game"));
        (0..2).try_for_each(|_| play.send(&[]).map(drop))?;
        assert!(play.shows("Ends the game"));
    }
    Ok(())
}

#[test]
fn a_hud_leaves_the_game_all_input_but_clicks_on_its_buttons() -> Result {
    let mut play = Play::new(0, |ui, count| {
        ui.label("Score").anchor(Anchor::TopLeft);
        *count += i32::from(ui.button("Map").anchor(Anchor::TopRight).pointer_only().clicked());
    })?;
    let on_text = PointerMoved(play.rect("Score")?.center());
    let output =
        play.send(&[Key(Accept), Key(Back), Pad(Up), Key(Space), on_text, PointerDown, PointerUp])?;
    assert!(!play.taken.contains(&true) && !output.wants_cursor);
    play.click("Map")?;
    assert_eq!((play.game, play.taken), (1, vec![false, true, true]));

    let mut play = options()?;
    let output = play.send(&[Key(Down), Button("W".into()), Key(Back)])?;
    assert_eq!((play.taken, output.wants_cursor), (vec![true, false, false], true));
    Ok(())
}
