//! Showing one model, framed and lit.

use std::path::Path;

use playhouse::{looks::LooksExt, prelude::*};
use serde_json::{Value, json};

const FOV: f32 = 40.0;

/// Loads a model and poses it.
pub fn load(file: &Path, clip: Option<&str>, time: Option<f32>) -> Result<ModelInstance> {
    let mut instance = ModelInstance::new(&Model::load(file)?).as_authored().with_lights();
    instance.model.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let first = time.and_then(|_| instance.model.clip_names().into_iter().next());
    if let Some(clip) = clip.or(first.as_deref()) {
        instance.play(clip)?.seek(time.unwrap_or(0.0));
    }
    Ok(instance)
}

pub fn info(instance: &ModelInstance) -> Value {
    let (model, bounds) =
        (&instance.model, Some(instance.bounds()).filter(|bounds| !bounds.is_empty()));
    let clips =
        model.clips().into_iter().map(|clip| json!({"name": clip.name, "duration": clip.duration}));
    json!({
        "triangles": instance.triangle_count(),
        "nodes": model.node_names(),
        "clips": clips.collect::<Vec<_>>(),
        "box": bounds.unwrap_or(Aabb::new(ORIGIN, ORIGIN)),
    })
}

/// The box around the model through all of its clip, so that it never leaves the picture.
fn reach(instance: &ModelInstance) -> Aabb {
    const POSES: u32 = 16;
    let duration =
        instance.clip().and_then(|clip| instance.model.clip_duration(clip)).unwrap_or(0.0);
    let mut posed = instance.clone();
    (0..POSES).filter(|_| duration > 0.0).fold(instance.bounds(), |bounds, pose| {
        posed.seek(duration * pose as f32 / POSES as f32);
        bounds.union(&posed.bounds())
    })
}

fn keys(me: &mut Actor, _: f32) -> Result {
    let (next, pause) = (me.input().pressed(Key::Space), me.input().pressed(Key::P));
    if next {
        let instance = me.get_mut::<ModelInstance>()?;
        let clips = instance.model.clip_names();
        let playing = clips.iter().position(|clip| Some(clip.as_str()) == instance.clip());
        if let Some(clip) = clips.iter().cycle().nth(playing.map_or(0, |index| index + 1)) {
            instance.cross_fade(clip, 0.25)?;
        }
    }
    if pause && let Some(playback) = me.get_mut::<ModelInstance>()?.playback_mut() {
        playback.speed = 1.0 - playback.speed;
    }
    Ok(())
}

fn caption(world: &World, canvas: &mut Canvas) -> Result {
    let (_, instance) = world.single::<ModelInstance>()?;
    let mut words = format!("{} triangles", instance.triangle_count());
    if let Some(clip) = instance.clip() {
        words += &format!("    {clip}  {:.2} s", instance.time());
    }
    canvas.label(&words, [12.0, 12.0], 16.0, Color::WHITE);
    let help = "Drag: orbit    Wheel: zoom    Space: next clip    P: pause    Esc: quit";
    canvas.label(help, [12.0, canvas.size().y - 26.0], 14.0, Color::LIGHT_GRAY);
    Ok(())
}

/// A game that shows the model. For a `player` it also plays a clip and lists the keys.
pub fn show(mut instance: ModelInstance, player: bool) -> EngineBuilder {
    let game = Engine::builder().background(Color::hex(0x2b303b)).level("model", move |world| {
        if let Some(first) =
            instance.model.clip_names().first().filter(|_| player && instance.clip().is_none())
        {
            instance.play(first)?;
        }
        // A picture that is taller than wide is narrower than the vertical field of view.
        let size = world.view().size();
        let orbit =
            Orbit::framing(&reach(&instance), FOV * (size.x / size.y).min(1.0)).angles(0.7, 0.3);
        let lens =
            Camera::perspective(FOV).near(orbit.min_distance / 4.0).far(orbit.max_distance * 2.0);
        let mut eye = world.spawn((lens, orbit))?;
        eye.attach(Light::directional().intensity(2.2))?
            .offset(pos(-1.0, 1.5, 2.0).looking_at(ORIGIN));
        if world.looks().sky.is_none() {
            world.spawn(Light::hemisphere().intensity(1.4))?;
        }
        world.spawn((instance.clone(), on_tick(keys)))?;
        Ok(())
    });
    if player { game.overlay(caption) } else { game }
}
