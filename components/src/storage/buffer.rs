//! Raw memory for values of a type known only at run time.
#![allow(unsafe_code, reason = "one allocation holds a type's values without naming the type")]

use std::alloc::{self, Layout};
use std::any::{Any, TypeId};
use std::ptr::NonNull;

/// What a store must know about its values.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub type_id: TypeId,
    pub layout: Layout,
    pub needs_drop: bool,
    pub as_any: fn(*mut u8) -> *mut (dyn Any + Send + Sync),
    /// Moves the value into a box. The pointer must be to a valid value, which is not used again.
    pub boxed: unsafe fn(*mut u8) -> Box<dyn Any + Send + Sync>,
}

impl Element {
    pub fn of<T: Send + Sync + 'static>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            layout: Layout::new::<T>(),
            needs_drop: std::mem::needs_drop::<T>(),
            as_any: |value| value.cast::<T>(),
            // SAFETY: this is the contract of the field.
            boxed: |value| Box::new(unsafe { value.cast::<T>().read() }),
        }
    }
}

/// Rows of possibly uninitialised values. It never drops one.
pub(super) struct Buffer {
    start: NonNull<u8>,
    capacity: usize,
    row: Layout,
}

// SAFETY: a buffer owns its memory, and `Element::of` admits only values that are `Send`.
unsafe impl Send for Buffer {}
// SAFETY: the same, for `Sync`.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new(row: Layout) -> Self {
        let start = NonNull::new(std::ptr::without_provenance_mut(row.align()));
        let capacity = if row.size() == 0 { usize::MAX } else { 0 };
        Self { start: start.expect("an alignment is not zero"), capacity, row }
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The address of a row. It is valid only below the capacity.
    #[inline]
    pub fn at(&self, row: usize) -> *mut u8 {
        self.start().wrapping_add(row * self.row.size())
    }

    fn layout(&self, rows: usize) -> Layout {
        let size = self.row.size().checked_mul(rows);
        let layout = size.and_then(|size| Layout::from_size_align(size, self.row.align()).ok());
        layout.expect("a store fits in the address space")
    }

    #[cold]
    pub fn grow_to(&mut self, rows: usize) {
        if rows <= self.capacity {
            return;
        }
        let layout = self.layout(rows);
        // SAFETY: the size is not zero, since a buffer of empty rows never grows, and `start` came
        // from the allocator with the layout of the old capacity unless that is zero.
        let start = unsafe {
            match self.capacity {
                0 => alloc::alloc(layout),
                old => alloc::realloc(self.start(), self.layout(old), layout.size()),
            }
        };
        self.start = NonNull::new(start).unwrap_or_else(|| alloc::handle_alloc_error(layout));
        self.capacity = rows;
    }

    /// Copies `count` rows, which may overlap their destination.
    pub fn shift(&mut self, from: usize, to: usize, count: usize) {
        assert!(from.max(to) + count <= self.capacity);
        // SAFETY: both ranges are inside the allocation.
        unsafe { std::ptr::copy(self.at(from), self.at(to), count * self.row.size()) }
    }

    /// Moves rows to new places, given as `(from, to)` below `reach`, and forgets the rest.
    pub fn rearrange(&mut self, reach: usize, moves: impl Iterator<Item = (usize, usize)>) {
        let mut sorted = Self::new(self.row);
        sorted.grow_to(self.capacity.max(reach));
        moves.for_each(|(from, to)| {
            assert!(from < self.capacity && to < reach);
            // SAFETY: each row is inside its allocation, and the two allocations differ.
            unsafe { std::ptr::copy_nonoverlapping(self.at(from), sorted.at(to), self.row.size()) }
        });
        *self = sorted;
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.row.size() != 0 && self.capacity != 0 {
            // SAFETY: `grow_to` allocated `start` with this layout.
            unsafe { alloc::dealloc(self.start(), self.layout(self.capacity)) }
        }
    }
}
