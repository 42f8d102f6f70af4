//! Choosing a back end, starting it when it is first needed, and giving it up when it keeps failing.

use playhouse_components::Result;
use playhouse_render::backend::Presenting;
use playhouse_render::{
    Antialiasing, Backend, BackendChoice, RenderError, Renderer, RendererBuilder, Scene,
    ScreenLayer, Viewport,
};

use super::governor::Governor;

const SHADOW_SIZE: u32 = 1024;
/// What a failed picture adds to a gpu's strikes. Each good one takes 1 away.
const STRIKE: u32 = 10;
/// Five failures in a row reach this, and so does a gpu that fails in every few frames.
const MOST_STRIKES: u32 = 5 * STRIKE;

/// A browser opens a gpu only in its own time and for a canvas, and never hands a picture back.
const IN_BROWSER: bool = cfg!(target_family = "wasm");
/// A browser's gpu that fails after this many pictures was lost, not broken, and is opened again.
const PROVEN: u64 = 100;

/// The builder's say on the renderer.
#[derive(Default)]
pub(crate) struct OutputOptions {
    pub choice: Option<BackendChoice>,
    pub custom: Option<Box<dyn Backend>>,
    pub shadow_size: Option<u32>,
}

/// The player's say on the renderer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quality {
    pub antialiasing: Antialiasing,
    /// What the side of the game's shadow maps is multiplied by; `None` for no shadows.
    pub shadow_scale: Option<f32>,
    pub render_scale: f32,
    pub vsync: bool,
    /// The frames in a second that the rest may be lowered for.
    pub frame_target: Option<u32>,
}

impl Default for Quality {
    fn default() -> Self {
        Self {
            antialiasing: Antialiasing::default(),
            shadow_scale: Some(1.0),
            render_scale: 1.0,
            vsync: true,
            frame_target: None,
        }
    }
}

/// The renderer, and what is needed to start another.
pub(crate) struct Output {
    /// `None` for a custom back end, which is never replaced.
    choice: Option<BackendChoice>,
    shadow_size: u32,
    quality: Quality,
    governor: Governor,
    /// Whether the renderer has yet to hear of `quality`, or of what the governor allows.
    outdated: bool,
    renderer: Option<Renderer>,
    /// Whether the renderer shows its own pictures in a window.
    presents: bool,
    strikes: u32,
    /// How many pictures the renderer has shown in its window.
    shown: u64,
    /// Draws the pictures that are to be read back, where those of `renderer` cannot be.
    stand_in: Option<Renderer>,
}

impl Output {
    pub fn new(options: OutputOptions, headless: bool) -> Result<Self> {
        let OutputOptions { choice, custom, shadow_size } = options;
        let mut output = Self {
            choice: None,
            shadow_size: shadow_size.unwrap_or(SHADOW_SIZE).clamp(64, 4096),
            quality: Quality::default(),
            governor: Governor::default(),
            outdated: true,
            renderer: None,
            presents: false,
            strikes: 0,
            shown: 0,
            stand_in: None,
        };
        if let Some(backend) = custom {
            output.start(Renderer::builder().custom_backend(backend))?;
            return Ok(output);
        }
        let asked = choice.unwrap_or(BackendChoice::Auto).or_from_env()?;
        #[cfg(target_family = "wasm")]
        let asked = match crate::browser::backend_asked_for() {
            Some(name) if asked == BackendChoice::Auto => name.parse()?,
            _ => asked,
        };
        output.choice = Some(match asked {
            BackendChoice::Auto if choice.is_none() && headless => BackendChoice::Cpu,
            choice => choice,
        });
        // A forced back end must fail now if it is going to. An automatic one cannot, and waits
        // to learn whether it has a window to suit.
        if output.choice != Some(BackendChoice::Auto) && !IN_BROWSER {
            output.renderer()?;
        }
        Ok(output)
    }

    fn start(&mut self, builder: RendererBuilder) -> Result {
        (self.renderer, self.outdated) = (Some(builder.build()?), true);
        Ok(())
    }

    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        if self.renderer.is_none() {
            self.start(Renderer::builder().backend(self.choice.unwrap_or(BackendChoice::Auto)))?;
        }
        let renderer = self.renderer.as_mut().ok_or("the renderer did not start")?;
        // Only a change is passed on, so that what a game sets on the renderer itself lasts.
        if std::mem::take(&mut self.outdated) {
            let Quality { antialiasing, shadow_scale, render_scale, .. } = self.quality;
            let allowed = self.governor.allowance();
            renderer.set_antialiasing(if allowed.multisampling {
                antialiasing
            } else {
                Antialiasing::Off
            });
            renderer
                .set_shadow_size((self.shadow_size as f32 * shadow_scale.unwrap_or(1.0)) as u32);
            renderer.set_render_scale(render_scale * allowed.render_scale);
        }
        Ok(renderer)
    }

    /// The renderer for pictures that are to be read back.
    pub fn readable(&mut self) -> Result<&mut Renderer> {
        if !(IN_BROWSER && self.presents) {
            return self.renderer();
        }
        Ok(match &mut self.stand_in {
            Some(renderer) => renderer,
            none => none.insert(Renderer::builder().backend(BackendChoice::Cpu).build()?),
        })
    }

    pub fn started(&self) -> Option<&Renderer> {
        self.renderer.as_ref()
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    pub fn set_quality(&mut self, quality: Quality) {
        if std::mem::replace(&mut self.quality, quality) != quality {
            (self.governor, self.outdated) = (Governor::default(), true);
        }
    }

    /// Takes note of the time that a frame took on a screen that shows `most` in a second.
    #[cfg(feature = "window")]
    pub fn note_frame(&mut self, time: super::FrameTime, most: f64) {
        let Some(target) = self.quality.frame_target else { return };
        let before = self.governor.allowance();
        self.governor.note(time, most.min(target.into()) as f32);
        self.outdated |= self.governor.allowance() != before;
    }

    /// Draws a picture. A gpu that keeps failing to show them in its window gives way to the cpu.
    pub fn draw(&mut self, scene: &mut Scene, screen: &ScreenLayer, viewport: Viewport) -> Result {
        let pace = if self.quality.vsync { Presenting::Vsync } else { Presenting::Immediate };
        let occludes = self.governor.allowance().ambient_occlusion;
        scene.looks.ambient_occlusion.take_if(|_| !occludes);
        let renderer = self.renderer()?;
        renderer.set_presenting(pace);
        renderer.set_viewport(viewport);
        let drawn = renderer.draw_with_screen(scene, screen);
        match &drawn {
            Err(error @ RenderError::Backend { .. }) if self.presents => {
                self.strikes += STRIKE;
                if self.strikes >= MOST_STRIKES {
                    if !IN_BROWSER || self.shown < PROVEN {
                        log::warn!("drawing on the cpu from now on, because {error}");
                        self.choice = Some(BackendChoice::Cpu);
                    }
                    self.stop_presenting();
                }
            }
            _ => (self.strikes, self.shown) = (self.strikes.saturating_sub(1), self.shown + 1),
        }
        Ok(drawn?)
    }

    /// Draws a picture that is only to be read back, at the full resolution of its viewport.
    pub fn draw_unseen(
        &mut self,
        scene: &mut Scene,
        screen: Option<&ScreenLayer>,
        viewport: Viewport,
    ) -> Result {
        let renderer = self.readable()?;
        let scale = renderer.render_scale();
        renderer.set_render_scale(1.0);
        renderer.set_presenting(Presenting::Off);
        renderer.set_viewport(viewport);
        let drawn = match screen {
            Some(screen) => renderer.draw_with_screen(scene, screen),
            None => renderer.draw(scene),
        };
        renderer.set_render_scale(scale);
        Ok(drawn?)
    }

    /// Whether the renderer shows its own pictures in a window.
    #[cfg(feature = "window")]
    pub fn presents(&self) -> bool {
        self.presents
    }

    /// Lets go of the window, if the renderer has one.
    pub fn stop_presenting(&mut self) {
        if std::mem::take(&mut self.presents) {
            (self.renderer, self.strikes, self.shown) = (None, 0, 0);
        }
    }
}

#[cfg(all(feature = "window", feature = "gpu"))]
impl Output {
    /// Lets go of the renderer to make way for a gpu back end, unless the game wants another kind.
    pub fn make_way_for_gpu(&mut self) -> bool {
        let may = self.choice.is_some_and(|choice| choice != BackendChoice::Cpu);
        self.renderer.take_if(|_| may);
        may
    }

    /// Moves to a gpu back end that shows its frames in the window, or failing that to the cpu.
    pub fn adopt(&mut self, opened: Result<playhouse_render::GpuBackend, RenderError>) -> Result {
        let is_forced = self.choice == Some(BackendChoice::Gpu);
        let cause = match opened {
            // A browser offers a software adapter only to someone who has asked it to.
            Ok(backend) if !is_forced && !IN_BROWSER && backend.is_software() => {
                format!("the only graphics adapter, {}, is a slower one", backend.adapter_name())
            }
            Ok(backend) => {
                self.start(Renderer::builder().custom_backend(backend))?;
                self.presents = true;
                return Ok(());
            }
            Err(error) if is_forced => return Err(error.into()),
            Err(error) => error.to_string(),
        };
        log::warn!("drawing on the cpu, because {cause}");
        self.start(Renderer::builder().backend(BackendChoice::Cpu))
    }
}

#[cfg(test)]
mod tests {
    use playhouse_render::backend::Frame;
    use playhouse_render::{RenderMode, ScreenPass};

    use super::*;

    /// A gpu that fails in the frames that the function picks, by their count.
    struct Failing(u32, fn(u32) -> bool);

    impl Backend for Failing {
        fn name(&self) -> &str {
            "gpu"
        }

        fn draw(&mut self, _: &Frame<'_>) -> Result<(), RenderError> {
            self.0 += 1;
            if self.1(self.0) { Err(RenderError::backend("gpu", "it is lost")) } else { Ok(()) }
        }

        fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
            Ok(&[])
        }
    }

    /// The back end that a window has after 200 frames, and how many of those failed.
    fn after_a_while(fails: fn(u32) -> bool) -> (String, usize) {
        let mut output = Output::new(OutputOptions::default(), true).unwrap();
        output.start(Renderer::builder().custom_backend(Failing(0, fails))).unwrap();
        (output.choice, output.presents) = (Some(BackendChoice::Gpu), true);
        output.set_quality(Quality { antialiasing: Antialiasing::Off, ..Quality::default() });
        let (mut scene, mut screen) = (Scene::new(), ScreenPass::new());
        let viewport = Viewport::unscaled(4, 4);
        let layer = screen.begin(&viewport, RenderMode::Shaded).finish();
        let failed = (0..200).filter(|_| output.draw(&mut scene, layer, viewport).is_err()).count();
        let renderer = output.renderer().unwrap();
        assert_eq!(renderer.antialiasing(), Antialiasing::Off);
        (renderer.backend_name().to_owned(), failed)
    }

    #[test]
    fn a_gpu_that_keeps_failing_gives_way_to_the_cpu() {
        assert_eq!(after_a_while(|frame| frame > 20), ("cpu".into(), 5));
        assert_eq!(after_a_while(|frame| frame % 2 == 0), ("cpu".into(), 6));
    }

    #[test]
    fn a_gpu_that_fails_now_and_then_is_kept() {
        assert_eq!(after_a_while(|frame| frame % 50 < 2), ("gpu".into(), 8));
    }
}
