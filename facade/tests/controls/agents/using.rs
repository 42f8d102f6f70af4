use playhouse::interact::Used;
use playhouse::interactables::Refusal;

use super::*;

/// A key on a nail, on the side of the wall that faces +Z.
const HOOK: &str = r#"{ "id": "hook", "pos": [0, 0, 0.15], "spec": { "type": "hook", "containers": [
    { "id": "nail", "pickups": true, "contents": [{ "type": "key" }],
      "slots": [{ "pos": [0, 1.3, 0], "max": [1, 1, 1] }] }] } }"#;

fn go_use(engine: &mut Engine, who: Entity, interaction: &str) -> Result<Walk> {
    agent(engine, who).go_use(interaction);
    walk(engine, who)
}

#[test]
fn it_fetches_a_key_and_then_passes_the_lock() -> Result {
    let mut engine = house(LOCKED, LOCKED, &[HOOK]).setup(log::<Used>).headless()?;
    let (who, walk) = send(&mut engine, at(6.0, 6.0), at(0.0, -4.0))?;
    walk.assert_failed(NavFailure::Locked);

    let fetch = go_use(&mut engine, who, "hook:take.nail.0")?;
    assert!(fetch.status == NavStatus::Arrived && fetch.end().norm() < 1.9, "{:?}", fetch.end());
    assert_eq!(engine.world().get::<Inventory>(who)?.count("key"), 1);
    assert_eq!(events::<Used>(&mut engine).iter().map(|it| it.user).collect::<Vec<_>>(), [who]);
    walk_to(&mut engine, who, at(0.0, -4.0))?.assert_arrived(at(0.0, -4.0));
    Ok(())
}

#[test]
fn it_does_not_reach_through_a_wall_but_walks_round() -> Result {
    for east in [HINGED, LOCKED] {
        let mut engine = house(LOCKED, east, &[HOOK]).headless()?;
        let who = spawn(&mut engine, walker(at(0.0, -0.6), ORIGIN))?;
        let walk = go_use(&mut engine, who, "hook:take.nail.0")?;
        let keys = engine.world().get::<Inventory>(who)?.count("key");
        if east == LOCKED {
            walk.assert_failed(NavFailure::Locked);
            assert_eq!(keys, 0);
        } else {
            assert!(keys == 1 && walk.end().z > 0.3, "{:?} at {:?}", walk.status, walk.end());
        }
    }
    Ok(())
}

#[test]
fn it_is_refused_as_the_player_would_be_and_a_misspelt_name_is_warned_of() -> Result {
    let mut engine = house(LOCKED, HINGED, &[]).headless()?;
    let who = spawn(&mut engine, walker(at(0.0, 4.0), ORIGIN))?;
    let refused = NavFailure::Refused(Refusal::Locked);
    go_use(&mut engine, who, "west:part.leaf")?.assert_failed(refused);
    go_use(&mut engine, who, "west:part.lief")?.assert_failed(NavFailure::TargetGone);
    assert!(engine.warnings().iter().any(|it| it.contains("part.lief")));
    assert!(
        events::<NavFailed>(&mut engine).len() == 2 && events::<NavArrived>(&mut engine).is_empty()
    );

    assert_eq!(go_use(&mut engine, who, "east:part.leaf")?.status, NavStatus::Arrived);
    engine.advance(30)?;
    assert!(is_open(&engine, "east"));
    Ok(())
}
