//! Copying to the system's clipboard, and pasting from it as recorded input.

use playhouse_components::Result;
use playhouse_kernel::{CueReader, Kernel, Setup};

use super::events::Devices;
use crate::{Button, GameExt, InputEvent, Key};

/// A cue: text for the clipboard.
#[derive(Debug, PartialEq)]
pub(super) struct Copied(pub String);

/// A service of the kernel. A headless engine has a clipboard of its own.
#[derive(Default)]
pub(crate) struct Clipboard {
    /// It is kept open, since on Linux what was copied goes when it closes.
    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    system: Option<arboard::Clipboard>,
    #[cfg(feature = "window")]
    is_shared: bool,
    own: String,
    copies: CueReader<Copied>,
    /// It follows the modifier keys as they are sent, ahead of any frame.
    keys: Devices,
    pasted: String,
}

impl Clipboard {
    pub(super) fn install(setup: &mut Setup<'_>) {
        setup.add_service(Self {
            #[cfg(feature = "window")]
            is_shared: !setup.is_headless(),
            ..Self::default()
        });
        setup.on_input(|kernel, event| {
            let is_typing = kernel.world().input().text_input().is_some();
            if let Ok(clipboard) = kernel.service_mut::<Self>()
                && clipboard.hear(event)
                && is_typing
            {
                let text = clipboard.text();
                clipboard.pasted.push_str(&text);
            }
        });
        setup.between_frames(Self::exchange);
    }

    /// Whether an event asks to paste.
    fn hear(&mut self, event: &InputEvent) -> bool {
        // A page is told of a paste, and may not ask for the clipboard at other times.
        #[cfg(all(feature = "window", target_family = "wasm"))]
        if self.is_shared {
            return false;
        }
        self.keys.follow_modifiers(event);
        *event == InputEvent::Press(Button::Key(Key::V)) && self.keys.commands()
    }

    fn exchange(kernel: &mut Kernel) -> Result {
        let pasted = kernel.with_service(|kernel, clipboard: &mut Self| {
            let copied = clipboard.copies.read(kernel.cues()).last().map(|cue| cue.value.0.clone());
            if let Some(text) = copied.filter(|_| !kernel.was_replayed()) {
                clipboard.set_text(text);
            }
            #[cfg(all(feature = "window", target_family = "wasm"))]
            if clipboard.is_shared
                && let Some(text) = crate::browser::clipboard::take_pasted()
                && kernel.world().input().text_input().is_some()
            {
                clipboard.pasted = text;
            }
            Ok(std::mem::take(&mut clipboard.pasted))
        })?;
        if !pasted.is_empty() {
            kernel.send(InputEvent::Text(pasted));
        }
        Ok(())
    }

    pub fn text(&mut self) -> String {
        #[cfg(all(feature = "window", not(target_family = "wasm")))]
        if let Some(system) = self.system() {
            return system.get_text().unwrap_or_default();
        }
        self.own.clone()
    }

    pub fn set_text(&mut self, text: String) {
        #[cfg(all(feature = "window", not(target_family = "wasm")))]
        if let Some(Err(error)) = self.system().map(|system| system.set_text(&text)) {
            log::warn!("cannot copy to the clipboard: {error}");
        }
        #[cfg(all(feature = "window", target_family = "wasm"))]
        if self.is_shared {
            crate::browser::clipboard::copy(&text);
        }
        self.own = text;
    }

    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    fn system(&mut self) -> Option<&mut arboard::Clipboard> {
        if std::mem::take(&mut self.is_shared) {
            let warn = |error: &_| log::warn!("copy and paste work only within the game: {error}");
            self.system = arboard::Clipboard::new().inspect_err(warn).ok();
        }
        self.system.as_mut()
    }
}
