//! Named values that the game puts in the inspector.

use std::fmt::Display;

use playhouse_components::{Error, Result, World};

type Read = Box<dyn Fn(&World) -> Result<String> + Send + Sync>;

/// One list of readings. The inspector holds the game's, and the world the open level's.
#[derive(Default)]
pub(crate) struct Readings(Vec<(String, Read)>);

impl Readings {
    pub fn add<T: Display>(
        &mut self,
        name: &str,
        read: impl Fn(&World) -> Result<T> + Send + Sync + 'static,
    ) {
        let read: Read = Box::new(move |world| Ok(round(read(world)?.to_string())));
        match self.0.iter_mut().find(|reading| reading.0 == name) {
            Some(reading) => reading.1 = read,
            None => self.0.push((name.to_owned(), read)),
        }
    }

    /// These readings, then the level's.
    pub fn read_all(&self, world: &World) -> Vec<(String, String)> {
        let of_level = world.try_resource::<Self>().into_iter().flat_map(|readings| &readings.0);
        let value = |read: &Read| {
            Error::catch(|| read(world)).unwrap_or_else(|error| format!("error: {error}"))
        };
        self.0.iter().chain(of_level).map(|(name, read)| (name.clone(), value(read))).collect()
    }
}

/// Gives a number with a fraction three decimals, so that it does not jitter in width.
pub(crate) fn round(value: String) -> String {
    match value.parse::<f64>() {
        Ok(number) if value.contains('.') && number.fract() != 0.0 => format!("{number:.3}"),
        _ => value,
    }
}
