#![doc = include_str!("../README.md")]

mod asset;
pub mod backend;
mod camera;
mod color;
mod cpu;
mod drawable;
pub mod effects;
mod error;
mod finite;
mod geometry;
#[cfg(feature = "gpu")]
mod gpu;
mod image;
mod light;
pub mod looks;
mod material;
mod mesh;
mod model;
mod renderer;
mod scene;
mod screen;
mod shader;
mod warnings;

pub use self::image::{Image, ImageComparison, ImageTolerance, Pixels};
pub use asset::{AssetId, AssetRoot, AssetSource, AssetWatch, with_assets};
pub use backend::{Backend, RenderFeature};
pub use camera::{Camera, CameraView, LogicalPoint, Projection};
pub use color::Color;
pub use cpu::CpuBackend;
pub use error::RenderError;
pub use finite::check_transform;
pub use geometry::{Geometry, MeshData, MorphTarget, SharedMesh, Topology};
#[cfg(feature = "gpu")]
pub use gpu::GpuBackend;
pub use light::{Light, LightKind};
pub use material::{
    AlphaMode, Material, MaterialKind, Physical, Sampler, Side, Texture, TextureFilter, UvSet, Wrap,
};
pub use mesh::Mesh;
pub use model::{
    AimTarget, AnimationClip, AnimationStep, ClipEvent, ClipInfo, IkTarget, Interpolation,
    MaterialOverride, Model, ModelBuilder, ModelInstance, ModelNode, Node, NodeContent, NodeLayout,
    Playback, RootMotion,
};
pub use playhouse_math as math;
pub use renderer::{Antialiasing, BackendChoice, RenderStats, Renderer, RendererBuilder};
pub use scene::{
    Environment, Fog, Mirror, OverlayLine, Pane, Placement, RenderMode, Scene, SceneHandle,
    SceneItem, TextureCamera, ToneMapping, Visibility,
};
pub use screen::{
    Canvas, CanvasBlend, FillRule, Font, Fonts, Gradient, LineCap, LineJoin, Paint, Path2d,
    PixelRect, Sampling, ScreenFrame, ScreenLayer, ScreenPass, ScreenStats, Shape, ShapeKind,
    Sprite, Stroke, Text, TextAlign, TextBaseline, TextMetrics, Viewport,
};
pub use shader::{Shader, ShaderValue};
pub use warnings::collect_warnings;
