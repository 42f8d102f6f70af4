//! Writes the shader for one kind of draw, with nothing in it that the draw does not use.

use super::layouts::{COLOR, LIGHT};
use super::lights::{Lamps, are_few};
use super::meshes::Attributes;
use crate::backend::{Blend, Cull, DrawState, Frame, MaterialData, PhysicalData, Shading};
use crate::{Fog, ToneMapping, Topology, UvSet};

const SOURCE: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/view.wgsl"),
    include_str!("shaders/vertex.wgsl"),
    include_str!("shaders/lighting.wgsl"),
    include_str!("shaders/shadows.wgsl"),
    include_str!("shaders/lights.wgsl"),
    include_str!("shaders/surroundings.wgsl"),
    include_str!("shaders/output.wgsl"),
    include_str!("shaders/fragment.wgsl"),
    include_str!("shaders/physical.wgsl"),
    include_str!("shaders/shaded.wgsl"),
);

/// The binding of a material's first physical map.
pub(super) const FIRST_PHYSICAL_BINDING: u32 = 12;

/// The switches that the shaders test with `#if`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant(u128);

macro_rules! switches {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "as shaders spell them")]
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Switch { $($name),* }

        const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

switches! {
    POSITION TINTED NORMALS TANGENTS UV0 UV1 COLORS SKIN MORPH BILLBOARD
    DEPTH DITHERED WHITE SHOW_NORMALS LIT STANDARD BACK_FACES ALPHA_TEST BLENDED ADDED SOFT
    BASE_MAP EMISSIVE_MAP FINISH_MAP NORMAL_MAP OCCLUSION_MAP HIDES_CLEAR
    PHYSICAL COAT GLASS SCALED_GLASS SPECULAR_MAP SPECULAR_COLOR_MAP
    COAT_MAP COAT_ROUGHNESS_MAP COAT_NORMAL_MAP TRANSMISSION_MAP THICKNESS_MAP
    AMBIENT SURROUNDINGS OCCLUDED SUN MORE_SUNS LOCAL_LIGHTS ANY_LAMPS MANY_LIGHTS SHADOWS POINT_SHADOWS SOFT_SHADOWS
    LINEAR EXPOSED REINHARD ACES NEUTRAL AGX LINEAR_FOG EXPONENTIAL_FOG BLOOM GRADE
    USER_VERTEX USER_NORMALS USER_MASK USER_SURFACE NO_UV0
}

impl Variant {
    /// The switch of the frame's tone mapping.
    pub fn tone_mapping(frame: &Frame<'_>) -> Self {
        let switch = match frame.tone_mapping {
            ToneMapping::None => return Self::default(),
            ToneMapping::Reinhard => Switch::REINHARD,
            ToneMapping::Aces => Switch::ACES,
            ToneMapping::Neutral => Switch::NEUTRAL,
            ToneMapping::Agx => Switch::AGX,
        };
        Self::default().with(switch, true)
    }

    /// What the frame's draws do with their light.
    pub fn output(frame: &Frame<'_>) -> Self {
        if frame.looks.linear {
            Self::default().with(Switch::LINEAR, true)
        } else {
            Self::tone_mapping(frame)
        }
    }

    /// The switches that the frame's lights and settings call for, of which each draw takes some.
    /// [`with_lamps`](Self::with_lamps) adds those of point and spot lights.
    pub fn of_frame(frame: &Frame<'_>) -> Self {
        use Switch::*;
        let (lighting, looks) = (frame.lighting, frame.looks);
        Self::output(frame)
            .with(AMBIENT, (lighting.ambient + lighting.sky + lighting.ground).max() > 0.0)
            .with(SURROUNDINGS, looks.has_surroundings())
            .with(OCCLUDED, looks.occlusion.is_some())
            .with(SUN, !lighting.directional.is_empty())
            .with(MORE_SUNS, lighting.directional.len() > 1)
            .with(MANY_LIGHTS, !are_few(lighting))
            .with(POINT_SHADOWS, looks.point_shadows)
            .with(SOFT_SHADOWS, looks.soft_shadows)
            .with(LINEAR_FOG, matches!(frame.fog, Some(Fog::Linear { .. })))
            .with(EXPONENTIAL_FOG, matches!(frame.fog, Some(Fog::Exponential { .. })))
    }

    pub fn with_lamps(self, lamps: Lamps) -> Self {
        self.with(Switch::LOCAL_LIGHTS, lamps != Lamps::None)
            .with(Switch::ANY_LAMPS, lamps == Lamps::Any)
    }

    /// `frame` is from [`of_frame`](Self::of_frame).
    pub fn new(frame: Self, state: &DrawState, mesh: Attributes, material: &MaterialData) -> Self {
        use Switch::*;
        let mut variant = Self::default();
        let mut set = |switch: Switch, on: bool| {
            variant.0 |= u128::from(on) << switch as u32;
            on
        };

        let depth = set(DEPTH, state.shading == Shading::Depth);
        set(WHITE, state.shading == Shading::White);
        let standard = set(STANDARD, state.shading == Shading::Standard);
        let lit = set(LIT, standard || state.shading == Shading::Lambert);
        let oriented = set(SHOW_NORMALS, state.shading == Shading::Normals) || lit;
        let colored = lit || state.shading == Shading::Basic;
        let blended = set(BLENDED, !depth && state.blend != Blend::Replace);
        let stages = material.stages();
        let moves = set(USER_VERTEX, stages.is_some_and(|it| it.vertex.is_some()));
        let masks = state.shading != Shading::White && stages.is_some_and(|it| it.mask.is_some());
        let per_pixel = set(USER_MASK, masks)
            | set(USER_SURFACE, colored && stages.is_some_and(|it| it.paints()));
        set(USER_NORMALS, moves && mesh.normals);
        set(UV0, moves || per_pixel);
        set(NO_UV0, (moves || per_pixel) && !mesh.uvs);
        set(COLORS, moves && mesh.colors);
        set(POSITION, per_pixel);
        let oriented = oriented || per_pixel;
        let patterned = set(ALPHA_TEST, state.alpha_test) || colored || blended || per_pixel;
        let dithered = set(DITHERED, state.dithered);
        set(TINTED, colored || blended || dithered || per_pixel);
        let faces = state.topology == Topology::Triangles && !state.edges;
        set(BACK_FACES, oriented && faces && state.cull != Cull::Back);

        let physical = material.physical.as_deref().filter(|_| standard);
        set(PHYSICAL, physical.is_some());
        set(COAT, physical.is_some_and(|physical| physical.clearcoat > 0.0));
        let glass = set(GLASS, state.transmits);
        set(SCALED_GLASS, state.scales_thickness);
        let reads = [
            (BASE_MAP, patterned),
            (EMISSIVE_MAP, lit),
            (FINISH_MAP, standard),
            (NORMAL_MAP, lit),
            (OCCLUSION_MAP, lit),
        ];
        let mut read = |switch: Switch, uv_set: UvSet| {
            set(switch, true);
            set(UV0, mesh.uvs && uv_set == UvSet::First);
            set(UV1, mesh.uvs1 && uv_set == UvSet::Second);
        };
        for ((switch, wanted), map) in reads.into_iter().zip(material.maps()) {
            map.filter(|_| wanted).inspect(|map| read(switch, map.uv_set));
        }
        let mut bumpy = lit && material.normal_map.is_some();
        if let Some(physical) = physical {
            let switches = [
                SPECULAR_MAP,
                SPECULAR_COLOR_MAP,
                COAT_MAP,
                COAT_ROUGHNESS_MAP,
                COAT_NORMAL_MAP,
                TRANSMISSION_MAP,
                THICKNESS_MAP,
            ];
            for (switch, map) in switches.into_iter().zip(&physical.maps) {
                map.inspect(|map| read(switch, map.uv_set));
            }
            bumpy |= physical.maps[PhysicalData::CLEARCOAT_NORMAL].is_some();
        }
        set(HIDES_CLEAR, material.map.is_some() && state.hides_clear_texels());
        let smooth = set(NORMALS, oriented && mesh.normals && !state.flat);
        let tangents = set(TANGENTS, smooth && bumpy && mesh.tangents);
        set(COLORS, patterned && mesh.colors);
        set(SKIN, state.posed && mesh.skin);
        set(MORPH, state.posed && mesh.morphs);
        set(BILLBOARD, state.billboard);
        set(SOFT, state.soft);
        let shadows = set(SHADOWS, lit && state.receive_shadow);
        let exposed = set(EXPOSED, colored && material.tone_mapped);

        let mut take = |switches: &[Switch], wanted: bool| {
            switches
                .iter()
                .fold(false, |any, &switch| set(switch, wanted && frame.has(switch)) | any)
        };
        take(&[AMBIENT, SUN, MORE_SUNS, ANY_LAMPS, MANY_LIGHTS], lit);
        let placed =
            take(&[LOCAL_LIGHTS, SURROUNDINGS], lit) | take(&[OCCLUDED], lit && state.is_opaque());
        take(&[SOFT_SHADOWS], shadows);
        take(&[POINT_SHADOWS], shadows && frame.has(ANY_LAMPS));
        take(&[LINEAR], !depth);
        take(&[REINHARD, ACES, NEUTRAL, AGX], exposed);
        let fog = take(&[LINEAR_FOG, EXPONENTIAL_FOG], colored && material.fog);
        set(ADDED, fog && state.blend == Blend::Add);
        let differentiated = (oriented && !smooth) || (bumpy && !tangents);
        set(POSITION, differentiated || placed || shadows || fog || glass);
        variant
    }

    pub fn has(self, switch: Switch) -> bool {
        self.0 >> switch as u32 & 1 == 1
    }

    pub fn with(self, switch: Switch, on: bool) -> Self {
        Self(self.0 & !(1 << switch as u32) | u128::from(on) << switch as u32)
    }

    /// What its colours are drawn into.
    pub fn format(self) -> wgpu::TextureFormat {
        if self.has(Switch::LINEAR) { LIGHT } else { COLOR }
    }

    /// The WGSL, with the entry points `vertex` and `fragment`.
    pub fn source(self) -> String {
        let text = self.expand(SOURCE);
        let mut parts = text.split("@binding(NEXT)");
        let first = parts.next().unwrap_or_default().to_owned();
        (FIRST_PHYSICAL_BINDING..)
            .zip(parts)
            .fold(first, |text, (at, part)| format!("{text}@binding({at}){part}"))
    }

    /// Keeps the lines that `#if A | B`, `#elif`, `#else` and `#endif` select.
    pub fn expand(self, source: &str) -> String {
        let holds = |condition: &str| {
            let bit = |name: &str| NAMES.iter().position(|known| *known == name.trim());
            condition.split('|').filter_map(bit).any(|bit| self.0 >> bit & 1 == 1)
        };
        // For each open `#if`: whether this branch is kept, and whether an earlier one was.
        let mut open: Vec<(bool, bool)> = Vec::new();
        let mut text = String::new();
        for line in source.lines() {
            let (word, condition) = line.split_once(' ').unwrap_or((line, ""));
            let selected = open.iter().all(|&(kept, _)| kept);
            match (word, open.last_mut()) {
                ("#if", _) => open.push((holds(condition), false)),
                ("#elif" | "#else", Some((kept, taken))) => {
                    *taken |= *kept;
                    *kept = !*taken && (word == "#else" || holds(condition));
                }
                ("#endif", _) => drop(open.pop()),
                _ if selected => text.extend([line, "\n"]),
                _ => {}
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_test_every_switch_and_no_other() {
        let sources =
            [SOURCE, crate::gpu::effects::SOURCE, crate::gpu::surroundings::SOURCE].concat();
        let conditions = sources
            .lines()
            .filter_map(|line| line.strip_prefix("#if ").or_else(|| line.strip_prefix("#elif ")));
        let mut tested: Vec<_> = conditions.flat_map(|c| c.split('|')).map(str::trim).collect();
        tested.sort_unstable();
        tested.dedup();
        let mut names = NAMES.to_vec();
        names.sort_unstable();
        assert_eq!(tested, names);
    }

    #[test]
    fn only_the_first_true_branch_is_kept() {
        let variant = Variant::default().with(Switch::LIT, true).with(Switch::SUN, true);
        let source = "#if SKIN\na\n#elif MORPH | LIT\nb\n#if SKIN\nc\n#else\nd\n#endif\n\
                      #elif SUN\ne\n#else\nf\n#endif\ng";
        assert_eq!(variant.expand(source), "b\nd\ng\n");
    }
}
