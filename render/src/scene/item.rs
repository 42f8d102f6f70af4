//! What can be put in a scene, and where.

use playhouse_math::{Mat4, Transform, Vec3};

use crate::looks::Probe;
use crate::{Light, Mesh, Mirror, ModelInstance, Node, TextureCamera};

/// Anything that a [`Scene`](crate::Scene) can hold. A reference to each kind converts into one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SceneItem<'a> {
    /// A mesh.
    Mesh(&'a Mesh),
    /// A light.
    Light(&'a Light),
    /// A posed model.
    Model(&'a ModelInstance),
    /// A tree of meshes, lights and models.
    Node(&'a Node),
    /// A mirror.
    Mirror(&'a Mirror),
    /// A camera that draws into a texture.
    TextureCamera(&'a TextureCamera),
    /// A room's own surroundings.
    Probe(&'a Probe),
}

macro_rules! items {
    ($($variant:ident($kind:ty)),*) => {$(
        impl<'a> From<&'a $kind> for SceneItem<'a> {
            fn from(item: &'a $kind) -> Self {
                Self::$variant(item)
            }
        }
    )*};
}

items!(
    Mesh(Mesh),
    Light(Light),
    Model(ModelInstance),
    Node(Node),
    Mirror(Mirror),
    TextureCamera(TextureCamera),
    Probe(Probe)
);

/// A place in the world: a [`Transform`], an affine [`Mat4`] or a position.
pub trait Placement {
    /// The matrix from the thing's own space to the world.
    fn to_matrix(&self) -> Mat4;
}

impl Placement for Mat4 {
    fn to_matrix(&self) -> Mat4 {
        *self
    }
}

impl Placement for Transform {
    fn to_matrix(&self) -> Mat4 {
        self.matrix()
    }
}

impl Placement for Vec3 {
    fn to_matrix(&self) -> Mat4 {
        Mat4::new_translation(self)
    }
}

impl<P: Placement> Placement for &P {
    fn to_matrix(&self) -> Mat4 {
        P::to_matrix(self)
    }
}
