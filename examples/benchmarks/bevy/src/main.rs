//! Draws `cubes` or `yard` with Bevy, a frame at a time, for the benchmarks that start it.
//!
//! Usage: `playhouse-benchmarks-bevy SCENE device|host`. The second word says which of the two culls
//! meshes and sorts lights into clusters. Each line of its input is `frame`, which it answers with a
//! line of milliseconds, or `picture`, which it answers with the RGBA bytes of the last frame.

#![allow(clippy::disallowed_methods, reason = "timing needs the wall clock")]

mod scenes;

use std::io::Write;
use std::time::Instant;

use bevy_app::{App, PluginsState, TaskPoolPlugin, Update};
use bevy_asset::{Assets, Handle};
use bevy_camera::{ClearColor, Exposure, RenderTarget};
use bevy_color::Color;
use bevy_core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_light::cluster::GlobalClusterSettings;
use bevy_light::{GlobalAmbientLight, ShadowFilteringMethod};
use bevy_render::render_resource::{PollType, TextureFormat};
use bevy_render::renderer::RenderDevice;
use bevy_render::view::NoIndirectDrawing;
use bevy_render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_transform::components::Transform;

use scenes::Spin;

/// Enough for the shaders to load and the pipelines to be compiled.
const FRAMES_TO_START: usize = 6;

/// Present while a frame is timed, so that nothing turns in the others.
#[derive(Resource)]
struct Running;

#[derive(Resource)]
struct Picture(Vec<u8>);

fn turn(mut things: Query<(&mut Transform, &Spin)>) {
    things.iter_mut().for_each(|(mut place, spin)| place.rotate(spin.0));
}

/// Bevy's renderer and no more, and the image that it draws the scene into.
fn start(scene: &str, on_device: bool) -> Result<(App, Handle<Image>)> {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_diagnostic::FrameCountPlugin,
        bevy_time::TimePlugin,
        bevy_transform::TransformPlugin,
        bevy_window::WindowPlugin {
            primary_window: None,
            exit_condition: bevy_window::ExitCondition::DontExit,
            ..Default::default()
        },
        bevy_asset::AssetPlugin::default(),
        bevy_render::RenderPlugin { synchronous_pipeline_compilation: true, ..Default::default() },
        bevy_image::ImagePlugin::default(),
        bevy_mesh::MeshPlugin,
        bevy_camera::CameraPlugin,
        bevy_light::LightPlugin,
        bevy_core_pipeline::CorePipelinePlugin,
        bevy_pbr::PbrPlugin { add_default_deferred_lighting_plugin: false, ..Default::default() },
    ));
    app.insert_resource(ClearColor(Color::BLACK)).insert_resource(GlobalAmbientLight::NONE);
    app.add_systems(Update, turn.run_if(resource_exists::<Running>));
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let (camera, [width, height]) = match scene {
        "cubes" => scenes::cubes(world),
        "yard" => scenes::yard(world),
        _ => return Err("the scenes are cubes and yard".into()),
    };
    let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
    let image = world.resource_mut::<Assets<Image>>().add(image);
    // The cheapest shadow filter, and nothing done to the light but to encode it.
    world.entity_mut(camera).insert((
        RenderTarget::Image(image.clone().into()),
        Exposure { ev100: -1.2_f32.log2() },
        Tonemapping::None,
        DebandDither::Disabled,
        ShadowFilteringMethod::Hardware2x2,
    ));
    if !on_device {
        world.entity_mut(camera).insert(NoIndirectDrawing);
        world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    }
    (0..FRAMES_TO_START).try_for_each(|_| frame(&mut app))?;
    Ok((app, image))
}

fn frame(app: &mut App) -> Result {
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    Ok(())
}

fn picture(app: &mut App, image: &Handle<Image>) -> Result<Vec<u8>> {
    app.world_mut().remove_resource::<Running>();
    app.world_mut().spawn(Screenshot::image(image.clone())).observe(
        |taken: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Picture(taken.image.data.clone().unwrap_or_default()));
        },
    );
    for _ in 0..2 * FRAMES_TO_START {
        frame(app)?;
        if let Some(Picture(bytes)) = app.world_mut().remove_resource() {
            return Ok(bytes);
        }
    }
    Err("Bevy took no screenshot".into())
}

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [scene, culler] = &arguments[..] else {
        return Err("usage: playhouse-benchmarks-bevy SCENE device|host".into());
    };
    let ((mut app, image), mut output) = (start(scene, culler == "device")?, std::io::stdout());
    for line in std::io::stdin().lines() {
        match line?.as_str() {
            "frame" => {
                app.insert_resource(Running);
                let start = Instant::now();
                frame(&mut app)?;
                writeln!(output, "{}", start.elapsed().as_secs_f64() * 1e3)?;
            }
            "picture" => output.write_all(&picture(&mut app, &image)?)?,
            other => return Err(format!("{other} is neither frame nor picture").into()),
        }
        output.flush()?;
    }
    Ok(())
}
