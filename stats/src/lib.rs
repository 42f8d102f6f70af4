//! Stat values, modifiers, health, mana and weapons as plain data.
