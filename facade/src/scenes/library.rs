//! The scenes that have been read, and what happens when their files are edited.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playhouse_components::{Result, World};
use playhouse_kernel::PluginExt;
use playhouse_render::AssetRoot;

use super::editing::edit;
use super::marks::SceneRoot;
use super::plan::Plan;
use super::problems::BadScene;
use super::reading::split;
use crate::{AssetEvent, GameExt};

/// It follows from the files alone, so it is not saved.
#[derive(Default)]
struct Library(BTreeMap<String, Known>);

struct Known {
    /// The last that was sound.
    plan: Arc<Plan>,
    watched: BTreeSet<String>,
}

/// A scene's path in its one spelling, and its plan.
pub(super) fn plan(world: &mut World, path: &str) -> Result<(String, Arc<Plan>)> {
    let (file, name) = split(path);
    let file = AssetRoot::normalize(file)?;
    let path = name.map_or_else(|| file.clone(), |name| format!("{file}#{name}"));
    if let Some(known) = world.resource_or_default::<Library>().0.get(&path) {
        return Ok((path, known.plan.clone()));
    }
    let mut watched = BTreeSet::new();
    let plan = Arc::new(Plan::read(world, &path, &mut watched)?);
    let known = Known { plan: plan.clone(), watched };
    world.resource_or_default::<Library>().0.insert(path.clone(), known);
    Ok((path, plan))
}

pub(super) fn reload(world: &mut World, event: &AssetEvent) -> Result {
    let (AssetEvent::Reloaded(file), Some(library)) = (event, world.try_resource::<Library>())
    else {
        return Ok(());
    };
    let outdated = library.0.iter().filter(|it| it.1.watched.contains(file));
    let outdated: Vec<_> = outdated.map(|(path, it)| (path.clone(), it.plan.clone())).collect();
    for (path, old) in outdated {
        let mut watched = BTreeSet::new();
        let edited = Plan::read(world, &path, &mut watched)
            .and_then(|new| edit(world, &path, &old, &new).map(|()| new));
        let problems = edited.as_ref().err().map_or_else(Vec::new, |error| {
            let each = error.downcast_ref::<BadScene>().map(|it| it.problems.clone());
            each.unwrap_or_else(|| {
                [error].into_iter().chain(error.others()).map(ToString::to_string).collect()
            })
        });
        problems.iter().for_each(|problem| world.warn_once(problem));
        world.assets().set_problems(&path, problems);
        if let Some(known) = world.resource_or_default::<Library>().0.get_mut(&path) {
            match edited {
                Ok(new) => *known = Known { plan: Arc::new(new), watched },
                Err(_) => known.watched.extend(watched),
            }
        }
    }
    Ok(())
}

/// Reads the scenes of a saved game, so that edits to them are seen. The save holds their objects.
pub(super) fn watch_loaded(world: &mut World) -> Result {
    let paths: BTreeSet<_> =
        world.query_ref::<&SceneRoot>().into_iter().map(|it| it.path.clone()).collect();
    for path in paths {
        if let Err(error) = plan(world, &path) {
            world.warn_once(format_args!("edits to {path} will not be seen: {error}"));
        }
    }
    Ok(())
}
