//! Random operations against a naive model, on each storage.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::math::Rng;
use playhouse_components::prelude::*;
use playhouse_components::{Change, Watcher, WorldMatrices};
use serde::{Deserialize, Serialize};

#[derive(Component, Serialize, Deserialize)]
#[component(save, hooks)]
struct Value(u32);

impl Hooks for Value {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let id = me.id();
        me.world_mut().resource_or_default::<Vec<Entity>>().push(id);
        Ok(())
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Link(Ref);

#[derive(Default)]
struct Object {
    value: Option<u32>,
    link: Option<Entity>,
    tagged: bool,
    paused: bool,
    parent: Option<Entity>,
    children: Vec<Entity>,
    x: f32,
}

#[derive(Default)]
struct Model {
    objects: BTreeMap<Entity, Object>,
    spawned: Vec<Entity>,
}

impl Model {
    fn at(&mut self, entity: Entity) -> &mut Object {
        self.objects.get_mut(&entity).unwrap()
    }

    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |at| self.objects[at].parent)
    }

    fn subtree(&self, root: Entity) -> Vec<Entity> {
        let below = self.objects[&root].children.iter().flat_map(|&child| self.subtree(child));
        [root].into_iter().chain(below).collect()
    }

    fn reparent(&mut self, entity: Entity, parent: Option<Entity>) {
        let old = std::mem::replace(&mut self.at(entity).parent, parent);
        if old != parent {
            old.into_iter().for_each(|old| self.at(old).children.retain(|&child| child != entity));
            parent.into_iter().for_each(|parent| self.at(parent).children.push(entity));
        }
    }

    fn destroy(&mut self, root: Entity) {
        self.reparent(root, None);
        let dead: BTreeSet<_> = self.subtree(root).into_iter().collect();
        self.objects.retain(|entity, _| !dead.contains(entity));
        self.spawned.retain(|entity| !dead.contains(entity));
        self.objects
            .values_mut()
            .for_each(|object| object.link = object.link.filter(|target| !dead.contains(target)));
    }

    fn in_spawn_order(&self, wanted: impl Fn(&Object) -> bool) -> Vec<Entity> {
        self.spawned.iter().copied().filter(|entity| wanted(&self.objects[entity])).collect()
    }

    fn spawn(&mut self, world: &mut World, value: u32) -> Result {
        let entity = world.spawn(Value(value))?.id();
        assert!(
            self.objects
                .insert(entity, Object { value: Some(value), ..Object::default() })
                .is_none()
        );
        self.spawned.push(entity);
        Ok(())
    }

    fn act(&mut self, world: &mut World, rng: &mut Rng) -> Result {
        let number = rng.range(0..1000u32);
        let (Some(&a), Some(&b)) = (rng.pick(&self.spawned), rng.pick(&self.spawned)) else {
            return self.spawn(world, number);
        };
        match rng.range(0..13) {
            0 | 1 => self.spawn(world, number)?,
            2 => world.destroy(a).map(|()| self.destroy(a))?,
            3 | 4 => world.insert(a, Value(number)).map(|()| self.at(a).value = Some(number))?,
            5 => assert_eq!(world.remove::<Value>(a)?, self.at(a).value.take().is_some()),
            6 => world.insert(a, Link(b.into())).map(|()| self.at(a).link = Some(b))?,
            7 => world.remove::<Link>(a).map(|_| self.at(a).link = None)?,
            8 => world.tag(a, "tag").map(|()| self.at(a).tagged = true)?,
            9 => world.set_paused(a, number < 300).map(|()| self.at(a).paused = number < 300)?,
            10 => {
                let parent = (number < 700).then_some(b);
                let loops =
                    parent.is_some_and(|parent| self.lineage(parent).any(|above| above == a));
                assert_eq!(world.set_parent(a, parent).is_err(), loops);
                if !loops {
                    self.reparent(a, parent);
                }
            }
            11 => {
                (world.transform_mut(a)?.position.x, self.at(a).x) = (number as f32, number as f32)
            }
            _ => {
                world.query::<&mut Value>().for_each(|value| value.0 += 1);
                self.objects
                    .values_mut()
                    .flat_map(|object| &mut object.value)
                    .for_each(|value| *value += 1);
            }
        }
        Ok(())
    }

    fn values(&self) -> Vec<(Entity, u32)> {
        self.objects.iter().filter_map(|(&entity, object)| Some((entity, object.value?))).collect()
    }

    fn check(&self, world: &mut World, matrices: &WorldMatrices) -> Result {
        assert_eq!(world.entities(), self.spawned);
        assert_eq!(world.tagged("tag"), self.in_spawn_order(|object| object.tagged));
        let mut values = Vec::new();
        world
            .query::<(Entity, &Value)>()
            .for_each(|(entity, value)| values.push((entity, value.0)));
        assert_eq!(values, self.values());
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        self.spawned.iter().for_each(|&holder| {
            holders.entry(self.objects[&holder].link).or_default().push(holder)
        });
        for (&entity, object) in &self.objects {
            assert_eq!(world.try_get::<Value>(entity).map(|value| value.0), object.value);
            assert_eq!(world.try_get::<Link>(entity).and_then(|link| link.0.get()), object.link);
            assert_eq!(
                world.backrefs(entity).to_vec(),
                holders.remove(&Some(entity)).unwrap_or_default()
            );
            assert_eq!(world.children(entity).collect::<Vec<_>>(), object.children);
            assert_eq!(*matrices.get(entity), world.world_matrix(entity)?);
            assert_eq!(
                matrices.get(entity).m14,
                self.lineage(entity).map(|above| self.objects[&above].x).sum::<f32>()
            );
        }
        world.step(0.5)?;
        let roots = self.in_spawn_order(|object| object.parent.is_none());
        let mut ticking: Vec<_> = roots.into_iter().flat_map(|root| self.subtree(root)).collect();
        ticking.retain(|&at| {
            self.objects[&at].value.is_some()
                && self.lineage(at).all(|above| !self.objects[&above].paused)
        });
        assert_eq!(world.remove_resource::<Vec<Entity>>().unwrap_or_default(), ticking);
        Ok(())
    }
}

fn run(storage: Storage, seed: u64) -> Result<u64> {
    let (mut world, mut model, mut rng) =
        (World::with_storage(storage), Model::default(), Rng::new(seed));
    let (mut watcher, mut mirror, mut matrices) =
        (Watcher::<Value>::new(), BTreeMap::new(), WorldMatrices::new());
    (0..seed as u32 * 100).try_for_each(|value| model.spawn(&mut world, value))?;
    for _ in 0..120 {
        (0..rng.range(0..20)).try_for_each(|_| model.act(&mut world, &mut rng))?;
        if rng.chance(0.05) {
            world.restore(&world.snapshot()?)?;
        }
        matrices.update(&world);
        watcher.poll(&world, |change| match change {
            Change::Added(entity, value) => assert!(mirror.insert(entity, value.0).is_none()),
            Change::Changed(entity, value) => assert!(mirror.insert(entity, value.0).is_some()),
            Change::Removed(entity) => assert!(mirror.remove(&entity).is_some()),
        });
        assert!(mirror.iter().map(|(&entity, &value)| (entity, value)).eq(model.values()));
        model.check(&mut world, &matrices)?;
    }
    world.state_hash()
}

#[test]
fn every_storage_matches_the_model() -> Result {
    for seed in 0..4 {
        let packed = run(Storage::PACKED, seed)?;
        for storage in [Storage::SPARSE, Storage::COMPACT, Storage::PACKED.capacity(2_000)] {
            assert_eq!(run(storage, seed)?, packed);
        }
    }
    Ok(())
}
