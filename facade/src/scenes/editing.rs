//! Carrying an edit of a scene over to its copies in the running game.

use std::collections::{BTreeMap, VecDeque};

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_kernel::PluginExt;

use super::cast::{Cast, Source};
use super::marks::{SceneObject, SceneRoot};
use super::plan::Plan;

/// The object of the old plan that one of the new plan was.
#[derive(Clone, Copy)]
enum Was {
    /// It has the same name, or is written the same.
    Surely(usize),
    /// It was next in line of those with the same components.
    Probably(usize),
    Nothing,
}

/// Brings every copy of the scene at `path` from `old` to `new`, or else none.
pub(super) fn edit(world: &mut World, path: &str, old: &Plan, new: &Plan) -> Result {
    let roots = world.query_ref::<(Entity, &SceneRoot)>().into_iter();
    let roots: Vec<_> =
        roots.filter(|it| it.1.path == path).map(|it| (it.0, it.1.is_level)).collect();
    let marks = world.query_ref::<(Entity, &SceneObject)>().into_iter();
    let marked: BTreeMap<_, _> = marks.map(|(entity, it)| ((it.root, it.key), entity)).collect();
    let (pairs, mut failures, mut copies) = (pair(old, new), Failures::default(), Vec::new());
    for (root, is_level) in roots {
        let (mut before, mut after) =
            (Cast::new(old, root, is_level), Cast::new(new, root, is_level));
        for (entity, planned) in before.entities.iter_mut().zip(&old.objects).skip(1) {
            *entity = marked.get(&(root, planned.key.0)).copied();
        }
        before.choose_ids(world);
        let mut sources = vec![Source::Kept(0)];
        for (index, was) in pairs.iter().enumerate().skip(1) {
            sources.push(match *was {
                _ if after.entities[new.objects[index].parent].is_none() => Source::Absent,
                Was::Surely(was) | Was::Probably(was) if before.entities[was].is_some() => {
                    after.entities[index] = before.entities[was];
                    Source::Kept(was)
                }
                // A coin that has been collected stays so.
                Was::Surely(_) => Source::Absent,
                _ => {
                    failures.note(after.create(world, index));
                    Source::New
                }
            });
        }
        failures.note(after.bring(world, Some(&before), &sources));
        copies.push((before, after, sources));
    }

    let (outcome, mut failures) = (failures.finish(), Failures::default());
    for (mut before, after, sources) in copies {
        let mut back = vec![Source::Absent; old.objects.len()];
        for (index, source) in sources.iter().enumerate() {
            if let Source::Kept(was) = *source {
                back[was] = Source::Kept(index);
            }
        }
        if outcome.is_ok() {
            failures.note(before.destroy(world, |index| back[index] == Source::Absent));
        } else {
            failures.note(before.bring(world, Some(&after), &back));
            failures.note(after.destroy(world, |index| sources[index] == Source::New));
        }
    }
    // The edit stands or is undone whatever those hooks said.
    if let Err(error) = failures.finish() {
        world.warn_once(format_args!("while {path} was reloaded: {error}"));
    }
    outcome
}

fn pair(old: &Plan, new: &Plan) -> Vec<Was> {
    let (mut pairs, mut taken) =
        (vec![Was::Nothing; new.objects.len()], vec![false; old.objects.len()]);
    (pairs[0], taken[0]) = (Was::Surely(0), true);
    // An attachment cannot change its owner, so it is only looked for among its siblings.
    let is_free = |plan: &Plan, index: usize| {
        plan.objects[index].is_unique && !plan.objects[index].object.is_attachment
    };
    let named = (1..old.objects.len()).filter(|&it| is_free(old, it));
    let named: BTreeMap<_, _> = named.map(|it| (old.objects[it].key, it)).collect();
    for index in (1..new.objects.len()).filter(|&it| is_free(new, it)) {
        if let Some(&was) = named.get(&new.objects[index].key) {
            (pairs[index], taken[was]) = (Was::Surely(was), true);
        }
    }

    for parent in 0..new.objects.len() {
        let (Was::Surely(was) | Was::Probably(was)) = pairs[parent] else { continue };
        for by_kind in [false, true] {
            let mut waiting = BTreeMap::<_, VecDeque<_>>::new();
            for index in old.below(was).filter(|&it| !taken[it]) {
                waiting.entry(likeness(old, index, by_kind)).or_default().push_back(index);
            }
            for index in new.below(parent) {
                if matches!(pairs[index], Was::Nothing)
                    && let Some(queue) = waiting.get_mut(&likeness(new, index, by_kind))
                    && let Some(was) = queue.pop_front()
                {
                    let is_sure = !by_kind && matches!(pairs[parent], Was::Surely(_));
                    pairs[index] = if is_sure { Was::Surely(was) } else { Was::Probably(was) };
                    taken[was] = true;
                }
            }
        }
    }
    pairs
}

/// What siblings are paired by: first how they are written, and then which components they have.
fn likeness(plan: &Plan, index: usize, by_kind: bool) -> (bool, u64, Vec<&str>) {
    let planned = &plan.objects[index];
    let names = planned.object.parts.iter().map(|it| plan.catalog.entries[it.entry].name.as_str());
    let (label, names) = if by_kind { (0, names.collect()) } else { (planned.label.0, Vec::new()) };
    (planned.object.is_attachment, label, names)
}
