//! Checks a scene's looks, and makes the skies that are not pictures.

use std::sync::Arc;

use playhouse_math::{Vec3, Vec4};

use crate::backend::{GradeData, LightData, Lighting, LooksData, SkyData};
use crate::looks::{
    AmbientOcclusion, Bloom, ColorGrade, Daylight, Looks, Octahedral, Prefiltered, Sky, SkyMaps,
    SkySource, Vignette,
};
use crate::scene::within;
use crate::{Color, RenderMode, Scene};

/// What a frame is drawn for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Purpose {
    #[default]
    Picture,
    /// One face of a probe, which takes the light as it is.
    Probe,
}

/// The gradient or daylight that was made last.
#[derive(Debug, Default)]
pub(super) struct Skies(Option<(Daylight, SkyMaps)>);

/// Fills in all of `data` but its probes.
pub(super) fn resolve(
    scene: &Scene,
    lighting: &Lighting,
    purpose: Purpose,
    skies: &mut Skies,
    data: &mut LooksData,
) {
    let plain = Looks::default();
    let shaded = scene.environment.mode == RenderMode::Shaded;
    let looks = if shaded { &scene.looks } else { &plain };
    let effects = if purpose == Purpose::Picture { looks } else { &plain };
    data.sky = looks.sky.as_ref().map(|sky| skies.resolve(sky, lighting, purpose));
    data.bloom = effects.bloom.map(|bloom| Bloom {
        intensity: within(bloom.intensity, 0.0, 100.0, 0.0),
        threshold: within(bloom.threshold, 0.0, 1e4, 1.0),
        spread: within(bloom.spread, 0.0, 1.0, 0.0),
    });
    data.occlusion = effects.ambient_occlusion.map(|occlusion| AmbientOcclusion {
        radius: within(occlusion.radius, 1e-3, 1e3, 1e-3),
        strength: within(occlusion.strength, 0.0, 100.0, 0.0),
        direct: within(occlusion.direct, 0.0, 1.0, 0.0),
    });
    data.grade = (effects.grade.is_some() || effects.vignette.is_some()).then(|| {
        let clear = Vignette::default().strength(0.0);
        grade(effects.grade.unwrap_or_default(), effects.vignette.unwrap_or(clear))
    });
    data.fade = scene.looks.fade.filter(|fade| fade.a > 0.0 && purpose == Purpose::Picture);
    (data.soft_shadows, data.point_shadows) = (looks.fading_shadows, looks.point_shadows);
    data.anisotropy = looks.anisotropy.clamp(1, 16);
    let mut materials = scene.instances.resources.materials.values.iter().flatten();
    data.linear = purpose == Purpose::Probe
        || looks.hdr
        || data.bloom.is_some()
        || data.grade.is_some()
        || (shaded && materials.any(|material| material.transmission() > 0.0));
}

/// Leaves out what would cover the whole of a see-through pane. A linear view keeps no alpha.
pub(super) fn keep_coverage(data: &mut LooksData) {
    (data.linear, data.bloom, data.grade, data.occlusion) = (false, None, None, None);
    if let Some(sky) = &mut data.sky {
        sky.maps.picture = None;
    }
}

fn grade(grade: ColorGrade, vignette: Vignette) -> GradeData {
    let encoded = |color: Color| [color.r, color.g, color.b].map(crate::color::unit);
    let warmth = within(grade.warmth, -1.0, 1.0, 0.0);
    GradeData {
        // These leave the brightness of white about as it is.
        balance: [0.45, -0.07, -0.75].map(|stops| libm::exp2f(stops * warmth)),
        saturation: within(grade.saturation, 0.0, 10.0, 1.0),
        contrast: within(grade.contrast, 0.0, 10.0, 1.0),
        shadows: encoded(grade.shadows),
        highlights: encoded(grade.highlights),
        vignette_color: encoded(vignette.color),
        vignette_strength: within(vignette.strength, 0.0, 1.0, 0.0),
        vignette_radius: within(vignette.radius, 0.0, 0.999, 0.0),
    }
}

/// The brightest directional light.
pub(super) fn sun(lighting: &Lighting) -> Option<&LightData> {
    lighting.directional.iter().max_by(|a, b| a.color.sum().total_cmp(&b.color.sum()))
}

impl Skies {
    fn resolve(&mut self, sky: &Sky, lighting: &Lighting, purpose: Purpose) -> SkyData {
        let visible = sky.visible || purpose == Purpose::Probe;
        let linear = |color: Color| Vec4::from(color.to_linear()).xyz().map(|c| c.min(1e4));
        let (mut rotation, mut to_sun) = (0.0, None);
        let maps = match sky.source {
            SkySource::Panorama(ref panorama) => {
                self.0 = None;
                rotation = within(sky.rotation, -1e9, 1e9, 0.0);
                panorama.maps(visible)
            }
            SkySource::Gradient { top, horizon, ground } => {
                self.maps(Daylight::gradient(linear(top), linear(horizon), linear(ground)), visible)
            }
            SkySource::Daylight { ground } => {
                to_sun = sun(lighting).map(|sun| -sun.direction);
                self.maps(Daylight::under(to_sun, linear(ground)), visible)
            }
        };
        // A probe would count the sun twice, since the light itself shines too.
        let shown = to_sun.filter(|_| purpose == Purpose::Picture);
        SkyData {
            maps,
            intensity: within(sky.intensity, 0.0, 1e6, 1.0),
            turn: [libm::cosf(rotation), libm::sinf(rotation)],
            to_sun: shown.unwrap_or(Vec3::y()),
            disc: shown.map_or(Vec3::zeros(), Daylight::disc),
        }
    }

    fn maps(&mut self, sky: Daylight, visible: bool) -> SkyMaps {
        const PICTURE_SIDE: usize = 256;
        self.0.take_if(|(held, maps)| *held != sky || maps.picture.is_some() != visible);
        let (_, maps) = self.0.get_or_insert_with(|| {
            let (light, color) = (&|way| sky.light(way), &|way| sky.color(way));
            let picture = visible.then(|| Arc::new(Octahedral::from_fn(PICTURE_SIDE, color)));
            let light = Prefiltered::new(Prefiltered::COARSE, Prefiltered::COARSE, light);
            (sky, SkyMaps { light: Arc::new(light), picture })
        });
        maps.clone()
    }
}
