//! Playing in a window, or on a page.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod events;
mod keys;
mod pace;

#[cfg(target_family = "wasm")]
pub(crate) use browser::run;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::run;
use playhouse_components::Error;

use crate::EngineError;

fn no_display(cause: impl ToString) -> Error {
    let cause = cause.to_string();
    // The window system's errors begin with the place in its source that raised them.
    let reason = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    EngineError::no_display(reason.map_or(&*cause, |parts| parts.1)).into()
}
