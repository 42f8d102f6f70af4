//! Devices as the kernel's drivers describe them, and the events that those send.

use std::collections::BTreeMap;
use std::sync::mpsc::channel;

use playhouse_components::{Error, Result};
use playhouse_kernel::PadButton::*;
use playhouse_kernel::{PadButton, PadEvent, PadKind, Stick};
use playhouse_math::{Vec2, vec2};

use super::decoder::{Decoder, EV_ABS, EV_KEY, EV_SYN, SYN_DROPPED, SYN_REPORT, Snapshot};
use super::description::Description;
use super::layouts::choose;
use super::watcher::Watcher;
use crate::input::devices::mapping::Mapping;

const WORD: (i32, i32) = (-32768, 32767);
const BYTE: (i32, i32) = (0, 255);
const TEN_BITS: (i32, i32) = (0, 1023);
const UNSIGNED: (i32, i32) = (0, 65535);
const XPAD_KEYS: &[u16] =
    &[0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e];

/// It has a hat too.
fn device(name: &str, id: [u16; 4], keys: &[&[u16]], axes: &[(&[u16], (i32, i32))]) -> Description {
    let axes = axes.iter().flat_map(|&(codes, range)| codes.iter().map(move |&code| (code, range)));
    let axes = axes.chain([(0x10, (-1, 1)), (0x11, (-1, 1))]).collect();
    Description { name: name.into(), id, keys: keys.concat().into_iter().collect(), axes }
}

fn row(count: u16) -> Vec<u16> {
    (0x130..0x130 + count).collect()
}

fn xpad() -> Description {
    let axes: &[(&[u16], _)] = &[(&[0, 1, 3, 4], WORD), (&[2, 5], BYTE)];
    device("Microsoft X-Box 360 pad", [3, 0x45e, 0x28e, 0x114], &[XPAD_KEYS], axes)
}

fn dualsense() -> Description {
    let name = "Sony Interactive Entertainment DualSense Wireless Controller";
    device(
        name,
        [3, 0x54c, 0xce6, 0x8111],
        &[XPAD_KEYS, &[0x138, 0x139]],
        &[(&[0, 1, 2, 3, 4, 5], BYTE)],
    )
}

fn arcade_stick() -> Description {
    let keys: &[&[u16]] = &[&[0x120, 0x121, 0x122, 0x123, 0x124], &[1]];
    device("Arcade", [3, 0x79, 0x6, 0x110], keys, &[(&[0, 1, 5, 6], (-100, 100))])
}

/// A decoder, and what its events add up to.
struct Pad {
    kind: PadKind,
    decoder: Decoder,
    buttons: BTreeMap<PadButton, f32>,
    sticks: [Vec2; 2],
}

impl Pad {
    fn new(device: Description, mappings: &str) -> Result<Self> {
        let layout = choose(&device, &Mapping::parse_all(mappings)?).ok_or("it is unknown")?;
        let mut pad = Self {
            kind: layout.kind,
            decoder: Decoder::new(layout.rules, device.axes.clone()),
            buttons: BTreeMap::new(),
            sticks: Default::default(),
        };
        let mut events = Vec::new();
        let axes = device.axes.keys().map(|&code| (code, 0)).collect();
        pad.decoder.restore(Snapshot { axes, ..Snapshot::default() }, &mut events);
        assert_eq!(events, [], "a pad that has not reported yet is at rest");
        Ok(pad)
    }

    fn packet(&mut self, raw: &[(u16, u16, i32)]) -> Vec<PadEvent> {
        let mut events = Vec::new();
        for &(kind, code, value) in raw.iter().chain(&[(EV_SYN, SYN_REPORT, 0)]) {
            self.decoder.take(kind, code, value, &mut events);
        }
        for &event in &events {
            match event {
                PadEvent::Button(button, 0.0) => drop(self.buttons.remove(&button)),
                PadEvent::Button(button, value) => drop(self.buttons.insert(button, value)),
                PadEvent::Stick(stick, tilt) => self.sticks[stick as usize] = tilt,
                other => panic!("a decoder sent {other:?}"),
            }
        }
        events
    }

    #[track_caller]
    fn assert_keys(&mut self, keys: &[(u16, PadButton)]) {
        for &(code, button) in keys {
            // Drivers of HID devices send the usage, as EV_MSC, before each key.
            let pressed = self.packet(&[(4, 4, 0x90001), (EV_KEY, code, 1)]);
            assert_eq!(pressed, [PadEvent::Button(button, 1.0)], "{code:#x}");
            assert_eq!(self.packet(&[(EV_KEY, code, 0)]), [PadEvent::Button(button, 0.0)]);
        }
    }

    /// Pushes each stick to a corner, and pulls each trigger.
    #[track_caller]
    fn assert_axes(&mut self, right: [u16; 2], (least, most): (i32, i32), triggers: &[(u16, i32)]) {
        self.packet(&[
            (EV_ABS, 0, most),
            (EV_ABS, 1, least),
            (EV_ABS, right[0], least),
            (EV_ABS, right[1], most),
        ]);
        assert_eq!(self.sticks, [vec2(1.0, 1.0), vec2(-1.0, -1.0)]);
        for (&(code, most), trigger) in triggers.iter().zip([LeftTrigger, RightTrigger]) {
            self.packet(&[(EV_ABS, code, most / 4)]);
            assert!((self.buttons[&trigger] - 0.25).abs() < 0.01, "{:?}", self.buttons);
            assert_eq!(self.packet(&[(EV_ABS, code, 0)]), [PadEvent::Button(trigger, 0.0)]);
        }
        self.packet(&[(EV_ABS, 0x10, 1), (EV_ABS, 0x11, -1)]);
        assert!(self.buttons.keys().eq(&[DpadUp, DpadRight]), "{:?}", self.buttons);
        self.packet(&[(EV_ABS, 0x10, -1), (EV_ABS, 0x11, 1)]);
        assert!(self.buttons.keys().eq(&[DpadDown, DpadLeft]), "{:?}", self.buttons);
    }
}

#[test]
fn xpad_sends_x_and_y_by_their_letters() -> Result {
    let mut pad = Pad::new(xpad(), "")?;
    assert_eq!(pad.kind, PadKind::Xbox);
    let buttons = [
        South,
        East,
        West,
        North,
        LeftBumper,
        RightBumper,
        Select,
        Start,
        Guide,
        LeftStick,
        RightStick,
    ];
    pad.assert_keys(&Vec::from_iter(XPAD_KEYS.iter().copied().zip(buttons)));
    pad.assert_axes([3, 4], WORD, &[(2, 255), (5, 255)]);
    Ok(())
}

#[test]
fn a_wireless_360_pad_has_buttons_for_directions_and_an_elite_has_paddles() -> Result {
    let mut wireless = xpad();
    wireless.axes.retain(|&code, _| code < 0x10);
    wireless.keys.extend(0x2c0..0x2c8);
    let buttons = [DpadLeft, DpadRight, DpadUp, DpadDown, Paddle1, Paddle3, Paddle2, Paddle4];
    Pad::new(wireless, "")?.assert_keys(&Vec::from_iter((0x2c0..).zip(buttons)));
    Ok(())
}

#[test]
fn xbox_over_bluetooth_has_its_right_stick_on_z_and_its_triggers_on_pedals() -> Result {
    let axes: &[(&[u16], _)] = &[(&[0, 1, 2, 5], UNSIGNED), (&[9, 10], TEN_BITS)];
    let keys: &[&[u16]] = &[&row(15), &[158, 167, 172]];
    let mut pad =
        Pad::new(device("Xbox Wireless Controller", [5, 0x45e, 0xb13, 0x509], keys, axes), "")?;
    pad.assert_keys(&[
        (0x130, South),
        (0x133, West),
        (0x134, North),
        (0x136, LeftBumper),
        (0x13b, Start),
    ]);
    pad.assert_keys(&[
        (0x13a, Select),
        (158, Select),
        (172, Guide),
        (167, Misc),
        (0x13e, RightStick),
    ]);
    pad.assert_axes([2, 5], UNSIGNED, &[(10, 1023), (9, 1023)]);
    Ok(())
}

#[test]
fn the_first_bluetooth_firmware_numbers_its_buttons_in_a_row() -> Result {
    let axes: &[(&[u16], _)] = &[(&[0, 1, 3, 4], UNSIGNED), (&[2, 5], TEN_BITS)];
    let old =
        device("Xbox Wireless Controller", [5, 0x45e, 0x2e0, 0x903], &[&row(10), &[139]], axes);
    let mut pad = Pad::new(old, "")?;
    pad.assert_keys(&[(0x132, West), (0x133, North), (0x134, LeftBumper), (0x136, Select)]);
    pad.assert_keys(&[(0x137, Start), (0x138, LeftStick), (0x139, RightStick), (139, Guide)]);
    pad.assert_axes([3, 4], UNSIGNED, &[(2, 1023), (5, 1023)]);
    Ok(())
}

#[test]
fn sonys_drivers_send_positions_and_a_button_beside_each_trigger() -> Result {
    let mut pad = Pad::new(dualsense(), "")?;
    assert_eq!(pad.kind, PadKind::PlayStation);
    pad.assert_keys(&[
        (0x130, South),
        (0x131, East),
        (0x133, North),
        (0x134, West),
        (0x13c, Guide),
    ]);
    let touched = pad.packet(&[(EV_ABS, 5, 51), (EV_KEY, 0x139, 1)]);
    assert_eq!(touched, [PadEvent::Button(RightTrigger, 0.2)]);
    pad.assert_axes([3, 4], BYTE, &[(2, 255), (5, 255)]);

    let mut sixaxis = dualsense();
    sixaxis.axes.retain(|&code, _| code < 0x10);
    sixaxis.keys.extend(0x220..0x224);
    let directions = [DpadUp, DpadDown, DpadLeft, DpadRight];
    Pad::new(sixaxis, "")?.assert_keys(&Vec::from_iter((0x220..).zip(directions)));
    Ok(())
}

#[test]
fn a_dualshock_without_its_driver_begins_with_square() -> Result {
    let axes: &[(&[u16], _)] = &[(&[0, 1, 2, 3, 4, 5], BYTE)];
    let mut pad =
        Pad::new(device("Wireless Controller", [5, 0x54c, 0x9cc, 0x100], &[&row(14)], axes), "")?;
    pad.assert_keys(&[
        (0x130, West),
        (0x131, South),
        (0x132, East),
        (0x133, North),
        (0x13d, Touchpad),
    ]);
    pad.assert_axes([2, 5], BYTE, &[(3, 255), (4, 255)]);
    Ok(())
}

#[test]
fn a_switch_pro_controller_has_buttons_for_triggers() -> Result {
    let (range, keys) = ((-32767, 32767), [XPAD_KEYS, &[0x135, 0x138, 0x139]]);
    let pro =
        device("Pro Controller", [5, 0x57e, 0x2009, 0x8001], &keys, &[(&[0, 1, 3, 4], range)]);
    let mut pad = Pad::new(pro, "")?;
    assert_eq!(pad.kind, PadKind::Switch);
    pad.assert_keys(&[(0x130, South), (0x131, East), (0x133, North), (0x134, West), (0x135, Misc)]);
    pad.assert_keys(&[(0x138, LeftTrigger), (0x139, RightTrigger), (0x13a, Select)]);
    pad.assert_axes([3, 4], range, &[]);
    Ok(())
}

#[test]
fn motion_sensors_and_touch_pads_are_not_pads() {
    assert!(dualsense().is_joystick());
    for keys in [vec![], vec![0x110, 0x145, 0x14a, 0x14d]] {
        assert!(!Description { keys: keys.into_iter().collect(), ..dualsense() }.is_joystick());
    }
}

#[test]
fn after_dropped_events_the_pad_is_read_whole_and_no_button_sticks() -> Result {
    let mut pad = Pad::new(xpad(), "")?;
    pad.packet(&[(EV_KEY, 0x130, 1), (EV_ABS, 2, 255)]);
    assert_eq!(pad.packet(&[(EV_SYN, SYN_DROPPED, 0), (EV_KEY, 0x133, 1)]), []);
    assert!(pad.decoder.is_out_of_step());

    let mut events = Vec::new();
    let now = Snapshot { keys: [0x131].into(), axes: [(2, 0), (3, 32767)].into() };
    pad.decoder.restore(now, &mut events);
    let buttons =
        [(South, 0.0), (East, 1.0), (LeftTrigger, 0.0)].map(|it| PadEvent::Button(it.0, it.1));
    assert_eq!(events, [&buttons[..], &[PadEvent::Stick(Stick::Right, Vec2::x())]].concat());
    pad.assert_keys(&[(0x133, West)]);
    Ok(())
}

#[test]
fn a_mapping_takes_halves_inversion_hats_and_keys() -> Result {
    let line = "03000000790000000600000010010000,Arcade,a:b2,b:b5,start:b99,leftx:a0,lefty:a1~,\
        lefttrigger:-a2,righttrigger:+a2,x:+a3,dpup:h0.1,-rightx:h0.8,+rightx:h0.2,+righty:b0,\
        platform:Linux,";
    assert!(Pad::new(arcade_stick(), "").is_err());
    let mut pad = Pad::new(arcade_stick(), line)?;
    pad.assert_keys(&[(0x122, South), (1, East)]);
    pad.packet(&[(EV_ABS, 0, -50), (EV_ABS, 1, 100), (EV_ABS, 5, -50), (EV_ABS, 6, 40)]);
    assert_eq!((pad.sticks[0], &pad.buttons), (vec2(-0.5, 1.0), &[(LeftTrigger, 0.5)].into()));
    pad.packet(&[
        (EV_ABS, 5, 100),
        (EV_ABS, 6, 60),
        (EV_ABS, 0x10, -1),
        (EV_ABS, 0x11, -1),
        (EV_KEY, 0x120, 1),
    ]);
    assert_eq!(pad.buttons, [(West, 1.0), (RightTrigger, 1.0), (DpadUp, 1.0)].into());
    assert_eq!(pad.sticks[1], vec2(-1.0, -1.0));
    Ok(())
}

#[test]
fn the_mapping_that_fits_best_is_used() -> Result {
    let first_button = |device: Description, lines: &[(&str, &str)]| {
        let lines = lines.iter().map(|(guid, fields)| format!("{guid},Pad,{fields}\n"));
        let code = device.button(0).ok_or("no button")?;
        let mut pad = Pad::new(device, &lines.collect::<String>())?;
        pad.packet(&[(EV_KEY, code, 1)]);
        Ok::<_, Error>(pad.buttons.into_keys().collect::<Vec<_>>())
    };
    let (exact, older) = ("03000000790000000600000010010000", "03000000790000000600000007010000");
    assert_eq!(first_button(arcade_stick(), &[(older, "y:b0")])?, [North]);
    assert_eq!(first_button(arcade_stick(), &[(exact, "x:b0"), (older, "y:b0")])?, [West]);
    assert_eq!(first_button(arcade_stick(), &[(exact, "x:b0"), (exact, "y:b0")])?, [North]);
    for other in ["y:b0,platform:Windows", "y:b0,crc:1234", "y:b0,hint:SDL_OTHER:=0"] {
        assert_eq!(first_button(arcade_stick(), &[(exact, "x:b0"), (exact, other)])?, [West]);
    }
    let by_label = "a:b0,hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1";
    assert_eq!(first_button(arcade_stick(), &[(exact, by_label)])?, [East]);

    // This is the GUID that SDL 3 gives the pad, with the checksum of its name.
    assert_eq!(first_button(xpad(), &[("030081b85e0400008e02000014010000", "y:b0")])?, [North]);
    assert_eq!(first_button(xpad(), &[("030000005e0400008e02000099990000", "y:b0")])?, [South]);
    Ok(())
}

#[test]
fn files_that_are_not_devices_are_passed_over() -> Result {
    let (folder, (tell, news)) = (tempfile::tempdir()?, channel());
    std::fs::write(folder.path().join("event0"), "not a device")?;
    Watcher::new(folder.path().into(), Vec::new(), tell.clone()).scan();
    Watcher::new(folder.path().join("missing"), Vec::new(), tell).scan();
    assert_eq!(news.try_iter().count(), 0);
    Ok(())
}
