use std::process::Command;

use playhouse_render::{Color, Image, ImageTolerance};

use super::{Result, at, message};

const UPDATE: &str = "PLAYHOUSE_UPDATE_GOLDEN";
const CHILD_DIR: &str = "GOLDEN_HELPER_TEST_DIR";

fn grey_with_spots(spots: u32) -> Image {
    let color = |x, y| if y == 0 && x < spots { Color::WHITE } else { Color::GRAY };
    Image::from_fn(10, 10, color).unwrap()
}

#[test]
fn a_tolerance_allows_small_differences_and_a_share_of_large_ones() -> Result {
    let comparison = grey_with_spots(3).compare(&grey_with_spots(0), ImageTolerance::default());
    assert_eq!(comparison.to_string(), "3 of 100 pixels differ, by up to 127 of 255");
    assert!(!comparison.matches && (comparison.mean_difference - 3.81).abs() < 1e-4);
    assert!(at(&comparison.diff, 2, 0).g == 0.0 && at(&comparison.diff, 3, 0).g > 0.7);
    let within = |tolerance| grey_with_spots(3).compare(&grey_with_spots(0), tolerance).matches;
    let exact = ImageTolerance::EXACT;
    assert!(within(exact.outliers(0.03)) && !within(exact.outliers(0.029)));
    assert!(within(exact.channel(127)) && !within(exact.channel(126)));
    assert!(!within(exact.outliers(f32::NAN)));

    let hidden = Image::filled(10, 10, Color::RED.with_alpha(0.0))?;
    assert!(hidden.compare(&Image::filled(10, 10, Color::TRANSPARENT)?, exact).matches);
    let resized = hidden.compare(&hidden.resized(10, 9)?, exact.outliers(1.0));
    assert_eq!((resized.matches, &*resized.to_string()), (false, "the picture is 10x10, not 10x9"));
    Ok(())
}

/// The variable is set on child processes, which run this same test, so no other test sees it.
#[test]
fn a_golden_file_is_written_only_on_request_and_a_mismatch_leaves_evidence() -> Result {
    if let Some(dir) = std::env::var_os(CHILD_DIR) {
        let dir = std::path::Path::new(&dir);
        let outcome = Image::load(dir.join("new.png"))?.assert_matches(dir.join("golden/a.png"));
        let report = if outcome.is_ok() { "ok".into() } else { message(outcome) };
        return Ok(std::fs::write(dir.join("report"), report)?);
    }
    let dir = tempfile::tempdir()?;
    let file = |name: &str| dir.path().join(name);
    let check = |spots, update| -> Result<String> {
        grey_with_spots(spots).save_png(file("new.png"))?;
        let mut child = Command::new(std::env::current_exe()?);
        child.arg("a_golden_file_is_written_only_on_request");
        assert!(child.env(CHILD_DIR, dir.path()).env(UPDATE, update).output()?.status.success());
        Ok(std::fs::read_to_string(file("report"))?)
    };
    let missing = check(0, "0")?;
    assert!(missing.contains("does not exist") && missing.contains(UPDATE), "{missing}");
    assert!(!file("golden/a.png").exists() && file("golden/a.actual.png").exists());
    assert_eq!((check(0, "1")?, check(0, "")?), ("ok".into(), "ok".into()));

    let mismatch = check(2, "")?;
    assert!(mismatch.contains("2 of 100 pixels") && mismatch.contains("a.diff.png"), "{mismatch}");
    assert_eq!(Image::load(file("golden/a.actual.png"))?, grey_with_spots(2));
    assert_eq!(Image::load(file("golden/a.png"))?, grey_with_spots(0));
    assert!(file("golden/a.diff.png").exists());

    assert_eq!(check(2, "1")?, "ok");
    assert_eq!(Image::load(file("golden/a.png"))?, grey_with_spots(2));
    assert_eq!(std::fs::read_dir(file("golden"))?.count(), 1);
    Ok(())
}
