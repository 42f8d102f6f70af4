//! Typing, strings and markup.

use UiKey::*;

use crate::play::*;

#[test]
fn a_field_edits_whole_clusters_and_selects_copies_and_submits() -> Result {
    let mut play = options()?;
    play.click("Name")?;
    let output = play.send(&[
        Text("one\ntwo e\u{301}".into()),
        Key(Backspace),
        Key(Backspace),
        Button("O".into()),
    ])?;
    assert!(
        play.game.name == "one two" && output.typing_at.is_some() && !play.taken.contains(&false)
    );
    assert_eq!(play.send(&[Select(WordLeft), Key(Cut)])?.copied.as_deref(), Some("two"));
    play.send(&[Key(Home), Key(Delete), Key(Right), Text("o".into())])?;
    assert_eq!(play.game.name, "noe ");
    play.send(&[Key(SelectAll), Text("a name that is far too long".into()), Key(Accept)])?;
    assert_eq!((play.game.name.as_str(), play.game.submitted), ("a name that ", 1));
    assert_eq!(play.send(&[Key(Down)])?.typing_at, None);
    Ok(())
}

#[test]
fn the_pointer_places_the_caret_and_selects() -> Result {
    let mut play = options()?;
    play.game.name = "Wren".into();
    play.frame(&[])?;
    let line = play.send(&play.interface.click("Name")?)?.typing_at.ok_or("no caret")?;
    let [left, right] =
        [line.x, line.max().x - 1.0].map(|x| PointerMoved(vec2(x, line.center().y)));
    play.send(&[Text("s".into()), left.clone(), PointerDown, PointerUp, Text("2 ".into())])?;
    assert_eq!(
        play.send(&[right, PointerDown, left, PointerUp, Key(Copy)])?.copied.as_deref(),
        Some("2 Wrens")
    );
    Ok(())
}

#[test]
fn composed_text_enters_only_when_it_is_committed() -> Result {
    let mut play = options()?;
    play.click("Name")?;
    let before = play.picture()?;
    play.send(&[Composing("ka".into()), Key(Accept)])?;
    assert!(play.game.name.is_empty() && play.game.submitted == 0);
    assert!(play.picture()? != before);
    play.send(&[Text("か".into())])?;
    assert_eq!(play.game.name, "か");
    Ok(())
}

#[test]
fn a_gamepad_types_on_the_screens_keyboard() -> Result {
    let mut play = options()?;
    play.click("Name")?;
    play.pad(&[Accept, Accept, Down, Down, Accept, Right, Accept, Accept])?;
    play.click("Erase")?;
    play.pad(&[End, Accept])?;
    assert_eq!((play.game.name.as_str(), play.game.submitted), ("QW", 1));
    assert_eq!(play.focus(), "Name");
    Ok(())
}

#[test]
fn strings_fall_back_and_a_players_text_stays_text() -> Result {
    let mut play = Play::new((), |ui, ()| {
        ui.label("quit");
        ui.label("save");
        ui.label("[b]no key[/]");
        ui.label(String::from("quit"));
        ui.label(Phrase::new("hello").with("name", "[b]{name}[/]"));
        ui.label(Phrase::markup("[x] [color=none]a[/] {b} [[i]c"));
    })?;
    let table =
        [("quit", "Quit"), ("save", "Save"), ("hello", "Hi, [i]{name}[/]!"), ("quit", "Sair")];
    play.interface.set_strings(table.map(|(key, text)| (key.into(), text.into())));
    play.frame(&[])?;
    let expected = [
        "Sair",
        "Save",
        "[b]no key[/]",
        "quit",
        "Hi, [b]{name}[/]!",
        "[x] [color=none]a[/] {b} [c",
    ];
    assert_eq!(play.interface.visible_text(), expected);
    Ok(())
}

#[test]
fn mixed_styles_are_drawn_and_wrap_as_plain_text_does() -> Result {
    let play = Play::new((), |ui, ()| {
        ui.label(Phrase::markup("the [color=red]red██[/] fox jumps over the dog")).width(120.0);
        ui.label("the red██ fox jumps over the dog.").width(120.0);
    })?;
    let [mixed, plain] =
        ["", "."].map(|end| play.rect(&format!("the red██ fox jumps over the dog{end}")));
    let (mixed, picture) = (mixed?, play.picture()?);
    assert!(mixed.size() == plain?.size() && mixed.height > 40.0);
    assert!(
        (0..120).any(|x| picture.pixel(mixed.x as u32 + x, mixed.y as u32 + 9) == Some(Color::RED))
    );
    Ok(())
}
