//! Saved values of any type, read as far as is needed to compare them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::snapshot::checksum;

#[derive(PartialEq)]
pub(super) enum Data {
    /// A number, text or the like, as it is shown.
    Plain(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    /// Shows the path and the two sides of each innermost part that differs.
    pub fn compare(&self, other: &Self, path: &str, report: &mut dyn FnMut(&str, String, String)) {
        match (self, other) {
            _ if self == other => {}
            (Self::Map(left), Self::Map(right)) => compare_maps(left, right, path, report),
            (Self::List(left), Self::List(right)) if !self.is_vector() || !other.is_vector() => {
                if left.len() != right.len() {
                    report(path, format!("{} items", left.len()), format!("{} items", right.len()));
                }
                for (at, (left, right)) in left.iter().zip(right).enumerate() {
                    left.compare(right, &format!("{path}[{at}]"), report);
                }
            }
            _ => report(path, self.to_string(), other.to_string()),
        }
    }

    /// Whether it is a short list of numbers, which reads best as a whole.
    fn is_vector(&self) -> bool {
        let is_number = |item: &Self| matches!(item, Self::Plain(it) if it.parse::<f64>().is_ok());
        matches!(self, Self::List(items) if items.len() <= 4 && items.iter().all(is_number))
    }
}

fn compare_maps(
    left: &[(String, Data)],
    right: &[(String, Data)],
    path: &str,
    report: &mut dyn FnMut(&str, String, String),
) {
    let inner = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let mut unmatched: std::collections::BTreeMap<_, _> =
        right.iter().map(|(key, it)| (key, it)).collect();
    let is_reordered = left.len() == right.len()
        && left.iter().all(|(key, value)| unmatched.get(key) == Some(&value));
    if is_reordered {
        return report(path, "these entries".into(), "the same in another order".into());
    }
    for (key, value) in left {
        match unmatched.remove(key) {
            Some(other) => value.compare(other, &inner(key), report),
            None => report(&inner(key), value.to_string(), ABSENT.into()),
        }
    }
    unmatched.into_iter().for_each(|(key, it)| report(&inner(key), ABSENT.into(), it.to_string()));
}

/// Stands for the side that lacks something.
pub(super) const ABSENT: &str = "absent";

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) => f.write_str(text),
            Self::List(items) if self.is_vector() => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::List(items) => write!(f, "{} items", items.len()),
            Self::Map(entries) => match &entries[..] {
                [(variant, value)] => write!(f, "{variant}({value})"),
                _ => write!(f, "{} fields", entries.len()),
            },
        }
    }
}

struct AnyData;

macro_rules! plain {
    ($($method:ident($type:ty))*) => {$(
        fn $method<E>(self, value: $type) -> Result<Data, E> {
            Ok(Data::Plain(format!("{value:?}")))
        }
    )*};
}

impl<'de> Visitor<'de> for AnyData {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved value")
    }

    plain!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f32(f32) visit_f64(f64) visit_str(&str));

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Plain("none".into()))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Data, E> {
        Ok(Data::Plain(format!("{} bytes with checksum {:x}", bytes.len(), checksum(bytes))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Data, A::Error> {
        let mut map = Vec::new();
        while let Some((key, value)) = entries.next_entry::<Data, Data>()? {
            map.push((key.to_string().trim_matches('"').to_owned(), value));
        }
        Ok(Data::Map(map))
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyData)
    }
}
