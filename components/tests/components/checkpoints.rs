//! Checkpoints, rewinds and the differences between states.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use playhouse_components::math::Rng;
use playhouse_components::prelude::*;
use playhouse_components::{Change, Unsaved, Watcher, WorldMatrices};
use serde::{Deserialize, Serialize};

/// It is not `Clone`, so it goes through serde.
#[derive(Component, Serialize, Deserialize)]
#[component(save, keep_deleted)]
struct Purse {
    gold: u32,
    items: Vec<String>,
}

fn purse(gold: u32) -> Purse {
    Purse { gold, items: vec!["rope".into()] }
}

#[derive(Clone, Component, Serialize, Deserialize)]
#[component(save)]
struct Map(Arc<Vec<u8>>);

#[derive(Clone, Component, Serialize, Deserialize)]
#[component(save)]
struct Leash(#[component(cascade)] Ref);

#[derive(Component)]
#[component(save)]
struct Lit;

#[derive(Component)]
#[component(transient)]
struct Glow;

/// Has a closure, and a transient component, that only its hook brings back.
#[derive(Component)]
#[component(save, hooks, restored)]
struct Lamp;

impl Hooks for Lamp {
    fn begin(&mut self, me: &mut Actor) -> Result {
        self.restored(me)
    }
}

impl Restored for Lamp {
    fn restored(&mut self, me: &mut Actor) -> Result {
        me.on_tick(|me, _| {
            let id = me.id();
            me.world_mut().resource_or_default::<Log>().note(id, 1);
            Ok(())
        });
        me.insert(Glow)
    }
}

/// Sums up what ticked and what systems saw, in order.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Log(u64);

impl Log {
    fn note(&mut self, entity: Entity, what: u64) {
        self.0 = (self.0.rotate_left(7) ^ entity.to_bits()).wrapping_mul(31) ^ what;
    }
}

fn game(storage: Storage) -> Result<World> {
    let mut world = World::with_storage(storage);
    world.register::<Purse>()?.tick(|purse, me, _| {
        let id = me.id();
        me.world_mut().resource_or_default::<Log>().note(id, purse.gold.into());
        Ok(())
    });
    world.register::<Map>()?;
    world.register::<Leash>()?;
    world.register::<Lit>()?;
    world.register::<Lamp>()?;
    world.insert_resource(Log(0));
    world.save_resource::<Log>("Log")?;
    world.add_system(Stage::UPDATE, |new: Query<Entity, Added<Map>>, mut log: ResMut<Log>| {
        new.iter().for_each(|it| log.note(it, 2));
    })?;
    world.add_system(Stage::FIXED, |gone: Removed<Lit>, mut log: ResMut<Log>| {
        gone.iter().for_each(|it| log.note(it, 3));
    })?;
    world.keep_handlers();
    world.restorable(level_system)?;
    Ok(world)
}

fn level_system(world: &mut World) -> Result {
    world.add_system(
        Stage::UPDATE,
        |moved: Query<Entity, Changed<Transform>>, mut log: ResMut<Log>| {
            moved.iter().for_each(|it| log.note(it, 4));
        },
    )
}

fn act(world: &mut World, rng: &mut Rng) -> Result {
    let (all, n) = (world.entities(), rng.range(0..100u32));
    let (Some(&a), Some(&b)) = (rng.pick(&all), rng.pick(&all)) else {
        return world.spawn(()).map(drop);
    };
    // Some of these are refused, which must change nothing.
    _ = match rng.range(0..20) {
        0 => world.spawn((pos(n as f32, 0.0, 0.0), purse(n))).map(drop),
        1 => world.spawn(("bare", Lamp)).map(drop),
        2 => world.spawn_child(a, (Lit, pos(1.0, 0.0, 0.0))).map(drop),
        3 => world.attach(a, Map(Arc::new(vec![n as u8]))).map(drop),
        4 => world.spawn(()).map(drop),
        5 => world.destroy(a),
        6 => world.insert(a, purse(n)),
        7 => world.insert(a, (Lit, Leash(b.into()))),
        8 => world.remove::<Lit>(a).and(world.remove::<Purse>(b)).map(drop),
        9 => world.tag(a, ["red", "blue"][n as usize % 2]),
        10 => world.untag(a, "red").map(drop),
        11 => world.set_parent(a, (n < 70).then_some(b)),
        12 => world.set_hidden(a, n < 50).and(world.set_paused(b, n < 20)),
        13 => world.set_component_enabled::<Purse>(a, n < 50),
        14 => world.transform_mut(a).map(|it| it.position.y = n as f32),
        15 => world.remove::<Transform>(a).map(drop),
        16 => world.get_mut::<Purse>(a).map(|it| it.gold = n % 2),
        17 => {
            world.set_game_paused(n < 20);
            Ok(())
        }
        18 => return world.run_stage(Stage::FIXED, 0.5).and(world.end_frame()),
        _ => return world.step(0.5),
    };
    Ok(())
}

fn observe(world: &World) -> Result<impl PartialEq + std::fmt::Debug + use<>> {
    let each = |it| (world.is_shown(it), world.has::<Glow>(it), world.backrefs(it).to_vec());
    let all: Vec<_> = world.entities().into_iter().map(each).collect();
    Ok((world.state_hash()?, all, world.tagged("red"), world.count::<Lit>()))
}

#[test]
fn a_rewind_gives_what_restoring_a_snapshot_gives_whatever_was_done() -> Result {
    for seed in 0..24 {
        let storage = [Storage::PACKED, Storage::SPARSE, Storage::COMPACT][seed as usize % 3];
        let (mut ours, mut model, mut rng) = (game(storage)?, game(storage)?, Rng::new(seed));
        let (mut kept, mut matrices) = (Vec::new(), WorldMatrices::new());
        for step in 0..150 {
            for _ in 0..rng.range(0..8) {
                act(&mut model, &mut rng.clone())?;
                act(&mut ours, &mut rng)?;
            }
            if rng.chance(0.5) {
                kept.push((ours.checkpoint()?, model.snapshot()?));
            }
            if let Some((checkpoint, snapshot)) = rng.pick(&kept) {
                match rng.range(0..20) {
                    0..4 => {
                        ours.rewind_with(checkpoint, &|work| work(), level_system)?;
                        model.restore_with(snapshot, level_system)?;
                        assert_eq!(ours.differences(checkpoint, &ours.checkpoint()?)?, []);
                    }
                    4 => {
                        let meddle = |world: &mut World| {
                            (0..9).try_for_each(|n| world.spawn(purse(n)).map(drop))?;
                            world.destroy(world.entities()[0])?;
                            Err("no".into())
                        };
                        assert!(ours.rewind_with(checkpoint, &|work| work(), meddle).is_err());
                    }
                    5 => {
                        ours = game(storage)?;
                        ours.rewind_with(checkpoint, &|work| work(), level_system)?;
                        model.restore_with(snapshot, level_system)?;
                    }
                    _ => {}
                }
            }
            assert_eq!(observe(&ours)?, observe(&model)?, "seed {seed}, step {step}");
            if rng.chance(0.5) {
                matrices.update(&ours);
                for entity in ours.entities() {
                    assert_eq!(*matrices.get(entity), ours.world_matrix(entity)?, "seed {seed}");
                }
            }
        }
    }
    Ok(())
}

fn changes<T: Component>(watcher: &mut Watcher<T>, world: &World) -> Vec<String> {
    let mut changes = Vec::new();
    watcher.poll(world, |change| {
        changes.push(match change {
            Change::Added(entity, _) => format!("+{entity}"),
            Change::Changed(entity, _) => format!("{entity}"),
            Change::Removed(entity) => format!("-{entity}"),
        });
    });
    changes
}

#[test]
fn watchers_hear_only_the_difference_and_never_mistake_a_reused_handle() -> Result {
    let (mut world, mut watcher) = (World::new(), Watcher::<Transform>::new());
    let all = world.spawn_batch((0..500).map(|x| pos(x as f32, 0.0, 0.0)))?;
    let start = world.checkpoint()?;
    world.transform_mut(all[7])?.position.y = 1.0;
    let rocket = world.spawn(pos(0.0, 9.0, 0.0))?.id();
    world.destroy(all[300])?;
    let (with_rocket, pins) = (world.checkpoint()?, [all[7], rocket].map(|it| world.pin(it)));
    let mut matrices = WorldMatrices::new();
    matrices.update(&world);
    changes(&mut watcher, &world);

    world.rewind(&start)?;
    assert_eq!(world.spawn(pos(0.0, -9.0, 0.0))?.id(), rocket);
    assert_eq!(changes(&mut watcher, &world), ["7v1", "+300v1", "-500v1", "+500v1"]);
    matrices.update(&world);
    assert_eq!(matrices.changed(), [all[7], all[300], rocket]);
    assert_eq!(pins.map(|it| it.get(&world)), [Some(all[7]), None]);

    // Both runs have an object 500v1, and they are not the same.
    let teapot = (world.checkpoint()?, world.pin(rocket)).1;
    world.rewind(&with_rocket)?;
    assert_eq!(changes(&mut watcher, &world), ["7v1", "-300v1", "-500v1", "+500v1"]);
    assert_eq!((teapot.get(&world), pins[0].get(&world)), (None, Some(all[7])));
    Ok(())
}

#[test]
fn only_what_has_changed_is_copied_and_clones_share_their_data() -> Result {
    static CLONES: AtomicU32 = AtomicU32::new(0);

    #[derive(Component, Serialize, Deserialize)]
    #[component(save)]
    struct Counted(u32);

    impl Clone for Counted {
        fn clone(&self) -> Self {
            CLONES.fetch_add(1, Relaxed);
            Self(self.0)
        }
    }

    let (mut world, tiles) = (World::new(), Arc::new(vec![0; 1000]));
    world.register::<Counted>()?.track_changes();
    let all = world.spawn_batch((0..1000).map(Counted))?;
    let map = world.spawn(Map(tiles.clone()))?.id();
    let start = world.checkpoint()?;
    assert_eq!(CLONES.swap(0, Relaxed), 1000);
    world.get_mut::<Counted>(all[3])?.0 = 0;
    world.tag(all[4], "tagged")?;
    world.destroy(map)?;
    world.checkpoint()?;
    assert_eq!(CLONES.swap(0, Relaxed), 1);
    world.rewind(&start)?;
    world.checkpoint()?;
    assert_eq!((CLONES.load(Relaxed), world.get::<Counted>(all[3])?.0), (1, 3));
    assert!(Arc::ptr_eq(&world.get::<Map>(map)?.0, &tiles));
    Ok(())
}

#[test]
fn a_resource_can_be_copied_in_its_own_way() -> Result {
    let mut world = World::new();
    world.save_resource_if_present::<Log>("Log")?;
    world.checkpoint_resource_with(|log: &Log| log.0, |log, &copy| log.0 = copy);
    let without = world.checkpoint()?;
    world.insert_resource(Log(1));
    let one = world.checkpoint()?;
    world.insert_resource(Log(2));
    assert_eq!(
        world.differences(&one, &world.checkpoint()?)?[0].to_string(),
        "the resource Log: 1 and 2"
    );

    assert!(world.rewind_with(&one, &|work| work(), |_| Err("no".into())).is_err());
    assert_eq!(world.resource::<Log>()?.0, 2);
    world.rewind(&one)?;
    assert_eq!(world.resource::<Log>()?.0, 1);
    world.rewind(&without)?;
    assert!(world.try_resource::<Log>().is_none());
    world.rewind(&one)?;
    assert_eq!(world.resource::<Log>()?.0, 1);
    Ok(())
}

#[test]
fn differences_name_objects_components_and_fields() -> Result {
    let mut world = World::new();
    let hero = world.spawn((pos(0.0, 0.0, 0.0), purse(5), "hero"))?.id();
    let before = world.checkpoint()?;
    world.transform_mut(hero)?.position.y = 0.5;
    world.get_mut::<Purse>(hero)?.items[0] = "key".into();
    world.insert(hero, Lit)?;
    world.set_hidden(hero, true)?;
    world.spawn("ghost")?;
    let found = world.differences(&before, &world.checkpoint()?)?;
    assert_eq!(
        found.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            r#"`hidden` of object 0v1 ["hero"]: false and true"#,
            r#"`position` of playhouse.Transform of object 0v1 ["hero"]: [0.0, 0.0, 0.0] and [0.0, 0.5, 0.0]"#,
            r#"`items[0]` of Purse of object 0v1 ["hero"]: "rope" and "key""#,
            r#"Lit of object 0v1 ["hero"]: absent and present"#,
            r#"object 1v1 ["ghost"]: absent and present"#,
            "`objects spawned` of the world: 1 and 2",
        ]
    );
    Ok(())
}

#[test]
fn what_cannot_be_copied_or_brought_back_is_named_and_changes_nothing() -> Result {
    #[derive(Component)]
    struct Undeclared;

    let mut world = World::new();
    let hero = world.spawn(purse(1))?.id();
    let start = world.checkpoint()?;
    world.insert(hero, Undeclared)?;
    let refusal = world.checkpoint().unwrap_err().to_string();
    assert!(refusal.starts_with("cannot save Undeclared of object 0v1"), "{refusal}");
    world.rewind(&start)?;
    assert!(!world.has::<Undeclared>(hero));

    let mut other = World::new();
    let own = other.spawn("own")?.id();
    let refusal = other.rewind(&start).unwrap_err().to_string();
    assert!(refusal.contains("holds Purse, which is not registered"), "{refusal}");
    assert_eq!(other.tagged("own"), [own]);
    assert!(world.batch(|world| world.rewind(&start)).is_err());
    Ok(())
}

#[test]
fn what_is_not_saved_is_listed() -> Result {
    #[derive(Component, Serialize, Deserialize)]
    #[component(save)]
    struct Gun {
        ammo: u32,
        #[serde(skip)]
        heat: u32,
    }

    let mut world = World::new();
    world.spawn(Gun { ammo: 1, heat: 3 })?;
    world.spawn(Glow)?.destroy()?;
    world.insert_resource(1_u8);
    world.insert_resource(1_u16);
    *world.resource_mut::<u16>()? += 1;
    let found = world.unsaved(&|work| work())?;
    assert!(
        matches!(
            found[..],
            [Unsaved::Field(_, "heat"), Unsaved::Resource("u16"), Unsaved::Component(_)]
        ),
        "{found:?}"
    );
    Ok(())
}
