//! A table whose clones share the pages that neither has changed.

use std::sync::Arc;

const PAGE: usize = 32;

type Page<T> = [Option<Arc<T>>; PAGE];

pub(super) struct Pages<T>(Arc<Vec<Arc<Page<T>>>>);

impl<T> Pages<T> {
    fn get(&self, at: usize) -> Option<&T> {
        self.0.get(at / PAGE)?[at % PAGE].as_deref()
    }

    fn place(&mut self, at: usize) -> &mut Option<Arc<T>> {
        let pages = Arc::make_mut(&mut self.0);
        pages.resize_with(pages.len().max(at / PAGE + 1), Arc::default);
        &mut Arc::make_mut(&mut pages[at / PAGE])[at % PAGE]
    }

    pub fn set(&mut self, at: usize, value: T) {
        *self.place(at) = Some(Arc::new(value));
    }

    /// Each place at which the two do not share a value, in order, with what each has there.
    pub fn unshared<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (usize, Option<&'a T>, Option<&'a T>)> {
        let address = |pages: &Self, page: usize| pages.0.get(page).map(Arc::as_ptr);
        (0..self.0.len().max(other.0.len()))
            .filter(move |&page| address(self, page) != address(other, page))
            .flat_map(|page| page * PAGE..(page + 1) * PAGE)
            .map(|at| (at, self.get(at), other.get(at)))
            .filter(|&(_, own, others)| {
                own.map(|it| &raw const *it) != others.map(|it| &raw const *it)
            })
    }
}

impl<T> Clone for Pages<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}
