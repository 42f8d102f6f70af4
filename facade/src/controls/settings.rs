//! Setting and checking the controllers' numbers.

/// The most that a controller's settings may be.
pub(super) const LARGEST: f32 = 1e3;

/// Checks each setting, given as its name, its value and the least that it may be.
pub(super) fn check<const N: usize>(settings: [(&str, f32, f32); N]) -> Result<(), String> {
    match settings.into_iter().find(|&(_, value, least)| !(least..=LARGEST).contains(&value)) {
        Some((name, value, least)) => {
            Err(format!("its {name} is {value}; use {least} to {LARGEST}"))
        }
        None => Ok(()),
    }
}

/// Chaining setters for public fields.
macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}
pub(super) use setters;
