//! Joining pads and touch controls to the engine.

use playhouse_components::{Context, Result};
use playhouse_kernel::{Clock, InputEvent, Kernel, Moment, PadId, Plugin, PluginId, Setup};

use super::devices::{self, Mapping};
use super::ext::{ChosenLayout, FirstLayout, InputExt, bind_layout};
use super::hub::Hub;
use super::touch::{TouchControls, TouchLayout, TouchPainter};
use crate::GameExt;
use crate::draw::{DrawPlugin, DrawSetupExt};
use crate::settings::SettingsPlugin;

/// Gamepads, rumble and touch controls. The engine has it already.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct InputPlugin {
    pub(crate) mappings: Vec<String>,
    pub(crate) layout: Option<TouchLayout>,
}

impl Plugin for InputPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>(), PluginId::of::<SettingsPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let Self { mappings, layout } = self;
        let mut parsed = Vec::new();
        for text in &mappings {
            parsed.extend(Mapping::parse_all(text).context("cannot use the game's pad mappings")?);
        }
        if let Some(layout) = layout {
            setup.world_mut().insert_resource(FirstLayout(layout));
        }
        setup.save_resource::<ChosenLayout>("playhouse.TouchLayout")?;
        bind_layout(setup.world_mut());

        let hub = Hub::default();
        if !setup.is_headless() {
            hub.pads().backend = devices::open(parsed, setup.world());
        }
        let (reading, restoring, shaking) = (hub.clone(), hub.clone(), hub.clone());
        setup.add_service(hub);
        setup.add_input_source(move |world, events| {
            reading.pads().read(world, events);
            Ok(())
        });
        setup.on(Moment::Restoring, move |world| {
            restoring.pads().forget_injected();
            bind_layout(world);
            Ok(())
        });
        setup.between_frames(move |kernel| {
            shaking.pads().after_frame(kernel, Clock::now());
            follow_touches(kernel, None);
            Ok(())
        });

        setup.add_service(TouchControls::default());
        setup.intercept_input(|kernel, event| {
            follow_focus(kernel, event);
            follow_touches(kernel, Some(event))
        });
        setup.add_painter(TouchPainter(|world| world.touch_layout()))
    }
}

fn follow_focus(kernel: &mut Kernel, event: &InputEvent) {
    let Ok(hub) = kernel.service::<Hub>() else { return };
    let sticks = match event {
        InputEvent::FocusLost => return hub.pads().lose_focus(),
        InputEvent::FocusGained => hub.pads().gain_focus(kernel.world()),
        _ => return,
    };
    sticks.into_iter().for_each(|event| kernel.send(event));
}

/// Works the on-screen pad, and says whether the event was a finger on it. With no event, it only
/// notices a change of layout.
fn follow_touches(kernel: &mut Kernel, event: Option<&InputEvent>) -> bool {
    let (layout, field) = (kernel.world().touch_layout(), kernel.world().view().size());
    let Ok(controls) = kernel.service_mut::<TouchControls>() else { return false };
    let mut changes = controls.set_layout(layout);
    let taken = event.is_some_and(|event| controls.take(event, field, &mut changes));
    for change in changes {
        Hub::inject(kernel, PadId::ON_SCREEN, change);
    }
    taken
}
