//! How one kind of widget looks.

use std::collections::BTreeMap;

use playhouse_render::{Color, Image};
use serde::{Deserialize, Serialize};

use crate::{Theme, UiError};

/// The states that may follow a skin's name, as in `button:hover`. Later ones win.
const STATES: [&str; 6] = ["", "hover", "selected", "focus", "pressed", "disabled"];

/// The background and text colour of one kind of widget. What is `None` stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Skin {
    /// The colour behind it.
    pub fill: Option<Color>,
    /// The colour of the line around it.
    pub border: Option<Color>,
    /// The radius of its corners.
    pub radius: Option<f32>,
    /// How far its shadow reaches.
    pub shadow: Option<f32>,
    /// The colour of the text in it.
    pub text: Option<Color>,
    /// A picture that is drawn in place of the fill and the border.
    pub image: Option<Image>,
    /// How many pixels along the picture's edges are not stretched.
    pub slice: Option<f32>,
}

impl Skin {
    fn cover(&mut self, over: &Self) {
        *self = Self {
            fill: over.fill.or(self.fill),
            border: over.border.or(self.border),
            radius: over.radius.or(self.radius),
            shadow: over.shadow.or(self.shadow),
            text: over.text.or(self.text),
            image: over.image.clone().or(self.image.take()),
            slice: over.slice.or(self.slice),
        };
    }

    pub(crate) fn check(&self, key: &str) -> Result<(), UiError> {
        if key.split_once(':').is_some_and(|(_, state)| !STATES[1..].contains(&state)) {
            let problem = format_args!("names no state; use one of {:?}", &STATES[1..]);
            return Err(UiError::invalid(format_args!("the theme's skin {key:?}"), problem));
        }
        let sizes = [("radius", self.radius), ("shadow", self.shadow), ("slice", self.slice)];
        sizes.into_iter().try_for_each(|(name, size)| {
            let what = format_args!("the {name} of the theme's skin {key:?}");
            UiError::in_range(what, size.unwrap_or(0.0), 0.0, 1000.0)
        })
    }
}

/// Which of [`STATES`] a widget is in.
#[derive(Clone, Copy, Default)]
pub(crate) struct States {
    pub hover: bool,
    pub selected: bool,
    pub focus: bool,
    pub pressed: bool,
    pub disabled: bool,
}

/// Every skin of a theme, by name and then by state.
#[derive(Default)]
pub(crate) struct Skins(BTreeMap<String, [Skin; STATES.len()]>);

impl Skins {
    pub fn of(theme: &Theme) -> Self {
        let mut skins = Self::default();
        built_in(theme).iter().for_each(|(key, skin)| skins.add(key, skin));
        theme.skins.iter().for_each(|(key, skin)| skins.add(key, skin));
        skins
    }

    fn add(&mut self, key: &str, skin: &Skin) {
        let (name, state) = key.split_once(':').unwrap_or((key, ""));
        let state = STATES.iter().position(|&known| known == state).unwrap_or(0);
        self.0.entry(name.to_owned()).or_default()[state].cover(skin);
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get(&self, name: &str, states: States) -> Skin {
        let States { hover, selected, focus, pressed, disabled } = states;
        let applies = [true, hover, selected, focus, pressed, disabled];
        let mut skin = Skin::default();
        let layers = self.0.get(name).into_iter().flatten().zip(applies);
        layers.filter(|layer| layer.1).for_each(|layer| skin.cover(layer.0));
        skin
    }
}

/// The skins that follow from a theme's colours.
fn built_in(theme: &Theme) -> Vec<(&'static str, Skin)> {
    let (colors, radius) = (&theme.colors, theme.radius);
    let fill = |color| Skin { fill: Some(color), ..Skin::default() };
    let text = |color| Skin { text: Some(color), ..Skin::default() };
    let plate = |color, border, radius| Skin { border, radius: Some(radius), ..fill(color) };
    let raised = |skin, shadow| Skin { shadow: Some(shadow), ..skin };
    let lighter = |color: Color| color.lerp(colors.text, 0.12);
    let darker = |color: Color| color.lerp(Color::BLACK, 0.25);
    let (edge, clear) = (Some(colors.border), colors.text.with_alpha(0.0));
    let (tinted, well) = (colors.text.with_alpha(0.07), darker(colors.panel));
    let accented = Skin { text: Some(colors.on_accent), ..plate(colors.accent, None, radius) };
    vec![
        ("panel", raised(plate(colors.panel, edge, radius * 2.0), 18.0)),
        ("popup", raised(plate(colors.control, edge, radius), 10.0)),
        ("tooltip", raised(plate(well, edge, radius), 6.0)),
        ("muted", text(colors.muted)),
        ("accent", text(colors.accent)),
        ("button", plate(colors.control, edge, radius)),
        ("button:hover", fill(lighter(colors.control))),
        ("button:pressed", fill(darker(colors.control))),
        ("primary", accented.clone()),
        ("primary:hover", fill(colors.accent.lerp(Color::WHITE, 0.25))),
        ("primary:pressed", fill(darker(colors.accent))),
        ("row", plate(clear, None, radius)),
        ("row:hover", fill(tinted)),
        ("row:focus", fill(tinted)),
        ("row:selected", text(colors.accent)),
        ("entry", plate(clear, None, radius)),
        ("entry:hover", Skin { text: Some(colors.accent), ..fill(tinted) }),
        ("entry:focus", Skin { text: Some(colors.accent), ..fill(tinted) }),
        (
            "paper",
            Skin { text: Some(Color::hex(0x33291a)), ..plate(Color::hex(0xf0e6cf), None, 3.0) },
        ),
        ("tabs", plate(well, None, radius + 3.0)),
        ("tab", Skin { text: Some(colors.muted), ..plate(clear, None, radius) }),
        ("tab:hover", Skin { text: Some(colors.text), ..fill(tinted) }),
        ("tab:selected", accented),
        ("field", plate(well, edge, radius)),
        ("field:selected", Skin { border: Some(colors.accent), ..text(colors.accent) }),
        ("slot", plate(well, edge, radius)),
        ("slot:hover", fill(colors.control)),
        ("slot:selected", Skin { border: Some(colors.accent), ..Skin::default() }),
    ]
}
