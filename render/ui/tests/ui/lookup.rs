//! Finding widgets by their labels.

use crate::play::*;

fn shop() -> Result<Play<u32>> {
    Play::new(0, |ui, bought| {
        for (name, price) in [("Key", 1), ("Map", 10)] {
            ui.panel(name, |ui| *bought += price * u32::from(ui.button("Buy").clicked()));
        }
        ui.toggle("Gift", &mut true).enabled(false);
        ui.label("Welcome");
        ui.button("Hidden").at(vec2(50.0, 50.0), Anchor::Center);
        ui.panel("Sign", |_| {}).at(vec2(50.0, 50.0), Anchor::Center);
        ui.button("Away").at(vec2(-500.0, 0.0), Anchor::Center);
    })
}

#[test]
fn a_path_tells_apart_widgets_with_one_label() -> Result {
    let mut play = shop()?;
    play.click("Buy")?;
    play.click("Map > Buy")?;
    assert_eq!(play.game, 11);
    Ok(())
}

#[test]
fn what_a_player_could_not_click_is_refused_with_the_cause() -> Result {
    let play = shop()?;
    for (label, cause) in [
        ("Sell", "there are [\"Key\", \"Buy\", \"Map\""),
        ("Gift", "disabled"),
        ("Welcome", "nothing asks"),
        ("Hidden", "\"Sign\" covers it"),
        ("Away", "off the screen"),
    ] {
        let error = play.interface.click(label).err().ok_or(label)?.to_string();
        assert!(error.contains(label) && error.contains(cause), "{error}");
    }
    let mut play = options()?;
    play.click("Quit")?;
    assert!(play.click("Hints").is_err_and(|it| it.to_string().contains("\"Sure?\" covers it")));
    Ok(())
}

#[test]
fn the_dump_has_roles_values_and_states() -> Result {
    let dump = shop()?.interface.dump();
    let expected = "Panel \"Key\"\n  Button \"Buy\" focused\nPanel \"Map\"\n  Button \"Buy\"\n\
                    Toggle \"Gift\" = \"on\" disabled\nLabel \"Welcome\"\n";
    assert!(dump.starts_with(expected), "{dump}");
    Ok(())
}
