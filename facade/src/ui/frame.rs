//! The interface's part in a frame: it takes its input first, and lists its widgets last.

use playhouse_components::{Error, Result, World};
use playhouse_kernel::{Failures, PluginExt};
use playhouse_math::{Vec2, vec2};
use playhouse_ui::{Interface, Ui, UiOutput, UiState};
use serde::{Deserialize, Serialize};

use super::clipboard::Copied;
use super::events::{Devices, Sorted};
use super::sounds;
use super::strings::Strings;
use super::theme::ThemeSource;
use crate::input::WentBack;
use crate::settings::SettingsExt;
use crate::{GameExt, InputEvent, Key, controls};

/// The least room that widgets have at a scale of 1, whatever the size of the field.
const ROOM: Vec2 = vec2(800.0, 540.0);

pub(super) type Show = Box<dyn Fn(&mut Ui, &mut World) -> Result>;

/// Whether a menu fills the screen, so that the game's own widgets are not listed.
type CoversGame = fn(&World) -> bool;

/// The functions that list widgets.
#[derive(Default)]
pub(super) struct Shows {
    pub game: Vec<Show>,
    /// It goes in front of the game's.
    pub menus: Option<(Show, CoversGame)>,
}

impl Shows {
    pub fn is_empty(&self) -> bool {
        self.game.is_empty() && self.menus.is_none()
    }
}

/// The interface's saved state.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Remembered {
    pub interface: UiState,
    pub devices: Devices,
    /// Whether a menu has freed a cursor that the game had captured.
    owes_capture: bool,
    /// Whether the input method was turned on for a text field.
    typing: bool,
}

/// What the interface has taken from this frame's input.
#[derive(Debug, Default)]
pub(super) struct Taken {
    pub sorted: Sorted,
    /// Escape both opens a menu and frees the cursor, so this is noted before the game runs.
    was_captured: bool,
    /// Whether a controller held the cursor then, or would have but for a menu.
    was_held: bool,
}

/// The widgets of the latest frame, and what they were made with. It is no part of the state.
pub(crate) struct Shown {
    pub interface: Interface,
    /// False until a frame has run on the present state.
    pub is_current: bool,
    pub(super) theme: ThemeSource,
    pub(super) strings: Strings,
}

pub(super) fn take_input(world: &mut World, input: &mut Vec<InputEvent>) {
    let (dt, was_captured) = (world.time().unscaled_dt(), world.input().is_cursor_captured());
    let Remembered { interface, devices, .. } = world.resource_or_default::<Remembered>();
    let sorted = devices.sort(interface, input, dt, was_captured);
    let went_back = interface.can_go_back() && sorted.withheld.contains(&Key::Escape.into());
    world.insert_resource(WentBack(went_back));
    world.insert_resource(Taken { sorted, was_captured, was_held: controls::hold_cursor(world) });
}

/// The events that would let go of the keys and the finger that the interface has kept from the game.
#[cfg(feature = "window")]
pub(crate) fn releases(world: &World) -> impl Iterator<Item = InputEvent> {
    world.try_resource::<Remembered>().into_iter().flat_map(|it| it.devices.releases())
}

/// Gives a closing level back the cursor that a menu took, so that the change of level alone decides
/// whether it is owed afterwards.
pub(super) fn return_cursor(world: &mut World) -> Result {
    if world.resource_mut::<Remembered>().is_ok_and(|it| std::mem::take(&mut it.owes_capture)) {
        world.input_mut().capture_cursor();
    }
    world.resource_or_default::<Taken>().was_captured = false;
    Ok(())
}

pub(super) fn list_widgets(world: &mut World, shows: &Shows) -> Result {
    let mut shown =
        world.remove_resource::<Shown>().ok_or("the interface is already being listed")?;
    let listed = Error::catch(|| shown.list(world, shows));
    world.insert_resource(shown);
    listed
}

impl Shown {
    fn list(&mut self, world: &mut World, shows: &Shows) -> Result {
        let (mut failures, interface) = (Failures::default(), &mut self.interface);
        failures.note(self.theme.follow(world, interface));
        self.strings.follow(world, interface);
        let size = world.view().size();
        let scale = size.component_div(&ROOM).min() * world.settings().interface_scale;
        interface.set_scale(scale.clamp(0.25, 8.0))?;
        interface.set_state(world.resource_or_default::<Remembered>().interface.clone())?;

        let events = std::mem::take(&mut world.resource_or_default::<Taken>().sorted.events);
        let output = interface.frame(size, world.time().unscaled_dt(), &events, |ui| {
            let is_covered = shows.menus.as_ref().is_some_and(|(_, covers)| covers(world));
            let game = shows.game.iter().filter(|_| !is_covered);
            for show in game.chain(shows.menus.as_ref().map(|menus| &menus.0)) {
                failures.note(Error::catch(|| show(ui, world)));
                failures.note(ui.take_failures());
            }
        })?;
        self.is_current = true;
        world.resource_or_default::<Remembered>().interface.clone_from(interface.state());
        interface.warnings().for_each(|warning| world.warn_once(warning));
        failures.note(sounds::play(world, interface.theme(), &output.sounds));
        serve(world, output);
        failures.finish()
    }
}

/// Frees and restores the cursor, turns the input method on and off, and fills the clipboard.
fn serve(world: &mut World, output: UiOutput) {
    world.insert_resource(WentBack(false));
    let Taken { was_captured, was_held, .. } = std::mem::take(world.resource_or_default());
    // Nothing is owed to a controller that has ended.
    let is_wanted = !was_held || controls::hold_cursor(world);
    let captured = was_captured && is_wanted || world.input().is_cursor_captured();
    let state = world.resource_or_default::<Remembered>();
    let owed = state.owes_capture && is_wanted;
    state.owes_capture = output.wants_cursor && (owed || captured);
    let was_typing = std::mem::replace(&mut state.typing, output.typing_at.is_some());

    let input = world.input_mut();
    if output.wants_cursor {
        input.release_cursor();
    } else if owed {
        input.capture_cursor();
    }
    match output.typing_at {
        Some(field) => input.start_text_input(field),
        None if was_typing => input.stop_text_input(),
        None => {}
    }
    if let Some(text) = output.copied {
        world.cue(Copied(text));
    }
}
