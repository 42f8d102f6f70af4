//! Asking about the level as an agent finds it.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::InWorld;
use playhouse_math::Vec3;

use super::planning::Goal;
use super::survey::with_survey;
use super::traveller::Traveller;
use super::update::with_traveller;

/// Questions about ways, on a [`World`] and on an [`Actor`](playhouse_components::Actor). Each is
/// answered for one agent, with its size and its keys, and changes no state.
pub trait NavigationExt: InWorld {
    /// The corners of the way that an agent would take to a point, from its feet on, or `None` if
    /// it cannot get there.
    ///
    /// # Errors
    /// If `agent` has no [`NavAgent`](super::NavAgent), or that has a bad number.
    fn find_path(&self, agent: Entity, to: Vec3) -> Result<Option<Vec<Vec3>>> {
        ask(self.game(), agent, |me| match me.way_to(&Goal::Point(to), &[]) {
            (Some(path), None) => Some(path.waypoints.iter().map(|it| it.position).collect()),
            _ => None,
        })
    }

    /// The nearest place within `distance` of a point where an agent could stand, whether or not
    /// it could get there.
    ///
    /// # Errors
    /// As [`find_path`](Self::find_path).
    fn nearest_walkable(&self, agent: Entity, point: Vec3, distance: f32) -> Result<Option<Vec3>> {
        ask(self.game(), agent, |me| me.query(&[]).nearest(point, distance))
    }

    /// Bakes the map for agents of this one's size now, instead of piece by piece as they walk.
    ///
    /// # Errors
    /// As [`find_path`](Self::find_path).
    fn bake_navigation(&self, agent: Entity) -> Result {
        ask(self.game(), agent, |me| me.mesh.bake())
    }
}

impl<T: InWorld> NavigationExt for T {}

fn ask<T>(world: &World, agent: Entity, question: impl FnOnce(&Traveller<'_>) -> T) -> Result<T> {
    with_survey(world, |survey, collision| {
        with_traveller(world, survey, collision, agent, question)
    })
}
