//! Keeping prompts and messages in the player's language, with all of the game's texts.

use std::collections::BTreeMap;

use playhouse_components::{Result, World};
use playhouse_interactables::{Interactables, StringTable};

use super::values::KnownSettings;
use crate::{GameExt, without};

/// Tells the level's interactive objects, if it has any, of the player's language.
pub(super) fn follow(world: &mut World) -> Result {
    if !without::INTERACT && world.try_resource::<Interactables>().is_some() {
        let language = world.try_resource::<KnownSettings>().and_then(|it| it.0.language.clone());
        world.resource_or_default::<Interactables>().prefer_locale(language.as_deref());
    }
    Ok(())
}

/// The texts that the game has defined in a level, by locale.
pub(super) struct GameTexts {
    level: String,
    tables: BTreeMap<String, StringTable>,
}

pub(super) fn take_texts(world: &World) -> GameTexts {
    let tables = world.try_resource::<Interactables>().map(|sim| sim.defined_strings().clone());
    GameTexts { level: world.level().to_owned(), tables: tables.unwrap_or_default() }
}

/// Gives a loaded game those of the texts that it lacks. Another level's would make it differ from
/// the game that was saved, so they stay out.
pub(super) fn put_texts(world: &mut World, texts: GameTexts) -> Result {
    if without::INTERACT || world.level() != texts.level {
        return Ok(());
    }
    for (locale, mut table) in texts.tables {
        let sim = world.resource_or_default::<Interactables>();
        if let Some(saved) = sim.defined_strings().get(&locale) {
            table.retain(|key, _| !saved.contains_key(key));
        }
        if !table.is_empty() {
            sim.define_strings(&locale, table);
        }
    }
    follow(world)
}
