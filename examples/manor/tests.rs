use std::path::Path;

use playhouse::interactables::{Pack, Reach};
use playhouse::{controls::*, gameplay::*, input::*, interact::*, prelude::*, settings::*, ui::*};
use playhouse_examples::{ASSETS, run_script};

use crate::caretaker::Caretaker;
use crate::prisoner::Prisoner;
use crate::solution::{game, script};

fn new_game() -> Result<(Engine, Entity, Entity)> {
    let mut engine = game().headless()?;
    engine.click("New game")?;
    let world = engine.world();
    let (player, caretaker) = (world.single::<Prisoner>()?.0, world.single::<Caretaker>()?.0);
    Ok((engine, player, caretaker))
}

fn has_library_key(engine: &Engine) -> Result<bool> {
    Ok(engine.world().single::<Inventory>()?.1.stacks().contains(&ItemStack::new("library_key")))
}

#[test]
fn the_pack_has_no_mistakes_and_a_way_out() -> Result {
    let assets = Path::new(ASSETS);
    let pack = Pack::load(assets.join("manor.json"))?;
    assert_eq!(pack.findings(|file| assets.join(file).is_file()), []);
    let report = pack.reach("escaped")?;
    assert!(matches!(report.answer, Reach::Plan(_)), "{report}");
    Ok(())
}

#[test]
fn the_solution_goes_from_the_title_to_the_ending_unseen() -> Result {
    let mut engine = game().headless()?;
    run_script(&mut engine, script, None)?;
    assert!(engine.shows("You are free") && engine.world().interactables().flag("escaped"));
    let heard = |sound| engine.sounds_played().contains(sound);
    assert!(heard("manor/bell.ogg") && heard("manor/boot.ogg") && !heard("manor/seen.ogg"));
    assert!(engine.warnings().is_empty(), "{:?}", engine.warnings());
    engine.click("Back to the title")?;
    assert_eq!((engine.world().menu(), engine.world().level()), (Some(&MenuPage::Title), "garden"));
    Ok(())
}

#[test]
fn a_gamepad_gets_the_key_out_of_the_vase() -> Result {
    let mut engine = game().headless()?;
    engine.pad(0).plug_in(PadKind::Xbox);
    run_script(&mut engine, script, Some(1000))?;
    assert!(has_library_key(&engine)?);
    Ok(())
}

#[test]
fn fingers_walk_pick_up_and_throw() -> Result {
    let (mut engine, player, _) = new_game()?;
    let (layout, size) = (TouchLayout::DualStickTwoButtons, engine.world().view().size());
    let mut touch = |button, drag: Vec2, frames| -> Result<Transform> {
        let place = layout.position(button, size).ok_or("there is no such control")?;
        engine.touch(1, place);
        engine.touch(1, place + drag);
        engine.advance(frames)?;
        engine.lift(1);
        engine.advance(20)?;
        engine.world().world_transform(engine.world().tagged("book")[0])
    };
    let on_the_desk = touch(PadButton::LeftStickUp, vec2(0.0, -100.0), 110)?.position;
    touch(PadButton::RightStickUp, vec2(-55.0, 70.0), 22)?;
    let in_hand = touch(PadButton::West, Vec2::zeros(), 2)?.position;
    let thrown = touch(PadButton::South, Vec2::zeros(), 2)?.position;
    assert!(in_hand.y > on_the_desk.y + 0.15, "{on_the_desk:?} {in_hand:?}");
    assert!(thrown.metric_distance(&in_hand) > 0.4, "{in_hand:?} {thrown:?}");
    assert!(engine.world().transform(player)?.position.x < -8.0);
    Ok(())
}

#[test]
fn whoever_stands_in_his_light_is_put_back_in_the_library() -> Result {
    let (mut engine, player, caretaker) = new_game()?;
    let cell = engine.world().transform(player)?.position;
    engine.world_mut().respawn(player, vec3(10.8, 0.91, 4.2))?;
    engine.advance(600)?;
    let world = engine.world();
    assert_eq!(world.get::<Prisoner>(player)?.catches, 1);
    assert!(world.transform(player)?.position.metric_distance(&cell) < 0.1);
    assert!(world.transform(caretaker)?.position.z < -1.0);
    Ok(())
}

#[test]
fn he_goes_to_where_a_thrown_thing_lands() -> Result {
    let (mut engine, player, caretaker) = new_game()?;
    let world = engine.world_mut();
    let (book, behind_him) =
        (world.tagged("book")[0], pos(-2.0, 0.91, 0.5).looking_at(vec3(-2.0, 0.91, 5.0)));
    world.respawn(player, behind_him)?;
    world.respawn(book, vec3(-2.0, 1.5, 1.2))?;
    world.pick_up(player, book)?;
    engine.advance(5)?;
    engine.tap(Key::T);
    engine.advance(90)?;
    let world = engine.world();
    assert!(world.get::<StateMachine>(caretaker)?.is("search"));
    assert!(world.get::<Hearing>(caretaker)?.last_heard().is_some_and(|it| it.is("thud")));
    Ok(())
}

#[test]
fn a_game_saved_with_the_book_in_the_air_goes_on_the_same() -> Result {
    let mut engine = game().size(480, 270).headless()?;
    while engine.world().tagged("falling").is_empty() {
        let next = engine.world().time().frame() + 1;
        run_script(&mut engine, script, Some(next))?;
    }
    let mut loaded = game().size(480, 270).headless()?;
    loaded.load_from_bytes(&engine.save_to_bytes()?)?;
    for engine in [&mut engine, &mut loaded] {
        run_script(engine, script, Some(900))?;
        assert!(has_library_key(engine)?);
    }
    assert_eq!(engine.state_hash()?, loaded.state_hash()?);

    loaded.tap(Key::Escape);
    for label in ["Save game", "Save"] {
        loaded.advance(2)?;
        loaded.click(label)?;
    }
    loaded.flush_files()?;
    assert_eq!(loaded.world().save_slots()[0].level(), "manor");
    Ok(())
}
