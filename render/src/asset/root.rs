//! Reading files by paths that cannot leave a folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::AssetSource;
use crate::{Image, RenderError, Shader};

const LARGEST_FILE: u64 = 2 << 30;

/// A folder of assets, read by relative paths that cannot leave it.
///
/// What it loads remembers its path, and is saved as that path. It keeps no cache: each call reads
/// the file again. Files may be up to 2 GiB.
///
/// ```
/// use playhouse_render::AssetRoot;
///
/// let assets = AssetRoot::new("assets");
/// assert!(assets.resolve("images/coin.png")?.ends_with("assets/images/coin.png"));
/// assert!(assets.image("../secret.png").is_err());
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetRoot {
    dir: PathBuf,
    follow_links: bool,
}

impl AssetRoot {
    /// The assets under `dir`, which need not exist yet.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), follow_links: false }
    }

    /// Also reads symbolic links that lead out of the folder, which are refused by default.
    #[must_use]
    pub fn follow_links(mut self) -> Self {
        self.follow_links = true;
        self
    }

    /// The folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The one spelling of an asset path: `/` between names, and no `.` or empty segments.
    ///
    /// # Errors
    /// If the path is empty, starts with a slash, or has a `..` segment, a URI scheme or a drive.
    pub fn normalize(path: &str) -> Result<String, RenderError> {
        normalize_path(path)
    }

    /// The file that `path` names, without touching the disk.
    ///
    /// # Errors
    /// As [`normalize`](Self::normalize).
    pub fn resolve(&self, path: &str) -> Result<PathBuf, RenderError> {
        Ok(self.dir.join(normalize_path(path)?))
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If the path is refused or the file cannot be read.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        let file = self.resolve(path)?;
        if !self.follow_links {
            let unreadable = |cause| RenderError::Read { path: file.clone(), cause };
            let target = file.canonicalize().map_err(unreadable)?;
            let root = Path::new(".").join(&self.dir).canonicalize().map_err(unreadable)?;
            if !target.starts_with(root) {
                let cause = "is a link out of the asset root, which needs AssetRoot::follow_links";
                return Err(RenderError::AssetPath { path: path.into(), cause });
            }
        }
        read_file(&file)
    }

    /// Loads a PNG or JPEG file.
    ///
    /// # Errors
    /// If the path is refused, or as [`Image::load`].
    pub fn image(&self, path: &str) -> Result<Image, RenderError> {
        AssetSource::image(self, path)
    }

    /// Compiles a WGSL file.
    ///
    /// # Errors
    /// If the path is refused, or as [`Shader::load`].
    pub fn shader(&self, path: &str) -> Result<Shader, RenderError> {
        AssetSource::shader(self, path)
    }
}

impl AssetSource for AssetRoot {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        AssetRoot::bytes(self, path)
    }
}

pub(crate) fn normalize_path(path: &str) -> Result<String, RenderError> {
    let names: Vec<&str> = path.split(['/', '\\']).filter(|n| !matches!(*n, "" | ".")).collect();
    let cause = if path.starts_with(['/', '\\']) {
        "starts with a slash"
    } else if names.is_empty() {
        "is empty"
    } else if names[0].contains(':') {
        "has a URI scheme or a drive"
    } else if names.contains(&"..") {
        "has a `..` segment"
    } else if path.contains(char::is_control) {
        "has a control character"
    } else {
        return Ok(names.join("/"));
    };
    Err(RenderError::AssetPath { path: path.into(), cause })
}

/// Reads a whole file, refusing pipes and devices, which may never end.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, RenderError> {
    let read = || {
        let about = fs::metadata(path)?;
        if !about.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if about.len() > LARGEST_FILE {
            return Err(io::Error::other("it is larger than the limit of 2 GiB"));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(about.len() as usize)?;
        File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|cause| RenderError::Read { path: path.into(), cause })
}
