//! What any entity can ask and do under the player's rules.

use playhouse_components::{Context, Entity, Result};
use playhouse_interactables::{
    ActionSpec, ContainerSpec, Interactables, Interaction, InteractionSpec, KeypadSpec,
    MemberHandle, MemberKey, PartSpec, Refusal,
};
use playhouse_kernel::InWorld;
use serde::de::DeserializeOwned;

use super::actors::actor_name;
use super::aim::{self, UsePrompt};
use super::host::WorldHost;
use super::links::simulation;
use super::object::Interactive;
use super::{part_colliders, using};

/// Using things as any entity, such as a guard: on a [`World`](playhouse_components::World) and on
/// an [`Actor`](playhouse_components::Actor).
///
/// Locks and conditions are checked against the user's own [`Inventory`](crate::Inventory), which
/// also gets what it takes. It needs no [`Interactor`](crate::Interactor), and reach and sight play
/// no part.
pub trait UseExt: InWorld {
    /// What the user's `Interactor` would use, as of the end of the last frame: an interaction, a
    /// [`Usable`](super::Usable), an item or a body.
    fn use_prompt(&self, user: Entity) -> Option<UsePrompt> {
        aim::prompt_of(self.game(), user)
    }

    /// An interaction as the user finds it, with its refusal.
    ///
    /// # Errors
    /// If there is no such user or interaction.
    fn interaction_for(
        &self,
        user: Entity,
        interaction: impl MemberKey<InteractionSpec>,
    ) -> Result<Interaction> {
        let (world, actor) = (self.game(), actor_name(self.game(), user)?);
        let host = WorldHost::for_user(world, user);
        Ok(simulation(world).interaction_with(interaction, &actor, &host)?)
    }

    /// The interaction that opens and closes a part or its group, as the user finds it: an available
    /// one if there is any. `None` if no hand moves the part.
    ///
    /// # Errors
    /// If there is no such user or part.
    fn opener(&self, user: Entity, part: impl MemberKey<PartSpec>) -> Result<Option<Interaction>> {
        let sim = simulation(self.game());
        let part = sim.find(part)?;
        let specs = sim.object(part.object())?.interactions().iter().enumerate();
        let found = specs
            .filter(|(_, spec)| moves(sim, &spec.action, part))
            .map(|(index, _)| self.interaction_for(user, (part.object(), index)));
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(|it| !it.is_available()))
    }

    /// Whether the part has an [`opener`](Self::opener) that is available to the user.
    ///
    /// # Errors
    /// If there is no such user or part.
    fn can_open(&self, user: Entity, part: impl MemberKey<PartSpec>) -> Result<bool> {
        Ok(self.opener(user, part)?.is_some_and(|it| it.is_available()))
    }

    /// Uses an interaction now, and returns why not if it is refused. Its events are emitted before
    /// this returns.
    ///
    /// # Errors
    /// If there is no such user or interaction, or a handler fails.
    fn use_interaction(
        &mut self,
        user: Entity,
        interaction: impl MemberKey<InteractionSpec>,
    ) -> Result<Option<Refusal>> {
        let interaction = self.interaction_for(user, interaction)?;
        using::use_now(self.game_mut(), user, &interaction)
    }

    /// Takes the stack in a slot into the user's inventory, and returns why not if it is refused.
    /// A slot that has a `take` interaction is taken by using that.
    ///
    /// # Errors
    /// If there is no such user, container or slot, or a handler fails.
    fn take_item(
        &mut self,
        user: Entity,
        container: impl MemberKey<ContainerSpec>,
        slot: usize,
    ) -> Result<Option<Refusal>> {
        let sim = simulation(self.game());
        let container = sim.find(container)?;
        let id = sim.member(container)?.id.clone();
        let takes = ActionSpec::Take { container: id, slot: Some(slot) };
        let all = sim.object(container.object())?.interactions();
        match all.iter().position(|it| it.action == takes) {
            Some(index) => self.use_interaction(user, (container.object(), index)),
            None => using::take_now(self.game_mut(), user, container, slot),
        }
    }

    /// Enters a whole code at a keypad, and returns whether that was allowed and right.
    ///
    /// # Errors
    /// If there is no such user or keypad, or a handler fails.
    fn enter_code(
        &mut self,
        user: Entity,
        keypad: impl MemberKey<KeypadSpec>,
        code: &str,
    ) -> Result<bool> {
        using::enter_code(self.game_mut(), user, keypad, code)
    }

    /// One entry of the `data` that an object has in its pack, if it has that entry.
    ///
    /// # Errors
    /// If the entity is no interactive object, or the entry does not read as a `T`.
    fn object_data<T: DeserializeOwned>(&self, object: Entity, key: &str) -> Result<Option<T>> {
        let id = self.game().get::<Interactive>(object)?.id();
        let entry = simulation(self.game()).object(id)?.spec().data.get(key);
        entry.map(T::deserialize).transpose().with_context(|| format!("the data {key:?} of {id:?}"))
    }

    /// The part that a collider moves with: one of an object's solids, or a collider at or under
    /// an [`OnPart`](crate::OnPart).
    fn part_of(&self, collider: Entity) -> Option<MemberHandle<PartSpec>> {
        part_colliders::part_of(self.game(), collider)
    }

    /// The entities of the colliders that move with a part.
    ///
    /// # Errors
    /// If there is no such part.
    fn part_colliders(&self, part: impl MemberKey<PartSpec>) -> Result<Vec<Entity>> {
        part_colliders::of_part(self.game(), simulation(self.game()).find(part)?)
    }
}

impl<T: InWorld> UseExt for T {}

/// Whether an action of the part's own object moves it.
fn moves(sim: &Interactables, action: &ActionSpec, part: MemberHandle<PartSpec>) -> bool {
    let object = part.object();
    let handled = match action {
        ActionSpec::TogglePart { part } => Some(part),
        ActionSpec::OpenContainer { container } => {
            sim.member::<ContainerSpec>((object, container)).ok().and_then(|it| it.access.as_ref())
        }
        _ => None,
    };
    let handled = handled.and_then(|id| sim.member::<PartSpec>((object, id)).ok());
    handled.zip(sim.member(part).ok()).is_some_and(|(handled, part)| {
        handled.id == part.id || part.group.is_some() && handled.group == part.group
    })
}
