//! Which system runs next, and which can run together.

use playhouse_math::__sort::CompactSort;

use super::System;
use super::function::Body;
use super::schedule::Scheduled;

/// The running order as positions in `systems`, or else the names around a cycle.
pub(super) fn sort(systems: &[&System]) -> Result<Vec<usize>, String> {
    let blocker = |left: &[usize], at: usize| {
        left.iter().copied().find(|&other| other != at && systems[other].precedes(systems[at]))
    };
    let (mut left, mut order): (Vec<_>, _) = ((0..systems.len()).collect(), Vec::new());
    while let Some(next) = left.iter().position(|&at| blocker(&left, at).is_none()) {
        order.push(left.remove(next));
    }
    let mut path = Vec::new();
    for at in std::iter::successors(left.first().copied(), |&at| blocker(&left, at)) {
        let repeated = path.iter().position(|&seen| seen == at);
        path.push(at);
        if let Some(start) = repeated {
            let names: Vec<_> = path[start..].iter().rev().map(|&at| &*systems[at].name).collect();
            return Err(names.join(" before "));
        }
    }
    Ok(order)
}

impl Scheduled {
    /// Whether `next` would see the same if it started with this system instead of after it.
    fn overlaps_safely(&self, next: &Self) -> bool {
        let (own, other) = (&self.system, &next.system);
        matches!((&own.body, &other.body), (Body::Shared(_), Body::Shared(_)))
            && own.access.command_buffers == 0
            && !own.access.disturbs(&other.access)
            && !other.access.disturbs(&own.access)
            && !own.precedes(other)
    }
}

/// Puts a stage, whose order has no cycle, into running order and into batches.
pub(super) fn arrange(systems: &mut [Scheduled]) {
    systems.compact_sort_by_key(|each| each.added);
    let order = sort(&systems.iter().map(|each| &each.system).collect::<Vec<_>>());
    order.into_iter().flatten().zip(0..).for_each(|(at, rank)| systems[at].rank = rank);
    systems.compact_sort_by_key(|each| each.rank);
    let mut first = 0;
    for next in 0..systems.len() {
        if !systems[first..next].iter().all(|each| each.overlaps_safely(&systems[next])) {
            first = next;
        }
        systems[first].batch = next - first + 1;
    }
}
