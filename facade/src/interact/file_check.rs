//! Checking that the textures and models of specs can be loaded.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Context, Result};
use playhouse_interactables::{ItemSpec, MaterialRef, Pack, VisualSpec};
use playhouse_render::{AssetSource, Model, ModelInstance};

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

    pub fn pack(&mut self, pack: &'a Pack) -> Result {
        let inline = pack.objects.iter().filter_map(|object| object.spec.as_ref());
        for spec in pack.specs.iter().chain(inline) {
            self.visuals(&spec.visuals).with_context(|| format!("in {:?}", spec.type_name))?;
        }
        for (id, item) in &pack.items {
            self.item(item).with_context(|| format!("in the item {id:?}"))?;
        }
        for (name, material) in &pack.materials {
            let texture = self.texture(material.texture.as_deref());
            texture.with_context(|| format!("in the material {name:?}"))?;
        }
        Ok(())
    }

    fn item(&mut self, item: &'a ItemSpec) -> Result {
        self.texture(item.icon.as_deref())?;
        item.model.iter().try_for_each(|path| self.source.model(path).map(drop))?;
        self.visuals(&item.visuals)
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
