//! What stands in for this topic under the `without-interact` feature.
//!
//! The types are still there, so that a library which names them builds. The engine only stops
//! calling them, and the linker drops their code.

use playhouse_components::{Result, World};
use playhouse_interactables::Interactables;
use playhouse_kernel::{FrameStage, Setup};
use serde::{Deserialize, Serialize};

use super::links::{SAVED_LINKS, SAVED_SIMULATION};
use super::{Brush, Hotbar, Interactive, Interactor, Inventory, Lock, LooseItem, OnPart, Usable};
use crate::stages;
use crate::without::{INTERACT, interact_refusal};

type Count = fn(&World) -> usize;

/// The components that a game can use, by their names in Rust and in a scene.
const COMPONENTS: &[(&str, Count)] = &[
    ("Interactive", World::count::<Interactive>),
    ("Interactor", World::count::<Interactor>),
    ("Inventory", World::count::<Inventory>),
    ("Brush", World::count::<Brush>),
    ("Lock", World::count::<Lock>),
    ("OnPart", World::count::<OnPart>),
    ("Usable", World::count::<Usable>),
    ("LooseItem", World::count::<LooseItem>),
    ("Hotbar", World::count::<Hotbar>),
    #[cfg(feature = "dynamics")]
    ("Hands", World::count::<super::Hands>),
    #[cfg(feature = "dynamics")]
    ("Portable", World::count::<super::Portable>),
];

pub(crate) fn is_left_out(component: &str) -> bool {
    INTERACT && COMPONENTS.iter().any(|it| it.0 == component)
}

/// Has the name of one of the topic's resources, so that hashes stay the same and saves still load.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "serde::de::IgnoredAny")]
struct Absent<const NTH: u8>;

impl<const NTH: u8> TryFrom<serde::de::IgnoredAny> for Absent<NTH> {
    type Error = String;

    fn try_from(_: serde::de::IgnoredAny) -> Result<Self, String> {
        Err(interact_refusal("interactive objects"))
    }
}

pub(super) fn install(setup: &mut Setup<'_>) -> Result {
    setup.world_mut().save_resource::<Absent<0>>(SAVED_SIMULATION)?;
    setup.world_mut().save_resource::<Absent<1>>(SAVED_LINKS)?;
    setup.add_stage(FrameStage::new(stages::INTERACTIVE_OBJECTS, refuse_any_use));
    for stage in [stages::CARRYING, stages::LETTING_GO] {
        setup.add_stage(FrameStage::new(stage, |_, _| Ok(())));
    }
    Ok(())
}

fn refuse_any_use(world: &mut World, _: f32) -> Result {
    let component = COMPONENTS.iter().find(|(_, count)| count(world) > 0).map(|it| it.0);
    let used = component.or(world.try_resource::<Interactables>().map(|_| "Interactables"));
    used.map_or(Ok(()), |name| Err(interact_refusal(&format!("`{name}`")).into()))
}
