#[path = "../../house/cat.rs"]
mod cat;
#[path = "../../house/game.rs"]
mod game;
#[path = "../../house/sound.rs"]
mod sound;
#[path = "../../house/tour.rs"]
pub mod tour;

use std::path::Path;

use playhouse::{audio::*, input::*, prelude::*};
use playhouse_examples::{ASSETS, run_script};

use crate::desktop::{Desktop, differ, wait_for};
use crate::process::{assert_resumes, backends};

/// An event that the tour is about, in a few words.
fn summary(event: &InteractEvent) -> Option<String> {
    Some(match event {
        InteractEvent::Pickup { object, .. } => format!("took from {object}"),
        InteractEvent::Seat { object, seated, .. } => format!("{object} seated {seated}"),
        InteractEvent::Burner { object, lit, .. } => format!("{object} lit {lit}"),
        InteractEvent::Fixture { object, flowing, .. } => format!("{object} flowing {flowing}"),
        InteractEvent::Device { object, powered, .. } => format!("{object} powered {powered}"),
        InteractEvent::Part { object, t: 1.0, target: 1.0, .. } => format!("{object} open"),
        InteractEvent::Message { key, .. } => key.key().to_owned(),
        _ => return None,
    })
}

fn brightness(picture: &Image) -> f32 {
    let pixels = (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y)));
    let greens = pixels.filter_map(|(x, y)| picture.pixel(x, y)).map(|it| it.to_rgba8()[1]);
    greens.map(f32::from).sum::<f32>() / (picture.width() * picture.height()) as f32
}

fn small_picture(engine: &mut Engine) -> Result<Image> {
    engine.resize(240, 135);
    engine.screenshot()
}

fn stand_before_the_fridge(engine: &mut Engine) -> Result {
    let player = engine.world().single::<FirstPerson>()?.0;
    let before_the_fridge = vec3(1.1, 0.86, -1.3);
    engine.world_mut().teleport(player, before_the_fridge)?;
    engine.world_mut().transform_mut(player)?.look_at(before_the_fridge + FORWARD);
    engine.advance(2)
}

/// The house with its sound, keeping a list of what happens.
fn watched() -> EngineBuilder {
    sound::add(tour::game()).setup(|world| {
        world.insert_resource(Vec::<String>::new());
        world.on(|world, event: &InteractEvent| {
            world.resource_mut::<Vec<String>>()?.extend(summary(event));
            Ok(())
        });
        Ok(())
    })
}

/// Takes the whole tour, and checks that everything in the house has worked.
fn try_everything(engine: &mut Engine) -> Result {
    let (mut swing, mut lowest_eye, mut mirror_frames) = (0.0_f32, f32::MAX, 0);
    let mut clips = Vec::new();
    while tour::script(engine)?.is_continue() {
        engine.advance(1)?;
        let (world, eye) = (engine.world(), engine.world().view().transform);
        let (sim, cat) = (world.interactables(), world.single::<cat::Cat>()?.0);
        if eye.position.x < -4.0 {
            swing = swing.max(sim.sway("west_window:left")?.x.abs());
        }
        lowest_eye = lowest_eye.min(eye.position.y);
        let glass = sim.mirror("mirror:glass")?.center - eye.position;
        mirror_frames += u32::from(glass.norm() < 1.2 && glass.angle(&eye.forward()) < 0.2);
        clips.extend(world.get::<ModelInstance>(cat)?.clip().map(str::to_owned));
        clips.dedup();
    }

    let world = engine.world();
    let events = world.resource::<Vec<String>>()?;
    let mut rest = events.iter();
    for wanted in [
        "text.note",
        "television powered true",
        "sofa seated true",
        "sofa seated false",
        "fireplace lit true",
        "fridge open",
        "took from fridge",
        "took from fridge",
        "took from fridge",
        "no_gas",
        "cabinet open",
        "stove lit true",
        "kitchen_sink flowing true",
        "toilet flowing true",
        "washer flowing true",
        "shower flowing true",
        "living_lamp powered false",
        "living_lamp powered true",
        "front_door open",
        "grill lit true",
        "water_tank flowing true",
        "shower flowing false",
    ] {
        assert!(rest.any(|event| event == wanted), "no {wanted:?} in its turn: {events:?}");
    }
    assert!(events.iter().any(|event| event == "no_water"));
    assert!(swing > 0.05 && lowest_eye < 1.2 && mirror_frames > 30, "{swing} {mirror_frames}");
    assert_eq!(clips[..3], ["sit", "walk", "sit"]);

    let (sim, bag) = (world.interactables(), world.single::<Inventory>()?.1);
    assert!(bag.stacks().iter().map(|stack| stack.qty).sum::<u32>() >= 3);
    assert!(sim.is_lit("stove:ring")? && sim.fuel_level("gas_bottle:gas")? < 13.0);
    assert_eq!(sim.tank_level("water_tank:water")?, 0.0);
    assert_eq!(sim.interaction("fridge:part.door")?.label, "Abrir a geladeira");
    Ok(())
}

#[test]
fn the_tour_tries_everything_in_the_house() -> Result {
    try_everything(&mut watched().headless()?)
}

#[test]
fn the_house_is_heard_and_played_by_a_pad_alone() -> Result {
    let pad_alone = |world: &mut World, _: f32| {
        // The analog events are the tour's note of its place, which the game does not read.
        let is_pad = |it: &InputEvent| matches!(it, InputEvent::Pad(..) | InputEvent::Analog(..));
        assert!(world.input().events().iter().all(is_pad), "{:?}", world.input().events());
        Ok(())
    };
    let mut engine = watched().setup(move |world| Ok(_ = world.on_tick(pad_alone))).headless()?;
    engine.pad(0).plug_in(PadKind::PlayStation);
    engine.advance(1)?;
    engine.start_sound_recording()?;
    try_everything(&mut engine)?;
    assert_eq!(engine.world().input().button_name("use"), Some("Square"));

    let (heard, played) = (engine.stop_sound_recording(), engine.sounds_played());
    let loudness = |from: usize| {
        let samples = heard.samples().iter().skip(from * 800).take(12_000);
        samples.map(|[left, right]| left * left + right * right).sum::<f32>().sqrt()
    };
    let quiet_house = loudness(30);
    let mut rest = played.iter();
    use Sfx::*;
    for wanted in [Static, Creak, Fire, DoorOpen, Pickup, Hiss, Water, Flush, Shower, Ignite] {
        let sound = rest.find(|it| it.sound == wanted.into());
        let sound = sound.with_context(|| format!("no {wanted:?} in its turn: {played:?}"))?;
        let now = loudness(sound.frame as usize);
        assert!(now > 1.5 * quiet_house, "{wanted:?} has {now}, and the quiet house {quiet_house}");
    }
    assert!(quiet_house > 0.0 && heard.peak() < 1.0);
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn the_prompt_shows_the_button_of_the_device_last_used() -> Result {
    let mut engine = game::game(ASSETS).headless()?;
    stand_before_the_fridge(&mut engine)?;
    engine.world_mut().set_game_paused(true);
    let mut picture_after = |act: fn(&mut Engine)| {
        act(&mut engine);
        engine.advance(1)?;
        small_picture(&mut engine)
    };
    let keys = picture_after(|_| {})?;
    let xbox = picture_after(|it| _ = it.pad(0).plug_in(PadKind::Xbox).tap(PadButton::Start))?;
    let switch = picture_after(|it| _ = it.pad(1).plug_in(PadKind::Switch).tap(PadButton::Start))?;
    let keys_again = picture_after(|it| it.tap(Key::Z))?;
    let all = [0, 0, 240, 135];
    assert!(differ(&keys, &xbox, all) && differ(&xbox, &switch, all));
    assert!(!differ(&keys, &keys_again, all));
    Ok(())
}

#[test]
fn a_tour_that_is_saved_and_continued_in_new_processes_ends_on_the_same_hash() {
    assert_resumes("house", &[1, 420, 700, 1300, 2100, 2900]);
}

#[test]
fn the_breaker_darkens_the_room() -> Result {
    let mut engine = game::game(ASSETS).headless()?;
    let lit = brightness(&small_picture(&mut engine)?);
    engine.world_mut().interactables_mut().set_breaker("lights", false);
    engine.advance(1)?;
    let dark = brightness(&small_picture(&mut engine)?);
    assert!(dark < 0.85 * lit, "{dark} against {lit}");
    Ok(())
}

#[test]
fn the_mirror_shows_the_player() -> Result {
    let mut engine = game::game(ASSETS).headless()?;
    let player = engine.world().single::<FirstPerson>()?.0;
    let before_the_glass = vec3(3.6, 0.86, 2.1);
    engine.world_mut().teleport(player, before_the_glass)?;
    engine.world_mut().transform_mut(player)?.look_at(before_the_glass + RIGHT);
    engine.advance(2)?;
    let with = small_picture(&mut engine)?;
    engine.world_mut().component_mut::<Node>(player).context("a figure")?.visible = false;
    let without = small_picture(&mut engine)?;
    assert!(differ(&with, &without, [112, 40, 16, 20]));
    assert!(!differ(&with, &without, [0, 0, 60, 135]), "it is seen outside the mirror");
    Ok(())
}

#[test]
fn editing_the_pack_while_the_game_runs_changes_the_house() -> Result {
    let (assets, folder) = (Path::new(ASSETS), tempfile::tempdir()?);
    std::fs::create_dir(folder.path().join("house"))?;
    for texture in std::fs::read_dir(assets.join("house"))? {
        let name = Path::new("house").join(texture?.file_name());
        std::fs::copy(assets.join(&name), folder.path().join(name))?;
    }
    let (file, pack) = (folder.path().join("house.json"), assets.join("house.json"));
    let pack = std::fs::read_to_string(pack)?;
    std::fs::write(&file, &pack)?;

    let mut engine = tour::game().asset_folder(folder.path()).headless()?;
    run_script(&mut engine, tour::script, Some(10))?;
    engine.world_mut().interactables_mut().snap_part("fridge:door", 1.0)?;
    engine.advance(1)?;
    let before = small_picture(&mut engine)?;

    let mut pack: serde_json::Value = serde_json::from_str(&pack)?;
    pack["materials"]["wool"]["color"] = "#2040ff".into();
    let objects = pack["objects"].as_array_mut().context("a list")?;
    objects.retain(|object| object["id"] != "armchair");
    objects.push(serde_json::json!({ "id": "stool", "type": "chair", "pos": [0.5, 0, 0] }));
    std::fs::write(&file, pack.to_string())?;
    engine.reload_assets()?;
    engine.advance(1)?;

    let world = engine.world();
    assert!(world.tagged("armchair").is_empty() && world.interactive("stool").is_ok());
    assert!(world.interactables().is_open("fridge:door")?);
    let sofa = world.view().world_to_logical(vec3(-2.5, 0.7, -2.6)).position / 4.0;
    let is_blue = |picture: &Image| {
        let [red, _, blue, _] = picture.pixel(sofa.x as u32, sofa.y as u32).unwrap().to_rgba8();
        blue > red
    };
    assert!(!is_blue(&before) && is_blue(&small_picture(&mut engine)?));
    Ok(())
}

fn wait_for_state(desktop: &Desktop, what: &str, holds: impl Fn(&World) -> bool) {
    wait_for(what, || holds(desktop.saved("house.save", tour::game()).ok()?.world()).then_some(()));
}

#[test]
fn real_keys_and_a_real_mouse_open_the_fridge_change_the_language_and_walk() -> Result {
    let (folder, mut engine) = (tempfile::tempdir()?, tour::game().headless()?);
    stand_before_the_fridge(&mut engine)?;
    let start = folder.path().join("start.save");
    engine.save(&start)?;

    let flags = ["--load", start.to_str().context("a path")?];
    let Some(mut desktop) = Desktop::play("house", "cpu", &flags) else { return Ok(()) };
    desktop.xdotool("key e key l");
    wait_for_state(&desktop, "the open fridge", |world| {
        let door = world.interactables().interaction("fridge:part.door");
        door.is_ok_and(|door| door.label == "Fechar a geladeira")
    });
    desktop.xdotool("keydown s");
    wait_for_state(&desktop, "a walk", |world| world.view().transform.position.z > -0.8);
    desktop.xdotool("keyup s");
    wait_for_state(&desktop, "a turn", |world| {
        desktop.xdotool("mousemove_relative 40 0");
        world.view().transform.euler().yaw < -0.05
    });
    desktop.xdotool("key q");
    desktop.finish();
    Ok(())
}

#[test]
fn no_pipeline_is_compiled_after_the_first_picture_of_the_tour() -> Result {
    if !backends().contains(&"gpu") {
        return Ok(());
    }
    let mut engine = tour::game().backend(BackendChoice::Gpu).headless()?;
    engine.resize(32, 18);
    engine.draw()?;
    assert!(engine.render_stats().compiled_pipelines > 12);
    while tour::script(&mut engine)?.is_continue() {
        engine.advance(1)?;
        let frame = engine.world().time().frame();
        if frame % 30 == 0 {
            engine.draw()?;
            assert_eq!(engine.render_stats().compiled_pipelines, 0, "at frame {frame}");
        }
    }
    Ok(())
}
