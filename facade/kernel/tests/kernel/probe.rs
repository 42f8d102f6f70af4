//! Small games to test with, and a way to see what happened in them.

use playhouse_kernel::prelude::*;

/// What hooks and stages have noted, in order.
#[derive(Default)]
struct Notes(Vec<String>);

pub fn note(world: &mut World, what: impl ToString) -> Result {
    world.resource_or_default::<Notes>().0.push(what.to_string());
    Ok(())
}

/// The notes since the last call.
pub fn notes(game: &mut Kernel) -> Vec<String> {
    std::mem::take(&mut game.world_mut().resource_or_default::<Notes>().0)
}

/// A stage that notes its name.
pub fn noting(name: &'static str) -> FrameStage {
    FrameStage::new(name, move |world, _| note(world, name))
}

struct Inline<F>(F);

impl<F: FnOnce(&mut Setup) -> Result + 'static> Plugin for Inline<F> {
    fn install(self, setup: &mut Setup) -> Result {
        self.0(setup)
    }
}

pub fn empty() -> KernelBuilder {
    Kernel::builder().level("main", |_| Ok(()))
}

/// An empty game with one plugin, which `install` installs.
pub fn with_plugin(install: impl FnOnce(&mut Setup) -> Result + 'static) -> KernelBuilder {
    empty().plugin(Inline(install))
}

pub fn with_stages(stages: impl IntoIterator<Item = FrameStage> + 'static) -> KernelBuilder {
    with_plugin(|setup| {
        stages.into_iter().for_each(|stage| setup.add_stage(stage));
        Ok(())
    })
}

pub fn press(key: Key) -> InputEvent {
    InputEvent::Press(key.into())
}

/// Checks that `result` is an error of one line, with all of `words` in it.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl ToString>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(
        !message.contains('\n') && words.iter().all(|word| message.contains(word)),
        "{message}"
    );
}
