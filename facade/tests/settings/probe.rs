//! A small game whose state shows what its simulation has seen.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use playhouse::files::{MemoryFiles, Store};
use playhouse::{prelude::*, settings::*};

pub const FILE: &str = "settings.playhouse.json";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    /// The sum over all frames of the music's volume and the field's width.
    pub sum: f64,
    pub jumps: u32,
    pub slots: Vec<String>,
    pub events: Vec<SlotEvent>,
}

/// M lowers the music, J moves "jump" to K, and S, L and D save, load and delete the slot "quick".
fn play(world: &mut World, _: f32) -> Result {
    if world.input().pressed(Key::M) {
        world.change_settings(|it| it.set_volume("music", it.volume("music") - 0.25))?;
    }
    if world.input().pressed(Key::J) {
        world.change_settings(|it| it.bindings = Bindings::new().action("jump", [Key::K]))?;
    }
    let keys = [Key::S, Key::L, Key::D];
    for (key, act) in keys.into_iter().zip([World::save_slot, World::load_slot, World::delete_slot])
    {
        if world.input().pressed(key) {
            act(world, "quick");
        }
    }
    let sum = f64::from(world.settings().volume("music") + world.view().size().x);
    let slots =
        world.save_slots().iter().map(|it| format!("{} {}", it.name(), it.date())).collect();
    let jumped = world.input().down("jump");
    let seen = world.resource_or_default::<Seen>();
    (seen.sum, seen.slots, seen.jumps) = (seen.sum + sum, slots, seen.jumps + u32::from(jumped));
    Ok(())
}

pub fn game() -> EngineBuilder {
    Engine::builder()
        .size(160, 90)
        .option("lives", 3_u32)
        .bindings(Bindings::new().action("jump", [Key::Space]))
        .saved_resource("Seen", Seen::default())
        .setup(|world| {
            world.on_tick(play);
            world.on(|world: &mut World, event: &SlotEvent| {
                world.resource_or_default::<Seen>().events.push(event.clone());
                Ok(())
            });
            Ok(())
        })
        .level("hall", |_| Ok(()))
}

pub fn start(files: &MemoryFiles) -> Result<Engine> {
    game().player_store(files.clone()).headless()
}

pub fn seen(engine: &Engine) -> &Seen {
    engine.world().resource().unwrap()
}

/// Taps a key, and runs the frame that sees it.
pub fn tap(engine: &mut Engine, key: Key) -> Result {
    engine.tap(key);
    engine.advance(1)
}

pub fn read(files: &MemoryFiles, path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files.open(path.as_ref())?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Files in memory, with a hook that may hold up or refuse each write.
pub struct Watched<F>(pub MemoryFiles, pub F);

impl<F: Fn(&Path) -> io::Result<()> + Send + Sync + 'static> Store for Watched<F> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.0.open(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.1(path)?;
        self.0.write(path, bytes)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.0.remove(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.0.list(folder)
    }
}

#[track_caller]
pub fn assert_says<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message}");
}

#[track_caller]
pub fn assert_warns(engine: &Engine, words: &[&str]) {
    let warnings = engine.warnings();
    assert_eq!(warnings.len(), words.len(), "{warnings:#?}");
    for words in words {
        assert!(warnings.iter().any(|it| it.contains(words)), "no {words:?} in {warnings:#?}");
    }
}
