//! Rebinding.

use playhouse_components::World;
use playhouse_kernel::{InputDeviceKind, PadButton};
use playhouse_ui::{Align, Phrase, Ui};

use super::options::Menus;
use super::state::MenuState;
use crate::settings::Settings;
use crate::ui::texts;
use crate::{Bindings, Button, GameExt};

/// The controllers bind these to buttons that a game uses too, and a player has no use for them.
const HIDDEN: [&str; 2] = ["free_cursor", "capture_cursor"];

/// An action, or one direction of an axis.
struct Row<'a> {
    name: &'a str,
    is_negative: bool,
    label: String,
    /// Its buttons on the device that is shown.
    buttons: Vec<Button>,
}

/// The negative and the positive buttons of a name, on a pad or else on the keyboard and the mouse.
fn sides(bindings: &Bindings, name: &str, on_pad: bool) -> [Vec<Button>; 2] {
    match on_pad {
        true => [bindings.negative_pad_buttons(name), bindings.pad_buttons(name)]
            .map(|side| side.iter().map(|&button| button.into()).collect()),
        false => [bindings.negative_buttons(name), bindings.buttons(name)].map(<[_]>::to_vec),
    }
}

fn rows<'a>(ui: &Ui, bindings: &Bindings, names: &[&'a str], on_pad: bool) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for &name in names {
        let is_axis =
            [false, true].iter().any(|&on_pad| !sides(bindings, name, on_pad)[0].is_empty());
        let [negative, positive] = sides(bindings, name, on_pad);
        let label = |suffix: &str, sign: &str| {
            let own = ui.translation(&format!("action.{name}{suffix}"));
            own.map_or_else(|| texts::as_words(name) + sign, str::to_owned)
        };
        if is_axis {
            rows.push(Row {
                name,
                is_negative: false,
                label: label(".positive", " +"),
                buttons: positive,
            });
            rows.push(Row {
                name,
                is_negative: true,
                label: label(".negative", " −"),
                buttons: negative,
            });
        } else {
            rows.push(Row { name, is_negative: false, label: label("", ""), buttons: positive });
        }
    }
    rows
}

/// Makes `button` the first of a row's, on the device that it belongs to.
fn rebind(world: &mut World, row: &Row<'_>, button: Button) {
    let on_pad = matches!(button, Button::Pad(_));
    let mut sides = sides(world.input().bindings(), row.name, on_pad);
    let side = &mut sides[usize::from(!row.is_negative)];
    *side = [button]
        .into_iter()
        .chain(side.iter().skip(1).copied().filter(|&it| it != button))
        .collect();
    let pad = |side: &[Button]| -> Vec<PadButton> {
        side.iter()
            .filter_map(|it| if let &Button::Pad(it) = it { Some(it) } else { None })
            .collect()
    };
    let [negative, positive] = sides;
    world.input_mut().rebind(match on_pad {
        true => Bindings::new().pad_axis(row.name, pad(&negative), pad(&positive)),
        false => Bindings::new().axis(row.name, negative, positive),
    });
    MenuState::of(world).binds_pad = Some(on_pad);
}

pub(super) fn tab(menus: &Menus, ui: &mut Ui, world: &mut World, settings: &mut Settings) {
    let input = world.input();
    let (bindings, holds_pad) =
        (input.bindings().clone(), matches!(input.last_device(), InputDeviceKind::Pad(_)));
    let kind = input.pads().next().map(|pad| pad.1).unwrap_or_default();
    let on_pad = MenuState::of(world).binds_pad.get_or_insert(holds_pad);
    let mut device = usize::from(*on_pad);
    ui.choice("menu.device", &mut device, ["menu.keyboard", "menu.gamepad"]);
    *on_pad = device == 1;
    if device == 1 {
        ui.slider("menu.rumble", &mut settings.rumble, 0.0..=1.0, 0.1);
    }

    let names: Vec<&str> = match &menus.actions {
        Some(names) => {
            names.iter().map(String::as_str).filter(|name| bindings.contains(name)).collect()
        }
        None => bindings.names().filter(|name| !HIDDEN.contains(name)).collect(),
    };
    let rows = rows(ui, &bindings, &names, device == 1);
    for (at, row) in rows.iter().enumerate() {
        let mut shown = row.buttons.first().map_or("—", |button| button.name(kind)).to_owned();
        if ui.key_capture(&row.label, &mut shown).changed()
            && let Ok(button) = serde_json::from_str(&shown)
        {
            rebind(world, row, button);
            settings.bindings = world.input().rebindings().clone();
        }
        for button in &row.buttons {
            let others = rows
                .iter()
                .enumerate()
                .filter(|other| other.0 != at && other.1.buttons.contains(button));
            let others: Vec<_> = others.map(|other| other.1.label.as_str()).collect();
            if !others.is_empty() {
                let conflict = Phrase::new("menu.conflict").with("button", button.name(kind));
                let small = ui.theme().font.clone().size(ui.theme().font.size * 0.8);
                let conflict = ui.label(conflict.with("actions", others.join(", "))).font(small);
                conflict.skin("accent").align(Align::End).padding(12.0, 0.0);
            }
        }
    }
    let is_changed = settings.bindings != Bindings::new();
    ui.row(|ui| {
        if ui.button("menu.reset_controls").enabled(is_changed).clicked() {
            settings.bindings = Bindings::new();
        }
    })
    .justify(Align::End)
    .padding(10.0, 6.0);
}
