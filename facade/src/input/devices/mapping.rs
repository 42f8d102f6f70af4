//! SDL's mapping strings, which say what an unknown pad's buttons, axes and hats are.

use playhouse_components::Result;
use playhouse_kernel::{PadButton, PadKind, Stick};

/// The part of an axis that a rule uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Whole,
    Positive,
    Negative,
}

/// A control of the device, by its place among those of its sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Button(usize),
    Axis {
        index: usize,
        span: Span,
        inverted: bool,
    },
    /// The mask is 1 for up, 2 for right, 4 for down and 8 for left.
    Hat {
        index: usize,
        mask: u8,
    },
}

/// A control of the game's pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Button(PadButton),
    /// One axis of a stick: 0 is positive to the right, and 1 downwards.
    Axis {
        stick: Stick,
        axis: usize,
        span: Span,
    },
}

/// One line: a GUID, a name, and `target:source` pairs.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    /// `None` for the words that stand for a family of devices, such as `xinput`.
    pub guid: Option<[u8; 16]>,
    pub name: String,
    pub platform: Option<String>,
    /// The checksum of the device's name, which tells apart devices that share a GUID.
    pub crc: Option<u16>,
    pub kind: Option<PadKind>,
    pub rules: Vec<(Source, Target)>,
    /// The line itself, for a back end that has a parser of its own.
    #[cfg_attr(target_os = "linux", allow(dead_code))]
    pub line: String,
}

const BUTTONS: &[(&str, PadButton)] = &[
    ("a", PadButton::South),
    ("b", PadButton::East),
    ("x", PadButton::West),
    ("y", PadButton::North),
    ("back", PadButton::Select),
    ("start", PadButton::Start),
    ("guide", PadButton::Guide),
    ("leftshoulder", PadButton::LeftBumper),
    ("rightshoulder", PadButton::RightBumper),
    ("lefttrigger", PadButton::LeftTrigger),
    ("righttrigger", PadButton::RightTrigger),
    ("leftstick", PadButton::LeftStick),
    ("rightstick", PadButton::RightStick),
    ("dpup", PadButton::DpadUp),
    ("dpdown", PadButton::DpadDown),
    ("dpleft", PadButton::DpadLeft),
    ("dpright", PadButton::DpadRight),
    ("misc1", PadButton::Misc),
    ("touchpad", PadButton::Touchpad),
    ("paddle1", PadButton::Paddle1),
    ("paddle2", PadButton::Paddle2),
    ("paddle3", PadButton::Paddle3),
    ("paddle4", PadButton::Paddle4),
];

const AXES: &[(&str, Stick, usize)] = &[
    ("leftx", Stick::Left, 0),
    ("lefty", Stick::Left, 1),
    ("rightx", Stick::Right, 0),
    ("righty", Stick::Right, 1),
];

/// Fields that SDL knows and that mean nothing here.
const UNUSED: &[&str] = &["misc2", "misc3", "misc4", "misc5", "misc6", "face", "sdk>=", "sdk<="];

impl Mapping {
    /// Every mapping in a text that may also have blank lines and `#` comments.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let parse = |(number, line): (usize, &str)| {
            Self::parse(line)
                .map_err(|problem| format!("line {number}: {problem}").into())
                .transpose()
        };
        lines.filter_map(parse).collect()
    }

    /// `None` if the line is for an option of SDL's that is off.
    fn parse(line: &str) -> Result<Option<Self>, String> {
        let mut fields = line.split(',').map(str::trim);
        let guid = parse_guid(fields.next().unwrap_or_default())?;
        let name =
            fields.next().ok_or("it ends after the GUID; add a name, then pairs such as a:b0")?;
        let crc = guid.map(|guid| u16::from_le_bytes([guid[2], guid[3]])).filter(|&crc| crc != 0);
        let mut mapping =
            Self { guid, name: name.to_owned(), crc, line: line.to_owned(), ..Self::default() };
        let mut hint = None;
        for field in fields.filter(|field| !field.is_empty()) {
            let read = match field.split_once(':') {
                None => Err("has no colon; write it as target:source, such as a:b0".to_owned()),
                Some(("hint", condition)) => {
                    hint = Some(condition);
                    Ok(())
                }
                Some((key, value)) => mapping.read(key, value),
            };
            read.map_err(|problem| format!("{field:?} of {name:?} {problem}"))?;
        }
        if mapping.rules.is_empty() {
            return Err(format!("{name:?} maps nothing; after the name, add pairs such as a:b0"));
        }
        Ok(match hint {
            Some(condition) => mapping.under(condition),
            None => Some(mapping),
        })
    }

    fn read(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "platform" => self.platform = Some(value.to_owned()),
            "crc" => {
                let crc = u16::from_str_radix(value, 16);
                self.crc = Some(crc.map_err(|_| "is no checksum; use four hexadecimal digits")?);
            }
            "type" if value.starts_with("xbox") => self.kind = Some(PadKind::Xbox),
            "type" if value.starts_with("ps") => self.kind = Some(PadKind::PlayStation),
            "type" if value.starts_with("switch") || value.starts_with("joycon") => {
                self.kind = Some(PadKind::Switch);
            }
            _ if key == "type" || UNUSED.contains(&key) => {}
            _ => {
                let target = parse_target(key)?;
                // Mapping tools write nothing after a control that was skipped.
                if !value.is_empty() {
                    let source = parse_source(value).ok_or(
                        "has no valid source; use a button (b0), an axis (a0, +a0, -a0, a0~) or a \
                         hat's direction (h0.1, h0.2, h0.4, h0.8)",
                    )?;
                    self.rules.push((source, target));
                }
            }
        }
        Ok(())
    }

    /// Applies a condition such as `!SDL_SOME_HINT:=1`, where the hint has the default given.
    fn under(mut self, condition: &str) -> Option<Self> {
        let negated = condition.starts_with('!');
        if !condition.contains("SDL_GAMECONTROLLER_USE_BUTTON_LABELS") {
            return (condition.ends_with(":=1") != negated).then_some(self);
        }
        // Such a line names the face buttons by Nintendo's letters, which mirror the positions.
        for (_, target) in self.rules.iter_mut().filter(|_| !negated) {
            *target = Target::Button(match *target {
                Target::Button(PadButton::South) => PadButton::East,
                Target::Button(PadButton::East) => PadButton::South,
                Target::Button(PadButton::West) => PadButton::North,
                Target::Button(PadButton::North) => PadButton::West,
                _ => continue,
            });
        }
        Some(self)
    }
}

fn parse_guid(text: &str) -> Result<Option<[u8; 16]>, String> {
    if ["xinput", "hidapi", "default"].contains(&text) {
        return Ok(None);
    }
    let is_hex = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    match u128::from_str_radix(text, 16) {
        Ok(guid) if is_hex => Ok(Some(guid.to_be_bytes())),
        _ => Err(format!("{text:?} is no GUID; begin the line with 32 hexadecimal digits")),
    }
}

fn split_span(text: &str) -> (Span, &str) {
    let half = |sign, span| Some((span, text.strip_prefix(sign)?));
    half('+', Span::Positive).or(half('-', Span::Negative)).unwrap_or((Span::Whole, text))
}

fn parse_target(text: &str) -> Result<Target, String> {
    let (span, name) = split_span(text);
    if let Some(&(_, stick, axis)) = AXES.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
        return Ok(Target::Axis { stick, axis, span });
    }
    match BUTTONS.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
        Some(&(name, button))
            if span == Span::Whole || (span == Span::Positive && name.ends_with("trigger")) =>
        {
            Ok(Target::Button(button))
        }
        Some(_) => Err("takes half of a button; put + or - only before a stick's axis".to_owned()),
        None => {
            let names = AXES.iter().map(|it| it.0).chain(BUTTONS.iter().map(|it| it.0));
            Err(format!("names no control; use one of {}", names.collect::<Vec<_>>().join(", ")))
        }
    }
}

fn parse_source(text: &str) -> Option<Source> {
    let number = |digits: &str| {
        digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse::<usize>().ok())?
    };
    if let Some(index) = text.strip_prefix('b') {
        return Some(Source::Button(number(index)?));
    }
    if let Some(hat) = text.strip_prefix('h') {
        let (index, mask) = hat.split_once('.')?;
        let mask = u8::try_from(number(mask)?).ok().filter(|mask| (1..16).contains(mask))?;
        return Some(Source::Hat { index: number(index)?, mask });
    }
    let (span, axis) = split_span(text);
    let (axis, inverted) = axis.strip_suffix('~').map_or((axis, false), |axis| (axis, true));
    Some(Source::Axis { index: number(axis.strip_prefix('a')?)?, span, inverted })
}
