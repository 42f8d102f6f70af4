//! One mesh, model or light of an object, and what moves or lights it.

use playhouse_components::{Result, World};
use playhouse_interactables::{
    FuelSpec, GlowSpec, Interactables, PartSpec, PlacedObject, TankSpec, VisualShape, VisualSpec,
};
use playhouse_math::{Mat4, Transform, Vec3, vec3};
use playhouse_render::{Light, Mesh, ModelInstance, Scene, SceneHandle, SceneItem};

use super::surface::{MeshCache, color};
use crate::GameExt;

/// Everything needed to draw the pieces of one object.
pub(super) struct DrawContext<'a> {
    pub world: &'a World,
    pub sim: &'a Interactables,
    pub object: &'a PlacedObject,
    pub meshes: &'a mut MeshCache,
    pub scene: &'a mut Scene,
}

#[derive(Clone)]
enum Content {
    Mesh { mesh: Box<Mesh>, glow: Option<GlowSpec> },
    Model { instance: Box<ModelInstance>, nodes: Vec<(String, String)>, clip_seconds: Option<f32> },
    Light { light: Light, intensity: f32, source: Option<String> },
}

#[derive(Clone)]
pub(super) struct Piece {
    content: Content,
    /// In the object's coordinates, with everything closed, still and full.
    local: Mat4,
    part: Option<String>,
    soft: Option<String>,
    /// The store whose level sets its height, and the height of its base before `local`.
    level: Option<(String, f32)>,
    shown: Option<(SceneHandle, Mat4)>,
    /// The activity and channel that it was last lit for.
    lit: Option<(f32, u32)>,
}

impl DrawContext<'_> {
    fn piece(&self, content: Content, local: Mat4, part: &Option<String>) -> Piece {
        Piece {
            content,
            local,
            part: part.clone(),
            soft: None,
            level: None,
            shown: None,
            lit: None,
        }
    }

    pub fn plain(&self, mesh: Mesh, local: Mat4) -> Piece {
        self.piece(Content::Mesh { mesh: Box::new(mesh), glow: None }, local, &None)
    }

    pub fn light(
        &self,
        light: Light,
        local: Mat4,
        part: &Option<String>,
        source: &Option<String>,
    ) -> Piece {
        let (intensity, source) = (light.intensity, source.clone());
        self.piece(Content::Light { light, intensity, source }, local, part)
    }

    /// A piece for each time that a visual is drawn, inside `frame` and on `part`.
    pub fn visual(
        &mut self,
        visual: &VisualSpec,
        frame: &Mat4,
        part: &Option<String>,
    ) -> Result<Vec<Piece>> {
        let size = visual.center_and_size().1.sup(&Vec3::repeat(1e-4));
        let (content, scale) = match &visual.model {
            Some(path) => (self.model(visual, path)?, size),
            None => {
                let (mesh, scale) =
                    self.meshes.mesh(self.world, visual, &self.sim.material_of(visual), size)?;
                (Content::Mesh { mesh: Box::new(mesh), glow: visual.glow.clone() }, scale)
            }
        };
        let stands = visual.model.is_some() || visual.shape == VisualShape::Lathe;
        let base = if stands { 0.0 } else { -0.5 * size.y / scale.y };
        let place = |center| {
            let pose = Transform::at(center).with_rotation(visual.rotation()).matrix();
            let piece =
                self.piece(content.clone(), frame * pose.prepend_nonuniform_scaling(&scale), part);
            Piece {
                soft: visual.soft.clone(),
                level: visual.level.clone().map(|store| (store, base)),
                ..piece
            }
        };
        Ok(visual.positions().map(place).collect())
    }

    fn model(&self, visual: &VisualSpec, path: &str) -> Result<Content> {
        let model = self.world.assets().model(path)?;
        let mut instance = ModelInstance::new(&model).receive_shadow();
        instance.cast_shadow = visual.shadow;
        visual.clip.iter().try_for_each(|clip| instance.play(clip).map(drop))?;
        let clip_seconds =
            visual.clip.as_ref().and_then(|clip| model.clip_duration(clip)).filter(|&s| s > 0.0);
        Ok(Content::Model {
            instance: Box::new(instance),
            nodes: visual.nodes.clone().into_iter().collect(),
            clip_seconds,
        })
    }

    /// How a part has moved, in the object's coordinates.
    fn motion(&self, part: &str) -> Result<Mat4> {
        let part = self.sim.find::<PartSpec>((self.object.handle(), part))?;
        Ok(self.sim.member(part)?.matrix(self.sim.part_t(part)?))
    }

    /// How full a tank or fuel source is, from 0 to 1.
    fn fullness(&self, store: &str) -> Result<f32> {
        let (sim, key) = (self.sim, (self.object.handle(), store));
        Ok(match sim.member::<TankSpec>(key) {
            Ok(tank) => sim.tank_level(key)? / tank.capacity,
            Err(_) => sim.fuel_level(key)? / sim.member::<FuelSpec>(key)?.capacity,
        } as f32)
    }

    /// How hard a source works, in steps too small to see, and its channel.
    fn activity_of(&self, source: &str) -> Result<(f32, u32)> {
        let (object, sim) = (self.object.handle(), self.sim);
        let is_device = self.object.spec().devices.iter().any(|device| device.id == source);
        let channel = if is_device { sim.channel((object, source))? } else { 0 };
        Ok(((sim.activity(object, source)? * 64.0).round() / 64.0, channel))
    }
}

impl Piece {
    pub fn handle(&self) -> Option<SceneHandle> {
        self.shown.map(|(handle, _)| handle)
    }

    pub fn is_animated(&self) -> bool {
        matches!(self.content, Content::Model { clip_seconds: Some(_), .. })
    }

    pub fn remove(self, scene: &mut Scene) -> Result {
        Ok(self.shown.map_or(Ok(()), |(handle, _)| scene.remove(handle))?)
    }

    pub fn refresh(&mut self, context: &mut DrawContext<'_>) -> Result {
        let (matrix, restyled) = (self.matrix(context)?, self.restyle(context)?);
        let item: SceneItem<'_> = match &self.content {
            Content::Mesh { mesh, .. } => (&**mesh).into(),
            Content::Model { instance, .. } => (&**instance).into(),
            Content::Light { light, .. } => light.into(),
        };
        let Some((handle, was)) = &mut self.shown else {
            self.shown = Some((context.scene.add(item, matrix), matrix));
            return Ok(());
        };
        if restyled {
            context.scene.update(*handle, item)?;
        }
        if std::mem::replace(was, matrix) != matrix {
            context.scene.set_matrix(*handle, &matrix)?;
        }
        Ok(())
    }

    fn matrix(&self, context: &DrawContext<'_>) -> Result<Mat4> {
        let mut matrix = match &self.soft {
            Some(soft) => context.sim.sway_matrix((context.object.handle(), soft))?,
            None => context.object.placement().matrix(),
        };
        if let Some(part) = &self.part {
            matrix *= context.motion(part)?;
        }
        matrix *= self.local;
        if let Some((store, base)) = &self.level {
            let share = context.fullness(store)?.max(1e-4);
            matrix.prepend_translation_mut(&vec3(0.0, base * (1.0 - share), 0.0));
            matrix.prepend_nonuniform_scaling_mut(&vec3(1.0, share, 1.0));
        }
        Ok(matrix)
    }

    /// Lights, dims or poses the content, and returns whether it has changed.
    fn restyle(&mut self, context: &DrawContext<'_>) -> Result<bool> {
        let was = self.lit;
        match &mut self.content {
            Content::Mesh { mesh, glow: Some(glow) } => {
                let (activity, channel) = *self.lit.insert(context.activity_of(&glow.source)?);
                let tint = glow.channels.get(channel as usize % glow.channels.len().max(1));
                mesh.material.emissive = color(*tint.unwrap_or(&glow.color));
                mesh.material.emissive_intensity = glow.intensity * activity;
            }
            Content::Light { light, intensity, source: Some(source) } => {
                let (activity, _) = *self.lit.insert(context.activity_of(source)?);
                (light.intensity, light.visible) = (*intensity * activity, activity > 0.0);
            }
            Content::Model { instance, nodes, clip_seconds } => {
                if let Some(seconds) = clip_seconds {
                    instance.seek((context.sim.time() % f64::from(*seconds)) as f32);
                }
                pose_nodes(instance, nodes, &self.local, context)?;
                return Ok(clip_seconds.is_some() || !nodes.is_empty());
            }
            _ => {}
        }
        Ok(self.lit != was)
    }
}

/// Moves each node as its part has moved, wherever its own origin is. `local` places the model.
fn pose_nodes(
    instance: &mut ModelInstance,
    nodes: &[(String, String)],
    local: &Mat4,
    context: &DrawContext<'_>,
) -> Result {
    if nodes.is_empty() {
        return Ok(());
    }
    let rest = ModelInstance::new(&instance.model);
    for (node, part) in nodes {
        // A node that an edit has taken out of the model is skipped.
        let Some((in_parent, in_model)) = rest.node(node).zip(rest.node_matrix(node)) else {
            continue;
        };
        let in_object = local * in_model;
        if let Some(inverse) = in_object.try_inverse() {
            let moved = in_parent.matrix() * inverse * context.motion(part)? * in_object;
            *instance.pin_node(node)? = Transform::from_matrix(&moved);
        }
    }
    Ok(())
}
