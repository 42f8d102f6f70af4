//! Where one entity is.

use playhouse_math::{Mat4, Transform};
use smallvec::SmallVec;
use wide::f32x4;

use super::{Bond, State};
use crate::storage::Reader;
use crate::{Entity, Result, World};

/// The rule that places an entity, shared by single reads and bulk passes so that they agree.
#[derive(Clone, Copy)]
pub(super) struct Placer<'w> {
    state: &'w State,
    transforms: Reader<'w, Transform>,
}

impl<'w> Placer<'w> {
    #[inline]
    pub fn new(state: &'w State) -> Self {
        Self { state, transforms: state.stores.reader() }
    }

    #[inline(always)]
    pub fn own(self, index: u32) -> &'w Transform {
        self.transforms.get(index).unwrap_or(&Transform::IDENTITY)
    }

    /// An entity's transform relative to an ancestor, and that ancestor if it is not the world.
    /// An attachment's offset is folded into its owner's transform, which adds no shear.
    #[inline(always)]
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
        let mut from_the_root = chain.iter().rev();
        let root = from_the_root.next().map_or_else(Mat4::identity, Transform::matrix);
        from_the_root.fold(root, |above, local| multiply(&above, local))
    }
}

/// `above * local.matrix()`, where the last row of `above` is (0, 0, 0, 1).
#[inline(always)]
pub(super) fn multiply(above: &Mat4, local: &Transform) -> Mat4 {
    let [x, y, z, w]: [f32; 4] = local.rotation.coords.into();
    let [sx, sy, sz]: [f32; 3] = local.scale.into();
    let lanes = |a, b, c| f32x4::from_array([a, b, c, c]);
    let whole = f32x4::from_array([x, y, z, w]);
    let [x2, y2, z2, _] = (whole + whole).to_array();
    let [xx, yy, zz, _] = (whole * (whole + whole)).to_array();
    // The nine numbers of the local matrix, as three that add, three that subtract, and the diagonal.
    let (pairs, turns) = (lanes(x, y, x) * lanes(y2, z2, z2), f32x4::splat(w) * lanes(z2, x2, y2));
    let [m21, m32, m13, _] = ((pairs + turns) * lanes(sx, sy, sz)).to_array();
    let [m12, m23, m31, _] = ((pairs - turns) * lanes(sy, sz, sx)).to_array();
    let diagonal = f32x4::ONE - lanes(yy, xx, xx) - lanes(zz, zz, yy);
    let [m11, m22, m33, _] = (diagonal * lanes(sx, sy, sz)).to_array();

    let (x, y, z) =
        (turn(above, m11, m21, m31), turn(above, m12, m22, m32), turn(above, m13, m23, m33));
    Mat4::from([x.to_array(), y.to_array(), z.to_array(), last_column(above, local)])
}

/// The last column of that product, which is all that changes when `above` moves without turning.
#[inline(always)]
pub(super) fn last_column(above: &Mat4, local: &Transform) -> [f32; 4] {
    let position = &local.position;
    (turn(above, position.x, position.y, position.z) + f32x4::from_array(above.data.0[3]))
        .to_array()
}

#[inline(always)]
fn turn(matrix: &Mat4, a: f32, b: f32, c: f32) -> f32x4 {
    let column = |at: usize| f32x4::from_array(matrix.data.0[at]);
    column(0) * a + column(1) * b + column(2) * c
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
