//! The pages that fill the screen: the title, and loading.

use playhouse_components::World;
use playhouse_math::Rect;
use playhouse_render::Gradient;
use playhouse_ui::{Align, Anchor, Phrase, Role, Ui, Widget};

use super::options::Menus;
use super::pages::{ask, links};
use super::state::{Deed, MenuExt, MenuPage};
use crate::GameExt;
use crate::settings::SettingsExt;

/// Darkens the side of the screen that the title's words are on.
fn shaded<'a>(widget: Widget<'a>, screen: Rect) -> Widget<'a> {
    widget.paint(move |canvas, look| {
        let dark = look.theme.colors.dim;
        let shades = [0.92, 0.8, 0.45, 0.15, 0.05].map(|alpha| dark.with_alpha(alpha));
        canvas.fill_rect(screen, &Gradient::linear([0.0, 0.0], [screen.width, 0.0], shades));
    })
}

fn whole(ui: &Ui) -> Rect {
    Rect::new(0.0, 0.0, ui.size().x, ui.size().y)
}

/// What stays of the title behind another page.
pub(super) fn shade(ui: &mut Ui) {
    let screen = whole(ui);
    shaded(ui.column(|_| {}).size(1.0, 1.0).anchor(Anchor::Left), screen);
}

fn entry(ui: &mut Ui, label: &str, has_focus: bool) -> bool {
    let font = ui.theme().font.clone().size(ui.theme().font.size * 1.25);
    let entry = ui.button(label).skin("entry").font(font).justify(Align::Start).width(260.0);
    if has_focus { entry.focus_first() } else { entry }.clicked()
}

pub(super) fn screen(menus: &Menus, ui: &mut Ui, world: &mut World) {
    let (screen, title) = (whole(ui), menus.title.as_deref().unwrap_or_default());
    let font = ui.theme().heading_font.clone().size(ui.theme().heading_font.size * 2.25);
    let has_skin = ui.theme().skins.contains_key("menu.title");
    let page = ui.widget(Role::Dialog, Phrase::literal("")).anchor(Anchor::Left).padding(36.0, 0.0);
    let page = page.gap(4.0).contents(|ui| {
        ui.label(title).font(font).padding(16.0, 0.0).max_width(0.7 * screen.width);
        ui.column(|_| {}).size(72.0, 30.0).paint(|canvas, look| {
            canvas.fill_rect(
                [look.rect.x + 18.0, look.rect.y + 2.0, 56.0, 3.0],
                look.theme.colors.accent,
            );
        });
        let entries = ui.scroll(|ui| {
            let latest = world.save_slots().first().filter(|_| menus.has(&MenuPage::Load));
            if let Some(name) = latest.map(|slot| slot.name().to_owned())
                && entry(ui, "menu.continue", false)
            {
                ask(menus, world, Deed::Load(name))?;
            }
            if entry(ui, "menu.new_game", false) {
                world.new_game()?;
            }
            links(menus, &MenuPage::Title, ui, world, entry)
        });
        entries.gap(4.0).padding(4.0, 4.0).align(Align::Start);
    });
    _ = if has_skin { page.skin("menu.title") } else { shaded(page, screen) };
}

pub(super) fn loading(menus: &Menus, ui: &mut Ui, world: &mut World) {
    let (screen, page) = (whole(ui), &MenuPage::Loading);
    let has_skin = ui.theme().skins.contains_key(page.key());
    let dialog = ui.widget(Role::Dialog, Phrase::literal("")).anchor(Anchor::Center).width(360.0);
    let dialog = dialog.gap(14.0).align(Align::Stretch).contents(|ui| {
        ui.heading(page.key()).align(Align::Center);
        ui.progress("menu.progress", world.assets().progress().fraction());
        menus.additions(page, ui, world)
    });
    _ = if has_skin {
        dialog.skin(page.key().to_owned())
    } else {
        dialog.paint(move |canvas, look| {
            canvas.fill_rect(screen, look.theme.colors.dim.with_alpha(1.0))
        })
    };
}
