//! Loading a state onto objects that are no longer quite those that it was saved with.

use std::collections::{BTreeMap, BTreeSet};

use super::{InteractablesState, fit};
use crate::error::Result;
use crate::sim::placing::check_placement;
use crate::{InteractError, Interactables, PlacedObject};

/// What [`Interactables::load_what_fits`] could not take from a save.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// The objects that the save lacks, which start afresh.
    pub new: Vec<String>,
    /// The objects that only the save has.
    pub dropped: Vec<String>,
    /// The members, as `object:member`, that the save lacks or that no longer fit what it has.
    /// They start afresh.
    pub reset: Vec<String>,
}

impl Interactables {
    /// [`load`](Self::load), after a pack has gained or lost objects, members or rules. Whatever
    /// is in both and still fits takes its saved state and place, and the rest starts afresh.
    ///
    /// # Errors
    /// The save is damaged. Then nothing changes.
    pub fn load_what_fits(&mut self, saved: &InteractablesState) -> Result<LoadReport> {
        let (mut report, mut objects, mut listed) =
            (LoadReport::default(), Vec::new(), BTreeSet::new());
        for saved in &saved.objects {
            if !listed.insert(saved.id.as_str()) {
                return Err(InteractError::BadSave(format!(
                    "it is damaged: it has {:?} twice",
                    saved.id
                )));
            }
            let Some(object) = self.objects.by_id(&saved.id) else {
                report.dropped.push(saved.id.clone());
                continue;
            };
            check_placement(&saved.id, &saved.placement).map_err(fit::as_bad_save)?;
            let mut state = self.initial_state(&object.id, object.spec());
            let reset = fit::keep_what_fits(&saved.state, object.spec(), &mut state);
            report.reset.extend(reset.into_iter().map(|member| format!("{}:{member}", object.id)));
            objects.push(PlacedObject { placement: saved.placement, state, ..object.clone() });
        }
        for object in self.objects().filter(|object| !listed.contains(object.id())) {
            report.new.push(object.id.clone());
            let placement =
                object.origin.as_ref().map_or(object.placement, |origin| origin.placement);
            let state = self.initial_state(&object.id, object.spec());
            objects.push(PlacedObject { placement, state, ..object.clone() });
        }
        let mut shared = saved.shared.clone();
        fit::together(&shared, &objects)?;
        let (puzzle, rules) = (&mut shared.puzzle, &self.index.rules);
        puzzle.rules.retain(|name, _| rules.named(name).is_some());
        puzzle.delays.retain(|delay| rules.named(&delay.rule).is_some());
        let declared: BTreeMap<_, _> =
            self.catalog.packs.values().flat_map(|pack| &pack.flags).collect();
        for (flag, spec) in declared {
            puzzle.flags.entry(flag.clone()).or_insert(spec.on);
        }
        self.install(shared, objects, self.objects.next_serial);
        self.settle_loaded(&report.new);
        self.changed = self.objects().map(PlacedObject::handle).collect();
        self.events.clear();
        Ok(report)
    }
}
