//! Packs as assets.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playhouse_components::{Context, Result, World};
use playhouse_interactables::{MaterialRef, Pack, VisualSpec};
use playhouse_render::{AssetRoot, AssetSource, Model, ModelInstance};

use super::{InteractExt, Links, object};
use crate::logging::report;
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
    world.interactables_mut().apply(pack)?;
    world.resource_or_default::<Links>().edition += 1;
    object::catch_up(world)
}

/// Loads the files that visuals name, each once, and looks in them for the nodes and clips.
pub(super) struct FileCheck<'a> {
    source: &'a dyn AssetSource,
    images: BTreeSet<&'a str>,
    models: BTreeMap<&'a str, Model>,
}

impl<'a> FileCheck<'a> {
    pub fn new(source: &'a dyn AssetSource) -> Self {
        Self { source, images: BTreeSet::new(), models: BTreeMap::new() }
    }

    fn pack(&mut self, pack: &'a Pack) -> Result {
        let inline = pack.objects.iter().filter_map(|object| object.spec.as_ref());
        for spec in pack.specs.iter().chain(inline) {
            self.visuals(&spec.visuals).with_context(|| format!("in {:?}", spec.type_name))?;
        }
        for (id, item) in &pack.items {
            self.visuals(&item.visuals).with_context(|| format!("in the item {id:?}"))?;
        }
        for (name, material) in &pack.materials {
            let texture = self.texture(material.texture.as_deref());
            texture.with_context(|| format!("in the material {name:?}"))?;
        }
        Ok(())
    }

    fn texture(&mut self, path: Option<&'a str>) -> Result {
        if let Some(path) = path.filter(|path| self.images.insert(path)) {
            self.source.image(path)?;
        }
        Ok(())
    }

    pub fn visuals(&mut self, visuals: &'a [VisualSpec]) -> Result {
        for visual in visuals {
            if let Some(MaterialRef::Inline(material)) = &visual.material {
                self.texture(material.texture.as_deref())?;
            }
            if let Some(path) = visual.model.as_deref() {
                let mut instance = ModelInstance::new(match self.models.entry(path) {
                    Entry::Occupied(model) => model.into_mut(),
                    Entry::Vacant(place) => place.insert(self.source.model(path)?),
                });
                visual.nodes.keys().try_for_each(|node| instance.node_mut(node).map(drop))?;
                visual.clip.iter().try_for_each(|clip| instance.play(clip).map(drop))?;
            }
        }
        Ok(())
    }
}

pub(super) fn reload(world: &mut World, event: &AssetEvent) -> Result {
    let is_ours =
        |path| world.try_resource::<Links>().is_some_and(|links| links.packs.contains(path));
    match event {
        AssetEvent::Reloaded(path) if is_ours(path) => spawn(world, path),
        _ => Ok(()),
    }
}

/// Has the asset cache watch the packs of a loaded game, which goes on as it was saved.
pub(crate) fn watch_packs(world: &World) {
    for path in world.try_resource::<Links>().into_iter().flat_map(|links| &links.packs) {
        if let Err(error) = world.assets().load::<Arc<Pack>>(path) {
            report!(Warn, "edits to {path} will not be seen: {error}");
        }
    }
}
