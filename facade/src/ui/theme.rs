//! The theme as a file that is reloaded when it is edited.

use std::sync::Arc;

use playhouse_components::{Context, Result, World};
use playhouse_kernel::{AssetReader, AssetType, Handle, PluginExt};
use playhouse_render::{Fonts, with_assets};
use playhouse_ui::{Interface, Theme};

use crate::{AssetFiles, GameExt};

/// A theme that is known to be sound, with the content of its font files.
#[derive(Clone)]
pub(super) struct ThemeFile {
    theme: Theme,
    fonts: Vec<Vec<u8>>,
}

impl AssetType for ThemeFile {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        let theme: Theme = with_assets(Arc::new(AssetFiles::new(files)), || files.json(path))?;
        let failed = || format!("cannot load {path}");
        theme.check().with_context(failed)?;
        let mut fonts = Vec::new();
        for name in &theme.font_files {
            let file = files.bytes(name).with_context(failed)?;
            Fonts::new().add(file.clone()).context(name).with_context(failed)?;
            fonts.push(file);
        }
        Ok(Self { theme, fonts })
    }
}

/// The game's theme file, if it has one, and what of it the interface was last given.
#[derive(Default)]
pub(super) struct ThemeSource {
    file: Option<Handle<ThemeFile>>,
    given: Option<Arc<ThemeFile>>,
}

impl ThemeSource {
    pub fn open(world: &World, path: Option<&str>) -> Result<Self> {
        let file = path.map(|path| world.asset_registry().handle(path)).transpose()?;
        Ok(Self { file, given: None })
    }

    /// Gives the interface the theme, if that has changed.
    pub fn follow(&mut self, world: &World, interface: &mut Interface) -> Result {
        let Some(file) = &self.file else { return Ok(()) };
        let latest = file.get();
        if self.given.replace(latest.clone()).is_some_and(|given| Arc::ptr_eq(&given, &latest)) {
            return Ok(());
        }
        for font in &latest.fonts {
            world.fonts().add(font.clone())?;
        }
        interface
            .set_theme(latest.theme.clone())
            .with_context(|| format!("cannot use {}", file.path()))
    }
}
