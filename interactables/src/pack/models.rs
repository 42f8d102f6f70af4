//! Colliders and pivots from the nodes of models, which the host reads.

use std::collections::BTreeMap;
use std::fmt::Display;

use playhouse_math::{Aabb, Vec3};

use crate::format::{Report, suggestion};
use crate::*;

/// A node of a model at rest, in the model's own coordinates.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MeasuredNode {
    /// Its name, which may be empty.
    pub name: String,
    /// Its origin.
    pub origin: Vec3,
    /// The place of its parent, which comes before it in the list.
    pub parent: Option<usize>,
    /// The box around its own mesh, without those of its children.
    pub bounds: Option<Aabb>,
}

impl MeasuredNode {
    /// A node with no parent and no mesh.
    pub fn new(name: impl Into<String>, origin: impl Into<Vec3>) -> Self {
        Self { name: name.into(), origin: origin.into(), parent: None, bounds: None }
    }

    /// Sets `parent`.
    #[must_use]
    pub fn parent(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Sets `bounds`.
    #[must_use]
    pub fn bounds(self, bounds: Aabb) -> Self {
        Self { bounds: Some(bounds), ..self }
    }
}

/// Reads each model once.
struct Models<F> {
    read: F,
    known: BTreeMap<String, Result<Vec<MeasuredNode>, String>>,
    report: Report,
}

impl<E: Display, F: FnMut(&str) -> Result<Vec<MeasuredNode>, E>> Models<F> {
    fn new(read: F) -> Self {
        Self { read, known: BTreeMap::new(), report: Report::default() }
    }

    fn fit(&mut self, owner: &str, spec: &mut ObjectSpec) {
        for (i, visual) in spec.visuals.iter_mut().enumerate() {
            let lacks_pivot = |part: &PartSpec| {
                part.pivot == Vec3::zeros() && visual.nodes.values().any(|id| *id == part.id)
            };
            let wanted = visual.solid || spec.parts.iter().any(lacks_pivot);
            let Some(file) = visual.model.as_ref().filter(|_| wanted) else { continue };
            let path = format!("{owner}.visuals[{i}]");
            let read = || (self.read)(file).map_err(|error| error.to_string());
            let nodes = match self.known.entry(file.clone()).or_insert_with(read) {
                Ok(nodes) => nodes,
                Err(cause) => {
                    self.report
                        .add(&format!("{path}.model"), || format!("cannot be read: {cause}"));
                    continue;
                }
            };
            let names =
                || nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty());
            for name in visual.nodes.keys().filter(|&name| !names().any(|known| known == name)) {
                let message = || format!("{file} has no such node; {}", suggestion(name, names()));
                self.report.add(&format!("{path}.nodes.{name}"), message);
            }
            set_pivots(visual, nodes, &mut spec.parts);
            if std::mem::take(&mut visual.solid) {
                spec.colliders.extend(colliders(i, visual, nodes));
            }
        }
    }
}

/// Of several nodes that one part moves, the first gives the pivot.
fn set_pivots(visual: &VisualSpec, nodes: &[MeasuredNode], parts: &mut [PartSpec]) {
    let (center, scale) = visual.center_and_size();
    for part in parts.iter_mut().filter(|part| part.pivot == Vec3::zeros()) {
        if let Some(node) = nodes.iter().find(|node| visual.nodes.get(&node.name) == Some(&part.id))
        {
            part.pivot = center + visual.rotation() * node.origin.component_mul(&scale);
        }
    }
}

/// A box for each mesh in each copy of a visual, on the part that moves that mesh.
fn colliders(index: usize, visual: &VisualSpec, nodes: &[MeasuredNode]) -> Vec<ColliderSpec> {
    let (scale, rotation) = (visual.center_and_size().1, visual.rotation());
    // A collider turns only about +Y, so a model that is tipped gets the upright box around it.
    let upright = visual.rot.x == 0.0 && visual.rot.z == 0.0;
    let (mut carriers, mut colliders) = (Vec::<Option<&String>>::new(), Vec::new());
    for (n, node) in nodes.iter().enumerate() {
        let inherited = node.parent.and_then(|parent| *carriers.get(parent)?);
        carriers.push(visual.nodes.get(&node.name).or(inherited).or(visual.part.as_ref()));
        let Some(bounds) = node.bounds.filter(|bounds| !bounds.is_empty()) else { continue };
        let (offset, half) = (
            rotation * bounds.center().component_mul(&scale),
            bounds.half_size().component_mul(&scale),
        );
        let (half, ry) = match upright {
            true => (half, visual.rot.y),
            false => (rotation.to_rotation_matrix().matrix().abs() * half, 0.0),
        };
        // One more than a spec may have is enough for the check to refuse it.
        let room = (format::MAX_ENTRIES + 1).saturating_sub(colliders.len());
        for (copy, origin) in visual.positions().enumerate().take(room) {
            let plain =
                ColliderSpec::new(format!("model.{index}.{n}.{copy}"), origin + offset, half);
            colliders.push(ColliderSpec { ry, part: carriers[n].cloned(), ..plain });
        }
    }
    colliders
}

impl Pack {
    /// [`ObjectSpec::fit_models`] for every spec of a version 2 pack. One of version 1 stays as
    /// it is.
    ///
    /// # Errors
    /// A model cannot be read, or lacks a node. Then nothing changes.
    pub fn fit_models<E: Display>(
        &mut self,
        read: impl FnMut(&str) -> Result<Vec<MeasuredNode>, E>,
    ) -> Result<(), InteractError> {
        let has_model = |spec: &ObjectSpec| spec.visuals.iter().any(|it| it.model.is_some());
        if self.version < 2 || !self.all_specs().any(|(_, spec)| has_model(spec)) {
            return Ok(());
        }
        let (mut fitted, mut models) = (self.clone(), Models::new(read));
        for (i, spec) in fitted.specs.iter_mut().enumerate() {
            models.fit(&format!("specs[{i}]"), spec);
        }
        for (i, object) in fitted.objects.iter_mut().enumerate() {
            object.spec.iter_mut().for_each(|spec| models.fit(&format!("objects[{i}].spec"), spec));
        }
        models.report.finish(|_| None)?;
        *self = fitted;
        Ok(())
    }
}

impl ObjectSpec {
    /// Writes into the spec what its models say. Each mesh of a `solid` model becomes a collider,
    /// and a part without a `pivot` takes the origin of the node that it moves. `read` gives the
    /// nodes of a file, and is asked only for those that are needed.
    ///
    /// # Errors
    /// A model cannot be read, or lacks a node. Then nothing changes.
    pub fn fit_models<E: Display>(
        &mut self,
        read: impl FnMut(&str) -> Result<Vec<MeasuredNode>, E>,
    ) -> Result<(), InteractError> {
        let (mut fitted, mut models) = (self.clone(), Models::new(read));
        models.fit("", &mut fitted);
        models.report.finish(|_| Some(self.type_name.clone()))?;
        *self = fitted;
        Ok(())
    }
}
