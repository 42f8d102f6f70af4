use std::collections::BTreeMap;

use playhouse_kernel::files::{MemoryFiles, Store, decode_json};
use playhouse_kernel::prelude::*;
use serde::{Deserialize, Serialize};

use crate::probe::*;

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Recipe {
    eggs: u32,
}

impl AssetType for Recipe {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        files.json(path)
    }
}

/// A file that names a recipe.
#[derive(Clone)]
struct Menu(Handle<Recipe>);

impl AssetType for Menu {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        files.shared(&files.text(path)?, Handle::load).map(Self)
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Cook(Handle<Recipe>);

fn pantry() -> MemoryFiles {
    MemoryFiles::new().with("cake.recipe", r#"{"eggs": 3}"#).with("menu", "cake.recipe")
}

fn kitchen(files: &MemoryFiles) -> Result<Kernel> {
    let game = with_plugin(|setup| {
        setup.world_mut().register::<Cook>()?;
        setup.add_asset_type::<Recipe>(&["recipe"])
    });
    game.asset_source(files.clone()).headless()
}

#[test]
fn a_handle_follows_its_file_for_all_who_hold_it_and_outlasts_a_broken_edit() -> Result {
    let files = pantry();
    let mut game = kitchen(&files)?;
    let assets = game.world().asset_registry().clone();
    let (own, menu) = (assets.handle::<Recipe>("./cake.recipe")?, assets.load::<Menu>("menu")?);
    files.insert("cake.recipe", "{\n  \"eggs\": \"many\" }");
    game.reload_assets()?;
    assert_eq!(own.get().eggs, 3);
    assert_refused(Err::<(), _>(assets.errors().join("")), &["cake.recipe", "line 2"]);

    files.insert("cake.recipe", r#"{"eggs": 5}"#);
    game.reload_assets()?;
    assert_eq!((own.get().eggs, menu.0.get().eggs, assets.errors().len()), (5, 5, 0));
    Ok(())
}

#[test]
fn a_handle_is_saved_as_its_path() -> Result {
    let mut game = kitchen(&pantry())?;
    let cake = game.world().asset_registry().handle("cake.recipe")?;
    game.world_mut().spawn(Cook(cake))?;
    let save = game.save_to_bytes()?;

    let mut later = kitchen(&pantry().with("cake.recipe", r#"{"eggs": 9}"#))?;
    later.load_from_bytes(&save)?;
    assert_eq!(later.world().single::<Cook>()?.1.0.get().eggs, 9);
    assert_refused(kitchen(&MemoryFiles::new())?.load_from_bytes(&save), &["cake.recipe"]);
    assert_refused(serde_json::from_str::<Cook>("\"cake.recipe\""), &["resolving"]);
    Ok(())
}

#[test]
fn a_save_whose_asset_is_gone_is_refused_when_it_is_made() -> Result {
    let files = pantry();
    let mut game = kitchen(&files)?;
    let cake = game.world().asset_registry().handle("cake.recipe")?;
    game.world_mut().spawn((Cook(cake), "chef"))?;
    game.world().asset_registry().unload("cake.recipe");
    files.remove("cake.recipe".as_ref())?;
    assert_refused(game.save_to_bytes(), &["chef", "cake.recipe"]);
    Ok(())
}

#[test]
fn a_load_that_was_under_way_goes_on_as_its_registered_type() -> Result {
    let files = pantry().with("bad.recipe", "{}");
    let game = kitchen(&files)?;
    let assets = game.world().asset_registry();
    ["cake.recipe", "bad.recipe"].iter().try_for_each(|path| assets.preload::<Recipe>(path))?;
    let mut later = kitchen(&files)?;
    later.load_from_bytes(&game.save_to_bytes()?)?;
    later.advance(1)?;
    let progress = later.world().asset_registry().progress();
    assert_eq!((progress.loaded, progress.failed, progress.total), (1, 1, 2));

    let clash = with_plugin(|setup| {
        setup.add_asset_type::<Recipe>(&["json"])?;
        setup.add_asset_type::<Menu>(&[".JSON"])
    });
    assert_refused(clash.headless(), &["extension \"json\""]);
    Ok(())
}

#[test]
fn json_is_read_as_people_write_it() -> Result {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Prize {
        Gold(i32),
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Table {
        prizes: BTreeMap<u8, Prize>,
        place: [f32; 2],
        url: String,
    }
    let text = "// Prizes — all of them\r\n{ \"prizes\": { \"1\": { \"Gold\": -12.0, }, \"2\": \
        { \"Gold\": 1e3 } }, /* x, y */ \"place\": [0.1, 2.0,], \"url\": \"a//b,]\", }";
    let expected = Table {
        prizes: [(1, Prize::Gold(-12)), (2, Prize::Gold(1000))].into(),
        place: [0.1, 2.0],
        url: "a//b,]".into(),
    };
    let marked = format!("\u{feff}{text}");
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.into(), marked.into_bytes(), little, big] {
        assert_eq!(decode_json::<Table>(&bytes)?, expected);
    }
    assert!(decode_json::<serde_json::Value>(b"12.0")?.is_f64());

    assert_refused(decode_json::<Recipe>(b"// Cake\n{\n\"eggs\": 1.5,}"), &["1.5", "line 3"]);
    for bad in ["[1 2]", "['a']", "{eggs: 1}", "[0x10]", "", "[1] 2", &"[".repeat(100_000)] {
        assert!(decode_json::<serde_json::Value>(bad.as_bytes()).is_err(), "{bad:.20}");
    }
    assert_refused(decode_json::<String>(b"\"caf\xe9\""), &["save it as UTF-8"]);
    Ok(())
}
