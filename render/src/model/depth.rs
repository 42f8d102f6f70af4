//! Saving and loading the children of a [`Node`], no deeper than the stack is sure to allow.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::Node;

thread_local! {
    /// The level of the node that serde is in on this thread. A root's is 1.
    static LEVEL: Cell<usize> = const { Cell::new(1) };
}

/// Counts one more level for as long as it lives.
struct Descent;

impl Descent {
    fn begin() -> Self {
        LEVEL.set(LEVEL.get() + 1);
        Self
    }

    fn is_too_deep(&self) -> bool {
        LEVEL.get() > Node::MAX_DEPTH
    }
}

impl Drop for Descent {
    fn drop(&mut self) {
        LEVEL.set(LEVEL.get() - 1);
    }
}

fn too_deep(node: &str) -> String {
    format!(
        "{node} is over {} levels deep in its Node tree, which is more than can be saved; \
         flatten the tree, or split it among several objects",
        Node::MAX_DEPTH
    )
}

pub(super) fn serialize<S: Serializer>(
    children: &[Node],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let descent = Descent::begin();
    match children.first() {
        Some(child) if descent.is_too_deep() => {
            Err(ser::Error::custom(too_deep(&format!("node {:?}", child.name))))
        }
        _ => children.serialize(serializer),
    }
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Node>, D::Error> {
    /// Fails before anything under it is read.
    enum Refused {}
    impl<'de> Deserialize<'de> for Refused {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            Err(de::Error::custom(too_deep("a node")))
        }
    }

    let descent = Descent::begin();
    if descent.is_too_deep() {
        Vec::<Refused>::deserialize(deserializer).map(|_| Vec::new())
    } else {
        Vec::deserialize(deserializer)
    }
}
