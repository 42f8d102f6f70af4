//! A list whose copies share all that they have not changed.

use std::sync::Arc;

const WIDTH: usize = 16;

type Node<T> = [Option<Arc<T>>; WIDTH];

/// A tree of three levels, so that a change copies two small nodes and a clone copies one pointer
/// for 256 places.
pub(super) struct SharedList<T>(Vec<Option<Arc<Node<Node<T>>>>>);

impl<T> SharedList<T> {
    pub fn get(&self, at: u32) -> Option<&T> {
        let at = at as usize;
        let branch = self.0.get(at / (WIDTH * WIDTH))?.as_ref()?;
        branch[at / WIDTH % WIDTH].as_ref()?[at % WIDTH].as_deref()
    }

    pub fn set(&mut self, at: u32, value: T) {
        let (at, top) = (at as usize, at as usize / (WIDTH * WIDTH));
        self.0.resize(self.0.len().max(top + 1), None);
        let branch = Arc::make_mut(self.0[top].get_or_insert_default());
        let leaf = Arc::make_mut(branch[at / WIDTH % WIDTH].get_or_insert_default());
        leaf[at % WIDTH] = Some(Arc::new(value));
    }

    /// Shows, in order, the places at which the two do not share a value.
    pub fn each_unshared(&self, other: &Self, mut visit: impl FnMut(u32)) {
        for (top, a, b) in unshared(&self.0, &other.0) {
            for (middle, a, b) in unshared(below(a), below(b)) {
                for (low, ..) in unshared(below(a), below(b)) {
                    visit(((top * WIDTH + middle) * WIDTH + low) as u32);
                }
            }
        }
    }
}

fn below<T>(node: Option<&Node<T>>) -> &[Option<Arc<T>>] {
    node.map_or(&[], |node| node)
}

fn unshared<'a, T>(
    a: &'a [Option<Arc<T>>],
    b: &'a [Option<Arc<T>>],
) -> impl Iterator<Item = (usize, Option<&'a T>, Option<&'a T>)> {
    let item = |list: &'a [Option<Arc<T>>], at: usize| list.get(at).and_then(Option::as_deref);
    let pairs = (0..a.len().max(b.len())).map(move |at| (at, item(a, at), item(b, at)));
    pairs.filter(|(_, a, b)| a.map(std::ptr::from_ref) != b.map(std::ptr::from_ref))
}

impl<T> Clone for SharedList<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
