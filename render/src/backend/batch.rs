//! Draw calls, in the order to make them.

use std::ops::Range;

use crate::Topology;

/// Culled and sorted work for one pass.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DrawList {
    /// The draws, in order.
    pub batches: Vec<Batch>,
    /// Instance slots, of which each batch has a run.
    pub order: Vec<u32>,
}

impl DrawList {
    /// The instance slots of one of this list's batches.
    pub fn instances(&self, batch: &Batch) -> &[u32] {
        &self.order[batch.range.start as usize..batch.range.end as usize]
    }
}

/// One instanced draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// The slot of the mesh.
    pub mesh: u32,
    /// The slot of the material.
    pub material: u32,
    /// How to draw it.
    pub state: DrawState,
    /// Its run of [`DrawList::order`].
    pub range: Range<u32>,
}

/// All that picks a pipeline, worked out from the mesh, material, instances, pass and render mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DrawState {
    /// What the indices describe.
    pub topology: Topology,
    /// Whether the indices are the mesh's [edges](crate::SharedMesh::edges), as lines.
    pub edges: bool,
    /// How a pixel gets its colour.
    pub shading: Shading,
    /// How that colour meets what is there.
    pub blend: Blend,
    /// Whether depth is written. It is always tested.
    pub depth_write: bool,
    /// Whether pixels are dropped where the alpha of the base map times that of the vertex colour
    /// is below the material's cutoff. That alpha then counts as 1.
    pub alpha_test: bool,
    /// Which triangles are dropped.
    pub cull: Cull,
    /// Whether front faces are clockwise in the picture. Back faces have their normals reversed.
    pub clockwise: bool,
    /// Whether the normal is the triangle's, on the viewer's side.
    pub flat: bool,
    /// Whether the instances are billboards.
    pub billboard: bool,
    /// Whether the instances are morphed or skinned.
    pub posed: bool,
    /// Whether shadow maps are read. It is false when the frame has none.
    pub receive_shadow: bool,
    /// Whether it is glass, which reads the picture behind it and is sorted with what is blended.
    pub(crate) transmits: bool,
    /// Whether the instance's scale multiplies the thickness of glass.
    pub(crate) scales_thickness: bool,
    /// Whether it covers only some texels of a shadow map, in proportion to its opacity.
    pub(crate) dithered: bool,
    /// Whether it fades out near the opaque draws.
    pub(crate) soft: bool,
}

impl DrawState {
    /// Whether it is among the draws that come first, and hide all that is behind them.
    #[inline]
    pub(crate) fn is_opaque(&self) -> bool {
        self.blend == Blend::Replace && !self.transmits
    }

    /// How it is drawn into the depth that ambient occlusion is worked out from, if it is.
    pub(crate) fn occluding(&self) -> Option<Self> {
        let depth = Self { shading: Shading::Depth, flat: false, receive_shadow: false, ..*self };
        (self.is_opaque() && self.topology == Topology::Triangles).then_some(depth)
    }

    /// Whether the base map's alpha hides any of its colour.
    pub(crate) fn hides_clear_texels(&self) -> bool {
        let colored = matches!(self.shading, Shading::Standard | Shading::Lambert | Shading::Basic);
        colored && (self.alpha_test || self.blend != Blend::Replace)
    }
}

/// How a pixel gets its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// Physically based lighting.
    Standard,
    /// Diffuse lighting.
    Lambert,
    /// Instance colour times vertex colour times base map.
    Basic,
    /// The world normal times 0.5 plus 0.5, stored without encoding, fog or tone mapping.
    Normals,
    /// White, without fog or tone mapping.
    White,
    /// None: the pass is a shadow map's.
    Depth,
}

/// How a pixel's sRGB-encoded colour meets what is there. Its alpha is the instance's times the
/// vertex colour's times the base map's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// It replaces it, with alpha 1.
    Replace,
    /// Colour times alpha, plus what is there times 1 - alpha; the stored alpha likewise.
    Over,
    /// Colour times alpha is added to what is there, and alpha to the stored alpha.
    Add,
}

/// Which triangles are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cull {
    /// None.
    None,
    /// Those seen from the front.
    Front,
    /// Those seen from behind.
    Back,
}
