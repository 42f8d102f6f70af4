use std::path::Path;

use playhouse::interactables::{Pack, Reach};
use playhouse::prelude::*;
use playhouse_examples::{ASSETS, run_script};

use crate::solution::{game, script};

#[test]
fn the_pack_has_no_mistakes_and_a_way_out() -> Result {
    let assets = Path::new(ASSETS);
    let pack = Pack::load(assets.join("escape.json"))?;
    assert_eq!(pack.findings(|file| assets.join(file).is_file()), []);
    let report = pack.reach("escaped")?;
    assert!(matches!(report.answer, Reach::Plan(_)), "{report}");
    assert_eq!(report.to_string().matches("fixture.tap").count(), 1, "{report}");
    Ok(())
}

#[test]
fn the_solution_gets_out_and_meets_each_obstacle_on_the_way() -> Result {
    let listen = |world: &mut World| {
        world.on(|world, event: &InteractEvent| {
            if let InteractEvent::Message { text, .. } = event {
                world.resource_or_default::<Vec<String>>().push(text.clone());
            }
            Ok(())
        });
        Ok(())
    };
    let mut engine = game().setup(listen).headless()?;
    run_script(&mut engine, script, None)?;
    let world = engine.world();
    assert!(world.interactables().flags().eq(["escaped", "knows_code", "read_letter"]));
    assert_eq!(world.single::<Inventory>()?.1.stacks(), [ItemStack::new("letter")]);
    let heard = world.resource::<Vec<String>>()?.join("\n");
    for words in ["behind glass", "scalding", "springs back", "Light spills", "1871"] {
        assert!(heard.contains(words), "{words:?} is not in:\n{heard}");
    }
    assert!(engine.sounds_played().contains("synth:win") && engine.warnings().is_empty());
    Ok(())
}

#[test]
fn a_game_that_is_saved_and_loaded_every_few_seconds_ends_the_same() -> Result {
    let mut unbroken = game().headless()?;
    run_script(&mut unbroken, script, None)?;
    let mut engine = game().headless()?;
    for stop in (0..unbroken.world().time().frame()).step_by(170) {
        run_script(&mut engine, script, Some(stop))?;
        let saved = engine.save_to_bytes()?;
        engine = game().headless()?;
        engine.load_from_bytes(&saved)?;
    }
    run_script(&mut engine, script, None)?;
    assert_eq!(engine.state_hash()?, unbroken.state_hash()?);
    Ok(())
}
