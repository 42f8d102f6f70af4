//! Showing a scene that is described in JSON, with three.js's names.
//!
//! ```text
//! {background, shadows, camera: {position, rotation, fov, near, far},
//!  sky: {map, intensity, rotation, visible}, toneMapping, exposure,
//!  objects: [{position, rotation, scale, mesh | light | model}]}
//! ```
//!
//! A `map` is relative to the file, and a model's `path` to a folder of models.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use playhouse::looks::{LooksExt, Panorama, Sky};
use playhouse::math::nalgebra::Quaternion;
use playhouse::prelude::*;
use playhouse::render::{LightKind, MaterialKind};

/// A game that shows the scene at `path`.
pub fn show(path: &Path, models: Option<&Path>) -> Result<EngineBuilder> {
    let failure = format!("cannot open the scene {}", path.display());
    let folder = path.with_file_name("");
    let models = models.map_or(folder.clone(), Path::to_owned);
    let text = std::fs::read_to_string(path).context(failure.clone())?;
    Ok(Engine::builder().level("scene", move |world| {
        let file = serde_json::from_str::<File>(text.trim_start_matches('\u{feff}'));
        file.context(failure.clone())?.spawn(world, &folder, &models).context(failure.clone())
    }))
}

/// Overwrites each field of `$target` for which `$spec` has a value.
macro_rules! copy_given {
    ($target:ident, $spec:expr; $($field:ident),+) => {
        $($target.$field = $spec.$field.unwrap_or($target.$field);)+
    };
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    background: Option<Color>,
    shadows: Option<bool>,
    sky: Option<SkySpec>,
    tone_mapping: Option<ToneMapping>,
    exposure: Option<f32>,
    #[serde(default)]
    camera: CameraSpec,
    objects: Vec<ObjectSpec>,
}

impl File {
    fn spawn(self, world: &mut World, folder: &Path, models: &Path) -> Result {
        let (environment, mut camera) = (world.environment_mut(), Camera::default());
        copy_given!(environment, self; background, shadows, tone_mapping, exposure);
        let looks = world.looks_mut();
        looks.point_shadows = true;
        if let Some(sky) = self.sky {
            looks.sky = Some(sky.build(folder)?);
        }
        copy_given!(camera, self.camera; fov, near, far);
        world.spawn((camera, self.camera.pose.over(pos(0.0, 0.0, 10.0))))?;
        let mut maps = BTreeMap::new();
        for object in self.objects {
            world.spawn((
                object.pose.over(Transform::IDENTITY),
                object.mesh.map(|mesh| mesh.build(folder, &mut maps)).transpose()?,
                object.light.map(LightSpec::build),
                object.model.map(|model| model.build(models)).transpose()?,
            ))?;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct SkySpec {
    map: PathBuf,
    intensity: Option<f32>,
    rotation: Option<f32>,
    visible: Option<bool>,
}

impl SkySpec {
    fn build(self, folder: &Path) -> Result<Sky> {
        let mut sky = Sky::panorama(&Panorama::load(folder.join(&self.map))?);
        copy_given!(sky, self; intensity, rotation, visible);
        Ok(sky)
    }
}

#[derive(Default, Deserialize)]
struct PoseSpec {
    position: Option<Vec3>,
    rotation: Option<[f32; 4]>,
    scale: Option<Vec3>,
}

impl PoseSpec {
    fn over(&self, mut transform: Transform) -> Transform {
        copy_given!(transform, self; position, scale);
        let rotation = self.rotation.and_then(|xyzw| Quat::try_new(Quaternion::from(xyzw), 0.0));
        transform.with_rotation(rotation.unwrap_or(Quat::identity()))
    }
}

#[derive(Default, Deserialize)]
struct CameraSpec {
    #[serde(flatten)]
    pose: PoseSpec,
    fov: Option<f32>,
    near: Option<f32>,
    far: Option<f32>,
}

#[derive(Deserialize)]
struct ObjectSpec {
    #[serde(flatten)]
    pose: PoseSpec,
    mesh: Option<MeshSpec>,
    light: Option<LightSpec>,
    model: Option<ModelSpec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshSpec {
    geometry: GeometrySpec,
    #[serde(default)]
    material: MaterialSpec,
    billboard: Option<bool>,
    cast_shadow: Option<bool>,
    receive_shadow: Option<bool>,
    visible: Option<bool>,
    opacity: Option<f32>,
    layer: Option<i32>,
}

impl MeshSpec {
    fn build(self, folder: &Path, maps: &mut BTreeMap<PathBuf, Image>) -> Result<Mesh> {
        let mut mesh =
            Mesh::new(self.geometry.build()?).material(self.material.build(folder, maps)?);
        copy_given!(mesh, self; billboard, cast_shadow, receive_shadow, visible, opacity, layer);
        Ok(mesh)
    }
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum GeometrySpec {
    Box {
        width: f32,
        height: f32,
        depth: f32,
    },
    Sphere {
        radius: f32,
        segments: Option<u32>,
    },
    Cylinder {
        radius_top: f32,
        radius_bottom: f32,
        height: f32,
        segments: Option<u32>,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Plane {
        width: f32,
        height: f32,
    },
    Custom {
        positions: Vec<f32>,
        normals: Option<Vec<f32>>,
        uvs: Option<Vec<f32>>,
        indices: Option<Vec<u32>>,
    },
}

impl GeometrySpec {
    fn build(self) -> Result<Geometry> {
        let divided = |shape: Geometry, segments: Option<u32>| {
            shape.segments(segments.unwrap_or(Geometry::DEFAULT_SEGMENTS))
        };
        Ok(match self {
            Self::Box { width, height, depth } => Geometry::cuboid(width, height, depth),
            Self::Sphere { radius, segments } => divided(Geometry::sphere(radius), segments),
            Self::Cylinder { radius_top, radius_bottom, height, segments } => {
                divided(Geometry::tapered_cylinder(radius_top, radius_bottom, height), segments)
            }
            Self::Capsule { radius, height } => Geometry::capsule(radius, height),
            Self::Plane { width, height } => Geometry::plane(width, height),
            Self::Custom { positions, normals, uvs, indices } => {
                // In the file, V is 1 at the top of the image.
                let uvs = grouped("uvs", &uvs.unwrap_or_default())?
                    .into_iter()
                    .map(|[u, v]| [u, 1.0 - v]);
                let data = MeshData::new(grouped::<3>("positions", &positions)?)
                    .normals(grouped::<3>("normals", &normals.unwrap_or_default())?)
                    .uvs(uvs)
                    .indices(indices.unwrap_or_default());
                Geometry::custom(data)?
            }
        })
    }
}

fn grouped<const N: usize>(name: &str, flat: &[f32]) -> Result<Vec<[f32; N]>> {
    match flat.as_chunks() {
        (groups, []) => Ok(groups.to_vec()),
        _ => Err(format!("{name} has {} numbers; give {N} for each vertex", flat.len()).into()),
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct MaterialSpec {
    kind: Option<MaterialKind>,
    color: Option<Color>,
    emissive: Option<Color>,
    metalness: Option<f32>,
    roughness: Option<f32>,
    map: Option<PathBuf>,
    opacity: Option<f32>,
    wireframe: Option<bool>,
    flat_shading: Option<bool>,
    side: Option<Side>,
}

impl MaterialSpec {
    fn build(self, folder: &Path, maps: &mut BTreeMap<PathBuf, Image>) -> Result<Material> {
        let mut material = Material::default();
        copy_given!(material, self; kind, color, emissive, metalness, roughness);
        copy_given!(material, self; opacity, wireframe, flat_shading, side);
        let Some(path) = self.map else { return Ok(material) };
        if !maps.contains_key(&path) {
            maps.insert(path.clone(), Image::load(folder.join(&path))?);
        }
        Ok(material.map(&maps[&path]))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LightSpec {
    kind: LightKind,
    #[serde(alias = "sky")]
    color: Option<Color>,
    ground: Option<Color>,
    intensity: Option<f32>,
    distance: Option<f32>,
    decay: Option<f32>,
    angle: Option<f32>,
    penumbra: Option<f32>,
    cast_shadow: Option<bool>,
}

impl LightSpec {
    fn build(self) -> Light {
        let mut light = Light::default();
        light.kind = self.kind;
        copy_given!(light, self; color, ground, intensity, distance, decay, angle, penumbra, cast_shadow);
        light
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ModelSpec {
    path: PathBuf,
    animation: Option<String>,
    time: Option<f32>,
    cast_shadow: Option<bool>,
    receive_shadow: Option<bool>,
}

impl ModelSpec {
    fn build(self, models: &Path) -> Result<ModelInstance> {
        let mut instance =
            ModelInstance::new(&Model::load(models.join(&self.path))?).as_authored().with_lights();
        copy_given!(instance, self; cast_shadow, receive_shadow);
        if let Some(clip) = &self.animation {
            instance.play(clip)?.seek(self.time.unwrap_or(0.0));
        }
        Ok(instance)
    }
}
