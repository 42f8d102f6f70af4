//! The standard menus, a HUD and the stock panels, around a pedlar's camp.

use std::ops::ControlFlow;

use playhouse::{input::*, prelude::*, ui::*};
use playhouse_examples::{ASSETS, play};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Doing {
    #[default]
    Nothing,
    Talking,
    Sorting,
    Rummaging,
    Reading,
}

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Traveller {
    pub gold: u32,
    #[component(skip)]
    doing: Doing,
}

const LETTER: &str = "The bridge at the ford is down. Buy a [b]lantern[/] from the pedlar, and take \
                      the path through the pines.\n\n[i]Do not travel after moonset.[/]";

fn camp(world: &mut World) -> Result {
    world.spawn((Camera::default(), pos(0.0, 2.6, 7.0).looking_at(vec3(0.0, 0.9, 0.0))))?;
    world.spawn(Light::hemisphere().color(Color::hex(0x8fa8d8)).intensity(1.2))?;
    let sun = Light::directional().color(Color::hex(0xffc48a)).intensity(2.6).cast_shadow();
    world.spawn((sun, pos(6.0, 4.0, 3.0).looking_at(ORIGIN)))?;
    world
        .spawn((Mesh::cuboid(80.0, 1.0, 40.0).color(Color::hex(0x5f8448)), pos(0.0, -0.5, 0.0)))?;
    for index in 0..22 {
        let (x, z, height) =
            (index as f32 * 1.3 - 13.0, world.rng().range(-9.0..-3.5), world.rng().range(3.0..5.5));
        world.spawn((
            Mesh::cone(1.1, height).color(Color::hex(0x27503a)),
            pos(x, height / 2.0, z),
        ))?;
    }
    world.spawn((
        Mesh::capsule(0.35, 1.0).color(Color::hex(0xb5533c)),
        pos(1.4, 0.85, 0.0),
        "pedlar",
    ))?;
    world.spawn_pack("menus/camp.json")?;
    world.resource_mut::<Interactables>()?.put("chest:inside", &ItemStack::new("apple").qty(4))?;

    let mut bag = Inventory::default();
    bag.add(ItemStack::new("letter"));
    let traveller = Traveller { gold: 12, doing: Doing::Nothing };
    world.spawn((traveller, bag, Interactor::scripted("player"), pos(0.0, 0.0, 4.0)))?;
    Ok(())
}

fn hud(ui: &mut Ui, world: &mut World) -> Result {
    let (me, &Traveller { gold, mut doing }) = world.single::<Traveller>()?;
    ui.panel("", |ui| _ = ui.label(Phrase::new("{gold} gold").with("gold", gold)))
        .padding(14.0, 8.0)
        .anchor(Anchor::TopLeft);
    ui.over(world, world.tagged("pedlar")[0], UP, |ui| _ = ui.label("Pedlar"));
    let bar = ui.row(|ui| {
        for (label, action, then) in [
            ("Talk", "talk", Doing::Talking),
            ("Bag", "bag", Doing::Sorting),
            ("Chest", "chest", Doing::Rummaging),
        ] {
            if ui.button(label).clicked() || world.hotkey(action) {
                doing = if doing == then { Doing::Nothing } else { then };
            }
        }
    });
    bar.anchor(Anchor::BottomLeft).pointer_only();

    let reply = match doing {
        Doing::Nothing => Reply::Open,
        Doing::Talking if gold < 10 => {
            ui.dialogue("Pedlar", "Come back when your purse is heavier.", &[])
        }
        Doing::Talking => ui.dialogue(
            "Pedlar",
            "A dark road ahead. Need a light?",
            &["I'll take a lantern (10 gold).", "Not today."],
        ),
        Doing::Sorting => ui.inventory(world, me)?,
        Doing::Rummaging => ui.container(world, me, "chest:inside")?,
        Doing::Reading => ui.note("A letter", Phrase::markup(LETTER)),
    };
    if reply == Reply::Choice(0) {
        world.get_mut::<Traveller>(me)?.gold -= 10;
        world.get_mut::<Inventory>(me)?.add(ItemStack::new("lantern"));
    }
    world.get_mut::<Traveller>(me)?.doing = match reply {
        Reply::Closed | Reply::Choice(_) => Doing::Nothing,
        Reply::Item(item) if item == "letter" => Doing::Reading,
        _ => doing,
    };
    Ok(())
}

pub(crate) fn game() -> EngineBuilder {
    let keys =
        Bindings::new().action("talk", [Key::T]).action("bag", [Key::I]).action("chest", [Key::C]);
    let bindings = keys
        .pad("talk", [PadButton::West])
        .pad("bag", [PadButton::North])
        .pad("chest", [PadButton::Select]);
    let menus = Menus::standard().page("Credits", |ui, _| {
        ui.label("Every shape, sound and word here is made by the engine's own code.");
        Ok(())
    });
    (Engine::builder().title("The Pedlar's Road").asset_folder(ASSETS).bindings(bindings))
        .background(Color::hex(0xe0a878))
        .shadows(true)
        .strings("de", "menus/de.json")
        .plugin(menus)
        .ui(hud)
        .register::<Traveller>()
        .level("camp", camp)
}

fn demo(engine: &mut Engine) -> Result<ControlFlow<()>> {
    for label in ["New game", "Talk", "I'll take a lantern (10 gold).", "Chest", "Apple"] {
        engine.click(label)?;
    }
    engine.advance(10).map(ControlFlow::Break)
}

fn main() -> Result {
    play("menus", game, demo)
}
