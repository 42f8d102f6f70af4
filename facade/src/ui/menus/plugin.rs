//! The standard menus as a plugin.

use playhouse_components::{Context, Result, World};
use playhouse_kernel::{Moment, PadButton, Plugin, PluginExt, PluginId, Setup};
use playhouse_ui::Ui;

use super::options::Menus;
use super::state::{InBrowser, MenuExt, MenuPage, MenuState, Outline, hold_game};
use super::{pages, settings, slots, title};
use crate::input::WentBack;
use crate::settings::SlotEvent;
use crate::ui::plugin::{Registry, UiPlugin};
use crate::ui::services::UiExt;
use crate::{Bindings, GameExt, Key};

const PAUSE: &str = "pause";

impl Plugin for Menus {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<UiPlugin>()]
    }

    fn install(mut self, setup: &mut Setup<'_>) -> Result {
        use MenuPage::*;
        let all = [Title, Pause, Settings, General, Video, Sound, Controls, Save, Load, Loading];
        let pages =
            all.iter().chain(self.own_pages()).filter(|page| self.has(page)).cloned().collect();
        setup.save_resource::<MenuState>("playhouse.Menus")?;
        let in_browser = InBrowser(cfg!(target_family = "wasm") && !setup.is_headless());
        setup.add_fact("playhouse.InBrowser", InBrowser(false), in_browser, |_, _| Ok(()))?;
        let world = setup.world_mut();
        world.insert_resource(Outline { pages, first_level: self.first_level.clone() });
        world.input_mut().bind_defaults(
            Bindings::new().action(PAUSE, [Key::Escape]).pad(PAUSE, [PadButton::Start]),
        );
        world.on(hear_of_slot);

        let (has_title, has_loading) = (self.has(&Title), self.has(&Loading));
        setup.on(Moment::LevelOpened, move |world| {
            let loading = has_loading && !world.assets().progress().is_done();
            let (paused, state) = (world.is_game_paused(), MenuState::of(world));
            (state.loading, state.was_paused) = (loading, state.was_paused.and(Some(paused)));
            hold_game(world)
        });
        setup.on(Moment::Started, move |world| {
            MenuState::of(world).start_level = world.level().to_owned();
            if let Some(first) = world.resource::<Outline>()?.first_level.clone() {
                world.check_level(&first).context("the menus' first level is missing")?;
            }
            if has_title {
                MenuState::of(world).open.push(Title);
            } else {
                world.new_game()?;
            }
            hold_game(world)
        });

        let registry = setup.service_mut::<Registry>()?;
        self.title.get_or_insert_with(|| registry.title.clone());
        let covers_game = |world: &World| {
            world.try_resource::<MenuState>().is_some_and(|it| it.loading || it.is_at_title())
        };
        registry.shows.borrow_mut().menus =
            Some((Box::new(move |ui, world| self.show(ui, world)), covers_game));
        Ok(())
    }
}

fn hear_of_slot(world: &mut World, event: &SlotEvent) -> Result {
    let state = MenuState::of(world);
    match event {
        // The game was saved with its menu open.
        SlotEvent::Loaded(_) => state.close_all(),
        SlotEvent::Saved(_) => (state.outcome, state.slot_name) = (Some(Ok(())), None),
        SlotEvent::SaveFailed { cause, .. }
        | SlotEvent::LoadFailed { cause, .. }
        | SlotEvent::DeleteFailed { cause, .. } => {
            state.outcome = Some(Err(cause.clone()));
        }
        _ => state.outcome = None,
    }
    Ok(())
}

impl Menus {
    fn show(&self, ui: &mut Ui, world: &mut World) -> Result {
        let is_done = world.assets().progress().is_done();
        MenuState::of(world).loading &= !is_done;
        let shown = self.show_pages(ui, world);
        hold_game(world).and(shown)
    }

    fn show_pages(&self, ui: &mut Ui, world: &mut World) -> Result {
        let Some(page) = world.menu().cloned() else {
            let pauses = world.hotkey(PAUSE) && !world.resource_or_default::<WentBack>().0;
            if self.has(&MenuPage::Pause) && (pauses | pages::menu_button(ui, world)) {
                world.open_menu(MenuPage::Pause)?;
            }
            return Ok(());
        };
        if MenuState::of(world).is_at_title()
            && !matches!(page, MenuPage::Title | MenuPage::Loading)
        {
            title::shade(ui);
        }
        match (self.replacement(&page), &page) {
            (Some(show), _) => show(ui, world)?,
            (_, MenuPage::Title) => title::screen(self, ui, world),
            (_, MenuPage::Loading) => title::loading(self, ui, world),
            (_, MenuPage::Pause) => pages::pause(self, ui, world),
            (_, MenuPage::Settings) => settings::page(self, ui, world),
            (_, MenuPage::Save | MenuPage::Load) => slots::page(self, &page, ui, world),
            _ => pages::own(self, &page, ui, world),
        }
        // Escape is Back as well, which the page hears in the next frame.
        let state = MenuState::of(world);
        if state.open == [MenuPage::Pause] && state.question.is_none() && world.hotkey(PAUSE) {
            world.close_menu();
        }
        pages::question(self, ui, world)
    }
}
