//! Random programs, in which neighbouring pixels part ways, held against a plain interpreter.

use playhouse_math::Rng;

use super::values;

const VARIABLES: [&str; 3] = ["a", "b", "c"];

/// `variable % modulus`, or the enclosing loop's counter in place of a variable.
#[derive(Clone, Copy)]
struct Test(Option<usize>, u32);

enum Statement {
    Mix {
        to: usize,
        from: usize,
        factor: u32,
    },
    Set(usize, u32),
    If(Test, Vec<Statement>, Vec<Statement>),
    /// With the cases `0, 2`, `default` and `1`.
    Switch(Test, [Vec<Statement>; 3]),
    /// Runs `a % turns` times if the count varies.
    Loop {
        turns: u32,
        varies: bool,
        body: Vec<Statement>,
    },
    Call(usize),
    Break,
    Continue,
    Return,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: u32,
    can_break: bool,
    in_loop: bool,
    can_call: bool,
}

fn random_block(rng: &mut Rng, place: Place) -> Vec<Statement> {
    let inner = Place { depth: place.depth + 1, ..place };
    let mut block: Vec<_> = (0..rng.range(1..4)).map(|_| random_statement(rng, inner)).collect();
    block.extend(match rng.range(0..12) {
        0 | 1 if place.can_break => Some(Statement::Break),
        2 | 3 if place.in_loop => Some(Statement::Continue),
        4 if place.depth > 0 => Some(Statement::Return),
        _ => None,
    });
    block
}

fn random_statement(rng: &mut Rng, place: Place) -> Statement {
    let [to, from] = [(); 2].map(|()| rng.range(0..3_u32) as usize);
    let test = Test(rng.chance(0.7).then_some(from), rng.range(2..5));
    match rng.range(if place.depth > 3 { 6..12 } else { 0..12 }) {
        0..=2 => Statement::If(test, random_block(rng, place), random_block(rng, place)),
        3 => {
            let place = Place { can_break: true, ..place };
            Statement::Switch(test, [(); 3].map(|()| random_block(rng, place)))
        }
        4 | 5 => Statement::Loop {
            turns: rng.range(1..5),
            varies: rng.chance(0.5),
            body: random_block(rng, Place { can_break: true, in_loop: true, ..place }),
        },
        6 if place.can_call => Statement::Call(to),
        7 if rng.chance(0.3) => Statement::Set(to, rng.range(0..9)),
        _ => Statement::Mix { to, from, factor: rng.range(3..99) },
    }
}

fn write(block: &[Statement]) -> String {
    let test = |Test(variable, modulus)| {
        format!("{} % {modulus}u", variable.map_or("i", |at| VARIABLES[at]))
    };
    let line = |statement: &Statement| match *statement {
        Statement::Mix { to, from, factor } => {
            let [to, from] = [VARIABLES[to], VARIABLES[from]];
            format!("{to} = ({to} * {factor}u + {from} + i) ^ ({from} >> 3u);\n")
        }
        Statement::Set(to, value) => format!("{} = {value}u;\n", VARIABLES[to]),
        Statement::If(it, ref yes, ref no) => {
            format!("if {} == 0u {{\n{}}} else {{\n{}}}\n", test(it), write(yes), write(no))
        }
        Statement::Switch(it, ref cases) => {
            let [first, other, last] = [0, 1, 2].map(|at| write(&cases[at]));
            format!(
                "switch {} {{ case 0u, 2u {{\n{first}}} default {{\n{other}}} case 1u {{\n{last}}} }}\n",
                test(it)
            )
        }
        Statement::Loop { turns, varies, ref body } => {
            let end = format!("{}{turns}u", if varies { "a % " } else { "" });
            format!("{{ let end = {end}; for (var i = 0u; i < end; i++) {{\n{}}} }}\n", write(body))
        }
        Statement::Call(to) => format!("{0} = helper({0});\n", VARIABLES[to]),
        Statement::Break => "break;\n".into(),
        Statement::Continue => "continue;\n".into(),
        Statement::Return => "return a ^ b ^ c;\n".into(),
    };
    block.iter().map(line).collect()
}

fn write_function(name: &str, body: &[Statement]) -> String {
    let start = "var a = n; var b = n / 3u; var c = 7u; let i = 1u;";
    format!("fn {name}(n: u32) -> u32 {{ {start}\n{}return a + b + c; }}\n", write(body))
}

/// Runs a block, and gives the statement that it was left by.
fn run<'a>(
    block: &'a [Statement],
    v: &mut [u32; 3],
    i: u32,
    helper: &[Statement],
) -> Option<&'a Statement> {
    let test = |Test(variable, modulus), v: &[u32; 3]| variable.map_or(i, |at| v[at]) % modulus;
    block.iter().find_map(|statement| {
        match *statement {
            Statement::Mix { to, from, factor } => {
                v[to] = v[to].wrapping_mul(factor).wrapping_add(v[from]).wrapping_add(i)
                    ^ (v[from] >> 3);
            }
            Statement::Set(to, value) => v[to] = value,
            Statement::Call(to) => v[to] = call(helper, v[to], &[]),
            Statement::If(it, ref yes, ref no) => {
                return run(if test(it, v) == 0 { yes } else { no }, v, i, helper);
            }
            Statement::Switch(it, ref cases) => {
                let left = run(&cases[[0, 2, 0, 1][test(it, v) as usize]], v, i, helper);
                return left.filter(|by| !matches!(by, Statement::Break));
            }
            Statement::Loop { turns, varies, ref body } => {
                for i in 0..if varies { v[0] % turns } else { turns } {
                    match run(body, v, i, helper) {
                        Some(Statement::Break) => break,
                        left @ Some(Statement::Return) => return left,
                        _ => {}
                    }
                }
            }
            Statement::Break | Statement::Continue | Statement::Return => return Some(statement),
        }
        None
    })
}

fn call(body: &[Statement], n: u32, helper: &[Statement]) -> u32 {
    let mut v = [n, n / 3, 7];
    match run(body, &mut v, 1, helper) {
        Some(_) => v[0] ^ v[1] ^ v[2],
        None => v[0].wrapping_add(v[1]).wrapping_add(v[2]),
    }
}

#[test]
fn every_pixel_takes_its_own_way_through_a_program() {
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let helper = random_block(&mut rng, Place { depth: 1, ..Place::default() });
        let body = random_block(&mut rng, Place { can_call: true, ..Place::default() });
        let source = write_function("helper", &helper) + &write_function("value", &body);
        let expected: Vec<_> = (0..72).map(|n| call(&body, n, &helper)).collect();
        for (backend, words) in values(&source, expected.len()) {
            assert_eq!(words, expected, "seed {seed} on the {backend}:\n{source}");
        }
    }
}
