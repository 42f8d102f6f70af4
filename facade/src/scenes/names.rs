//! Finding the object that a name in a component stands for.

use std::collections::BTreeMap;

use super::object::Planned;
use super::problems::{ambiguous, missing};

pub(super) struct Names<'a> {
    objects: &'a [Planned],
    /// Each list is in the order of the plan, where all that is under an object follows it.
    by_name: BTreeMap<&'a str, Vec<usize>>,
    known: BTreeMap<(usize, &'a str), Result<usize, String>>,
}

impl<'a> Names<'a> {
    pub fn new(objects: &'a [Planned]) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (index, planned) in objects.iter().enumerate() {
            if let Some(name) = planned.object.name.as_deref() {
                by_name.entry(name).or_default().push(index);
            }
        }
        Self { objects, by_name, known: BTreeMap::new() }
    }

    pub fn is_unique(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|all| all.len() == 1)
    }

    /// The first name of a path is looked for under the holder, then under its parent, and so on.
    /// Each later one is under the one before.
    pub fn find(&mut self, holder: usize, path: &'a str) -> Result<usize, String> {
        let mut here = holder;
        for (nth, name) in path.split('/').enumerate() {
            here = match name {
                "." => here,
                ".." if here == 0 => return Err("\"..\" leads out of the scene".to_owned()),
                ".." => self.objects[here].parent,
                _ => loop {
                    match self.under(here, name) {
                        Some(found) => break found?,
                        None if nth == 0 && here != 0 => here = self.objects[here].parent,
                        None if nth == 0
                            && self.objects[0].object.name.as_deref() == Some(name) =>
                        {
                            break 0;
                        }
                        None if nth == 0 => {
                            return Err(missing(name, self.by_name.keys().copied()));
                        }
                        None => {
                            let below = &self.objects[here + 1..self.objects[here].end];
                            return Err(missing(
                                name,
                                below.iter().filter_map(|it| it.object.name.as_deref()),
                            ));
                        }
                    }
                },
            };
        }
        Ok(here)
    }

    /// The shallowest object of a name under another.
    fn under(&mut self, top: usize, name: &'a str) -> Option<Result<usize, String>> {
        let (all, objects) = (self.by_name.get(name)?, self.objects);
        let (start, end) = (top + 1, objects[top].end);
        let named =
            &all[all.partition_point(|&it| it < start)..all.partition_point(|&it| it < end)];
        if let [] | [_] = named {
            return named.first().copied().map(Ok);
        }
        let found = self.known.entry((top, name)).or_insert_with(|| {
            let least = named.iter().map(|&it| objects[it].depth).min();
            let mut shallowest = named.iter().filter(|&&it| Some(objects[it].depth) == least);
            match (shallowest.next(), shallowest.next()) {
                (Some(&only), None) => Ok(only),
                _ => Err(ambiguous(name)),
            }
        });
        Some(found.clone())
    }
}
