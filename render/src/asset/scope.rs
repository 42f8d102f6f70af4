//! Saving shared assets: by path, or inline and only once.
//!
//! An asset is written as one of
//! - `"images/coin.png"`, if it has an asset path;
//! - `{"inline": ..}`, outside a scope;
//! - `{"shared": 3, "inline": ..}` the first time in a scope, and `{"shared": 3}` after that.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{self, DeserializeOwned, IgnoredAny};
use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::AssetSource;
use crate::RenderError;

/// A cheap handle that [`serialize`] and [`deserialize`] can save.
pub(crate) trait Saved: Clone + 'static {
    /// What errors call it.
    const KIND: &'static str;

    /// The form of one that has no asset path.
    type Inline: Serialize + DeserializeOwned;

    /// Equal for clones of one handle, and different for any other that is alive.
    fn address(&self) -> usize;

    fn to_inline(&self) -> Result<Self::Inline, RenderError>;

    fn from_inline(inline: Self::Inline) -> Result<Self, RenderError>;

    fn saved_path(&self) -> Option<&str> {
        None
    }

    fn from_path(_source: &dyn AssetSource, path: &str) -> Result<Self, RenderError> {
        Err(RenderError::AssetPath { path: path.into(), cause: "stands where only data can" })
    }
}

/// The number of the first asset that is written [`aside`].
const FIRST_ASIDE: u64 = 1 << 32;

struct Scope {
    source: Arc<dyn AssetSource>,
    /// Each entry keeps its handle alive, so that no other takes its address.
    written: BTreeMap<(TypeId, usize), (u64, Box<dyn Any>)>,
    /// How many of those were first written [`aside`], and whether that is going on.
    written_aside: u64,
    is_aside: bool,
    read: BTreeMap<u64, Box<dyn Any>>,
    loaded: BTreeMap<(TypeId, String), Box<dyn Any>>,
}

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

fn in_scope<R>(work: impl FnOnce(&mut Scope) -> R) -> Option<R> {
    SCOPE.with_borrow_mut(|scope| scope.as_mut().map(work))
}

/// Runs serde `work` on this thread with asset paths resolved by `source`, and sharing kept.
///
/// An asset with an asset path is always written as that path, and can be read only in a scope,
/// which loads each path once. Any other is written inline. In a scope it is written once however
/// many values hold it, and is shared again on reading, provided that one scope reads everything
/// that one scope wrote, in the same order. Scopes nest, and the inner one starts afresh.
///
/// ```
/// use std::sync::Arc;
/// use playhouse_render::{AssetRoot, Color, Image, with_assets};
///
/// let assets = Arc::new(AssetRoot::new("assets"));
/// let map = Image::filled(8, 8, Color::TEAL)?;
/// let json = with_assets(assets.clone(), || serde_json::to_string(&[&map, &map]))?;
/// let [a, b]: [Image; 2] = with_assets(assets, || serde_json::from_str(&json))?;
/// assert_eq!(a.id(), b.id());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn with_assets<R>(source: Arc<dyn AssetSource>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Scope>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SCOPE.replace(self.0.take());
        }
    }
    let (written, written_aside, is_aside, read, loaded) = Default::default();
    let scope = Scope { source, written, written_aside, is_aside, read, loaded };
    let _outer = Restore(SCOPE.replace(Some(scope)));
    work()
}

/// Writes a value that state hashes leave out. The assets that it brings are numbered apart, so
/// that the others' numbers, which are hashed, do not depend on it.
pub(crate) fn aside<S: Serializer>(
    value: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let was = in_scope(|scope| std::mem::replace(&mut scope.is_aside, true));
    let written = value.serialize(serializer);
    in_scope(|scope| scope.is_aside = was == Some(true));
    written
}

pub(crate) fn serialize<T: Saved, S: Serializer>(
    asset: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if let Some(path) = asset.saved_path() {
        return serializer.serialize_str(path);
    }
    let mut first = true;
    let number = in_scope(|scope| {
        let counted = scope.written.len() as u64 - scope.written_aside;
        let next = if scope.is_aside { FIRST_ASIDE + scope.written_aside } else { counted };
        let entry = scope.written.entry((TypeId::of::<T>(), asset.address()));
        let number = entry.or_insert_with(|| (next, Box::new(asset.clone()))).0;
        first = number == next;
        scope.written_aside += u64::from(first && scope.is_aside);
        number
    });
    let fields = usize::from(number.is_some()) + usize::from(first);
    let mut map = serializer.serialize_map(Some(fields))?;
    if let Some(number) = number {
        map.serialize_entry("shared", &number)?;
    }
    if first {
        map.serialize_entry("inline", &asset.to_inline().map_err(ser::Error::custom)?)?;
    }
    map.end()
}

pub(crate) fn deserialize<'de, T: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    deserializer.deserialize_any(Reader(PhantomData))
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Shared,
    Inline,
    #[serde(other)]
    Other,
}

struct Reader<T>(PhantomData<T>);

impl<'de, T: Saved> de::Visitor<'de> for Reader<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an asset path or inline {} data", T::KIND)
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<T, E> {
        let key = (TypeId::of::<T>(), path.to_owned());
        let Some((source, known)) = in_scope(|scope| {
            let known = scope.loaded.get(&key).and_then(|any| any.downcast_ref::<T>().cloned());
            (Arc::clone(&scope.source), known)
        }) else {
            return Err(E::custom(format_args!(
                "{} {path:?} is saved as an asset path; read it inside `with_assets`",
                T::KIND
            )));
        };
        if let Some(asset) = known {
            return Ok(asset);
        }
        let asset = T::from_path(&*source, path).map_err(E::custom)?;
        in_scope(|scope| scope.loaded.insert(key, Box::new(asset.clone())));
        Ok(asset)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let (mut number, mut inline) = (None::<u64>, None);
        while let Some(field) = map.next_key()? {
            match field {
                Field::Shared => number = Some(map.next_value()?),
                Field::Inline => inline = Some(map.next_value()?),
                Field::Other => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        match (inline, number) {
            (Some(inline), _) => {
                let asset = T::from_inline(inline).map_err(de::Error::custom)?;
                if let Some(number) = number {
                    in_scope(|scope| scope.read.insert(number, Box::new(asset.clone())));
                }
                Ok(asset)
            }
            (None, Some(number)) => {
                in_scope(|scope| scope.read.get(&number)?.downcast_ref::<T>().cloned())
                    .flatten()
                    .ok_or_else(|| {
                        de::Error::custom(format_args!(
                            "shared {} {number} has not been read; read values in the order \
                             they were written, inside one `with_assets`",
                            T::KIND
                        ))
                    })
            }
            (None, None) => Err(de::Error::missing_field("inline")),
        }
    }
}
