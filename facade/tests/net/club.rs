//! A small game for local players, and several machines that run it.

pub use playhouse::{files::*, input::*, net::*, plugin::*, prelude::*};

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Runner {
    pub player: PlayerId,
    pub jumps: u32,
    pub has_left: bool,
}

/// A cue, with the player and their count of jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jumped(pub u8, pub u32);

impl Hooks for Runner {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let input = me.input().player(self.player);
        let (run, look, jumps) = (input.value("run"), input.look(), input.pressed("jump"));
        self.has_left = !input.has_joined();
        me.transform_mut()?.position += vec3(run * 6.0 * dt, 0.0, look.x * 0.01);
        if jumps {
            self.jumps += 1;
            me.cue(Jumped(self.player.0, self.jumps));
        }
        Ok(())
    }
}

#[derive(Default)]
struct Heard(Vec<NetEvent>);

pub fn game() -> EngineBuilder {
    let bindings = Bindings::new().action("jump", [Key::Space]).axis("run", [Key::A], [Key::D]);
    let bindings =
        bindings.pad_axis("run", [PadButton::LeftStickLeft], [PadButton::LeftStickRight]);
    let setup = |world: &mut World| {
        world.input_mut().allow_joining("jump", 4);
        world.on(|world, event: &PlayerEvent| match *event {
            PlayerEvent::Joined(player) => {
                let runner = Runner { player, jumps: 0, has_left: false };
                world
                    .spawn((runner, Mesh::cube(1.0), pos(0.0, 2.0 * f32::from(player.0), 0.0)))
                    .map(drop)
            }
            _ => Ok(()),
        });
        world.on(|world, event: &NetEvent| {
            world.resource_or_default::<Heard>().0.push(event.clone());
            Ok(())
        });
        Ok(())
    };
    Engine::builder()
        .store(MemoryFiles::new())
        .bindings(bindings)
        .register::<Runner>()
        .setup(setup)
        .level("track", |_| Ok(()))
}

pub fn heard(engine: &Engine) -> &[NetEvent] {
    engine.world().try_resource::<Heard>().map_or(&[], |heard| &heard.0)
}

pub fn runner(engine: &Engine, player: u8) -> (Entity, Runner, Vec3) {
    let all = engine.world().query_ref::<(Entity, &Runner, &Transform)>();
    let found = all.into_iter().find(|it| it.1.player == PlayerId(player));
    found.map(|(id, it, place)| (id, it.clone(), place.position)).expect("the player has a runner")
}

pub fn host() -> Netplay {
    Netplay::new().host("club")
}

pub fn guest() -> Netplay {
    Netplay::new().join("club")
}

#[derive(Default)]
pub struct Club {
    pub network: MemoryNetwork,
    pub machines: Vec<Engine>,
}

impl Club {
    pub fn of(all: impl IntoIterator<Item = Netplay>) -> Result<Self> {
        let mut club = Self::default();
        all.into_iter().try_for_each(|netplay| club.add(game(), netplay))?;
        Ok(club)
    }

    pub fn add(&mut self, game: EngineBuilder, netplay: Netplay) -> Result {
        self.machines.push(
            game.online(netplay.build("test").transport(self.network.transport())).headless()?,
        );
        Ok(())
    }

    pub fn net(&self, machine: usize) -> &Net {
        self.machines[machine].world().net()
    }

    pub fn run(&mut self, ticks: u32) -> Result {
        (0..ticks)
            .try_for_each(|_| self.machines.iter_mut().try_for_each(|engine| engine.advance(1)))
    }

    /// Everyone presses things at random, and now and then a machine misses a tick.
    pub fn romp(&mut self, ticks: u32, rng: &mut Rng) -> Result {
        for _ in 0..ticks {
            for engine in &mut self.machines {
                let key = [Key::A, Key::D, Key::Space][rng.range(0..3_usize)];
                match rng.range(0..24) {
                    0 => continue,
                    1 | 2 => engine.press(key),
                    3 | 4 => engine.release(key),
                    5 => engine.tap(key),
                    6 => engine.send(InputEvent::Look(vec2(rng.range(-9.0..9.0), 0.0))),
                    _ => {}
                }
                engine.advance(1)?;
            }
        }
        Ok(())
    }

    /// Runs until all have reached the last frame and said so, or for a minute of play.
    pub fn finish(&mut self) -> Result {
        for _ in 0..360 {
            if (0..self.machines.len())
                .any(|machine| self.net(machine).phase() != NetPhase::Offline)
            {
                self.run(10)?;
            }
        }
        Ok(())
    }

    #[track_caller]
    pub fn assert_agreed(&self, frame: u32) {
        for machine in 0..self.machines.len() {
            let net = self.net(machine);
            assert_eq!(
                (net.ending(), net.phase()),
                (Some(&NetEnding::Finished), NetPhase::Offline),
                "{machine}: {net:?}"
            );
            assert_eq!(net.checked(), self.net(0).checked().filter(|it| it.0 == frame));
        }
    }
}
