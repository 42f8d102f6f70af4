use std::path::Path;
use std::time::{Duration, SystemTime};

use playhouse::prelude::*;
use tempfile::TempDir;

use crate::probe::*;

/// Writes a file with a later time than it had, however coarse the file system's clock is.
pub fn edit(file: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result {
    let before =
        std::fs::metadata(&file).and_then(|data| data.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
    std::fs::write(&file, content)?;
    Ok(std::fs::File::options()
        .write(true)
        .open(file)?
        .set_modified(before + Duration::from_secs(2))?)
}

pub fn png(color: Color) -> Result<Vec<u8>> {
    Ok(Image::filled(2, 2, color)?.to_png()?)
}

/// A model of one triangle, `width` wide, whose corners are in a file of their own.
pub fn write_model(folder: &Path, width: f32) -> Result {
    let corners = [0.0, 0.0, 0.0, width, 0.0, 0.0, 0.0, 1.0, 0.0_f32];
    edit(folder.join("sail.bin"), corners.map(f32::to_le_bytes).concat())?;
    if !folder.join("sail.gltf").exists() {
        let model = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sail.bin", "byteLength": 36}]}"#;
        edit(folder.join("sail.gltf"), model)?;
    }
    Ok(())
}

/// A game whose asset folder has a red `wall.png` and a `sail.gltf`, and which notes asset events.
fn stocked() -> Result<(TempDir, Engine)> {
    let folder = tempfile::tempdir()?;
    edit(folder.path().join("wall.png"), png(Color::RED)?)?;
    write_model(folder.path(), 1.0)?;
    let engine = empty()
        .asset_folder(folder.path())
        .setup(|world| {
            world.on(|world, event: &AssetEvent| match event {
                AssetEvent::Failed { path, .. } => note(world, format!("Failed({path:?})")),
                other => note(world, format!("{other:?}")),
            });
            Ok(())
        })
        .headless()?;
    Ok((folder, engine))
}

#[test]
fn a_file_is_read_once_however_its_path_is_spelt() -> Result {
    let (folder, engine) = stocked()?;
    let assets = engine.world().assets();
    let first = assets.image("wall.png")?;
    std::fs::remove_file(folder.path().join("wall.png"))?;
    assert_eq!(assets.image("./wall.png")?.id(), first.id());
    assets.unload("wall.png");
    assert_refused(assets.image("wall.png"), &["wall.png"]);
    Ok(())
}

#[test]
fn paths_cannot_leave_the_folder() -> Result {
    let (folder, engine) = stocked()?;
    let absolute = folder.path().join("wall.png").display().to_string();
    for path in ["", "../wall.png", "a/../../wall.png", "file:wall.png", &absolute] {
        assert_refused(engine.world().assets().bytes(path), &[path]);
        assert_refused(engine.world().assets().preload::<Image>(path), &[path]);
    }
    Ok(())
}

#[test]
fn background_loads_land_at_the_start_of_a_frame_with_one_event_each() -> Result {
    let (_folder, mut engine) = stocked()?;
    let assets = engine.world().assets();
    assets.preload::<Model>("sail.gltf")?;
    assets.preload::<Image>("missing.png")?;
    assets.preload::<Image>("wall.png")?;
    assets.preload::<Image>("wall.png")?;
    assert_eq!((assets.progress().total, assets.progress().fraction()), (3, 0.0));
    assert!(!assets.is_ready("wall.png"));

    engine.advance(2)?;
    assert_eq!(
        notes(&mut engine),
        [r#"Loaded("sail.gltf")"#, r#"Failed("missing.png")"#, r#"Loaded("wall.png")"#]
    );
    let (assets, progress) = (engine.world().assets(), engine.world().assets().progress());
    assert!(progress.is_done() && (progress.loaded, progress.failed) == (2, 1));
    assert!(assets.is_ready("wall.png") && !assets.is_ready("missing.png"));
    Ok(())
}

#[test]
fn loads_under_way_go_on_after_a_save() -> Result {
    let ((_a, engine), (_b, mut fresh)) = (stocked()?, stocked()?);
    engine.world().assets().preload::<Image>("wall.png")?;
    fresh.load_from_bytes(&engine.save_to_bytes()?)?;
    fresh.advance(1)?;
    assert_eq!(notes(&mut fresh), [r#"Loaded("wall.png")"#]);
    Ok(())
}

#[test]
fn an_edited_image_changes_the_picture_and_a_broken_edit_shows_its_error() -> Result {
    let (folder, mut engine) = stocked()?;
    let wall = Mesh::plane(50.0, 50.0).unlit().map(engine.world().assets().image("wall.png")?);
    engine.world_mut().spawn(wall)?;
    let file = folder.path().join("wall.png");
    let mut after = |content: Option<Vec<u8>>| -> Result<_> {
        content.map_or_else(|| Ok(std::fs::remove_file(&file)?), |content| edit(&file, content))?;
        engine.reload_assets()?;
        engine.reload_assets()?;
        let (picture, errors) = (engine.screenshot()?, engine.world().assets().errors());
        let banner = picture.pixel(1, 88) != picture.pixel(80, 0);
        assert_eq!(banner, errors.iter().any(|error| error.contains("wall.png")));
        Ok((
            notes(&mut engine).concat(),
            banner,
            engine.world().assets().image("wall.png")?.pixel(0, 0),
            picture,
        ))
    };
    let (event, banner, _, picture) = after(Some(png(Color::BLUE)?))?;
    assert_eq!(
        (&*event, banner, picture.pixel(80, 45)),
        (r#"Reloaded("wall.png")"#, false, Some(Color::BLUE))
    );
    for broken in [Some(png(Color::LIME)?[..40].to_vec()), None] {
        let (event, _, kept, _) = after(broken)?;
        assert_eq!((&*event, kept), (r#"Failed("wall.png")"#, Some(Color::BLUE)));
    }
    let (_, banner, _, picture) = after(Some(png(Color::LIME)?))?;
    assert_eq!((banner, picture.pixel(80, 45)), (false, Some(Color::LIME)));
    Ok(())
}

#[test]
fn a_model_is_reloaded_when_a_file_that_it_refers_to_changes() -> Result {
    let (folder, mut engine) = stocked()?;
    let instance = ModelInstance::new(&engine.world().assets().model("sail.gltf")?);
    engine.world_mut().spawn(instance)?;
    assert_eq!(engine.screenshot()?.pixel(110, 44), Some(Color::TRANSPARENT));
    write_model(folder.path(), 9.0)?;
    engine.reload_assets()?;
    assert_eq!(notes(&mut engine), [r#"Reloaded("sail.gltf")"#]);
    assert_eq!(engine.screenshot()?.pixel(110, 44), Some(Color::BLACK));
    Ok(())
}

#[test]
fn hot_reload_looks_by_itself_and_ends_a_recording() -> Result {
    let folder = tempfile::tempdir()?;
    edit(folder.path().join("word.txt"), "old")?;
    let mut engine = empty().asset_folder(folder.path()).hot_reload(true).headless()?;
    engine.world().assets().text("word.txt")?;
    engine.start_recording()?;
    edit(folder.path().join("word.txt"), "new")?;
    engine.advance(3)?;
    assert_eq!(&*engine.world().assets().text("word.txt")?, "new");
    assert_eq!(engine.stop_recording().map(|replay| replay.frames()), Some(0));
    Ok(())
}

#[test]
fn data_loads_as_editors_save_it() -> Result {
    let (folder, engine) = stocked()?;
    let text = "\u{feff}[\"pão\",\r\n \"b\"]\r\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let forms = [text[3..].into(), text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for (number, form) in forms.iter().enumerate() {
        edit(folder.path().join(format!("{number}.json")), form)?;
        assert_eq!(
            *engine.world().assets().json::<Vec<String>>(&format!("{number}.json"))?,
            ["pão", "b"]
        );
    }
    assert_refused(engine.world().assets().json::<Vec<u8>>("0.json"), &["0.json", "line 1"]);
    edit(folder.path().join("latin.txt"), b"p\xe3o")?;
    assert_refused(engine.world().assets().text("latin.txt"), &["latin.txt", "UTF-8"]);
    Ok(())
}

#[test]
fn models_that_name_one_texture_file_share_its_image_and_its_edits() -> Result {
    let (folder, mut engine) = stocked()?;
    let sail = std::fs::read_to_string(folder.path().join("sail.gltf"))?;
    let painted = |uri: &str| {
        let material = r#""materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
            "extensions": {"KHR_materials_unlit": {}}}], "textures": [{"source": 0}]"#;
        sail.replace(r#"{"POSITION": 0}"#, r#"{"POSITION": 0}, "material": 0"#).replace(
            r#""nodes": [{"#,
            &format!(r#"{material}, "images": [{{"uri": "{uri}"}}], "nodes": [{{"#),
        )
    };
    for (x, uri) in [(-3.0, "wall.png"), (0.0, "./wall.png"), (3.0, "w%61ll.png")] {
        let path = format!("{x}.gltf");
        edit(folder.path().join(&path), painted(uri))?;
        let model = engine.world().assets().model(&path)?;
        engine.world_mut().spawn((ModelInstance::new(&model), pos(x, 0.0, 0.0)))?;
    }
    let assert_all = |engine: &mut Engine, color| -> Result {
        let picture = engine.screenshot()?;
        for x in [-3.0, 0.0, 3.0] {
            let at = engine.world().view().world_to_logical(vec3(x + 0.3, 0.3, 0.0)).position;
            assert_eq!(picture.pixel(at.x as u32, at.y as u32), Some(color));
        }
        Ok(())
    };
    assert_all(&mut engine, Color::RED)?;
    engine.world().assets().image("wall.png")?.replace(&Image::filled(2, 2, Color::LIME)?);
    assert_all(&mut engine, Color::LIME)?;
    edit(folder.path().join("wall.png"), png(Color::BLUE)?)?;
    engine.reload_assets()?;
    assert_all(&mut engine, Color::BLUE)
}

#[test]
fn json_may_have_comments_trailing_commas_and_whole_floats() -> Result {
    let (folder, engine) = stocked()?;
    edit(folder.path().join("waves.json"), "// Sizes\n[12.0, /* then */ 3,]")?;
    assert_eq!(*engine.world().assets().json::<Vec<u32>>("waves.json")?, [12, 3]);
    Ok(())
}

#[test]
fn a_missing_file_keeps_the_errors_behind_it() -> Result {
    let (_folder, engine) = stocked()?;
    let error = engine.world().assets().text("gone.txt").err().context("an error")?;
    assert!(error.is::<playhouse::render::RenderError>(), "{error}");
    let cause = error.downcast_ref::<std::io::Error>();
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
    Ok(())
}
