//! What colliders keep after their objects have gone.

use playhouse::prelude::*;

use crate::scenes::*;

fn cube_model(size: f32) -> Result<Model> {
    Ok(Model::builder().node("box", Transform::IDENTITY).mesh("box", Mesh::cube(size)).build()?)
}

#[test]
fn a_fitted_collider_lets_go_of_its_model() -> Result {
    type Ending = fn(&mut World, Entity) -> Result;
    let endings: [Ending; 3] = [
        |world, it| world.destroy(it),
        |world, it| world.insert(it, ModelInstance::new(&cube_model(2.0)?)),
        |world, it| {
            world.remove::<Collider>(it)?;
            world.remove::<ModelInstance>(it).map(drop)
        },
    ];
    for end in endings {
        let (mut engine, model) = (game(|_| Ok(()))?, cube_model(1.0)?);
        let watch = model.watch();
        let mut spawn = || -> Result<Entity> {
            Ok(engine.world_mut().spawn((ModelInstance::new(&model), Collider::from_mesh()))?.id())
        };
        let objects = [spawn()?, spawn()?];
        drop(model);
        for object in objects {
            engine.advance(2)?;
            assert!(watch.is_alive() && engine.world().collider_bounds(object).is_some());
            end(engine.world_mut(), object)?;
        }
        engine.advance(2)?;
        assert!(!watch.is_alive());
    }
    Ok(())
}

#[test]
fn a_long_pause_keeps_the_tags_of_only_those_destroyed_objects_that_touched_something() -> Result {
    let mut engine = game(|world| {
        world.spawn((Collider::sphere(1.0), "coin"))?;
        world.spawn((Collider::sphere(1.0), "subject")).map(drop)
    })?;
    engine.advance(1)?;
    let (hearer, coin) = (subject(&engine), engine.world().tagged("coin")[0]);
    engine.world_mut().set_game_paused(true);
    engine.world_mut().destroy(coin)?;
    let tag = "preview ".repeat(10);
    for _ in 0..2000 {
        let preview = engine.world_mut().spawn((Collider::sphere(0.3), tag.as_str()))?.id();
        engine.advance(1)?;
        engine.world_mut().destroy(preview)?;
    }
    engine.world_mut().set_game_paused(false);
    let bytes = engine.save_to_bytes()?;
    let kept = bytes.windows(tag.len()).filter(|it| *it == tag.as_bytes()).count();
    assert!(kept < 300, "{kept}");
    engine.world_mut().on_collide_end("subject", "coin", |me, _| me.destroy());
    engine.advance(1)?;
    assert!(!engine.world().is_alive(hearer));
    Ok(())
}
