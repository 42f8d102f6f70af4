//! A scene as a checked list of objects, ready to be spawned any number of times.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playhouse_components::{AnyComponent, Context, Error, Result, World};
use playhouse_kernel::PluginExt;
use playhouse_math::{Mat4, Transform};

use super::catalog::Catalog;
use super::data::Data;
use super::document::{Document, with_files};
use super::json::{Fingerprint, Place};
use super::names::Names;
use super::object::{Object, Planned};
use super::problems::Problems;
use super::reading::Reader;
use super::resources::Written;
use super::roles::Role;
use crate::{Interactive, without};

#[derive(Debug)]
pub(super) struct Plan {
    /// The root, then each object before all that is under it.
    pub objects: Vec<Planned>,
    pub resources: Written,
    pub packs: Vec<String>,
    pub catalog: Arc<Catalog>,
    files: Vec<Document>,
}

impl Plan {
    /// Reads and checks a scene. `watched` gets the assets that it rests on, even if it fails.
    pub fn read(world: &mut World, path: &str, watched: &mut BTreeSet<String>) -> Result<Self> {
        let catalog = Catalog::of(world)?;
        let (mut reader, mut objects) = (Reader::new(world, &catalog), Vec::new());
        let resources = with_files(world, || {
            let (root, resources) = reader.scene(path)?;
            if let Some(root) = root.filter(|_| !reader.has_stopped) {
                flatten(&mut reader, &root, 0, &Mat4::identity(), &mut objects);
            }
            Ok::<_, Error>(resources)
        });
        let Reader { mut problems, warnings, files, packs, watched: used, .. } = reader;
        watched.extend(used);
        let packs = packs.into_iter().map(|it| it.0).collect();
        let mut plan = Self { objects, resources: resources?, packs, catalog, files };
        plan.link(&mut problems);
        plan.check(world, &mut problems);
        warnings.lines(&plan.files).for_each(|line| world.warn_once(line));
        problems.finish(path, &plan.files)?;
        Ok(plan)
    }

    pub fn describe(&self, place: Place) -> String {
        self.files[place.file].describe(place.at)
    }

    /// The attachments and children of an object.
    pub fn below(&self, parent: usize) -> impl Iterator<Item = usize> + Clone {
        let within = move |index: usize| (index < self.objects[parent].end).then_some(index);
        std::iter::successors(within(parent + 1), move |&index| within(self.objects[index].end))
    }

    /// Gives each object its key, and finds what its names stand for.
    fn link(&mut self, problems: &mut Problems) {
        let (mut names, mut seen) = (Names::new(&self.objects), BTreeMap::<_, u64>::new());
        let mut links: Vec<(Vec<usize>, bool, Fingerprint, Fingerprint)> = Vec::new();
        for (index, Planned { object, parent, .. }) in self.objects.iter().enumerate() {
            let mut targets = Vec::new();
            for part in &object.parts {
                let is_switch = self.catalog.entries[part.entry].role == Some(Role::Switch);
                part.data.each_name(&mut |name| {
                    if problems.is_full() {
                        return;
                    }
                    let found = names.find(index, &name.text).and_then(|target| {
                        let parts = &self.objects[target].object.parts;
                        let is_lamp =
                            |entry: usize| self.catalog.entries[entry].role == Some(Role::Lamp);
                        if is_switch && !parts.iter().any(|it| is_lamp(it.entry)) {
                            return Err(format!("{:?} is no lamp; give it \"lamp\"", name.text));
                        }
                        Ok(target)
                    });
                    targets.extend(problems.check(name.place, found.map_err(Into::into)));
                });
            }
            let unique = object.name.as_deref().filter(|name| names.is_unique(name));
            let nth = seen.entry((*parent, object.print)).and_modify(|it| *it += 1).or_default();
            let label = object.print.number(*nth);
            let key = match (unique, links.get(*parent)) {
                (_, None) => Fingerprint(0),
                (Some(name), _) => Fingerprint(1).text(name),
                (None, Some(parent)) => parent.3.number(label.0),
            };
            links.push((targets, unique.is_some(), label, key));
        }
        for (planned, link) in self.objects.iter_mut().zip(links) {
            (planned.targets, planned.is_unique, planned.label, planned.key) = link;
        }
    }

    /// Makes every list of components once, and has the world say whether it would take it.
    fn check(&self, world: &mut World, problems: &mut Problems) {
        let mut checked = BTreeSet::new();
        for Planned { object, transform, parent, .. } in &self.objects {
            if object.is_attachment && self.objects[*parent].object.is_attachment {
                problems.add(object.place, "an attachment can have none; make this a child");
            }
            if !transform.is_finite() {
                problems.add(object.place, "its place is not finite; use smaller numbers");
            }
            let list: Vec<_> = object.parts.iter().map(|it| Arc::as_ptr(&it.data)).collect();
            if problems.is_full() || !checked.insert(list) {
                continue;
            }
            let components = object.parts.iter().filter_map(|part| {
                let entry =
                    Some(&self.catalog.entries[part.entry]).filter(|it| it.role.is_none())?;
                let check = self.catalog.form(entry.layout).and_then(|form| form.check);
                let made = make(world, &entry.name, &part.data).and_then(|made| {
                    check.map_or(Ok(()), |check| with_files(world, || check(&part.data)))?;
                    Ok(made)
                });
                Some(problems.check(part.place, made))
            });
            let components: Vec<_> = components.collect();
            if let Some(components) = components.into_iter().collect::<Option<Vec<_>>>() {
                let checked = if !without::INTERACT && object.spec.is_some() {
                    world.check_list(&(Transform::IDENTITY, Interactive::default(), components))
                } else {
                    world.check_list(&(Transform::IDENTITY, components))
                };
                problems.check(object.place, checked);
            }
        }
    }
}

fn flatten(
    reader: &mut Reader<'_>,
    object: &Arc<Object>,
    parent: usize,
    above: &Mat4,
    list: &mut Vec<Planned>,
) {
    let object = reader.with_roles(object, above).map_or_else(|| object.clone(), Arc::new);
    let (index, transform) = (list.len(), object.pose.transform());
    let (targets, is_unique, label, key) = Default::default();
    let depth = list.get(parent).map_or(0, |it| it.depth + 1);
    list.push(Planned {
        object: object.clone(),
        transform,
        parent,
        end: 0,
        depth,
        targets,
        is_unique,
        label,
        key,
    });
    let matrix = above * transform.matrix();
    object.below.iter().for_each(|child| flatten(reader, child, index, &matrix, list));
    list[index].end = list.len();
}

pub(super) fn make(world: &World, name: &str, data: &Data) -> Result<AnyComponent> {
    with_files(world, || world.component_from(name, data)).or_else(|error| {
        match error.to_string().split_once("missing field ") {
            Some((_, field)) => None.with_context(|| {
                format!("it lacks the field {field}; give it, or mark the field #[serde(default)]")
            }),
            None => Err(error),
        }
    })
}
