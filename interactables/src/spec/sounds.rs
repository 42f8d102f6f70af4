//! The sounds of a member. The simulation says when and where; playing them is the host's job.

use crate::format::{POSITIVE, Rule, record};

record! {
    /// A sound, by name or path, for each moment of a part, device, switch, burner, fixture or
    /// keypad.
    SoundsSpec
    defaulted {
        /// A factor on the loudness of each. Default 1.
        volume: f32 = 1.0 => Rule::Within(0.0, 16.0),
    }
    optional {
        /// A part starts to open.
        open: String,
        /// A part starts to close.
        close: String,
        /// A part arrives open.
        opened: String,
        /// A part arrives shut.
        closed: String,
        /// A part's lock or condition refuses an actor.
        locked: String,
        /// A part is unlocked.
        unlock: String,
        /// A device starts to run, a burner to burn or a fixture to flow; a switch is turned on.
        on: String,
        /// It stops; a switch is turned off.
        off: String,
        /// Repeats while a part moves, a device runs, a burner burns or a fixture flows.
        looping as "loop": String,
        /// A key of a keypad is pressed.
        press: String,
        /// A keypad gets the right code.
        accept: String,
        /// A keypad gets a wrong one.
        reject: String,
        /// Metres at which they have faded out. Default the host's own.
        range: f32 => POSITIVE,
    }
}

impl SoundsSpec {
    /// Each sound that is given, after the JSON name of its moment.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let moments = [
            ("open", &self.open),
            ("close", &self.close),
            ("opened", &self.opened),
            ("closed", &self.closed),
            ("locked", &self.locked),
            ("unlock", &self.unlock),
            ("on", &self.on),
            ("off", &self.off),
            ("loop", &self.looping),
            ("press", &self.press),
            ("accept", &self.accept),
            ("reject", &self.reject),
        ];
        moments.into_iter().filter_map(|(moment, sound)| Some((moment, sound.as_deref()?)))
    }
}
