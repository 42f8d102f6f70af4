//! Plays the example: it changes some settings, saves a slot, changes more, and loads the slot.

use std::ops::ControlFlow;

use playhouse::prelude::*;

use super::slots::SlotPage;

const FRAMES_A_KEY: u64 = 10;
const KEYS: &[Key] = {
    use Key::*;
    &[Space, K, H, D, B, N, Enter, H, L, M, R, S, Enter]
};

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let (frame, page) = (engine.world().time().frame(), engine.world().resource::<SlotPage>()?);
    if page.news.starts_with("Loaded") {
        return Ok(ControlFlow::Break(()));
    }
    if page.typing.as_deref() == Some("") {
        engine.send(InputEvent::Text("Two hops".to_owned()));
    }
    if frame.is_multiple_of(FRAMES_A_KEY) {
        let Some(&key) = KEYS.get((frame / FRAMES_A_KEY) as usize) else {
            return Ok(ControlFlow::Break(()));
        };
        engine.tap(key);
    }
    Ok(ControlFlow::Continue(()))
}
