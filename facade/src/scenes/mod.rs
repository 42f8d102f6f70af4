//! Levels and prefabs as files: JSON written by hand, or glTF from Blender.
//!
//! ```
//! use playhouse::{files::MemoryFiles, prelude::*, scenes::*};
//!
//! let files = MemoryFiles::new().with("ball.json", r#"{ "Mesh": { "sphere": 0.5, "color": "gold" } }"#);
//! let level = |world: &mut World| world.spawn_scene("ball.json", pos(0.0, 1.0, 0.0)).map(drop);
//! let engine = Engine::builder().asset_source(files).level("lawn", level).headless()?;
//! assert_eq!(engine.world().single::<Mesh>()?.1.material.color, Color::GOLD);
//! # Ok::<(), Error>(())
//! ```

mod cast;
mod catalog;
mod data;
mod document;
mod editing;
mod form;
mod forms;
mod gltf;
mod interactive;
mod json;
mod keys;
mod library;
mod marks;
mod names;
mod object;
mod plan;
mod printing;
mod problems;
mod reading;
mod resources;
mod roles;
mod schema;
mod values;
mod writing;

use playhouse_components::{Actor, Entity, Result, World};
use playhouse_kernel::{InWorld, Moment, Plugin, PluginId, Setup};
use playhouse_math::Transform;

use crate::assets::AssetsPlugin;
use crate::draw::DrawPlugin;
use crate::topics::{InteractPlugin, ScenesPlugin};

impl Plugin for ScenesPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![
            PluginId::of::<AssetsPlugin>(),
            PluginId::of::<DrawPlugin>(),
            PluginId::of::<InteractPlugin>(),
        ]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let world = setup.world_mut();
        world.register::<marks::SceneRoot>()?.inspect(|root| root.path.clone());
        world.register::<marks::SceneObject>()?.inspect(|object| format!("of {}", object.root));
        world.on(library::reload);
        setup.on(Moment::Loaded, library::watch_loaded);
        Ok(())
    }
}

/// Scenes, on a [`World`] and on an [`Actor`].
///
/// A scene's path is that of a JSON or glTF file in the asset folder, or `file#name` for one of
/// its prefabs. It is read once, and again whenever it is edited.
pub trait SceneExt: InWorld {
    /// Spawns a copy of a scene at a place in the world, and returns its top object.
    ///
    /// # Errors
    /// If the scene has problems, which are all listed, or a begin hook fails. None of its objects
    /// is there then.
    fn spawn_scene(&mut self, path: &str, at: impl Into<Transform>) -> Result<Actor<'_>> {
        let world = self.game_mut();
        let (path, plan) = library::plan(world, path)?;
        let root = cast::spawn(world, &plan, path, Some(at.into()))?;
        world.actor(root)
    }

    /// Reads and checks a scene without spawning it, so that a later spawn reads nothing.
    ///
    /// # Errors
    /// If it has problems, which are all listed.
    fn check_scene(&mut self, path: &str) -> Result {
        library::plan(self.game_mut(), path).map(drop)
    }

    /// An object and all under it as the text of a scene file. Refs that lead out of it are left
    /// out, with a warning.
    ///
    /// # Errors
    /// If the object is dead, or has a component that is running a hook or is marked neither `save`
    /// nor `transient`.
    fn scene_text(&self, object: Entity) -> Result<String> {
        writing::write(self.game(), object)
    }

    /// A JSON schema of scene files with this game's registered components, for an editor.
    ///
    /// # Errors
    /// Only if the engine's own defaults cannot be written as JSON.
    fn scene_schema(&self) -> Result<String> {
        schema::schema(self.game())
    }
}

impl<T: InWorld> SceneExt for T {}

/// Fills the level that is opening.
pub(crate) fn open_level(world: &mut World, path: &str) -> Result {
    let (path, plan) = library::plan(world, path)?;
    cast::spawn(world, &plan, path, None).map(drop)
}
