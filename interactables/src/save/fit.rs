//! Checks that a save holds only states that the simulation could have reached.

use std::collections::BTreeSet;

use super::SavedObject;
use crate::error::{Result, in_world, within};
use crate::format::{MAX_MAGNITUDE, is_id};
use crate::handle::Listed;
use crate::sim::Shared;
use crate::sim::blueprint::find;
use crate::sim::fuel::SMOKE_SECONDS;
use crate::sim::placing::check_placement;
use crate::sim::rules::Rules;
use crate::sim::state::{NamedState, ObjectState};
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

/// Declares, from one test for each kind of member, how a state is held to them all and how it is
/// sifted by them.
macro_rules! fitting {
    ($($list:ident: $spec:ident => $fits:expr,)*) => {
        fn members(state: &ObjectState, spec: &ObjectSpec) -> std::result::Result<(), String> {
            $(all_fit::<$spec, _>(spec, &state.$list, $fits)?;)*
            Ok(())
        }

        /// Copies into `state` each saved member that fits, and returns the ids of the others.
        pub(super) fn keep_what_fits(saved: &NamedState, spec: &ObjectSpec, state: &mut ObjectState) -> Vec<String> {
            let (saved, mut reset) = (adapted(saved, spec), Vec::new());
            $(sift::<$spec, _>(spec, &saved.$list, &mut state.$list, $fits, &mut reset);)*
            reset
        }
    };
}

fitting! {
    parts: PartSpec => |spec, part| {
        part.limit <= 1.0
            && [part.t, part.target].iter().all(|t| (0.0..=part.limit).contains(t))
            && part.latch.locked.is_some() == spec.lock.is_some()
    },
    containers: ContainerSpec => |spec, slots| {
        let is_sane = |stack: &ItemStack| (1.0..=MAX_MAGNITUDE).contains(&stack.qty.into());
        slots.len() == spec.slots.len() && slots.iter().flatten().all(is_sane)
    },
    devices: DeviceSpec => |spec, device| device.channel < spec.channels && (device.on || !device.running),
    fuels: FuelSpec => |spec, level| (0.0..=spec.capacity).contains(level),
    tanks: TankSpec => |spec, level| (0.0..=spec.capacity).contains(level),
    damage: DamageSpec => |spec, hp| (0.0..=spec.hp).contains(hp),
    burners: BurnerSpec => |_, burner| {
        (0.0..=SMOKE_SECONDS).contains(&burner.smoke) && (burner.on || !burner.lit)
    },
    fixtures: FixtureSpec => |spec, fixture| {
        let longest = if spec.kind == FixtureKind::Flush { FLUSH_SECONDS } else { 0.0 };
        (0.0..=longest).contains(&fixture.flush) && (fixture.on || !fixture.flowing)
    },
    soft: SoftSpec => |_, soft| soft.angle.iter().chain(&soft.velocity).all(|x| x.abs() < 1e9),
    keypads: KeypadSpec => |spec, entry| entry.chars().count() < spec.code.chars().count(),
    switches: SwitchSpec => |_, _| true,
    seats: SeatSpec => |_, _| true,
}

fn all_fit<M: Listed, S>(
    spec: &ObjectSpec,
    states: &[S],
    fits: fn(&M, &S) -> bool,
) -> std::result::Result<(), String> {
    let misfit = M::of(spec).iter().zip(states).find(|(spec, state)| !fits(spec, state));
    misfit.map_or(Ok(()), |(m, _)| Err(format!("the {} {:?} is out of range", M::KIND, m.id())))
}

fn sift<M: Listed, S: Clone>(
    spec: &ObjectSpec,
    saved: &[(String, S)],
    states: &mut [S],
    fits: fn(&M, &S) -> bool,
    reset: &mut Vec<String>,
) {
    for (member, state) in M::of(spec).iter().zip(states) {
        match saved.iter().find(|(id, saved)| id == member.id() && fits(member, saved)) {
            Some((_, saved)) => state.clone_from(saved),
            None => reset.push(member.id().to_owned()),
        }
    }
}

/// A saved state after the locks and slots that its spec has gained or lost.
fn adapted(saved: &NamedState, spec: &ObjectSpec) -> NamedState {
    let mut saved = saved.clone();
    for (id, part) in &mut saved.parts {
        let lock = find::<PartSpec>(spec, id).and_then(|part| part.lock.as_ref());
        part.latch.locked = lock.map(|lock| part.latch.locked.unwrap_or(lock.locked));
    }
    for (id, slots) in &mut saved.containers {
        let count = find::<ContainerSpec>(spec, id).map_or(0, |it| it.slots.len());
        let mut displaced = slots.split_off(count.min(slots.len())).into_iter().flatten();
        slots.resize(count, None);
        slots.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = displaced.next());
    }
    saved
}

/// Checks that a save has exactly these rules.
pub(super) fn rules(shared: &Shared, rules: &Rules) -> Result {
    let puzzle = &shared.puzzle;
    let mut saved = puzzle.rules.keys().chain(puzzle.delays.iter().map(|delay| &delay.rule));
    let extra = saved.find(|name| rules.named(name).is_none());
    let missing = rules.all().map(|rule| &rule.name).find(|name| !puzzle.rules.contains_key(*name));
    let cause = extra.map(|name| format!("it needs the rule {name:?}"));
    let cause = cause.or(missing.map(|name| format!("it has no rule {name:?}")));
    cause.map_or(Ok(()), |cause| {
        Err(InteractError::BadSave(format!(
            "{cause}; load it onto the packs that it was saved with"
        )))
    })
}

/// Checks what spans objects.
pub(super) fn together(shared: &Shared, objects: &[PlacedObject]) -> Result {
    let usage = shared.usage;
    let totals = [usage.fuel_burned, usage.fuel_exploded, usage.water_drawn, usage.water_leaked];
    let dues = shared.puzzle.delays.iter().map(|delay| delay.due);
    if !dues.clone().is_sorted() {
        return Err(InteractError::BadSave(
            "it is damaged: its delays are out of order".to_owned(),
        ));
    }
    let mut totals = totals.into_iter().chain([usage.water_collected, shared.time]).chain(dues);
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
