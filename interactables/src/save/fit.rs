//! Checks that a save holds only states that the simulation could have reached.

use std::collections::BTreeSet;

use super::SavedObject;
use crate::error::{Result, in_world, within};
use crate::format::{MAX_MAGNITUDE, is_id};
use crate::handle::Listed;
use crate::sim::Shared;
use crate::sim::fuel::SMOKE_SECONDS;
use crate::sim::placing::check_placement;
use crate::sim::state::ObjectState;
use crate::sim::water::FLUSH_SECONDS;
use crate::*;

/// The state of one object, in the order of its spec.
pub(super) fn object(saved: &SavedObject, spec: &ObjectSpec) -> Result<ObjectState> {
    check_placement(&saved.id, &saved.placement).map_err(as_bad_save)?;
    let state = saved.state.ordered(spec).and_then(|state| members(&state, spec).map(|()| state));
    state.map_err(|cause| {
        let fix = "load it onto the specs that it was saved with";
        InteractError::BadSave(format!("{:?} does not fit: {cause}; {fix}", saved.id))
    })
}

fn members(state: &ObjectState, spec: &ObjectSpec) -> std::result::Result<(), String> {
    fn each<M: Listed, S>(
        specs: &[M],
        states: &[S],
        fits: impl Fn(&M, &S) -> bool,
    ) -> std::result::Result<(), String> {
        let misfit = specs.iter().zip(states).find(|(spec, state)| !fits(spec, state));
        misfit.map_or(Ok(()), |(m, _)| Err(format!("the {} {:?} is out of range", M::KIND, m.id())))
    }
    each(&spec.parts, &state.parts, |_, part| {
        part.limit <= 1.0 && [part.t, part.target].iter().all(|t| (0.0..=part.limit).contains(t))
    })?;
    each(&spec.containers, &state.containers, |spec, slots| {
        let is_sane = |stack: &ItemStack| (1.0..=MAX_MAGNITUDE).contains(&stack.qty.into());
        slots.len() == spec.slots.len() && slots.iter().flatten().all(is_sane)
    })?;
    each(&spec.devices, &state.devices, |spec, d| {
        d.channel < spec.channels && (d.on || !d.running)
    })?;
    each(&spec.fuels, &state.fuels, |spec, level| (0.0..=spec.capacity).contains(level))?;
    each(&spec.tanks, &state.tanks, |spec, level| (0.0..=spec.capacity).contains(level))?;
    each(&spec.damage, &state.damage, |spec, hp| (0.0..=spec.hp).contains(hp))?;
    each(&spec.burners, &state.burners, |_, burner| {
        (0.0..=SMOKE_SECONDS).contains(&burner.smoke) && (burner.on || !burner.lit)
    })?;
    each(&spec.fixtures, &state.fixtures, |spec, fixture| {
        let longest = if spec.kind == FixtureKind::Flush { FLUSH_SECONDS } else { 0.0 };
        (0.0..=longest).contains(&fixture.flush) && (fixture.on || !fixture.flowing)
    })?;
    each(&spec.soft, &state.soft, |_, soft| {
        soft.angle.iter().chain(&soft.velocity).all(|x| x.abs() < 1e9)
    })
}

/// Checks what spans objects.
pub(super) fn together(shared: &Shared, objects: &[PlacedObject]) -> Result {
    let usage = shared.usage;
    let totals = [usage.fuel_burned, usage.fuel_exploded, usage.water_drawn, usage.water_leaked];
    let mut totals = totals.into_iter().chain([usage.water_collected, shared.time]);
    totals
        .try_for_each(|total| within(total, 0.0, 1e30, || "the time or a total".to_owned()))
        .and(within(shared.rain, 0.0, MAX_MAGNITUDE, || "the rain".to_owned()))
        .and(in_world(&shared.wind, || "the wind".to_owned()))
        .map_err(as_bad_save)?;
    let (mut ids, mut slots, mut actors) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for object in objects {
        let is_new =
            is_id(&object.id) && ids.insert(&object.id) && slots.insert(object.handle.slot);
        if !is_new || !object.state.seats.iter().flatten().all(|actor| actors.insert(actor)) {
            let cause =
                format!("it is damaged: {:?} repeats an id, a handle or an actor", object.id);
            return Err(InteractError::BadSave(cause));
        }
    }
    Ok(())
}

pub(super) fn as_bad_save(error: InteractError) -> InteractError {
    InteractError::BadSave(format!("it is damaged: {error}"))
}
