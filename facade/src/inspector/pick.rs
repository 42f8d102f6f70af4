//! Finding the drawn thing under the pointer, whether or not it has a collider.

use playhouse_components::{Component, Entity, World};
use playhouse_math::{Aabb, Mat4, MatrixExt, Ray};
use playhouse_render::{Mesh, ModelInstance, Node};

/// Shows each box that a plugin draws for an object, with the matrix that places it in the world.
pub(super) type Boxes = Box<dyn Fn(&World, &mut dyn FnMut(Entity, Aabb, Mat4))>;

/// The nearest thing on a ray, by its own bounding box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Picked {
    pub entity: Entity,
    pub bounds: Aabb,
    pub matrix: Mat4,
    distance: f32,
}

pub(super) fn pick(world: &World, ray: &Ray, others: &[Boxes]) -> Option<Picked> {
    let meshes = hits(world, ray, |mesh: &Mesh| mesh.visible.then(|| mesh.geometry.bounds()));
    let models = hits(world, ray, |model: &ModelInstance| model.visible.then(|| model.bounds()));
    let trees = hits(world, ray, |tree: &Node| tree.visible.then(|| tree.bounds()));
    let mut painted = Vec::new();
    for boxes in others {
        boxes(world, &mut |entity, bounds, matrix| {
            painted.extend(hit(ray, entity, bounds, matrix))
        });
    }
    meshes
        .chain(models)
        .chain(trees)
        .chain(painted)
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn hits<T: Component>(
    world: &World,
    ray: &Ray,
    bounds: fn(&T) -> Option<Aabb>,
) -> impl Iterator<Item = Picked> {
    world.query_ref::<(Entity, &T)>().into_iter().filter_map(move |(entity, thing)| {
        let shows = world.is_shown(entity) && world.is_component_enabled::<T>(entity);
        let (bounds, matrix) = (bounds(thing).filter(|_| shows)?, world.world_matrix(entity).ok()?);
        hit(ray, entity, bounds, matrix)
    })
}

fn hit(ray: &Ray, entity: Entity, bounds: Aabb, matrix: Mat4) -> Option<Picked> {
    let inverse = matrix.try_inverse()?;
    let local =
        Ray::new(inverse.apply_to_point(ray.origin), inverse.apply_to_vector(ray.direction));
    // A box around the eye, such as the sky's, would hide everything else.
    let entry = local.hit_aabb(&bounds).filter(|&distance| distance > 0.0)?;
    let distance = matrix.apply_to_point(local.at(entry)).metric_distance(&ray.origin);
    Some(Picked { entity, bounds, matrix, distance })
}
