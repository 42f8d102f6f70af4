//! Drawing an object that a rollback has moved on its way from where it was seen.

use std::collections::BTreeMap;

use playhouse_components::{Change, Entity, Result, Watcher, World};
use playhouse_math::{Mat4, ORIGIN, Quat, Transform, Vec3, slerp};
use playhouse_render::Scene;

use super::status::Net;
use crate::draw::{Painter, Picture};

/// The share of a correction that is left after a frame.
const LEFT_AFTER_A_FRAME: f32 = 0.8;
/// An object that is further out than this has been teleported, and jumps.
const FURTHEST: f32 = 3.0;
const UNNOTICED: f32 = 1e-3;

type Corrections = BTreeMap<Entity, (Vec3, Quat)>;

#[derive(Default)]
pub(super) struct Easing {
    watcher: Watcher<Transform>,
    /// Where each object with no parent was last shown.
    seen: BTreeMap<Entity, Transform>,
}

impl Easing {
    /// Notes what has moved. After a rollback to the frame last shown, that is what was guessed wrong.
    pub fn follow(&mut self, world: &World, corrections: &mut Corrections, was_wrong: bool) {
        self.watcher.poll(world, |change| match change {
            Change::Added(object, now) | Change::Changed(object, now)
                if world.parent(object).or(world.owner(object)).is_none() =>
            {
                if let Some(before) =
                    self.seen.insert(object, *now).filter(|it| was_wrong && it != now)
                {
                    let (shift, turn) =
                        corrections.entry(object).or_insert((ORIGIN, Quat::identity()));
                    *shift += before.position - now.position;
                    *turn *= before.rotation * now.rotation.inverse();
                }
            }
            Change::Added(object, _) | Change::Changed(object, _) | Change::Removed(object) => {
                self.seen.remove(&object);
                corrections.remove(&object);
            }
        });
    }
}

pub(super) fn fade(corrections: &mut Corrections) {
    corrections.retain(|_, (shift, turn)| {
        let is_near = shift.norm() <= FURTHEST;
        *shift *= LEFT_AFTER_A_FRAME;
        *turn = slerp(Quat::identity(), *turn, LEFT_AFTER_A_FRAME);
        is_near && shift.norm().max(turn.imag().norm()) > UNNOTICED
    });
}

/// Holds the objects that it has displaced.
#[derive(Default)]
pub(super) struct EasingPainter(Vec<Entity>);

impl Painter for EasingPainter {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        let world = picture.world();
        self.0.drain(..).try_for_each(|object| picture.displace(scene, object, None))?;
        for (&root, (shift, turn)) in
            world.try_resource::<Net>().iter().flat_map(|net| &net.corrections)
        {
            let Ok(place) = world.transform(root).map(|it| it.position) else { continue };
            let offset = Mat4::new_translation(&(place + shift))
                * turn.to_homogeneous()
                * Mat4::new_translation(&-place);
            let mut parts = vec![root];
            while let Some(part) = parts.pop() {
                parts.extend(world.children(part).chain(world.attachments(part)));
                picture.displace(scene, part, Some(offset))?;
                self.0.push(part);
            }
        }
        Ok(())
    }
}
