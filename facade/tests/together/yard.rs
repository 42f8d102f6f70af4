//! A small game in which everything runs.

use std::collections::BTreeSet;

use playhouse::files::MemoryFiles;
use playhouse::{animation::*, audio::*, controls::*, effects::*, gameplay::*, input::*};
use playhouse::{interact::*, looks::*, navigation::*, physics::*, prelude::*, scenes::*, ui::*};

/// What outlasts a level.
#[derive(Default, Serialize, Deserialize)]
pub struct Diary {
    /// The kinds of thing that have happened.
    pub happened: BTreeSet<String>,
    pub footfalls: u32,
    pub map_is_open: bool,
}

/// All that a [`Diary`] has once every feature has done its work.
pub const EVERYTHING: [&str; 10] = [
    "arrived",
    "beyond the gate",
    "broke",
    "grabbed",
    "heard",
    "rung",
    "seen",
    "state",
    "thrown",
    "tweened",
];

pub fn game() -> EngineBuilder {
    let files = MemoryFiles::new()
        .with("yard.json", include_str!("yard.json"))
        .with("gate.json", include_str!("gate.json"));
    let bindings = Bindings::new().action("map", [Key::M]).pad("freeze", [PadButton::Select]);
    Engine::builder()
        .size(320, 180)
        .asset_source(files)
        .bindings(bindings)
        .plugin(Menus::standard())
        .interactive_sounds(true)
        .saved_resource("Diary", Diary::default())
        .setup(keep_the_diary)
        .ui(widgets)
        .level("yard", yard)
        .level("orchard", orchard)
        .level("attic", |_| Ok(()))
}

fn note(world: &mut World, what: &str) -> Result {
    world.resource_mut::<Diary>()?.happened.insert(what.to_owned());
    Ok(())
}

fn keep_the_diary(world: &mut World) -> Result {
    world.on_tag("guard", |me, it: &NavArrived| {
        note(me.world_mut(), if it.position.z < -1.0 { "beyond the gate" } else { "arrived" })
    });
    world.on_tag("guard", |me, _: &Seen| note(me.world_mut(), "seen"));
    world.on_tag("guard", |me, _: &Heard| note(me.world_mut(), "heard"));
    world.on_tag("guard", |me, _: &StateExited| note(me.world_mut(), "state"));
    world.on_tag("crate", |me, _: &JointBroke| note(me.world_mut(), "broke"));
    world.on_tag("crate", |me, _: &Grabbed| note(me.world_mut(), "grabbed"));
    world.on_tag("crate", |me, event: &LetGo| match event.reason {
        LetGoReason::Thrown => note(me.world_mut(), "thrown"),
        _ => Ok(()),
    });
    world.on_tag("dancer", |me, _: &TweenEnded| note(me.world_mut(), "tweened"));
    world.on_tag("dancer", |me, _: &ClipEvent| {
        me.world_mut().resource_mut::<Diary>()?.footfalls += 1;
        me.play(Sfx::Step).map(drop)
    });
    world.on(|world, _: &Signalled| note(world, "rung"));
    Ok(())
}

fn widgets(ui: &mut Ui, world: &mut World) -> Result {
    if world.level() != "attic" {
        ui.label(format!("{} crates", world.tagged("crate").len())).anchor(Anchor::TopLeft);
    }
    let mut is_open = world.resource::<Diary>()?.map_is_open != world.hotkey("map");
    if is_open {
        let next = if world.level() == "yard" { "orchard" } else { "yard" };
        ui.dialog("Map", |ui| {
            for (label, level) in [("Go on", next), ("Go up", "attic")] {
                if ui.button(label).clicked() {
                    is_open = false;
                    world.open_level(level)?;
                }
            }
            Ok(())
        });
    }
    world.resource_mut::<Diary>()?.map_is_open = is_open;
    Ok(())
}

fn yard(world: &mut World) -> Result {
    *world.rng() = Rng::new(7);
    world.spawn_scene("yard.json", Transform::IDENTITY)?;
    let hands = (Interactor::default(), Hands::default(), RespawnPoint::below(-2.0));
    world.spawn((FirstPerson::default().speeds(1.5, 3.0), hands, pos(1.0, 0.91, 4.0), "hero"))?;

    for (from, to) in [(vec3(-1.0, 0.0, 0.5), vec3(-1.0, 0.0, -2.8)), (BACK, vec3(-3.0, 0.0, 3.0))]
    {
        let mind = StateMachine::new("stroll").after("hurry", 1.0, "stroll");
        let legs = (Character::new(), NavAgent::new(3.0).going_to(to), Guard([to, from]));
        let senses = (Sight::of("hero"), Hearing::default(), mind);
        let looks = (Mesh::capsule(0.3, 1.2), Outline::new(Color::RED), Trail::default());
        world.spawn((legs, senses, looks, Transform::at(from + UP * 0.91), "guard"))?;
    }

    let sails = (Mesh::cuboid(1.6, 0.2, 0.2), Collider::from_mesh(), Body::dynamic());
    let axle = Joint::hinge(BACK).motor(Motor::speed(2.0).max_force(50.0));
    let sails = world.spawn((sails, axle, LoopingSound::new(Sfx::Motor), pos(3.0, 2.0, 1.0)))?.id();
    let bob = (Mesh::sphere(0.2), Collider::from_mesh(), Body::dynamic(), pos(3.0, 1.0, 1.0));
    world.spawn((bob, Joint::rope(1.0).to(sails).other_anchor(RIGHT * 0.7), "bob"))?;

    let fire = (ParticleStream::new(Particles::fire(), 30.0), LoopingSound::new(Sfx::Fire));
    world.spawn((fire, Decal::scorch(1.0), pos(2.0, 0.0, 0.0)))?;
    let float = Tween::position(vec3(0.0, 2.5, 0.0), 0.7).yoyo().forever();
    world.spawn((WorldText::new("Yard"), float, pos(0.0, 2.0, 0.0)))?;
    world.spawn((dancer()?, pos(1.0, 0.0, 0.0), "dancer"))?;

    world.spawn(Showman(0))?.every(0.2, "act")?;
    let freezer = world.spawn(Freezer)?.id();
    world.set_ticks_while_paused(freezer, true)?;
    world.burst_at(Particles::confetti(), 10, vec3(1.0, 1.0, 1.0))
}

/// The yard with other handles, and more on its map.
fn orchard(world: &mut World) -> Result {
    for x in [-2.0, 4.0] {
        let trunk = (Mesh::cuboid(0.4, 2.0, 0.4), Collider::from_mesh().solid(), pos(x, 1.0, 2.0));
        world.spawn((trunk, ParticleStream::new(Particles::sparkles(), 10.0)))?;
    }
    yard(world)
}

fn dancer() -> Result<ModelInstance> {
    let clip = |name, seconds, to| {
        AnimationClip::new(name).position("hat", Interpolation::Linear, [(0.0, UP), (seconds, to)])
    };
    let model = Model::builder().node("hat", pos(0.0, 1.0, 0.0)).mesh("hat", Mesh::cube(0.5));
    let model = model.clip(clip("walk", 0.5, UP * 2.0)).clip(clip("run", 0.3, UP + LEFT));
    let mut dancer = ModelInstance::new(&model.clip(clip("bow", 0.4, ORIGIN)).build()?);
    for clip in ["walk", "run", "bow"] {
        dancer.add_event(clip, 0.1, "step")?;
    }
    dancer.blend(&[("walk", 0.0), ("run", 1.0)], 0.4, 0.0)?;
    Ok(dancer)
}

/// Walks between two posts, and hurries when it notices anything.
#[derive(Component, Serialize, Deserialize)]
#[component(save, on(NavArrived, NavFailed, Seen, Heard, StateEntered))]
struct Guard([Vec3; 2]);

impl Guard {
    fn turn_back(&mut self, me: &mut Actor) -> Result {
        self.0.reverse();
        me.get_mut::<NavAgent>().map(|agent| agent.go_to(self.0[0]))
    }
}

impl On<NavArrived> for Guard {
    fn on(&mut self, me: &mut Actor, _: &NavArrived) -> Result {
        self.turn_back(me)
    }
}

impl On<NavFailed> for Guard {
    fn on(&mut self, me: &mut Actor, _: &NavFailed) -> Result {
        self.turn_back(me)
    }
}

impl On<Seen> for Guard {
    fn on(&mut self, me: &mut Actor, _: &Seen) -> Result {
        me.enter_state("hurry")
    }
}

impl On<Heard> for Guard {
    fn on(&mut self, me: &mut Actor, _: &Heard) -> Result {
        me.enter_state("hurry")
    }
}

impl On<StateEntered> for Guard {
    fn on(&mut self, me: &mut Actor, entered: &StateEntered) -> Result {
        me.get_mut::<NavAgent>()?.speed = if entered.is("hurry") { 4.0 } else { 3.0 };
        Ok(())
    }
}

/// Pauses the game with no menu, from a tick.
#[derive(Component, Serialize, Deserialize)]
#[component(save, hooks)]
struct Freezer;

impl Hooks for Freezer {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let world = me.world_mut();
        if world.input().pressed("freeze") {
            world.set_game_paused(!world.is_game_paused());
        }
        Ok(())
    }
}

/// Goes through its acts, which it counts.
#[derive(Component, Serialize, Deserialize)]
#[component(save, on(Timer))]
struct Showman(u32);

impl On<Timer> for Showman {
    fn on(&mut self, me: &mut Actor, _: &Timer) -> Result {
        self.0 += 1;
        let world = me.world_mut();
        let (hero, spot) = (world.tagged("hero")[0], world.rng().direction() + vec3(0.0, 2.5, 2.0));
        let place = world.world_transform(hero)?;
        match self.0 % 5 {
            1 if world.get::<Hands>(hero)?.held().is_none() => {
                let held = new_crate(world, place.position + place.forward())?;
                world.insert(held, Portable::new("the crate"))?;
                world.pick_up(hero, held)
            }
            2 => change_the_mood(world, self.0 % 10 == 2),
            3 => {
                world.burst_at(Particles::sparks(), 8, place.position + place.forward() * 2.0)?;
                world.actor(hero)?.shake(Shake::new(0.1).range(9.0))?;
                world.rumble(Rumble::new(0.5, 0.3))?;
                world.actor(hero)?.play(Sfx::Hit)?;
                world.make_noise(Noise::new("bang", 12.0).at(spot))
            }
            4 => {
                let hung = new_crate(world, spot)?;
                world.insert(hung, Joint::rope(0.5).other_anchor(spot).break_force(30.0))
            }
            _ => {
                let stain = (
                    Decal::scorch(0.6),
                    Lifespan::new(1.5),
                    format!("stain {}", world.time().frame()),
                );
                world.spawn((stain, pos(spot.x, 0.0, spot.z))).map(drop)
            }
        }
    }
}

fn new_crate(world: &mut World, at: Vec3) -> Result<Entity> {
    let mut new = world.spawn_scene("yard.json#crate", Transform::at(at))?;
    new.insert((Body::dynamic().mass(1.0), Lifespan::new(2.5).fade(0.3)))?;
    new.play(Sfx::Coin)?;
    Ok(new.id())
}

pub fn tune(is_grave: bool) -> Synth {
    Synth::triangle(440.0).notes(if is_grave { "A2 E3" } else { "C5 G5" }, 0.1).looping(0.2)
}

/// Cross-fades the music, the dance and the screen.
fn change_the_mood(world: &mut World, is_grave: bool) -> Result {
    world.play_music(tune(is_grave))?.volume(0.3).fade(0.9);
    let mut dancer = world.actor(world.tagged("dancer")[0])?;
    dancer.tween(Tween::flash(Color::WHITE, 0.3).named("flash"))?;
    let model = dancer.get_mut::<ModelInstance>()?;
    if is_grave {
        model.cross_fade("bow", 0.9)?;
        world.fade_screen_to(Color::NAVY.with_alpha(0.5), 0.9)
    } else {
        model.blend(&[("walk", 0.0), ("run", 1.0)], 0.7, 0.9)?;
        world.fade_screen_in(0.9)
    }
}
