//! The settings page.

use std::collections::BTreeSet;

use playhouse_components::{Result, World};
use playhouse_interactables::{Interactables, pick_locale};
use playhouse_render::Antialiasing;
use playhouse_ui::{Phrase, Ui};

use super::options::Menus;
use super::state::{MenuPage, MenuState, is_in_browser};
use super::{controls, pages};
use crate::settings::{Settings, SettingsExt, ShadowQuality, WindowFit};
use crate::ui::strings::{GameStrings, language};
use crate::ui::texts;

pub(super) fn page(menus: &Menus, ui: &mut Ui, world: &mut World) {
    pages::frame(ui, world, &MenuPage::Settings, Some(500.0), |ui, world| {
        let tabs: Vec<_> = MenuPage::TABS.into_iter().filter(|tab| menus.has(tab)).collect();
        let state = MenuState::of(world);
        let mut open = tabs.iter().position(|tab| Some(tab) == state.tab.as_ref()).unwrap_or(0);
        ui.tabs(&mut open, tabs.iter().map(MenuPage::key));
        state.tab = tabs.get(open).cloned();
        let Some(tab) = tabs.get(open) else { return Ok(()) };
        ui.keyed(tab.key(), |ui| {
            _ = ui.scroll(|ui| show_tab(menus, tab, ui, world)).gap(0.0).grow()
        });
        menus.additions(&MenuPage::Settings, ui, world)
    });
}

fn show_tab(menus: &Menus, tab: &MenuPage, ui: &mut Ui, world: &mut World) -> Result {
    if let Some(show) = menus.replacement(tab) {
        return show(ui, world);
    }
    let mut settings = world.settings().clone();
    match tab {
        MenuPage::Video => video(ui, world, &mut settings),
        MenuPage::Sound => sound(ui, &mut settings),
        MenuPage::Controls => controls::tab(menus, ui, world, &mut settings),
        _ => general(ui, world, &mut settings),
    }
    world.change_settings(|old| *old = settings)?;
    menus.additions(tab, ui, world)
}

/// A choice among the usual values, and the present one if a file gave another.
fn pick<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    usual: &[T],
    name: impl Fn(&T) -> Phrase,
) {
    let unusual = Some(value.clone()).filter(|value| !usual.contains(value));
    let all: Vec<_> = usual.iter().cloned().chain(unusual).collect();
    let mut chosen = all.iter().position(|it| it == value).unwrap_or(0);
    if ui.choice(label, &mut chosen, all.iter().map(name)).changed() {
        value.clone_from(&all[chosen]);
    }
}

/// A switch between two values.
fn switch<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, [off, on]: [T; 2]) {
    let mut is_on = *value != off;
    if ui.toggle(label, &mut is_on).changed() {
        *value = if is_on { on } else { off };
    }
}

fn percent(share: &f32) -> Phrase {
    format!("{:.0}%", share * 100.0).into()
}

fn frame_rate(rate: &Option<u32>) -> Phrase {
    rate.map_or("menu.off".into(), |rate| rate.to_string().into())
}

fn video(ui: &mut Ui, world: &World, settings: &mut Settings) {
    ui.toggle("menu.fullscreen", &mut settings.fullscreen);
    // A browser has its own say in the rest of the window.
    if !is_in_browser(world) {
        let sizes =
            [None, Some([1280, 720]), Some([1600, 900]), Some([1920, 1080]), Some([2560, 1440])];
        pick(ui, "menu.window_size", &mut settings.window_size, &sizes, |size| {
            size.map_or("menu.default".into(), |[width, height]| {
                format!("{width} × {height}").into()
            })
        });
        ui.toggle("menu.vsync", &mut settings.vsync);
    }
    switch(ui, "menu.fill", &mut settings.fit, [WindowFit::Bars, WindowFit::Fill]);
    let caps = [None, Some(30), Some(60), Some(120), Some(144)];
    pick(ui, "menu.frame_cap", &mut settings.frame_cap, &caps, frame_rate);
    pick(
        ui,
        "menu.render_scale",
        &mut settings.render_scale,
        &[0.5, 0.67, 0.75, 1.0, 1.5, 2.0],
        percent,
    );
    switch(
        ui,
        "menu.antialiasing",
        &mut settings.antialiasing,
        [Antialiasing::Off, Antialiasing::Msaa4],
    );
    let qualities =
        [ShadowQuality::Off, ShadowQuality::Low, ShadowQuality::Medium, ShadowQuality::High];
    pick(ui, "menu.shadows", &mut settings.shadows, &qualities, |quality| {
        Phrase::new(&format!("menu.{quality:?}").to_lowercase())
    });
    pick(ui, "menu.frame_target", &mut settings.frame_target, &caps[..3], frame_rate);
}

fn sound(ui: &mut Ui, settings: &mut Settings) {
    let usual = [Settings::MASTER, "music", "effects", "interface"];
    let others = settings.volumes().map(|it| it.0).filter(|bus| !usual.contains(bus));
    for bus in usual.into_iter().chain(others).map(str::to_owned).collect::<Vec<_>>() {
        let (key, mut volume) = (format!("volume.{bus}"), settings.volume(&bus));
        let label = if ui.translation(&key).is_some() {
            Phrase::new(&key)
        } else {
            texts::as_words(&bus).into()
        };
        if ui.slider(label, &mut volume, 0.0..=1.0, 0.05).changed() {
            settings.set_volume(&bus, volume);
        }
    }
}

fn general(ui: &mut Ui, world: &World, settings: &mut Settings) {
    let tables = world.try_resource::<GameStrings>().map(|strings| &*strings.tables);
    let of_game = tables.into_iter().flat_map(|tables| tables.keys().map(String::as_str));
    let of_level =
        world.try_resource::<Interactables>().into_iter().flat_map(Interactables::locales);
    let locales = Vec::from_iter(BTreeSet::from_iter(of_game.chain(of_level).chain(["en"])));
    let mut chosen = pick_locale(language(world), locales.iter().copied());
    let before = chosen;
    if locales.len() > 1 {
        pick(ui, "menu.language", &mut chosen, &locales, |&locale| {
            let own = tables.and_then(|tables| tables.get(locale)?.get("language.name").cloned());
            let is_built_in = locale == "en" || pick_locale(locale, ["pt-BR"]) != "en";
            let built_in = || texts::built_in(locale).next().filter(|_| is_built_in).map(|it| it.1);
            own.or_else(built_in).unwrap_or_else(|| locale.to_owned()).into()
        });
    }
    if chosen != before {
        settings.language = Some(chosen.to_owned());
    }
    pick(
        ui,
        "menu.interface_scale",
        &mut settings.interface_scale,
        &[0.75, 1.0, 1.25, 1.5],
        percent,
    );
}
