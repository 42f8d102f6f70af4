//! What a game has left out of its program. The linker drops what only a branch on a false
//! constant calls.

/// Whether it does without interactive objects, prompts, carrying and items.
pub(crate) const INTERACT: bool = cfg!(feature = "without-interact");

/// Why `what`, a part of that topic, cannot be used.
pub(crate) fn interact_refusal(what: &str) -> String {
    format!("this game is built without {what}; turn off the `without-interact` feature")
}
