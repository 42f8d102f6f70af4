//! The call of the builder that reaches [`crate::scenes`].

use super::builder::EngineBuilder;

/// Levels from files.
impl EngineBuilder {
    /// Adds a [`level`](Self::level) that is a [scene](crate::scenes) in the asset folder: a JSON
    /// file, or a glTF file from Blender. Edits to it reach the running game.
    pub fn scene(self, name: &str, path: &str) -> Self {
        let path = path.to_owned();
        self.level(name, move |world| crate::scenes::open_level(world, &path))
    }
}
