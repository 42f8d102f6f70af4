//! The player's files in a browser. The page has them all in memory, and stores each change.

use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::Disk;
use crate::files::Store;

#[wasm_bindgen(js_namespace = ["playhouse", "files"])]
extern "C" {
    #[wasm_bindgen(catch)]
    fn read(key: &str) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(catch)]
    fn write(key: &str, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    fn remove(key: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(catch)]
    fn keys() -> Result<Vec<String>, JsValue>;
}

fn no_storage(_: JsValue) -> io::Error {
    io::Error::other("this page keeps no files; make it with `cargo playhouse web`")
}

fn missing() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "the browser has no such file")
}

impl Disk {
    /// One spelling for all the ways to write a path.
    fn key(&self, path: &Path) -> String {
        let mut key = PathBuf::new();
        for part in self.locate(path).components() {
            match part {
                Component::Normal(name) => key.push(name),
                Component::ParentDir => _ = key.pop(),
                _ => {}
            }
        }
        key.to_string_lossy().into_owned()
    }
}

impl Store for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(read(&self.key(path)).map_err(no_storage)?.ok_or_else(missing)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
        write(&self.key(path), bytes).map_err(no_storage)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if remove(&self.key(path)).map_err(no_storage)? { Ok(()) } else { Err(missing()) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let (wanted, keys) = (PathBuf::from(self.key(folder)), keys().map_err(no_storage)?);
        let within = keys.iter().map(Path::new).filter(|key| key.parent() == Some(&wanted));
        let mut paths: Vec<_> =
            within.filter_map(|key| Some(folder.join(key.file_name()?))).collect();
        paths.sort();
        Ok(paths)
    }
}
