//! Local players, and which devices each owns.

use super::state::Joining;
use super::{Device, Input, PlayerId, PlayerInput};

/// Several players at one screen. Who owns what is state: it is saved, replayed and rewound, and it
/// outlasts a level. `Input` itself always answers for every device together.
impl Input {
    /// What one player is doing. One who has no device and no keys of their own does nothing.
    pub fn player(&self, player: impl Into<PlayerId>) -> PlayerInput<'_> {
        let has_own_keys = || self.bindings().list.iter().any(|binding| binding.player.is_some());
        let has_nobody = self.state.seats.is_empty() && self.state.joining.is_none();
        if has_nobody && !self.is_shared() && !has_own_keys() {
            self.warnings.give(
                "a player's input is read, but no player has a device, so nothing is pressed; call \
                 `assign` or `allow_joining` on `input_mut()` first"
                    .to_owned(),
            );
        }
        PlayerInput::new(self, Some(player.into()))
    }

    /// One player's input, or with `None` everyone's, for a component that may name a player.
    pub fn player_or_all(&self, player: Option<PlayerId>) -> PlayerInput<'_> {
        player.map_or_else(|| self.everyone(), |player| self.player(player))
    }

    /// The players who have joined or been given a device, in the order of their numbers.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.state.seats.iter().filter(|(_, seat)| seat.joined).map(|(player, _)| *player)
    }

    /// Who owns a device.
    pub fn owner(&self, device: impl Into<Device>) -> Option<PlayerId> {
        self.state.owner(device.into())
    }

    /// Gives a device to a player, who may own several, and takes it from any other.
    ///
    /// What is held on it at the time counts for its new owner once it next moves.
    pub fn assign(&mut self, player: impl Into<PlayerId>, device: impl Into<Device>) {
        self.state.assign(player.into(), device.into(), &self.bindings.in_force);
    }

    /// Takes a device from its owner, who stays in the game.
    pub fn unassign(&mut self, device: impl Into<Device>) {
        self.state.unassign(device.into(), &self.bindings.in_force);
    }

    /// Frees a player's number and devices for others to join with.
    pub fn remove_player(&mut self, player: impl Into<PlayerId>) {
        if let Some(seat) = self.state.seats.get_mut(&player.into()) {
            seat.controls.release_all();
            seat.devices.clear();
            seat.joined = false;
        }
    }

    /// Lets anyone join by pressing `action` on a device that nobody owns, up to `most` players.
    ///
    /// Each gets the lowest free number, and [`Joined`](super::PlayerEvent::Joined) is emitted. The
    /// new player does not see that press.
    pub fn allow_joining(&mut self, action: &str, most: u8) {
        self.check_bound(action);
        self.state.joining = Some(Joining { action: action.to_owned(), most });
    }

    /// Undoes [`allow_joining`](Self::allow_joining). Those who have joined stay.
    pub fn stop_joining(&mut self) {
        self.state.joining = None;
    }
}
