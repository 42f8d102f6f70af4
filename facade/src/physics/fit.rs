//! The shapes of fitted colliders.

use std::collections::BTreeMap;

use playhouse_collision::{Collider, ColliderShape, MeshFit};
use playhouse_components::{Entity, Error, Result, World};
use playhouse_math::{Aabb, Vec3};
use playhouse_render::{
    AssetId, AssetWatch, Geometry, Mesh, MeshData, Model, ModelInstance, Node, Topology,
};

/// How many shapes of primitives are kept for the next object that draws the same thing.
const KEPT: usize = 512;
/// As `KEPT`, for the vertices of custom meshes in all. Keeping a shape keeps its mesh in memory.
const KEPT_VERTICES: usize = 1 << 18;

/// A shape and its offset; `None` for something that has no triangles, such as a model still loading.
type Fitted = Option<(ColliderShape, Vec3)>;

/// Makes the shapes, and shares them between objects that draw the same thing.
#[derive(Default)]
pub(super) struct Fitter {
    meshes: Vec<(Geometry, MeshFit, Fitted)>,
    models: BTreeMap<AssetId, FittedModel>,
    /// The model that each fitted collider follows.
    model_of: BTreeMap<Entity, AssetId>,
    trees: BTreeMap<Entity, (MeshFit, Fitted)>,
}

/// The shapes of one model, which last for as long as the game holds the model.
struct FittedModel {
    watch: AssetWatch,
    /// Held only while it has `users`, to see its reloads.
    model: Option<Model>,
    users: usize,
    version: u64,
    /// By the first and last of the nodes that are drawn, and whether they are as authored.
    shapes: BTreeMap<(usize, usize, bool), Vec<(MeshFit, Fitted)>>,
}

impl FittedModel {
    /// Drops shapes that are of an earlier version of `model`, and says whether they were.
    fn forget_if_reloaded(&mut self) -> bool {
        let version = self.model.as_ref().map_or(self.version, Model::version);
        let reloaded = std::mem::replace(&mut self.version, version) != version;
        if reloaded {
            self.shapes.clear();
        }
        reloaded
    }
}

impl Fitter {
    /// `collider` with the shape of what `entity` draws.
    pub fn fit(
        &mut self,
        world: &World,
        entity: Entity,
        collider: &Collider,
        fit: MeshFit,
    ) -> Result<Option<Collider>> {
        let fitted = if let Some(mesh) = world.try_get::<Mesh>(entity) {
            self.fit_mesh(&mesh.geometry, fit)?
        } else if let Some(instance) = world.try_get::<ModelInstance>(entity) {
            self.fit_model(entity, instance, fit)?
        } else if let Some(tree) = world.try_get::<Node>(entity) {
            self.fit_tree(entity, tree, fit)?
        } else {
            return Err(Error::msg(
                "its collider is fitted, but it has no Mesh, ModelInstance or Node; add one, or give the collider a shape",
            ));
        };
        Ok(fitted
            .map(|(shape, offset)| collider.with_shape(shape).offset(collider.offset + offset)))
    }

    /// Drops the shapes of models whose files have been loaded again, and says if there were any.
    pub fn forget_reloaded(&mut self) -> bool {
        self.models.values_mut().fold(false, |any, model| model.forget_if_reloaded() | any)
    }

    /// Lets go of the model that `entity` was fitted to, if any.
    pub fn release(&mut self, entity: Entity) {
        if let Some(fitted) = self.model_of.remove(&entity).and_then(|id| self.models.get_mut(&id))
        {
            fitted.users -= 1;
            if fitted.users == 0 {
                fitted.model = None;
            }
        }
    }

    /// Drops the shapes of models that nothing holds any more.
    pub fn drop_unused(&mut self) {
        self.models.retain(|_, model| model.watch.is_alive());
    }

    /// Drops the shape of a tree that has changed or gone.
    pub fn forget_tree(&mut self, entity: Entity) {
        self.trees.remove(&entity);
    }

    fn fit_tree(&mut self, entity: Entity, tree: &Node, fit: MeshFit) -> Result<Fitted> {
        if let Some((_, fitted)) = self.trees.get(&entity).filter(|it| it.0 == fit) {
            return Ok(fitted.clone());
        }
        let fitted = fit_triangles(&tree.triangles(), fit)?;
        self.trees.insert(entity, (fit, fitted.clone()));
        Ok(fitted)
    }

    fn fit_mesh(&mut self, geometry: &Geometry, fit: MeshFit) -> Result<Fitted> {
        if fit == MeshFit::Bounds {
            return Ok(fit_box(geometry.bounds()));
        }
        let primitive = match *geometry {
            Geometry::Cuboid { width, height, depth } => {
                ColliderShape::cuboid(width, height, depth)
            }
            Geometry::Sphere { radius, .. } => ColliderShape::sphere(radius),
            Geometry::Capsule { radius, height } => ColliderShape::capsule(radius, height),
            Geometry::Cylinder { radius_top, radius_bottom, height, .. }
                if radius_top == radius_bottom =>
            {
                ColliderShape::cylinder(radius_top, height)
            }
            Geometry::Cylinder { .. } => {
                return self.fit_tessellated(geometry, MeshFit::ConvexHull);
            }
            Geometry::Plane { .. } => return self.fit_tessellated(geometry, MeshFit::Exact),
            _ => return self.fit_tessellated(geometry, fit),
        };
        Ok(Some((primitive, Vec3::zeros())))
    }

    fn fit_tessellated(&mut self, geometry: &Geometry, fit: MeshFit) -> Result<Fitted> {
        if let Some((.., fitted)) =
            self.meshes.iter().rev().find(|it| it.1 == fit && it.0 == *geometry)
        {
            return Ok(fitted.clone());
        }
        let fitted = fit_triangles(&geometry.to_mesh_data(), fit)?;
        let vertices = |geometry: &Geometry| match geometry {
            Geometry::Custom(mesh) => mesh.positions.len(),
            _ => 0,
        };
        let mut kept_vertices: usize = self.meshes.iter().map(|it| vertices(&it.0)).sum();
        while self.meshes.len() == KEPT || kept_vertices > KEPT_VERTICES {
            kept_vertices -= vertices(&self.meshes.remove(0).0);
        }
        self.meshes.push((geometry.clone(), fit, fitted.clone()));
        Ok(fitted)
    }

    /// A model is fitted at rest, whatever its instance is playing.
    fn fit_model(
        &mut self,
        entity: Entity,
        instance: &ModelInstance,
        fit: MeshFit,
    ) -> Result<Fitted> {
        let model = &instance.model;
        self.release(entity);
        self.model_of.insert(entity, model.id());
        let known = self.models.entry(model.id()).or_insert_with(|| FittedModel {
            watch: model.watch(),
            model: None,
            users: 0,
            version: model.version(),
            shapes: BTreeMap::new(),
        });
        known.users += 1;
        if known.model.is_none() {
            known.model = Some(model.clone());
            known.forget_if_reloaded();
        }
        let nodes = instance.drawn_nodes();
        let shapes =
            known.shapes.entry((nodes.start, nodes.end, instance.is_as_authored())).or_default();
        if let Some((_, fitted)) = shapes.iter().find(|it| it.0 == fit) {
            return Ok(fitted.clone());
        }
        let fitted = fit_triangles(&instance.at_rest().triangles(), fit)?;
        shapes.push((fit, fitted.clone()));
        Ok(fitted)
    }
}

fn fit_box(bounds: Aabb) -> Fitted {
    let size = bounds.size().sup(&Vec3::repeat(1e-3));
    (!bounds.is_empty()).then(|| (ColliderShape::Cuboid { size }, bounds.center()))
}

fn fit_triangles(data: &MeshData, fit: MeshFit) -> Result<Fitted> {
    if data.positions.is_empty() {
        return Ok(None);
    }
    let points = data.positions.iter().map(|&position| Vec3::from(position));
    let shape = match fit {
        MeshFit::Bounds => return Ok(fit_box(Aabb::from_points(points))),
        MeshFit::Exact if data.topology == Topology::Triangles => {
            let corner = |nth: usize| data.indices.get(nth).copied().unwrap_or(nth as u32);
            let triangles =
                (0..data.triangle_count()).map(|nth| [0, 1, 2].map(|it| corner(3 * nth + it)));
            ColliderShape::triangle_mesh(points, triangles)?
        }
        _ => ColliderShape::convex_hull(points)?,
    };
    Ok(Some((shape, Vec3::zeros())))
}
