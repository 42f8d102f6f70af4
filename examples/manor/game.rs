//! The two levels, the noises that the caretaker hears, and the music.

use playhouse::{
    audio::*, gameplay::*, input::*, interact::*, prelude::*, scenes::*, settings::*, ui::*,
};

use super::caretaker::{Caretaker, search};
use super::prisoner::Prisoner;
use super::screens::{self, Goals, Note};

const SCENE: &str = "manor/scene.json";

/// The house from the garden, behind the title.
fn garden(world: &mut World) -> Result {
    world.spawn_scene(SCENE, ORIGIN)?;
    world.destroy(world.single::<Prisoner>()?.0)?;
    show_the_house(world)
}

pub fn show_the_house(world: &mut World) -> Result {
    world.set_touch_layout(None);
    let eye = |x, z| pos(x, 2.6, z).looking_at(vec3(-9.0, 5.6, 11.0));
    let drift = Tween::position(eye(21.0, 23.5).position, 30.0).easing(Easing::InOutSine);
    let camera = (Camera::perspective(48.0), eye(23.0, 21.0), drift.yoyo().forever());
    let camera = world.spawn(camera)?.id();
    world.view_mut().follow(camera);
    Ok(())
}

fn handlers(world: &mut World) -> Result {
    world.on_tag("thing", |me, _: &LetGo| me.tag("falling"));
    world.on_tag("falling", |me, hit: &CollisionBegin| {
        if me.world().has_tag(hit.other, "player") {
            return Ok(());
        }
        me.play("manor/step.ogg")?.pitch(1.8).vary_pitch(0.2);
        me.make_noise(Noise::new("thud", 24.0))?;
        me.untag("falling").map(drop)
    });
    world.on(|world, signal: &Signalled| {
        let (place, caretaker) = (world.view().transform.position, world.single::<Caretaker>()?.0);
        if signal.name == "racket" { search(&mut world.actor(caretaker)?, place) } else { Ok(()) }
    });
    Ok(())
}

fn soundscape(world: &World, sounds: &mut Soundscape) -> Result {
    let eye = world.view().transform.position;
    let is_in_the_open = eye.z > 6.0 || (eye.x < -4.0 && eye.z < -1.0);
    let crickets = if is_in_the_open { 0.5 } else { 0.08 };
    sounds.ambient(LoopingSound::new("manor/crickets.ogg").volume(crickets));

    let is_chased = world.single::<StateMachine>().is_ok_and(|(_, mind)| mind.is("chase"));
    let is_fleeing = world.interactables().flag("unlocked");
    if !world.interactables().flag("escaped") {
        let tune = if is_chased || is_fleeing { "manor/chase.ogg" } else { "manor/waltz.ogg" };
        sounds.music(LoopingSound::new(tune).volume(0.4).fade(1.5));
    }
    sounds.bus(Bus::EFFECTS, Bus::new().reverb(if is_in_the_open { 0.0 } else { 0.15 }));
    Ok(())
}

pub fn game() -> EngineBuilder {
    // A touch screen has two buttons: one uses, and the one that would jump throws.
    let bindings = Bindings::new()
        .action("jump", None::<Key>)
        .action("pause", [Key::Escape])
        .action("crouch", [Key::C])
        .pad("throw", [PadButton::RightTrigger, PadButton::South]);
    let rebindable = ["move_y", "move_x", "run", "crouch", "toggle_crouch", "use", "throw", "drop"];
    let menus = Menus::standard().first_level("manor").actions(rebindable);
    Engine::builder()
        .title("The Manor")
        .app_id("playhouse-manor")
        .asset_folder(playhouse_examples::ASSETS)
        .default_settings(|it| (it.frame_target, it.fit) = (Some(30), WindowFit::Fill))
        .bindings(bindings)
        .theme("manor/theme.json")
        .plugin(menus.page("How to play", screens::help))
        .register::<Caretaker>()
        .register::<Prisoner>()
        .register::<Goals>()
        .register::<Note>()
        .setup(handlers)
        .interactive_sounds(true)
        .soundscape(soundscape)
        .ui(screens::hud)
        .level("garden", garden)
        .scene("manor", SCENE)
}
