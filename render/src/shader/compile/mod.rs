//! From WGSL to the programs that both back ends run.
//!
//! naga parses and checks the text. Each stage's function is then lowered to one graph of scalar
//! operations, its derivatives are replaced by differences, and what its outputs need is written
//! twice: as steps over registers for the cpu, and as WGSL again for the gpu.

mod built_in;
mod expression;
mod flow;
mod globals;
mod graph;
mod lowering;
mod operators;
mod parse;
mod registers;
mod schedule;
mod slopes;
mod stages;
mod textures;
mod wgsl;

use super::code::{Code, Fault};
use crate::AssetId;

/// In bytes.
const LONGEST_TEXT: usize = 64 * 1024;

/// The most scalar operations in one stage.
const MOST_STEPS: usize = 20_000;

const TOO_LONG: &str = "with every call inlined, this is over the limit of 20,000 operations; \
                        call its larger functions from fewer places, such as one loop";

/// naga recurses once for each term of a sum, and a text may be one long sum. Only the part of a
/// stack that is used takes memory.
const STACK: usize = 256 << 20;

pub(super) fn compile(text: &str) -> Result<Code, Fault> {
    if text.len() > LONGEST_TEXT {
        return Err(Fault::new(None, "it is longer than the limit of 64 KiB"));
    }
    let work = || {
        let parsed = parse::parse(text)?;
        let globals::Start { parameters, words, .. } = globals::Start::new(&parsed, false)?;
        let stages = stages::compile(&parsed)?;
        Ok(Code { id: AssetId::fresh(), source: text.into(), parameters, words, stages })
    };
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work) {
            Ok(thread) => thread.join().unwrap_or_else(|_| {
                Err(Fault::new(None, "the compiler failed on it; simplify what was last changed"))
            }),
            // The web has no threads.
            Err(_) => work(),
        }
    })
}
