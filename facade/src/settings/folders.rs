//! Where the player's files are.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playhouse_components::Result;
use playhouse_kernel::files::{MemoryFiles, Store};

/// The builder's say on where the settings and the save slots go.
#[derive(Default)]
pub(crate) enum PlayerFiles {
    /// The player's folders, but memory when headless.
    #[default]
    Usual,
    /// The player's folders, even when headless.
    #[cfg(feature = "player-folders")]
    Folders,
    Store(Arc<dyn Store>),
}

/// A store, and the folder to name in messages.
#[derive(Clone)]
pub(super) struct Place {
    pub store: Arc<dyn Store>,
    folder: PathBuf,
}

impl Place {
    pub fn describe(&self, file: impl AsRef<Path>) -> String {
        self.folder.join(file).display().to_string()
    }
}

pub(super) struct Places {
    pub config: Place,
    pub data: Place,
    /// Why the files will be lost when the game ends, if the player would not expect that.
    pub forgetful: Option<String>,
}

impl Places {
    fn within(store: Arc<dyn Store>, forgetful: Option<String>) -> Self {
        let place = Place { store, folder: PathBuf::new() };
        Self { config: place.clone(), data: place, forgetful }
    }
}

impl PlayerFiles {
    /// Chooses the places. No folder is made until something is written there.
    pub(super) fn places(self, headless: bool, app_id: Option<&str>) -> Places {
        let memory = || Arc::new(MemoryFiles::new());
        match self {
            Self::Store(store) => Places::within(store, None),
            Self::Usual if headless => Places::within(memory(), None),
            _ => folders(app_id)
                .unwrap_or_else(|why| Places::within(memory(), Some(why.to_string()))),
        }
    }
}

#[cfg(all(feature = "player-folders", target_family = "wasm"))]
fn folders(app_id: Option<&str>) -> Result<Places> {
    let store = playhouse_kernel::files::Disk::at(app_id.unwrap_or_default());
    Ok(Places::within(Arc::new(store), crate::browser::files::forgetful()))
}

#[cfg(all(feature = "player-folders", not(target_family = "wasm")))]
fn folders(app_id: Option<&str>) -> Result<Places> {
    use playhouse_components::Context;

    let name = match app_id {
        Some(app_id) => PathBuf::from(app_id),
        None => std::env::current_exe()?.file_stem().context("the program has no name")?.into(),
    };
    let base = directories::BaseDirs::new().context("the player has no home folder")?;
    let place = |base: &Path| {
        let folder = base.join(&name);
        Place { store: Arc::new(playhouse_kernel::files::Disk::at(&folder)), folder }
    };
    Ok(Places { config: place(base.config_dir()), data: place(base.data_dir()), forgetful: None })
}

#[cfg(not(feature = "player-folders"))]
fn folders(_: Option<&str>) -> Result<Places> {
    Err("the game was built without the `player-folders` feature".into())
}

impl fmt::Debug for PlayerFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlayerFiles").finish_non_exhaustive()
    }
}
