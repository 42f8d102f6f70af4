//! The order that plugins are installed in.

use playhouse_components::Result;
use playhouse_math::__sort::CompactSort;

use super::{Plugin, PluginId, Setup};

type Install = Box<dyn FnOnce(&mut Setup<'_>) -> Result>;

/// A plugin of any type, waiting to be installed.
pub(crate) struct AddedPlugin {
    pub id: PluginId,
    requires: Vec<PluginId>,
    pub install: Install,
}

impl AddedPlugin {
    pub fn new<P: Plugin>(plugin: P) -> Self {
        let (id, requires) = (PluginId::of::<P>(), plugin.requires());
        Self { id, requires, install: Box::new(|setup| plugin.install(setup)) }
    }
}

/// The plugins in the order added, but for each coming after those that it requires.
pub(crate) fn in_order(mut plugins: Vec<AddedPlugin>) -> Result<Vec<AddedPlugin>> {
    let mut order = Vec::new();
    for (at, plugin) in plugins.iter().enumerate() {
        if plugins[..at].iter().any(|earlier| earlier.id == plugin.id) {
            return Err(format!("the plugin {} is added twice; add it once", plugin.id).into());
        }
        visit(plugin, &plugins, &mut Vec::new(), &mut order)?;
    }
    plugins.compact_sort_by_key(|plugin| order.iter().position(|&id| id == plugin.id));
    Ok(plugins)
}

/// Appends `plugin` to `order`, after its requirements. `waiting` is the chain that requires it.
fn visit(
    plugin: &AddedPlugin,
    all: &[AddedPlugin],
    waiting: &mut Vec<PluginId>,
    order: &mut Vec<PluginId>,
) -> Result {
    let id = plugin.id;
    if order.contains(&id) {
        return Ok(());
    }
    if let Some(start) = waiting.iter().position(|&other| other == id) {
        let rest: Vec<_> =
            waiting[start + 1..].iter().chain([&id]).map(PluginId::to_string).collect();
        let circle = rest.join(", which requires ");
        return Err(
            format!("the plugin {id} requires {circle}; drop one of these requirements").into()
        );
    }
    waiting.push(id);
    for needed in &plugin.requires {
        let needed = all.iter().find(|other| other.id == *needed).ok_or_else(|| {
            format!(
                "the plugin {id} requires {needed}, which the game lacks; add it with `.plugin(..)`"
            )
        })?;
        visit(needed, all, waiting, order)?;
    }
    waiting.pop();
    order.push(id);
    Ok(())
}
