//! Names for buttons.

use serde::{Deserialize, Serialize};

use super::binding::{Binding, Sides};
use super::{Button, PadButton, PlayerId, Stick};

/// Which buttons drive which named actions and axes.
///
/// Each name has two halves, its keys (with the pointer's buttons) and its pad buttons. Binding one
/// half leaves the other alone, so a player who moves "jump" to another key keeps it on the pad.
///
/// Bindings are the player's settings, not the state of the game: a saved game leaves them out.
/// Store them with serde, and bring them back with [`Input::rebind`](crate::Input::rebind).
///
/// ```
/// use playhouse_kernel::{PadButton, prelude::*};
///
/// let bindings = Bindings::new()
///     .action("jump", [Key::Space])
///     .pad("jump", [PadButton::South])
///     .axis("steer", [Key::A, Key::Left], [Key::D, Key::Right]);
/// assert_eq!(bindings.buttons("jump"), [Key::Space.into()]);
/// assert_eq!(bindings.pad_buttons("jump"), [PadButton::South]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings {
    pub(super) list: Vec<Binding>,
}

impl Bindings {
    /// No bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds `name` to `buttons`. A name that is bound already keeps its place in the order.
    #[must_use]
    pub fn action(self, name: &str, buttons: impl IntoIterator<Item: Into<Button>>) -> Self {
        self.axis(name, None::<Button>, buttons)
    }

    /// Binds `name` to an axis, which `negative` pulls to -1 and `positive` to 1.
    #[must_use]
    pub fn axis(
        mut self,
        name: &str,
        negative: impl IntoIterator<Item: Into<Button>>,
        positive: impl IntoIterator<Item: Into<Button>>,
    ) -> Self {
        let negative = negative.into_iter().map(Into::into).collect();
        let positive = positive.into_iter().map(Into::into).collect();
        self.set(Binding::sorted(name.to_owned(), Sides { negative, positive }));
        self
    }

    /// Gives the action `name` these pad buttons, in place of any others.
    #[must_use]
    pub fn pad(self, name: &str, buttons: impl IntoIterator<Item = PadButton>) -> Self {
        self.pad_axis(name, [], buttons)
    }

    /// Gives the axis `name` these pad buttons, triggers or directions, in place of any others.
    #[must_use]
    pub fn pad_axis(
        mut self,
        name: &str,
        negative: impl IntoIterator<Item = PadButton>,
        positive: impl IntoIterator<Item = PadButton>,
    ) -> Self {
        let pad =
            Some(Sides { negative: Vec::from_iter(negative), positive: Vec::from_iter(positive) });
        self.set(Binding { name: name.to_owned(), player: None, keys: None, pad });
        self
    }

    /// Gives two axes to a stick, positive to the right and up.
    #[must_use]
    pub fn stick(self, x_axis: &str, y_axis: &str, stick: Stick) -> Self {
        let [left, right, down, up] = stick.directions();
        self.pad_axis(x_axis, [left], [right]).pad_axis(y_axis, [down], [up])
    }

    /// Adds bindings that `player` has in place of the common ones.
    ///
    /// Such keys are that player's whoever owns the keyboard, so several players can share it.
    #[must_use]
    pub fn for_player(mut self, player: impl Into<PlayerId>, bindings: Self) -> Self {
        let player = Some(player.into());
        bindings.list.into_iter().for_each(|binding| self.set(Binding { player, ..binding }));
        self
    }

    /// The bindings as they are for `player`: their own in place of the common ones.
    #[must_use]
    pub fn of_player(&self, player: impl Into<PlayerId>) -> Self {
        let mut merged = Self::new();
        for whose in [None, Some(player.into())] {
            let theirs = self.list.iter().filter(|binding| binding.player == whose);
            theirs.for_each(|binding| merged.set(Binding { player: None, ..binding.clone() }));
        }
        merged
    }

    /// The names, in the order first bound.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_first = |at: usize| self.list[..at].iter().all(|it| it.name != self.list[at].name);
        (0..self.list.len()).filter(move |&at| is_first(at)).map(|at| self.list[at].name.as_str())
    }

    /// Whether `name` is an action or an axis.
    pub fn contains(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    /// The keys and pointer buttons of an action, or the positive ones of an axis. None for an
    /// unknown name.
    pub fn buttons(&self, name: &str) -> &[Button] {
        self.keys_of(name, None).map_or(&[], |keys| &keys.positive)
    }

    /// The negative keys and pointer buttons of an axis.
    pub fn negative_buttons(&self, name: &str) -> &[Button] {
        self.keys_of(name, None).map_or(&[], |keys| &keys.negative)
    }

    /// The pad buttons of an action, or the positive ones of an axis.
    pub fn pad_buttons(&self, name: &str) -> &[PadButton] {
        self.pad_of(name, None).map_or(&[], |pad| &pad.positive)
    }

    /// The negative pad buttons of an axis.
    pub fn negative_pad_buttons(&self, name: &str) -> &[PadButton] {
        self.pad_of(name, None).map_or(&[], |pad| &pad.negative)
    }

    /// The common binding of this name, and each player's own.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = &Binding> {
        self.list.iter().filter(move |binding| binding.name == name)
    }

    pub(super) fn get(&self, name: &str, player: Option<PlayerId>) -> Option<&Binding> {
        self.named(name).find(|binding| binding.player == player)
    }

    /// The player's own keys for `name`, or else the common ones.
    pub(super) fn keys_of(&self, name: &str, player: Option<PlayerId>) -> Option<&Sides<Button>> {
        [player, None].into_iter().find_map(|whose| self.get(name, whose)?.keys.as_ref())
    }

    /// The player's own pad buttons for `name`, or else the common ones.
    pub(super) fn pad_of(&self, name: &str, player: Option<PlayerId>) -> Option<&Sides<PadButton>> {
        [player, None].into_iter().find_map(|whose| self.get(name, whose)?.pad.as_ref())
    }

    fn entry(&mut self, like: &Binding) -> &mut Binding {
        let (name, player) = (&like.name, like.player);
        let at = self.list.iter().position(|old| old.name == *name && old.player == player);
        let at = at.unwrap_or_else(|| {
            self.list.push(Binding { name: name.clone(), player, keys: None, pad: None });
            self.list.len() - 1
        });
        &mut self.list[at]
    }

    /// Replaces the halves that `binding` has.
    pub(super) fn set(&mut self, binding: Binding) {
        let old = self.entry(&binding);
        old.keys = binding.keys.or(old.keys.take());
        old.pad = binding.pad.or(old.pad.take());
    }

    /// Takes from `binding` the halves that are missing here.
    pub(super) fn fill(&mut self, binding: &Binding) -> &Binding {
        let old = self.entry(binding);
        old.keys = old.keys.take().or_else(|| binding.keys.clone());
        old.pad = old.pad.take().or_else(|| binding.pad.clone());
        old
    }
}

/// The game's bindings, what the player has changed, and the two together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layers {
    pub(super) defaults: Bindings,
    pub(super) rebound: Bindings,
    pub(super) in_force: Bindings,
}

impl Layers {
    pub(crate) fn new(bindings: Bindings) -> Self {
        Self { defaults: bindings.clone(), rebound: Bindings::new(), in_force: bindings }
    }

    pub(super) fn add_defaults(&mut self, bindings: &Bindings) {
        for binding in &bindings.list {
            // A game binds a name to nothing to turn it off, and that goes for the pad too.
            let old = self.defaults.get(&binding.name, binding.player);
            if !old.is_some_and(Binding::is_empty) {
                self.in_force.fill(self.defaults.fill(binding));
            }
        }
    }

    pub(super) fn rebind(&mut self, binding: Binding) {
        self.rebound.set(binding.clone());
        self.in_force.set(binding);
    }

    /// Gains the names that `other` has bound, as after a replay in which the game added some.
    pub(super) fn add_names_of(&mut self, other: &Self) {
        let mut new = other.in_force.clone();
        new.list.retain(|binding| self.defaults.get(&binding.name, binding.player).is_none());
        self.add_defaults(&new);
    }
}
