//! A game world of entities, components, hooks, systems, refs and snapshots.
