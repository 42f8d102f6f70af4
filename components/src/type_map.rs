//! Looking things up by their type.

use std::any::TypeId;
use std::hash::{BuildHasherDefault, Hasher};

#[allow(clippy::disallowed_types, reason = "nothing depends on the order of its entries")]
pub(crate) type TypeMap<V> = std::collections::HashMap<TypeId, V, BuildHasherDefault<TypeIdHasher>>;

/// Passes on the bits of a `TypeId`, which are a hash already.
#[derive(Default)]
pub(crate) struct TypeIdHasher(u64);

impl Hasher for TypeIdHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.0 ^= value;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
