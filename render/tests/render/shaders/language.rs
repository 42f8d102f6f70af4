//! WGSL's operators and functions, held against naga's own evaluation of constants.

use super::values;

/// Checks each `f32` expression of `a`, `b` and `c`: once where they are constants, which naga
/// evaluates by itself, and once where they are only known at run time.
fn assert_same_as_constants(kind: &str, operands: [&str; 3], expressions: &[&str]) {
    let [a, b, c] = operands;
    let cases = |first: usize| -> String {
        let case =
            |(at, it)| format!("case {}u {{ return bitcast<u32>(f32({it})); }}\n", first + at);
        expressions.iter().enumerate().map(case).collect()
    };
    let source = format!(
        "const a = {kind}({a}); const b = {kind}({b}); const c = {kind}({c});
         var<uniform> given = array(a, b, c);
         fn known(n: u32) -> u32 {{ switch n {{ {} default {{ return 0u; }} }} }}
         fn value(n: u32) -> u32 {{
             let a = given[0]; let b = given[1]; let c = given[2];
             switch n {{ {} default {{ return known(n); }} }}
         }}",
        cases(expressions.len()),
        cases(0),
    );
    for (backend, words) in values(&source, expressions.len() * 2) {
        let (computed, expected) = words.split_at(expressions.len());
        for ((expression, &computed), &expected) in expressions.iter().zip(computed).zip(expected) {
            let [computed, expected] = [computed, expected].map(f32::from_bits);
            let slack = expected.abs().max(1.0) * if backend == "cpu" { 1e-5 } else { 1e-3 };
            assert!(
                (computed - expected).abs() <= slack,
                "{expression} is {computed} on the {backend}, and should be {expected}"
            );
        }
    }
}

/// Checks expressions that naga does not evaluate, with `a` 2 and `b` -7.
fn assert_gives(cases: &[(&str, f32)]) {
    let case = |(at, (it, _)): (usize, &(&str, f32))| format!("case {at}u {{ r = f32({it}); }}\n");
    let source = format!(
        "var<uniform> a = 2.0; var<uniform> b = -7;
         fn value(n: u32) -> u32 {{
             var r = 0.0; let v = vec3(1.0, a, 3.0); let up = vec3(0.0, a / 2.0, 0.0);
             var m = mat3x3f(v, vec3(0.0, 1.0, 4.0), vec3(5.0, 6.0, 0.0));
             var list = array(10, 20, 30);
             switch n {{ {} default {{}} }}
             return bitcast<u32>(r);
         }}",
        cases.iter().enumerate().map(case).collect::<String>()
    );
    for (backend, words) in values(&source, cases.len()) {
        for (&(expression, expected), word) in cases.iter().zip(words) {
            let computed = f32::from_bits(word);
            assert!(
                (computed - expected).abs() < 1e-3,
                "{expression} is {computed} on the {backend}"
            );
        }
    }
}

#[test]
fn floats_give_what_constants_give() {
    let expressions = "a + b * c; a - b / c; -b; b % c; abs(b); min(a, b); max(a, b); \
        clamp(b, a, c); saturate(c); floor(b); ceil(b); round(b); trunc(b); fract(b); sign(b); \
        sqrt(c); inverseSqrt(c); sin(b); cos(b); tan(b); asin(a); acos(a); atan(b); atan2(a, b); \
        sinh(b); cosh(b); tanh(b); asinh(b); acosh(c); atanh(a); exp(b); exp2(b); log(c); log2(a); \
        pow(c, b); pow(c, 3.0); radians(b); degrees(a); step(a, b); step(b, a); fma(a, b, c); \
        a < b; a > b; a <= a; b >= a; a == a; a != a; a < b || b < c; a < b && b < c; !(a < b); \
        i32(b); u32(c); bool(a); select(a, b, b < c)";
    let expressions: Vec<_> = expressions.split(';').collect();
    assert_same_as_constants("f32", ["0.3", "-2.5", "1.7"], &expressions);
}

#[test]
fn vectors_give_what_constants_give() {
    let expressions = "dot(a, b); length(a); distance(a, b); normalize(b).z; cross(a, b).x; \
        cross(a, b).y; cross(a, b).z; (a * 2.0 - b).y; (1.0 / c).x; a.zyx.x; vec4(a.xy, b.yz).w; \
        all(a < c); any(a < b); select(a, b, a < b).z; max(a, b).z; vec3i(b).x";
    let expressions: Vec<_> = expressions.split(';').collect();
    assert_same_as_constants("vec3f", ["1.0, 2.0, 3.0", "-4.5, 0.5, 6.0", "7.0"], &expressions);
}

#[test]
fn integers_give_what_constants_give() {
    let shared = "a + b; b - c; a * c; a / b; a % b; a & b; a | b; a ^ c; ~a & 255; \
        a >> u32(c); b << u32(c); a < b; a <= b; a > b; a >= a; a == b; a != b; min(a, b); \
        max(a, b); clamp(a, c, b); abs(a); countOneBits(a); countLeadingZeros(b); \
        countTrailingZeros(b); reverseBits(b); bool(a)";
    let shared: Vec<_> = shared.split(';').collect();
    assert_same_as_constants(
        "i32",
        ["-77", "12", "3"],
        &[&shared[..], &["-a", "sign(a)"]].concat(),
    );
    assert_same_as_constants("u32", ["1000000077", "12", "3"], &shared);
}

#[test]
fn matrices_and_the_geometric_functions_give_their_textbook_values() {
    assert_gives(&[
        ("(m * v).x", 16.0),
        ("(v * m).y", 14.0),
        ("(m * m)[2].y", 16.0),
        ("(mat2x3f(v, up) * mat3x2f(1, 2, 3, 4, 5, 6))[2].y", 16.0),
        ("(m * a + m)[0].z", 9.0),
        ("transpose(mat2x3f(v, up))[2].x", 3.0),
        ("determinant(m)", 1.0),
        ("reflect(v, up).y", -2.0),
        ("refract(vec3(0.6, -0.8, 0.0), up, 0.5).y", -0.953_939),
        ("refract(vec3(0.6, -0.8, 0.0), up, a).x", 0.0),
        ("faceForward(v, v, up).z", -3.0),
        ("mix(v, up, 0.25).z", 2.25),
        ("smoothstep(1.0, 5.0, a)", 0.156_25),
        ("modf(a * -1.3).fract", -0.6),
        ("modf(v * 1.3).whole.z", 3.0),
        ("ldexp(a, b)", 0.015_625),
    ]);
}

#[test]
fn what_wgsl_leaves_open_is_the_same_on_both_back_ends() {
    assert_gives(&[
        ("list[b]", 10.0),
        ("list[-b]", 30.0),
        ("m[i32(a)][-b - 6]", 6.0),
        ("b / (b + 7)", -7.0),
        ("b % (b + 7)", 0.0),
        ("1u << u32(40 + b)", 2.0),
        ("pow(-a, 2.0)", 4.0),
        ("pow(-a, 2.5)", 0.0),
        ("pow(a - 2.0, a - 2.0)", 1.0),
        ("u32(-a)", 0.0),
    ]);
}

#[test]
fn structs_arrays_pointers_and_private_variables_hold_their_values() {
    let source = "
        struct Bin { count: u32, marks: array<vec2u, 3> }
        const TABLE = array(3u, 5u, 7u, 11u);
        var<private> calls = 100u;
        fn add(bin: ptr<function, Bin>, at: u32) {
            (*bin).count++;
            (*bin).marks[at % 3u][at % 2u] += TABLE[at % 4u];
            calls++;
        }
        fn value(n: u32) -> u32 {
            var bins: array<Bin, 2>;
            for (var at = 0u; at < n; at++) { add(&bins[at / 2u % 2u], at); }
            let bin = bins[n % 2u];
            return calls * 10000u + bin.count * 100u + bin.marks[n % 3u].x + bin.marks[0].y;
        }";
    let model = |n: usize| {
        let mut bins = [(0, [[0; 2]; 3]); 2];
        for at in 0..n {
            bins[at / 2 % 2].0 += 1;
            bins[at / 2 % 2].1[at % 3][at % 2] += [3, 5, 7, 11][at % 4];
        }
        let (count, marks) = bins[n % 2];
        (100 + n as u32) * 10000 + count * 100 + marks[n % 3][0] + marks[0][1]
    };
    for (backend, words) in values(source, 20) {
        assert_eq!(words, (0..20).map(model).collect::<Vec<_>>(), "on the {backend}");
    }
}

#[test]
fn a_shader_may_have_names_that_the_engine_has() {
    let source = "
        const screen = 4u;
        struct View { light: u32 }
        fn noise(unit: u32) -> View { return View(unit * screen); }
        fn value(n: u32) -> u32 { return noise(n).light; }";
    for (_, words) in values(source, 3) {
        assert_eq!(words, [0, 4, 8]);
    }
}

#[test]
fn loops_stop_after_4096_turns_between_them() {
    let source = "
        fn value(n: u32) -> u32 {
            var turns = 0u;
            for (var i = 0u; i < n * 1000u; i++) { turns++; }
            while n != 1u { while n != 1u { turns++; } }
            return turns;
        }";
    for (backend, words) in values(source, 6) {
        // A loop's last test is a turn, and so is the outer loop's first.
        assert_eq!(words, [4094, 1000, 4094, 4094, 4094, 4096], "on the {backend}");
    }
}

#[test]
fn derivatives_see_through_calls_branches_and_loops() {
    let source = "
        fn times(x: f32, n: u32) -> f32 {
            var sum = 0.0;
            for (var i = 0u; i < n; i++) { sum += x; }
            return sum;
        }
        fn value(n: u32) -> u32 {
            if n % 2u == 0u { return u32(dpdx(times(pixel.x, n) + pixel.y)); }
            return u32(fwidth(times(pixel.x - 2.0 * pixel.y, n)));
        }";
    for (backend, words) in values(source, 6) {
        assert_eq!(words, [0, 3, 2, 9, 4, 15], "on the {backend}");
    }
}
