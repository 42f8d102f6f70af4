//! What particles look like, and how they move.

use std::f32::consts::PI;

use playhouse_math::{UP, Vec3};
use serde::{Deserialize, Serialize};

use super::numbers::{Between, Checked, FAR, LONGEST, Limits, setters};
use super::pattern::Pattern;
use crate::{Color, Image, Mesh, RenderError};

/// Where particles are born, about their emitter and in its axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EmitterShape {
    /// At the emitter.
    #[default]
    Point,
    /// Inside a ball of this radius.
    Sphere(f32),
    /// Inside a box of these sizes.
    Cuboid(Vec3),
    /// On a level disc of this radius.
    Disc(f32),
    /// On a level circle of this radius.
    Ring(f32),
}

/// A kind of particle, for a burst or a [`ParticleStream`](super::ParticleStream). Start from a
/// preset such as [`sparks`](Self::sparks), or from the default, which is slow white motes.
///
/// ```
/// use playhouse_render::Color;
/// use playhouse_render::effects::{EmitterShape, Particles};
///
/// let fumes = Particles::smoke().color(Color::LIME).shape(EmitterShape::Disc(0.5)).life(1.0..2.0);
/// assert!(fumes.check().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Particles {
    /// The seconds that each lasts, up to 600. Default: 1.
    pub life: Between,
    /// Where they are born. Default: a point.
    pub shape: EmitterShape,
    /// Which way they leave, in the emitter's axes. Default: up.
    pub direction: Vec3,
    /// The most radians by which they stray from that, up to π. Default: π, which is every way.
    pub spread: f32,
    /// How fast they leave, in metres a second. Default: 1.
    pub speed: Between,
    /// More speed, away from the middle of the shape; if negative, towards it. Default: 0.
    pub outward: Between,
    /// Their acceleration in the world, in m/s²: weight, lift and wind. Default: none.
    pub gravity: Vec3,
    /// How fast the air slows them: to a third in about `1 / drag` seconds. Default: 0.
    pub drag: f32,
    /// How many metres they wander to each side. Default: 0.
    pub wobble: f32,
    /// How fast they turn, either way, in radians a second. Those that do are born at any angle.
    /// Default: 0.
    pub spin: Between,
    /// Their width in metres, or what multiplies a mesh's size. Default: 0.1.
    pub size: Between,
    /// Multiplies the size, at even steps from birth to death. Default: 1.
    pub size_over_life: Vec<f32>,
    /// Their colour and alpha, at even steps from birth to death. Default: white, fading out.
    pub color_over_life: Vec<Color>,
    /// Each particle takes one of these to multiply its colour. Default: white.
    pub tints: Vec<Color>,
    /// Multiplies their light. Above 1 they bloom. Default: 1.
    pub brightness: f32,
    /// Draws each as a streak, as long as it travels in this many seconds. Default: 0.
    pub stretch: f32,
    /// Their picture. Default: a glow.
    pub pattern: Pattern,
    /// The columns and rows of that picture, whose cells, at most 256, are played once in a life.
    /// Default: 1 by 1.
    pub grid: [u32; 2],
    /// Whether they add light, and hide nothing. Default: false.
    pub additive: bool,
    /// Whether lights shade them. Default: false.
    pub lit: bool,
    /// They fade out within this many metres of what is solid behind them. Default: 0.
    pub softness: f32,
    /// Whether each is sorted by itself among all that is see-through, at the cost of more draw
    /// calls. Default: false, which sorts them among themselves and draws them together.
    pub interleaved: bool,
    /// Draws each as this mesh, whose material then stands for the picture, `additive`, `lit`,
    /// `softness` and `stretch`. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<Box<Mesh>>,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            life: Between(1.0, 1.0),
            shape: EmitterShape::Point,
            direction: UP,
            spread: PI,
            speed: Between(1.0, 1.0),
            outward: Between::default(),
            gravity: Vec3::zeros(),
            drag: 0.0,
            wobble: 0.0,
            spin: Between::default(),
            size: Between(0.1, 0.1),
            size_over_life: vec![1.0],
            color_over_life: vec![Color::WHITE, Color::WHITE, Color::WHITE.with_alpha(0.0)],
            tints: vec![Color::WHITE],
            brightness: 1.0,
            stretch: 0.0,
            pattern: Pattern::Glow,
            grid: [1, 1],
            additive: false,
            lit: false,
            softness: 0.0,
            interleaved: false,
            mesh: None,
        }
    }
}

impl Particles {
    /// The most that one burst or stream has at a time.
    pub const MAX_COUNT: u32 = 1_000_000;

    setters!(into life: Between, speed: Between, outward: Between, spin: Between, size: Between);
    setters!(into size_over_life: Vec<f32>, color_over_life: Vec<Color>, tints: Vec<Color>);
    setters!(into pattern: Pattern);
    setters!(shape: EmitterShape, direction: Vec3, spread: f32, gravity: Vec3, drag: f32);
    setters!(wobble: f32, brightness: f32, stretch: f32, softness: f32);
    setters!(switch additive, lit, interleaved);

    /// Gives them one colour for their whole life. They still fade as they did.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.color_over_life.iter_mut().for_each(|stop| *stop = Color::WHITE.with_alpha(stop.a));
        self.tints([color])
    }

    /// Plays the cells of an image once in each life, along its rows.
    #[must_use]
    pub fn sheet(mut self, image: impl Into<Image>, columns: u32, rows: u32) -> Self {
        self.grid = [columns, rows];
        self.pattern(Pattern::Image(image.into()))
    }

    /// Sets [`mesh`](field@Self::mesh).
    #[must_use]
    pub fn mesh(mut self, mesh: Mesh) -> Self {
        self.mesh = Some(Box::new(mesh));
        self
    }

    /// The same effect, this many times as large.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        use EmitterShape::*;
        match &mut self.shape {
            Point => {}
            Sphere(radius) | Disc(radius) | Ring(radius) => *radius *= factor,
            Cuboid(sizes) => *sizes *= factor,
        }
        for between in [&mut self.speed, &mut self.outward, &mut self.size] {
            *between = between.times(factor);
        }
        self.gravity *= factor;
        self.wobble *= factor;
        self.softness *= factor;
        self
    }

    /// Looks for what would keep them from being drawn.
    ///
    /// # Errors
    /// If a number is out of range, or a list is empty.
    pub fn check(&self) -> Result<(), RenderError> {
        use EmitterShape::*;
        let limits = Limits("particles");
        let between = |field, it: Between, range| limits.numbers(field, &[it.0, it.1], range);
        between("life", self.life, 0.001..=LONGEST)?;
        between("speed", self.speed, -FAR..=FAR)?;
        between("outward speed", self.outward, -FAR..=FAR)?;
        between("spin", self.spin, -FAR..=FAR)?;
        between("size", self.size, 0.0..=FAR)?;
        match self.shape {
            Point => {}
            Sphere(radius) | Disc(radius) | Ring(radius) => {
                limits.numbers("shape's radius", &[radius], 0.0..=FAR)?;
            }
            Cuboid(sizes) => limits.numbers("shape's size", sizes.as_slice(), 0.0..=FAR)?,
        }
        limits.numbers("direction", self.direction.as_slice(), -FAR..=FAR)?;
        if self.direction.norm() < 1e-12 {
            limits.refuse("direction", "is zero; give it some length")?;
        }
        limits.numbers("spread", &[self.spread], 0.0..=PI)?;
        limits.numbers("gravity", self.gravity.as_slice(), -FAR..=FAR)?;
        let &Self { drag, wobble, brightness, stretch, softness, .. } = self;
        let names = ["drag", "wobble", "brightness", "stretch", "softness"];
        for (field, value) in names.into_iter().zip([drag, wobble, brightness, stretch, softness]) {
            limits.numbers(field, &[value], 0.0..=FAR)?;
        }
        limits.factors("size_over_life", &self.size_over_life)?;
        limits.colors("color_over_life", &self.color_over_life)?;
        limits.colors("tints", &self.tints)?;
        limits.numbers("number of cells", &[self.cells() as f32], 1.0..=256.0)?;
        self.mesh.as_deref().map_or(Ok(()), Mesh::check)
    }

    /// Looks for what would keep a burst of this many from being drawn.
    ///
    /// # Errors
    /// As [`check`](Self::check), or if they are more than [`MAX_COUNT`](Self::MAX_COUNT).
    pub fn check_burst(&self, count: u32) -> Result<(), RenderError> {
        self.check().and(Self::check_count("a burst", count as f32))
    }

    /// The seconds after which none of a burst is left.
    pub fn longest_life(&self) -> f32 {
        self.life.most()
    }

    pub(super) fn check_count(of: &'static str, count: f32) -> Checked {
        Limits(of).numbers("number of particles", &[count], 0.0..=Self::MAX_COUNT as f32)
    }

    pub(super) fn cells(&self) -> u32 {
        self.grid[0].saturating_mul(self.grid[1])
    }
}
