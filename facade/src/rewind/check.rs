//! Testing that all of a game's state is saved.

use std::fmt;

use playhouse_components::{Context, Difference, Result, Unsaved};
use playhouse_kernel::{FrameInput, KernelExt};

use crate::{Engine, EngineBuilder};

/// The rolled-back game also goes through a save in every this many frames, since a checkpoint
/// keeps the fields of a `Clone` type that serde skips.
const FRAMES_BETWEEN_LOADS: u64 = 16;
/// How many differences a message lists.
const MOST_SHOWN: usize = 6;
/// How the names of the engine's own types begin. What it keeps unsaved only follows the state.
const OWN_CRATES: [&str; 7] = [
    "playhouse::",
    "playhouse_collision::",
    "playhouse_components::",
    "playhouse_interactables::",
    "playhouse_kernel::",
    "playhouse_render::",
    "playhouse_stats::",
];

/// The error of [`check_rollback`] for a game that goes another way once it is rolled back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RollbackFault {
    /// The first frame that ended in another state.
    pub frame: u64,
    /// How it differed: on the left is the game that ran straight on, on the right the other.
    pub differences: Vec<Difference>,
    /// What the game has of its own that is not saved. Statics and the captures of closures cannot
    /// be seen, and are not listed.
    pub unsaved: Vec<Unsaved>,
}

impl fmt::Display for RollbackFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, differences, unsaved } = self;
        writeln!(f, "frame {frame} ends in another state when it is rolled back")?;
        if unsaved.is_empty() {
            writeln!(
                f,
                "Look for state in a static, in a closure's captures, behind a lock, or in a field of a saved resource that serde skips."
            )?;
        } else {
            writeln!(f, "Save whichever of these the game depends on:")?;
            unsaved.iter().try_for_each(|it| writeln!(f, "  {it}"))?;
        }
        write!(f, "Without and with the rollback:")?;
        differences.iter().take(MOST_SHOWN).try_for_each(|it| write!(f, "\n  {it}"))?;
        match differences.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

impl std::error::Error for RollbackFault {}

/// Plays a game twice over, headless: straight on, and with every frame rolled back and run again.
///
/// `script` is called before each frame of the first to give it input, which the second gets too.
/// It must change the game in no other way.
///
/// ```
/// use playhouse::{prelude::*, rewind::*};
///
/// #[derive(Default)]
/// struct Wind(f32);
///
/// fn blow(mut wind: ResMut<Wind>, mut leaves: Query<&mut Transform>) {
///     wind.0 += 0.01;
///     leaves.for_each(|leaf| leaf.position.x += wind.0);
/// }
///
/// let game = || {
///     let setup = |world: &mut World| {
///         world.insert_resource(Wind::default());
///         world.add_system(Stage::UPDATE, blow)
///     };
///     Engine::builder().setup(setup).level("park", |world| world.spawn(pos(0.0, 1.0, 0.0)).map(drop))
/// };
/// let fault = check_rollback(game, 60, |_| Ok(())).unwrap_err();
/// assert!(fault.to_string().contains("the resource Wind, which changes and is not saved"));
/// ```
///
/// # Errors
/// A [`RollbackFault`] at the first frame that ends in two states. Otherwise whatever the game or
/// the script fails with, or why the game cannot be saved.
pub fn check_rollback(
    game: impl Fn() -> EngineBuilder,
    frames: u64,
    mut script: impl FnMut(&mut Engine) -> Result,
) -> Result {
    let (mut straight, mut rolled) = (game().headless()?, game().headless()?);
    let mut hash = compare(&straight, &rolled)?;
    for nth in 1..=frames {
        let frame = straight.world().time().frame() + 1;
        script(&mut straight)?;
        if straight.state_hash()? != hash {
            return Err(format!(
                "the script changed the game before frame {frame}; have it only send input, and set the scene in a level"
            )
            .into());
        }
        if straight.kernel_mut().poll()? {
            let input = straight.kernel().last_input();
            let replayed = run_twice(&mut rolled, input, nth % FRAMES_BETWEEN_LOADS == 0);
            replayed.with_context(|| format!("frame {frame} fails when it is rolled back"))?;
            hash = compare(&straight, &rolled)?;
        }
    }
    Ok(())
}

fn run_twice(engine: &mut Engine, input: &FrameInput, through_a_save: bool) -> Result {
    if through_a_save {
        engine.load_from_bytes(&engine.save_to_bytes()?)?;
    }
    let before = engine.checkpoint()?;
    engine.kernel_mut().simulate(input)?;
    engine.rewind(&before)?;
    engine.kernel_mut().simulate(input)
}

/// The hash of the state that both are in.
fn compare(straight: &Engine, rolled: &Engine) -> Result<u64> {
    let hash = straight.state_hash()?;
    if hash == rolled.state_hash()? {
        return Ok(hash);
    }
    let sides = (straight.checkpoint()?, rolled.checkpoint()?);
    // Each knows only the types that it has met.
    let differences = straight
        .differences(&sides.0, &sides.1)
        .or_else(|_| rolled.differences(&sides.0, &sides.1))?;
    let mut unsaved = straight.kernel().unsaved()?;
    unsaved.retain(|it| !OWN_CRATES.iter().any(|own| it.type_name().starts_with(own)));
    Err(RollbackFault { frame: straight.world().time().frame(), differences, unsaved }.into())
}
