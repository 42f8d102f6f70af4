//! What the derives give.

use std::sync::{Arc, Weak};

use playhouse_components::FieldValue;
use playhouse_components::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
enum Mood {
    #[default]
    Calm,
    Angry,
}

#[derive(Component)]
pub struct Sheet {
    pub alive: bool,
    #[component(default = 10)]
    pub level: u8,
    pub debt: i32,
    pub age: f64,
    #[component(default = [1.0, 2.0])]
    pub range: [f32; 2],
    pub home: Vec3,
    #[component(default = "Ada")]
    pub name: BoundedString<8>,
    mood: Mood,
    pub friend: Ref,
    pub bag: Vec<u8>,
    #[component(skip)]
    pub texture: Weak<String>,
}

#[derive(Component)]
struct Feeling(Mood);

#[test]
fn fields_have_defaults_and_are_read_and_written_by_name() -> Result {
    let mut world = World::new();
    let texture = Arc::new("bricks".to_owned());
    let hero = world
        .spawn((
            Sheet { texture: Arc::downgrade(&texture), ..Sheet::default() },
            Feeling(Mood::Calm),
        ))?
        .id();
    world.set_field(hero, "Sheet", "alive", true)?;
    world.set_field(hero, "Sheet", "debt", -3)?;
    world.set_field(hero, "Sheet", "age", 30)?;
    world.set_field(hero, "Sheet", "home", [1.0, 2.0, 3.0])?;
    world.set_field(hero, "Sheet", "friend", hero)?;
    world.set_field(hero, "Feeling", "0", "Angry")?;
    let lines: Vec<_> = world.inspect(hero)?.into_iter().map(|part| part.line).collect();
    let sheet = "alive: true, level: 10, debt: -3, age: 30.00, range: (1.00, 2.00), \
        home: (1.00, 2.00, 3.00), name: \"Ada\", mood: Calm, friend: 0v1, bag: []";
    assert_eq!(lines, [sheet, "Angry"]);
    assert_eq!(world.field(hero, "Sheet", "level")?, FieldValue::Integer(10));
    assert_eq!(world.backrefs(hero).to_vec(), [hero]);
    let read_only = world.fields(hero, "Sheet")?.into_iter().filter(|field| !field.writable);
    assert_eq!(read_only.map(|field| field.type_name).collect::<Vec<_>>(), ["Mood", "Vec<u8>"]);
    drop(texture);
    assert!(world.get::<Sheet>(hero)?.texture.upgrade().is_none());
    Ok(())
}

#[test]
fn a_value_that_does_not_fit_its_field_is_refused() -> Result {
    let mut world = World::new();
    let hero = world.spawn((Sheet::default(), Feeling(Mood::Calm)))?.id();
    let before = world.inspect(hero)?;
    let misfits: [(_, FieldValue); 7] = [
        ("level", 256.into()),
        ("age", f64::NAN.into()),
        ("alive", 1.into()),
        ("range", [1.0].into()),
        ("name", "Bartholomew".into()),
        ("mood", "Angry".into()),
        ("height", 1.into()),
    ];
    for (field, value) in misfits {
        assert!(world.set_field(hero, "Sheet", field, value).is_err(), "{field}");
    }
    let error = world.set_field(hero, "Feeling", "0", "Sad").unwrap_err().to_string();
    assert_eq!(
        error,
        "cannot set Feeling.0 of object 0v1 (Sheet, Feeling): \"Sad\" is not one of Calm, Angry"
    );
    assert_eq!(world.inspect(hero)?, before);
    Ok(())
}

#[test]
fn enums_and_generic_types_are_components() -> Result {
    #[derive(Component, Debug)]
    enum Order {
        Wait,
        Chase { prey: Ref },
    }

    #[derive(Component, serde::Serialize, serde::Deserialize)]
    #[component(save, storage = compact, initial_capacity = 4)]
    struct Boxed<T>(T);

    let mut world = World::new();
    let cat = world.spawn((Order::Wait, Boxed(1u8), Boxed("two".to_owned())))?.id();
    let dog = world.spawn(Order::Chase { prey: cat.into() })?.id();
    assert_eq!(world.describe(cat), "object 0v1 (Order, Boxed<u8>, Boxed<String>)");
    assert_eq!(world.inspect(cat)?[0].line, "value: Wait");
    world.destroy(cat)?;
    assert!(matches!(world.get(dog)?, Order::Chase { prey } if prey.is_empty()));
    Ok(())
}

#[test]
fn every_value_is_dropped_exactly_once() -> Result {
    #[derive(Component)]
    #[repr(align(64))]
    struct Share(Arc<()>);

    let token = Arc::new(());
    for storage in [Storage::SPARSE, Storage::PACKED, Storage::COMPACT] {
        let mut world = World::with_storage(storage);
        let all =
            world.spawn_batch((0..300).map(|_| (Share(token.clone()), Share(token.clone()))))?;
        all.iter().step_by(3).try_for_each(|&entity| world.remove::<Share>(entity).map(drop))?;
        all.iter().step_by(2).try_for_each(|&entity| world.insert(entity, Share(token.clone())))?;
        world.destroy(all[1])?;
        assert!(
            world
                .query::<&Share>()
                .iter()
                .all(|share| Arc::ptr_eq(&share.0, &token) && (&raw const *share).is_aligned())
        );
        assert_eq!(Arc::strong_count(&token), 1 + 249);
        drop(world);
        assert_eq!(Arc::strong_count(&token), 1);
    }
    Ok(())
}
