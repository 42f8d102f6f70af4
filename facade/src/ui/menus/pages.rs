//! The pause menu, the question, and what all pages are made of.

use playhouse_components::{Result, World};
use playhouse_math::{Rect, vec2};
use playhouse_ui::{Align, Anchor, Phrase, Role, Ui, Widget};

use super::options::Menus;
use super::state::{Deed, MenuExt, MenuPage, MenuState, is_in_browser};
use crate::GameExt;

/// The width of the pages that hold lists.
pub(super) const WIDE: f32 = 600.0;

/// A page's dialog, in the theme's skin for that page if it has one.
pub(super) fn dialog<'a>(
    ui: &'a mut Ui,
    page: &MenuPage,
    title: &str,
    add: impl FnOnce(&mut Ui) -> Result,
) -> Widget<'a> {
    let skin = ui.theme().skins.contains_key(page.key()).then(|| page.key().to_owned());
    let dialog = ui.dialog(title, add);
    if let Some(skin) = skin { dialog.skin(skin) } else { dialog }
}

/// A page that Back leaves.
pub(super) fn frame(
    ui: &mut Ui,
    world: &mut World,
    page: &MenuPage,
    height: Option<f32>,
    add: impl FnOnce(&mut Ui, &mut World) -> Result,
) {
    let (room, mut back) = (ui.size().add_scalar(-2.0 * ui.theme().padding), false);
    let dialog = dialog(ui, page, page.key(), |ui| {
        let added = add(ui, world);
        ui.row(|ui| back = ui.button("menu.back").width(140.0).clicked()).justify(Align::End);
        added
    });
    let dialog = dialog.width(WIDE.min(room.x.max(0.0)));
    let mut dialog =
        if let Some(height) = height { dialog.height(height.min(room.y.max(0.0))) } else { dialog };
    if dialog.dismissed() || back {
        world.close_menu();
    }
}

/// The buttons to other pages and out of the game, which the title and the pause menu share.
pub(super) fn links(
    menus: &Menus,
    from: &MenuPage,
    ui: &mut Ui,
    world: &mut World,
    button: fn(&mut Ui, &str, bool) -> bool,
) -> Result {
    let in_game = *from == MenuPage::Pause;
    let standard = [MenuPage::Save, MenuPage::Load, MenuPage::Settings];
    for page in standard[usize::from(!in_game)..].iter().chain(menus.own_pages()) {
        let was_left = MenuState::of(world).left.as_ref() == Some(page);
        if menus.has(page) && button(ui, page.key(), was_left) {
            world.open_menu(page.clone())?;
        }
    }
    menus.additions(from, ui, world)?;
    if in_game && menus.has(&MenuPage::Title) && button(ui, "menu.to_title", false) {
        ask(menus, world, Deed::ToTitle)?;
    }
    // A page of the web is not the game's to close.
    if !is_in_browser(world) && button(ui, "menu.quit", false) {
        ask(menus, world, Deed::Quit)?;
    }
    Ok(())
}

pub(super) fn pause(menus: &Menus, ui: &mut Ui, world: &mut World) {
    let page = &MenuPage::Pause;
    let dialog = dialog(ui, page, page.key(), |ui| {
        if ui.button("menu.resume").skin("primary").clicked() {
            world.close_menu();
        }
        links(menus, page, ui, world, |ui, label, has_focus| {
            let button = ui.button(label);
            if has_focus { button.focus_first() } else { button }.clicked()
        })
    });
    if dialog.width(300.0).dismissed() {
        world.close_menu();
    }
}

pub(super) fn own(menus: &Menus, page: &MenuPage, ui: &mut Ui, world: &mut World) {
    frame(ui, world, page, None, |ui, world| {
        ui.scroll(|ui| menus.additions(page, ui, world));
        Ok(())
    });
}

/// The way to the pause menu for a mouse or a finger, and whether it was clicked.
pub(super) fn menu_button(ui: &mut Ui, world: &World) -> bool {
    let input = world.input();
    let is_pointing = match input.last_device() {
        playhouse_kernel::InputDeviceKind::Keyboard => !input.is_cursor_captured(),
        device => device == playhouse_kernel::InputDeviceKind::Touch,
    };
    is_pointing && {
        let button = ui.widget(Role::Button, "menu.open").size(36.0, 36.0).anchor(Anchor::TopRight);
        let mut button = button.pointer_only().paint(|canvas, look| {
            let colors = &look.theme.colors;
            canvas.fade(if look.hovered { 1.0 } else { 0.6 });
            canvas.fill_rounded_rect(look.rect, look.theme.radius, colors.panel);
            for y in [-6.0, 0.0, 6.0] {
                canvas.fill_rect(
                    Rect::from_center(look.rect.center() + vec2(0.0, y), vec2(8.0, 1.0)),
                    colors.text,
                );
            }
        });
        button.clicked()
    }
}

/// Does something, once the player has agreed.
pub(super) fn ask(menus: &Menus, world: &mut World, deed: Deed) -> Result {
    let state = MenuState::of(world);
    let loses_nothing = state.is_at_title() && matches!(deed, Deed::Quit | Deed::Load(_));
    if loses_nothing || !menus.has(&MenuPage::Question) {
        return deed.carry_out(world);
    }
    state.question = Some(deed);
    Ok(())
}

pub(super) fn question(menus: &Menus, ui: &mut Ui, world: &mut World) -> Result {
    let Some(deed) = MenuState::of(world).question.clone() else { return Ok(()) };
    let (unsaved, lost) = (Phrase::new("menu.unsaved"), Phrase::new("menu.slot_lost"));
    let (title, warning, yes) = match &deed {
        Deed::Quit => ("menu.ask_quit", unsaved, "menu.quit"),
        Deed::ToTitle => ("menu.ask_title", unsaved, "menu.to_title"),
        Deed::Load(_) => ("menu.ask_load", unsaved, "menu.load"),
        Deed::Overwrite(name) => ("menu.ask_overwrite", lost.with("name", name), "menu.overwrite"),
        Deed::Delete(name) => ("menu.ask_delete", lost.with("name", name), "menu.delete"),
    };
    let (mut agreed, mut cancelled) = (false, false);
    let dialog = dialog(ui, &MenuPage::Question, title, |ui| {
        match menus.replacement(&MenuPage::Question) {
            Some(show) => show(ui, world)?,
            None => _ = ui.label(warning).skin("muted").padding(0.0, 6.0),
        }
        menus.additions(&MenuPage::Question, ui, world)?;
        ui.grid(2, |ui| {
            cancelled = ui.button("menu.cancel").clicked();
            agreed = ui.button(yes).skin("primary").clicked();
        });
        Ok(())
    });
    if dialog.width(420.0).dismissed() || cancelled || agreed {
        MenuState::of(world).question = None;
    }
    if agreed { deed.carry_out(world) } else { Ok(()) }
}
