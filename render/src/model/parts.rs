//! The list of what a model draws: one entry for each mesh at each place.

use std::ops::Range;

use playhouse_math::{Mat4, Transform};

use super::data::{ModelData, Surface};

/// The most meshes, joints and morph targets in a model, counted at every node that draws them.
const MAX_POSED_ITEMS: usize = 1 << 22;
/// The most triangle corners, line ends and points in a model, counted likewise.
const MAX_DRAWN_VERTICES: usize = 1 << 28;

/// One mesh at one node.
#[derive(Debug)]
pub(super) struct Part {
    pub node: usize,
    pub group: usize,
    pub member: usize,
    pub skin: Option<usize>,
    /// Where this copy of an instanced mesh is, in the space of the node.
    pub offset: Option<Box<Mat4>>,
}

#[derive(Debug, Default)]
pub(super) struct Parts {
    /// In the order of their nodes.
    pub list: Vec<Part>,
    pub triangle_count: usize,
}

impl Parts {
    /// `instances` gives the places at which a node draws its meshes, if there are several.
    pub fn new<'a>(
        data: &ModelData,
        instances: impl Fn(usize) -> &'a [Transform],
    ) -> Result<Self, String> {
        let (mut parts, mut items, mut drawn) = (Self::default(), 0_usize, 0_usize);
        for (index, node) in data.definition.nodes.iter().enumerate() {
            let Some(group) = node.mesh else { continue };
            let fault = |cause| format!("{}: {cause}", data.definition.label(index));
            for (member, Surface { vertices, .. }) in data.surfaces[group].iter().enumerate() {
                let skin = node.skin.filter(|_| !vertices.joints.is_empty());
                let joints = skin.map(|skin| data.joint_ranges[skin].len());
                if let Some(joints) = joints.filter(|&joints| vertices.joint_count() > joints) {
                    let highest = vertices.joint_count() - 1;
                    let cause = format!("joint {highest} is out of range (its skin has {joints})");
                    return Err(fault(cause));
                }
                let targets = vertices.morph_targets.len();
                if targets > node.weights.len() {
                    return Err(fault(format!("its {targets} morph targets need a weight each")));
                }
                // Joints alone place a skinned mesh.
                let places = if skin.is_some() { &[] } else { instances(index) };
                let copies = places.len().max(1);
                items =
                    items.saturating_add(copies.saturating_mul(1 + targets + joints.unwrap_or(0)));
                drawn = drawn.saturating_add(copies.saturating_mul(vertices.indices.len()));
                if items > MAX_POSED_ITEMS || drawn > MAX_DRAWN_VERTICES {
                    return Err(format!(
                        "it draws over {MAX_DRAWN_VERTICES} vertices, or over {MAX_POSED_ITEMS} \
                         meshes, joints and morph targets; split it"
                    ));
                }
                parts.triangle_count += copies * vertices.triangle_count();
                parts.list.extend((0..copies).map(|copy| {
                    let offset = places.get(copy).map(|place| Box::new(place.matrix()));
                    Part { node: index, group, member, skin, offset }
                }));
            }
        }
        Ok(parts)
    }

    /// Which of the parts belong to some nodes.
    pub fn of(&self, nodes: &Range<usize>) -> Range<usize> {
        let first_from = |node| self.list.partition_point(|part| part.node < node);
        first_from(nodes.start)..first_from(nodes.end)
    }
}
