//! What a plugin can add to the picture and the inspector, and the built-in plugins' frame.

use playhouse::files::{MemoryFiles, Store};
use playhouse::plugin::*;
use playhouse::prelude::*;

use crate::assets::png;
use crate::probe::*;

struct Inline<F>(F);

impl<F: FnOnce(&mut Setup) -> Result + 'static> Plugin for Inline<F> {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<InspectorPlugin>(), PluginId::of::<PhysicsPlugin>()]
    }

    fn install(self, setup: &mut Setup) -> Result {
        self.0(setup)
    }
}

fn with_plugin(install: impl FnOnce(&mut Setup) -> Result + 'static) -> EngineBuilder {
    empty().plugin(Inline(install))
}

/// A red cube in the scene, and a corner of the screen in the colour that was last cued.
#[derive(Default)]
struct Beacon {
    cube: Option<SceneHandle>,
    colors: CueReader<Color>,
    color: Color,
}

impl Painter for Beacon {
    fn scene(&mut self, _: &Picture, scene: &mut Scene) -> Result {
        let cube = Mesh::cube(2.0).unlit().color(Color::RED);
        self.cube.get_or_insert_with(|| scene.add(&cube, Transform::IDENTITY));
        Ok(())
    }

    fn screen(&mut self, picture: &Picture, screen: &mut ScreenFrame) -> Result {
        self.colors.read(picture.kernel().cues()).for_each(|cue| self.color = *cue.value);
        screen.canvas(0).fill_rect([0.0, 0.0, 9.0, 9.0], self.color);
        Ok(())
    }
}

#[test]
fn a_painter_adds_to_the_scene_and_the_screen_and_changes_no_state() -> Result {
    let mut engine = with_plugin(|setup| setup.add_painter(Beacon::default())).headless()?;
    engine.world_mut().cue(Color::LIME);
    let picture = engine.screenshot()?;
    assert_eq!([picture.pixel(80, 45), picture.pixel(4, 4)], [Color::RED, Color::LIME].map(Some));
    assert_eq!(engine.state_hash()?, empty().headless()?.state_hash()?);
    Ok(())
}

#[test]
fn a_painter_that_panics_is_named_and_the_rest_is_drawn() -> Result {
    struct Clumsy;
    impl Painter for Clumsy {
        fn scene(&mut self, _: &Picture, _: &mut Scene) -> Result {
            panic!("spilt")
        }
    }
    let mut engine = with_plugin(|setup| {
        setup.add_painter(Clumsy)?;
        setup.add_painter(Beacon::default())
    })
    .headless()?;
    assert_refused(engine.draw(), &["Clumsy", "spilt"]);
    assert_eq!(engine.renderer()?.screenshot()?.pixel(80, 45), Some(Color::RED));
    Ok(())
}

#[test]
fn a_plugin_that_needs_the_engine_is_refused_by_the_kernel_alone() {
    let bare = || Kernel::builder().level("main", |_| Ok(()));
    assert_refused(
        bare().plugin(Inline(|_: &mut Setup| Ok(()))).headless(),
        &["the plugin Inline<", "> requires InspectorPlugin"],
    );
}

#[test]
fn the_inspector_shows_a_plugins_panel_overlay_and_objects() -> Result {
    let mut engine = with_plugin(|setup| {
        setup.add_panel("Sea", |world, panel| {
            panel.row("frame", world.time().frame()).row("depth", 1.0 / 3.0);
            Err("no sonar".into())
        })?;
        assert_refused(setup.add_panel("Sea", |_, _| Ok(())), &["\"Sea\"", "another title"]);
        assert_refused(setup.add_overlay("waves", Key::F3, |_, _| {}), &["waves", "F3"]);
        setup.add_overlay("horizon", Key::F12, |_, scene| {
            scene.add_line(LEFT * 9.0, RIGHT * 9.0, Color::LIME)
        })?;
        setup.add_pickable(|world, found| {
            for buoy in world.tagged("buoy") {
                found(
                    buoy,
                    Aabb::new(vec3(-1.0, -1.0, -1.0), vec3(1.0, 1.0, 1.0)),
                    Mat4::identity(),
                );
            }
        })
    })
    .headless()?;
    engine.advance(2)?;
    let rows = [("frame", "2"), ("depth", "0.333"), ("error", "no sonar")];
    assert_eq!(engine.inspector_panel("Sea")?, rows.map(|(a, b)| (a.to_owned(), b.to_owned())));
    assert_refused(engine.inspector_panel("See"), &["\"See\"", "Sea, Stages"]);

    [Key::F1, Key::F12, Key::F1].into_iter().for_each(|key| engine.tap(key));
    let picture = engine.screenshot()?;
    assert!((43..47).any(|y| picture.pixel(80, y) != Some(Color::TRANSPARENT)));

    let buoy = engine.world_mut().spawn("buoy")?.id();
    engine.move_pointer(vec2(80.0, 45.0));
    assert_eq!(engine.inspected(), Some(buoy));
    Ok(())
}

#[test]
fn the_inspector_times_the_stages_that_the_manual_lists() -> Result {
    let mut engine = empty().headless()?;
    engine.show_inspector(true);
    engine.advance(3)?;
    assert!(engine.kernel().stage_times().any(|(_, milliseconds)| milliseconds > 0.0));
    let shown: Vec<_> =
        engine.inspector_panel("Stages (ms)")?.into_iter().map(|row| row.0).collect();

    // The page is not part of this crate's package.
    let Ok(page) =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/architecture.md"))
    else {
        return Ok(());
    };
    let table = page.lines().skip_while(|line| !line.starts_with("| stage |")).skip(2);
    let cells = table.map_while(|row| row.strip_prefix("| ")?.split(" |").next());
    let mut listed: Vec<_> =
        cells.flat_map(|cell| cell.split(", ")).map(|it| it.trim_matches('`')).collect();
    listed.retain(|&stage| cfg!(feature = "navigation") || stage != "navigation");
    listed.retain(|&stage| cfg!(feature = "ui") || stage != "interface");
    assert_eq!(shown, listed);
    Ok(())
}

#[test]
fn a_game_runs_from_memory_and_saves_to_it() -> Result {
    let (files, store) =
        (MemoryFiles::new().with("wall.png", png(Color::RED)?), MemoryFiles::new());
    let level = |world: &mut World| {
        let wall = world.assets().image("wall.png")?;
        world.spawn(Mesh::cube(4.0).unlit().map(&wall)).map(drop)
    };
    let mut starting = game(level)
        .asset_source(files.clone())
        .store(store.clone())
        .backend(BackendChoice::Cpu)
        .start()?;
    let mut engine = starting.poll()?.context("nothing to wait for")?;
    assert_refused(engine.world().assets().image("door.png"), &["door.png", "no such file"]);

    engine.save("slot")?;
    assert_eq!(store.list("".as_ref())?.len(), 1);
    files.insert("wall.png", png(Color::BLUE)?);
    engine.load("slot")?;
    engine.reload_assets()?;
    assert_eq!(engine.screenshot()?.pixel(80, 45), Some(Color::BLUE));
    Ok(())
}
