use playhouse::{prelude::*, shaders::*};
use tempfile::TempDir;

use crate::assets::edit;
use crate::probe::*;

const PAINT: &str = "var<uniform> paint = vec3f(1.0);
fn surface(in: Surface) -> Surface {
    var out = in;
    out.color = paint * step(in.time, 1.0);
    return out;
}";

const SHIFT: &str = "var<uniform> by = vec4f(0.0);
fn effect(in: Pixel) -> vec4f { return in.color.gbra + by; }";

/// A red wall, which turns black after a second.
fn painted(folder: &TempDir) -> Result<Engine> {
    let wall = |world: &mut World| {
        let paint = world.assets().shader("paint.wgsl")?.with("paint", Color::RED)?;
        world.spawn((Mesh::cube(4.0).unlit().shader(paint), "wall"))?;
        Ok(())
    };
    game(wall).size(480, 360).asset_folder(folder.path()).backend(BackendChoice::Cpu).headless()
}

fn stocked() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    edit(folder.path().join("paint.wgsl"), PAINT)?;
    edit(folder.path().join("shift.wgsl"), SHIFT)?;
    Ok(folder)
}

/// Low enough not to be under an error.
fn middle(engine: &mut Engine) -> Result<Option<Color>> {
    Ok(engine.screenshot()?.pixel(240, 220))
}

#[test]
fn shaders_have_the_levels_time() -> Result {
    let folder = stocked()?;
    let mut engine = painted(&folder)?;
    engine.advance(50)?;
    assert_eq!(middle(&mut engine)?, Some(Color::RED));
    engine.advance(20)?;
    assert_eq!(middle(&mut engine)?, Some(Color::BLACK));
    Ok(())
}

#[test]
fn an_edit_shows_at_once_and_a_broken_one_keeps_the_old_shader() -> Result {
    let folder = stocked()?;
    let (mut engine, file) = (painted(&folder)?, folder.path().join("paint.wgsl"));
    let hash = engine.state_hash()?;
    edit(&file, PAINT.replace("= paint", "= paint.grb"))?;
    engine.reload_assets()?;
    assert_eq!(middle(&mut engine)?, Some(Color::LIME));

    edit(&file, PAINT.replace("= paint", "= pant"))?;
    engine.reload_assets()?;
    assert_eq!(middle(&mut engine)?, Some(Color::LIME));
    let errors = engine.world().assets().errors();
    assert!(errors[0].contains("paint.wgsl:4:17") && errors[0].contains("pant"), "{errors:?}");

    edit(&file, PAINT)?;
    engine.reload_assets()?;
    assert_eq!(middle(&mut engine)?, Some(Color::RED));
    assert_eq!((engine.world().assets().errors(), engine.state_hash()?), (vec![], hash));
    Ok(())
}

#[test]
fn effects_run_by_their_order_while_their_objects_last() -> Result {
    let folder = stocked()?;
    let mut engine = painted(&folder)?;
    let world = engine.world_mut();
    let shift = world.assets().shader("shift.wgsl")?;
    let last = world.spawn(ScreenEffect::new(shift.with("by", Color::RED)?).order(1))?.id();
    world.spawn(ScreenEffect::new(shift))?;
    assert_eq!(middle(&mut engine)?, Some(Color::YELLOW));
    engine.world_mut().destroy(last)?;
    assert_eq!(middle(&mut engine)?, Some(Color::BLUE));
    Ok(())
}

#[test]
fn a_saved_game_holds_paths_and_values_and_follows_the_files() -> Result {
    let folder = stocked()?;
    let (mut first, mut second) = (painted(&folder)?, painted(&folder)?);
    let world = first.world_mut();
    let shift = world.assets().shader("shift.wgsl")?.with("by", Color::LIME)?;
    world.spawn(ScreenEffect::new(shift))?;
    let saved = first.save_to_bytes()?;
    assert!(!String::from_utf8_lossy(&saved).contains("fn effect"));
    second.load_from_bytes(&saved)?;
    assert_eq!(
        (second.state_hash()?, middle(&mut second)?),
        (first.state_hash()?, Some(Color::CYAN))
    );

    edit(folder.path().join("shift.wgsl"), SHIFT.replace("by", "plus"))?;
    second.reload_assets()?;
    assert_eq!(middle(&mut second)?, Some(Color::BLUE));
    let mut third = painted(&folder)?;
    third.load_from_bytes(&saved)?;
    third.advance(1)?;
    assert!(third.warnings()[0].contains("shift.wgsl: it has no parameter \"by\""));
    Ok(())
}

#[test]
fn a_shader_can_cover_a_models_own_materials() -> Result {
    let folder = stocked()?;
    let swap = "fn surface(in: Surface) -> Surface { var out = in; out.color = in.color.bgr; return out; }";
    let statue = move |world: &mut World| {
        let mesh = Mesh::cube(4.0).unlit().color(Color::RED);
        let model =
            Model::builder().node("body", Transform::IDENTITY).mesh("body", mesh).build()?;
        world.spawn(ModelInstance::new(&model).shader(Shader::new(swap)?))?;
        Ok(())
    };
    let mut engine = game(statue).size(480, 360).asset_folder(folder.path()).headless()?;
    engine.load_from_bytes(&engine.save_to_bytes()?)?;
    assert_eq!(middle(&mut engine)?, Some(Color::BLUE));
    Ok(())
}
