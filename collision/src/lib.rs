//! Colliders, contact events, queries, a character controller and rigid bodies.
