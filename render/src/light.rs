//! The five kinds of light.

use std::f32::consts::FRAC_PI_3;

use serde::{Deserialize, Serialize};

use crate::Color;

/// Where a [`Light`] comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LightKind {
    /// From everywhere alike.
    #[default]
    Ambient,
    /// One colour from the sky, which is always +Y, and another from the ground.
    Hemisphere,
    /// Parallel rays along the transform's forward axis, like the sun's.
    Directional,
    /// From the transform's position in every direction, like a bulb's.
    Point,
    /// From the transform's position in a cone about its forward axis, like a torch's.
    Spot,
}

/// A light. A scene has none of its own, and lit materials are black without one.
///
/// A white, matte surface that faces a directional light of intensity π is drawn fully white.
/// Fields that a kind has no use for are ignored.
///
/// ```
/// use playhouse_render::{Color, Light};
///
/// let sun = Light::directional().intensity(2.5).cast_shadow();
/// let lamp = Light::point().color(Color::ORANGE).intensity(6.0).distance(5.0);
/// assert!(sun.cast_shadow && lamp.decay == 2.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename(serialize = "Light+shadow_strength"))]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Light"))]
pub struct Light {
    /// Where it comes from. Default: ambient.
    pub kind: LightKind,
    /// Its colour; for a hemisphere light, the sky's. Default: white.
    pub color: Color,
    /// A hemisphere light's colour from below. Default: `#444444`.
    pub ground: Color,
    /// Multiplies the colour; for point and spot lights, at one metre. Default: 1.
    pub intensity: f32,
    /// How far a point or spot light reaches, in metres; 0 is no limit. A pixel pays only for
    /// the lights that reach it, so give a distance to each of many. Default: 0.
    pub distance: f32,
    /// The power of the distance by which a point or spot light fades. Default: 2.
    pub decay: f32,
    /// Half the angle of a spot light's cone, in radians, up to π/2. Default: π/3.
    pub angle: f32,
    /// The share of a spot light's cone that fades to its edge, from 0 to 1. Default: 0.
    pub penumbra: f32,
    /// Whether it casts shadows. A point light also needs
    /// [`Looks::point_shadows`](crate::looks::Looks#structfield.point_shadows). Default: false.
    pub cast_shadow: bool,
    /// Whether it shines. Default: true.
    pub visible: bool,
    /// The share of it that its shadows keep out, from 0 to 1. Default: 1.
    #[serde(skip_serializing_if = "is_one")]
    pub shadow_strength: f32,
}

fn is_one(value: &f32) -> bool {
    *value == 1.0
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Ambient,
            color: Color::WHITE,
            ground: Color::hex(0x444444),
            intensity: 1.0,
            distance: 0.0,
            decay: 2.0,
            angle: FRAC_PI_3,
            penumbra: 0.0,
            cast_shadow: false,
            visible: true,
            shadow_strength: 1.0,
        }
    }
}

impl Light {
    /// White light from everywhere alike.
    pub fn ambient() -> Self {
        Self::default()
    }

    /// White light from above and dark grey from below.
    pub fn hemisphere() -> Self {
        Self { kind: LightKind::Hemisphere, ..Self::default() }
    }

    /// White, parallel light along the transform's forward axis.
    pub fn directional() -> Self {
        Self { kind: LightKind::Directional, ..Self::default() }
    }

    /// White light from the transform's position.
    pub fn point() -> Self {
        Self { kind: LightKind::Point, ..Self::default() }
    }

    /// A cone of white light about the transform's forward axis.
    pub fn spot() -> Self {
        Self { kind: LightKind::Spot, ..Self::default() }
    }

    /// Sets the colour; for a hemisphere light, the sky's.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Sets a hemisphere light's colour from below.
    #[must_use]
    pub fn ground(mut self, color: Color) -> Self {
        self.ground = color;
        self
    }

    /// Sets the intensity.
    #[must_use]
    pub fn intensity(mut self, intensity: f32) -> Self {
        self.intensity = intensity;
        self
    }

    /// Sets how far a point or spot light reaches, in metres.
    #[must_use]
    pub fn distance(mut self, metres: f32) -> Self {
        self.distance = metres;
        self
    }

    /// Sets the power of the distance by which a point or spot light fades.
    #[must_use]
    pub fn decay(mut self, decay: f32) -> Self {
        self.decay = decay;
        self
    }

    /// Sets half the angle of a spot light's cone, in radians.
    #[must_use]
    pub fn angle(mut self, radians: f32) -> Self {
        self.angle = radians;
        self
    }

    /// Sets the share of a spot light's cone that fades to its edge.
    #[must_use]
    pub fn penumbra(mut self, share: f32) -> Self {
        self.penumbra = share;
        self
    }

    /// Makes it cast shadows; see [the field](Self#structfield.cast_shadow).
    #[must_use]
    pub fn cast_shadow(mut self) -> Self {
        self.cast_shadow = true;
        self
    }

    /// Sets the share of it that its shadows keep out, from 0 to 1.
    #[must_use]
    pub fn shadow_strength(mut self, share: f32) -> Self {
        self.shadow_strength = share;
        self
    }

    /// Starts the light switched off.
    #[must_use]
    pub fn hidden(mut self) -> Self {
        self.visible = false;
        self
    }
}
