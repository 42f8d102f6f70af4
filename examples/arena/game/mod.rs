//! The game: its keys, its one level and its waves.

mod effects;
mod hero;
mod hud;
mod monsters;
mod pickups;
mod sounds;
mod stage;

use playhouse::{audio::*, prelude::*};

pub use hero::Hero;
pub use monsters::Monster;
pub use pickups::Pickup;

/// The state of one match. It ticks in a pause too, for the keys that end one.
#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Match {
    pub wave: u32,
    pub score: u32,
    pub kills: u32,
    pub wardens_slain: u32,
    pub lost: bool,
    /// The monsters of this wave that have yet to come, the next one last.
    pub waiting: Vec<Monster>,
    /// Seconds until the next of them.
    pub countdown: f32,
    /// When this wave was announced, in the level's time.
    pub wave_began: f64,
}

/// The best score since the game was started.
#[derive(Default, Serialize, Deserialize)]
pub struct Best(pub u32);

impl Hooks for Match {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let world = me.world_mut();
        if world.input().pressed("quit") {
            world.quit();
        }
        if world.input().pressed("again") && (self.lost || world.is_game_paused()) {
            world.open_level("arena")?;
        }
        if world.input().pressed("pause") && !self.lost {
            world.set_game_paused(!world.is_game_paused());
        }
        if self.lost || world.is_game_paused() {
            return Ok(());
        }

        self.countdown -= dt;
        if self.waiting.is_empty() && world.count::<Monster>() == 0 {
            self.wave += 1;
            (self.waiting, self.countdown) = (monsters::wave(self.wave, world.rng()), 2.0);
            self.wave_began = world.time().elapsed();
            pickups::supply(world, self.wave)?;
            world.play(Sfx::Confirm)?.bus(Bus::INTERFACE);
        } else if self.countdown <= 0.0
            && let Some(monster) = self.waiting.pop()
        {
            self.countdown = 3.0 / (3.0 + self.wave as f32);
            monsters::spawn(world, monster, self.wave)?;
        }
        Ok(())
    }
}

fn arena(world: &mut World) -> Result {
    stage::build(world)?;
    let hero = hero::spawn(world)?;
    let view = vec3(0.0, 17.0, 12.0);
    let rig = (Transform::at(view * 1.6), Follow::new(hero).offset(view).lag(0.22));
    let lens = (Camera::perspective(42.0), Transform::IDENTITY.looking_at(-view), "camera");
    world.spawn(rig)?.attach(lens)?;
    world.spawn(Match::default())?.set_ticks_while_paused(true)
}

pub fn game() -> EngineBuilder {
    let bindings = Bindings::new()
        .axis("sideways", [Key::A, Key::Left], [Key::D, Key::Right])
        .axis("forward", [Key::S, Key::Down], [Key::W, Key::Up])
        .action("fire", [PointerButton::Primary])
        .action("swap", [Button::from(Key::Q), PointerButton::Secondary.into()])
        .action("dash", [Key::Space])
        .action("reload", [Key::R])
        .action("take", [Key::E])
        .action("pause", [Key::P])
        .action("again", [Key::Enter])
        .action("quit", [Key::Escape]);
    Engine::builder()
        .title("Arena")
        .asset_folder(playhouse_examples::ASSETS)
        .bindings(bindings)
        .shadows(true)
        .combat()
        .weapons("arena/weapons.json")
        .saved_resource("best", Best::default())
        .register::<Monster>()
        .register::<Pickup>()
        .drawn::<Monster>()
        .drawn::<Pickup>()
        .register::<effects::Caption>()
        .drawn::<effects::Caption>()
        .setup(effects::listen)
        .setup(sounds::listen)
        .soundscape(sounds::music())
        .level("arena", arena)
        .overlay(hud::draw)
}
