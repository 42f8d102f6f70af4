//! Which menu is open, and the ways from one to another.

use playhouse_components::{Context, Result, World};
use playhouse_kernel::InWorld;
use serde::{Deserialize, Serialize};

use crate::GameExt;
use crate::settings::SettingsExt;

/// A page of the [standard menus](super::Menus).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MenuPage {
    /// The title screen.
    Title,
    /// The pause menu.
    Pause,
    /// The settings, with the next four as its tabs.
    Settings,
    /// The language and the interface's size. A game's own options fit here.
    General,
    /// The window and the picture's quality.
    Video,
    /// Volumes.
    Sound,
    /// Rebinding.
    Controls,
    /// The save slots, to write one.
    Save,
    /// The save slots, to read one.
    Load,
    /// What shows while a level's background loads are under way.
    Loading,
    /// What is asked before anything is lost.
    Question,
    /// One that the game has added.
    Own(String),
}

impl MenuPage {
    pub(super) const TABS: [Self; 4] = [Self::Video, Self::Sound, Self::Controls, Self::General];

    /// The key of its title, and of the button that leads to it.
    pub(super) fn key(&self) -> &str {
        match self {
            Self::Title => "menu.to_title",
            Self::Pause => "menu.paused",
            Self::Settings => "menu.settings",
            Self::General => "menu.general",
            Self::Video => "menu.video",
            Self::Sound => "menu.sound",
            Self::Controls => "menu.controls",
            Self::Save => "menu.save",
            Self::Load => "menu.load",
            Self::Loading => "menu.loading",
            Self::Question => "menu.question",
            Self::Own(name) => name,
        }
    }
}

/// Emitted on the world by the standard menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuEvent {
    /// A new game is about to start: the time to reset what outlasts a level.
    NewGame,
}

/// Something that loses what cannot be got back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::ui) enum Deed {
    Quit,
    ToTitle,
    Load(String),
    Overwrite(String),
    Delete(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::ui) struct MenuState {
    /// From the first that was opened to the one that shows.
    pub open: Vec<MenuPage>,
    /// The one that was last left, whose button takes the focus.
    pub left: Option<MenuPage>,
    pub tab: Option<MenuPage>,
    pub question: Option<Deed>,
    pub slot_name: Option<String>,
    /// How the last save or load went: `Ok`, or its cause.
    pub outcome: Option<std::result::Result<(), String>>,
    pub binds_pad: Option<bool>,
    pub loading: bool,
    /// While the menus hold the game still: whether it was paused before.
    pub was_paused: Option<bool>,
    /// The level that the engine started in.
    pub start_level: String,
    /// Whether that level is no longer as it started.
    pub has_played: bool,
}

/// What the hooks know of the game's [`Menus`](super::Menus).
pub(in crate::ui) struct Outline {
    pub pages: Vec<MenuPage>,
    pub first_level: Option<String>,
}

/// A fact: whether the game is on a page. The menus differ there, and must not in its replay.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct InBrowser(pub bool);

pub(super) fn is_in_browser(world: &World) -> bool {
    world.try_resource() == Some(&InBrowser(true))
}

impl MenuState {
    pub fn of(world: &mut World) -> &mut Self {
        world.resource_or_default()
    }

    pub fn is_at_title(&self) -> bool {
        self.open.first() == Some(&MenuPage::Title)
    }

    pub fn close_all(&mut self) {
        (self.open, self.left, self.question) = (Vec::new(), None, None);
    }
}

/// Pauses the game while a menu is up, and lets it go on as it was afterwards.
pub(super) fn hold_game(world: &mut World) -> Result {
    if world.input().is_shared() {
        return Ok(());
    }
    let has_backdrop = world.resource::<Outline>()?.first_level.is_some();
    let (paused, state) = (world.is_game_paused(), MenuState::of(world));
    if state.loading || !(state.open.is_empty() || state.is_at_title() && has_backdrop) {
        state.was_paused.get_or_insert(paused);
        world.set_game_paused(true);
    } else if let Some(was_paused) = state.was_paused.take() {
        world.set_game_paused(was_paused);
    }
    Ok(())
}

impl Deed {
    pub fn carry_out(self, world: &mut World) -> Result {
        match self {
            Self::Quit => world.quit(),
            Self::ToTitle => world.open_menu(MenuPage::Title)?,
            Self::Load(name) => world.load_slot(&name),
            Self::Overwrite(name) => world.save_slot(&name),
            Self::Delete(name) => world.delete_slot(&name),
        }
        Ok(())
    }
}

const NO_MENUS: &str = "the game has no menus; add `.plugin(Menus::standard())`";

/// The [standard menus](super::Menus), on a [`World`] and on an
/// [`Actor`](playhouse_components::Actor).
pub trait MenuExt: InWorld {
    /// The page that shows, if any does.
    fn menu(&self) -> Option<&MenuPage> {
        let state = self.game().try_resource::<MenuState>()?;
        if state.loading { Some(&MenuPage::Loading) } else { state.open.last() }
    }

    /// Opens a page over any that is open. `Title` ends the game instead, and `Loading` shows until
    /// the background loads are done.
    ///
    /// # Errors
    /// If the menus lack that page, or it is `Question`.
    fn open_menu(&mut self, page: MenuPage) -> Result {
        let world = self.game_mut();
        let Outline { pages, first_level } = world.try_resource().context(NO_MENUS)?;
        if !pages.contains(&page) {
            return Err(format!("cannot open the menu {page:?}; there are {pages:?}").into());
        }
        let (has_backdrop, state) = (first_level.is_some(), MenuState::of(world));
        (state.left, state.outcome, state.slot_name) = (None, None, None);
        let is_tab = MenuPage::TABS.contains(&page);
        state.tab = is_tab.then(|| page.clone()).or(state.tab.take());
        let page = if is_tab { MenuPage::Settings } else { page };
        match page {
            MenuPage::Loading => state.loading = true,
            MenuPage::Title => {
                state.close_all();
                state.open.push(page);
                if has_backdrop {
                    let backdrop = state.start_level.clone();
                    world.open_level(&backdrop)?;
                }
            }
            _ => {
                state
                    .open
                    .truncate(state.open.iter().position(|it| *it == page).unwrap_or(usize::MAX));
                state.open.push(page);
            }
        }
        Ok(())
    }

    /// Goes back from the page that shows. The title screen stays.
    fn close_menu(&mut self) {
        if let Ok(state) = self.game_mut().resource_mut::<MenuState>() {
            state.left = state.open.pop_if(|page| *page != MenuPage::Title);
        }
    }

    /// Closes the menus, emits [`MenuEvent::NewGame`], and opens the first level afresh.
    ///
    /// # Errors
    /// If the game has no menus, or a handler fails.
    fn new_game(&mut self) -> Result {
        let world = self.game_mut();
        let first = world.try_resource::<Outline>().context(NO_MENUS)?.first_level.clone();
        let state = MenuState::of(world);
        state.close_all();
        let again =
            std::mem::replace(&mut state.has_played, true).then(|| state.start_level.clone());
        world.emit(MenuEvent::NewGame)?;
        first.or(again).map_or(Ok(()), |level| world.open_level(&level))
    }
}

impl<T: InWorld> MenuExt for T {}
