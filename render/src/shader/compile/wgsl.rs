//! Writes a schedule as WGSL for the gpu back end.
//!
//! A driver never sees the user's text. So no name of theirs can clash with the engine's, loops are
//! bounded as they are on the cpu, and a shader that compiled here compiles there.

use std::collections::BTreeMap;

use super::graph::{Id, Node};
use super::schedule::Schedule;
use crate::shader::fields::{FIELDS, VARYING};
use crate::shader::operation::{Kind, Operation};

/// The statements that fill the fields `o` from the fields `i`. They read `custom_words`, and call
/// `custom_sample_0` and so on.
pub(super) fn statements(schedule: &Schedule) -> String {
    let (nodes, kinds) = (&schedule.graph.nodes, &schedule.graph.kinds);
    let is_value = |id: Id| {
        !matches!(nodes[id], Node::Sample(..) | Node::Loop(_) | Node::Branch(_) | Node::End)
    };
    // A value that outlives a branch is declared before it.
    let mut early = BTreeMap::<Id, Vec<Id>>::new();
    for &id in schedule.order.iter().filter(|&&id| is_value(id)) {
        if let Some(branch) = schedule.escaped(id).last() {
            early.entry(branch).or_default().push(id);
        }
    }
    let mut lines = Vec::new();
    for &id in &schedule.order {
        for &value in early.get(&id).into_iter().flatten() {
            lines.push(format!("var v{value}: {};", type_name(kinds[value])));
        }
        let value = match nodes[id] {
            Node::Constant(Kind::Float, bits) => format!("{:e}f", f32::from_bits(bits)),
            Node::Constant(Kind::Flag, bits) => (bits != 0).to_string(),
            Node::Constant(_, bits) => format!("{bits}u"),
            Node::Word(kind, at) => {
                let word = format!("custom_words[{}][{}]", at / 4, at % 4);
                match kind {
                    Kind::Float => format!("bitcast<f32>({word})"),
                    Kind::Flag => format!("{word} != 0u"),
                    _ => word,
                }
            }
            Node::Input(slot) => format!("i.{}", member(slot)),
            Node::Compute(operation, operands) => computation(operation, operands),
            Node::Sample(texture, [u, v, a, b, c, d]) => {
                let arguments = format!("vec2(v{u}, v{v}), vec2(v{a}, v{b}), vec2(v{c}, v{d})");
                lines.push(format!("let v{id} = custom_sample_{texture}({arguments});"));
                continue;
            }
            Node::Channel(sample, channel) => format!("v{sample}[{channel}]"),
            Node::Carry { first, .. } => format!("v{first}"),
            Node::Slope(..) => continue,
            Node::Loop(flag) => {
                lines.push(format!("while v{flag} {{"));
                continue;
            }
            Node::Branch(flag) => {
                lines.push(format!("if v{flag} {{"));
                continue;
            }
            Node::End => {
                let start = schedule.scopes[id].filter(|&at| matches!(nodes[at], Node::Loop(_)));
                let carries = start.into_iter().flat_map(|start| schedule.carries(start));
                lines.extend(carries.map(|(carry, next)| format!("v{carry} = v{next};")));
                lines.push("}".into());
                continue;
            }
        };
        let keyword = match nodes[id] {
            _ if schedule.escaped(id).next().is_some() => "",
            Node::Carry { .. } => "var ",
            _ => "let ",
        };
        lines.push(format!("{keyword}v{id} = {value};"));
    }
    lines.extend(schedule.outputs.iter().map(|&(slot, id)| format!("o.{} = v{id};", member(slot))));
    lines.join("\n")
}

fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Float => "f32",
        Kind::Flag => "bool",
        _ => "u32",
    }
}

/// Where a slot is among the fields: `alpha`, `position[1]` or `uv_dx[0]`.
fn member(slot: usize) -> String {
    let (slot, suffix) = match slot / VARYING {
        1 => (slot - VARYING, "_dx"),
        2 => (slot - 2 * VARYING, "_dy"),
        _ => (slot, ""),
    };
    let fields = FIELDS.iter().filter(|field| field.slots().contains(&slot));
    let names = fields.map(|field| match field.len {
        1 => field.name.to_owned(),
        _ => format!("{}{suffix}[{}]", field.name, slot - field.at),
    });
    names.collect()
}

fn computation(operation: Operation, operands: [Id; 3]) -> String {
    let (kinds, result, template) = operation.definition();
    let mut text = template.to_owned();
    for ((name, kind), id) in ["$a", "$b", "$c"].into_iter().zip(kinds).zip(operands) {
        let operand =
            if *kind == Kind::Int { format!("bitcast<i32>(v{id})") } else { format!("v{id}") };
        text = text.replace(name, &operand);
    }
    if result == Kind::Int { format!("bitcast<u32>({text})") } else { text }
}
