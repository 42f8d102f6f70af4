//! Putting a WebAssembly program's like functions side by side.
//!
//! gzip looks only 32 KB back, and the copies of a generic function are nearly the same. In order of
//! their names, a game's code compresses to a tenth less.

use std::collections::BTreeMap;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

/// The same program with its functions in order of their names, and without those names.
pub fn group_functions(program: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut defined, mut names) = (0, 0, BTreeMap::new());
    for payload in Parser::new(0).parse_all(program) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(functions) => defined = functions.count(),
            Payload::CustomSection(section)
                if let KnownCustom::Name(parts) = section.as_known() =>
            {
                for part in parts {
                    let Name::Function(functions) = part? else { continue };
                    for function in functions {
                        // The hash at the end tells the copies apart, which are better left by size.
                        let wasmparser::Naming { index, name } = function?;
                        names.insert(index, name.rsplit_once("::h").map_or(name, |parts| parts.0));
                    }
                }
            }
            _ => {}
        }
    }
    let mut order: Vec<_> = (0..defined).collect();
    order.sort_by_key(|nth| names.get(&(imported + nth)));
    let mut indexes: Vec<_> = (0..imported + defined).collect();
    for (new, old) in (imported..).zip(&order) {
        indexes[(imported + old) as usize] = new;
    }
    let mut module = Module::new();
    Reordering { order, indexes }.parse_core_module(&mut module, Parser::new(0), program)?;
    Ok(module.finish())
}

struct Reordering {
    /// The old place of each function that the program defines.
    order: Vec<u32>,
    /// The new index of each function, imported ones too.
    indexes: Vec<u32>,
}

impl Reordering {
    fn reordered<T: Clone>(
        &self,
        old: impl IntoIterator<Item = wasmparser::Result<T>>,
    ) -> Result<Vec<T>, Error> {
        let old = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(self.order.iter().map(|&nth| old[nth as usize].clone()).collect())
    }
}

impl Reencode for Reordering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indexes[old as usize])
    }

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        for kind in self.reordered(old)? {
            new.function(kind);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        new: &mut CodeSection,
        old: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        self.reordered(old)?.into_iter().try_for_each(|body| self.parse_function_body(new, body))
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{
        EntityType, ExportKind, ExportSection, Function, ImportSection, NameMap, NameSection,
        TypeSection, ValType,
    };

    use super::*;

    /// After an import, each function is its name, its type and the index of the one that it calls.
    fn program(functions: &[(&str, u32, u32)], exported: u32, is_named: bool) -> Vec<u8> {
        let (mut module, mut types, mut imports) =
            (Module::new(), TypeSection::new(), ImportSection::new());
        types.ty().function([], []);
        types.ty().function([ValType::I32], []);
        module.section(&types).section(imports.import("page", "log", EntityType::Function(0)));
        let (mut kinds, mut code, mut names) =
            (FunctionSection::new(), CodeSection::new(), NameMap::new());
        for (index, &(name, kind, callee)) in (1..).zip(functions) {
            let mut function = Function::new([]);
            function.instructions().call(callee).end();
            (_, _) = (kinds.function(kind), code.function(&function));
            names.append(index, name);
        }
        module.section(&kinds).section(ExportSection::new().export(
            "main",
            ExportKind::Func,
            exported,
        ));
        module.section(&code);
        if is_named {
            let mut section = NameSection::new();
            section.functions(&names);
            module.section(&section);
        }
        module.finish()
    }

    #[test]
    fn copies_of_a_function_end_up_together_and_every_call_follows() -> Result<()> {
        let before =
            program(&[("sort::h9", 0, 0), ("main::h1", 1, 3), ("sort::h2", 0, 1)], 2, true);
        let after = program(&[("main", 1, 3), ("sort", 0, 0), ("sort", 0, 2)], 1, false);
        assert_eq!(group_functions(&before)?, after);
        Ok(())
    }
}
