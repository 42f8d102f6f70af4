//! What a system's signature entitles it to.

use crate::query::{Use, UseKind};
use crate::schema::Named;

#[derive(Default)]
pub struct Access {
    /// One list for each parameter that reaches components.
    pub(super) queries: Vec<Vec<Use>>,
    /// Each with whether it is written.
    pub(super) resources: Vec<(Named, bool)>,
    pub(super) reads_world: bool,
    pub(super) command_buffers: u32,
}

fn clash((a, a_writes): &(Named, bool), (b, b_writes): &(Named, bool)) -> bool {
    a == b && (*a_writes || *b_writes)
}

impl Access {
    pub(super) fn uses(&self) -> impl Iterator<Item = &Use> {
        self.queries.iter().flatten()
    }

    fn written(&self) -> Option<Named> {
        let component =
            self.uses().find(|used| used.kind == UseKind::Write).map(|used| used.target);
        component.or(self
            .resources
            .iter()
            .find(|(_, writes)| *writes)
            .map(|&(resource, _)| resource))
    }

    /// Why the parameters cannot all be live at once.
    pub(super) fn fault(&self) -> Option<String> {
        for (at, query) in self.queries.iter().enumerate() {
            if let Some(component) = Use::overlap_within(query) {
                return Some(format!(
                    "a query borrows {component} mutably and again; name it once"
                ));
            }
            for earlier in &self.queries[..at] {
                let shared = query.iter().find(|a| earlier.iter().any(|b| a.overlaps(b)));
                let disjoint = query.iter().any(|a| earlier.iter().any(|b| a.excludes(b)));
                if let Some(Use { target, .. }) = shared.filter(|_| !disjoint) {
                    return Some(format!(
                        "two parameters may reach the same {target}, one of them mutably; merge \
                         them, or keep them apart with `With` and `Without`"
                    ));
                }
            }
        }
        for (at, resource) in self.resources.iter().enumerate() {
            if self.resources[..at].iter().any(|earlier| clash(resource, earlier)) {
                return Some(format!(
                    "it borrows the resource {} mutably and again; name it once",
                    resource.0
                ));
            }
        }
        if let Some(written) = self.written().filter(|_| self.reads_world) {
            return Some(format!(
                "it reads the whole world and writes {written}; take `Objects` or `&mut World`"
            ));
        }
        (self.command_buffers > 1)
            .then(|| "it takes `&mut Commands` twice; one is enough".to_owned())
    }

    /// Whether this system writes something that `other` looks at.
    pub(super) fn disturbs(&self, other: &Self) -> bool {
        let observes =
            |used: &Use| matches!(used.kind, UseKind::Read | UseKind::Write | UseKind::Watch);
        let mut writes = self.uses().filter(|used| used.kind == UseKind::Write);
        other.reads_world && self.written().is_some()
            || writes.any(|a| other.uses().any(|b| a.target == b.target && observes(b)))
            || self.resources.iter().any(|a| other.resources.iter().any(|b| clash(a, b)))
    }
}
