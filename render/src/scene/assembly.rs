//! Whatever is more than one plain mesh, flattened to a list of leaves.

use playhouse_math::Mat4;

use super::SceneItem;
use super::instances::{Instances, Overrides};
use super::resources::within;
use crate::looks::Probe;
use crate::model::Pose;
use crate::{
    Color, Image, Light, Material, Mesh, Mirror, ModelInstance, NodeContent, TextureCamera,
};

/// A light, model, node tree, mirror, texture camera or probe.
#[derive(Debug)]
pub(crate) struct Assembly {
    pub matrix: Mat4,
    pub leaves: Vec<Leaf>,
    /// Whether `matrix` changed since the leaves were placed.
    moved: bool,
}

#[derive(Debug)]
pub(crate) struct Leaf {
    /// To the assembly's space.
    pub matrix: Mat4,
    pub content: Content,
    /// Whether it must be placed again.
    stale: bool,
}

#[derive(Debug)]
pub(crate) enum Content {
    Empty,
    Mesh(u32),
    Light(Light),
    Model(Box<PlacedModel>),
    /// `image` is never read: it gives the reflection an identity.
    Mirror {
        slot: u32,
        mirror: Mirror,
        image: Image,
    },
    Camera(TextureCamera),
    Probe(Probe),
}

#[derive(Debug)]
pub(crate) struct PlacedModel {
    instance: ModelInstance,
    inherited: Inherited,
    /// The version of the model that `pose` was made from; `None` if it must be made again.
    posed_version: Option<u64>,
    pose: Pose,
    /// Whether `pose` is newer than the parts' descriptions.
    fresh: bool,
    /// An instance slot for each part.
    slots: Vec<u32>,
    /// The model's own lights that shine, each with its matrix in the model's space.
    pub lights: Vec<(Content, Mat4)>,
}

/// What a leaf takes from the nodes above it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Inherited {
    visible: bool,
    opacity: f32,
    layer: i32,
}

impl Inherited {
    const NOTHING: Self = Self { visible: true, opacity: 1.0, layer: 0 };

    fn over(self, own: Overrides) -> Overrides {
        Overrides {
            visible: self.visible && own.visible,
            opacity: within(self.opacity, 0.0, 1.0, 0.0) * within(own.opacity, 0.0, 1.0, 0.0),
            layer: self.layer.saturating_add(own.layer),
            ..own
        }
    }
}

impl Assembly {
    pub(super) fn new(matrix: Mat4) -> Self {
        Self { matrix: affine(matrix), leaves: Vec::new(), moved: true }
    }

    pub(super) fn set_matrix(&mut self, matrix: &Mat4) {
        let matrix = affine(*matrix);
        self.moved |= std::mem::replace(&mut self.matrix, matrix) != matrix;
    }

    /// Makes the leaves those of `item`, keeping what has not changed.
    pub(super) fn describe(&mut self, item: SceneItem<'_>, instances: &mut Instances) {
        let mut count = 0;
        let mut next = |item: SceneItem<'_>, matrix: Mat4, inherited: Inherited| {
            if count == self.leaves.len() {
                self.leaves.push(Leaf { matrix, content: Content::Empty, stale: true });
            }
            let leaf = &mut self.leaves[count];
            leaf.stale |=
                leaf.content.describe(item, inherited, instances) || leaf.matrix != matrix;
            leaf.matrix = matrix;
            count += 1;
        };
        match item {
            SceneItem::Node(node) => node.visit(|leaf| {
                let item = match leaf.content {
                    NodeContent::Empty => return,
                    NodeContent::Mesh(mesh) => SceneItem::Mesh(mesh),
                    NodeContent::Light(light) => SceneItem::Light(light),
                    NodeContent::Model(model) => SceneItem::Model(model),
                };
                next(
                    item,
                    leaf.matrix,
                    Inherited { visible: leaf.visible, opacity: leaf.opacity, layer: leaf.layer },
                );
            }),
            item => next(item, Mat4::identity(), Inherited::NOTHING),
        }
        self.leaves.drain(count..).for_each(|mut leaf| leaf.content.clear(instances));
    }

    pub(super) fn release(mut self, instances: &mut Instances) {
        self.leaves.iter_mut().for_each(|leaf| leaf.content.clear(instances));
    }

    pub(super) fn instance_slots(&self) -> impl Iterator<Item = u32> {
        let slots = self.leaves.iter().flat_map(|leaf| match &leaf.content {
            Content::Mesh(slot) | Content::Mirror { slot, .. } => std::slice::from_ref(slot),
            Content::Model(model) => model.slots.as_slice(),
            _ => &[],
        });
        slots.copied()
    }

    /// The models whose pose is out of date.
    pub(super) fn unposed(&mut self) -> impl Iterator<Item = &mut PlacedModel> {
        self.leaves.iter_mut().filter_map(|leaf| match &mut leaf.content {
            Content::Model(model)
                if model.posed_version != Some(model.instance.model.version()) =>
            {
                Some(&mut **model)
            }
            _ => None,
        })
    }

    /// Brings the instances up to date. It returns whether any pose changed.
    pub(super) fn place(&mut self, instances: &mut Instances) -> bool {
        let (moved, mut posed) = (std::mem::take(&mut self.moved), false);
        for leaf in &mut self.leaves {
            let stale = std::mem::take(&mut leaf.stale) || moved;
            match &mut leaf.content {
                Content::Mesh(slot) | Content::Mirror { slot, .. } if stale => {
                    instances.place(*slot, &(self.matrix * leaf.matrix), None);
                }
                Content::Model(model) if stale || model.fresh => {
                    posed |= model.place(&(self.matrix * leaf.matrix), instances);
                }
                _ => {}
            }
        }
        posed
    }

    /// Appends the poses of its models to the frame's.
    pub(super) fn pack_poses(&self, poses: &mut Vec<[f32; 4]>, instances: &mut Instances) {
        for leaf in &self.leaves {
            let Content::Model(model) = &leaf.content else { continue };
            for (part, &slot) in model.pose.parts().zip(&model.slots) {
                let crate::Geometry::Custom(mesh) = &part.mesh.geometry else { continue };
                if part.joints.is_empty() && part.weights.is_empty() {
                    continue;
                }
                instances.set_pose(slot, poses.len() as u32);
                let weight =
                    |at: usize| part.weights.get(at).map_or(0.0, |&w| within(w, -1e9, 1e9, 0.0));
                let entries = 0..mesh.morph_targets.len().div_ceil(4);
                poses
                    .extend(entries.map(|entry| [0, 1, 2, 3].map(|lane| weight(entry * 4 + lane))));
                for joint in 0..mesh.joint_count() {
                    let matrix = part.joints.get(joint).map_or(Mat4::identity(), Mat4::transpose);
                    poses.extend(&matrix.data.0[..3]);
                }
            }
        }
    }
}

impl Content {
    /// Returns whether the leaf must be placed again.
    fn describe(
        &mut self,
        item: SceneItem<'_>,
        inherited: Inherited,
        instances: &mut Instances,
    ) -> bool {
        match (item, &mut *self) {
            (SceneItem::Mesh(mesh), Self::Mesh(slot)) => {
                instances.describe(*slot, mesh, inherited.over(Overrides::of(mesh)))
            }
            (SceneItem::Model(instance), Self::Model(model)) => {
                let same =
                    model.instance.model.id() == instance.model.id() && model.instance == *instance;
                if !same || model.inherited != inherited {
                    model.instance.clone_from(instance);
                    (model.inherited, model.posed_version) = (inherited, None);
                }
                false
            }
            (SceneItem::Mirror(new), Self::Mirror { slot, mirror, image }) => {
                mirror.clone_from(new);
                let mut material = Material::basic().color(new.tint).map(&*image);
                // The reflection has been through both already.
                (material.fog, material.tone_mapped) = (false, false);
                let mut glass = Mesh::plane(new.width, new.height).material(material);
                (glass.layer, glass.visible, glass.opacity) = (new.layer, new.visible, new.opacity);
                instances.describe(*slot, &glass, Overrides::of(&glass))
            }
            _ => {
                self.clear(instances);
                *self = match item {
                    SceneItem::Light(light) => Self::Light(Light {
                        visible: light.visible && inherited.visible,
                        ..light.clone()
                    }),
                    SceneItem::TextureCamera(camera) => Self::Camera(camera.clone()),
                    SceneItem::Probe(probe) => Self::Probe(probe.clone()),
                    SceneItem::Mesh(_) => Self::Mesh(instances.allocate()),
                    SceneItem::Model(instance) => Self::Model(Box::new(PlacedModel {
                        instance: instance.clone(),
                        inherited,
                        posed_version: None,
                        pose: Pose::default(),
                        fresh: false,
                        slots: Vec::new(),
                        lights: Vec::new(),
                    })),
                    SceneItem::Mirror(mirror) => {
                        Image::filled(1, 1, Color::BLACK).map_or(Self::Empty, |image| {
                            Self::Mirror {
                                slot: instances.allocate(),
                                mirror: mirror.clone(),
                                image,
                            }
                        })
                    }
                    SceneItem::Node(_) => Self::Empty,
                };
                matches!(self, Self::Mesh(_) | Self::Mirror { .. })
                    && self.describe(item, inherited, instances)
            }
        }
    }

    fn clear(&mut self, instances: &mut Instances) {
        match std::mem::replace(self, Self::Empty) {
            Self::Mesh(slot) | Self::Mirror { slot, .. } => instances.release(slot),
            Self::Model(model) => model.slots.iter().for_each(|&slot| instances.release(slot)),
            Self::Empty | Self::Light(_) | Self::Camera(_) | Self::Probe(_) => {}
        }
    }
}

impl PlacedModel {
    pub(super) fn update_pose(&mut self) {
        self.posed_version = Some(self.instance.model.version());
        self.instance.pose_into(&mut self.pose);
        self.fresh = true;
        self.lights.clear();
        if self.instance.visible && self.inherited.visible {
            let lights = self.pose.lights().iter();
            self.lights.extend(lights.map(|(light, at)| (Content::Light(light.clone()), *at)));
        }
    }

    /// Returns whether the pose of a morphed or skinned part changed.
    fn place(&mut self, matrix: &Mat4, instances: &mut Instances) -> bool {
        let (fresh, mut any_posed, mut count) = (std::mem::take(&mut self.fresh), false, 0);
        let &ModelInstance { visible, opacity, layer, cast_shadow, receive_shadow, .. } =
            &self.instance;
        for part in self.pose.parts() {
            if count == self.slots.len() {
                self.slots.push(instances.allocate());
            }
            let slot = self.slots[count];
            let posed = !part.joints.is_empty() || !part.weights.is_empty();
            if fresh {
                let own = Overrides {
                    visible: visible && part.visible && part.mesh.visible,
                    opacity: within(opacity, 0.0, 1.0, 0.0)
                        * within(part.mesh.opacity, 0.0, 1.0, 0.0),
                    layer: layer.saturating_add(part.mesh.layer),
                    cast_shadow,
                    receive_shadow,
                    posed,
                };
                _ = instances.describe(slot, part.mesh, self.inherited.over(own));
            }
            let bounds = posed.then(|| part.bounds.transformed(matrix));
            instances.place(slot, &(matrix * part.matrix), bounds.as_ref());
            any_posed |= posed;
            count += 1;
        }
        self.slots.drain(count..).for_each(|slot| instances.release(slot));
        fresh && any_posed
    }
}

fn affine(mut matrix: Mat4) -> Mat4 {
    matrix.set_row(3, &Mat4::identity().row(3));
    matrix
}
