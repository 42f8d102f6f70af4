//! An interactor's target, in words.

use playhouse_components::{Entity, World};
use playhouse_interactables::{Interaction, Refusal};
use playhouse_math::Vec3;

use crate::interact::host::is_locked_for;
use crate::interact::interactor::Interactor;
use crate::interact::links::{entity_of, simulation};
use crate::interact::object::Interactive;
use crate::interact::offer::{Offer, OfferKind};
use crate::interact::usable::Usable;
use crate::interact::{carry, items};

/// What an [`Interactor`] would use, worded in the present locale: all that a HUD needs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UsePrompt {
    /// The entity that offers it.
    pub object: Entity,
    /// Such as "Open the fridge" or "Pick up the crate".
    pub label: String,
    /// Why it would be refused, such as "Locked" or "Too heavy".
    pub refusal: Option<String>,
    /// Where it is in the world.
    pub position: Vec3,
}

pub(in crate::interact) fn prompt_of(world: &World, user: Entity) -> Option<UsePrompt> {
    let me = world.try_get::<Interactor>(user)?;
    match (me.target(), me.offer) {
        (Some(target), _) => of_interaction(world, target),
        (None, Some(offer)) => Some(UsePrompt {
            object: offer.object,
            label: label_of(world, user, offer)?,
            refusal: refusal_of(world, user, offer),
            position: offer.position,
        }),
        (None, None) => None,
    }
}

fn of_interaction(world: &World, it: &Interaction) -> Option<UsePrompt> {
    Some(UsePrompt {
        object: entity_of(world, it.handle.object())?,
        label: it.label.clone(),
        refusal: it.refusal.map(|refusal| simulation(world).text(refusal.key()).to_owned()),
        position: it.position,
    })
}

fn label_of(world: &World, user: Entity, offer: Offer) -> Option<String> {
    let sim = simulation(world);
    let (key, named) = match offer.kind {
        OfferKind::Use => {
            return Some(sim.text(&world.try_get::<Usable>(offer.object)?.label).to_owned());
        }
        OfferKind::Collect => ("prompt.take", offer.object),
        OfferKind::PickUp => ("prompt.pick_up", offer.object),
        OfferKind::Put(_) => ("prompt.put", carry::held(world, user)?),
    };
    let name = (carry::name_of(world, named).map(|name| sim.text(name).to_owned()))
        .or_else(|| Some(sim.item_text(&world.try_get::<items::LooseItem>(named)?.stack.item)))
        .or_else(|| Some(sim.type_text(&world.try_get::<Interactive>(named)?.type_name)));
    Some(sim.text_with(key, &[("name", name.as_deref().unwrap_or(sim.text("something")))]))
}

/// The text of why an offer would be refused.
pub(in crate::interact) fn refusal_of(world: &World, user: Entity, offer: Offer) -> Option<String> {
    let key = match offer.kind {
        _ if is_locked_for(world, offer.object, Some(user)) => Refusal::Locked.key(),
        OfferKind::Use => world.try_get::<Usable>(offer.object)?.refusal.as_deref()?,
        OfferKind::PickUp if carry::is_too_heavy(world, user, offer.object) => "too_heavy",
        _ => return None,
    };
    Some(simulation(world).text(key).to_owned())
}
