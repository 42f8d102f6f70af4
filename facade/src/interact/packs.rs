//! Packs as assets.

use std::collections::BTreeSet;
use std::sync::Arc;

use playhouse_components::{Context, Result, World};
use playhouse_interactables::Pack;
use playhouse_kernel::{Failures, PluginExt};
use playhouse_math::Rng;
use playhouse_render::AssetRoot;

use super::file_check::FileCheck;
use super::links::{Edition, Links, simulation, simulation_mut};
use super::{extras, model_nodes, sync};
use crate::{Asset, AssetEvent, AssetFiles, GameExt};

/// A pack without a `name` is named by its path. It loads only if the files that it names and
/// includes do, and loads again when one of those is edited.
impl Asset for Arc<Pack> {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        let bytes = files.bytes(path)?;
        let read = || -> Result<Pack> {
            let mut pack =
                Pack::read(
                    path,
                    |it| if it == path { Ok(bytes.clone()) } else { files.bytes(it) },
                )?;
            FileCheck::new(files).pack(&pack)?;
            pack.fit_models(|model| model_nodes::read(files, model))?;
            Ok(pack)
        };
        let pack = read().with_context(|| format!("cannot load {path}"))?;
        Ok(Self::new(if pack.name.is_empty() { pack.name(path) } else { pack }))
    }
}

fn edition_of(pack: &Pack) -> Edition {
    let objects = pack.objects.iter().map(|object| object.id.clone()).collect();
    Edition { digest: Rng::from_name(&pack.to_json()).next_u64(), objects }
}

pub(super) fn spawn(world: &mut World, path: &str) -> Result {
    let path = AssetRoot::normalize(path)?;
    let pack = world.assets().load::<Arc<Pack>>(&path)?;
    install(world, &pack, Some(&path), &BTreeSet::new())
        .with_context(|| format!("cannot apply {path}"))?;
    world.resource_or_default::<Links>().packs.insert(path);
    Ok(())
}

pub(super) fn apply(world: &mut World, pack: &Pack) -> Result {
    let (mut fitted, source) = (pack.clone(), world.assets().source());
    fitted.fit_models(|model| model_nodes::read(&*source, model))?;
    install(world, &fitted, None, &BTreeSet::new())
}

/// Applies a pack, less the objects that are `left_out`.
fn install(
    world: &mut World,
    pack: &Pack,
    path: Option<&str>,
    left_out: &BTreeSet<String>,
) -> Result {
    FileCheck::new(&*world.assets().source()).pack(pack)?;
    for spec in &pack.specs {
        extras::check(world, &spec.type_name, &spec.components)?;
    }
    for object in &pack.objects {
        let own = object.spec.iter().map(|spec| &spec.components).chain([&object.components]);
        own.into_iter().try_for_each(|components| extras::check(world, &object.id, components))?;
    }

    let sim = simulation_mut(world);
    for added in sim.apply(pack)?.added {
        if left_out.contains(sim.object(added)?.id()) {
            sim.remove(added)?;
        }
    }
    let links = world.resource_or_default::<Links>();
    links.edition += 1;
    match path {
        Some(path) if pack.version >= 2 => {
            _ = links.followed.insert(path.to_owned(), edition_of(pack))
        }
        Some(path) => _ = links.followed.remove(path),
        None => {}
    }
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

/// Loads the packs of a saved game into the asset cache, so that edits to them are seen. The save
/// holds its own copy of every spec, and only a version 2 pack that has changed since is applied.
pub(super) fn follow_packs(world: &mut World) -> Result {
    let mut failures = Failures::default();
    for path in world.try_resource::<Links>().map(|links| links.packs.clone()).unwrap_or_default() {
        match world.assets().load::<Arc<Pack>>(&path) {
            Ok(pack) => failures.note(
                catch_up(world, &path, &pack)
                    .with_context(|| format!("the saved game keeps its own copy of {path}")),
            ),
            Err(error) => {
                world.warn_once(format_args!("edits to {path} will not be seen: {error}"))
            }
        }
    }
    failures.finish()
}

fn catch_up(world: &mut World, path: &str, pack: &Pack) -> Result {
    let saved = world.resource::<Links>()?.followed.get(path);
    let Some(saved) = saved.filter(|saved| saved.digest != edition_of(pack).digest) else {
        return Ok(());
    };
    // What play has destroyed stays destroyed.
    let gone = saved.objects.iter().filter(|id| simulation(world).get(id.as_str()).is_none());
    install(world, pack, Some(path), &gone.cloned().collect())
}
