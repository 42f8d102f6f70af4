use playhouse::prelude::*;

use super::{assert_near, place, with};
use crate::probe::*;

#[test]
fn easings_run_from_0_to_1_without_a_jump() {
    for &easing in Easing::ALL {
        assert_eq!(
            [-1.0, 0.0, f32::NAN, 1.0, 2.0].map(|t| easing.apply(t)),
            [0.0, 0.0, 0.0, 1.0, 1.0]
        );
        for step in 0..1000 {
            let [before, after] = [step, step + 1].map(|step| easing.apply(step as f32 / 1000.0));
            assert!((after - before).abs() < 0.02, "{easing:?} jumps at {step}");
        }
    }
    let halfway =
        [Easing::InQuad, Easing::OutCubic, Easing::OutBounce].map(|easing| easing.apply(0.5));
    assert_near(halfway.into(), vec3(0.25, 0.875, 0.765_625), 1e-6);
    assert!(Easing::OutBack.apply(0.6) > 1.09 && Easing::InElastic.apply(0.85) < -0.3);
}

#[test]
fn a_sequence_ends_on_its_exact_values_at_any_frame_rate() -> Result {
    let (turn, end) = (axis_angle(UP, 2.0), vec3(0.1, 0.7, -0.3));
    for frame in [0.007, 1.0 / 60.0, 0.75] {
        let second = Tween::position(end, 1.0)
            .and(Tween::rotation(turn, 1.0))
            .and(Tween::color(Color::TEAL, 1.0));
        let tween = Tween::position(UP, 0.5).then(second.easing(Easing::OutElastic)).named("done");
        let (mut engine, object) =
            with(empty().clock(Clock::constant(frame)), (Mesh::cube(1.0), tween))?;
        engine.world_mut().on(|world, ended: &TweenEnded| note(world, ended.name()));
        engine.advance((1.5 / frame).ceil() as u64)?;
        assert_eq!(engine.world().transform(object)?, Transform::at(end).with_rotation(turn));
        assert_eq!(engine.world().get::<Mesh>(object)?.material.color, Color::TEAL);
        assert_eq!(
            (engine.world().has::<Tween>(object), notes(&mut engine)),
            (false, vec!["done".into()])
        );
    }
    Ok(())
}

#[test]
fn a_later_part_starts_from_where_the_earlier_one_ended() -> Result {
    let tween = Tween::position(UP, 0.5).then(Tween::position(UP + RIGHT, 0.5));
    let (mut engine, object) = with(empty().clock(Clock::constant(0.75)), tween)?;
    engine.advance(1)?;
    assert_near(place(&engine, object), vec3(0.5, 1.0, 0.0), 1e-6);
    Ok(())
}

#[test]
fn delay_yoyo_and_repeat_shape_the_timeline() -> Result {
    let tween = Tween::position(UP * 2.0, 1.0).yoyo().repeat(2).delay(1.0);
    let (mut engine, object) = with(empty().clock(Clock::constant(0.5)), tween)?;
    for height in [0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 1.0, 2.0, 1.0, 0.0, 0.0] {
        engine.advance(1)?;
        assert_eq!(place(&engine, object), UP * height);
    }
    assert!(!engine.world().has::<Tween>(object));
    Ok(())
}

#[test]
fn a_flash_shows_at_once_and_returns_to_the_own_colour_however_often_it_is_restarted() -> Result {
    let (mut engine, object) =
        with(empty(), (Mesh::cube(1.0).color(Color::TEAL), Tween::position(UP, 1.0)))?;
    for _ in 0..5 {
        engine.world_mut().actor(object)?.tween(Tween::color(Color::WHITE, 0.2).backwards())?;
        assert_eq!(engine.world().get::<Mesh>(object)?.material.color, Color::WHITE);
        engine.advance(4)?;
    }
    engine.advance(40)?;
    assert_eq!(
        (engine.world().get::<Mesh>(object)?.material.color, place(&engine, object)),
        (Color::TEAL, UP)
    );
    Ok(())
}

#[test]
fn a_new_tween_takes_over_from_where_the_old_one_was() -> Result {
    let (mut engine, object) = with(empty(), Tween::position(UP * 2.0, 1.0).named("old"))?;
    engine.world_mut().on(|world, ended: &TweenEnded| note(world, ended.name()));
    engine.advance(30)?;
    engine.world_mut().actor(object)?.tween(Tween::position(UP + RIGHT * 2.0, 2.0).named("new"))?;
    engine.advance(60)?;
    assert_near(place(&engine, object), UP + RIGHT, 1e-5);
    engine.advance(60)?;
    assert_eq!(notes(&mut engine), ["new"]);
    Ok(())
}

#[test]
fn any_float_field_can_be_tweened_and_a_missing_one_is_reported_once() -> Result {
    #[derive(Component)]
    struct Dial {
        level: f32,
    }
    let (mut engine, object) =
        with(empty(), (Dial { level: 1.0 }, Tween::field("Dial", "level", 3.0, 1.0)))?;
    engine.advance(30)?;
    assert!((engine.world().get::<Dial>(object)?.level - 2.0).abs() < 1e-5);
    assert_refused(
        engine.world_mut().actor(object)?.tween(Tween::field("Dial", "lvl", 0.0, 1.0)),
        &["lvl"],
    );
    engine.world_mut().actor(object)?.tween(Tween::opacity(0.0, 1.0).delay(0.1))?;
    assert_refused(engine.advance(10), &["Dial", "opacity", "mesh"]);
    engine.advance(60)?;
    assert_eq!(engine.world().get::<Dial>(object)?.level, 3.0);
    Ok(())
}

#[test]
fn a_component_tweens_its_own_field_from_its_hook() -> Result {
    #[derive(Component)]
    #[component(hooks, name = "Fan")]
    struct Fan {
        speed: f32,
    }
    impl Hooks for Fan {
        fn begin(&mut self, me: &mut Actor) -> Result {
            me.tween(Tween::field("Fan", "speed", 0.0, 1.0))
        }
    }
    let (mut engine, fan) = with(empty(), Fan { speed: 8.0 })?;
    engine.advance(30)?;
    assert!((engine.world().get::<Fan>(fan)?.speed - 4.0).abs() < 1e-3);
    Ok(())
}

#[test]
fn in_a_pause_only_marked_objects_tween_and_hear_their_timers() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    world.on(|world, timer: &Timer| note(world, timer.name()));
    world.after(0.5, "world")?;
    let mut spawn = |name: &'static str| -> Result<Entity> {
        let mut object = world.spawn(Tween::position(UP, 0.5))?;
        object.set_ticks_while_paused(name == "menu")?;
        object.after(0.5, name)?;
        Ok(object.id())
    };
    let (menu, enemy) = (spawn("menu")?, spawn("enemy")?);
    world.set_game_paused(true);
    engine.advance(40)?;
    assert_eq!([place(&engine, menu), place(&engine, enemy)], [UP, ORIGIN]);
    assert_eq!(notes(&mut engine), ["menu"]);
    Ok(())
}
