//! Macros that give a spec type its builder, its serde form and its [`Shape`](super::Shape) from
//! one declaration, so that the three cannot drift apart.

/// Declares a struct of plain data.
///
/// `required` fields are the arguments of `new`. `defaulted` and `optional` fields get a setter of
/// their own name; `lists` and `maps` get one that adds an entry, named after the slash. `as`
/// gives the JSON name and `=>` the [`Rule`](super::Rule). It is always written as a map without
/// the fields that are at their default, which suits JSON and both MessagePack layouts.
macro_rules! record {
    (
        $(#[doc = $doc:literal])*
        $name:ident
        $(required { $($(#[doc = $rd:literal])* $r:ident $(as $rn:literal)? : $rt:tt $(=> $rr:expr)?,)* })?
        $(defaulted { $($(#[doc = $dd:literal])* $d:ident $(as $dn:literal)? : $dt:tt = $dv:expr $(=> $dr:expr)?,)* })?
        $(optional { $($(#[doc = $od:literal])* $o:ident $(as $on:literal)? : $ot:tt $(=> $or:expr)?,)* })?
        $(lists { $($(#[doc = $ld:literal])* $l:ident / $la:ident : $lt:tt $(=> $lr:expr)?,)* })?
        $(maps { $($(#[doc = $md:literal])* $m:ident / $ma:ident : $mt:tt,)* })?
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, PartialEq, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($($(#[doc = $rd])* $(#[serde(rename = $rn)])? pub $r: $rt,)*)?
            $($($(#[doc = $dd])* $(#[serde(rename = $dn)])? pub $d: $dt,)*)?
            $($($(#[doc = $od])* $(#[serde(rename = $on)])? pub $o: Option<$ot>,)*)?
            $($($(#[doc = $ld])* pub $l: Vec<$lt>,)*)?
            $($($(#[doc = $md])* pub $m: std::collections::BTreeMap<String, $mt>,)*)?
        }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($($r: Default::default(),)*)?
                    $($($d: $dv,)*)?
                    $($($o: None,)*)?
                    $($($l: Vec::new(),)*)?
                    $($($m: Default::default(),)*)?
                }
            }
        }

        #[allow(clippy::needless_update)]
        impl $name {
            /// Makes one from its required fields, with the others at their defaults.
            pub fn new($($($r: $crate::format::setter!(type $rt)),*)?) -> Self {
                Self { $($($r: $crate::format::setter!(value $r $rt),)*)? ..Self::default() }
            }
            $($(
                $(#[doc = $dd])*
                #[must_use]
                pub fn $d(mut self, $d: $crate::format::setter!(type $dt)) -> Self {
                    self.$d = $crate::format::setter!(value $d $dt);
                    self
                }
            )*)?
            $($(
                $(#[doc = $od])*
                #[must_use]
                pub fn $o(mut self, $o: $crate::format::setter!(type $ot)) -> Self {
                    self.$o = Some($crate::format::setter!(value $o $ot));
                    self
                }
            )*)?
            $($(
                #[doc = concat!("Adds one to `", stringify!($l), "`.")]
                #[must_use]
                pub fn $la(mut self, $la: $crate::format::setter!(type $lt)) -> Self {
                    self.$l.push($crate::format::setter!(value $la $lt));
                    self
                }
            )*)?
            $($(
                #[doc = concat!("Sets one entry of `", stringify!($m), "`.")]
                #[must_use]
                pub fn $ma(
                    mut self,
                    key: impl Into<String>,
                    value: $crate::format::setter!(type $mt),
                ) -> Self {
                    self.$m.insert(key.into(), $crate::format::setter!(value value $mt));
                    self
                }
            )*)?
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let present = [
                    $($({ let _ = &self.$r; true },)*)?
                    $($({ let default: $dt = $dv; self.$d != default },)*)?
                    $($(self.$o.is_some(),)*)?
                    $($(!self.$l.is_empty(),)*)?
                    $($(!self.$m.is_empty(),)*)?
                ];
                let count = present.iter().filter(|&&present| present).count();
                let mut map = serializer.serialize_map(Some(count))?;
                let mut present = present.into_iter();
                $($($crate::format::record!(@write map present $r $($rn)?, &self.$r);)*)?
                $($($crate::format::record!(@write map present $d $($dn)?, &self.$d);)*)?
                $($($crate::format::record!(@write map present $o $($on)?, &self.$o);)*)?
                $($($crate::format::record!(@write map present $l, &self.$l);)*)?
                $($($crate::format::record!(@write map present $m, &self.$m);)*)?
                map.end()
            }
        }

        impl $crate::format::Shaped for $name {
            const SHAPE: $crate::format::Shape = $crate::format::Shape::Record(|| {
              static RECORD: $crate::format::Record = $crate::format::Record {
                name: stringify!($name),
                #[cfg(feature = "schema")]
                doc: concat!($($doc),*),
                fields: &[
                    $($($crate::format::record!(@field $r $($rn)?, [$($rd)*], $rt, true $(, $rr)?),)*)?
                    $($($crate::format::record!(@field $d $($dn)?, [$($dd)*], $dt, false $(, $dr)?),)*)?
                    $($($crate::format::record!(@field $o $($on)?, [$($od)*], $ot, false $(, $or)?),)*)?
                    $($($crate::format::record!(@field $l, [$($ld)*], Vec<$lt>, false $(, $lr)?),)*)?
                    $($($crate::format::record!(
                        @field $m, [$($md)*], std::collections::BTreeMap<String, $mt>, false
                    ),)*)?
                ],
              };
              &RECORD
            });
        }
    };
    (@write $map:ident $present:ident $field:ident $($json:literal)?, $value:expr) => {
        if $present.next() == Some(true) {
            $map.serialize_entry([$($json,)? stringify!($field)][0], $value)?;
        }
    };
    (@field $field:ident $($json:literal)?, [$($doc:literal)*], $type:ty, $required:expr $(, $rule:expr)?) => {
        $crate::format::Field {
            name: [$($json,)? stringify!($field)][0],
            #[cfg(feature = "schema")]
            doc: concat!($($doc),*),
            shape: <$type as $crate::format::Shaped>::SHAPE,
            rule: [$($rule,)? $crate::format::ANY][0],
            required: $required,
        }
    };
}

/// The parameter type of a setter, and its conversion. Numbers stay exact so that literals infer.
macro_rules! setter {
    (type String) => { impl Into<String> };
    (type Vec3) => { impl Into<playhouse_math::Vec3> };
    (type LootSeed) => { impl Into<$crate::LootSeed> };
    (type MaterialRef) => { impl Into<$crate::MaterialRef> };
    (type Value) => { impl Into<serde_json::Value> };
    (type Boxed) => { impl Into<Boxed> };
    (type $other:tt) => { $other };
    (value $value:ident String) => { $value.into() };
    (value $value:ident Vec3) => { $value.into() };
    (value $value:ident LootSeed) => { $value.into() };
    (value $value:ident MaterialRef) => { $value.into() };
    (value $value:ident Value) => { $value.into() };
    (value $value:ident Boxed) => { $value.into() };
    (value $value:ident $other:tt) => { $value };
}

/// Declares a field-less enum with its JSON names. The first variant is the default.
macro_rules! choice {
    (
        $(#[doc = $doc:literal])*
        $name:ident {
            $(#[doc = $fd:literal])* $first:ident = $fj:literal,
            $($(#[doc = $vd:literal])* $variant:ident = $json:literal,)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $fd])* #[default] #[serde(rename = $fj)] $first,
            $($(#[doc = $vd])* #[serde(rename = $json)] $variant,)*
        }

        impl $name {
            /// Its name in JSON.
            pub fn as_str(self) -> &'static str {
                match self {
                    Self::$first => $fj,
                    $(Self::$variant => $json,)*
                }
            }
        }

        impl $crate::format::Shaped for $name {
            const SHAPE: $crate::format::Shape = $crate::format::Shape::Choice(&[$fj, $($json),*]);
        }
    };
}

pub(crate) use {choice, record, setter};
