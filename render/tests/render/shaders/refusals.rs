//! What does not compile, and what it is told.

use playhouse_render::Shader;

#[track_caller]
fn assert_refused(source: &str, line: Option<u32>, words: &str) {
    let error = Shader::new(source).expect_err(source).to_string();
    let place = line.map_or("bad shader: ".into(), |line| format!("bad shader, line {line}:"));
    assert!(error.starts_with(&place) && error.contains(words), "{source:.300}\ngave: {error}");
    assert!(!error.contains('\n'), "{error}");
}

/// A surface function whose third line is `line`.
fn surface(line: &str) -> String {
    format!("fn surface(in: Surface) -> Surface {{\nvar out = in;\n{line}\nreturn out;\n}}\n")
}

#[test]
fn a_mistake_is_placed_on_its_line() {
    assert_refused(&surface("out.color = vec3(1.0) +;"), Some(3), "expected expression");
    assert_refused(&surface("out.colour = vec3(1.0);"), Some(3), "colour");
    assert_refused(&surface("out.color = tint;"), Some(3), "tint");
    assert_refused(&surface("out.color = in.uv;"), Some(3), "type of `in.uv`");
    assert_refused(
        &surface("out.color = in.view + in.uv;"),
        Some(3),
        "`in.view` (of type vec3<f32>)",
    );
    assert_refused(&surface("out.alpha = in.alpha * i32(in.time);"), Some(3), "`i32` to `f32`");
    assert_refused(&surface("out.alpha = noise(in.uv);"), Some(3), "expected `vec3<f32>`");
    assert_refused(&surface("if in.front {"), Some(5), "expected");
    assert_refused(&surface("/* never closed"), Some(3), "comment");
    assert_refused(&surface("let x = ;").replace('\n', "\r\n"), Some(3), "3:9");
    assert_refused(&surface("let x = ;").replace('\n', "\r"), Some(3), "3:9");
    assert_refused("\nstruct Surface { a: f32 }", Some(2), "redefinition of `Surface`");
    assert_refused("fn a() { b(); }\nfn b() { a(); }", Some(2), "cyclic");
}

#[test]
fn the_functions_that_the_engine_calls_must_fit() {
    assert_refused("", None, "nothing to run");
    assert_refused("\nfn surface(in: Vertex) -> Vertex { return in; }", Some(2), "(in: Surface)");
    assert_refused("fn effect(in: Pixel) -> vec3f { return in.color.rgb; }", Some(1), "-> vec4f");
    let entry = "@fragment\nfn main() -> @location(0) vec4f { return vec4(1.0); }";
    assert_refused(entry, Some(2), "supplies the entry points");
    assert_refused(&surface("out.uv *= 2.0;"), Some(1), "`uv` can be read but not changed");
    assert_refused(&surface("out.color = screen(in.uv).rgb;"), Some(1), "only `fn effect`");
    assert_refused(&surface("if in.roughness < 0.5 { discard; }"), Some(1), "`roughness`");
    let vertex =
        |line: &str| surface(line).replace("Surface", "Vertex").replace("surface", "vertex");
    assert_refused(&vertex("out.position.y += 1.0;"), Some(1), "fn reach()");
    assert_refused(&vertex("out.uv = dpdx(in.uv);"), Some(3), "not on vertices");
    assert_refused(&vertex("if in.time > 1.0 { discard; }"), Some(1), "only `fn surface`");
}

#[test]
fn what_is_outside_the_subset_is_refused_by_name() {
    for (declaration, name) in [
        ("var<storage> a: array<f32>;", "var<storage>"),
        ("var<workgroup> a: f32;", "var<workgroup>"),
        ("override a = 1.0;", "`override`"),
        ("var a: texture_cube<f32>;", "texture_cube<f32>"),
        ("var a: texture_2d<u32>;", "texture_2d<u32>"),
        ("var a: texture_depth_2d;", "texture_depth_2d"),
        ("var a: sampler_comparison;", "sampler_comparison"),
        ("var<private> a: f16;", "f16"),
        ("struct A { b: f32 } var<uniform> a: array<A, 2>;", "a struct within a parameter"),
    ] {
        assert_refused(&(surface("") + declaration), Some(6), name);
    }
    for (call, name) in [
        ("f32(pack4x8unorm(in.custom))", "`pack4x8unorm`"),
        ("frexp(in.time).fract", "`frexp`"),
        ("f32(firstLeadingBit(u32(in.time)))", "`firstLeadingBit`"),
        ("textureGather(0, t, s, in.uv).x", "`textureGather`"),
        ("f32(textureNumLevels(t))", "`textureNumLevels`"),
    ] {
        let source =
            surface(&format!("out.alpha = {call};")) + "var t: texture_2d<f32>; var s: sampler;";
        assert_refused(&source, Some(3), name);
    }
    assert_refused(&surface("workgroupBarrier();"), Some(3), "barrier");
    assert_refused(&(surface("a = 2.0;") + "var<uniform> a: f32;"), Some(3), "cannot be changed");
}

#[test]
fn what_is_over_a_limit_is_refused() {
    assert_refused(&surface("loop { out.alpha *= 0.5; }"), Some(3), "never ends");
    assert_refused(&surface("var a: array<f32, 100000000>;"), Some(3), "1024 numbers");
    assert_refused(&" ".repeat(70_000), None, "64 KiB");
    let textures: String = (0..5).map(|at| format!("var t{at}: texture_2d<f32>;\n")).collect();
    assert_refused(&(textures + &surface("")), Some(5), "4 textures");
    let tables = "var<uniform> a: array<vec4f, 200>;\nvar<uniform> b: array<vec4f, 200>;\n";
    assert_refused(&(tables.to_owned() + &surface("")), Some(2), "1024 numbers");

    let doubling =
        |at: u32| format!("fn g{at}(x: f32) -> f32 {{ return g{0}(g{0}(x)); }} ", at + 1);
    let calls: String = (0..40).map(doubling).collect();
    let last = "fn g40(x: f32) -> f32 { return sin(x); } ";
    let bomb = calls + last + &surface("out.alpha = g0(in.time);").replace('\n', " ");
    assert_refused(&bomb, Some(1), "20,000 operations");
    let sum = format!("let x = in.time; out.alpha = x{};", "+x".repeat(30_000));
    assert_refused(&surface(&sum), Some(1), "20,000 operations");
    let nested = "while in.front { ".repeat(40) + "out.alpha *= 0.5;" + &"}".repeat(40);
    assert_refused(&surface(&nested), Some(3), "20,000 operations");
}
