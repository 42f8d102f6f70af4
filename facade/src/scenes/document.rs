//! One file of a scene, as it was read.

use std::sync::Arc;

use playhouse_components::{Context, Result, World};
use playhouse_kernel::{AssetReader, AssetType, PluginExt};
use playhouse_render::with_assets;

use super::gltf;
use super::json::Json;
use crate::GameExt;

#[derive(Clone, Debug)]
pub(super) struct Document(Arc<Content>);

#[derive(Debug)]
struct Content {
    path: String,
    json: Json,
    origin: Origin,
}

#[derive(Debug)]
enum Origin {
    /// The offset at which each line after the first starts.
    Text(Vec<usize>),
    /// The name of each node.
    Gltf(Vec<String>),
}

impl Document {
    pub fn load(world: &World, path: &str) -> Result<Self> {
        if gltf::is_gltf(path) {
            let (json, nodes) = gltf::to_json(world, path)?;
            return Ok(Self::new(path, json, Origin::Gltf(nodes)));
        }
        // A failure is cached too, so that the file is watched until it is mended.
        let lenient = |files: &AssetReader, path: &str| {
            Ok::<_, std::convert::Infallible>(
                Cached::load(files, path).unwrap_or_else(|error| Cached(Err(error.to_string()))),
            )
        };
        let Ok(cached) = world.asset_registry().load_with(path, lenient);
        cached.0.map_err(Into::into)
    }

    fn new(path: &str, json: Json, origin: Origin) -> Self {
        Self(Arc::new(Content { path: path.to_owned(), json, origin }))
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub fn json(&self) -> &Json {
        &self.0.json
    }

    pub fn is_gltf(&self) -> bool {
        matches!(self.0.origin, Origin::Gltf(_))
    }

    /// A place in it, as a message names it.
    pub fn describe(&self, at: usize) -> String {
        let Content { path, json, origin } = &*self.0;
        match origin {
            Origin::Text(starts) => {
                let (line, way) = (starts.partition_point(|&it| it <= at) + 1, json.path_to(at));
                format!("{path}:{line}{}{way}", if way.is_empty() { "" } else { ": " })
            }
            Origin::Gltf(nodes) => match nodes.get(at) {
                Some(node) => format!("{path}: node {node:?}"),
                None => format!("{path}: the scene's properties"),
            },
        }
    }
}

/// A JSON file in the asset cache.
#[derive(Clone)]
struct Cached(Result<Document, String>);

impl AssetType for Cached {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        let text = files.text(path)?;
        let json = Json::parse(&text).with_context(|| format!("cannot load {path}"))?;
        let starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        Ok(Self(Ok(Document::new(path, json, Origin::Text(starts)))))
    }
}

/// Runs `work`, in which a model, an image or a handle is read from its path.
pub(super) fn with_files<T>(world: &World, work: impl FnOnce() -> T) -> T {
    world.asset_registry().resolving(|| with_assets(world.assets().source(), work))
}
