//! Saves, replays and rollbacks of games with joints.

use super::*;

/// Changes its object's joint at random, from the game's own dice.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Gremlin;

impl Hooks for Gremlin {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (id, world) = (me.id(), me.world_mut());
        let other = world.get::<Joint>(id)?.other.filter(|&it| world.is_alive(it));
        match (world.rng().range(0..120), other) {
            (0, _) => world.get_mut::<Joint>(id)?.rejoin(),
            (1, _) => world.get_mut::<Joint>(id)?.break_force = Some(30.0),
            (2, _) => world.set_component_enabled::<Joint>(id, false)?,
            (3..9, _) => world.set_component_enabled::<Joint>(id, true)?,
            (9, Some(other)) => world.set_paused(other, true)?,
            (10, Some(other)) => world.set_enabled(other, false)?,
            (11, Some(other)) => world.destroy(other)?,
            (12..30, Some(other)) => {
                world.set_paused(other, false).and(world.set_enabled(other, true))?
            }
            _ => {}
        }
        Ok(())
    }
}

fn start() -> Result<Engine> {
    let level = |world: &mut World| {
        world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -2.0, 0.0)))?;
        let mut last = world.spawn((Collider::sphere(0.1), MoveTo::new(UP * 3.0, 1.0)))?.id();
        let joints = [
            Joint::hinge(BACK).motor(Motor::speed(3.0).max_force(200.0)),
            Joint::rope(1.0),
            Joint::slider(UP).limits(-0.5, 0.5),
            Joint::spring(0.5, 100.0, 1.0),
            Joint::cone(RIGHT, 0.5),
            Joint::fixed().break_torque(5.0),
        ];
        for (nth, joint) in (1..).zip(joints) {
            let mut link = world.spawn(ball(nth as f32 * 0.5, 0.0))?;
            link.attach((joint.to(last), pos(-0.25, 0.0, 0.0), Gremlin))?;
            last = link.id();
        }
        Ok(())
    };
    game()
        .register::<Gremlin>()
        .clock(Clock::jitter(0.005, 0.05, 3))
        .level("main", level)
        .headless()
}

#[test]
fn a_game_goes_on_from_a_save_at_any_frame() -> Result {
    let (mut unbroken, mut moved) = (start()?, start()?);
    for frame in 0..120 {
        let save = moved.save_to_bytes()?;
        assert!(save == unbroken.save_to_bytes()?, "the saves differ at frame {frame}");
        moved = start()?;
        moved.load_from_bytes(&save)?;
        moved.advance(1)?;
        unbroken.advance(1)?;
    }
    assert!(breaks(&mut unbroken).len() > 1);
    Ok(())
}

#[test]
fn a_replay_and_a_rollback_end_in_the_same_state() -> Result {
    let mut engine = start()?;
    engine.start_recording()?;
    engine.advance(100)?;
    start()?.replay(&engine.stop_recording().unwrap())?;

    let mut engine = start()?;
    engine.set_clock(Clock::constant(1.0 / 60.0))?;
    engine.advance(10)?;
    let checkpoint = engine.kernel().checkpoint()?;
    engine.advance(90)?;
    let hash = engine.state_hash()?;
    engine.kernel_mut().rewind(&checkpoint)?;
    engine.advance(90)?;
    assert_eq!(engine.state_hash()?, hash);
    Ok(())
}
