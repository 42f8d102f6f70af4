//! The mark of a body that can be carried.

use playhouse_collision::{Body, Collider, MeshFit};
use playhouse_components::{Actor, Entity, Hooks, Result, World};
use playhouse_render::{Mesh, ModelInstance};
use serde::{Deserialize, Serialize};

use crate::Component;
use crate::interact::object::Interactive;

/// Offers its body to an [`Interactor`](crate::Interactor) with [`Hands`](super::Hands).
///
/// Where its entity lacks them, it adds a dynamic `Body` of 1 kg and a collider that fits the mesh
/// or model. On an [`Interactive`] that body stays upright.
#[derive(Clone, Debug, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Portable")]
#[serde(default)]
#[non_exhaustive]
pub struct Portable {
    /// What the prompt calls it: a string key, or else the text itself. Default: the name of its
    /// item or its type, or else "something".
    #[component(skip)]
    pub name: Option<String>,
}

impl Portable {
    /// One that the prompt calls by this string key or text.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()) }
    }
}

impl Hooks for Portable {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if me.component::<Collider>().is_none() {
            if me.has::<Mesh>() {
                me.insert(Collider::from_mesh())?;
            } else if me.has::<ModelInstance>() {
                me.insert(Collider::fitted(MeshFit::ConvexHull))?;
            }
        }
        if !me.has::<Body>() {
            let mut body = Body::dynamic();
            body.lock_rotation = me.has::<Interactive>();
            me.insert(body)?;
        }
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        self.name.clone()
    }
}

pub(in crate::interact) fn any_portable(world: &World) -> bool {
    world.count::<Portable>() > 0
}

pub(in crate::interact) fn is_portable(world: &World, body: Entity) -> bool {
    world.has::<Portable>(body)
}

pub(in crate::interact) fn name_of(world: &World, body: Entity) -> Option<&str> {
    world.try_get::<Portable>(body)?.name.as_deref()
}
