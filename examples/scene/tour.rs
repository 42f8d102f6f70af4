//! A demo that the level itself lays out.

use std::f32::consts::{PI, TAU};
use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

/// A place to walk straight to, and to use something from.
#[derive(Component, Serialize, Deserialize)]
#[component(save)]
pub struct Stop {
    order: u32,
    /// Without one, the tour ends here.
    #[serde(default)]
    subject: Option<Entity>,
}

/// Walks to the first stop whose subject is yet to be taken, opened or switched on, and uses that.
pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    let stops = world.query_ref::<(Entity, &Stop)>().into_iter();
    let left = stops.filter(|(_, stop)| stop.subject.is_none_or(|it| !is_done(world, it)));
    let Some((place, stop)) = left.min_by_key(|it| it.1.order) else {
        return Ok(if world.time().frame() < 30 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        });
    };
    if world.time().elapsed() > 60.0 {
        return Err(format!("the tour is stuck before stop {}", stop.order).into());
    }
    let (eye, place) = (world.view().transform, world.world_transform(place)?);
    let way = (place.position - eye.position).component_mul(&vec3(1.0, 0.0, 1.0));
    let has_arrived = way.norm() < 0.15;
    let subject = stop.subject.filter(|_| has_arrived);
    let point = match subject {
        Some(subject) => aim(world, subject)?,
        None => eye.position + if has_arrived { place.forward() } else { way },
    };
    let (now, wanted) = (eye.euler(), eye.looking_at(point).euler());
    let turn = vec2((now.yaw - wanted.yaw + PI).rem_euclid(TAU) - PI, now.pitch - wanted.pitch);
    let (is_facing, is_time) = (turn.norm() < 0.02, world.time().frame().is_multiple_of(45));

    let sensitivity = world.single::<FirstPerson>()?.1.sensitivity;
    engine.send(InputEvent::Look(turn.cap_magnitude(0.08) / sensitivity));
    hold(engine, Key::W, is_facing && !has_arrived);
    hold(engine, Key::E, is_facing && is_time && subject.is_some());
    let is_over = has_arrived && is_facing && subject.is_none();
    Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}

fn aim(world: &World, subject: Entity) -> Result<Vec3> {
    let Some(object) = world.try_get::<Interactive>(subject) else {
        return Ok(world.world_transform(subject)?.position);
    };
    let object = world.interactables().object(object.id())?;
    let first = object.interactions().first().context("a stop's subject cannot be used")?;
    Ok(object.placement().matrix().apply_to_point(first.pos))
}

/// Whether it has been taken, or all its parts are open and all its devices on.
fn is_done(world: &World, subject: Entity) -> bool {
    let sim = world.interactables();
    let Some(object) = world.try_get::<Interactive>(subject).and_then(|it| sim.get(it.id())) else {
        return !world.is_alive(subject);
    };
    let (handle, spec) = (object.handle(), object.spec());
    (0..spec.parts.len()).all(|nth| sim.part_t((handle, nth)).is_ok_and(|t| t == 1.0))
        && (0..spec.devices.len()).all(|nth| sim.is_on((handle, nth)).unwrap_or(false))
}

/// What the player has done to the level.
pub fn report(world: &World) -> String {
    let taken: usize =
        world.query_ref::<&Inventory>().into_iter().map(|it| it.stacks().len()).sum();
    let sim = world.interactables();
    let opened = sim.objects().filter(|it| sim.is_open((it.handle(), 0)).unwrap_or(false)).count();
    let lit = sim.objects().filter(|it| sim.is_on((it.handle(), 0)).unwrap_or(false)).count();
    format!("{taken} taken, {opened} opened, {lit} switched on")
}
