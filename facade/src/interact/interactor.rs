//! The component of whoever looks at things and uses them.

use playhouse_components::{Actor, EndReason, Hooks, Result};
use playhouse_interactables::{Interactables, Interaction, KeypadSpec, MemberHandle};
use playhouse_kernel::{PadButton, PlayerId};
use serde::{Deserialize, Serialize};

use super::brush::Brush;
use super::offer::Offer;
use super::seating::{self, Seated};
use super::typing::Typing;
use crate::{Bindings, Button, Component, GameExt, Key, PointerButton};

pub(super) const DEFAULT_ACTION: &str = "use";

/// Seconds that a message stays, and that each of its letters adds.
const MESSAGE_SECONDS: (f32, f32) = (2.0, 0.05);

/// Lets its entity use what it looks at, through the first
/// [`Camera`](playhouse_render::Camera) on it or its attachments, or else along its own forward
/// axis. Solid colliders block the view.
///
/// It draws a crosshair, the prompt, messages and its [`Inventory`](crate::Inventory). On a seat,
/// its entity is held so that the camera is at the seat's eye, and its `Character` is disabled.
///
/// Of several, the player's has the action `use` and the screen: the one that the view looks
/// through, or else the one named `player`. Another acts on [`use_target`](Self::use_target), or on
/// an [`action`](Self::action) or a local [`player`](Self::player()) of its own. What comes of using
/// something is told only to its user.
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.Interactor")]
#[serde(default, rename(serialize = "Interactor+~surface_target+offer+player+typing"))]
#[non_exhaustive]
pub struct Interactor {
    /// Its name in the simulation and its events. Default: `player`.
    #[component(skip)]
    pub actor: String,
    /// The input action that uses the target. Default: `use`, on E, the primary button and a pad's
    /// west button unless the game binds it.
    #[component(skip)]
    pub action: String,
    /// How far it reaches, in metres. Default: 1.8.
    pub reach: f32,
    /// How far from its line of sight it reaches, in radians. Default: 0.45.
    pub cone: f32,
    /// Whether the engine draws its crosshair, prompt, message and inventory. Default: true.
    pub hud: bool,
    #[component(skip)]
    pub(super) target: Option<Interaction>,
    /// Failing a `target`, what it would use because its gaze hits that thing's surface. It is
    /// saved but kept out of the state hash, so that a replay parts only where such a target is used.
    #[component(skip)]
    #[serde(rename = "~surface_target", skip_serializing_if = "Option::is_none")]
    pub(super) surface_target: Option<Interaction>,
    /// The text, and its seconds left.
    #[component(skip)]
    message: Option<(String, f32)>,
    #[component(skip)]
    pub(super) requested: bool,
    #[component(skip)]
    pub(super) seated: Option<Seated>,
    /// What it would use in place of any interaction.
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) offer: Option<Offer>,
    /// The local player whose devices it reads. Default: anyone's.
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) typing: Option<Typing>,
}

impl Default for Interactor {
    fn default() -> Self {
        Self::new(Interactables::PLAYER)
    }
}

impl Interactor {
    /// One that acts under this name.
    pub fn new(actor: impl Into<String>) -> Self {
        Self {
            actor: actor.into(),
            action: DEFAULT_ACTION.to_owned(),
            reach: 1.8,
            cone: 0.45,
            hud: true,
            target: None,
            surface_target: None,
            message: None,
            requested: false,
            seated: None,
            offer: None,
            player: None,
            typing: None,
        }
    }

    /// One that the game drives with [`use_target`](Self::use_target), such as a guard's. It never
    /// reads input or draws, even when it is the only one.
    pub fn scripted(actor: impl Into<String>) -> Self {
        Self::new(actor).action("").without_hud()
    }

    /// Sets the input action. With an empty one, only [`use_target`](Self::use_target) acts.
    #[must_use]
    pub fn action(self, action: impl Into<String>) -> Self {
        Self { action: action.into(), ..self }
    }

    /// Gives it to one local player. If it still has the name `player`, any but player 0's is
    /// renamed: player 1's is `player_1`.
    #[must_use]
    pub fn player(self, player: impl Into<PlayerId>) -> Self {
        let player = player.into();
        let is_renamed = self.actor == Interactables::PLAYER && player.0 != 0;
        let actor = if is_renamed { format!("{}_{}", self.actor, player.0) } else { self.actor };
        Self { actor, player: Some(player), ..self }
    }

    /// Sets how far it reaches, in metres.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets how far from its line of sight it reaches, in radians.
    #[must_use]
    pub fn cone(self, cone: f32) -> Self {
        Self { cone, ..self }
    }

    /// Leaves the screen to the game.
    #[must_use]
    pub fn without_hud(self) -> Self {
        Self { hud: false, ..self }
    }

    /// What it would use, as of the end of the last frame. That is the best interaction within its
    /// cone, or else getting up from its seat, or else the part or object whose surface its gaze
    /// hits. A locked object is a target too, with its refusal.
    ///
    /// It is `None` while a `Usable`, an item or a body is the better target:
    /// [`use_prompt`](super::UseExt::use_prompt) tells of those too.
    pub fn target(&self) -> Option<&Interaction> {
        self.target.as_ref().or(self.surface_target.as_ref())
    }

    /// The latest message, such as "No power", for a few seconds.
    pub fn message(&self) -> Option<&str> {
        self.message.as_ref().map(|(text, _)| text.as_str())
    }

    /// Shows a message of the game's own.
    pub fn say(&mut self, text: impl Into<String>) {
        let text = text.into();
        let seconds = MESSAGE_SECONDS.0 + MESSAGE_SECONDS.1 * text.chars().count() as f32;
        self.message = Some((text, seconds));
    }

    /// Uses the target in the simulation's next step, as pressing the action does.
    pub fn use_target(&mut self) {
        self.requested = true;
    }

    /// Whether it is sitting or lying down.
    pub fn is_seated(&self) -> bool {
        self.seated.is_some()
    }

    /// The keypad that it has open on the screen. It neither walks nor uses things meanwhile.
    pub fn keypad(&self) -> Option<MemberHandle<KeypadSpec>> {
        self.typing.map(|typing| typing.keypad)
    }

    pub(super) fn age_message(&mut self, dt: f32) {
        let aged = self.message.take().map(|(text, left)| (text, left - dt));
        self.message = aged.filter(|&(_, left)| left > 0.0);
    }

    fn bind(&self, me: &mut Actor) {
        if self.action == DEFAULT_ACTION {
            let buttons: [Button; 2] = [Key::E.into(), PointerButton::Primary.into()];
            let keys = Bindings::new().action(DEFAULT_ACTION, buttons);
            me.input_mut().bind_defaults(keys.pad(DEFAULT_ACTION, [PadButton::West]));
        }
    }
}

impl Hooks for Interactor {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if !(self.reach > 0.0 && self.cone > 0.0 && (self.reach + self.cone).is_finite()) {
            let (reach, cone) = (self.reach, self.cone);
            return Err(
                format!("its reach is {reach} and its cone {cone}; use numbers above 0").into()
            );
        }
        self.bind(me);
        if !me.has::<Brush>() {
            me.insert(Brush::default())?;
        }
        Ok(())
    }

    fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        let entity = me.id();
        self.typing.take().map_or(Ok(()), |typing| typing.end(me.world_mut(), entity))?;
        let leave = |was| seating::leave(me.world_mut(), entity, &self.actor, was);
        self.seated.take().map_or(Ok(()), leave)
    }

    fn inspect(&self) -> Option<String> {
        let target = self.target().map_or("nothing", |target| &target.id);
        Some(format!("{}, looking at {target}", self.actor))
    }
}

impl playhouse_components::Restored for Interactor {
    fn restored(&mut self, me: &mut Actor) -> Result {
        self.bind(me);
        Ok(())
    }
}
