//! Tells which optional features a frame uses.

use crate::backend::{Blend, Frame, InstanceData, Portion};
use crate::scene::Instances;
use crate::{RenderFeature, RenderMode, ToneMapping, Topology};

pub(super) fn uses(frame: &Frame<'_>, instances: &Instances, feature: RenderFeature) -> bool {
    const BOTH: u32 = InstanceData::CAST_SHADOW | InstanceData::RECEIVE_SHADOW;
    let (lighting, looks) = (frame.lighting, frame.looks);
    let mut batches = frame.views.iter().flat_map(|view| &view.draws.batches);
    let mut styles = instances.resources.groups.values.iter().flatten().map(|group| group.style);
    let mut posed = batches
        .clone()
        .filter(|batch| batch.state.posed)
        .filter_map(|batch| frame.meshes.get(batch.mesh));
    match feature {
        RenderFeature::PointLights => lighting.local.iter().any(|light| light.cone.is_none()),
        RenderFeature::SpotLights => lighting.local.iter().any(|light| light.cone.is_some()),
        RenderFeature::HemisphereLights => (lighting.sky + lighting.ground).max() > 0.0,
        RenderFeature::Shadows => !lighting.shadow_maps.is_empty(),
        RenderFeature::ShadowFlags => {
            !lighting.shadow_maps.is_empty() && styles.any(|style| style.flags & BOTH != BOTH)
        }
        RenderFeature::Wireframe => batches.any(|batch| batch.state.edges),
        RenderFeature::LinesAndPoints => {
            batches.any(|batch| batch.state.topology != Topology::Triangles && !batch.state.edges)
        }
        RenderFeature::Layers => styles.any(|style| style.layer != 0),
        RenderFeature::Skinning => posed.any(|mesh| mesh.joint_count() > 0),
        RenderFeature::MorphTargets => posed.any(|mesh| !mesh.morph_targets.is_empty()),
        RenderFeature::AdditiveBlending => batches.any(|batch| batch.state.blend == Blend::Add),
        RenderFeature::SoftEdges => batches.any(|batch| batch.state.soft),
        RenderFeature::Fog => frame.fog.is_some(),
        RenderFeature::ToneMapping => frame.tone_mapping != ToneMapping::None,
        RenderFeature::RenderModes => frame.mode != RenderMode::Shaded,
        RenderFeature::OverlayLines => !frame.lines.is_empty(),
        RenderFeature::TextureCameras => frame.views.len() > 1,
        RenderFeature::Skies => looks.has_surroundings(),
        RenderFeature::PictureEffects => {
            looks.linear || looks.occlusion.is_some() || looks.fade.is_some()
        }
        RenderFeature::PhysicalMaterials => {
            frame.materials.iter().any(|(_, material)| material.physical.is_some())
        }
        RenderFeature::FaintShadows => {
            let mut lights = lighting.directional.iter().chain(&lighting.local);
            lights.any(|it| {
                !it.shadows.is_empty() && (it.shadow_strength < 1.0 || looks.soft_shadows)
            })
        }
        RenderFeature::Shaders => {
            !frame.effects.is_empty()
                || frame.materials.iter().any(|(_, material)| material.shader.is_some())
        }
        RenderFeature::Panes => frame.portion != Portion::Whole,
        RenderFeature::Anisotropy => looks.anisotropy > 1,
    }
}
