//! The reader beside rmp-serde's, which wrote every snapshot and read those of version 0.1.0.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;

use playhouse_math::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Reader;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Nothing;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "_ExtStruct")]
struct Extension((i8, CString));

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Loose {
    Number(i64),
    Named { name: String },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Value {
    Unit,
    Whole(u64, i64, i128, u8),
    Real {
        narrow: f32,
        wide: f64,
    },
    Words(String, char, Option<bool>, CString),
    Odd(Nothing, (), Extension, Loose),
    List(Vec<Value>),
    Map(BTreeMap<i32, Option<Value>>),
    Flat {
        kept: u8,
        #[serde(flatten)]
        rest: BTreeMap<String, i16>,
    },
}

fn value(rng: &mut Rng, depth: u32) -> Value {
    let mut bits = || rng.next_u64() >> (rng.next_u64() % 64);
    let (a, b, kind) = (bits(), bits(), bits());
    let text = |length: u64| "é".repeat(length as usize % 200);
    let bytes = || CString::new(text(b)).unwrap();
    let signed = (b as i64).wrapping_neg();
    match kind % if depth == 0 { 6 } else { 8 } {
        0 => Value::Unit,
        1 => Value::Whole(a, signed, i128::from(signed) << 40, a as u8),
        2 => Value::Real { narrow: a as f32, wide: b as f64 / 3.0 },
        3 => Value::Words(text(a), 'ß', [None, Some(true)][a as usize % 2], bytes()),
        4 => {
            let loose =
                if a % 2 == 0 { Loose::Number(signed) } else { Loose::Named { name: text(a) } };
            Value::Odd(Nothing, (), Extension((a as i8, bytes())), loose)
        }
        5 => Value::Flat { kept: a as u8, rest: BTreeMap::from([(text(b), signed as i16)]) },
        6 => Value::List((0..a % 20).map(|_| value(rng, depth - 1)).collect()),
        _ => {
            Value::Map((0..a as i32 % 20).map(|key| (-key, Some(value(rng, depth - 1)))).collect())
        }
    }
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    T::deserialize(&mut Reader::new(bytes)).ok()
}

#[test]
fn it_reads_what_was_written_and_where_both_read_damage_they_agree() {
    let mut rng = Rng::new(1);
    for _ in 0..400 {
        let written = value(&mut rng, 2);
        let mut bytes = rmp_serde::to_vec_named(&written).unwrap();
        assert_eq!(read(&bytes).as_ref(), Some(&written));
        assert_eq!(read::<Value>(&bytes[..bytes.len() - 1]), None);
        for _ in 0..4 {
            let at = rng.next_u64() as usize % bytes.len();
            bytes[at] = rng.next_u64() as u8;
            if let (Some(ours), Ok(theirs)) =
                (read::<Value>(&bytes), rmp_serde::from_slice::<Value>(&bytes))
            {
                assert_eq!(format!("{ours:?}"), format!("{theirs:?}"));
            }
        }
    }
}

#[test]
fn a_type_may_change_in_the_ways_that_rmp_serde_allows() {
    fn becomes<T: DeserializeOwned + PartialEq + Debug>(old: impl Serialize, new: T) {
        let bytes = rmp_serde::to_vec_named(&old).unwrap();
        assert_eq!(rmp_serde::from_slice::<T>(&bytes).unwrap(), new);
        assert_eq!(read(&bytes), Some(new));
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Point {
        x: f32,
        y: Option<i64>,
    }
    becomes((1_u8, 2_u8), Point { x: 1.0, y: Some(2) });
    becomes(Value::Real { narrow: 1.0, wide: 2.0 }, serde::de::IgnoredAny);
    becomes(BTreeMap::from([("x", 1.5), ("gone", 2.0)]), Point { x: 1.5, y: None });
    becomes(CString::new("ab").unwrap(), vec![97_u8, 98]);
    becomes(CString::new("ab").unwrap(), "ab".to_owned());
    becomes(7_u32, 7_u128);
    becomes(0_u8, Value::Unit);
    becomes(BTreeMap::from([("Unit", ())]), Value::Unit);
    becomes((), Nothing);
}
