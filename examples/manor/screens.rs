//! The goal, the notes, the help and the ending.

use playhouse::{gameplay::*, interact::*, prelude::*, ui::*};

use super::prisoner::Prisoner;

/// Each goal, after the flag that says it has been reached.
#[derive(Component, Serialize, Deserialize)]
#[component(save)]
pub struct Goals(#[component(skip)] Vec<(String, String)>);

/// Something to read.
#[derive(Clone, Component, Serialize, Deserialize)]
#[component(save, on(Used))]
pub struct Note {
    #[component(skip)]
    title: String,
    #[component(skip)]
    text: String,
}

impl On<Used> for Note {
    fn on(&mut self, me: &mut Actor, used: &Used) -> Result {
        me.world_mut().get_mut::<Prisoner>(used.user)?.reading = Some(used.object);
        Ok(())
    }
}

pub fn hud(ui: &mut Ui, world: &mut World) -> Result {
    let (player, &Prisoner { catches, time, reading, .. }) = world.single::<Prisoner>()?;
    if let Some(seconds) = time {
        return ending(ui, world, seconds, catches);
    }
    let Goals(goals) = world.single::<Goals>()?.1;
    if let Some((_, goal)) = goals.iter().find(|(flag, _)| !world.interactables().flag(flag)) {
        ui.panel("", |ui| _ = ui.label(goal)).padding(12.0, 6.0).anchor(Anchor::TopLeft);
    }
    let awareness = world.single::<Sight>()?.1.awareness();
    if awareness > 0.0 {
        ui.progress("Seen", awareness).width(160.0).anchor(Anchor::TopRight);
    }
    if let Some(Note { title, text }) = reading.and_then(|note| world.try_get(note))
        && ui.note(title, Phrase::markup(text)) == Reply::Closed
    {
        world.get_mut::<Prisoner>(player)?.reading = None;
    }
    Ok(())
}

fn ending(ui: &mut Ui, world: &mut World, seconds: u32, catches: u32) -> Result {
    ui.dialog("You are free", |ui| {
        ui.label("The books can list themselves.");
        ui.label(format!("Time: {}:{:02}    Caught: {catches}", seconds / 60, seconds % 60));
        if ui.button("Back to the title").skin("primary").clicked() {
            world.open_menu(MenuPage::Title)?;
        }
        Ok(())
    })
    .anchor(Anchor::BottomLeft);
    Ok(())
}

pub fn help(ui: &mut Ui, _: &mut World) -> Result {
    ui.label("Read what you find, and keep out of the lantern's light. The caretaker hears running, and goes to where a thrown thing lands.");
    ui.grid(4, |ui| {
        for row in [
            ["", "Keyboard", "Gamepad", "Touch"],
            ["Walk, look", "WASD, mouse", "the sticks", "the sticks"],
            ["Use, take", "E", "X", "B"],
            ["Throw", "T", "A", "A"],
            ["Run", "Shift", "LB", ""],
            ["Crouch", "C", "RS", ""],
        ] {
            row.into_iter().for_each(|cell| _ = ui.label(cell));
        }
    });
    Ok(())
}
