//! The weapons file as an asset.

use playhouse_components::{Context, Result, World};
use playhouse_render::AssetRoot;
use playhouse_stats::{Arsenal, Weapon};

use crate::{Asset, AssetEvent, AssetFiles, GameExt};

impl Asset for Arsenal {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        Self::from_json(files.bytes(path)?).with_context(|| format!("cannot load {path}"))
    }
}

/// Makes a weapons file the world's arsenal, and follows its edits.
pub(crate) fn load_weapons(world: &mut World, path: &str) -> Result {
    let path = AssetRoot::normalize(path)?;
    let arsenal = world.assets().load::<Arsenal>(&path)?;
    if world.try_resource::<Arsenal>().is_some() {
        let fix = "read others with `assets().load::<Arsenal>(path)`";
        return Err(format!("{path} is the game's second weapons file; {fix}").into());
    }
    world.insert_resource(arsenal);
    world.on(move |world, event: &AssetEvent| match event {
        AssetEvent::Reloaded(edited) if *edited == path => reload_weapons(world, edited),
        _ => Ok(()),
    });
    Ok(())
}

fn reload_weapons(world: &mut World, path: &str) -> Result {
    let new = world.assets().load::<Arsenal>(path)?;
    let old = world.insert_resource(new.clone()).unwrap_or_default();
    for weapon in world.query::<&mut Weapon>() {
        if let Some(spec) = new.get(weapon.name())
            && old.get(weapon.name()).is_none_or(|old| old == weapon.spec())
        {
            weapon.set_spec(spec.clone())?;
        }
    }
    Ok(())
}
