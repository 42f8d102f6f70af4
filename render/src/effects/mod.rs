//! Particles, trails, decals, outlines, camera shake, and sprites and text in the world.
//!
//! An [`EffectPass`] puts them in a scene, anew for each picture. None keeps any state between
//! pictures: each is a function of its description, a seed and the time.
//!
//! ```
//! use playhouse_math::pos;
//! use playhouse_render::effects::{EffectPass, Particles};
//! use playhouse_render::{BackendChoice, Renderer, Scene};
//!
//! let (mut scene, mut effects) = (Scene::new(), EffectPass::new());
//! let (count, seed, age) = (20, 7, 0.1);
//! effects.begin(&mut scene).burst(&Particles::sparks(), count, &pos(0.0, 0.0, 8.0), seed, age);
//!
//! let mut renderer = Renderer::builder().size(64, 64).backend(BackendChoice::Cpu).build()?;
//! renderer.draw(&mut scene)?;
//! assert_eq!((renderer.stats().instances, renderer.stats().draw_calls), (20, 1));
//! # Ok::<(), playhouse_render::RenderError>(())
//! ```

mod card;
mod decal;
mod flight;
mod numbers;
mod outline;
mod particles;
mod pass;
mod pattern;
mod presets;
mod projection;
mod shake;
mod sprite;
mod stream;
mod swarm;
mod text;
mod track;
mod trail;

pub use card::Facing;
pub use decal::Decal;
pub use numbers::Between;
pub use outline::Outline;
pub use particles::{EmitterShape, Particles};
pub use pass::{EffectFrame, EffectPass};
pub use pattern::Pattern;
pub use shake::Shake;
pub use sprite::WorldSprite;
pub use stream::ParticleStream;
pub use swarm::Particle;
pub use text::WorldText;
pub use track::Track;
pub use trail::Trail;
