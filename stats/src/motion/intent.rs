//! What a player or an AI wants to do.

use crate::check::{self, validated};
use crate::{MoveSpeed, StatError, WeaponTrigger};
use playhouse_math::Vec3;

validated! {
    /// What a character wants to do. Keys, a pad or an AI write it; movement and weapons read it.
    ///
    /// ```
    /// # use playhouse_stats::{*, math::*};
    /// let mut intent = Intent::new();
    /// intent.movement = vec3(3.0, 0.0, 4.0); // only its direction counts beyond a length of 1
    /// let moved = intent.displacement(&MoveSpeed::new(10.0), 0.5)?;
    /// assert_eq!(moved, vec3(3.0, 0.0, 4.0));
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    @component("playhouse.Intent")
    pub struct Intent {
        /// Where to go. A length of 1 or more is full speed, so diagonals are no faster.
        pub movement: Vec3,
        /// The direction to shoot in, of any length. Zero leaves it to the way the shooter faces.
        pub aim: Vec3,
        /// Whether the trigger is held.
        pub shoot: bool,
        /// A request to reload, cleared by whatever serves it.
        pub reload: bool,
        /// A request to swap weapons, cleared by whatever serves it.
        pub swap: bool,
    }
}

impl Intent {
    /// Standing still, doing nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where to go.
    #[must_use]
    pub fn moving(self, movement: Vec3) -> Self {
        Self { movement, ..self }
    }

    /// Aims this way and holds the trigger.
    #[must_use]
    pub fn shooting(self, aim: Vec3) -> Self {
        Self { aim, shoot: true, ..self }
    }

    /// The state of the trigger.
    pub fn trigger(&self) -> WeaponTrigger {
        if self.shoot { WeaponTrigger::Held } else { WeaponTrigger::Released }
    }

    /// The aim as a unit vector, or `None` if it is zero or refused.
    pub fn aim_direction(&self) -> Option<Vec3> {
        check::vector("the aim", self.aim).ok().and_then(|()| check::direction(self.aim))
    }

    /// How far it moves in the next `dt` seconds, in metres. Call it before the speed's `update`.
    pub fn displacement(&self, speed: &MoveSpeed, dt: f32) -> Result<Vec3, StatError> {
        self.validate()?;
        Ok(self.movement / self.movement.norm().max(1.0) * speed.distance(dt)?)
    }

    /// Reports a vector that is not finite.
    pub fn validate(&self) -> Result<(), StatError> {
        check::vector("a part of the intended movement", self.movement)?;
        check::vector("a part of the aim", self.aim)
    }
}
