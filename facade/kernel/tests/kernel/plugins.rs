use playhouse_kernel::prelude::*;

use crate::probe::*;

macro_rules! plugins {
    ($($name:ident requires [$($needed:ident),*];)*) => {$(
        struct $name;

        impl Plugin for $name {
            fn requires(&self) -> Vec<PluginId> {
                vec![$(PluginId::of::<$needed>()),*]
            }

            fn install(self, setup: &mut Setup) -> Result {
                note(setup.world_mut(), stringify!($name))
            }
        }
    )*};
}

plugins! {
    Wind requires [];
    Rain requires [Wind];
    Birds requires [];
    Hen requires [Wind, Egg];
    Egg requires [Nest];
    Nest requires [Hen];
    Narcissus requires [Narcissus];
}

#[test]
fn they_install_as_added_but_after_what_they_require_and_before_the_setups() -> Result {
    let game = empty().setup(|world| note(world, "setup")).plugin(Rain).plugin(Birds).plugin(Wind);
    assert_eq!(notes(&mut game.headless()?), ["Wind", "Rain", "Birds", "setup"]);
    Ok(())
}

#[test]
fn a_missing_circular_or_repeated_plugin_is_named() {
    assert_refused(empty().plugin(Rain).headless(), &["Rain requires Wind", ".plugin("]);
    assert_refused(
        empty().plugin(Wind).plugin(Hen).plugin(Egg).plugin(Nest).headless(),
        &["Hen requires Egg, which requires Nest, which requires Hen"],
    );
    assert_refused(empty().plugin(Narcissus).headless(), &["Narcissus requires Narcissus"]);
    assert_refused(empty().plugin(Wind).plugin(Wind).headless(), &["Wind is added twice"]);
}

#[test]
fn a_plugin_that_fails_or_panics_is_named() {
    assert_refused(with_plugin(|_| Err("no sky".into())).headless(), &["plugin Inline", "no sky"]);
    assert_refused(with_plugin(|_| panic!("boom")).headless(), &["plugin Inline", "boom"]);
}

#[test]
fn moments_come_in_order_around_the_levels_own_work() -> Result {
    use Moment::*;
    let mut game = with_plugin(|setup| {
        let all = [SetupDone, Started, LevelOpening, LevelOpened, LevelClosing, LevelClosed];
        for moment in all.into_iter().chain([Restoring, Loaded]) {
            setup.on(moment, move |world| note(world, format!("{moment:?} {}", world.len())));
        }
        Ok(())
    })
    .level("cave", |world| world.spawn("bat").map(drop))
    .level_restored("cave", |world| note(world, "restored"))
    .start_level("cave")
    .headless()?;
    assert_eq!(notes(&mut game), ["SetupDone 0", "LevelOpening 0", "LevelOpened 1", "Started 1"]);

    let save = game.save_to_bytes()?;
    game.world_mut().open_level("main")?;
    game.advance(1)?;
    let expected = ["LevelClosing 1", "LevelClosed 0", "LevelOpening 0", "LevelOpened 0"];
    assert_eq!(notes(&mut game), expected);
    game.load_from_bytes(&save)?;
    assert_eq!(notes(&mut game), ["Restoring 1", "restored", "Loaded 1"]);
    Ok(())
}

#[test]
fn a_service_is_lent_and_comes_back_even_after_a_panic() -> Result {
    let mut game = with_plugin(|setup| {
        setup.add_service(7_u8);
        Ok(())
    })
    .headless()?;
    let nested = game.with_service(|game, _: &mut u8| game.service::<u8>().copied());
    assert_refused(nested, &["u8", "in use"]);
    assert_refused(game.with_service::<u8, ()>(|_, _| panic!("boom")), &["boom"]);
    assert_eq!(*game.service::<u8>()?, 7);
    assert_refused(game.service::<String>(), &["no service", "String", "requires"]);
    Ok(())
}
