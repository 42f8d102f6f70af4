//! A shader's parameters, textures and private variables.

use naga::common::wgsl::TypeContext;
use naga::{Handle, ImageClass, ImageDimension, ScalarKind, Type, TypeInner};

use super::graph::{FALSE, Graph, TRUE};
use super::lowering::{Lowering, Path, Value, list_kinds};
use super::parse::Parsed;
use crate::shader::code::{Fault, Parameter, Place};
use crate::shader::fields::{MOST_TEXTURES, SCREEN, words};

/// How many turns all the loops of one call of a stage may take between them.
const MOST_TURNS: u32 = 4096;

/// The start of a stage: nothing is computed, and every global variable has its first value.
pub(super) struct Start<'m> {
    pub lowering: Lowering<'m>,
    pub path: Path,
    pub parameters: Vec<Parameter>,
    /// The draw's words, with the parameters' defaults.
    pub words: Vec<u32>,
}

impl<'m> Start<'m> {
    pub fn new(parsed: &'m Parsed, has_pixels: bool) -> Result<Self, Fault> {
        let (Parsed { module, info, uniforms, text_len }, mut graph) = (parsed, Graph::new());
        let path = Path { active: TRUE, cells: vec![FALSE, graph.uint(MOST_TURNS)] };
        let lowering = Lowering {
            module,
            info,
            graph,
            globals: vec![Value::Sampler; module.global_variables.len()],
            read_only: 0..0,
            has_pixels,
            rolled: Vec::new(),
            depth: 0,
            text_len: *text_len,
            at: None,
            work: 0,
        };
        let words = vec![0; words::PARAMETERS];
        let mut start = Self { lowering, path, parameters: Vec::new(), words };
        let mut globals: Vec<_> = module.global_variables.iter().collect();
        globals.sort_by_key(|(handle, _)| !uniforms.contains(handle));
        let first = start.path.cells.len();
        for (handle, global) in globals {
            start.lowering.reach(module.global_variables.get_span(handle));
            let is_uniform = uniforms.contains(&handle);
            start.lowering.globals[handle.index()] = start.global(global, is_uniform)?;
            if is_uniform {
                start.lowering.read_only = first..start.path.cells.len();
            }
        }
        start.words.resize(start.words.len().next_multiple_of(4), 0);
        Ok(start)
    }

    fn global(&mut self, global: &naga::GlobalVariable, is_uniform: bool) -> Result<Value, Fault> {
        let (module, name) = (self.lowering.module, global.name.as_deref().unwrap_or_default());
        let type_name = module.to_ctx().type_to_string(global.ty);
        match module.types[global.ty].inner {
            TypeInner::Sampler { comparison: false } => return Ok(Value::Sampler),
            TypeInner::Image {
                dim: ImageDimension::D2,
                arrayed: false,
                class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
            } => return self.texture(name, type_name),
            TypeInner::Sampler { .. }
            | TypeInner::Image { .. }
            | TypeInner::BindingArray { .. } => {
                return Err(self.lowering.unsupported(format_args!("`{type_name}`")));
            }
            _ => {}
        }
        let mut numbers = match global.init {
            Some(init) => self.lowering.constant(&module.global_expressions, init)?,
            None => self.lowering.zero(global.ty)?,
        };
        self.lowering.spend(numbers.len())?;
        if is_uniform {
            let (first, mut kinds) = (self.words.len(), Vec::new());
            if first + numbers.len() > words::PARAMETERS + words::MOST_NUMBERS {
                return Err(self.lowering.fault(format_args!(
                    "the parameters have more than {} numbers; keep a large table in a texture",
                    words::MOST_NUMBERS
                )));
            }
            self.list_parameters(name, global.ty, first, true)?;
            list_kinds(module, global.ty, &mut kinds);
            for (number, kind) in numbers.iter_mut().zip(kinds) {
                self.words.push(self.lowering.graph.bits(*number).unwrap_or(0));
                *number = self.lowering.graph.word(kind, self.words.len() - 1);
            }
        }
        let first = self.path.cells.len();
        self.path.cells.extend(numbers);
        Ok(Value::Pointer(vec![(TRUE, first)]))
    }

    fn texture(&mut self, name: &str, type_name: String) -> Result<Value, Fault> {
        if name == "playhouse_picture" {
            return Ok(Value::Texture(SCREEN));
        }
        let is_texture = |it: &&Parameter| matches!(it.place, Place::Texture(_));
        let texture = self.parameters.iter().filter(is_texture).count();
        if texture == MOST_TEXTURES {
            return Err(self.lowering.fault(format_args!(
                "a shader may have {MOST_TEXTURES} textures; use the material's maps for others, \
                 or pack them into channels"
            )));
        }
        self.add(Parameter { name: name.into(), type_name, place: Place::Texture(texture) })?;
        Ok(Value::Texture(texture))
    }

    /// Lists a variable, or each of its members if it is a struct, and returns the word after it.
    fn list_parameters(
        &mut self,
        name: &str,
        ty: Handle<Type>,
        mut at: usize,
        is_global: bool,
    ) -> Result<usize, Fault> {
        let module = self.lowering.module;
        let mut element = &module.types[ty].inner;
        if let (TypeInner::Struct { members, .. }, true) = (element, is_global) {
            for member in members {
                let name = member.name.as_deref().unwrap_or_default();
                at = self.list_parameters(name, member.ty, at, false)?;
            }
            return Ok(at);
        }
        while let &TypeInner::Array { base, .. } = element {
            element = &module.types[base].inner;
        }
        let width = match *element {
            TypeInner::Scalar(_) => 1,
            TypeInner::Vector { size, .. } | TypeInner::Matrix { rows: size, .. } => size as usize,
            _ => return Err(self.lowering.unsupported("a struct within a parameter")),
        };
        let (type_name, mut kinds) = (module.to_ctx().type_to_string(ty), Vec::new());
        list_kinds(module, ty, &mut kinds);
        let place = Place::Words { at, len: kinds.len(), width, kind: kinds[0] };
        self.add(Parameter { name: name.into(), type_name, place })?;
        Ok(at + kinds.len())
    }

    fn add(&mut self, parameter: Parameter) -> Result<(), Fault> {
        if self.parameters.iter().any(|other| other.name == parameter.name) {
            let name = &parameter.name;
            return Err(self
                .lowering
                .fault(format_args!("two parameters are called `{name}`; rename one")));
        }
        self.parameters.push(parameter);
        Ok(())
    }
}
