//! The pages that list save slots.

use playhouse_components::{Result, World};
use playhouse_math::{Rect, vec2};
use playhouse_ui::{Align, Phrase, Role, Ui};

use super::options::Menus;
use super::pages::{self, ask};
use super::state::{Deed, MenuPage, MenuState};
use crate::settings::{SaveSlot, SettingsExt};

const LONGEST_NAME: usize = 40;

pub(super) fn page(menus: &Menus, page: &MenuPage, ui: &mut Ui, world: &mut World) {
    pages::frame(ui, world, page, Some(500.0), |ui, world| {
        let (saves, slots) = (*page == MenuPage::Save, world.save_slots().to_vec());
        if saves {
            new_slot(menus, ui, world, &slots);
        }
        let list = ui.scroll(|ui| {
            if slots.is_empty() {
                ui.label("menu.no_slots").skin("muted").align(Align::Center).padding(0.0, 60.0);
            }
            for slot in &slots {
                ui.keyed(slot.name(), |ui| {
                    let chosen = if saves { Deed::Overwrite } else { Deed::Load };
                    row(ui, world, slot, chosen).map_or(Ok(()), |deed| ask(menus, world, deed))
                });
            }
        });
        list.grow();
        match &MenuState::of(world).outcome {
            Some(Ok(())) => _ = ui.label("menu.saved").skin("accent"),
            Some(Err(cause)) => {
                _ = ui.label(Phrase::new("menu.failed").with("cause", cause)).skin("accent")
            }
            None => {}
        }
        menus.additions(page, ui, world)
    });
}

fn new_slot(menus: &Menus, ui: &mut Ui, world: &mut World, slots: &[SaveSlot]) {
    let is_taken = |name: &str| slots.iter().any(|slot| slot.name() == name);
    let pattern = ui.translation("menu.slot").unwrap_or_default();
    let mut numbered = (1..=slots.len() + 1).map(|it| pattern.replace("{number}", &it.to_string()));
    let unused = numbered.find(|name| !is_taken(name)).unwrap_or_default();
    let mut name = MenuState::of(world).slot_name.clone().unwrap_or(unused);
    ui.row(|ui| -> Result {
        let field = ui.text_field("menu.slot_name", &mut name).max_length(LONGEST_NAME).grow();
        let (changed, submitted) = (field.changed(), field.submitted());
        if changed {
            MenuState::of(world).slot_name = Some(name.clone());
        }
        let name = name.trim();
        let save = ui.button("menu.save_new").skin("primary").width(110.0).focus_first();
        if save.enabled(!name.is_empty()).clicked() || submitted && !name.is_empty() {
            match is_taken(name) {
                true => ask(menus, world, Deed::Overwrite(name.to_owned()))?,
                false => world.save_slot(name),
            }
        }
        Ok(())
    })
    .padding(12.0, 0.0);
}

/// One slot, and what the player wants done with it.
fn row(ui: &mut Ui, world: &World, slot: &SaveSlot, chosen: fn(String) -> Deed) -> Option<Deed> {
    let (name, picture) = (slot.name().to_owned(), world.slot_picture(slot.name()).cloned());
    let small = ui.theme().font.clone().size(ui.theme().font.size * 0.85);
    let mut deed = None;
    ui.row(|ui| {
        let card = ui.widget(Role::Button, &name).skin("button").horizontal().padding(6.0, 6.0);
        let mut card = card.gap(12.0).grow().contents(|ui| {
            // A replay has no pictures, so the layout must not depend on one.
            ui.column(|_| {}).size(112.0, 63.0).paint(move |canvas, look| {
                canvas.fill_rect(look.rect, look.theme.colors.dim);
                if let Some(picture) = &picture {
                    let size = vec2(picture.width() as f32, picture.height() as f32);
                    let scale = look.rect.size().component_div(&size).min();
                    canvas
                        .image(picture, Rect::from_center(look.rect.center(), size * scale / 2.0));
                }
            });
            let minutes = (slot.seconds_played() / 60.0) as u64;
            let place = ui.translation(&format!("level.{}", slot.level())).map(str::to_owned);
            let place = place.unwrap_or_else(|| crate::ui::texts::as_words(slot.level()));
            let lines = ui.column(|ui| {
                ui.label(Phrase::markup("[b]{name}[/]").with("name", &name));
                ui.label(format!("{place}  ·  {}:{:02}", minutes / 60, minutes % 60))
                    .skin("muted")
                    .font(small.clone());
                ui.label(format!("{} UTC", slot.date())).skin("muted").font(small);
            });
            lines.gap(1.0);
        });
        if card.clicked() {
            deed = Some(chosen(name.clone()));
        }
        if ui.button("menu.delete").skin("entry").clicked() {
            deed = Some(Deed::Delete(name.clone()));
        }
    });
    deed
}
