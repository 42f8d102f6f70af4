//! Assets in a folder.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::source::{FileSource, normalize_path, read_limited, respelt};

/// A folder of assets. No path or symbolic link leads out of it, and files may be up to 2 GiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(PathBuf);

impl Folder {
    /// The files under `folder`, which need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Like [`new`](Self::new), but if the working directory has no such folder and the program
    /// has one beside it, or in the `Resources` of its macOS bundle, that is used.
    ///
    /// So is the `assets` beside the program for a missing folder whose path goes through one of that
    /// name, as a path made from `CARGO_MANIFEST_DIR` does on any machine but its author's.
    pub fn find(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let shipped = || {
            // The program may have been started through a link.
            let program = std::env::current_exe().ok()?.canonicalize().ok()?;
            let home = program.parent()?;
            let bundled =
                home.ends_with("Contents/MacOS").then(|| home.with_file_name("Resources"));
            let places = [Some(home.to_owned()), bundled].into_iter().flatten();
            let within = [Some(folder.clone()), Self::shipped_path(&folder).map(PathBuf::from)];
            let within = || within.iter().flatten();
            places.flat_map(|place| within().map(move |it| place.join(it))).find(|it| it.is_dir())
        };
        let is_here = Path::new(".").join(&folder).is_dir();
        Self(if is_here { None } else { shipped() }.unwrap_or(folder))
    }

    /// The path from its last `assets` on, which is where a shipped game has the folder.
    #[doc(hidden)]
    pub fn shipped_path(folder: &Path) -> Option<String> {
        let names: Vec<_> = folder.to_str()?.split(['/', '\\']).collect();
        normalize_path(&names[names.iter().rposition(|name| *name == "assets")?..].join("/")).ok()
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether `path` is there and surely spelt rightly, found without listing any folder.
    fn has_exactly(&self, path: &str) -> bool {
        let Ok(file) = self.0.join(path).canonicalize() else { return false };
        if cfg!(any(windows, target_os = "macos")) {
            // There a canonical path has the true case.
            return file.ends_with(path);
        }
        [path.to_uppercase(), path.to_lowercase()]
            .iter()
            .all(|other| other == path || !self.0.join(other).exists())
    }
}

impl FileSource for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let folder = Path::new(".").join(&self.0).canonicalize()?;
        let file = folder.join(normalize_path(path)?).canonicalize()?;
        if !file.starts_with(folder) {
            return Err(io::Error::other("it is a link out of the asset folder; copy the file in"));
        }
        // A pipe or a device may never end.
        let about = file.metadata()?;
        if !about.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_limited(File::open(file)?, about.len())
    }

    fn version(&self, path: &str) -> Option<u64> {
        let about = self.0.join(normalize_path(path).ok()?).metadata().ok()?;
        let mut hasher = DefaultHasher::new();
        (about.modified().ok()?, about.len()).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn true_spelling(&self, path: &str) -> Option<String> {
        let path = normalize_path(path).ok().filter(|path| !self.has_exactly(path))?;
        let (mut place, mut names) = (Path::new(".").join(&self.0), Vec::new());
        for name in path.split('/') {
            let entries = place.read_dir().ok()?.flatten();
            let listed: Vec<_> =
                entries.filter_map(|it| it.file_name().into_string().ok()).collect();
            let name = respelt(listed.iter().map(String::as_str), name).unwrap_or(name.to_owned());
            place.push(&name);
            names.push(name);
        }
        Some(names.join("/")).filter(|spelling| *spelling != path && place.exists())
    }
}
