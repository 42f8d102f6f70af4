//! From a visual and its material to a mesh.

use std::collections::BTreeMap;

use playhouse_components::{Result, World};
use playhouse_interactables::{MaterialSpec, Tint, VisualShape, VisualSpec};
use playhouse_math::{Vec3, vec3};
use playhouse_render::{AlphaMode, Color, Geometry, Material, Mesh, MeshData, Texture, Wrap};

use super::shapes;
use crate::GameExt;

/// Objects that come and go must not make the shared shapes grow for ever.
const MOST_SHAPES: usize = 4096;

pub(super) fn color(tint: Tint) -> Color {
    Color::hex(tint.0)
}

/// Shares the vertices of equal shapes, which lets the renderer draw them together.
#[derive(Default)]
pub(super) struct MeshCache {
    shapes: BTreeMap<Vec<u32>, Geometry>,
}

impl MeshCache {
    /// The mesh, and the scale that brings it to `size`.
    pub fn mesh(
        &mut self,
        world: &World,
        visual: &VisualSpec,
        spec: &MaterialSpec,
        size: Vec3,
    ) -> Result<(Mesh, Vec3)> {
        let tile = spec.tile.filter(|_| spec.texture.is_some());
        let (geometry, scale) = self.geometry(visual, size, tile)?;
        let mut material = if spec.unlit { Material::basic() } else { Material::standard() };
        material =
            material.color(color(spec.color)).roughness(spec.roughness).metalness(spec.metalness);
        material.emissive = spec.emissive.map_or(Color::BLACK, color);
        if let Some(path) = &spec.texture {
            material = material.map(Texture::new(world.assets().image(path)?).wrap(Wrap::Repeat));
        }
        if spec.opacity < 1.0 {
            material = material.opacity(spec.opacity).alpha_mode(AlphaMode::Blend);
        }
        if spec.double_sided || visual.shape == VisualShape::Sheet {
            material = material.double_sided();
        }
        let mut mesh = Mesh::new(geometry).material(material).receive_shadow();
        mesh.cast_shadow = visual.shadow && spec.opacity >= 0.5;
        Ok((mesh, scale))
    }

    fn geometry(
        &mut self,
        visual: &VisualSpec,
        size: Vec3,
        tile: Option<f32>,
    ) -> Result<(Geometry, Vec3)> {
        let lathe_width =
            || visual.profile.iter().fold(0.0, |most: f32, point| most.max(2.0 * point[0]));
        let width = size.x.max(size.z)
            * if visual.shape == VisualShape::Lathe { lathe_width() } else { 1.0 };
        // Small things get fewer sides.
        let sides = [(0.06, 10), (0.25, 16), (0.8, 24)]
            .iter()
            .find(|step| width < step.0)
            .map_or(32, |s| s.1);
        let built_in = match visual.shape {
            VisualShape::Box if visual.round == 0.0 => Some(Geometry::cuboid(1.0, 1.0, 1.0)),
            VisualShape::Sphere => Some(Geometry::sphere(0.5).segments(sides)),
            VisualShape::Cylinder => {
                Some(Geometry::tapered_cylinder(0.5 * visual.taper, 0.5, 1.0).segments(sides))
            }
            VisualShape::Cone => Some(Geometry::cone(0.5, 1.0).segments(sides)),
            _ => None,
        };
        if let (Some(geometry), None) = (&built_in, tile) {
            return Ok((geometry.clone(), size));
        }

        // A tiled texture is laid out from the object's origin, so that it runs on across walls.
        let origin = if tile.is_some() { visual.center_and_size().0 } else { Vec3::zeros() };
        let numbers = [visual.round, visual.taper, tile.unwrap_or(0.0)];
        let numbers =
            numbers.iter().chain(&size).chain(&origin).chain(visual.profile.as_flattened());
        let key = [visual.shape as u32, visual.folds]
            .into_iter()
            .chain(numbers.map(|n| n.to_bits()))
            .collect();
        if self.shapes.len() >= MOST_SHAPES {
            self.shapes.clear();
        }
        if let Some(geometry) = self.shapes.get(&key) {
            return Ok((geometry.clone(), Vec3::repeat(1.0)));
        }
        let mut data = match (built_in, visual.shape) {
            (Some(geometry), _) => shapes::stretch(geometry.to_mesh_data(), size),
            (_, VisualShape::Lathe) => shapes::stretch(shapes::lathe(&visual.profile, sides), size),
            (_, VisualShape::Capsule) => shapes::capsule(size, sides),
            (_, VisualShape::Torus) => shapes::torus(size, sides),
            (_, VisualShape::Wedge) => shapes::stretch(shapes::wedge(), size),
            (_, VisualShape::Sheet) => shapes::sheet(size, visual.folds),
            _ => shapes::rounded_box(size, visual.round),
        };
        if let Some(tile) = tile {
            lay_tiles(&mut data, visual.shape, origin, tile);
        }
        let geometry = Geometry::custom(data)?;
        self.shapes.insert(key, geometry.clone());
        Ok((geometry, Vec3::repeat(1.0)))
    }
}

/// Gives the vertices texture coordinates that count `tile` metres as one.
fn lay_tiles(data: &mut MeshData, shape: VisualShape, origin: Vec3, tile: f32) {
    let reach = data
        .positions
        .iter()
        .fold(Vec3::zeros(), |most, &point| most.sup(&Vec3::from(point).abs()));
    let around = (std::f32::consts::PI * (reach.x + reach.z) / tile).round().max(1.0);
    let flat = matches!(shape, VisualShape::Box | VisualShape::Wedge | VisualShape::Sheet);
    let capped = matches!(shape, VisualShape::Cylinder | VisualShape::Cone);
    for ((uv, &point), &normal) in data.uvs.iter_mut().zip(&data.positions).zip(&data.normals) {
        let (at, normal) = ((Vec3::from(point) + origin) / tile, Vec3::from(normal));
        let facing = if shape == VisualShape::Sheet { vec3(0.0, 0.0, 1.0) } else { normal };
        *uv = match facing.iamax() {
            _ if !(flat || capped && normal.y.abs() > 0.999) => [uv[0] * around, -at.y],
            0 => [-at.z * facing.x.signum(), -at.y],
            1 => [at.x, at.z],
            _ => [at.x * facing.z.signum(), -at.y],
        };
    }
}
