//! A small game with menus, and ways to play it.

pub use playhouse::files::MemoryFiles;
pub use playhouse::{input::*, prelude::*, settings::*, ui::*};

/// What the game has counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub ticks: u32,
    pub jumps: u32,
    pub shots: u32,
    pub clicks: u32,
    pub name: String,
    pub shop_is_open: bool,
}

pub fn bare() -> EngineBuilder {
    let bindings = (Bindings::new().action("jump", [Key::Space]).pad("jump", [PadButton::South]))
        .action("fire", [PointerButton::Primary])
        .action("shop", [Key::B])
        .axis("move_x", [Key::A], [Key::D])
        .axis("move_y", [Key::S], [Key::W])
        .stick("move_x", "move_y", Stick::Left);
    let game = Engine::builder()
        .title("Quarry")
        .bindings(bindings)
        .saved_resource("Score", Score::default());
    game.register::<Counter>().level("quarry", |world| {
        *world.resource_mut()? = Score::default();
        world.spawn(Counter).map(drop)
    })
}

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Counter;

impl Hooks for Counter {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let [jumped, fired] = ["jump", "fire"].map(|action| u32::from(me.input().pressed(action)));
        let score = me.world_mut().resource_mut::<Score>()?;
        (score.ticks, score.jumps, score.shots) =
            (score.ticks + 1, score.jumps + jumped, score.shots + fired);
        Ok(())
    }
}

/// A button in a corner, and a dialog that `B` opens and closes.
pub fn hud(ui: &mut Ui, world: &mut World) -> Result {
    let toggled = world.hotkey("shop");
    let score = world.resource_mut::<Score>()?;
    score.shop_is_open ^= toggled;
    score.clicks += u32::from(ui.button("Map").anchor(Anchor::TopLeft).pointer_only().clicked());
    if score.shop_is_open {
        let mut shop = ui.dialog("Shop", |ui| {
            score.clicks += u32::from(ui.button("Buy").clicked());
            (1..9).for_each(|number| _ = ui.button(format!("Ware {number}")));
            ui.text_field("Name", &mut score.name);
        });
        score.shop_is_open &= !shop.dismissed();
    }
    Ok(())
}

pub fn with_menus(menus: Menus) -> EngineBuilder {
    bare().plugin(menus).ui(hud)
}

pub fn start(game: EngineBuilder) -> Result<Engine> {
    let mut engine = game.headless()?;
    engine.advance(2)?;
    Ok(engine)
}

pub fn score(engine: &Engine) -> Score {
    engine.world().resource::<Score>().unwrap().clone()
}

pub fn focus(engine: &Engine) -> String {
    engine.interface().focused().map(|it| it.label).unwrap_or_default()
}

pub fn tap(engine: &mut Engine, button: impl Into<Button>) -> Result {
    engine.tap(button);
    engine.advance(3)
}

pub fn chord(engine: &mut Engine, held: Key, key: Key) -> Result {
    engine.press(held);
    engine.tap(key);
    engine.release(held);
    engine.advance(4)
}

pub fn clicks(engine: &mut Engine, labels: &[&str]) -> Result {
    labels.iter().try_for_each(|label| engine.click(label))
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
