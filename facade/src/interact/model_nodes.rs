//! A model's nodes, for the colliders and pivots that a spec takes from them.

use playhouse_components::Result;
use playhouse_interactables::MeasuredNode;
use playhouse_render::{AssetSource, ModelInstance};

/// Every node at rest, parents first.
pub(super) fn read(source: &dyn AssetSource, path: &str) -> Result<Vec<MeasuredNode>> {
    let layout = ModelInstance::new(&source.model(path)?).layout();
    let nodes = layout.into_iter().map(|it| {
        let node = MeasuredNode::new(it.name, it.origin).bounds(it.bounds);
        it.parent.into_iter().fold(node, MeasuredNode::parent)
    });
    Ok(nodes.collect())
}
