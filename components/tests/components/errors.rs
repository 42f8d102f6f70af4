//! Passing the crate's error to code that expects a standard one.

use std::error::Error as StdError;
use std::num::ParseIntError;

use playhouse_components::prelude::*;

fn lives() -> Result<u32> {
    "three".parse().context("reading the lives")
}

#[test]
fn a_boxed_error_keeps_its_message_and_its_source() {
    fn plain() -> Result<u32, Box<dyn StdError>> {
        Ok(lives()? + 1)
    }

    let shared = lives().map_err(Error::into_boxed).unwrap_err();
    for boxed in [&*plain().unwrap_err(), &*shared as &dyn StdError] {
        assert_eq!(boxed.to_string(), "reading the lives: invalid digit found in string");
        assert!(boxed.source().is_some_and(|source| source.is::<ParseIntError>()));
    }
    assert!(Error::from(shared).is::<ParseIntError>());
}
