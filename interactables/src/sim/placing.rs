//! Adding, moving and removing objects, and keeping the indexes in step.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::blueprint::Blueprint;
use super::object::Origin;
use super::state::ObjectState;
use super::{Interactables, Key, PlacedObject, set_member};
use crate::error::{Result, in_world};
use crate::format::{MAX_OBJECTS, is_id};
use crate::*;

pub(crate) fn check_placement(id: &str, placement: &Placement) -> Result {
    in_world(&placement.position, || format!("a coordinate of {id:?}"))?;
    in_world([&placement.yaw], || format!("the yaw of {id:?}"))
}

impl Interactables {
    /// Adds an object. Its loot is rolled now, and it joins the networks of what is there and of
    /// what comes later. Objects with equal specs share one copy.
    ///
    /// # Errors
    /// The id is empty, has a colon or is taken, the placement is not finite, or the spec has
    /// problems.
    pub fn add(
        &mut self,
        id: impl Into<String>,
        spec: &ObjectSpec,
        placement: impl Into<Placement>,
    ) -> Result<ObjectHandle> {
        let (id, placement) = (id.into(), placement.into());
        self.check_new_id(&id)?;
        check_placement(&id, &placement)?;
        let blueprint = self.blueprints.get(spec)?;
        let key = self.insert(id, blueprint, placement, None);
        self.settle_new(&[key]);
        self.settle_supplies(key);
        self.settle_rules();
        Ok(self.objects[key].handle)
    }

    /// Removes an object. Its actors stand up, and whatever drew on it finds another source or
    /// stops.
    pub fn remove(&mut self, object: impl ObjectKey) -> Result {
        let removed = self.discard(self.object(object)?.key(0));
        self.replug();
        if is_plumbed(&removed) {
            self.settle_burners();
            self.settle_fixtures();
        }
        Ok(())
    }

    /// Moves an object. Automatic plugs and gas hoses follow; swept limits stay as they are.
    pub fn move_object(
        &mut self,
        object: impl ObjectKey,
        placement: impl Into<Placement>,
    ) -> Result {
        let (object, placement) = (self.object(object)?, placement.into());
        check_placement(&object.id, &placement)?;
        if object.placement != placement {
            let key = object.key(0);
            self.relocate(key, placement);
            self.replug();
            self.settle_supplies(key);
        }
        Ok(())
    }

    pub(crate) fn check_new_id(&self, id: &str) -> Result {
        let advice = if !is_id(id) {
            "an id is a name without a colon"
        } else if self.objects.by_id(id).is_some() {
            "the id is taken; choose another, or remove that object first"
        } else if self.len() >= MAX_OBJECTS {
            "there are 4,000,000 objects already; remove some"
        } else {
            return Ok(());
        };
        Err(InteractError::BadId { id: id.to_owned(), advice })
    }

    pub(crate) fn initial_state(&self, id: &str, spec: &ObjectSpec) -> ObjectState {
        let catalog = &self.catalog.merged;
        ObjectState::initial(spec, |container| {
            let table = catalog.loot.get(container.loot.as_ref()?)?;
            let seed = format!("{}|{id}|{}", self.settings.seed, container.id);
            Some(table.generate(&container.slots, seed, &catalog.items))
        })
    }

    pub(super) fn insert(
        &mut self,
        id: String,
        blueprint: Arc<Blueprint>,
        placement: Placement,
        origin: Option<Origin>,
    ) -> Key {
        let blueprint = self.blueprints.retain(blueprint);
        let (state, handle) =
            (self.initial_state(&id, &blueprint.derived), self.objects.allocate());
        let rank = handle.serial;
        let object =
            PlacedObject { id, handle, revision: 0, rank, blueprint, placement, origin, state };
        let key = self.objects.insert(object);
        self.changed.insert(handle);
        self.set_attached(key, true);
        self.index_object_rules(key, true);
        key
    }

    pub(super) fn discard(&mut self, key: Key) -> PlacedObject {
        for index in 0..self.state(key).seats.len() {
            self.vacate(key.at(index));
        }
        self.set_attached(key, false);
        self.index_object_rules(key, false);
        let object = self.objects.remove(key);
        self.blueprints.release(&object.blueprint);
        self.changed.remove(&object.handle);
        object
    }

    pub(super) fn relocate(&mut self, key: Key, placement: Placement) {
        self.set_attached(key, false);
        self.objects[key].placement = placement;
        self.changed.insert(self.objects[key].handle);
        self.set_attached(key, true);
    }

    /// Connects new objects. How they start is no change, so only other objects get events.
    pub(super) fn settle_new(&mut self, new: &[Key]) {
        let first_event = self.events.len();
        self.replug();
        for &key in new {
            for index in 0..self.state(key).switches.len() {
                let on = self.switch_is_on(key.at(index));
                self.edit(key).switches[index] = on;
            }
            self.show_states(key);
        }
        if self.events.len() > first_event {
            let ids: BTreeSet<_> = new.iter().map(|&key| self.objects[key].id.as_str()).collect();
            let mut raised = self.events.split_off(first_event);
            raised.retain(|event| event.object().is_some_and(|id| !ids.contains(id)));
            self.events.append(&mut raised);
        }
    }

    /// Lets everything notice what a loaded state lacks, or has besides: the `new` objects.
    pub(crate) fn settle_loaded(&mut self, new: &[String]) {
        self.refresh_devices(self.index.devices_on.clone());
        let new: Vec<_> =
            new.iter().filter_map(|id| Some(self.objects.by_id(id)?.key(0))).collect();
        self.settle_new(&new);
        self.settle_burners();
        self.settle_fixtures();
        self.settle_rules();
    }

    /// Puts each rocker, knob and handle of an object where the state that it shows has it.
    pub(super) fn show_states(&mut self, key: Key) {
        let object = &self.objects[key];
        let (spec, state) = (&object.blueprint.derived, &object.state);
        let shown = (spec.switches.iter().map(|s| &s.part).zip(state.switches.iter().copied()))
            .chain(spec.devices.iter().map(|d| &d.part).zip(state.devices.iter().map(|d| d.on)))
            .chain(spec.burners.iter().map(|b| &b.part).zip(state.burners.iter().map(|b| b.on)))
            .chain(spec.fixtures.iter().map(|f| &f.part).zip(state.fixtures.iter().map(|f| f.on)))
            .filter_map(|(part, on)| Some((object.named::<PartSpec>(part)?, on)));
        let rockers = rockers(object).map(|(circuit, part)| (part, self.breaker(circuit)));
        for (part, on) in shown.chain(rockers).collect::<Vec<_>>() {
            self.aim_part(part, f32::from(u8::from(on)), super::parts::Pace::Instant);
        }
    }

    /// Lets flames and taps notice an object that may feed them, or that has them.
    pub(super) fn settle_supplies(&mut self, key: Key) {
        if is_plumbed(&self.objects[key]) {
            self.settle_burners();
            self.settle_fixtures();
        }
    }

    /// Enters an object in every index that its state calls for, or takes it out of them all.
    pub(crate) fn set_attached(&mut self, key: Key, attached: bool) {
        self.index_points(key, None, attached);
        self.index_plugs(key, attached);
        let (object, index) = (&self.objects[key], &mut self.index);
        let (state, world) = (&object.state, |point| object.placement.to_world(point));
        let mark =
            |set: &mut BTreeSet<Key>, i, member| set_member(set, key.at(i), attached && member);
        if let Some(class) = object.blueprint.size_class {
            index.surfaces.entry(class).or_default().set(
                object.placement.position,
                key.at(0),
                attached,
            );
        }
        if let Some(class) = object.blueprint.damage_class {
            let origins = index.damageable.entry(class).or_default();
            origins.set(object.placement.position, key.at(0), attached);
        }
        mark(&mut index.with_loops, 0, object.blueprint.has_loops);
        for (i, part) in state.parts.iter().enumerate() {
            mark(&mut index.moving, i, part.t != part.target);
        }
        for (i, device) in state.devices.iter().enumerate() {
            mark(&mut index.devices_on, i, device.on);
        }
        for (i, burner) in state.burners.iter().enumerate() {
            mark(&mut index.burning, i, burner.on || burner.smoke > 0.0);
        }
        for (i, fixture) in state.fixtures.iter().enumerate() {
            mark(&mut index.fixtures_on, i, fixture.on);
        }
        for (i, soft) in object.members::<SoftSpec>().iter().enumerate() {
            let windy = super::soft::wind_response(soft) > 0.0;
            let blown = windy && self.shared.wind != math::Vec3::zeros();
            mark(&mut index.windy, i, windy);
            mark(&mut index.swaying, i, blown || state.soft[i] != Default::default());
            index.soft.set(world(soft.anchor), key.at(i), attached);
            index.soft_reach = index.soft_reach.max(soft.size.norm());
        }
        for (key, _) in object.each::<FuelSpec>().filter(|(_, fuel)| fuel.kind == FuelKind::Gas) {
            index.gas.set(object.placement.position, key, attached);
        }
        for (circuit, part) in rockers(object) {
            set_member(&mut index.rockers, (circuit.to_owned(), part), attached);
        }
        for (i, actor) in state.seats.iter().enumerate() {
            match actor {
                Some(actor) if attached => index.seated.insert(actor.clone(), key.at(i)),
                Some(actor) => index.seated.remove(actor),
                None => None,
            };
        }
        for i in 0..state.tanks.len() {
            self.index_tank(key.at(i), attached);
        }
    }

    /// Enters or withdraws the interactions and mirrors that ride on `part`, or else all of them.
    pub(super) fn index_points(&mut self, key: Key, part: Option<usize>, present: bool) {
        let (object, index) = (&self.objects[key], &mut self.index);
        let part = part.map(|index| &object.members::<PartSpec>()[index].id);
        let chosen = |carrier: &Option<String>| part.is_none() || carrier.as_ref() == part;
        for (key, interaction) in object.each::<InteractionSpec>().filter(|(_, i)| chosen(&i.part))
        {
            index.interactions.set(object.locate(interaction.pos, &interaction.part), key, present);
        }
        for (key, mirror) in object.each::<MirrorSpec>().filter(|(_, mirror)| chosen(&mirror.part))
        {
            index.mirrors.set(object.locate(mirror.center, &mirror.part), key, present);
        }
    }
}

fn is_plumbed(object: &PlacedObject) -> bool {
    let state = &object.state;
    state.fuels.len() + state.burners.len() + state.tanks.len() + state.fixtures.len() > 0
}

/// The circuits that an object's breakers flip, with the parts that show them.
fn rockers(object: &PlacedObject) -> impl Iterator<Item = (&str, Key)> {
    object.interactions().iter().filter_map(|interaction| match &interaction.action {
        ActionSpec::ToggleBreaker { circuit, part, .. } => {
            Some((circuit.as_str(), object.named::<PartSpec>(part)?))
        }
        _ => None,
    })
}
