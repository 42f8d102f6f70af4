//! The stock panels.

use crate::play::*;

const PACK: &str = r#"{
  "items": { "nail": { "size": [1, 1, 1], "stack": 3 }, "rope": { "size": [1, 1, 1] }, "saw": { "size": [1, 1, 1] } },
  "specs": [{ "type": "toolbox", "containers": [{ "id": "tray", 
    "slots": [{ "pos": [0, 0, 0], "max": [1, 1, 1] }, { "pos": [1, 0, 0], "max": [1, 1, 1] }] }] }],
  "objects": [{ "id": "box", "type": "toolbox", "pos": [0, 0, 0] }]
}"#;

#[derive(Default)]
struct Replies(Vec<Reply>);

fn showing(panel: fn(&mut Ui, &mut World, Entity) -> Result<Reply>) -> Result<(Engine, Entity)> {
    let files = MemoryFiles::new();
    files.insert("tools.json", PACK);
    let game = Engine::builder().asset_source(files).level("shed", |world| {
        world.spawn_pack("tools.json")?;
        world.resource_mut::<Interactables>()?.put("box:tray", &ItemStack::new("saw"))?;
        let mut bag = Inventory::default();
        [ItemStack::new("nail").qty(5), ItemStack::new("rope")]
            .into_iter()
            .for_each(|it| bag.add(it));
        world.spawn((bag, Interactor::scripted("player"), pos(0.0, 0.0, 1.0))).map(drop)
    });
    let engine = start(game.ui(move |ui, world| {
        let reply = panel(ui, world, world.single::<Inventory>()?.0)?;
        world
            .resource_or_default::<Replies>()
            .0
            .extend(Some(reply).filter(|it| *it != Reply::Open));
        Ok(())
    }))?;
    let holder = engine.world().single::<Inventory>()?.0;
    Ok((engine, holder))
}

fn replies(engine: &Engine) -> &[Reply] {
    &engine.world().resource::<Replies>().unwrap().0
}

fn carried(engine: &Engine, holder: Entity) -> Result<Vec<String>> {
    Ok(engine
        .world()
        .get::<Inventory>(holder)?
        .stacks()
        .iter()
        .map(|it| format!("{} {}", it.qty, it.item))
        .collect())
}

fn drag(engine: &mut Engine, from: &str, to: &str) -> Result {
    let [from, to] = [from, to].map(|label| engine.interface().find(label));
    engine.move_pointer(from?.rect.center());
    engine.press(PointerButton::Primary);
    engine.move_pointer(to?.rect.center());
    engine.release(PointerButton::Primary);
    engine.advance(3)
}

#[test]
fn an_inventory_is_reordered_used_and_closed() -> Result {
    let (mut engine, holder) = showing(|ui, world, holder| ui.inventory(world, holder))?;
    drag(&mut engine, "Nail", "inventory 7")?;
    assert_eq!(carried(&engine, holder)?, ["1 rope", "5 nail"]);
    engine.click("Rope")?;
    tap(&mut engine, PadButton::East)?;
    assert_eq!(replies(&engine), [Reply::Item("rope".into()), Reply::Closed]);
    Ok(())
}

#[test]
fn a_container_takes_what_fits_and_says_when_it_is_full() -> Result {
    let (mut engine, holder) =
        showing(|ui, world, holder| ui.container(world, holder, "box:tray"))?;
    drag(&mut engine, "Nail", "container 1")?;
    engine.click("Rope")?;
    assert!(engine.shows("Toolbox") && engine.shows("Full"));
    assert_eq!(carried(&engine, holder)?, ["2 nail", "1 rope"]);
    engine.click("Saw")?;
    engine.click("Take all")?;
    assert_eq!(carried(&engine, holder)?, ["5 nail", "1 rope", "1 saw"]);
    assert_refused(engine.click("Take all"), &["disabled"]);
    Ok(())
}

#[test]
fn a_dialogue_gives_the_answer_and_a_long_note_scrolls_by_keys() -> Result {
    let (mut engine, _) = showing(|ui, _, _| Ok(ui.dialogue("Smith", "Well?", &["Yes", "No"])))?;
    tap(&mut engine, Key::Down)?;
    tap(&mut engine, Key::Enter)?;
    assert_eq!(replies(&engine), [Reply::Choice(1)]);

    let (mut engine, _) = showing(|ui, _, _| Ok(ui.note("Will", "I leave it all.\n".repeat(60))))?;
    let top = |engine: &Engine| {
        engine.interface().find(&"I leave it all.\n".repeat(60)).map(|it| it.rect.y)
    };
    let before = top(&engine)?;
    tap(&mut engine, Key::Down)?;
    assert!(top(&engine)? < before);
    engine.click("Close")?;
    assert_eq!(replies(&engine), [Reply::Closed]);
    Ok(())
}
