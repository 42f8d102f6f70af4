//! Where the keys go.

use UiKey::*;

use crate::play::*;

#[test]
fn arrows_go_to_the_nearest_enabled_widget_and_round_the_ends() -> Result {
    let mut play = Play::new((), |ui, ()| {
        ui.grid(3, |ui| {
            (1..=9).for_each(|number| _ = ui.button(number.to_string()).enabled(number != 5))
        });
    })?;
    let mut visited = play.focus();
    for key in [Left, Right, Down, Right, Up, Left, Up, Up, Next, Previous, Home, Previous] {
        play.keys(&[key])?;
        visited += &play.focus();
    }
    assert_eq!(visited, "1128964178719");
    Ok(())
}

#[test]
fn the_focus_passes_every_row_of_a_list_and_keeps_it_in_view() -> Result {
    let mut play = options()?;
    play.click("Level 0")?;
    for number in 1..12 {
        play.pad(&[Down])?;
        assert!(play.focus() == format!("Level {number}") && play.shows(&play.focus()));
    }
    play.keys(&[PageUp])?;
    assert!(
        play.focus().starts_with("Level") && play.shows(&play.focus()) && !play.shows("Level 11")
    );
    Ok(())
}

#[test]
fn an_area_of_mere_text_is_scrolled_by_keys() -> Result {
    let mut play = Play::new((), |ui, ()| {
        ui.scroll(|ui| (0..40).for_each(|line| _ = ui.label(format!("Line {line}"))));
        ui.button("Close");
    })?;
    while play.focus() != "Close" {
        play.pad(&[Down])?;
    }
    assert!(play.shows("Line 39") && !play.shows("Line 0"));
    Ok(())
}

#[test]
fn a_dialog_keeps_the_focus_and_all_input_and_then_gives_them_back() -> Result {
    let mut play = options()?;
    let hints = play.rect("Hints")?.min() + vec2(2.0, 2.0);
    play.click("Quit")?;
    assert_eq!(play.focus(), "No");
    for key in [Up, Up, Left, Next, Next, Home, End, NextTab] {
        play.keys(&[key])?;
        assert!(["Yes", "No"].contains(&play.focus().as_str()));
    }
    play.send(&[PointerMoved(hints), PointerDown, PointerUp, Button("W".into())])?;
    assert!(!play.taken.contains(&false) && !play.game.on && play.game.tab == 0);
    play.pad(&[Back])?;
    assert_eq!((play.game.asking, play.focus().as_str()), (false, "Quit"));
    Ok(())
}

#[test]
fn the_focus_outlasts_new_rows_values_and_languages_and_moves_on_from_a_deleted_row() -> Result {
    let mut play = Play::new(vec![1, 2, 3, 4], |ui, rows| {
        for row in rows.clone() {
            ui.keyed(row, |ui| {
                if ui.button(Phrase::new("Delete {n}").with("n", row * rows.len())).clicked() {
                    rows.retain(|&it| it != row);
                }
            });
        }
    })?;
    play.keys(&[Down, Down])?;
    play.game.insert(0, 9);
    play.interface.set_strings([("Delete {n}".into(), "Apagar {n}".into())]);
    play.send(&[])?;
    assert_eq!(play.focus(), "Apagar 15");
    play.keys(&[Accept])?;
    assert_eq!((play.focus().as_str(), &play.game[..]), ("Apagar 16", &[9, 1, 2, 4][..]));
    Ok(())
}

#[test]
fn the_focus_is_drawn_until_the_pointer_is_used() -> Result {
    let mut play = Play::new((), |ui, ()| _ = ui.button("Play"))?;
    let (rect, accent) = (play.rect("Play")?, play.interface.theme().colors.accent);
    let ring = |play: &Play<()>| Result::<_>::Ok(play.picture()?.pixel(320, (rect.y - 2.0) as u32));
    assert_eq!(ring(&play)?, Some(accent));
    play.click("Play")?;
    assert_ne!(ring(&play)?, Some(accent));
    Ok(())
}
