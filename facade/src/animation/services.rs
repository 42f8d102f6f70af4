//! Reaching an object's model from its hooks.

use playhouse_components::{Actor, Result};
use playhouse_kernel::InWorld;
use playhouse_render::ModelInstance;

use super::model_with;

/// Finds the model of an [`Actor`]: on its object, or else on the first attachment or child that
/// has one and is not [`OnBone`](super::OnBone).
pub trait ActorAnimationExt: InWorld {
    /// The model, to choose its clips or pose it.
    ///
    /// # Errors
    /// If the object has none.
    fn model_mut(&mut self) -> Result<&mut ModelInstance>;

    /// What holds the model, to move or tween that apart from the object.
    ///
    /// # Errors
    /// If the object has no model.
    fn model_actor(&mut self) -> Result<Actor<'_>>;
}

impl ActorAnimationExt for Actor<'_> {
    fn model_mut(&mut self) -> Result<&mut ModelInstance> {
        let holder = model_with(self.world(), self.id(), std::iter::empty())?;
        self.world_mut().get_mut(holder)
    }

    fn model_actor(&mut self) -> Result<Actor<'_>> {
        let holder = model_with(self.world(), self.id(), std::iter::empty())?;
        self.world_mut().actor(holder)
    }
}
