//! Writes the shader for one kind of draw, with nothing in it that the draw does not use.

use super::meshes::Attributes;
use crate::backend::{Blend, Cull, DrawState, Frame, MaterialData, Shading};
use crate::{Fog, ToneMapping, Topology, UvSet};

const SOURCE: &str = concat!(
    include_str!("shaders/view.wgsl"),
    include_str!("shaders/vertex.wgsl"),
    include_str!("shaders/lighting.wgsl"),
    include_str!("shaders/output.wgsl"),
    include_str!("shaders/fragment.wgsl"),
);

/// The switches that the shaders test with `#if`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant(u64);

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
    DEPTH WHITE SHOW_NORMALS LIT STANDARD BACK_FACES ALPHA_TEST BLENDED ADDED
    BASE_MAP EMISSIVE_MAP FINISH_MAP NORMAL_MAP OCCLUSION_MAP HIDES_CLEAR
    AMBIENT SUN MORE_SUNS LOCAL_LIGHTS SHADOWS
    EXPOSED REINHARD ACES NEUTRAL LINEAR_FOG EXPONENTIAL_FOG
}

impl Variant {
    pub fn new(
        frame: &Frame<'_>,
        state: &DrawState,
        mesh: Attributes,
        material: &MaterialData,
    ) -> Self {
        use Switch::*;
        let mut variant = Self::default();
        let mut set = |switch: Switch, on: bool| {
            variant.0 |= u64::from(on) << switch as u32;
            on
        };

        let depth = set(DEPTH, state.shading == Shading::Depth);
        set(WHITE, state.shading == Shading::White);
        let standard = set(STANDARD, state.shading == Shading::Standard);
        let lit = set(LIT, standard || state.shading == Shading::Lambert);
        let oriented = set(SHOW_NORMALS, state.shading == Shading::Normals) || lit;
        let colored = lit || state.shading == Shading::Basic;
        let blended = set(BLENDED, !depth && state.blend != Blend::Replace);
        let patterned = set(ALPHA_TEST, state.alpha_test) || colored || blended;
        set(TINTED, colored || blended);
        let faces = state.topology == Topology::Triangles && !state.edges;
        set(BACK_FACES, oriented && faces && state.cull != Cull::Back);

        let reads = [
            (BASE_MAP, patterned),
            (EMISSIVE_MAP, lit),
            (FINISH_MAP, standard),
            (NORMAL_MAP, lit),
            (OCCLUSION_MAP, lit),
        ];
        for ((switch, read), map) in reads.into_iter().zip(material.maps()) {
            if let Some(map) = map.filter(|_| read) {
                set(switch, true);
                set(UV0, mesh.uvs && map.uv_set == UvSet::First);
                set(UV1, mesh.uvs1 && map.uv_set == UvSet::Second);
            }
        }
        set(HIDES_CLEAR, material.map.is_some() && state.hides_clear_texels());
        let smooth = set(NORMALS, oriented && mesh.normals && !state.flat);
        let bumpy = lit && material.normal_map.is_some();
        let tangents = set(TANGENTS, smooth && bumpy && mesh.tangents);
        set(COLORS, patterned && mesh.colors);
        set(SKIN, state.posed && mesh.skin);
        set(MORPH, state.posed && mesh.morphs);
        set(BILLBOARD, state.billboard);

        let lighting = frame.lighting;
        set(AMBIENT, lit && (lighting.ambient + lighting.sky + lighting.ground).max() > 0.0);
        set(SUN, lit && !lighting.directional.is_empty());
        set(MORE_SUNS, lit && lighting.directional.len() > 1);
        let local = set(LOCAL_LIGHTS, lit && !lighting.local.is_empty());
        let shadows = set(SHADOWS, lit && state.receive_shadow);

        let exposed = set(EXPOSED, colored && material.tone_mapped);
        set(REINHARD, exposed && frame.tone_mapping == ToneMapping::Reinhard);
        set(ACES, exposed && frame.tone_mapping == ToneMapping::Aces);
        set(NEUTRAL, exposed && frame.tone_mapping == ToneMapping::Neutral);
        let fog = frame.fog.filter(|_| colored && material.fog);
        set(LINEAR_FOG, matches!(fog, Some(Fog::Linear { .. })));
        set(EXPONENTIAL_FOG, matches!(fog, Some(Fog::Exponential { .. })));
        set(ADDED, fog.is_some() && state.blend == Blend::Add);
        let differentiated = (oriented && !smooth) || (bumpy && !tangents);
        set(POSITION, differentiated || local || shadows || fog.is_some());
        variant
    }

    pub fn has(self, switch: Switch) -> bool {
        self.0 >> switch as u32 & 1 == 1
    }

    /// The WGSL, with the entry points `vertex` and `fragment`.
    pub fn source(self) -> String {
        self.expand(SOURCE)
    }

    /// Keeps the lines that `#if A | B`, `#elif`, `#else` and `#endif` select.
    fn expand(self, source: &str) -> String {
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
        let conditions = SOURCE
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
        let variant = Variant(1 << Switch::LIT as u32 | 1 << Switch::SUN as u32);
        let source = "#if SKIN\na\n#elif MORPH | LIT\nb\n#if SKIN\nc\n#else\nd\n#endif\n\
                      #elif SUN\ne\n#else\nf\n#endif\ng";
        assert_eq!(variant.expand(source), "b\nd\ng\n");
    }
}
