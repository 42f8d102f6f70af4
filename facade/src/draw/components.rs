//! The render crate's types as components: their inspect lines, and their animation.

use playhouse_components::{Component, Entity, Result, World};
use playhouse_render::effects::WorldSprite;
use playhouse_render::{
    AnimationStep, Camera, Light, Mesh, Mirror, ModelInstance, Node, Pane, Projection, Shape,
    Sprite, Text, TextureCamera, Visibility,
};

use crate::objects::{busy, is_switched_on};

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

/// Whether a model is animating, or could be once its file has arrived or been edited.
fn may_animate(model: &ModelInstance) -> bool {
    model.clip().is_some() || model.is_animating()
}

/// The objects that tick among those that `is_busy` accepts.
fn ticking<T: Component>(
    world: &mut World,
    is_busy: fn(&World, Entity, &T) -> bool,
) -> Vec<Entity> {
    let mut objects = busy(world, is_busy);
    objects.retain(|&it| world.is_active(it));
    objects
}

/// Moves on the clips of the objects that tick. It leaves still models unvisited and unchanged, so
/// they cost a frame and the renderer nothing.
pub(super) fn animate(world: &mut World, dt: f32) -> Result {
    let mut steps = Vec::new();
    for entity in ticking(world, |world, it, model| {
        may_animate(model) && is_switched_on::<ModelInstance>(world, it)
    }) {
        if world.get::<ModelInstance>(entity)?.is_animating() {
            let step = world.get_mut::<ModelInstance>(entity)?.step(dt);
            steps.extend((step != AnimationStep::default()).then_some((entity, step)));
        }
    }
    if !steps.is_empty() {
        world.insert_resource(Steps(steps));
    }
    for entity in ticking(world, |world, it, tree: &Node| {
        tree.iter().filter_map(Node::model).any(may_animate) && is_switched_on::<Node>(world, it)
    }) {
        if world
            .get::<Node>(entity)?
            .iter()
            .filter_map(Node::model)
            .any(ModelInstance::is_animating)
        {
            world.get_mut::<Node>(entity)?.advance(dt);
        }
    }
    for entity in ticking(world, |world, it, sprite: &WorldSprite| {
        sprite.is_animating() && is_switched_on::<WorldSprite>(world, it)
    }) {
        world.get_mut::<WorldSprite>(entity)?.advance(dt);
    }
    Ok(())
}
