//! Users' shaders. Each picture is checked on the cpu back end, and on the gpu one if there is any.

mod control_flow;
mod effects;
mod language;
mod parameters;
mod refusals;
mod surfaces;
mod vertices;

use std::sync::{LazyLock, Mutex};

use playhouse_render::{Image, Renderer, Scene, Shader};

use crate::world::stage::{HEIGHT, WIDTH, renderer, shoot_with};

fn renderers() -> Vec<Renderer> {
    let mut all = vec![renderer()];
    #[cfg(feature = "gpu")]
    all.extend(crate::gpu::gpu());
    all.iter_mut().for_each(|renderer| renderer.resize(WIDTH, HEIGHT));
    all
}

/// Runs a test with a renderer of each back end, and says which one it failed with.
fn on_each_back_end(mut test: impl FnMut(&mut Renderer)) {
    for mut renderer in renderers() {
        println!("on the {} back end", renderer.backend_name());
        test(&mut renderer);
    }
}

/// The scene's picture, which every back end agrees on.
#[track_caller]
fn agreed(scene: &mut Scene) -> Image {
    let mut all = renderers();
    #[cfg(feature = "gpu")]
    if let Some(gpu) = all.get_mut(1) {
        crate::gpu::assert_agrees(gpu, scene);
    }
    shoot_with(&mut all[0], scene)
}

/// A shader whose surface function does `lines` to `out`.
fn surface(declarations: &str, lines: &str) -> Shader {
    let function = "fn surface(in: Surface) -> Surface { var out = in;";
    Shader::new(&format!("{declarations}\n{function}\n{lines}\nreturn out; }}")).unwrap()
}

/// What `fn value(n: u32) -> u32` gives for each `n` below `count`, on each back end. An effect
/// draws each result as a column of bits. `pixel` holds the place of the pixel.
fn values(source: &str, count: usize) -> Vec<(String, Vec<u32>)> {
    static RENDERERS: LazyLock<Mutex<Vec<Renderer>>> = LazyLock::new(|| renderers().into());
    let effect = "
        var<private> pixel: vec2f;
        fn effect(in: Pixel) -> vec4f {
            pixel = in.pixel;
            return vec4(vec3(f32((value(u32(pixel.x)) >> u32(pixel.y)) & 1u)), 1.0);
        }";
    let mut scene = Scene::new();
    scene.set_effects([&Shader::new(&format!("{source}{effect}")).unwrap()]);
    let columns = |renderer: &mut Renderer| {
        renderer.resize(count as u32, 32);
        let pixels = shoot_with(renderer, &mut scene).pixels();
        let bit = |n: usize, bit: usize| u32::from(pixels.rgba()[bit * count + n][0] > 127) << bit;
        let words = (0..count).map(|n| (0..32).map(|at| bit(n, at)).sum());
        (renderer.backend_name().to_owned(), words.collect())
    };
    RENDERERS.lock().unwrap().iter_mut().map(columns).collect()
}
