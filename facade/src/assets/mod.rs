//! Images, models and data from the kernel's asset registry.

mod files;
mod folder;
mod loader;

use playhouse_components::Result;
use playhouse_kernel::{Plugin, PluginExt, Setup};
use playhouse_render::looks::Panorama;
use playhouse_render::{AssetRoot, Image, Model, Shader, with_assets};

use files::Registered;
pub use files::{Asset, AssetFiles};
pub(crate) use folder::{RootFolder, find_root};
pub use loader::Assets;

/// Gives the world its [`Assets`], and has images and models saved by their paths.
#[derive(Debug)]
pub struct AssetsPlugin {
    pub(crate) root: AssetRoot,
}

impl Plugin for AssetsPlugin {
    fn install(self, setup: &mut Setup<'_>) -> Result {
        setup.add_asset_type::<Registered<Image>>(&["png", "jpg", "jpeg"])?;
        setup.add_asset_type::<Registered<Model>>(&["gltf", "glb"])?;
        setup.add_asset_type::<Registered<Panorama>>(&["hdr"])?;
        setup.add_asset_type::<Registered<Shader>>(&["wgsl"])?;
        let assets = Assets::new(setup.world().asset_registry().clone(), self.root);
        let source = assets.source();
        setup.add_serde_scope(move |work| with_assets(source.clone(), work));
        setup.world_mut().insert_resource(assets);
        Ok(())
    }
}

// Released programs may hold these across `catch_unwind`. A source is only read through them, and
// the cache is behind a lock, so a panic leaves nothing half changed.
impl std::panic::UnwindSafe for AssetFiles {}
impl std::panic::RefUnwindSafe for AssetFiles {}
impl std::panic::UnwindSafe for Assets {}
impl std::panic::RefUnwindSafe for Assets {}
