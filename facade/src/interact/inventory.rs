//! What an actor carries.

use playhouse_components::{Hooks, Result};
use playhouse_interactables::{ContainerSpec, Interactables, ItemStack, MemberKey};
use serde::{Deserialize, Serialize};

use crate::Component;

/// A bag without a limit. Beside an [`Interactor`](crate::Interactor), it gets all that its actor
/// takes, and is listed on the screen.
///
/// ```
/// use playhouse::prelude::*;
///
/// let mut bag = Inventory::default();
/// bag.add(ItemStack::new("apple").qty(3));
/// assert!(bag.remove("apple", 2) && !bag.remove("apple", 2));
/// assert_eq!(bag.count("apple"), 1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Inventory")]
#[serde(default)]
pub struct Inventory {
    #[component(skip)]
    stacks: Vec<ItemStack>,
}

impl Inventory {
    /// What it holds, in the order first added. Items with equal data share one stack.
    pub fn stacks(&self) -> &[ItemStack] {
        &self.stacks
    }

    /// How many of an item it holds.
    pub fn count(&self, item: &str) -> u32 {
        let held = self.stacks.iter().filter(|stack| stack.item == item);
        held.fold(0, |count, stack| count.saturating_add(stack.qty))
    }

    /// Adds a stack.
    pub fn add(&mut self, stack: ItemStack) {
        let takes = |held: &&mut ItemStack| {
            (&held.item, &held.data) == (&stack.item, &stack.data)
                && held.qty <= u32::MAX - stack.qty
        };
        match self.stacks.iter_mut().find(takes) {
            Some(held) => held.qty += stack.qty,
            None => self.stacks.extend((stack.qty > 0).then_some(stack)),
        }
    }

    /// Takes out `count` of an item and returns true, or else leaves all as it is.
    pub fn remove(&mut self, item: &str, mut count: u32) -> bool {
        if self.count(item) < count {
            return false;
        }
        for stack in self.stacks.iter_mut().filter(|stack| stack.item == item) {
            let taken = stack.qty.min(count);
            (stack.qty, count) = (stack.qty - taken, count - taken);
        }
        self.stacks.retain(|stack| stack.qty > 0);
        true
    }

    /// Moves a stack to another place, or to the end.
    #[cfg(feature = "ui")]
    pub(crate) fn reorder(&mut self, from: usize, to: usize) {
        if from < self.stacks.len() {
            let stack = self.stacks.remove(from);
            self.stacks.insert(to.min(self.stacks.len()), stack);
        }
    }

    /// Takes one out of the stack at this place, whatever other stacks of its item there are.
    #[cfg(any(feature = "dynamics", feature = "ui"))]
    pub(crate) fn remove_one_at(&mut self, index: usize) {
        if let Some(stack) = self.stacks.get_mut(index) {
            stack.qty = stack.qty.saturating_sub(1);
        }
        self.stacks.retain(|stack| stack.qty > 0);
    }

    /// Moves one of an item into a container, and returns its slot. A system can borrow both sides.
    ///
    /// # Errors
    /// If the inventory has none, or the container has no room. Nothing moves then.
    pub fn put(
        &mut self,
        item: &str,
        sim: &mut Interactables,
        container: impl MemberKey<ContainerSpec>,
    ) -> Result<usize> {
        let held = self.stacks.iter().find(|stack| stack.item == item);
        let held = held.ok_or_else(|| format!("the inventory has no {item:?}"))?;
        let slot = sim.put(container, &held.clone().qty(1))?;
        self.remove(item, 1);
        Ok(slot)
    }
}

impl Hooks for Inventory {
    fn inspect(&self) -> Option<String> {
        let stacks: Vec<_> = self.stacks.iter().map(|s| format!("{} {}", s.qty, s.item)).collect();
        Some(if stacks.is_empty() { "empty".to_owned() } else { stacks.join(", ") })
    }
}
