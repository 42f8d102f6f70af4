//! What a device's codes mean: by a mapping, or by what the kernel's drivers are known to send.

use evdev::{AbsoluteAxisCode as Abs, KeyCode as Code};
use playhouse_kernel::PadButton::*;
use playhouse_kernel::{PadButton, PadKind, Stick};

use super::decoder::{Raw, Rule};
use super::description::Description;
use crate::input::devices::backend::{MICROSOFT, NINTENDO, SONY, kind_of};
use crate::input::devices::mapping::{Mapping, Source, Span, Target};

#[derive(Debug)]
pub struct Layout {
    pub kind: PadKind,
    pub rules: Vec<Rule>,
}

/// The bit that Sony's and Nintendo's drivers set in the version, to say that they send positions.
const BY_POSITION: u16 = 0x8000;

/// `None` for a joystick that nothing describes.
pub fn choose(device: &Description, mappings: &[Mapping]) -> Option<Layout> {
    let kind = kind_of(device.id[1], &device.name);
    let find = |any_version| mappings.iter().rev().find(|it| fits(it, device, any_version));
    // Another version of a well-known pad is often another driver, with other numbers.
    let mapping = find(false).or_else(|| find(true).filter(|_| kind == PadKind::Generic));
    let Some(mapping) = mapping else { return Some(Layout { kind, rules: known(device)? }) };
    let named = if kind == PadKind::Generic { kind_of(0, &mapping.name) } else { kind };
    let rules = mapping.rules.iter().flat_map(|&(source, target)| {
        resolve(source, device).into_iter().map(move |raw| (raw, target))
    });
    Some(Layout { kind: mapping.kind.unwrap_or(named), rules: rules.collect() })
}

fn fits(mapping: &Mapping, device: &Description, any_version: bool) -> bool {
    let (Some(guid), own) = (mapping.guid, device.guid()) else { return false };
    let is_free = |at: usize| matches!(at, 2 | 3) || (any_version && matches!(at, 12 | 13));
    (0..16).all(|at| is_free(at) || guid[at] == own[at])
        && mapping.crc.is_none_or(|crc| crc == device.crc())
        && mapping.platform.as_ref().is_none_or(|platform| platform.eq_ignore_ascii_case("linux"))
}

/// Nothing, for a control that the device lacks.
fn resolve(source: Source, device: &Description) -> Vec<Raw> {
    match source {
        Source::Button(index) => device.button(index).map(Raw::Key).into_iter().collect(),
        Source::Axis { index, span, inverted } => {
            device.axis(index).map(|code| Raw::Axis { code, span, inverted }).into_iter().collect()
        }
        Source::Hat { index, mask } => {
            let directions = device.hat(index).into_iter().flat_map(hat_directions).enumerate();
            directions.filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, raw)| raw).collect()
        }
    }
}

fn axis(code: u16, span: Span) -> Raw {
    Raw::Axis { code, span, inverted: false }
}

/// Up, right, down and left.
fn hat_directions(across: u16) -> [Raw; 4] {
    let (less, more) = (Span::Negative, Span::Positive);
    [axis(across + 1, less), axis(across, more), axis(across + 1, more), axis(across, less)]
}

fn known(device: &Description) -> Option<Vec<Rule>> {
    let has = |code: Code| device.keys.contains(&code.0);
    let moves = |axes: [Abs; 2]| axes.iter().all(|code| device.axes.contains_key(&code.0));
    let (left, rotation) = ([Abs::ABS_X, Abs::ABS_Y], [Abs::ABS_RX, Abs::ABS_RY]);
    let (depth, pedals) = ([Abs::ABS_Z, Abs::ABS_RZ], [Abs::ABS_BRAKE, Abs::ABS_GAS]);
    if !has(Code::BTN_SOUTH) || !moves(left) {
        return None;
    }
    // With no driver of its own, a pad's buttons get consecutive codes, whatever those mean.
    let in_a_row: Option<&[PadButton]> = match device.id[1] {
        _ if !has(Code::BTN_C) => None,
        SONY => Some(&[
            West,
            South,
            East,
            North,
            LeftBumper,
            RightBumper,
            LeftTrigger,
            RightTrigger,
            Select,
            Start,
            LeftStick,
            RightStick,
            Guide,
            Touchpad,
            Misc,
        ]),
        NINTENDO => Some(&[
            South,
            East,
            West,
            North,
            LeftBumper,
            RightBumper,
            LeftTrigger,
            RightTrigger,
            Select,
            Start,
            LeftStick,
            RightStick,
            Guide,
            Misc,
        ]),
        // The first firmware for Bluetooth. Later ones leave gaps, so that the codes are right.
        MICROSOFT if !has(Code::BTN_START) => Some(&[
            South,
            East,
            West,
            North,
            LeftBumper,
            RightBumper,
            Select,
            Start,
            LeftStick,
            RightStick,
        ]),
        _ => None,
    };
    let (right, triggers) = if in_a_row.is_some() && device.id[1] == SONY {
        (depth, rotation)
    } else if moves(depth) && (moves(pedals) || !moves(rotation)) {
        // Xbox pads over Bluetooth, and pads made for Android.
        (depth, pedals)
    } else if moves(depth) {
        (rotation, depth)
    } else {
        // The Steam Deck has its triggers here.
        (rotation, [Abs::ABS_HAT2Y, Abs::ABS_HAT2X])
    };

    let mut keys: Vec<(u16, PadButton)> = match in_a_row {
        Some(buttons) => (Code::BTN_SOUTH.0..).zip(buttons.iter().copied()).collect(),
        None => named_buttons(device),
    };
    // Over Bluetooth, some firmware sends these as a keyboard's media keys.
    let media = [(Code::KEY_BACK, Select), (Code::KEY_HOMEPAGE, Guide), (Code::KEY_MENU, Guide)];
    keys.extend(media.map(|(code, button)| (code.0, button)));
    // A trigger that has an axis also sends a button, as soon as it is touched.
    keys.retain(|&(code, button)| {
        device.keys.contains(&code)
            && !(matches!(button, LeftTrigger | RightTrigger) && moves(triggers))
    });

    let mut buttons: Vec<_> = keys.into_iter().map(|(code, it)| (Raw::Key(code), it)).collect();
    buttons.extend(
        triggers.map(|code| axis(code.0, Span::Whole)).into_iter().zip([LeftTrigger, RightTrigger]),
    );
    // A hat with a wider range is a trackpad.
    if device.axes.get(&Abs::ABS_HAT0X.0) == Some(&(-1, 1)) {
        buttons.extend(
            hat_directions(Abs::ABS_HAT0X.0)
                .into_iter()
                .zip([DpadUp, DpadRight, DpadDown, DpadLeft]),
        );
    }
    let mut rules: Vec<_> =
        buttons.into_iter().map(|(raw, it)| (raw, Target::Button(it))).collect();
    for (stick, codes) in [(Stick::Left, left), (Stick::Right, right)] {
        for (index, code) in codes.into_iter().enumerate() {
            let span = Span::Whole;
            rules.push((axis(code.0, span), Target::Axis { stick, axis: index, span }));
        }
    }
    Some(rules)
}

fn named_buttons(device: &Description) -> Vec<(u16, PadButton)> {
    let [_, vendor, _, version] = device.id;
    // BTN_NORTH is also BTN_X, so drivers that go by Xbox's letters send it for the west button.
    let by_position = matches!(vendor, SONY | NINTENDO) || version & BY_POSITION != 0;
    let (north, west) = if by_position { (North, West) } else { (West, North) };
    let named = [
        (Code::BTN_SOUTH, South),
        (Code::BTN_EAST, East),
        (Code::BTN_NORTH, north),
        (Code::BTN_WEST, west),
        (Code::BTN_TL, LeftBumper),
        (Code::BTN_TR, RightBumper),
        (Code::BTN_TL2, LeftTrigger),
        (Code::BTN_TR2, RightTrigger),
        (Code::BTN_SELECT, Select),
        (Code::BTN_START, Start),
        (Code::BTN_MODE, Guide),
        (Code::BTN_THUMBL, LeftStick),
        (Code::BTN_THUMBR, RightStick),
        (Code::BTN_DPAD_UP, DpadUp),
        (Code::BTN_DPAD_DOWN, DpadDown),
        (Code::BTN_DPAD_LEFT, DpadLeft),
        (Code::BTN_DPAD_RIGHT, DpadRight),
        (Code::KEY_RECORD, Misc),
    ];
    let mut keys: Vec<_> = named.into_iter().map(|(code, button)| (code.0, button)).collect();
    // BTN_GRIPL and its three fellows, since Linux 6.17.
    keys.extend((0x224..).zip([Paddle2, Paddle1, Paddle4, Paddle3]));
    if by_position {
        keys.push((Code::BTN_Z.0, Misc));
    } else {
        // Where xpad had the paddles before that, and the direction pad of wireless 360 pads.
        keys.extend((Code::BTN_TRIGGER_HAPPY5.0..).zip([Paddle1, Paddle3, Paddle2, Paddle4]));
        if !device.axes.contains_key(&Abs::ABS_HAT0X.0)
            && !device.keys.contains(&Code::BTN_DPAD_UP.0)
        {
            keys.extend(
                (Code::BTN_TRIGGER_HAPPY1.0..).zip([DpadLeft, DpadRight, DpadUp, DpadDown]),
            );
        }
    }
    keys
}
