//! Names for buttons.

use serde::{Deserialize, Serialize};

use super::Button;

/// Which buttons drive which named actions and axes.
///
/// Bindings are the player's settings, not the state of the game: a saved game leaves them out.
/// Store them with serde, and bring them back with [`Input::rebind`](crate::Input::rebind).
///
/// ```
/// use playhouse_kernel::prelude::*;
///
/// let bindings = Bindings::new()
///     .action("jump", [Key::Space])
///     .axis("steer", [Key::A, Key::Left], [Key::D, Key::Right]);
/// assert_eq!(bindings.buttons("jump"), [Key::Space.into()]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings {
    pub(super) list: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Binding {
    pub name: String,
    #[serde(default)]
    pub buttons: Vec<Button>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub negative: Vec<Button>,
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
        self.set(Binding {
            name: name.to_owned(),
            buttons: positive.into_iter().map(Into::into).collect(),
            negative: negative.into_iter().map(Into::into).collect(),
        });
        self
    }

    /// The names, in the order first bound.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|binding| binding.name.as_str())
    }

    /// Whether `name` is an action or an axis.
    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The buttons of an action, or the positive ones of an axis. None for an unknown name.
    pub fn buttons(&self, name: &str) -> &[Button] {
        self.get(name).map_or(&[], |binding| &binding.buttons)
    }

    /// The negative buttons of an axis.
    pub fn negative_buttons(&self, name: &str) -> &[Button] {
        self.get(name).map_or(&[], |binding| &binding.negative)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Binding> {
        self.list.iter().find(|binding| binding.name == name)
    }

    pub(super) fn set(&mut self, binding: Binding) {
        match self.list.iter_mut().find(|old| old.name == binding.name) {
            Some(old) => *old = binding,
            None => self.list.push(binding),
        }
    }
}
