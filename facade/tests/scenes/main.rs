//! Scene files: reading, prefabs, mistakes, edits, writing, and glTF as a scene.

mod edits;
mod gltf;
mod interactive;
mod mistakes;
mod prefabs;
mod probe;
mod state;
mod values;
mod writing;
