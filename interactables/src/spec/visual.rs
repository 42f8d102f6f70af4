//! How objects look. The simulation checks and stores this data; drawing it is the host's job.

use std::fmt;

use playhouse_math::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::format::{FRACTION, NOT_NEGATIVE, POSITIVE, Rule, Shape, Shaped, choice, record};
use crate::geometry::turn;

/// An sRGB colour as `0xRRGGBB`. In JSON it is `"#rrggbb"`, `"#rgb"` or that number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tint(pub u32);

impl Tint {
    /// White.
    pub const WHITE: Self = Self(0xff_ffff);

    /// Red, green and blue.
    pub fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

impl Serialize for Tint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Tint {
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let from_hex = |text: &str| {
            let digits = text.strip_prefix('#')?;
            let weight = [(3, (8, 0x11)), (6, (4, 1))].into_iter().find(|w| w.0 == digits.len());
            let (shift, repeat) = weight?.1;
            digits.chars().try_fold(0, |rgb, c| Some(rgb << shift | (c.to_digit(16)? * repeat)))
        };
        let value = serde_json::Value::deserialize(reader)?;
        let number = value.as_u64().filter(|&rgb| rgb <= 0xff_ffff).map(|rgb| rgb as u32);
        let rgb = number.or_else(|| from_hex(value.as_str()?));
        rgb.map(Self).ok_or_else(|| serde::de::Error::custom("expected a colour like \"#c08040\""))
    }
}

impl Shaped for Tint {
    const SHAPE: Shape = Shape::Color;
}

record! {
    /// The surface of a visual.
    MaterialSpec
    defaulted {
        /// Its colour, which multiplies the texture. Default white.
        color: Tint = Tint::WHITE,
        /// From 0 (polished) to 1 (matt). Default 0.8.
        roughness: f32 = 0.8 => FRACTION,
        /// From 0 (the default) to 1 (bare metal).
        metalness: f32 = 0.0 => FRACTION,
        /// From 0 (clear) to 1 (opaque, the default).
        opacity: f32 = 1.0 => FRACTION,
        /// Whether it shows its colour regardless of light. Default false.
        unlit: bool = false,
        /// Whether the back of each face is drawn too. Default false.
        double_sided as "doubleSided": bool = false,
    }
    optional {
        /// Light that it always gives off.
        emissive: Tint,
        /// The path of an image among the game's assets.
        texture: String,
        /// Metres that one repeat of the texture covers. Default one repeat over each face.
        tile: f32 => POSITIVE,
    }
}

/// A material by its name in the pack, or written in place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MaterialRef {
    /// A key of the pack's `materials`.
    Named(String),
    /// The material itself.
    Inline(MaterialSpec),
}

impl From<&str> for MaterialRef {
    fn from(name: &str) -> Self {
        Self::Named(name.to_owned())
    }
}

impl From<MaterialSpec> for MaterialRef {
    fn from(material: MaterialSpec) -> Self {
        Self::Inline(material)
    }
}

impl Shaped for MaterialRef {
    const SHAPE: Shape = Shape::TextOr(&MaterialSpec::SHAPE);
}

choice! {
    /// A primitive shape. Each fills the visual's box.
    VisualShape {
        /// A box, with its edges rounded by `round`.
        Box = "box",
        /// A sphere or an ellipsoid.
        Sphere = "sphere",
        /// An upright cylinder, whose top is `taper` times as wide as its base.
        Cylinder = "cylinder",
        /// An upright cone.
        Cone = "cone",
        /// An upright capsule.
        Capsule = "capsule",
        /// A ring that lies flat; its height is the thickness of its tube.
        Torus = "torus",
        /// A ramp that is full height at the back (-Z) and falls to nothing at the front.
        Wedge = "wedge",
        /// A sheet that faces +Z; its depth is that of its `folds`.
        Sheet = "sheet",
        /// `profile` turned about +Y. It keeps its own size, which `size` multiplies.
        Lathe = "lathe",
    }
}

record! {
    /// A primitive shape or a model, as part of an object or an item.
    VisualSpec
    defaulted {
        /// Its shape, unless it has a `model`. Default a box.
        shape: VisualShape = VisualShape::Box,
        /// Its width, height and depth in metres; for a model or a lathe, its scale. Default 1 each.
        size: Vec3 = Vec3::repeat(1.0) => NOT_NEGATIVE,
        /// Its middle; for a model or a lathe, its origin. Default the object's origin.
        pos: Vec3 = Vec3::zeros(),
        /// Radians about X, Y and Z, as Euler angles in XYZ order. Default none.
        rot: Vec3 = Vec3::zeros(),
        /// The radius of a box's edges, in metres. Default 0.
        round: f32 = 0.0 => NOT_NEGATIVE,
        /// The width of a cylinder's top over that of its base. Default 1.
        taper: f32 = 1.0 => Rule::Within(0.0, 100.0),
        /// How many times a sheet waves across its width. Default 0.
        folds: u32 = 0 => Rule::Within(0.0, 256.0),
        /// Whether its box, or that of each mesh of its model, is also a collider. Default false.
        solid: bool = false,
        /// Whether it casts a shadow. Default true.
        shadow: bool = true,
    }
    optional {
        /// Its box by two corners, as x0, y0, z0, x1, y1, z1, in place of `pos` and `size`.
        bounds as "box": [f32; 6],
        /// The path of a glTF model among the game's assets.
        model: String,
        /// An animation of the model to play in a loop.
        clip: String,
        /// Its material: a name in the pack's `materials`, or the material itself.
        material: MaterialRef,
        /// A colour in place of the material's.
        color: Tint,
        /// The part that it rides on.
        part: String,
        /// The soft volume that it sways with.
        soft: String,
        /// A tank or fuel source whose level sets its height.
        level: String,
        /// Light that it gives off while something is at work.
        glow: GlowSpec,
        /// Draws it several times in a row.
        repeat: RepeatSpec,
    }
    lists {
        /// A lathe's outline from bottom to top, as pairs of radius and height.
        profile / profile_point: [f32; 2],
        /// Offsets at which it is drawn again, such as the other three legs of a table.
        copies / copy: Vec3,
    }
    maps {
        /// For a model: the name of a node, and the part that moves it.
        nodes / node: String,
    }
}

impl VisualSpec {
    /// Its middle and its size, from `bounds` if it has them.
    pub fn center_and_size(&self) -> (Vec3, Vec3) {
        self.bounds.map_or((self.pos, self.size), |[x0, y0, z0, x1, y1, z1]| {
            let (from, to) = (Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1));
            ((from + to) / 2.0, (to - from).abs())
        })
    }

    /// `rot` as a quaternion.
    pub fn rotation(&self) -> Quat {
        turn(Vec3::x(), self.rot.x) * turn(Vec3::y(), self.rot.y) * turn(Vec3::z(), self.rot.z)
    }

    /// The middle of each time that it is drawn: itself and its `copies`, each repeated.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> + '_ {
        let (count, step) = self.repeat.as_ref().map_or((1, Vec3::zeros()), |r| (r.count, r.step));
        let center = self.center_and_size().0;
        let starts = [center].into_iter().chain(self.copies.iter().map(move |copy| center + copy));
        starts.flat_map(move |start| (0..count).map(move |i| start + step * i as f32))
    }
}

record! {
    /// A row of one visual.
    RepeatSpec
    required {
        /// How many there are in all.
        count: u32 => Rule::Within(1.0, 4096.0),
        /// The offset from each to the next.
        step: Vec3,
    }
}

record! {
    /// Light that a visual gives off while its source is at work.
    GlowSpec
    required {
        /// A burner, fixture, device or fuel source of this object.
        source: String,
    }
    defaulted {
        /// Its colour. Default white.
        color: Tint = Tint::WHITE,
        /// Its strength. Default 1.
        intensity: f32 = 1.0 => NOT_NEGATIVE,
    }
    lists {
        /// A colour for each channel of a device, in place of `color`.
        channels / channel: Tint,
    }
}

choice! {
    /// How a light spreads.
    LightSpecKind {
        /// From a point, every way.
        Point = "point",
        /// From a point, in a cone.
        Spot = "spot",
        /// One way everywhere, like the sun.
        Directional = "directional",
        /// Evenly on everything.
        Ambient = "ambient",
        /// `color` from above and `ground` from below.
        Hemisphere = "hemisphere",
    }
}

record! {
    /// A light that shines always, or while its source is at work.
    LightSpec
    defaulted {
        /// How it spreads. Default from a point.
        kind: LightSpecKind = LightSpecKind::Point,
        /// Where it is. Default the object's origin.
        pos: Vec3 = Vec3::zeros(),
        /// The way a spot or directional light shines. Default down.
        dir: Vec3 = Vec3::new(0.0, -1.0, 0.0) => Rule::Direction,
        /// Its colour. Default white.
        color: Tint = Tint::WHITE,
        /// Its strength: candela for a point or a spot, lux for the others. Default 1.
        intensity: f32 = 1.0 => NOT_NEGATIVE,
        /// Radians from the middle of a spot's cone to its edge. Default 1.
        angle: f32 = 1.0 => Rule::Within(0.01, 1.57),
        /// The share of a spot's cone over which it fades. Default 0.5.
        penumbra: f32 = 0.5 => FRACTION,
        /// Whether it casts shadows. Default false.
        shadow: bool = false,
    }
    optional {
        /// The burner, fixture, device or fuel source of this object that drives it.
        source: String,
        /// Metres at which a point or spot light has faded out. Default no limit.
        range: f32 => POSITIVE,
        /// The colour from below of a hemisphere light. Default black.
        ground: Tint,
        /// The part that it rides on.
        part: String,
    }
}
