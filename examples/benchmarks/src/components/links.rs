//! Refs with backrefs, and world matrices.

use bevy_ecs::prelude as bevy;
use bevy_ecs::relationship::RelationshipTarget;
use bevy_transform::components::{GlobalTransform, Transform as BevyTransform};
use bevy_transform::systems::propagate_parent_transforms;
use playhouse_components::{Component, Entity, Ref, World, WorldMatrices};
use playhouse_math::{Rng, Transform, pos};

use super::VALID;
use crate::harness::{Outcome, Result, agree, race, time};

const HOLDERS: usize = 50_000;
const TARGETS: usize = 5_000;
const ROOTS: usize = 10_000;
/// The parent of each of a tree's nine other nodes: three limbs with two ends each.
const PARENTS: [usize; 9] = [0, 1, 1, 0, 4, 4, 0, 7, 7];

#[derive(Component)]
struct Follows(Ref);

#[derive(bevy::Component)]
#[relationship(relationship_target = Followers)]
struct BevyFollows(bevy::Entity);

#[derive(bevy::Component)]
#[relationship_target(relationship = BevyFollows)]
struct Followers(Vec<bevy::Entity>);

pub fn relink() -> Result {
    let (mut ours, mut bevy) = (World::new(), bevy::World::new());
    let our_targets = ours.spawn_batch([(); TARGETS]).expect(VALID);
    let our_holders = ours.spawn_batch((0..HOLDERS).map(|_| Follows(Ref::EMPTY))).expect(VALID);
    let bevy_targets: Vec<_> = bevy.spawn_batch([(); TARGETS]).collect();
    let bevy_holders: Vec<_> = bevy.spawn_batch((0..HOLDERS).map(|_| ())).collect();
    let (mut our_rng, mut bevy_rng) = (Rng::new(5), Rng::new(5));
    let choose = |rng: &mut Rng| (0..HOLDERS).map(|_| rng.range(0..TARGETS)).collect::<Vec<_>>();

    let mut our_side = || {
        let choices = choose(&mut our_rng);
        time(|| {
            for (&holder, &choice) in our_holders.iter().zip(&choices) {
                ours.modify(holder, |follows: &mut Follows| follows.0.set(our_targets[choice]))
                    .expect(VALID);
            }
        })
    };
    let mut bevy_side = || {
        let choices = choose(&mut bevy_rng);
        time(|| {
            for (&holder, &choice) in bevy_holders.iter().zip(&choices) {
                bevy.entity_mut(holder).insert(BevyFollows(bevy_targets[choice]));
            }
        })
    };
    let [ours_ms, bevy_ms] = race(21, [&mut our_side, &mut bevy_side]);

    let our_counts = our_targets.iter().map(|&target| ours.backrefs(target).len());
    let bevy_counts =
        bevy_targets.iter().map(|&target| bevy.get::<Followers>(target).map_or(0, Followers::len));
    agree("the backrefs of every target", our_counts.eq(bevy_counts), true)?;
    Ok(Outcome::new(ours_ms).peer("bevy_ecs", bevy_ms))
}

fn limb(node: usize) -> Transform {
    let mut limb = pos(node as f32 * 0.1, 1.0, 0.0).scaled(0.9);
    limb.rotate_z(node as f32 * 0.2);
    limb
}

fn to_bevy(transform: Transform) -> BevyTransform {
    let mut converted = BevyTransform::IDENTITY;
    converted.translation = <[f32; 3]>::from(transform.position).into();
    converted.scale = <[f32; 3]>::from(transform.scale).into();
    let rotation = &mut converted.rotation;
    [rotation.x, rotation.y, rotation.z, rotation.w] = transform.rotation.coords.into();
    converted
}

#[derive(Component, bevy::Component)]
struct Root;

pub fn tree() -> Result {
    let ([ours_ms, bevy_ms], [ours_turning_ms, bevy_turning_ms]) =
        (move_roots(0.0)?, move_roots(0.01)?);
    let turning = format!(
        "turning too: ours {ours_turning_ms:.4} ms, bevy_transform {bevy_turning_ms:.4} ms"
    );
    Ok(Outcome::new(ours_ms).peer("bevy_transform", bevy_ms).note(turning))
}

/// Our time and Bevy's, for roots that rise and turn by `angle` each round.
fn move_roots(angle: f32) -> Result<[f64; 2]> {
    let (mut ours, mut bevy) = (World::new(), bevy::World::new());
    for root in (0..ROOTS).map(|n| pos((n % 100) as f32, 0.0, (n / 100) as f32)) {
        let mut our_nodes = vec![ours.spawn((root, Root)).expect(VALID).id()];
        let mut bevy_nodes = vec![bevy.spawn((to_bevy(root), Root)).id()];
        for (node, parent) in PARENTS.into_iter().enumerate() {
            our_nodes.push(ours.spawn_child(our_nodes[parent], limb(node)).expect(VALID).id());
            bevy_nodes
                .push(bevy.spawn((to_bevy(limb(node)), bevy::ChildOf(bevy_nodes[parent]))).id());
        }
    }
    let mut matrices = WorldMatrices::new();
    // Every tree moves, so Bevy is spared its pass that marks the static ones.
    let mut propagation = bevy::Schedule::default();
    propagation.add_systems(propagate_parent_transforms);
    let mut bevy_roots = bevy.query_filtered::<&mut BevyTransform, bevy::With<Root>>();
    let mut bevy_matrices = bevy.query::<&GlobalTransform>();
    let (mut our_sum, mut bevy_sum) = (0.0, 0.0);
    let (mut our_pose, mut bevy_pose) = (Transform::IDENTITY, Transform::IDENTITY);

    let mut our_side = || {
        our_pose.rotate_x(angle);
        ours.query::<&mut Transform>().with::<Root>().for_each(|root| {
            root.position.y += 0.5;
            root.rotation = our_pose.rotation;
        });
        matrices.update(&ours);
        our_sum =
            ours.query_ref::<Entity>().iter().map(|node| f64::from(matrices.get(node).m24)).sum();
    };
    let mut bevy_side = || {
        bevy_pose.rotate_x(angle);
        let rotation = to_bevy(bevy_pose).rotation;
        bevy_roots.iter_mut(&mut bevy).for_each(|mut root| {
            root.translation.y += 0.5;
            root.rotation = rotation;
        });
        propagation.run(&mut bevy);
        bevy_sum = bevy_matrices.iter(&bevy).map(|node| f64::from(node.translation().y)).sum();
    };
    let times = race(41, [&mut || time(&mut our_side), &mut || time(&mut bevy_side)]);
    agree("the heights, to a millionth", f64::abs(our_sum / bevy_sum - 1.0) < 1e-6, true)?;
    Ok(times)
}
