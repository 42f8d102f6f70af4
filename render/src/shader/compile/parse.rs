//! From text to naga's checked IR, with faults placed in the user's text.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::{ParseError, parse_str};
use naga::proc::TypeResolution;
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{AddressSpace, GlobalVariable, Handle, Module, Scalar, Span, TypeInner, VectorSize};

use crate::shader::code::Fault;

const PRELUDE: &str = include_str!("prelude.wgsl");

pub(super) struct Parsed {
    pub module: Module,
    pub info: ModuleInfo,
    /// What was declared `var<uniform>`.
    pub uniforms: Vec<Handle<GlobalVariable>>,
    /// The length of the user's text, which comes first.
    pub text_len: usize,
}

/// Where a span starts, if that is in the user's text.
pub(super) fn start_of(span: Span, text_len: usize) -> Option<usize> {
    span.to_range().map(|range| range.start).filter(|&start| start < text_len)
}

pub(super) fn parse(text: &str) -> Result<Parsed, Fault> {
    let (mut module, text_len) = (parse_with_prelude(text)?, text.len());
    let refuse = |span: Span, cause: &str| Err(Fault::new(start_of(span, text_len), cause));
    if let Some(entry) = module.entry_points.first() {
        let span = entry.function.body.span_iter().next().map(|(_, &span)| span);
        let cause = "the engine supplies the entry points, so remove @vertex, @fragment or \
                     @compute, and write `fn vertex`, `fn surface` or `fn effect`";
        return refuse(span.unwrap_or_default(), cause);
    }
    if let Some((handle, _)) = module.overrides.iter().next() {
        let cause = "`override` is not supported; write `var<uniform>` for a parameter";
        return refuse(module.overrides.get_span(handle), cause);
    }
    let mut uniforms = Vec::new();
    for (handle, global, span) in module.global_variables.iter_mut_span() {
        match global.space {
            // Only a private variable may have a default, be a `bool`, or be any array.
            AddressSpace::Uniform => {
                global.space = AddressSpace::Private;
                uniforms.push(handle);
            }
            AddressSpace::Private | AddressSpace::Handle => {}
            _ => {
                let cause = "`var<storage>`, `var<workgroup>` and `var<immediate>` are not \
                             supported; write `var<uniform>` for a parameter";
                return refuse(*span, cause);
            }
        }
        global.binding = None;
    }
    let flags = ValidationFlags::all()
        - ValidationFlags::BINDINGS
        - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    let info =
        Validator::new(flags, Capabilities::default()).validate(&module).map_err(|error| {
            let places = error.spans().filter_map(|&(span, _)| start_of(span, text_len));
            Fault::new(places.last(), explain(error.as_inner(), &module, text))
        })?;
    Ok(Parsed { module, info, uniforms, text_len })
}

fn parse_with_prelude(text: &str) -> Result<Module, Fault> {
    let mut whole = format!("{text}\n{PRELUDE}");
    loop {
        let error = match parse_str(&whole) {
            Ok(module) => return Ok(module),
            Err(error) => error,
        };
        let starts = || error.labels().filter_map(|(span, _)| Some(span.to_range()?.start));
        let helpers = whole.rfind("\n// ").unwrap_or(whole.len());
        let clash =
            starts().find(|&at| at > helpers && error.message().starts_with("redefinition"));
        if let Some(at) = clash {
            let line = whole[..at].rfind('\n').unwrap_or(at);
            whole.replace_range(
                line..whole[at..].find('\n').map_or(whole.len(), |len| at + len),
                "",
            );
        } else if error.message().starts_with("redefinition")
            || error
                .labels()
                .take(1)
                .all(|(span, _)| span.to_range().is_none_or(|it| it.end <= text.len()))
        {
            return Err(fault(&error, text));
        } else {
            // Something was left open, which the text alone shows at its end.
            return Err(fault(&parse_str(text).err().unwrap_or(error), text));
        }
    }
}

fn fault(error: &ParseError, text: &str) -> Fault {
    let mut starts = error.labels().filter_map(|(span, _)| Some(span.to_range()?.start));
    let at = starts.find(|&at| at <= text.len()).map(|at| at.min(text.trim_end().len()));
    if at.and_then(|at| text.get(at..)).is_some_and(|rest| rest.starts_with("/*")) {
        return Fault::new(at, "this comment is never closed; add `*/`");
    }
    let causes: Vec<_> = [error.message()].into_iter().chain(error.notes()).collect();
    Fault::new(at, causes.join("; "))
}

/// The validator's words, with the user's own text in place of its numbers for expressions, and
/// types as WGSL writes them.
fn explain(error: &ValidationError, module: &Module, text: &str) -> String {
    let causes = std::iter::successors(Some(error as &dyn Error), |&cause| cause.source());
    let mut words = causes.last().map(ToString::to_string).unwrap_or_default();
    for scalar in [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::BOOL] {
        let sizes = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad];
        let vectors = sizes.map(|size| TypeInner::Vector { size, scalar });
        let matrices =
            sizes.map(|columns| sizes.map(|rows| TypeInner::Matrix { columns, rows, scalar }));
        for inner in [matrices.as_flattened(), &vectors, &[TypeInner::Scalar(scalar)]].concat() {
            let name =
                module.to_ctx().type_resolution_to_string(&TypeResolution::Value(inner.clone()));
            words = words.replace(&format!("{inner:?}"), &name);
        }
    }
    if let &ValidationError::Function { handle, .. } = error {
        let expressions = &module.functions[handle].expressions;
        for (expression, _) in expressions.iter() {
            let number = format!(" {expression:?}");
            let written =
                expressions.get_span(expression).to_range().and_then(|range| text.get(range));
            if let Some(written) = written.filter(|_| !words.contains(&format!("type{number}"))) {
                words = words.replace(&number, &format!(" `{written:.60}`"));
            }
        }
    }
    words
}
