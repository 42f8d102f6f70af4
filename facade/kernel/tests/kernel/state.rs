//! A plugin's part in saving and loading.

use std::cell::Cell;

use playhouse_kernel::files::{MemoryFiles, Store};
use playhouse_kernel::prelude::*;
use serde::{Deserialize, Serialize};

use crate::probe::*;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tide(u32);

#[test]
fn a_plugins_state_takes_no_room_until_it_is_used_and_a_load_brings_back_its_absence() -> Result {
    let without = empty().headless()?;
    let mut game = with_plugin(|setup| setup.save_resource::<Tide>("sea.Tide")).headless()?;
    assert_eq!(game.state_hash()?, without.state_hash()?);
    assert_eq!(game.save_to_bytes()?, without.save_to_bytes()?);

    game.world_mut().insert_resource(Tide(3));
    assert_ne!(game.state_hash()?, without.state_hash()?);
    let high = game.save_to_bytes()?;
    game.load_from_bytes(&without.save_to_bytes()?)?;
    assert_eq!(game.world().try_resource::<Tide>(), None);
    game.load_from_bytes(&high)?;
    assert_eq!(game.world().try_resource(), Some(&Tide(3)));
    Ok(())
}

#[test]
fn a_levels_resource_goes_with_the_level_or_a_load_but_not_with_a_refused_load() -> Result {
    let mut game = with_plugin(|setup| {
        setup.level_resource::<Tide>();
        setup.on(Moment::Restoring, |world| match world.tagged("cursed").len() {
            0 => Ok(()),
            _ => Err("the save is cursed".into()),
        });
        Ok(())
    })
    .headless()?;
    let good = game.save_to_bytes()?;
    game.world_mut().spawn("cursed")?;
    let cursed = game.save_to_bytes()?;
    game.world_mut().insert_resource(Tide(1));
    assert_refused(game.load_from_bytes(&cursed), &["cannot load", "cursed"]);
    assert_eq!((game.world().try_resource(), game.games_loaded()), (Some(&Tide(1)), 0));
    game.load_from_bytes(&good)?;
    assert_eq!((game.world().try_resource::<Tide>(), game.games_loaded()), (None, 1));

    game.world_mut().insert_resource(Tide(2));
    game.world_mut().open_level("main")?;
    game.advance(1)?;
    assert_eq!(game.world().try_resource::<Tide>(), None);
    Ok(())
}

#[test]
fn a_plugin_can_refuse_a_save_and_the_old_file_stays() -> Result {
    let store = MemoryFiles::new().with("slot", "old");
    let game = with_plugin(|setup| {
        setup.on_saving(|_| Err("not during a boss fight".into()));
        Ok(())
    });
    assert_refused(game.store(store.clone()).headless()?.save("slot"), &["slot", "boss fight"]);
    assert_eq!(std::io::read_to_string(store.open("slot".as_ref())?)?, "old");
    Ok(())
}

#[test]
fn a_serde_scope_surrounds_saving_hashing_and_loading() -> Result {
    thread_local!(static IN_SCOPE: Cell<bool> = const { Cell::new(false) });

    #[derive(Serialize, Deserialize)]
    #[serde(try_from = "bool", into = "bool")]
    #[derive(Clone)]
    struct Scoped;

    impl From<Scoped> for bool {
        fn from(_: Scoped) -> Self {
            assert!(IN_SCOPE.get());
            true
        }
    }

    impl TryFrom<bool> for Scoped {
        type Error = &'static str;

        fn try_from(_: bool) -> Result<Self, Self::Error> {
            IN_SCOPE.get().then_some(Self).ok_or("out of scope")
        }
    }

    let mut game = with_plugin(|setup| {
        setup.add_serde_scope(|work| {
            IN_SCOPE.set(true);
            work();
            IN_SCOPE.set(false);
        });
        setup.world_mut().insert_resource(Scoped);
        setup.save_resource::<Scoped>("test.Scoped")
    })
    .headless()?;
    let hash = game.state_hash()?;
    game.load_from_bytes(&game.save_to_bytes()?)?;
    game.rewind(&game.checkpoint()?)?;
    assert_eq!(game.state_hash()?, hash);
    Ok(())
}

#[test]
fn the_io_error_behind_a_failed_load_or_save_can_be_reached() -> Result {
    let (folder, mut game) = (tempfile::tempdir()?, empty().headless()?);
    let kind = |error: Error| {
        assert!(error.is::<EngineError>(), "{error}");
        error.downcast_ref::<std::io::Error>().map(std::io::Error::kind)
    };
    let missing = folder.path().join("missing");
    assert_eq!(game.load(&missing).err().and_then(kind), Some(std::io::ErrorKind::NotFound));
    assert_eq!(Replay::load(&missing).err().and_then(kind), Some(std::io::ErrorKind::NotFound));
    game.save(&missing)?;
    assert!(game.save(missing.join("under a file")).err().and_then(kind).is_some());
    Ok(())
}

#[test]
fn a_panic_in_a_drop_is_reported_and_the_game_goes_on() -> Result {
    #[derive(Component)]
    #[component(transient)]
    struct Fragile;

    impl Drop for Fragile {
        fn drop(&mut self) {
            panic!("shattered")
        }
    }

    type Hold = fn(&mut World) -> Result;
    let in_component: Hold = |world| world.spawn(Fragile).map(drop);
    let in_timer: Hold = |world| {
        let held = Fragile;
        world.wait(9.0, move |world| world.spawn(held).map(drop)).map(drop)
    };
    for hold in [in_component, in_timer] {
        let mut game = empty().headless()?;
        let save = game.save_to_bytes()?;
        hold(game.world_mut())?;
        game.world_mut().open_level("main")?;
        assert_refused(game.advance(1), &["shattered"]);
        game.advance(1)?;

        hold(game.world_mut())?;
        game.load_from_bytes(&save)?;
        assert!(game.notices().any(|notice| notice.contains("shattered")));
        assert_eq!(game.save_to_bytes()?, save);
    }
    Ok(())
}
