//! Asset names in the wrong letter case.

use std::io;

use playhouse::files::{FileSource, Folder, MemoryFiles};
use playhouse::prelude::*;

use crate::probe::*;

/// A folder that opens a file by its name in any letter case, as Windows and macOS do.
struct CaseBlind(Folder);

impl FileSource for CaseBlind {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.read(&self.0.true_spelling(path).unwrap_or(path.to_owned()))
    }

    fn true_spelling(&self, path: &str) -> Option<String> {
        self.0.true_spelling(path)
    }
}

const MISTAKE: &str = "\"notes/école.TXT\" is spelt \"Notes/École.txt\"";

fn folder() -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    std::fs::create_dir(folder.path().join("Notes"))?;
    std::fs::write(folder.path().join("Notes/École.txt"), "Hello")?;
    Ok(folder)
}

#[test]
fn the_wrong_case_is_reported_with_the_right_one() -> Result {
    let folder = folder()?;
    let memory = MemoryFiles::new().with("Notes/École.txt", "Hello");
    for game in [game().asset_folder(folder.path()), game().asset_source(memory)] {
        let engine = game.headless()?;
        let assets = engine.world().assets();
        assert_eq!(&*assets.text("Notes/École.txt")?, "Hello");
        assert!(!assets.text("Notes/other.txt").unwrap_err().to_string().contains("spelt"));
        assert_warns(&engine, &[]);
        // Which of the two it is depends on the file system that the test runs on.
        match assets.text("notes/école.TXT") {
            Ok(_) => assert_warns(&engine, &[MISTAKE]),
            refused => assert_says(refused, MISTAKE),
        }
    }
    Ok(())
}

#[test]
fn where_the_wrong_case_works_it_is_warned_of() -> Result {
    let folder = folder()?;
    let engine = game().asset_source(CaseBlind(Folder::new(folder.path()))).headless()?;
    assert_eq!(&*engine.world().assets().text("notes/école.TXT")?, "Hello");
    assert_warns(&engine, &[MISTAKE]);
    Ok(())
}
