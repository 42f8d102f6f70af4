//! Spawning many entities at once.
//!
//! Lists that need nothing but storing are gathered into a column per type, and go into the slots
//! and each store 64 indices at a time. The result is that of spawning them one by one.

use super::Plan;
use crate::disposal::dispose;
use crate::schema::ShapeId;
use crate::storage::Word;
use crate::{Bundle, Context, Entity, Result, World};

impl World {
    /// Spawns each list in turn, stopping at the first error.
    pub fn spawn_batch<B: Bundle>(
        &mut self,
        lists: impl IntoIterator<Item = B>,
    ) -> Result<Vec<Entity>> {
        let mut lists = lists.into_iter().fuse();
        self.spawn_each(&mut lists).map_err(|error| {
            error.and_any(dispose(lists).context("dropping the rest of the batch"))
        })
    }

    #[inline]
    fn spawn_each<B: Bundle>(
        &mut self,
        lists: &mut impl Iterator<Item = B>,
    ) -> Result<Vec<Entity>> {
        let mut entities = Vec::with_capacity(lists.size_hint().0.min(1 << 20));
        let mut columns = B::Columns::default();
        while let Some(list) = lists.next() {
            let shape = list.is_routine().then(|| self.routine_shape(&list)).flatten();
            entities.push(self.spawn(list)?.id());
            let Some(shape) = shape else { continue };
            while let Some(Word { word, bits: free }) = self.state.slots.next_vacancies() {
                let (mut left, mut odd) = (free, None);
                while left != 0 {
                    match lists.next() {
                        Some(list) if list.is_routine() => list.gather(&mut columns),
                        other => {
                            odd = other;
                            break;
                        }
                    }
                    left &= left - 1;
                }
                let taken = Word { word, bits: free & !left };
                self.state.slots.allocate_word(taken, shape, &mut entities);
                B::write_columns(&mut columns, self, taken);
                if let Some(list) = odd {
                    entities.push(self.spawn(list)?.id());
                }
                if left != 0 {
                    break;
                }
            }
        }
        Ok(entities)
    }

    /// The shape of a list, if spawning any number like it takes no more than storing them.
    fn routine_shape(&mut self, list: &impl Bundle) -> Option<ShapeId> {
        let mut plan = Plan { world: self, target: None, shape: ShapeId::EMPTY, displaces: false };
        list.plan(&mut plan).ok()?;
        let Plan { shape: id, displaces, .. } = plan;
        let shape = &self.shapes[id];
        let is_simple = shape.fault.is_none()
            && shape.traits.is_plain()
            && self.registry.validators.is_empty()
            && shape.ids.iter().all(|&id| self.state.stores[id].storage().limit == u32::MAX);
        (is_simple && !displaces).then_some(id)
    }
}
