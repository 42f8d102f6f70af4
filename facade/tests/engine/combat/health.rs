use playhouse::prelude::*;

use super::health;
use crate::motion::with;
use crate::probe::*;

fn listening() -> EngineBuilder {
    empty().setup(|world| {
        world.on(|world, hurt: &Hurt| note(world, format!("hurt {}", hurt.amount)));
        world.on(|world, healed: &Healed| note(world, format!("healed {}", healed.amount)));
        world.on(|world, _: &Died| note(world, "died"));
        world.on(|world, _: &Revived| note(world, "revived"));
        Ok(())
    })
}

#[test]
fn events_come_at_once_with_real_amounts_and_one_death_for_each_life() -> Result {
    let (mut engine, object) = with(listening(), Health::new(3.0))?;
    let mut me = engine.world_mut().actor(object)?;
    for amount in [1.0, 5.0, 5.0] {
        me.hurt(amount)?;
    }
    me.heal(9.0)?;
    me.heal(9.0)?;
    me.hurt(3.0)?;
    assert_eq!(
        notes(&mut engine),
        ["hurt 1", "hurt 2", "died", "healed 3", "revived", "hurt 3", "died"]
    );
    engine.advance(1)?;
    assert!(notes(&mut engine).is_empty());
    Ok(())
}

#[test]
fn direct_changes_are_emitted_by_the_end_of_the_frame_in_an_order_that_ends_right() -> Result {
    let (mut engine, object) = with(listening(), Health::new(3.0))?;
    let health = engine.world_mut().get_mut::<Health>(object)?;
    health.hurt(1.0)?;
    health.kill();
    health.heal(1.0)?;
    engine.advance(1)?;
    assert_eq!(notes(&mut engine), ["hurt 3", "died", "healed 1", "revived"]);
    Ok(())
}

#[test]
fn damage_over_time_kills_without_a_hurt_event_each_frame() -> Result {
    let (mut engine, object) = with(listening().combat(), Health::new(3.0))?;
    engine
        .world_mut()
        .get_mut::<Health>(object)?
        .afflict(DamageOverTime::new("poison", 6.0, 2.0))?;
    engine.advance(60)?;
    assert_eq!(notes(&mut engine), ["died"]);
    Ok(())
}

#[test]
fn regeneration_invulnerability_and_modifiers_run_on_game_time() -> Result {
    let own = Health::new(10.0).with_invulnerability(0.5).with_regeneration(2.0);
    let (mut engine, object) = with(empty().combat().clock(Clock::constant(0.25)), own)?;
    engine
        .world_mut()
        .get_mut::<Health>(object)?
        .add_modifier(Modifier::flat("ale", 5.0).for_seconds(0.5))?;
    assert_eq!(
        (engine.world_mut().hurt(object, 4.0)?.hurt, engine.world_mut().hurt(object, 4.0)?.hurt),
        (4.0, 0.0)
    );
    engine.advance(2)?;
    engine.world_mut().hurt(object, 4.0)?;
    assert_eq!((health(&engine, object), engine.world().get::<Health>(object)?.max()), (3.0, 10.0));
    Ok(())
}

#[test]
fn a_striker_is_credited_with_its_own_blow_only() -> Result {
    let (mut engine, deer) = with(empty(), Health::new(3.0))?;
    let world = engine.world_mut();
    let wolf = world.spawn("wolf")?.id();
    world.on(move |world, hurt: &Hurt| {
        note(world, format!("{} {}", hurt.amount, hurt.by == Some(wolf)))
    });
    world.on(move |world, died: &Died| note(world, died.by == Some(wolf)));
    world.get_mut::<Health>(deer)?.hurt(1.0)?;
    world.actor(wolf)?.strike(deer, &[HitEffect::damage(5.0)])?;
    assert_eq!(notes(&mut engine), ["1 false", "2 true", "true"]);
    Ok(())
}

#[test]
fn barrels_set_each_other_off_from_their_death_handlers() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    let barrels =
        world.spawn_batch((0..5).map(|x| (Health::new(1.0), pos(x as f32, 0.0, 0.0), "barrel")))?;
    world.on_tag("barrel", |me, _: &Died| {
        let impact = Impact::new(me.transform()?.position, UP, None);
        me.destroy()?;
        me.world_mut().strike(impact, &[HitEffect::area(1.5, [HitEffect::damage(1.0)])], None)
    });
    world.hurt(barrels[0], 1.0)?;
    assert!(world.is_empty());
    Ok(())
}
