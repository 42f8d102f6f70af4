//! Loops over queries, on several mixes of entities.

use bevy_ecs::change_detection::DetectChangesMut;
use bevy_ecs::prelude as bevy;
use playhouse_components::{Component, Query, Stage, With, Without, World};
use playhouse_math::Rng;

use super::VALID;
use super::worlds::{COUNT, Position, Velocity, Worlds, body, outcome, passes, shift};
use crate::harness::{Outcome, Result, agree, race};

#[derive(Clone, Copy, Component, bevy::Component)]
struct Wind([f32; 3]);

const WIND: Wind = Wind([2.0, 0.0, 1.0]);

#[derive(Clone, Copy, Component, bevy::Component)]
struct Extra<const N: usize>(#[allow(dead_code, reason = "it only takes room")] f32);

#[derive(Clone, Copy, Component, bevy::Component)]
struct Mark<const N: usize>;

type Pass<W> = Box<dyn FnMut(&mut W)>;

/// One loop in the three libraries.
struct Loop {
    ours: Pass<World>,
    hecs: Pass<hecs::World>,
    bevy: Pass<bevy::World>,
}

#[derive(Clone, Copy)]
enum Form {
    For,
    ForEach,
}

/// A [`Loop`] in either form. Beside `for_each`, Bevy gets its fastest, which takes whole tables.
/// It skips change detection in both, as the other two do.
macro_rules! each_form {
    (
        $form:expr, $data:ty, filters: $ours:ty, $hecs:ty, $bevy:ty;
        |$item:pat_param| $work:expr,
        bevy: |$one:pat_param| $on_one:expr,
        tables: |$table:pat_param| $on_table:expr $(,)?
    ) => {{
        let mut state = None::<bevy::QueryState<$data, $bevy>>;
        let mut prepared = hecs::PreparedQuery::<$hecs>::new();
        match $form {
            Form::For => Loop {
                ours: Box::new(|world| {
                    for $item in world.query::<$data>().filter::<$ours>() {
                        $work
                    }
                }),
                hecs: Box::new(|world| {
                    for $item in world.query_mut::<$hecs>() {
                        $work
                    }
                }),
                bevy: Box::new(move |world| {
                    for $one in state.get_or_insert_with(|| world.query_filtered()).iter_mut(world)
                    {
                        $on_one
                    }
                }),
            },
            Form::ForEach => Loop {
                ours: Box::new(|world| {
                    world.query::<$data>().filter::<$ours>().for_each(|$item| $work)
                }),
                hecs: Box::new(move |world| prepared.query_mut(world).for_each(|$item| $work)),
                bevy: Box::new(move |world| {
                    let query = state.get_or_insert_with(|| world.query_filtered());
                    for $table in query.contiguous_iter_mut(world).expect("tables") {
                        $on_table
                    }
                }),
            },
        }
    }};
}

fn movement(form: Form) -> Loop {
    each_form!(
        form, (&mut Position, &Velocity), filters: (), (&mut Position, &Velocity), ();
        |(p, v)| shift(p, &v.0),
        bevy: |(mut p, v)| shift(p.bypass_change_detection(), &v.0),
        tables: |(mut ps, vs)| {
            ps.bypass_change_detection().iter_mut().zip(vs).for_each(|(p, v)| shift(p, &v.0))
        },
    )
}

/// It names the position last.
fn blowing(form: Form) -> Loop {
    each_form!(
        form, (&Wind, &mut Position), filters: (), (&Wind, &mut Position), ();
        |(w, p)| shift(p, &w.0),
        bevy: |(w, mut p)| shift(p.bypass_change_detection(), &w.0),
        tables: |(ws, mut ps)| {
            ps.bypass_change_detection().iter_mut().zip(ws).for_each(|(p, w)| shift(p, &w.0))
        },
    )
}

impl Loop {
    fn then(self, next: Self) -> Self {
        fn both<W: 'static>(mut first: Pass<W>, mut second: Pass<W>) -> Pass<W> {
            Box::new(move |world| {
                first(world);
                second(world);
            })
        }

        Self {
            ours: both(self.ours, next.ours),
            hecs: both(self.hecs, next.hecs),
            bevy: both(self.bevy, next.bevy),
        }
    }

    fn race(mut self, worlds: &mut Worlds) -> Result {
        let Worlds { ours, hecs, bevy, .. } = worlds;
        let times = race(
            101,
            [
                &mut || passes(&mut || (self.ours)(ours)),
                &mut || passes(&mut || (self.hecs)(hecs)),
                &mut || passes(&mut || (self.bevy)(bevy)),
            ],
        );
        worlds.check().map(|()| outcome(times))
    }
}

/// The outcome of a plain `for`, with that of `for_each` as a note.
fn both_forms(mut measure: impl FnMut(Form) -> Result) -> Result {
    let (plain, each) = (measure(Form::For)?, measure(Form::ForEach)?);
    Ok(plain.note(format!("by `for_each`: {}", each.to_string().trim())))
}

/// Worlds in which a random share of the entities have a velocity, and another a wind.
fn random_mix(moving: f32, blown: f32) -> Worlds {
    let mut rng = Rng::new(6);
    let mut worlds = Worlds::mixed(|_| rng.chance(moving));
    worlds.add(WIND, blown, &mut rng);
    worlds
}

pub fn iterate() -> Result {
    movement(Form::ForEach).race(&mut Worlds::new())
}

pub fn iterate_for() -> Result {
    movement(Form::For).race(&mut Worlds::new())
}

pub fn iterate_mixed() -> Result {
    both_forms(|form| movement(form).race(&mut Worlds::mixed(|n| n % 4 != 3)))
}

pub fn iterate_churned() -> Result {
    let (mut worlds, mut rng) = (Worlds::new(), Rng::new(3));
    rng.shuffle(&mut worlds.entities);
    let kept = COUNT * 7 / 10;
    worlds.keep(kept);
    (kept..COUNT).for_each(|n| worlds.spawn(n));
    macro_rules! add_to_halves {
        ($($n:literal)*) => { $(worlds.add(Extra::<$n>(0.0), 0.5, &mut rng);)* };
    }
    add_to_halves!(0 1 2 3 4 5 6 7);
    movement(Form::ForEach).race(&mut worlds)
}

/// So many in a hundred, at random, have a velocity.
pub fn mix<const PERCENT: u8>() -> Result {
    both_forms(|form| movement(form).race(&mut random_mix(f32::from(PERCENT) / 100.0, 0.0)))
}

pub fn mix_three() -> Result {
    type Data<'a> = (&'a Velocity, &'a mut Position, &'a Wind);
    let both = |p: &mut Position, v: &Velocity, w: &Wind| {
        shift(p, &[0, 1, 2].map(|axis| v.0[axis] + w.0[axis]));
    };
    both_forms(|form| {
        let three = each_form!(
            form, Data, filters: (), Data, ();
            |(v, p, w)| shift(p, &[0, 1, 2].map(|axis| v.0[axis] + w.0[axis])),
            bevy: |(v, mut p, w)| both(p.bypass_change_detection(), v, w),
            tables: |(vs, mut ps, ws)| {
                let rows = ps.bypass_change_detection().iter_mut().zip(vs).zip(ws);
                rows.for_each(|((p, v), w)| both(p, v, w))
            },
        );
        three.race(&mut random_mix(0.5, 0.5))
    })
}

pub fn mix_filtered() -> Result {
    type Data<'a> = (&'a mut Position, &'a Velocity);
    both_forms(|form| {
        let (mut worlds, mut rng) = (random_mix(0.75, 0.0), Rng::new(7));
        worlds.add(Mark::<0>, 0.5, &mut rng);
        worlds.add(Mark::<1>, 0.2, &mut rng);
        let filtered = each_form!(
            form, Data,
            filters: (With<Mark<0>>, Without<Mark<1>>),
                hecs::Without<hecs::With<Data, &Mark<0>>, &Mark<1>>,
                (bevy::With<Mark<0>>, bevy::Without<Mark<1>>);
            |(p, v)| shift(p, &v.0),
            bevy: |(mut p, v)| shift(p.bypass_change_detection(), &v.0),
            tables: |(mut ps, vs)| {
                ps.bypass_change_detection().iter_mut().zip(vs).for_each(|(p, v)| shift(p, &v.0))
            },
        );
        filtered.race(&mut worlds)
    })
}

/// Its floor is a bare `Vec` that is walked in the order of the entities, as our queries must be.
pub fn mix_option() -> Result {
    type Data<'a> = (&'a mut Position, Option<&'a Velocity>);
    #[inline]
    fn move_or_fall(position: &mut Position, velocity: Option<&Velocity>) {
        match velocity {
            Some(velocity) => shift(position, &velocity.0),
            None => position.0[1] -= 1.0,
        }
    }

    let outcome = both_forms(|form| {
        let optional = each_form!(
            form, Data, filters: (), Data, ();
            |(p, v)| move_or_fall(p, v),
            bevy: |(mut p, v)| move_or_fall(p.bypass_change_detection(), v),
            tables: |(mut ps, vs)| {
                let ps = ps.bypass_change_detection().iter_mut();
                match vs {
                    Some(vs) => ps.zip(vs).for_each(|(p, v)| move_or_fall(p, Some(v))),
                    None => ps.for_each(|p| move_or_fall(p, None)),
                }
            },
        );
        optional.race(&mut random_mix(0.5, 0.0))
    })?;
    let mut rng = Rng::new(6);
    let mut bare: Vec<_> =
        (0..COUNT).map(body).map(|(p, v)| (p, rng.chance(0.5).then_some(v))).collect();
    let mut pass = || bare.iter_mut().for_each(|(p, v)| move_or_fall(p, v.as_ref()));
    let [bare_ms] = race(21, [&mut || passes(&mut pass)]);
    Ok(outcome.note(format!("a bare Vec in the same order {bare_ms:.4} ms")))
}

/// Two queries that share the position, each on its own random share of the entities.
pub fn mix_two<const MOVING: u8, const BLOWN: u8>() -> Result {
    let [moving, blown] = [MOVING, BLOWN].map(|percent| f32::from(percent) / 100.0);
    both_forms(|form| movement(form).then(blowing(form)).race(&mut random_mix(moving, blown)))
}

/// A whole frame with one system. hecs has none, so it runs the loop bare.
pub fn mix_system() -> Result {
    fn ours(bodies: Query<(&mut Position, &Velocity)>) {
        for (position, velocity) in bodies {
            shift(position, &velocity.0);
        }
    }
    fn bevys(bodies: bevy::Query<(&mut Position, &Velocity)>) {
        for (mut position, velocity) in bodies {
            shift(position.bypass_change_detection(), &velocity.0);
        }
    }

    let (mut worlds, mut schedule) = (random_mix(0.2, 0.0), bevy::Schedule::default());
    worlds.ours.add_system(Stage::UPDATE, ours).expect(VALID);
    schedule.add_systems(bevys);
    let frame = Loop {
        ours: Box::new(|world| world.step(0.25).expect(VALID)),
        bevy: Box::new(move |world| schedule.run(world)),
        ..movement(Form::For)
    };
    frame.race(&mut worlds)
}

pub fn churn_frame() -> Result {
    churn(1.0, COUNT / 100, Form::For)
}

/// So many in a hundred have a velocity, and so many are respawned in each frame.
pub fn mix_churn<const PERCENT: u8, const RESPAWNED: usize>() -> Result {
    both_forms(|form| churn(f32::from(PERCENT) / 100.0, RESPAWNED, form))
}

/// Frames that respawn some entities and then run the loop. Each side takes the same ones in turn.
fn churn(moving: f32, respawned: usize, form: Form) -> Result<Outcome> {
    let mut rng = Rng::new(5);
    let mut order: Vec<_> = (0..COUNT).map(|n| (n, rng.chance(moving))).collect();
    let mut worlds = Worlds::mixed(|n| order[n].1);
    rng.shuffle(&mut order);
    let turns = || {
        let (order, mut turns) = (order.clone(), (0..COUNT).step_by(respawned).cycle());
        move |visit: &mut dyn FnMut(&[(usize, bool)])| {
            visit(&order[turns.next().unwrap_or(0)..][..respawned]);
        }
    };
    let (mut our_ids, mut hecs_ids, mut bevy_ids) = worlds.handles();
    let (mut our_turn, mut hecs_turn, mut bevy_turn) = (turns(), turns(), turns());
    let respawn = Loop {
        ours: Box::new(move |world| {
            world.end_frame().expect(VALID);
            our_turn(&mut |turn| {
                turn.iter().for_each(|&(n, _)| world.destroy(our_ids[n]).expect(VALID));
                for &(n, moves) in turn {
                    let new = if moves { world.spawn(body(n)) } else { world.spawn(body(n).0) };
                    our_ids[n] = new.expect(VALID).id();
                }
            });
        }),
        hecs: Box::new(move |world| {
            hecs_turn(&mut |turn| {
                turn.iter().for_each(|&(n, _)| world.despawn(hecs_ids[n]).expect(VALID));
                for &(n, moves) in turn {
                    hecs_ids[n] =
                        if moves { world.spawn(body(n)) } else { world.spawn((body(n).0,)) };
                }
            });
        }),
        bevy: Box::new(move |world| {
            bevy_turn(&mut |turn| {
                turn.iter().for_each(|&(n, _)| _ = world.despawn(bevy_ids[n]));
                for &(n, moves) in turn {
                    bevy_ids[n] =
                        if moves { world.spawn(body(n)) } else { world.spawn(body(n).0) }.id();
                }
            });
        }),
    };
    let outcome = respawn.then(movement(form)).race(&mut worlds)?;
    agree("the number alive", worlds.ours.len(), COUNT).map(|()| outcome)
}
