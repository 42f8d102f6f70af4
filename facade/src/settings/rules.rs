//! Which settings a game accepts.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use playhouse_components::{Context, Result};
use playhouse_kernel::EngineError;
use playhouse_kernel::files::decode_json;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::values::{Settings, UNFIT, no_option, to_json};

/// The most bytes that the settings may take as JSON, since a replay holds them at each change.
const LARGEST: usize = 64 << 10;

/// The type of each of the game's own options, as a function that reads a value and writes it again.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules(BTreeMap<String, fn(&Value) -> Result<Value>>);

/// A value as a `T`, as leniently as the file is read.
pub(super) fn from_json<T: DeserializeOwned>(value: &Value) -> Result<T> {
    // The first error is the one to give, since it names no line of a text that nobody wrote.
    T::deserialize(value)
        .or_else(|error| decode_json(value.to_string().as_bytes()).map_err(|_| error.into()))
}

impl Rules {
    pub fn add_option<T: Serialize + DeserializeOwned>(&mut self, name: &str) {
        self.0.insert(name.to_owned(), |value| Ok(to_json(&from_json::<T>(value)?)?));
    }

    /// The settings, if every value is in range and every option is known and of its type.
    pub fn check(&self, mut settings: Settings) -> Result<Settings> {
        for side in settings.window_size.into_iter().flatten() {
            within("a side of the window", side, 1..=16_384)?;
        }
        settings.frame_cap.map_or(Ok(()), |cap| within("the frame cap", cap, 10..=1000))?;
        settings.frame_target.map_or(Ok(()), |it| within("the frame target", it, 10..=1000))?;
        within("the render scale", settings.render_scale, 0.25..=2.0)?;
        within("the interface scale", settings.interface_scale, 0.5..=2.0)?;
        within("the rumble", settings.rumble, 0.0..=1.0)?;
        settings.dead_zones.check()?;
        for (bus, volume) in settings.volumes() {
            within("the volume", volume, 0.0..=1.0).with_context(|| format!("the bus {bus:?}"))?;
        }
        plain_name("the app id", settings.app_id.as_deref())?;
        plain_name("the language", settings.language.as_deref())?;
        for (name, value) in &mut settings.options {
            let retype = self.0.get(name).with_context(|| no_option(name, &self.0))?;
            let typed = match value.get(UNFIT) {
                Some(cause) => Err(cause.to_string().into()),
                None => retype(value),
            };
            *value = typed.with_context(|| format!("the option {name:?} cannot be that"))?;
        }
        let size = serde_json::to_vec(&settings)?.len();
        if size > LARGEST {
            let fix = "keep large data in a saved game";
            return Err(format!("the settings would take {size} of {LARGEST} bytes; {fix}").into());
        }
        Ok(settings)
    }
}

fn within<T: PartialOrd + Display>(
    what: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result {
    if range.contains(&value) {
        return Ok(());
    }
    let problem = format_args!("is {value}; use {} to {}", range.start(), range.end());
    Err(EngineError::setting(what, problem).into())
}

/// Checks a name that may also be a folder's.
fn plain_name(what: &'static str, name: Option<&str>) -> Result {
    let is_plain = |name: &str| {
        name.starts_with(char::is_alphanumeric)
            && name.len() <= 200
            && name.chars().all(|c| c.is_alphanumeric() || "._-@ ".contains(c))
    };
    let Some(name) = name.filter(|name| !is_plain(name)) else { return Ok(()) };
    let problem = format_args!("is {name:?}; use up to 200 letters, digits, `.`, `-` and `_`");
    Err(EngineError::setting(what, problem).into())
}
