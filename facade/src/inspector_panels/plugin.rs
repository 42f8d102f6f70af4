//! Feeding, running and drawing the inspector's interface.

use std::cell::RefCell;

use playhouse_components::Result;
use playhouse_kernel::{Kernel, Plugin, PluginId, Setup};
use playhouse_render::ScreenFrame;
use playhouse_ui::{Interface, UiEvent};

use super::edit::Edit;
use super::panels::{self, Panels};
use crate::draw::{DrawSetupExt, Drawing, Painter, Picture};
use crate::inspector::{self, Inspector, InspectorPlugin};
use crate::ui::{Clipboard, Devices, Sorted, UiPlugin};
use crate::{Button, GameExt, InputEvent, Key, PointerButton, view};

pub(crate) struct InspectorPanelsPlugin;

/// A service of the kernel. A painter lists the widgets too, so that no picture is out of date.
pub(crate) struct InspectorPanels {
    pub interface: RefCell<Interface>,
    panels: RefCell<Panels>,
    devices: Devices,
    sorted: Sorted,
}

impl Plugin for InspectorPanelsPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<InspectorPlugin>(), PluginId::of::<UiPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let mut interface = Interface::new(setup.world().fonts().clone());
        interface.set_theme(panels::theme())?;
        let (panels, devices, sorted) = Default::default();
        setup.add_service(InspectorPanels { interface: interface.into(), panels, devices, sorted });
        setup.add_outside_event::<Edit>("playhouse.Edit")?;
        // By the next frame the object may have gone.
        setup.world_mut().on(|world, edit: &Edit| edit.apply(world).or(Ok(())));
        setup.intercept_input(|kernel, event| {
            Inspector::of(kernel).is_open()
                && kernel
                    .with_service(|kernel, it: &mut InspectorPanels| it.take(kernel, event))
                    .unwrap_or(false)
        });
        setup.between_frames(|kernel| match Inspector::of(kernel).is_open() {
            true => kernel.with_service(|kernel, it: &mut InspectorPanels| it.run(kernel)),
            false => Ok(()),
        });
        setup.add_painter(PanelPainter)
    }
}

impl InspectorPanels {
    /// Whether an event is for the panels, and not for the game.
    fn take(&mut self, kernel: &mut Kernel, event: &InputEvent) -> Result<bool> {
        let captured = kernel.world().input().is_cursor_captured() && !kernel.is_frozen();
        let (state, panels) = (self.interface.get_mut().state(), self.panels.get_mut());
        match *event {
            InputEvent::Pad(..) | InputEvent::Press(Button::Pad(_)) => return Ok(false),
            InputEvent::Press(Button::Key(key)) if (Key::F1..=Key::F12).contains(&key) => {
                return Ok(false);
            }
            InputEvent::Press(Button::Key(Key::V))
                if state.is_typing() && self.devices.commands() =>
            {
                self.sorted.events.push(UiEvent::Text(kernel.service_mut::<Clipboard>()?.text()));
            }
            _ => {}
        }
        let taken = self.devices.take(&mut event.clone(), state, captured, &mut self.sorted);
        match *event {
            InputEvent::Press(Button::Pointer(PointerButton::Primary))
                if !taken && self.devices.holds_alt() =>
            {
                let picked = Inspector::of(kernel).picked(kernel, &view::followed(kernel.world()));
                panels.tree.chosen = picked.map(|picked| kernel.world().pin(picked.entity));
                return Ok(true);
            }
            InputEvent::Press(Button::Pointer(_)) | InputEvent::Touch(..) => {
                panels.is_engaged = taken
            }
            InputEvent::Press(Button::Key(Key::Escape)) if !taken => {
                return Ok(std::mem::take(&mut panels.is_engaged));
            }
            _ => {}
        }
        Ok(taken)
    }

    fn run(&mut self, kernel: &mut Kernel) -> Result {
        let events = std::mem::take(&mut self.sorted).events;
        let viewport = Drawing::of(kernel).viewport();
        if let Some(text) = self.list(kernel, viewport, &events)? {
            kernel.service_mut::<Clipboard>()?.set_text(text);
        }
        let fields = &mut self.panels.get_mut().fields;
        for edit in std::mem::take(&mut fields.edits) {
            fields.problem = edit.apply(kernel.world_mut()).err().map(|error| error.to_string());
            if fields.problem.is_none() {
                kernel.send_outside_event(&edit)?;
            }
        }
        self.panels.get_mut().travel.take().map_or(Ok(()), |travel| travel.carry_out(kernel))
    }

    /// Runs a frame of the interface, at a point of the window to a unit, and gives what was copied.
    fn list(
        &self,
        kernel: &Kernel,
        viewport: playhouse_render::Viewport,
        events: &[UiEvent],
    ) -> Result<Option<String>> {
        let (mut interface, mut panels) = (self.interface.borrow_mut(), self.panels.borrow_mut());
        interface
            .set_scale((viewport.pixel_ratio() / viewport.scale().max(1e-3)).clamp(0.25, 8.0))?;
        let output =
            interface.frame(viewport.logical_size(), 0.01, events, |ui| panels.show(ui, kernel))?;
        Ok(output.copied)
    }
}

struct PanelPainter;

impl Painter for PanelPainter {
    fn screen(&mut self, picture: &Picture<'_>, screen: &mut ScreenFrame<'_>) -> Result {
        let (kernel, inspector) = (picture.kernel(), Inspector::of(picture.kernel()));
        if !inspector.is_open() {
            return Ok(());
        }
        let (service, canvas) = (kernel.service::<InspectorPanels>()?, &mut screen.device_canvas());
        let picked = inspector.picked(kernel, picture.view());
        let pointed_at =
            picked.map(|it| inspector::describe(kernel.world(), it.entity)).unwrap_or_default();
        let mut panels = service.panels.borrow_mut();
        (panels.summary, panels.pointed_at) = (inspector::summary(inspector, picture), pointed_at);
        drop(panels);

        let viewport = canvas.viewport();
        service.list(kernel, viewport, &[])?;
        canvas.translate(viewport.offset());
        canvas.scale(viewport.scale(), viewport.scale());
        service.interface.borrow().draw(canvas);
        Ok(())
    }
}
