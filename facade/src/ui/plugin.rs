//! The interface as a plugin.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use playhouse_components::{Result, World};
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, PluginId, Setup, stages};
use playhouse_render::ScreenFrame;
use playhouse_ui::{Interface, Ui};

use super::clipboard::Clipboard;
use super::frame::{self, Remembered, Show, Shown, Shows};
use super::strings::{self, GameStrings, Strings};
use super::theme::ThemeSource;
use crate::GameExt;
use crate::draw::{DrawPlugin, DrawSetupExt, Painter, Picture};
use crate::settings::SettingsPlugin;
use crate::stages::INTERFACE;

/// Runs and draws the game's menus and HUD.
#[derive(Default)]
pub struct UiPlugin {
    pub(crate) shows: Vec<Show>,
    pub(crate) theme: Option<String>,
    /// Locales, and the paths of their files.
    pub(crate) strings: Vec<(String, String)>,
    /// The window's title.
    pub(crate) title: String,
}

/// A service, through which later plugins add their widgets.
pub(super) struct Registry {
    pub shows: Rc<RefCell<Shows>>,
    pub title: String,
}

impl Plugin for UiPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>(), PluginId::of::<SettingsPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let Self { shows, theme, strings, title } = self;
        let world = setup.world_mut();
        let (theme, interface) =
            (ThemeSource::open(world, theme.as_deref())?, Interface::new(world.fonts().clone()));
        world.insert_resource(Shown {
            interface,
            is_current: false,
            theme,
            strings: Strings::default(),
        });
        setup.save_resource::<Remembered>("playhouse.Ui")?;
        setup.on(Moment::SetupDone, |world| {
            let mut shown = world.remove_resource::<Shown>().ok_or("the interface has gone")?;
            let followed = shown.theme.follow(world, &mut shown.interface);
            world.insert_resource(shown);
            followed
        });
        setup.on(Moment::LevelClosing, frame::return_cursor);
        setup.on(Moment::Restoring, |world| {
            let state = world.try_resource::<Remembered>().map(|it| it.interface.clone());
            let shown = world.resource_mut::<Shown>()?;
            shown.is_current = false;
            Ok(shown.interface.set_state(state.unwrap_or_default())?)
        });
        if !strings.is_empty() {
            let strings = GameStrings::open(setup.world(), strings)?;
            setup.world_mut().insert_resource(strings);
            let share = FrameStage::new("strings", |world, _| strings::share(world));
            setup.add_stage(share.before(stages::ASSET_EVENTS).in_pause(InPause::Run));
            setup.on(Moment::LevelOpened, strings::share);
            setup.on(Moment::Restoring, strings::share);
        }

        let shows = Rc::new(RefCell::new(Shows { game: shows, menus: None }));
        setup.add_service(Registry { shows: shows.clone(), title });
        let listed = shows.clone();
        setup.filter_input(move |world, input| {
            if !listed.borrow().is_empty() && !world.input().is_shared() {
                frame::take_input(world, input.to_mut());
            }
        });
        let list = FrameStage::new(INTERFACE, move |world, _| match &*shows.borrow() {
            shows if shows.is_empty() || world.input().is_shared() => Ok(()),
            shows => frame::list_widgets(world, shows),
        });
        setup.add_stage(list.in_pause(InPause::Run));
        Clipboard::install(setup);
        setup.add_painter(UiPainter)
    }
}

impl fmt::Debug for UiPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UiPlugin").field("theme", &self.theme).finish_non_exhaustive()
    }
}

struct UiPainter;

impl Painter for UiPainter {
    fn screen(&mut self, picture: &Picture<'_>, screen: &mut ScreenFrame<'_>) -> Result {
        let shown = picture.world().resource::<Shown>()?;
        if shown.is_current {
            // Only the game's overlays and the inspector are higher.
            shown.interface.draw(&mut screen.canvas(i32::MAX));
        }
        Ok(())
    }
}

/// What a plugin that requires [`UiPlugin`] can add.
pub trait UiSetupExt: sealed::Sealed {
    /// Lists widgets in every frame, as the builder's [`ui`](crate::EngineBuilder::ui) does.
    ///
    /// # Errors
    /// If the game has no [`UiPlugin`], as on the kernel alone.
    fn add_ui(&mut self, show: impl Fn(&mut Ui, &mut World) -> Result + 'static) -> Result;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Setup<'_> {}
}

impl UiSetupExt for Setup<'_> {
    fn add_ui(&mut self, show: impl Fn(&mut Ui, &mut World) -> Result + 'static) -> Result {
        self.service_mut::<Registry>()?.shows.borrow_mut().game.push(Box::new(show));
        Ok(())
    }
}
