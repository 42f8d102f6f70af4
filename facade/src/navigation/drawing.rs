//! The inspector's overlay of meshes, links and routes.

use playhouse_components::{Entity, World};
use playhouse_math::{UP, Vec3, vec3};
use playhouse_render::{Color, Scene};

use super::place::Place;
use super::survey::with_survey;
use super::traveller::Traveller;
use super::update::with_traveller;
use super::{NavAgent, NavLink};

/// The ground is baked for drawing this many metres around each of the first few agents.
const AROUND: i8 = 12;
const FIRST_FEW: usize = 8;

pub(super) fn draw_overlay(world: &World, scene: &mut Scene) {
    let [ground, doorway, link, route] = [0x30b0ff, 0xff9020, 0xff50ff, 0xffff30].map(Color::hex);
    let mut line =
        |from: Vec3, to: Vec3, color| scene.add_line(from + UP * 0.04, to + UP * 0.04, color);
    for it in world.query_ref::<&NavLink>() {
        line(it.from, it.to, link);
    }
    // An agent that has a bad number is reported when it is given an order.
    _ = with_survey(world, |survey, collision| {
        for (nth, entity) in world.query_ref::<Entity>().with::<NavAgent>().into_iter().enumerate()
        {
            _ = with_traveller(world, survey, collision, entity, |me| {
                if nth < FIRST_FEW {
                    bake_around(me);
                }
                let ahead = std::iter::once(me.feet).chain(me.agent.path()).zip(me.agent.path());
                ahead.for_each(|(from, to)| line(from + UP * 0.04, to + UP * 0.04, route));
            });
        }
        for mesh in &survey.meshes {
            mesh.outlines(|from, to, gates| {
                let is_doorway = gates.iter().any(|it| matches!(it, Place::Doorway(_)));
                line(from, to, if is_doorway { doorway } else { ground });
            });
        }
        Ok(())
    });
}

fn bake_around(me: &Traveller<'_>) {
    let (query, steps) = (me.query(&[]), (-AROUND..=AROUND).step_by(3).map(f32::from));
    for x in steps.clone() {
        steps.clone().for_each(|z| _ = query.nearest(me.feet + vec3(x, 0.0, z), 0.0));
    }
}
