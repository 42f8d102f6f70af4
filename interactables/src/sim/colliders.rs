//! Solid boxes in the world, and merging them.

use std::collections::BTreeMap;

use playhouse_math::{Quat, Vec3};

use super::Interactables;
use crate::error::Result;
use crate::geometry::turn_y;
use crate::{ColliderSpec, MemberHandle, ObjectHandle, ObjectKey, PartSpec, PlacedObject};

/// A solid box in the world.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColliderBox {
    /// The object that it belongs to.
    pub object: ObjectHandle,
    /// The collider's id, or `visual.<index>.<copy>` for a solid visual. A merged box has the id
    /// of the first that went into it.
    pub id: String,
    /// Its middle.
    pub center: Vec3,
    /// Half its size along each of its own axes.
    pub half: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// The part that it rides on.
    pub part: Option<MemberHandle<PartSpec>>,
}

/// When [`merge_colliders`] makes one box of two.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MergeOptions {
    /// The widest gap that is bridged, in metres. Default 0.02.
    pub gap: f32,
    /// The most empty space that a merged box may add, as a share of what is solid. Default 0.1.
    pub slack: f32,
}

impl Default for MergeOptions {
    fn default() -> Self {
        Self { gap: 0.02, slack: 0.1 }
    }
}

impl MergeOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets `gap`.
    #[must_use]
    pub fn gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }

    /// Sets `slack`.
    #[must_use]
    pub fn slack(self, slack: f32) -> Self {
        Self { slack, ..self }
    }
}

impl Interactables {
    /// Every solid box: the colliders, less those that are off, and the solid visuals.
    pub fn colliders(&self) -> Vec<ColliderBox> {
        self.objects().flat_map(|object| boxes(object, None)).collect()
    }

    /// The solid boxes of one object.
    pub fn colliders_of(&self, object: impl ObjectKey) -> Result<Vec<ColliderBox>> {
        Ok(boxes(self.object(object)?, None).collect())
    }

    /// [`colliders`](Self::colliders), through [`merge_colliders`].
    pub fn merged_colliders(&self, options: MergeOptions) -> Vec<ColliderBox> {
        merge_colliders(self.colliders(), options)
    }
}

/// A box of an object in the world, from its middle, half size and rotation, and the part that
/// carries it with its t.
pub(super) fn place(
    object: &PlacedObject,
    id: String,
    (mut center, mut half, mut rotation): (Vec3, Vec3, Quat),
    carrier: Option<(&PartSpec, f32)>,
) -> ColliderBox {
    if let Some((part, t)) = carrier {
        let stretch = |axis: Vec3| part.matrix(t).transform_vector(&(rotation * axis)).norm();
        if part.motion.kind == crate::MotionKind::Scale {
            half.component_mul_assign(&Vec3::from([Vec3::x(), Vec3::y(), Vec3::z()].map(stretch)));
        }
        (center, rotation) = (part.carry(t, center), part.rotation(t) * rotation);
    }
    let part = carrier.and_then(|(part, _)| object.find::<PartSpec>(&part.id));
    ColliderBox {
        object: object.handle,
        id,
        center: object.placement.to_world(center),
        half,
        rotation: object.placement.rotation() * rotation,
        part: part.map(|part| object.member_handle(part)),
    }
}

/// The solid boxes of an object as it stands, or those of `only` one part at a given t.
pub(super) fn boxes<'a>(
    object: &'a PlacedObject,
    only: Option<(&'a PartSpec, f32)>,
) -> impl Iterator<Item = ColliderBox> + 'a {
    let is_chosen =
        move |id: &Option<String>| only.is_none_or(|(part, _)| id.as_ref() == Some(&part.id));
    let carrier = move |id: &Option<String>| only.or_else(|| object.carrier(id));
    let is_off = move |it: &ColliderSpec| {
        it.off_when_open && carrier(&it.part).is_some_and(|(_, t)| t > 0.5)
    };
    let colliders =
        object.spec().colliders.iter().filter(move |it| is_chosen(&it.part) && !is_off(it));
    let colliders = colliders.map(move |it| {
        place(object, it.id.clone(), (it.center, it.half, turn_y(it.ry)), carrier(&it.part))
    });
    // The size of a model is in its file: `fit_models` makes colliders of a solid one.
    let visuals = object.spec().visuals.iter().enumerate();
    let solids =
        visuals.filter(move |(_, it)| it.solid && it.model.is_none() && is_chosen(&it.part));
    colliders.chain(solids.flat_map(move |(i, visual)| {
        let (half, rotation) = (visual.center_and_size().1 / 2.0, visual.rotation());
        let copies = visual.positions().enumerate();
        copies.map(move |(j, center)| {
            place(
                object,
                format!("visual.{i}.{j}"),
                (center, half, rotation),
                carrier(&visual.part),
            )
        })
    }))
}

/// A box in the frame of its rotation, and how much of it is solid.
struct Block {
    place: usize,
    min: Vec3,
    max: Vec3,
    solid: f32,
}

impl Block {
    fn union(&self, other: &Self, options: MergeOptions) -> Option<Self> {
        const ROUNDING: f32 = 1e-4;
        let overlap = self.max.inf(&other.max) - self.min.sup(&other.min);
        let (min, max) = (self.min.inf(&other.min), self.max.sup(&other.max));
        let both = self.solid + other.solid - overlap.sup(&Vec3::zeros()).product();
        let solid = both.max(self.solid).max(other.solid);
        let snug = (max - min).product() <= solid * (1.0 + options.slack + ROUNDING);
        let place = self.place.min(other.place);
        (-overlap.min() <= options.gap + ROUNDING && snug).then_some(Self {
            place,
            min,
            max,
            solid,
        })
    }
}

/// Joins the fixed boxes of each object that are turned the same way and overlap or nearly touch,
/// wherever the box around them adds little empty space. Boxes on parts stay apart.
pub fn merge_colliders(boxes: Vec<ColliderBox>, options: MergeOptions) -> Vec<ColliderBox> {
    let mut groups = BTreeMap::<ObjectHandle, Vec<(Quat, Vec3, Vec<Block>)>>::new();
    let mut merged: Vec<_> = boxes.iter().cloned().map(Some).collect();
    for (place, new) in boxes.iter().enumerate().filter(|(_, new)| new.part.is_none()) {
        let frames = groups.entry(new.object).or_default();
        let is_aligned = |rotation: &Quat| (rotation.inverse() * new.rotation).imag().norm() < 1e-5;
        let found = frames.iter().position(|(rotation, ..)| is_aligned(rotation));
        let frame = found.unwrap_or_else(|| {
            frames.push((new.rotation, new.center, Vec::new()));
            frames.len() - 1
        });
        let (rotation, origin, blocks) = &mut frames[frame];
        let (center, solid) =
            (rotation.inverse() * (new.center - *origin), new.half.product() * 8.0);
        let mut block = Block { place, min: center - new.half, max: center + new.half, solid };
        while let Some((i, union)) =
            blocks.iter().enumerate().find_map(|(i, old)| Some((i, old.union(&block, options)?)))
        {
            merged[blocks.remove(i).place.max(block.place)] = None;
            merged[union.place] = Some(ColliderBox {
                center: *origin + *rotation * ((union.min + union.max) / 2.0),
                half: (union.max - union.min) / 2.0,
                ..boxes[union.place].clone()
            });
            block = union;
        }
        blocks.push(block);
    }
    merged.into_iter().flatten().collect()
}
