//! What a standard material can have besides its colour, metalness and roughness.

use serde::{Deserialize, Serialize};

use super::{Material, Texture};
use crate::Color;

/// The finer points of a standard [`Material`]: how strongly it reflects, a coat of varnish, and
/// light that passes through. They are those of glTF's material extensions, and the defaults change
/// nothing.
///
/// ```
/// use playhouse_render::{Color, Material};
///
/// let car = Material::standard().color(Color::CRIMSON).roughness(0.5).clearcoat(1.0, 0.05);
/// let mut bottle = Material::glass().thickness(0.1).attenuation(Color::SEA_GREEN, 0.1);
/// bottle.physical_mut().ior = 1.52;
/// assert_eq!(car.physical.unwrap().clearcoat, 1.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Physical {
    /// The index of refraction: 1.33 for water, 2.42 for diamond. It sets how much a non-metal
    /// reflects, and how far glass bends light. Default: 1.5.
    pub ior: f32,
    /// Multiplies all that a non-metal reflects, from 0 to 1. Default: 1.
    pub specular: f32,
    /// Alpha multiplies `specular`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specular_map: Option<Texture>,
    /// Multiplies what a non-metal reflects head on. It may be brighter than white. Default: white.
    pub specular_color: Color,
    /// Multiplies `specular_color`; read as sRGB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specular_color_map: Option<Texture>,
    /// How much varnish lies over the surface, from 0 to 1. Default: 0.
    pub clearcoat: f32,
    /// Red multiplies `clearcoat`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clearcoat_map: Option<Texture>,
    /// The roughness of the varnish, from 0 to 1. Default: 0.
    pub clearcoat_roughness: f32,
    /// Green multiplies `clearcoat_roughness`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clearcoat_roughness_map: Option<Texture>,
    /// The normals of the varnish, which does not follow the material's own normal map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clearcoat_normal_map: Option<Texture>,
    /// Multiplies the tilt of `clearcoat_normal_map`. Default: 1.
    pub clearcoat_normal_scale: f32,
    /// The share of light that passes through instead of scattering, from 0 to 1. The base colour
    /// tints it and roughness blurs it. Default: 0.
    pub transmission: f32,
    /// Red multiplies `transmission`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transmission_map: Option<Texture>,
    /// How far that light travels inside, in metres; 0 is a thin sheet, which bends nothing. On a
    /// custom mesh or a model it is scaled as the vertices are. Default: 0.
    pub thickness: f32,
    /// Green multiplies `thickness`. It is left out if all six other maps are there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness_map: Option<Texture>,
    /// What white light turns into after `attenuation_distance` inside. Default: white.
    pub attenuation_color: Color,
    /// In metres; at 0 or infinity nothing is absorbed. Default: 0.
    pub attenuation_distance: f32,
}

impl Default for Physical {
    fn default() -> Self {
        Self {
            ior: 1.5,
            specular: 1.0,
            specular_map: None,
            specular_color: Color::WHITE,
            specular_color_map: None,
            clearcoat: 0.0,
            clearcoat_map: None,
            clearcoat_roughness: 0.0,
            clearcoat_roughness_map: None,
            clearcoat_normal_map: None,
            clearcoat_normal_scale: 1.0,
            transmission: 0.0,
            transmission_map: None,
            thickness: 0.0,
            thickness_map: None,
            attenuation_color: Color::WHITE,
            attenuation_distance: 0.0,
        }
    }
}

impl Physical {
    pub(super) fn textures_mut(&mut self) -> [&mut Option<Texture>; 7] {
        [
            &mut self.specular_map,
            &mut self.specular_color_map,
            &mut self.clearcoat_map,
            &mut self.clearcoat_roughness_map,
            &mut self.clearcoat_normal_map,
            &mut self.transmission_map,
            &mut self.thickness_map,
        ]
    }
}

impl Material {
    /// Clear, polished glass, as thin as a window pane.
    pub fn glass() -> Self {
        Self::standard().roughness(0.0).transmission(1.0)
    }

    /// Its [`physical`](Self#structfield.physical) part, which is added if it has none.
    pub fn physical_mut(&mut self) -> &mut Physical {
        self.physical.get_or_insert_default()
    }

    /// Sets the index of refraction.
    #[must_use]
    pub fn ior(mut self, ior: f32) -> Self {
        self.physical_mut().ior = ior;
        self
    }

    /// Sets how much a non-metal reflects, from 0 to 1.
    #[must_use]
    pub fn specular(mut self, share: f32) -> Self {
        self.physical_mut().specular = share;
        self
    }

    /// Lays varnish over the surface. Both numbers are from 0 to 1.
    #[must_use]
    pub fn clearcoat(mut self, amount: f32, roughness: f32) -> Self {
        let physical = self.physical_mut();
        (physical.clearcoat, physical.clearcoat_roughness) = (amount, roughness);
        self
    }

    /// Sets the share of light that passes through, from 0 to 1.
    #[must_use]
    pub fn transmission(mut self, share: f32) -> Self {
        self.physical_mut().transmission = share;
        self
    }

    /// Makes glass a solid, through which light travels this many metres.
    #[must_use]
    pub fn thickness(mut self, metres: f32) -> Self {
        self.physical_mut().thickness = metres;
        self
    }

    /// Has white light turn into `color` after this many metres inside thick glass.
    #[must_use]
    pub fn attenuation(mut self, color: Color, metres: f32) -> Self {
        let physical = self.physical_mut();
        (physical.attenuation_color, physical.attenuation_distance) = (color, metres);
        self
    }
}
