//! Gamepads, local players and touch: `use playhouse::{input::*, prelude::*};`.
//!
//! ```
//! use playhouse::{input::*, prelude::*};
//!
//! let bindings = Bindings::new().action("jump", [Key::Space]).pad("jump", [PadButton::South]);
//! let mut engine = Engine::builder().bindings(bindings).level("yard", |_| Ok(())).headless()?;
//! engine.pad(0).plug_in(PadKind::PlayStation).press(PadButton::South);
//! engine.advance(1)?;
//! assert!(engine.world().input().down("jump"));
//! assert_eq!(engine.world().input().button_name("jump"), Some("Cross"));
//! # Ok::<(), Error>(())
//! ```

mod devices;
mod ext;
mod filter;
mod hub;
pub(crate) mod plugin;
mod rumble;
mod test_pad;
mod touch;

pub use ext::InputExt;
pub(crate) use hub::Hub;
pub use playhouse_kernel::{
    Device, Finger, InputDeviceKind, PadButton, PadEvent, PadId, PadKind, PlayerEvent, PlayerId,
    PlayerInput, PointerKind, Stick,
};
pub(crate) use plugin::InputPlugin;
pub use rumble::{Rumble, Rumbled};
pub use test_pad::TestPad;
pub use touch::TouchLayout;

/// Whether this frame's Escape has closed something, and so must not open the pause menu as well.
#[cfg(feature = "ui")]
#[derive(Default)]
pub(crate) struct WentBack(pub bool);
