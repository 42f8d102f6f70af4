//! What a game can change about the standard menus.

use std::fmt;

use playhouse_components::{Result, World};
use playhouse_ui::Ui;

use super::state::MenuPage;
use crate::ui::frame::Show;

/// A title screen, a pause menu, settings, save slots and a loading screen, as a plugin.
///
/// ```
/// use playhouse::{prelude::*, ui::*};
///
/// let menus = Menus::standard().without(MenuPage::Save).page("Credits", |ui, _| {
///     ui.label("Made in a weekend");
///     Ok(())
/// });
/// let mut engine = Engine::builder().plugin(menus).level("hall", |_| Ok(())).headless()?;
/// engine.click("Credits")?;
/// assert!(engine.shows("Made in a weekend"));
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Menus {
    pub(super) title: Option<String>,
    pub(super) first_level: Option<String>,
    pub(super) actions: Option<Vec<String>>,
    dropped: Vec<MenuPage>,
    added: Vec<(MenuPage, Show)>,
    replaced: Vec<(MenuPage, Show)>,
}

impl Menus {
    /// Every page. The action `pause` opens the pause menu: Escape or Start, unless the game binds it.
    pub fn standard() -> Self {
        let (dropped, added, replaced) = Default::default();
        Self { title: None, first_level: None, actions: None, dropped, added, replaced }
    }

    /// The words on the title screen, or their key in the strings. Default: the window's title.
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..self }
    }

    /// The level that a new game opens. The one that the engine starts in is then only the title's
    /// backdrop, and runs behind it. By default that one is played, and stands still until then.
    pub fn first_level(self, level: &str) -> Self {
        Self { first_level: Some(level.to_owned()), ..self }
    }

    /// The actions and axes that the player can rebind, in order. Default: all that are bound.
    pub fn actions<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { actions: Some(names.into_iter().map(str::to_owned).collect()), ..self }
    }

    /// Leaves out a page, and whatever leads to it. With no `Question`, nothing is asked first.
    pub fn without(mut self, page: MenuPage) -> Self {
        self.dropped.push(page);
        self
    }

    /// Adds widgets to a page, after its own and before the button that leaves it.
    pub fn extend(
        mut self,
        page: MenuPage,
        show: impl Fn(&mut Ui, &mut World) -> Result + 'static,
    ) -> Self {
        self.added.push((page, Box::new(show)));
        self
    }

    /// Shows the game's own widgets in place of a page. [`MenuExt`](super::MenuExt) leads on from it.
    pub fn replace(
        mut self,
        page: MenuPage,
        show: impl Fn(&mut Ui, &mut World) -> Result + 'static,
    ) -> Self {
        self.replaced.push((page, Box::new(show)));
        self
    }

    /// Adds a page, with a button of this name on the title screen and in the pause menu.
    pub fn page(self, name: &str, show: impl Fn(&mut Ui, &mut World) -> Result + 'static) -> Self {
        self.extend(MenuPage::Own(name.to_owned()), show)
    }

    pub(super) fn has(&self, page: &MenuPage) -> bool {
        let is_there = match page {
            MenuPage::Own(_) => self.added.iter().chain(&self.replaced).any(|it| it.0 == *page),
            // There is nothing to load in a game that cannot save.
            MenuPage::Load => self.has(&MenuPage::Save),
            MenuPage::Sound => cfg!(feature = "audio"),
            MenuPage::Settings => MenuPage::TABS.iter().any(|tab| self.has(tab)),
            _ => true,
        };
        is_there && !self.dropped.contains(page)
    }

    /// The game's own pages, in order.
    pub(super) fn own_pages(&self) -> impl Iterator<Item = &MenuPage> {
        let pages = self.added.iter().map(|it| &it.0);
        let firsts = pages
            .clone()
            .enumerate()
            .filter(move |&(at, page)| !pages.clone().take(at).any(|it| it == page));
        firsts.map(|it| it.1).filter(|page| matches!(page, MenuPage::Own(_)))
    }

    /// Shows what the game has added to a page.
    pub(super) fn additions(&self, page: &MenuPage, ui: &mut Ui, world: &mut World) -> Result {
        self.added.iter().filter(|it| it.0 == *page).try_for_each(|(_, show)| show(ui, world))
    }

    pub(super) fn replacement(&self, page: &MenuPage) -> Option<&Show> {
        self.replaced.iter().rfind(|it| it.0 == *page).map(|it| &it.1)
    }
}

impl fmt::Debug for Menus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Menus")
            .field("title", &self.title)
            .field("without", &self.dropped)
            .finish_non_exhaustive()
    }
}
