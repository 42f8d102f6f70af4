//! Lowers statements. Lanes that part ways are paths of their own until they meet again.

use naga::{Block, Expression, Function, Handle, Statement, SwitchCase, SwitchValue};

use super::graph::{FALSE, Id, Node, TRUE};
use super::lowering::{Call, DISCARDED, Lowering, Path, TURNS_LEFT, Value};
use crate::shader::code::Fault;
use crate::shader::operation::Operation;

/// A loop is unrolled if constants end it within this many turns and this many nodes.
const MOST_UNROLLED: (usize, usize) = (16, 4000);

/// How deep blocks and calls may lie within each other.
const DEEPEST: usize = 100;

/// The path that goes on after a statement, unless all its lanes have left.
type Onward = Result<Option<Path>, Fault>;

#[derive(Clone, Copy)]
struct Loop<'m> {
    body: &'m Block,
    continuing: &'m Block,
    break_if: Option<Handle<Expression>>,
}

impl Call<'_> {
    fn waiting(&self) -> [usize; 3] {
        [self.breaks.len(), self.continues.len(), self.returns.len()]
    }
}

impl<'m> Lowering<'m> {
    /// Inlines a call, and gives the numbers of its result.
    pub fn call(
        &mut self,
        path: &mut Path,
        handle: Handle<Function>,
        arguments: Vec<Value>,
    ) -> Result<Vec<Id>, Fault> {
        let (function, result) = (&self.module.functions[handle], path.cells.len());
        let mut inner = path.clone();
        if let Some(result) = &function.result {
            inner.cells.extend(self.zero(result.ty)?);
        }
        let (result_end, mut locals) = (inner.cells.len(), Vec::new());
        for (handle, local) in function.local_variables.iter() {
            self.reach(function.local_variables.get_span(handle));
            locals.push(inner.cells.len());
            inner.cells.extend(match local.init {
                Some(init) => self.constant(&function.expressions, init)?,
                None => self.zero(local.ty)?,
            });
        }
        self.spend(function.expressions.len() / 8 + inner.cells.len() / 8)?;
        let (values, info) = (vec![None; function.expressions.len()], &self.info[handle]);
        let (breaks, continues, returns) = Default::default();
        let mut call =
            Call { function, info, arguments, values, locals, result, breaks, continues, returns };
        let end = self.block(&mut call, inner, &function.body)?;
        call.returns.extend(end);
        call.returns.iter_mut().for_each(|path| path.cells.truncate(result_end));
        let Some(Path { mut cells, .. }) = self.join(call.returns)? else {
            return Err(self.fault("this function never returns"));
        };
        let numbers = cells.split_off(result);
        path.cells = cells;
        Ok(numbers)
    }

    /// The path of all these paths' lanes.
    fn join(&mut self, mut paths: Vec<Path>) -> Onward {
        let Some(mut all) = paths.pop() else { return Ok(None) };
        for path in paths.into_iter().rev() {
            self.spend(path.cells.len() / 8)?;
            for (cell, own) in all.cells.iter_mut().zip(path.cells) {
                if *cell != own {
                    *cell = self.graph.merge(path.active, own, *cell);
                }
            }
            all.active = self.graph.or(path.active, all.active);
        }
        Ok(Some(all))
    }

    fn block(&mut self, call: &mut Call<'m>, path: Path, block: &'m Block) -> Onward {
        if self.depth == DEEPEST {
            let cause = format_args!("blocks and calls lie over {DEEPEST} deep here; flatten them");
            return Err(self.fault(cause));
        }
        self.depth += 1;
        let mut onward = Some(path);
        for (statement, &span) in block.span_iter() {
            let Some(path) = onward else { break };
            self.reach(span);
            self.spend(1)?;
            onward = self.statement(call, path, statement)?;
        }
        self.depth -= 1;
        Ok(onward)
    }

    fn statement(
        &mut self,
        call: &mut Call<'m>,
        mut path: Path,
        statement: &'m Statement,
    ) -> Onward {
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    self.reach(call.function.expressions.get_span(handle));
                    call.values[handle.index()] = Some(self.expression(call, &path, handle)?);
                }
            }
            Statement::Block(ref block) => return self.block(call, path, block),
            Statement::If { condition, ref accept, ref reject } => {
                let yes = self.numbers(call, condition)?[0];
                let no = self.graph.not(yes);
                return self.branches(call, path, vec![(yes, accept), (no, reject)], false);
            }
            Statement::Switch { selector, ref cases } => {
                let selector = self.numbers(call, selector)?[0];
                let branches = self.cases(selector, cases);
                return self.branches(call, path, branches, true);
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.any_loop(call, path, Loop { body, continuing, break_if });
            }
            Statement::Break => {
                call.breaks.push(path);
                return Ok(None);
            }
            Statement::Continue => {
                call.continues.push(path);
                return Ok(None);
            }
            Statement::Return { value } => {
                if let Some(value) = value {
                    let numbers = self.numbers(call, value)?;
                    path.cells[call.result..][..numbers.len()].copy_from_slice(&numbers);
                }
                call.returns.push(path);
                return Ok(None);
            }
            Statement::Kill => path.cells[DISCARDED] = TRUE,
            Statement::Store { pointer, value } => {
                let numbers = self.numbers(call, value)?;
                for (chosen, first) in self.pointer(call, pointer)? {
                    if self.read_only.contains(&first) {
                        return Err(self.fault("a parameter cannot be changed; copy it to a `var`"));
                    }
                    self.spend(numbers.len() / 8)?;
                    for (cell, &number) in path.cells[first..].iter_mut().zip(&numbers) {
                        *cell = self.graph.select(chosen, number, *cell);
                    }
                }
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|&argument| self.value(call, argument));
                let arguments = arguments.collect::<Result<_, _>>()?;
                let numbers = self.call(&mut path, function, arguments)?;
                if let Some(result) = result {
                    call.values[result.index()] = Some(Value::Numbers(numbers));
                }
            }
            Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => {
                return Err(self.unsupported("a barrier"));
            }
            _ => return Err(self.unsupported("an atomic, subgroup or ray operation")),
        }
        Ok(Some(path))
    }

    /// Each body of a switch, with the flag of the lanes that take it.
    fn cases(&mut self, selector: Id, cases: &'m [SwitchCase]) -> Vec<(Id, &'m Block)> {
        let graph = &mut self.graph;
        let matches: Vec<Option<Id>> = (cases.iter())
            .map(|case| {
                let value = graph.uint(match case.value {
                    SwitchValue::I32(value) => value.cast_unsigned(),
                    SwitchValue::U32(value) => value,
                    SwitchValue::Default => return None,
                });
                Some(graph.compute(Operation::WordEqual, &[selector, value]))
            })
            .collect();
        let any = matches.iter().flatten().fold(FALSE, |any, &one| graph.or(any, one));
        let (otherwise, mut taken, mut branches) = (graph.not(any), FALSE, Vec::new());
        for (case, matched) in cases.iter().zip(matches) {
            taken = graph.or(taken, matched.unwrap_or(otherwise));
            // In WGSL only the empty cases of a list, such as `case 1, 2`, fall through.
            if !case.fall_through {
                branches.push((std::mem::replace(&mut taken, FALSE), &case.body));
            }
        }
        branches
    }

    /// Runs blocks of which each lane takes exactly one.
    fn branches(
        &mut self,
        call: &mut Call<'m>,
        path: Path,
        branches: Vec<(Id, &'m Block)>,
        takes_breaks: bool,
    ) -> Onward {
        let (waiting, mut ends) = (call.waiting(), Vec::new());
        for (taken, block) in branches.into_iter().filter(|branch| branch.0 != FALSE) {
            let active = self.graph.and(path.active, taken);
            let mark = (taken != TRUE).then(|| self.graph.open(Node::Branch(active)));
            self.spend(path.cells.len() / 8)?;
            ends.extend(self.block(call, Path { active, cells: path.cells.clone() }, block)?);
            if let Some(mark) = mark {
                self.graph.close(mark);
            }
        }
        if takes_breaks {
            ends.extend(call.breaks.drain(waiting[0]..));
        }
        let (onward, none_left) = (self.join(ends)?, call.waiting() == waiting);
        Ok(onward.map(|end| if none_left { Path { active: path.active, ..end } } else { end }))
    }

    /// One turn of a loop. What breaks or returns is left waiting.
    fn turn(&mut self, call: &mut Call<'m>, path: Path, parts: Loop<'m>) -> Onward {
        let earlier = call.continues.len();
        let end = self.block(call, path, parts.body)?;
        let ends = call.continues.drain(earlier..).chain(end).collect();
        let Some(path) = self.join(ends)? else { return Ok(None) };
        let Some(mut path) = self.block(call, path, parts.continuing)? else { return Ok(None) };
        if let Some(condition) = parts.break_if {
            let stops = self.numbers(call, condition)?[0];
            if stops != FALSE {
                let active = self.graph.and(path.active, stops);
                call.breaks.push(Path { active, cells: path.cells.clone() });
            }
            let goes_on = self.graph.not(stops);
            path.active = self.graph.and(path.active, goes_on);
        }
        Ok((path.active != FALSE).then_some(path))
    }

    fn any_loop(&mut self, call: &mut Call<'m>, path: Path, parts: Loop<'m>) -> Onward {
        let ([breaks, _, returns], at) = (call.waiting(), self.at);
        let address = std::ptr::from_ref(parts.body).addr();
        if !self.rolled.contains(&address) {
            let (mark, nodes) = (self.graph.mark(), self.graph.nodes.len());
            let mut current = path.clone();
            for _ in 0..=MOST_UNROLLED.0 {
                let Some(next) = self.turn(call, current, parts)? else {
                    let ends = call.breaks.split_off(breaks);
                    let end = self.join(ends)?;
                    let all = call.returns.len() == returns;
                    return Ok(
                        end.map(|end| if all { Path { active: path.active, ..end } } else { end })
                    );
                };
                let parted = call.breaks.len() > breaks || call.returns.len() > returns;
                if parted || self.graph.nodes.len() - nodes > MOST_UNROLLED.1 {
                    break;
                }
                current = next;
            }
            self.graph.forget(mark);
            self.rolled.push(address);
            call.breaks.truncate(breaks);
            call.returns.truncate(returns);
        }
        // A trial in which nothing is known of any cell shows which of them the loop can change.
        let every_cell: Vec<usize> = (0..path.cells.len()).collect();
        let changed = self.rolled_loop(call, &path, parts, &every_cell)?.changed;
        let RolledLoop { cells, returned, breaks, .. } =
            self.rolled_loop(call, &path, parts, &changed)?;
        if !breaks && returned.is_none() {
            return Err(Fault::new(at, "this loop never ends; give it a `break` or a condition"));
        }
        let mut active = path.active;
        if let Some(returned) = returned {
            call.returns.push(Path { active: returned, cells: cells.clone() });
            let stayed = self.graph.not(returned);
            active = self.graph.and(active, stayed);
        }
        Ok(Some(Path { active, cells }))
    }

    /// Adds a loop that carries the given cells from turn to turn.
    fn rolled_loop(
        &mut self,
        call: &mut Call<'m>,
        path: &Path,
        parts: Loop<'m>,
        carried: &[usize],
    ) -> Result<RolledLoop, Fault> {
        let ([breaks, _, returns], graph) = (call.waiting(), &mut self.graph);
        let (zero, one, mut cells) = (graph.uint(0), graph.uint(1), path.cells.clone());
        let has_turns = graph.compute(Operation::IntLess, &[zero, cells[TURNS_LEFT]]);
        let starts = graph.and(path.active, has_turns);
        let (running, returned) = (graph.carry(starts), graph.carry(FALSE));
        carried.iter().for_each(|&cell| cells[cell] = graph.carry(cells[cell]));

        let mark = graph.open(Node::Loop(running));
        let mut top = Path { active: running, cells: cells.clone() };
        top.cells[TURNS_LEFT] = graph.compute(Operation::WordSubtract, &[cells[TURNS_LEFT], one]);
        let onward = self.turn(call, top, parts)?;
        let mut ends = call.returns.split_off(returns);
        let graph = &mut self.graph;
        let any_returned = ends.iter().fold(returned, |any, end| graph.or(any, end.active));
        graph.set_next(returned, any_returned);
        let goes_on = onward.as_ref().map_or(FALSE, |path| {
            let has_turns = graph.compute(Operation::IntLess, &[zero, path.cells[TURNS_LEFT]]);
            graph.and(path.active, has_turns)
        });
        graph.set_next(running, goes_on);
        let has_breaks = call.breaks.len() > breaks;
        ends.extend(call.breaks.drain(breaks..).chain(onward));
        let mut changed = Vec::new();
        if let Some(end) = self.join(ends)? {
            for &cell in carried.iter().filter(|&&cell| end.cells[cell] != cells[cell]) {
                let next = self.graph.merge(running, end.cells[cell], cells[cell]);
                self.graph.set_next(cells[cell], next);
                changed.push(cell);
            }
        }
        self.graph.close(mark);
        let returned = (any_returned != returned).then_some(returned);
        Ok(RolledLoop { cells, changed, returned, breaks: has_breaks })
    }
}

struct RolledLoop {
    /// As they are after it.
    cells: Vec<Id>,
    changed: Vec<usize>,
    /// The lanes that returned from within it, if any can.
    returned: Option<Id>,
    breaks: bool,
}
