//! A snapshot that would not load is refused when it is taken.

use playhouse_components::prelude::*;
use playhouse_components::{Snapshot, WorldErrorKind as Kind};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::snapshots::reseal;

#[derive(Component, Serialize, Deserialize)]
#[component(save, keep_deleted)]
#[serde(try_from = "f32")]
struct Speed(f32);

impl TryFrom<f32> for Speed {
    type Error = &'static str;

    fn try_from(speed: f32) -> Result<Self, Self::Error> {
        assert!(speed != 13.0, "unlucky");
        if speed.is_finite() { Ok(Self(speed)) } else { Err("a speed must be finite") }
    }
}

fn refusal(world: &World) -> String {
    let error = world.snapshot().unwrap_err();
    assert_eq!(error.kind(), Some(Kind::NotSaveable), "{error}");
    error.to_string()
}

#[test]
fn a_value_that_its_type_would_refuse_is_named_wherever_it_is() -> Result {
    let mut world = World::new();
    world.save_resource::<Speed>("wind")?;
    world.spawn(Speed(1.0))?;
    let car = world.spawn((Speed(f32::NAN), "car"))?.id();
    assert_eq!(
        refusal(&world),
        "cannot save Speed of object 1v1 (Speed, \"car\"): it would not load again: a speed must be finite"
    );
    world.state_hash()?;
    world.destroy(car)?;
    assert!(refusal(&world).starts_with("cannot save Speed of object 1v1 (destroyed)"));
    (0..2).try_for_each(|_| world.end_frame())?;
    world.insert_resource(Speed(13.0));
    assert_eq!(
        refusal(&world),
        "cannot save the resource \"wind\": it would not load again: panicked: unlucky"
    );
    world.insert_resource(Speed(2.0));
    world.restore(&world.snapshot()?)
}

#[test]
fn serde_that_does_not_read_what_it_writes_is_refused() -> Result {
    #[derive(Component, Serialize, Deserialize)]
    #[component(save)]
    struct NoDefault {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        items: Vec<u8>,
    }

    #[derive(Component, Serialize)]
    #[component(save)]
    struct ReadsNothing(u8);

    impl<'de> Deserialize<'de> for ReadsNothing {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            Ok(Self(0))
        }
    }

    #[derive(Component, Deserialize)]
    #[component(save)]
    struct Miscounted(Vec<u8>);

    impl Serialize for Miscounted {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut items = serializer.serialize_seq(Some(2))?;
            self.0.iter().try_for_each(|item| items.serialize_element(item))?;
            items.end()
        }
    }

    fn refusal_of(list: impl Bundle) -> Result<String> {
        Ok(refusal(World::new().spawn(list)?.world()))
    }

    assert!(refusal_of(NoDefault { items: Vec::new() })?.contains("missing field `items`"));
    assert!(refusal_of(ReadsNothing(1))?.contains("reads less than it writes"));
    assert!(refusal_of(Miscounted(vec![1; 3]))?.contains("reads less than it writes"));
    assert!(refusal_of(Miscounted(vec![1]))?.starts_with("cannot save Miscounted of object 0v1"));
    Ok(())
}

/// A tree with the shape of a scene's nodes: a struct and a list for each level.
#[derive(Component, Default, Serialize, Deserialize)]
#[component(save)]
#[serde(default)]
struct Branch {
    name: String,
    poses: [Transform; 2],
    children: Vec<Branch>,
}

fn tree(depth: usize) -> Branch {
    (1..depth)
        .fold(Branch::default(), |child, _| Branch { children: vec![child], ..Branch::default() })
}

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Nest(Vec<Nest>);

fn nest(depth: usize) -> Nest {
    (1..depth).fold(Nest(Vec::new()), |inner, _| Nest(vec![inner]))
}

/// Gives a test the stack that the manual asks for in an unoptimised build.
fn with_documented_stack(test: fn() -> Result) -> Result {
    let thread = std::thread::Builder::new().stack_size(4 << 20).spawn(test)?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[test]
fn the_documented_depth_loads_and_a_greater_one_is_not_saved() -> Result {
    with_documented_stack(save_deep_values)
}

fn save_deep_values() -> Result {
    let mut world = World::new();
    let deep = world.spawn((tree(320), nest(704)))?.id();
    let hash = world.state_hash()?;
    world.restore(&world.snapshot()?)?;
    assert_eq!(world.state_hash()?, hash);
    world.insert(deep, nest(705))?;
    assert!(refusal(&world).ends_with("nested more than 704 deep; make it flatter"));
    world.insert(deep, (tree(400), nest(1)))?;
    assert!(refusal(&world).starts_with("cannot save Branch of object 0v1"));
    Ok(())
}

#[test]
fn a_file_that_nests_without_end_is_refused_within_the_stack() -> Result {
    with_documented_stack(load_endless_nesting)
}

fn load_endless_nesting() -> Result {
    let mut world = World::new();
    world.spawn(Branch::default())?;
    let mut bytes = world.snapshot()?.into_bytes();
    let name = bytes.windows(5).position(|key| key == b"\xa4name").context("no name")?;
    bytes.truncate(name - 1);
    bytes.extend(b"\x81\xa8children\x91".repeat(100_000));
    reseal(&mut bytes);
    let error = world.restore(&Snapshot::from_bytes(bytes)?).unwrap_err();
    assert_eq!(error.kind(), Some(Kind::InvalidSnapshot));
    assert!(error.to_string().contains("nested more than 704 deep"), "{error}");
    Ok(())
}

#[test]
fn any_transform_loads_though_none_is_read_back() -> Result {
    let mut world = World::new();
    for number in [f32::NAN, f32::INFINITY, 0.0, -3.0] {
        let mut object = world.spawn(Transform::IDENTITY)?;
        let transform = object.transform_mut()?;
        (transform.position, transform.scale) = (Vec3::repeat(number), Vec3::repeat(number));
        transform.rotation.as_mut_unchecked().coords.fill(number);
    }
    let (snapshot, mut later) = (world.snapshot()?, World::new());
    later.restore(&snapshot)?;
    assert_eq!(later.snapshot()?, snapshot);
    Ok(())
}
