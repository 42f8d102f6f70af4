//! Steady movement and spin.

use crate::StatError;
use crate::check::{self, validated};
use playhouse_math::{Quat, Transform, Vec3};

validated! {
    /// Linear and angular velocity, both in the space that the object's position is in.
    ///
    /// ```
    /// # use playhouse_stats::{*, math::*};
    /// let mut coin = pos(0.0, 1.0, 0.0);
    /// Velocity::new(vec3(2.0, 0.0, 0.0)).with_angular(UP * 3.0).apply(&mut coin, 0.5)?;
    /// assert_eq!(coin.position, vec3(1.0, 1.0, 0.0));
    /// assert!((coin.rotation.angle() - 1.5).abs() < 1e-6);
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    @component("playhouse.Velocity")
    pub struct Velocity {
        /// Metres per second.
        pub linear: Vec3,
        /// The axis of spin, with a length in radians per second.
        pub angular: Vec3,
    }
}

impl Velocity {
    /// Moves at this many metres per second, without spinning.
    pub fn new(linear: Vec3) -> Self {
        Self { linear, angular: Vec3::zeros() }
    }

    /// Spins on the spot about this axis, whose length is in radians per second.
    pub fn spinning(angular: Vec3) -> Self {
        Self { linear: Vec3::zeros(), angular }
    }

    /// Sets the spin.
    #[must_use]
    pub fn with_angular(self, angular: Vec3) -> Self {
        Self { angular, ..self }
    }

    /// Moves and turns a transform by `dt` seconds of this velocity.
    pub fn apply(&self, transform: &mut Transform, dt: f32) -> Result<(), StatError> {
        self.validate()?;
        check::step(dt)?;
        let (position, turn) = (transform.position + self.linear * dt, self.angular * dt);
        check::vector("a part of the new position", position)?;
        check::vector("a part of the turn", turn)?;
        transform.position = position;
        if turn != Vec3::zeros() {
            transform.rotation = Quat::new_eps(turn, 0.0) * transform.rotation;
            transform.rotation.renormalize_fast();
        }
        Ok(())
    }

    /// Reports a vector that is not finite.
    pub fn validate(&self) -> Result<(), StatError> {
        check::vector("a part of the linear velocity", self.linear)?;
        check::vector("a part of the angular velocity", self.angular)
    }
}
