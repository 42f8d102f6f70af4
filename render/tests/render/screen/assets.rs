use playhouse_render::{AssetRoot, Color, Image};

use super::{Result, here, message};

#[test]
fn a_path_that_could_leave_the_root_is_refused() {
    let root = AssetRoot::new(here("fixtures"));
    for (path, cause) in [
        ("", "is empty"),
        ("./", "is empty"),
        ("/rgb.png", "starts with a slash"),
        ("\\\\share\\rgb.png", "starts with a slash"),
        ("../fixtures/rgb.png", "`..`"),
        ("a\\..\\rgb.png", "`..`"),
        ("file:rgb.png", "URI scheme"),
        ("./C:/rgb.png", "drive"),
        ("rgb.png\0", "control character"),
    ] {
        assert!(message(root.image(path)).contains(cause), "{path}");
        assert!(root.bytes(path).is_err() && root.resolve(path).is_err(), "{path}");
    }
}

#[test]
fn a_loaded_image_knows_the_one_spelling_of_its_path() -> Result {
    let root = AssetRoot::new(here(""));
    assert_eq!(root.image(".//fixtures\\rgb.png")?.asset_path(), Some("fixtures/rgb.png"));
    assert_eq!(AssetRoot::normalize("a..b/..c.png")?, "a..b/..c.png");
    assert!(message(root.image("fixtures/none.png")).contains("fixtures/none.png"));
    assert!(message(root.image("fixtures/make.py")).contains("bad image fixtures/make.py"));
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_root_is_followed_only_on_request() -> Result {
    use std::os::unix::fs::symlink;
    let dir = tempfile::tempdir()?;
    let file = |name: &str| dir.path().join(name);
    let image = Image::filled(1, 1, Color::RED)?;
    image.save_png(file("outside.png"))?;
    image.save_png(file("real/inside.png"))?;
    symlink(file("real"), file("assets"))?;
    symlink("inside.png", file("real/near.png"))?;
    symlink("../outside.png", file("real/far.png"))?;
    let root = AssetRoot::new(file("assets"));
    assert_eq!(root.image("near.png")?, image);
    assert!(message(root.image("far.png")).contains("follow_links"));
    assert_eq!(root.follow_links().image("far.png")?, image);
    Ok(())
}
