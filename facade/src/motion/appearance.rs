//! The colour and opacity of whatever an object is drawn with.

use playhouse_components::{Context, Entity, Result, World};
use playhouse_render::{
    Color, Light, MaterialOverride, Mesh, ModelInstance, Node, Shape, Sprite, Text,
};

use crate::objects::models_of;

/// Calls `visit` with the opacity of each drawn component of the object itself.
pub(super) fn opacities(world: &mut World, object: Entity, mut visit: impl FnMut(&mut f32)) {
    macro_rules! kinds {
        ($($kind:ty),+) => {$(
            if let Some(drawn) = world.try_get_mut::<$kind>(object) {
                visit(&mut drawn.opacity);
            }
        )+};
    }
    kinds!(Mesh, ModelInstance, Node, Sprite, Shape, Text);
}

/// Calls `visit` with the main colour of each drawn component of the object itself, or if none has
/// one, with the tint of its model.
pub(super) fn colors(world: &mut World, object: Entity, mut visit: impl FnMut(&mut Color)) {
    let mut any = false;
    own_colors(world, object, |color| {
        any = true;
        visit(color);
    });
    if !any && let Some(model) = world.try_get_mut::<ModelInstance>(object) {
        visit(&mut model.materials_mut().tint);
    }
}

/// The material override of an object's first model, or of one of that model's nodes.
pub(super) fn model_materials<'a>(
    world: &'a mut World,
    object: Entity,
    node: Option<&str>,
) -> Result<&'a mut MaterialOverride> {
    let model = models_of(world, object).next();
    let model = model.context("the object has no model; give it, an attachment or a child one")?;
    let model = world.get_mut::<ModelInstance>(model)?;
    Ok(match node {
        Some(node) => model.node_materials_mut(node)?,
        None => model.materials_mut(),
    })
}

fn own_colors(world: &mut World, object: Entity, mut visit: impl FnMut(&mut Color)) {
    if let Some(mesh) = world.try_get_mut::<Mesh>(object) {
        visit(&mut mesh.material.color);
    }
    if let Some(sprite) = world.try_get_mut::<Sprite>(object) {
        visit(&mut sprite.tint);
    }
    if let Some(Shape { fill: Some(fill), .. }) = world.try_get_mut(object) {
        visit(fill);
    }
    if let Some(text) = world.try_get_mut::<Text>(object) {
        visit(&mut text.fill);
    }
    if let Some(light) = world.try_get_mut::<Light>(object) {
        visit(&mut light.color);
    }
}

/// Multiplies every opacity and light intensity of the object and all under it.
pub(super) fn dim(world: &mut World, object: Entity, factor: f32) {
    let mut waiting = vec![object];
    while let Some(next) = waiting.pop() {
        waiting.extend(world.attachments(next).chain(world.children(next)));
        opacities(world, next, |opacity| *opacity *= factor);
        if let Some(light) = world.try_get_mut::<Light>(next) {
            light.intensity *= factor;
        }
    }
}
