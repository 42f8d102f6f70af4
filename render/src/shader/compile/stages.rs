//! Calls the user's functions with a back end's inputs, and makes what they return safe to draw.

use naga::common::wgsl::TypeContext;
use naga::{Function, Handle};

use super::globals::Start;
use super::graph::{FALSE, Graph, Id, Node};
use super::lowering::{DISCARDED, Lowering, Path, Value};
use super::parse::{Parsed, start_of};
use super::schedule::Schedule;
use super::{MOST_STEPS, TOO_LONG, registers, slopes, wgsl};
use crate::shader::code::{Fault, Stages};
use crate::shader::fields::*;
use crate::shader::operation::{Kind, Operation};
use crate::shader::program::Program;

/// Each function that the engine calls: its name, its arguments' types and its result's.
const SIGNATURES: [(&str, &[&str], &str, &str); 5] = [
    ("vertex", &["Vertex"], "Vertex", "(in: Vertex) -> Vertex"),
    ("reach", &[], "f32", "() -> f32"),
    ("surface", &["Surface"], "Surface", "(in: Surface) -> Surface"),
    ("finish", &["Surface", "vec3<f32>"], "vec3<f32>", "(in: Surface, lit: vec3f) -> vec3f"),
    ("effect", &["Pixel"], "vec4<f32>", "(in: Pixel) -> vec4f"),
];

/// The members of `Vertex` and `Surface` that come first, and can be changed.
const MOVED: [Field; 4] = [POSITION, SMOOTH_NORMAL, UV, CUSTOM];
const PAINTED: [Field; 7] = [COLOR, ALPHA, NORMAL, EMISSIVE, METALNESS, ROUGHNESS, OCCLUSION];

/// The farthest that vertices may be moved, in metres, and the brightest light.
const MOST: f32 = 1e6;

pub(super) fn compile(parsed: &Parsed) -> Result<Stages, Fault> {
    let mut found = [None; 5];
    for (slot, (name, arguments, result, written)) in found.iter_mut().zip(SIGNATURES) {
        *slot = find(parsed, name);
        let Some(handle) = *slot else { continue };
        let (function, context) = (&parsed.module.functions[handle], parsed.module.to_ctx());
        let given = function.arguments.iter().map(|argument| context.type_to_string(argument.ty));
        let returned = function.result.as_ref().map(|result| context.type_to_string(result.ty));
        if !given.eq(arguments.iter().copied()) || returned.as_deref() != Some(result) {
            let cause = format_args!("the engine calls this function; write `fn {name}{written}`");
            return Err(Fault::new(place(parsed, handle), cause));
        }
    }
    let [vertex, reach, surface, finish, effect] = found;
    let for_materials = vertex.or(surface).or(finish).is_some();
    if !for_materials && effect.is_none() {
        let cause = "there is nothing to run; write `fn surface(in: Surface) -> Surface`, or \
                     `vertex`, `finish` or `effect`";
        return Err(Fault::new(None, cause));
    }
    let mut stages = Stages { for_materials, ..Stages::default() };
    if let Some(reach) = reach {
        let mut stage = Stage::new(parsed, reach, false)?;
        let metres = stage.reach(reach)?;
        stages.reach = stage.finish(&[(REACH, vec![metres])], Reads::Parameters)?;
    }
    if let Some(vertex) = vertex {
        stages.vertex = Stage::new(parsed, vertex, false)?.vertex(vertex, reach)?;
    }
    if let Some(surface) = surface {
        stages.mask = Stage::new(parsed, surface, true)?.mask(surface)?;
        stages.surface = Stage::new(parsed, surface, true)?.surface(surface)?;
    }
    if let Some(finish) = finish {
        stages.finish = Stage::new(parsed, finish, true)?.after_light(surface, finish)?;
    }
    if let Some(effect) = effect {
        stages.effect = Stage::new(parsed, effect, true)?.effect(effect)?;
    }
    Ok(stages)
}

fn find(parsed: &Parsed, name: &str) -> Option<Handle<Function>> {
    parsed.module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}

fn place(parsed: &Parsed, function: Handle<Function>) -> Option<usize> {
    start_of(parsed.module.functions.get_span(function), parsed.text_len)
}

/// The most that a stage may read.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reads {
    Parameters,
    Textures,
    Screen,
}

struct Stage<'m> {
    parsed: &'m Parsed,
    lowering: Lowering<'m>,
    path: Path,
    /// Where the stage's function starts.
    at: Option<usize>,
}

impl<'m> Stage<'m> {
    fn new(
        parsed: &'m Parsed,
        function: Handle<Function>,
        has_pixels: bool,
    ) -> Result<Self, Fault> {
        let Start { lowering, path, .. } = Start::new(parsed, has_pixels)?;
        Ok(Self { parsed, lowering, path, at: place(parsed, function) })
    }

    fn graph(&mut self) -> &mut Graph {
        &mut self.lowering.graph
    }

    fn inputs(&mut self, fields: &[Field]) -> Vec<Id> {
        fields.iter().flat_map(|field| field.slots()).map(|slot| self.graph().input(slot)).collect()
    }

    fn words(&mut self, first: usize, len: usize) -> Vec<Id> {
        (first..first + len).map(|at| self.graph().word(Kind::Float, at)).collect()
    }

    fn call(&mut self, function: Handle<Function>, arguments: &[&[Id]]) -> Result<Vec<Id>, Fault> {
        let arguments = arguments.iter().map(|numbers| Value::Numbers(numbers.to_vec())).collect();
        self.lowering.call(&mut self.path, function, arguments)
    }

    fn call_own(&mut self, name: &str, argument: &[Id]) -> Result<Vec<Id>, Fault> {
        let function = find(self.parsed, name).expect("the prelude defines it");
        self.call(function, &[argument])
    }

    /// Calls a function that returns its argument with some of the leading `fields` changed, and
    /// gives each of those with its new value.
    fn call_changing(
        &mut self,
        function: Handle<Function>,
        argument: &[Id],
        fields: &[Field],
    ) -> Result<Vec<(Field, Vec<Id>)>, Fault> {
        let (result, module) = (self.call(function, &[argument])?, &self.parsed.module);
        let ty = &module.types[module.functions[function].arguments[0].ty];
        let naga::TypeInner::Struct { members, .. } = &ty.inner else { return Ok(Vec::new()) };
        let (mut changed, mut at) = (Vec::new(), 0);
        for (index, member) in members.iter().enumerate() {
            let own = at..at + self.lowering.checked_size(&module.types[member.ty].inner)?;
            at = own.end;
            match fields.get(index) {
                _ if result[own.clone()] == argument[own.clone()] => {}
                Some(&field) => changed.push((field, result[own].to_vec())),
                None => {
                    let name = member.name.as_deref().unwrap_or_default();
                    return Err(Fault::new(
                        self.at,
                        format_args!(
                            "`{name}` can be read but not changed here; start from `var out = in;` and leave it"
                        ),
                    ));
                }
            }
        }
        Ok(changed)
    }

    fn refuse_discard(&self) -> Result<(), Fault> {
        match self.path.cells[DISCARDED] {
            FALSE => Ok(()),
            _ => Err(Fault::new(self.at, "only `fn surface` can `discard`")),
        }
    }

    fn reach(&mut self, function: Handle<Function>) -> Result<Id, Fault> {
        let metres = self.call(function, &[])?[0];
        self.refuse_discard()?;
        Ok(self.graph().within(metres, 0.0, MOST))
    }

    fn vertex(
        mut self,
        function: Handle<Function>,
        reach: Option<Handle<Function>>,
    ) -> Result<Option<Program>, Fault> {
        let reach = reach.map(|reach| self.reach(reach)).transpose()?;
        let own = self.inputs(&[POSITION, SMOOTH_NORMAL, UV, CUSTOM, COLOR, ALPHA, LOCAL, ORIGIN]);
        let argument = [own, self.words(words::EYE, 3), self.words(words::TIME, 1)].concat();
        let mut changed = self.call_changing(function, &argument, &MOVED)?;
        self.refuse_discard()?;
        for (field, values) in &mut changed {
            let old = self.inputs(&[*field]);
            *values = match (*field, reach) {
                (POSITION, Some(reach)) => leashed(self.graph(), &old, values, reach),
                (POSITION, None) => {
                    let cause = "a shader that moves vertices must say how far, for culling; add \
                                 `fn reach() -> f32 { return 0.5; }`, in metres";
                    return Err(Fault::new(self.at, cause));
                }
                (SMOOTH_NORMAL, _) => unit(self.graph(), &old, values),
                _ => self.graph().each([values], |graph, [value]| graph.within(value, -1e9, 1e9)),
            };
        }
        self.finish(&changed, Reads::Textures)
    }

    /// A `Surface` as the material makes it.
    fn surface_argument(&mut self, view: Vec<Id>, normal: Field) -> Vec<Id> {
        let painted =
            self.inputs(&PAINTED.map(|field| if field == NORMAL { normal } else { field }));
        let placed = self.inputs(&[POSITION, UV, CUSTOM, LOCAL, ORIGIN]);
        let (side, zero) = (self.graph().input(SIDE.at), self.graph().float(0.0));
        let (pixel, front) = (self.inputs(&[PIXEL]), vec![self.graph().less(zero, side)]);
        let frame = [self.words(words::EYE, 3), self.words(words::TIME, 1)].concat();
        [painted, placed, view, pixel, front, frame].concat()
    }

    fn surface(mut self, function: Handle<Function>) -> Result<Option<Program>, Fault> {
        let view = self.inputs(&[VIEW]);
        let argument = self.surface_argument(view, NORMAL);
        let mut changed = self.call_changing(function, &argument, &PAINTED)?;
        for (field, values) in &mut changed {
            let (old, graph) = (self.inputs(&[*field]), self.graph());
            let most = if [COLOR, EMISSIVE].contains(field) { MOST } else { 1.0 };
            *values = match *field {
                NORMAL => unit(graph, &old, values),
                _ => graph.each([values], |graph, [value]| graph.within(value, 0.0, most)),
            };
        }
        self.finish(&changed, Reads::Textures)
    }

    /// It runs in shadow maps too, where there is no viewer and no finished material.
    fn mask(mut self, function: Handle<Function>) -> Result<Option<Program>, Fault> {
        let (eye, position) = (self.words(words::EYE, 3), self.inputs(&[POSITION]));
        let (to_eye, zero) = (self.graph().difference(&eye, &position), self.graph().float(0.0));
        let view = unit(self.graph(), &[zero; 3], &to_eye);
        let argument = self.surface_argument(view, SMOOTH_NORMAL);
        self.call(function, &[&argument])?;
        let (discarded, at) = (std::mem::replace(&mut self.path.cells[DISCARDED], FALSE), self.at);
        if discarded == FALSE {
            return Ok(None);
        }
        let kept = self.graph().not(discarded);
        let kept = self.graph().convert(kept, Kind::Flag, Kind::Float);
        let program = self.finish(&[(KEPT, vec![kept])], Reads::Textures)?;
        let reads = program.as_ref().map(|program| program.reads).unwrap_or_default();
        match [EMISSIVE, METALNESS, ROUGHNESS, OCCLUSION].iter().find(|&&field| reads.has(field)) {
            Some(Field { name, .. }) => Err(Fault::new(
                at,
                format_args!(
                    "`discard` cannot depend on the material's `{name}`, which shadows lack; use a parameter or a texture"
                ),
            )),
            None => Ok(program),
        }
    }

    /// `finish` is given the surface that was lit, which is computed again for it.
    fn after_light(
        mut self,
        surface: Option<Handle<Function>>,
        function: Handle<Function>,
    ) -> Result<Option<Program>, Fault> {
        let (view, lit) = (self.inputs(&[VIEW]), self.inputs(&[LIT]));
        let mut argument = self.surface_argument(view, NORMAL);
        if let Some(surface) = surface {
            argument = self.call(surface, &[&argument])?;
            self.path.cells[DISCARDED] = FALSE;
        }
        let color = self.call(function, &[&argument, &lit])?;
        self.refuse_discard()?;
        let color = self.graph().each([&color], |graph, [value]| graph.within(value, 0.0, MOST));
        self.finish(&[(LIT, color)], Reads::Textures)
    }

    fn effect(mut self, function: Handle<Function>) -> Result<Option<Program>, Fault> {
        let (pixel, size) = (self.inputs(&[PIXEL]), self.words(words::FIELD, 2));
        let uv = self.graph().each([&pixel, &size], |graph, [at, side]| graph.divide(at, side));
        let color = self.call_own("playhouse_screen", &uv)?;
        let argument = [color, uv, pixel, size, self.words(words::TIME, 1)].concat();
        let color = self.call(function, &[&argument])?;
        self.refuse_discard()?;
        let stored = self.call_own("playhouse_stored", &color)?;
        self.finish(&[(COLOR, stored[..3].to_vec()), (ALPHA, vec![stored[3]])], Reads::Screen)
    }

    /// The program that writes these fields, if there are any.
    fn finish(self, fields: &[(Field, Vec<Id>)], reads: Reads) -> Result<Option<Program>, Fault> {
        let Lowering { mut graph, has_pixels, .. } = self.lowering;
        let outputs = fields.iter().flat_map(|(field, values)| field.slots().zip(values.clone()));
        let mut outputs: Vec<(usize, Id)> = outputs.collect();
        if graph.nodes.iter().any(|node| matches!(node, Node::Slope(..))) {
            let moved;
            (graph, moved) = slopes::without_slopes(&graph, has_pixels);
            outputs.iter_mut().for_each(|output| output.1 = moved[output.1]);
        }
        let schedule = Schedule::new(graph, outputs);
        if schedule.order.len() > MOST_STEPS {
            return Err(Fault::new(self.at, TOO_LONG));
        }
        let mut program = registers::assemble(&schedule);
        if program.textures != 0 && reads == Reads::Parameters {
            return Err(Fault::new(self.at, "`reach` can read parameters, but not textures"));
        }
        if program.textures >> SCREEN != 0 && reads < Reads::Screen {
            return Err(Fault::new(self.at, "only `fn effect` can read the `screen`"));
        }
        program.wgsl = wgsl::statements(&schedule);
        Ok((!fields.is_empty()).then_some(program))
    }
}

/// `new`, drawn back to within `reach` of `old`; or `old`, if it is not finite.
fn leashed(graph: &mut Graph, old: &[Id], new: &[Id], reach: Id) -> Vec<Id> {
    let offset = graph.difference(new, old);
    let length = graph.length(&offset);
    let is_finite = graph.with(Operation::Less, length, 1e18);
    let length = graph.with(Operation::Max, length, 1e-18);
    let share = graph.divide(reach, length);
    let share = graph.with(Operation::Min, share, 1.0);
    graph.each([old, &offset], |graph, [old, offset]| {
        let moved = graph.compute(Operation::MultiplyAdd, &[offset, share, old]);
        graph.select(is_finite, moved, old)
    })
}

/// The direction of `new`; or `old`, if it has none.
fn unit(graph: &mut Graph, old: &[Id], new: &[Id]) -> Vec<Id> {
    let (length, least, one) = (graph.length(new), graph.float(1e-18), graph.float(1.0));
    let (is_long, is_finite) =
        (graph.less(least, length), graph.with(Operation::Less, length, 1e18));
    let (is_sound, inverse) = (graph.and(is_long, is_finite), graph.divide(one, length));
    let scaled = graph.scaled(new, inverse);
    graph.each([&scaled, old], |graph, [new, old]| graph.select(is_sound, new, old))
}
