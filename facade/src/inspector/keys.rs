//! The inspector's own keys. The game gets them too.

use playhouse_kernel::Kernel;
use playhouse_render::RenderMode;

use super::state::Inspector;
use crate::{Button, InputEvent, Key};

/// The keys that no overlay may take.
pub(super) const OWN: [Key; 3] = [MODE, FREEZE, STEP];
const MODE: Key = Key::F2;
const FREEZE: Key = Key::F4;
const STEP: Key = Key::F6;

/// Opens or closes the inspector. Closing it lets a frozen game go on.
pub(crate) fn show(kernel: &mut Kernel, open: bool) {
    Inspector::of_mut(kernel).open = open;
    kernel.time_stages(open);
    if !open {
        kernel.set_frozen(false);
    }
}

pub(super) fn observe(kernel: &mut Kernel, event: &InputEvent) {
    let inspector = Inspector::of_mut(kernel);
    let open = inspector.open;
    match *event {
        InputEvent::PointerMoved(place) => inspector.pointer = place,
        InputEvent::Press(Button::Key(key)) if Some(key) == inspector.key => show(kernel, !open),
        InputEvent::Press(Button::Key(key)) if open => match key {
            MODE => {
                inspector.mode = match inspector.mode {
                    None => Some(RenderMode::Wireframe),
                    Some(RenderMode::Wireframe) => Some(RenderMode::Unlit),
                    Some(RenderMode::Unlit) => Some(RenderMode::Normals),
                    Some(_) => None,
                }
            }
            FREEZE => kernel.set_frozen(!kernel.is_frozen()),
            STEP => kernel.step(),
            _ => {
                let overlays = inspector.overlays.iter_mut();
                overlays.filter(|it| it.key == key).for_each(|it| it.shown = !it.shown);
            }
        },
        _ => {}
    }
}

/// The line that lists the keys.
pub(super) fn legend(inspector: &Inspector, mode: RenderMode) -> String {
    let own = [
        (MODE, format!("mode ({mode:?})")),
        (FREEZE, "freeze".into()),
        (STEP, "step (Shift: back)".into()),
    ];
    let overlays = inspector.overlays.iter().map(|overlay| (overlay.key, overlay.name.to_owned()));
    let mut keys: Vec<_> = own.into_iter().chain(overlays).collect();
    keys.sort();
    keys.iter().map(|(key, what)| format!("{key:?} {what}")).collect::<Vec<_>>().join("  ")
}
