use std::fs::{self, File};
use std::io::{ErrorKind, read_to_string};
use std::path::{Path, PathBuf};

use playhouse_kernel::files::{Disk, FileSource, Folder, MemoryFiles, Store};
use playhouse_kernel::prelude::*;

use crate::probe::*;

#[test]
fn every_store_writes_reads_lists_and_removes_alike() -> Result {
    let folder = tempfile::tempdir()?;
    let stores: [&dyn Store; 2] = [&MemoryFiles::new(), &Disk::at(folder.path().join("new"))];
    for store in stores {
        let (slots, one, two) = (Path::new("slots"), Path::new("slots/1"), Path::new("slots/2"));
        assert!(store.list(slots)?.is_empty());
        for (path, text) in [(two, "old"), (one, "1"), (two, "2"), (Path::new("slots/in/3"), "3")] {
            store.write(path, text.as_bytes())?;
        }
        assert_eq!(store.list(slots)?, [one, two]);
        assert_eq!(read_to_string(store.open(two)?)?, "2");
        store.remove(two)?;
        assert_eq!(store.open(two).err().map(|it| it.kind()), Some(ErrorKind::NotFound));
        assert_eq!(store.remove(two).err().map(|it| it.kind()), Some(ErrorKind::NotFound));
    }
    Ok(())
}

#[test]
fn a_save_clears_the_drafts_of_killed_saves_and_nothing_else() -> Result {
    let folder = tempfile::tempdir()?;
    let left = [".41-0.playhouse-draft", ".slot.41-7.tmp"];
    let kept = [".42-0.playhouse-draft", ".notes.41-7.tmp", ".slot.backup.tmp"];
    left.iter().chain(&kept).try_for_each(|name| fs::write(folder.path().join(name), "half"))?;
    let being_written = File::open(folder.path().join(kept[0]))?;
    being_written.lock()?;

    empty().headless()?.save(folder.path().join("slot"))?;
    let names = fs::read_dir(folder.path())?.map(|entry| Ok(entry?.file_name().into()));
    let mut names = names.collect::<Result<Vec<PathBuf>>>()?;
    names.sort();
    assert_eq!(names, [kept[0], kept[1], kept[2], "slot"].map(PathBuf::from));
    Ok(())
}

#[test]
fn saves_at_the_same_time_do_not_clear_each_others_drafts() -> Result {
    let folder = tempfile::tempdir()?;
    let disk = &Disk::at(folder.path());
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "a"] {
            scope.spawn(move || (0..15).for_each(|_| disk.write(name.as_ref(), b"x").unwrap()));
        }
    });
    assert_eq!(fs::read_dir(folder.path())?.count(), 3);
    Ok(())
}

#[test]
fn nothing_outside_a_folder_is_read() -> Result {
    let outer = tempfile::tempdir()?;
    let inner = outer.path().join("assets");
    fs::create_dir_all(inner.join("maps"))?;
    fs::write(outer.path().join("private"), "no")?;
    fs::write(inner.join("maps/one"), "yes")?;
    let folder = Folder::new(&inner);
    assert_eq!(folder.read("maps\\.\\one")?, b"yes");
    for path in ["../private", "/private", "C:private", "", "maps"] {
        assert!(folder.read(path).is_err(), "{path}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path().join("private"), inner.join("link"))?;
        assert_refused(folder.read("link"), &["link out of"]);
    }

    let before = folder.version("maps/one");
    fs::write(inner.join("maps/one"), "longer")?;
    assert!(before.is_some() && before != folder.version("maps/one"));
    assert_eq!(folder.version("maps/two"), None);
    Ok(())
}

#[test]
#[cfg(feature = "archive")]
fn an_archive_gives_its_files_and_no_damage_to_it_gives_wrong_ones() -> Result {
    use playhouse_kernel::files::Archive;
    use std::io::Write;

    let (text, mut bytes) = ("All work and no play. ".repeat(40), Vec::new());
    let mut zip = rawzip::ZipArchiveWriter::new(&mut bytes);
    let packed =
        zip.new_file("notes/packed").compression_method(rawzip::CompressionMethod::DEFLATE);
    let (mut entry, config) = packed.start()?;
    let mut content =
        config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
    content.write_all(text.as_bytes())?;
    let (encoder, descriptor) = content.finish()?;
    encoder.finish()?;
    entry.finish(descriptor)?;
    let (mut entry, config) = zip.new_file("plain").start()?;
    let mut content = config.wrap(&mut entry);
    content.write_all(text.as_bytes())?;
    let (_, descriptor) = content.finish()?;
    entry.finish(descriptor)?;
    zip.finish()?;

    let game = empty().asset_source(Archive::from_bytes(&*bytes)?).headless()?;
    let assets = game.world().asset_registry();
    assert_eq!([assets.read("notes\\packed")?, assets.read("plain")?], [text.as_bytes(); 2]);
    assert_eq!(assets.read("missing").err().map(|it| it.kind()), Some(ErrorKind::NotFound));
    assert_refused(Archive::from_bytes(&bytes[..99]), &["not a sound zip file"]);

    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x55;
        let Ok(archive) = Archive::from_bytes(damaged) else { continue };
        for read in ["notes/packed", "plain"].iter().flat_map(|path| archive.read(path)) {
            assert_eq!(read, text.as_bytes(), "damaged at {at}");
        }
    }
    Ok(())
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_scanner_that_holds_the_old_one() -> Result {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = tempfile::tempdir()?;
    let (disk, name) = (Disk::at(folder.path()), Path::new("game.save"));
    let hold = || File::options().read(true).share_mode(0).open(folder.path().join(name));
    disk.write(name, b"old")?;

    let held = hold()?;
    assert!(disk.write(name, b"refused").is_err());
    drop(held);
    assert_eq!(read_to_string(disk.open(name)?)?, "old");

    let held = hold()?;
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(held);
    });
    disk.write(name, b"new")?;
    assert_eq!(read_to_string(disk.open(name)?)?, "new");
    assert_eq!(fs::read_dir(folder.path())?.count(), 1);
    Ok(())
}
