//! Where one entity is.

use playhouse_math::{Mat4, Transform};
use smallvec::SmallVec;

use super::{Bond, State};
use crate::storage::TypedStore;
use crate::{Entity, Result, World};

/// The rule that places an entity, shared by single reads and bulk passes so that they agree.
#[derive(Clone, Copy)]
pub(super) struct Placer<'w> {
    state: &'w State,
    transforms: Option<&'w TypedStore<Transform>>,
}

impl<'w> Placer<'w> {
    #[inline]
    pub fn new(state: &'w State) -> Self {
        Self { state, transforms: state.stores.of() }
    }

    #[inline]
    fn own(self, index: u32) -> &'w Transform {
        self.transforms.and_then(|store| store.get(index)).unwrap_or(&Transform::IDENTITY)
    }

    /// An entity's transform relative to an ancestor, and that ancestor if it is not the world.
    /// An attachment's offset is folded into its owner's transform, which adds no shear.
    #[inline]
    pub fn step(self, index: u32) -> (Transform, Option<u32>) {
        let tree = &self.state.tree;
        match tree.parent(index) {
            Some(owner) if tree.bond(index) == Bond::Attachment => {
                (self.own(owner).compose(self.own(index)), tree.parent(owner))
            }
            parent => (*self.own(index), parent),
        }
    }

    fn matrix(self, index: u32) -> Mat4 {
        let steps = std::iter::successors(Some(self.step(index)), |(_, above)| {
            above.map(|at| self.step(at))
        });
        let chain: SmallVec<[Transform; 8]> = steps.map(|(local, _)| local).collect();
        let from_the_root = chain.iter().rev().map(Transform::matrix);
        from_the_root.reduce(|above, local| multiply(&above, &local)).unwrap_or_else(Mat4::identity)
    }
}

/// The product of two matrices whose last rows are (0, 0, 0, 1).
#[inline]
pub(super) fn multiply(above: &Mat4, local: &Mat4) -> Mat4 {
    let ([x, y, z, origin], local) = (above.data.0, local.data.0);
    let turn =
        |[a, b, c, _]: [f32; 4]| [0, 1, 2, 3].map(|row| x[row] * a + y[row] * b + z[row] * c);
    let moved = turn(local[3]);
    let position = [0, 1, 2, 3].map(|row| moved[row] + origin[row]);
    Mat4::from([turn(local[0]), turn(local[1]), turn(local[2]), position])
}

impl World {
    /// The entity's place relative to its parent or owner. Without a `Transform` it is the identity.
    #[inline]
    pub fn transform(&self, entity: Entity) -> Result<Transform> {
        Ok(*Placer::new(&self.state).own(self.readable(entity)?))
    }

    /// The entity's `Transform` to change. It is given the identity if it has none.
    #[inline]
    pub fn transform_mut(&mut self, entity: Entity) -> Result<&mut Transform> {
        if !self.has::<Transform>(entity) {
            self.give_transform(entity)?;
        }
        self.get_mut(entity)
    }

    #[cold]
    fn give_transform(&mut self, entity: Entity) -> Result {
        self.insert(entity, Transform::IDENTITY)
    }

    /// The entity's place in the world now. Shear from unevenly scaled parents is left out.
    pub fn world_transform(&self, entity: Entity) -> Result<Transform> {
        let (placer, index) = (Placer::new(&self.state), self.readable(entity)?);
        Ok(match placer.step(index) {
            (transform, None) => transform,
            _ => Transform::from_matrix(&placer.matrix(index)),
        })
    }

    /// The matrix from the entity's space to the world's now. It walks the ancestors: for many
    /// entities, [`WorldMatrices`](crate::WorldMatrices) gives the same bits faster.
    pub fn world_matrix(&self, entity: Entity) -> Result<Mat4> {
        Ok(Placer::new(&self.state).matrix(self.readable(entity)?))
    }
}
