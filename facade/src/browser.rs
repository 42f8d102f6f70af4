//! What the page does for the game. Its side is the scripts in this crate's `web` folder.

use std::io::{self, ErrorKind};
use std::sync::LazyLock;

use playhouse_kernel::files::{Archive, FileSource};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = playhouse)]
extern "C" {
    /// The zip of the assets, which the page then lets go of.
    #[wasm_bindgen(js_name = takeAssets)]
    fn take_assets() -> Vec<u8>;
    /// The `backend` in the page's address.
    #[wasm_bindgen(js_name = backendAskedFor)]
    pub fn backend_asked_for() -> Option<String>;
    /// Says what to show if `main` now ends in failure.
    #[wasm_bindgen(js_name = noteError)]
    fn note_error(message: &str);
    /// Ends the game, and shows why.
    pub fn fail(message: &str);
    /// Says that the game has quit.
    #[cfg(feature = "window")]
    pub fn end();
}

/// Runs before the page calls `main`.
#[wasm_bindgen(start)]
fn prepare() {
    std::panic::set_hook(Box::new(|panic| fail(&format!("The game {panic}"))));
    _ = playhouse_components::__ON_DEBUG.set(|error| note_error(&error.to_string()));
}

/// A file that came with the page, by its path from the game's folder.
pub fn asset(path: &str) -> io::Result<Vec<u8>> {
    static ASSETS: LazyLock<Result<Archive, String>> = LazyLock::new(|| {
        Archive::from_bytes(take_assets())
            .map_err(|error| format!("assets.zip is damaged: {error}"))
    });
    let assets = ASSETS.as_ref().map_err(|cause| io::Error::other(cause.as_str()))?;
    assets.read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            let fix = "check its letter case, and run `cargo playhouse web` again";
            io::Error::new(error.kind(), format!("the page has no {path}; {fix}"))
        }
        _ => error,
    })
}

pub mod files {
    use super::*;

    #[wasm_bindgen(js_namespace = ["playhouse", "files"])]
    extern "C" {
        /// Why files last only as long as the page, if they do.
        #[cfg(feature = "player-folders")]
        pub fn forgetful() -> Option<String>;
        /// Whether a change has yet to be stored or refused.
        #[wasm_bindgen(js_name = isStoring)]
        pub fn is_storing() -> bool;
        /// The oldest refusal of a change to a file whose path ends so.
        #[wasm_bindgen(js_name = takeRefusal)]
        pub fn take_refusal(ending: &str) -> Option<String>;
    }
}

#[cfg(feature = "audio")]
pub mod sound {
    use super::*;

    #[wasm_bindgen(js_namespace = ["playhouse", "sound"])]
    extern "C" {
        /// Whether the player has done something that lets a page make sound.
        #[wasm_bindgen(js_name = isAllowed)]
        pub fn is_allowed() -> bool;
        /// How many frames are needed now, to last until the next call.
        pub fn wanted() -> u32;
        /// Queues frames of a left and a right sample each.
        pub fn queue(samples: &[f32]);
    }
}

#[cfg(all(feature = "window", feature = "ui"))]
pub mod clipboard {
    use super::*;

    #[wasm_bindgen(js_namespace = ["playhouse", "clipboard"])]
    extern "C" {
        pub fn copy(text: &str);
        #[wasm_bindgen(js_name = takePasted)]
        pub fn take_pasted() -> Option<String>;
    }
}

#[cfg(feature = "window")]
pub mod screen {
    use super::*;

    #[wasm_bindgen(js_namespace = ["playhouse", "screen"])]
    extern "C" {
        /// Puts a canvas on the page, in the place of any other.
        pub fn attach(canvas: &JsValue, title: &str);
        /// Takes the progress bar away, now that this back end has drawn.
        pub fn reveal(backend: &str);
        #[wasm_bindgen(js_name = showPixels)]
        pub fn show_pixels(rgba: &[u8], width: u32, height: u32);
        /// Asks for the pointer, now or at the next click, or lets it go. Says whether it is held.
        #[wasm_bindgen(js_name = holdPointer)]
        pub fn hold_pointer(wanted: bool) -> bool;
        /// Whether the browser has kept a press of Escape to itself, to free the pointer.
        #[wasm_bindgen(js_name = takeEscape)]
        pub fn take_escape() -> bool;
        /// Asks for fullscreen, now or at the next click or key, or leaves it.
        #[wasm_bindgen(js_name = setFullscreen)]
        pub fn set_fullscreen(wanted: bool);
        /// Whether the player has left fullscreen by the browser's own means.
        #[wasm_bindgen(js_name = hasLeftFullscreen)]
        pub fn has_left_fullscreen() -> bool;
    }
}
