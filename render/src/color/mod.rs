//! Colours, as CSS writes them.

mod css;
mod named;

/// A colour in sRGB with straight (not premultiplied) alpha, each channel from 0 to 1.
///
/// It parses from any CSS colour, and prints and serialises as one without loss.
///
/// ```
/// use playhouse_render::Color;
///
/// assert_eq!(Color::parse("rgb(220 20 60)")?, Color::CRIMSON);
/// assert_eq!(Color::hex(0xdc143c).to_string(), "#dc143c");
/// assert_eq!(Color::BLACK.with_alpha(0.3).to_string(), "color(srgb 0 0 0 / 0.3)");
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Alpha: 0 is invisible and 1 is opaque.
    pub a: f32,
}

impl Color {
    /// Black with no alpha.
    pub const TRANSPARENT: Color = Color::rgba(0.0, 0.0, 0.0, 0.0);

    /// An opaque colour from sRGB channels between 0 and 1.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// A colour from sRGB channels and alpha between 0 and 1.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from sRGB bytes.
    pub const fn rgb8(r: u8, g: u8, b: u8) -> Self {
        Self::rgba8(r, g, b, 255)
    }

    /// A colour from sRGB and alpha bytes.
    pub const fn rgba8(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self::rgba(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb8(r, g, b)
    }

    /// An opaque colour from a hue in degrees, as in CSS, and saturation and lightness from 0 to 1.
    pub fn hsl(hue: f32, saturation: f32, lightness: f32) -> Self {
        let lightness = unit(lightness);
        let reach = unit(saturation) * lightness.min(1.0 - lightness);
        let hue = if hue.is_finite() { hue } else { 0.0 };
        let channel = |shift: f32| {
            let k = (shift + hue / 30.0).rem_euclid(12.0);
            lightness - reach * (k - 3.0).min(9.0 - k).clamp(-1.0, 1.0)
        };
        Self::rgb(channel(0.0), channel(8.0), channel(4.0))
    }

    /// A colour from linear-light red, green and blue, and alpha, as glTF stores them.
    pub fn from_linear([r, g, b, a]: [f32; 4]) -> Self {
        Self::rgba(encode(r), encode(g), encode(b), a)
    }

    /// Linear-light red, green and blue, and alpha, as lighting uses them. Channels above 1 are
    /// kept; negative and non-finite ones become 0.
    pub fn to_linear(self) -> [f32; 4] {
        [decode(self.r), decode(self.g), decode(self.b), unit(self.a)]
    }

    /// The nearest sRGB and alpha bytes.
    pub fn to_rgba8(self) -> [u8; 4] {
        self.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// Red, green, blue and alpha as they are stored.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The colour `t` of the way to `other`, mixing the sRGB channels.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from * (1.0 - t) + to * t;
        Self::rgba(
            mix(self.r, other.r),
            mix(self.g, other.g),
            mix(self.b, other.b),
            mix(self.a, other.a),
        )
    }
}

/// White, which leaves what it multiplies unchanged.
impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl From<[u8; 4]> for Color {
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self::rgba8(r, g, b, a)
    }
}

/// Clamps to 0..=1, with NaN as 0.
pub(crate) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn decode(channel: f32) -> f32 {
    if !channel.is_finite() || channel <= 0.0 {
        0.0
    } else if channel <= 0.04045 {
        channel / 12.92
    } else {
        libm::pow((f64::from(channel) + 0.055) / 1.055, 2.4).min(f64::from(f32::MAX)) as f32
    }
}

fn encode(light: f32) -> f32 {
    if !light.is_finite() || light <= 0.0 {
        0.0
    } else if light <= 0.003_130_8 {
        light * 12.92
    } else {
        (1.055 * libm::pow(f64::from(light), 1.0 / 2.4) - 0.055) as f32
    }
}
