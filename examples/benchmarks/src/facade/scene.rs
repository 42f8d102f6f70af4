//! Opening a level from a scene file must take time and memory in proportion to its objects.

use playhouse::files::MemoryFiles;
use playhouse::prelude::{Component, Deserialize, Engine, Ref, Rng, Serialize};

use super::take_peak_memory;
use crate::harness::{Outcome, Result, agree, time};

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Guard {
    post: Ref,
    speed: f32,
}

/// Five objects at a time: a rock written in full, a guard who refers to it, and a prefab with two
/// children, of which one is overridden.
fn level(objects: usize, speed: f32) -> String {
    let mut rng = Rng::new(1);
    let groups = (0..objects / 5).map(|nth| {
        let [x, z] = [(); 2].map(|()| rng.range(0.0..(objects as f32).sqrt() * 4.0));
        let (size, speed) = (rng.range(0.3..1.0_f32), if nth == 0 { speed } else { 1.0 });
        format!(
            r##"{{ "name": "rock {nth}", "position": [{x}, 0, {z}], "rotation": {nth},
                   "Mesh": {{ "sphere": {size}, "color": "#887", "shadows": true }}, "Collider": {{ "solid": true }} }},
                {{ "position": [{x}, 2, {z}], "tags": "enemy", "Health": 30, "Guard": {{ "post": "rock {nth}", "speed": {speed} }} }},
                {{ "prefab": "post", "position": [{z}, 0, {x}], "overrides": {{ "sign": {{ "Mesh.color": "red" }} }} }}"##
        )
    });
    let post = r#"{ "Mesh": "cylinder", "children": [
        { "name": "sign", "position": [0, 1, 0], "Mesh": { "cuboid": [1, 0.4, 0.1] } },
        { "position": [0, 2, 0], "Collider": { "sphere": 1, "trigger": true } } ] }"#;
    let children = groups.collect::<Vec<_>>().join(",\n");
    format!(r#"{{ "version": 1, "prefabs": {{ "post": {post} }}, "children": [{children}] }}"#)
}

/// The milliseconds to read, check and spawn the level, and then to take on an edit to one object.
fn open_and_edit(texts: &[String; 2], objects: usize) -> Result<[f64; 2]> {
    let files = MemoryFiles::new().with("level.json", &texts[0]);
    let game = Engine::builder().asset_source(files.clone()).register::<Guard>();
    let (mut game, mut started) = (Some(game.scene("level", "level.json")), None);
    let opening = time(|| started = game.take().map(|game| game.headless()));
    let mut engine = started.ok_or("it did not start")?.map_err(|error| error.to_string())?;

    files.insert("level.json", &texts[1]);
    let editing = time(|| engine.reload_assets());
    let speeds: f32 = engine.world().query_ref::<&Guard>().into_iter().map(|it| it.speed).sum();
    agree("the objects", engine.world().len(), objects + 1)?;
    agree("the guards' speeds", speeds as usize, objects / 5 + 1)?;
    Ok([opening, editing])
}

/// The median times of [`open_and_edit`], and the memory that it took.
fn measure(objects: usize) -> Result<([f64; 2], Option<f64>)> {
    let texts = [1.0, 2.0].map(|speed| level(objects, speed));
    take_peak_memory();
    let before = take_peak_memory();
    let first = open_and_edit(&texts, objects)?;
    let memory = take_peak_memory().zip(before).map(|(peak, before)| peak - before);
    let runs = [first, open_and_edit(&texts, objects)?, open_and_edit(&texts, objects)?];
    let median = |nth: usize| {
        let mut times = runs.map(|run| run[nth]);
        times.sort_by(f64::total_cmp);
        times[1]
    };
    Ok(([median(0), median(1)], memory))
}

pub fn scene() -> Result {
    let ((small, small_memory), (large, large_memory)) = (measure(10_000)?, measure(100_000)?);
    let mut outcome = Outcome::new(large[0])
        .note(format!("100k objects; {:.1}x the time of 10k", large[0] / small[0]))
        .note(format!("an edit takes {:.0} ms, {:.1}x", large[1], large[1] / small[1]));
    if let Some((small, large)) = small_memory.zip(large_memory) {
        outcome = outcome.note(format!("{large:.0} MB of memory at most, {:.1}x", large / small));
    }
    Ok(outcome)
}
