//! What makes two geometries or two materials the same, so that they are drawn together.

use playhouse_math::{Vec3, vec3};

use super::physical;
use crate::shader::ShaderKey;
use crate::{
    AlphaMode, AssetId, Geometry, Material, MaterialKind, Sampler, SharedMesh, Side, Texture, UvSet,
};

/// A geometry less its size. Floats are held as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShapeKey {
    Cuboid([u32; 3]),
    Sphere { segments: u32 },
    Cylinder { sizes: [u32; 3], segments: u32 },
    Capsule([u32; 2]),
    Plane,
    Custom(usize),
}

impl ShapeKey {
    /// The shared shape of a geometry, and the scale that brings it to size.
    pub fn of(geometry: &Geometry) -> (Self, Vec3) {
        // A solid that is flat along an axis keeps that in its shape, since zero scale hides it.
        let split = |size: f32| if size == 0.0 { (0, 1.0) } else { (1_f32.to_bits(), size.abs()) };
        match *geometry {
            Geometry::Cuboid { width, height, depth } => {
                let [x, y, z] = [width, height, depth].map(split);
                (Self::Cuboid([x.0, y.0, z.0]), vec3(x.1, y.1, z.1))
            }
            Geometry::Sphere { radius, segments } => {
                (Self::Sphere { segments }, Vec3::repeat(radius.abs()))
            }
            Geometry::Cylinder { radius_top, radius_bottom, height, segments } => {
                let (radius, y) = (radius_top.abs().max(radius_bottom.abs()), split(height));
                let [top, bottom] = [radius_top, radius_bottom].map(|r| (r / radius).to_bits());
                (Self::Cylinder { sizes: [top, bottom, y.0], segments }, vec3(radius, y.1, radius))
            }
            Geometry::Capsule { radius, height } => (
                Self::Capsule([1.0, height / radius].map(f32::to_bits)),
                Vec3::repeat(radius.abs()),
            ),
            Geometry::Plane { width, height } => (Self::Plane, vec3(width, height, 1.0).abs()),
            Geometry::Custom(ref mesh) => (Self::Custom(mesh.identity()), Vec3::repeat(1.0)),
        }
    }

    /// Whether the shape is known to be closed.
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Plane | Self::Custom(_))
    }

    /// The vertices of the shape that `geometry` gave this key for.
    pub fn build(self, geometry: &Geometry) -> SharedMesh {
        let float = f32::from_bits;
        let shape = match self {
            Self::Cuboid([x, y, z]) => Geometry::cuboid(float(x), float(y), float(z)),
            Self::Sphere { segments } => Geometry::sphere(1.0).segments(segments),
            Self::Cylinder { sizes: [top, bottom, y], segments } => {
                Geometry::tapered_cylinder(float(top), float(bottom), float(y)).segments(segments)
            }
            Self::Capsule([radius, height]) => Geometry::capsule(float(radius), float(height)),
            Self::Plane => Geometry::plane(1.0, 1.0),
            Self::Custom(_) => geometry.clone(),
        };
        match shape {
            Geometry::Custom(mesh) => mesh,
            shape => SharedMesh::from_checked(shape.to_mesh_data()),
        }
    }
}

/// A material less its colour and opacity. Floats are held as their bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MaterialKey {
    numbers: [u32; 10],
    kind: MaterialKind,
    alpha_mode: std::mem::Discriminant<AlphaMode>,
    side: Side,
    switches: [bool; 4],
    maps: [Option<MapKey>; 5],
    physical: Option<Box<PhysicalKey>>,
    shader: Option<ShaderKey>,
}

type PhysicalKey = ([u32; 14], [Option<MapKey>; 7]);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct MapKey {
    image: AssetId,
    sampler: Sampler,
    uv_set: UvSet,
    transform: [u32; 5],
}

impl MaterialKey {
    pub fn of(m: &Material) -> Self {
        let map = |texture: &Texture| {
            let Texture { image, sampler, uv_set, offset, rotation, scale } = texture;
            let transform = [offset.x, offset.y, *rotation, scale.x, scale.y].map(f32::to_bits);
            MapKey { image: image.id(), sampler: *sampler, uv_set: *uv_set, transform }
        };
        let numbers = [
            m.emissive.r,
            m.emissive.g,
            m.emissive.b,
            m.emissive_intensity,
            m.metalness,
            m.roughness,
            m.normal_scale,
            m.occlusion_strength,
            alpha_cutoff(m),
            m.softness,
        ];
        Self {
            numbers: numbers.map(f32::to_bits),
            kind: m.kind,
            alpha_mode: std::mem::discriminant(&m.alpha_mode),
            side: m.side,
            switches: [m.wireframe, m.flat_shading, m.fog, m.tone_mapped],
            maps: textures(m).map(|texture| texture.map(map)),
            shader: m.shader.clone().map(ShaderKey),
            physical: physical::of(m).map(|it| {
                Box::new((physical::numbers(it), physical::textures(it).map(|it| it.map(map))))
            }),
        }
    }
}

/// A material's maps, in the order of [`MaterialData::maps`](crate::backend::MaterialData::maps).
pub(crate) fn textures(m: &Material) -> [Option<&Texture>; 5] {
    [&m.map, &m.emissive_map, &m.metalness_roughness_map, &m.normal_map, &m.occlusion_map]
        .map(Option::as_ref)
}

/// The cutoff with the alpha of the base colour divided out, so that back ends need not know it.
pub(super) fn alpha_cutoff(material: &Material) -> f32 {
    match material.alpha_mode {
        AlphaMode::Mask(cutoff) if cutoff > 0.0 => (cutoff / material.color.a.max(0.0)).min(2.0),
        _ => 0.0,
    }
}
