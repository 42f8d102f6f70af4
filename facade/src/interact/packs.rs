//! Packs as assets.

use std::sync::Arc;

use playhouse_components::{Context, Result, World};
use playhouse_interactables::Pack;
use playhouse_kernel::PluginExt;
use playhouse_render::AssetRoot;

use super::file_check::FileCheck;
use super::links::{Links, simulation_mut};
use super::sync;
use crate::{Asset, AssetEvent, AssetFiles, GameExt};

/// A pack without a `name` is named by its path. It loads only if the files that it names do.
impl Asset for Arc<Pack> {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        let pack =
            Pack::from_json(files.bytes(path)?).with_context(|| format!("cannot load {path}"))?;
        FileCheck::new(files).pack(&pack).with_context(|| format!("cannot load {path}"))?;
        Ok(Self::new(if pack.name.is_empty() { pack.name(path) } else { pack }))
    }
}

pub(super) fn spawn(world: &mut World, path: &str) -> Result {
    let path = AssetRoot::normalize(path)?;
    let pack = world.assets().load::<Arc<Pack>>(&path)?;
    apply(world, &pack).with_context(|| format!("cannot apply {path}"))?;
    world.resource_or_default::<Links>().packs.insert(path);
    Ok(())
}

pub(super) fn apply(world: &mut World, pack: &Pack) -> Result {
    FileCheck::new(&*world.assets().source()).pack(pack)?;
    simulation_mut(world).apply(pack)?;
    world.resource_or_default::<Links>().edition += 1;
    sync::update_entities(world)
}

pub(super) fn reload(world: &mut World, event: &AssetEvent) -> Result {
    let is_ours =
        |path| world.try_resource::<Links>().is_some_and(|links| links.packs.contains(path));
    match event {
        AssetEvent::Reloaded(path) if is_ours(path) => spawn(world, path),
        _ => Ok(()),
    }
}

/// Loads the packs of a saved game into the asset cache, so that edits to them are seen. It does
/// not apply them, because the save holds its own copy of every spec.
pub(super) fn watch_packs(world: &World) {
    for path in world.try_resource::<Links>().into_iter().flat_map(|links| &links.packs) {
        if let Err(error) = world.assets().load::<Arc<Pack>>(path) {
            world.warn_once(format_args!("edits to {path} will not be seen: {error}"));
        }
    }
}
