//! The render crate's types as components: their inspect lines, and their animation.

use playhouse_components::{Active, Enabled, Entity, Mut, Result, World};
use playhouse_render::effects::WorldSprite;
use playhouse_render::{
    AnimationStep, Camera, Light, Mesh, Mirror, ModelInstance, Node, Pane, Projection, Shape,
    Sprite, Text, TextureCamera, Visibility,
};

pub(super) fn register(world: &mut World) -> Result {
    world.register::<Mesh>()?.track_changes().inspect(|mesh| {
        let size = mesh.geometry.bounds().size();
        format!("{:.2} x {:.2} x {:.2} m, {}", size.x, size.y, size.z, mesh.material.color)
    });
    world.register::<Light>()?.track_changes().inspect(|light| {
        format!("{:?}, {}, intensity {}", light.kind, light.color, light.intensity)
    });
    world.register::<ModelInstance>()?.track_changes().inspect(|instance| {
        let name = instance.model.asset_path().unwrap_or("made in code");
        match instance.clip() {
            Some(clip) => format!("{name}, playing {clip} at {:.2} s", instance.time()),
            None => name.to_owned(),
        }
    });
    world
        .register::<Node>()?
        .track_changes()
        .inspect(|root| format!("{} nodes", root.iter().count()));
    world
        .register::<Mirror>()?
        .track_changes()
        .inspect(|mirror| format!("{:.2} x {:.2} m", mirror.width, mirror.height));
    world.register::<TextureCamera>()?.track_changes();
    world.register::<Camera>()?.inspect(|camera| match camera.projection {
        Projection::Perspective => format!("{} degrees", camera.fov),
        other => format!("{other:?}"),
    });
    world.register::<Pane>()?;
    world.register::<Visibility>()?;
    world.register::<Sprite>()?;
    world.register::<Shape>()?;
    world.register::<Text>()?.inspect(|text| format!("{:?}", text.text));
    Ok(())
}

/// What happened to the models whose clips passed an event or travelled in this frame.
#[derive(Default)]
pub(crate) struct Steps(pub Vec<(Entity, AnimationStep)>);

/// Moves on the clips of the objects that tick. It leaves still models unchanged, so they cost
/// the renderer nothing.
pub(super) fn animate(world: &mut World, dt: f32) -> Result {
    let mut steps = Vec::new();
    let models = world.query::<(Entity, Mut<ModelInstance>)>();
    for (entity, mut model) in models.filter::<(Active, Enabled<ModelInstance>)>() {
        if model.is_animating() {
            let step = model.step(dt);
            if step != AnimationStep::default() {
                steps.push((entity, step));
            }
        }
    }
    if !steps.is_empty() {
        world.insert_resource(Steps(steps));
    }
    for mut tree in world.query::<Mut<Node>>().filter::<(Active, Enabled<Node>)>() {
        if tree.iter().filter_map(Node::model).any(ModelInstance::is_animating) {
            tree.advance(dt);
        }
    }
    for mut sprite in world.query::<Mut<WorldSprite>>().filter::<(Active, Enabled<WorldSprite>)>() {
        if sprite.is_animating() {
            sprite.advance(dt);
        }
    }
    Ok(())
}
