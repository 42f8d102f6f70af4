//! Components made from a name and data.

use std::collections::BTreeMap;

use playhouse_components::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(save, name = "shop.Coin", check = Self::check_worth)]
#[serde(default)]
struct Coin {
    worth: u32,
    weight: f32,
}

impl Coin {
    fn check_worth(&self) -> Result {
        if self.worth > 100 { Err("it is worth too much".into()) } else { Ok(()) }
    }
}

#[derive(Component)]
#[component(save, requires(Coin))]
struct Shiny;

fn world() -> Result<World> {
    let mut world = World::new();
    world.register::<Coin>()?;
    world.register::<Shiny>()?;
    Ok(world)
}

fn data<const N: usize>(fields: [(&str, i32); N]) -> BTreeMap<&str, i32> {
    fields.into()
}

#[test]
fn components_from_data_are_one_list_whose_rules_are_checked_together() -> Result {
    let mut world = world()?;
    let shiny = |world: &World| world.component_from("Shiny", &data([]));
    assert!(world.spawn(shiny(&world)?).is_err());
    for name in ["shop.Coin", "Coin"] {
        let list = vec![shiny(&world)?, world.component_from(name, &data([("weight", 2)]))?];
        let object = world.spawn(list)?.id();
        assert_eq!(world.get::<Coin>(object)?, &Coin { worth: 0, weight: 2.0 });
        world.insert(object, world.component_from(name, &data([("worth", 7)]))?)?;
        assert_eq!(world.get::<Coin>(object)?.worth, 7);
        assert!(world.remove_named(object, name).is_err());
        assert!(world.remove_named(object, "Shiny")? && !world.remove_named(object, "Shiny")?);
    }
    Ok(())
}

#[test]
fn data_that_does_not_fit_is_refused_with_the_cause() -> Result {
    let world = world()?;
    for (name, field, expected) in [
        ("Con", ("worth", 1), "shop.Coin"),
        ("Coin", ("wroth", 1), "no field \"wroth\"; its fields are: worth, weight"),
        ("Shiny", ("worth", 1), "its fields are: none"),
        ("Coin", ("worth", -1), "-1"),
        ("Coin", ("worth", 101), "worth too much"),
    ] {
        let error = world.component_from(name, &data([field])).err().context(name)?.to_string();
        assert!(error.contains(name) && error.contains(expected), "{error}");
    }
    Ok(())
}
