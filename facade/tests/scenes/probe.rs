//! A game with a few components of its own, whose level is `level.json`.

use std::collections::BTreeMap;

pub use playhouse::files::MemoryFiles;
pub use playhouse::prelude::*;
pub use playhouse::scenes::*;

#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
#[component(save, check = Self::validate)]
pub struct Coin {
    pub worth: u32,
    #[serde(default)]
    pub shine: f32,
}

impl Coin {
    fn validate(&self) -> Result {
        if self.worth > 1000 { Err("no coin is worth so much".into()) } else { Ok(()) }
    }
}

#[derive(Component)]
#[component(save, requires(Coin))]
pub struct Rare;

#[derive(Component, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(save)]
#[serde(default)]
pub struct Guard {
    pub post: Ref,
    pub route: Refs,
    pub rival: Option<Entity>,
    pub mood: Mood,
    pub calls: BTreeMap<u8, (String, Option<Quat>)>,
    pub plan: Option<Box<Step>>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mood {
    #[default]
    Calm,
    OnEdge,
    Hunting {
        speed: f32,
        loud: bool,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub say: String,
    #[serde(default)]
    pub then: Vec<Step>,
}

/// Its begin hook fails.
#[derive(Component)]
#[component(save, hooks)]
pub struct Dud;

impl Hooks for Dud {
    fn begin(&mut self, _: &mut Actor) -> Result {
        Err("it will not start".into())
    }
}

pub fn game(files: &MemoryFiles) -> EngineBuilder {
    let game = Engine::builder().size(96, 54).asset_source(files.clone());
    let game = game.register::<Coin>().register::<Rare>().register::<Guard>().register::<Dud>();
    game.scene("level", "level.json")
}

/// A scene of these objects.
pub fn level(children: &str) -> String {
    format!("{{ \"version\": 1, \"children\": [\n{children}\n] }}")
}

pub fn files(children: &str) -> MemoryFiles {
    MemoryFiles::new().with("level.json", level(children))
}

pub fn start(children: &str) -> Result<Engine> {
    game(&files(children)).headless()
}

pub fn refusal(files: &MemoryFiles) -> String {
    game(files).headless().map(drop).expect_err("the scene is refused").to_string()
}

#[track_caller]
pub fn one(engine: &Engine, tag: &str) -> Entity {
    let all = engine.world().tagged(tag);
    assert_eq!(all.len(), 1, "objects tagged {tag:?}");
    all[0]
}

#[track_caller]
pub fn get<'a, T: Component>(engine: &'a Engine, tag: &str) -> &'a T {
    engine.world().get(one(engine, tag)).unwrap()
}

#[track_caller]
pub fn place(engine: &Engine, tag: &str) -> Vec3 {
    engine.world().world_transform(one(engine, tag)).unwrap().position
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3) {
    assert!((found - wanted).norm() < 1e-3, "{found:?} is not {wanted:?}");
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

pub const FLOOR: &str =
    r#"{ "position": [0, -0.5, 0], "Collider": { "cuboid": [40, 1, 40], "solid": true } }"#;
