//! How hooks, systems and levels reach the engine.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::LazyLock;

use playhouse_components::{Result, World};
use playhouse_kernel as kernel;
use playhouse_math::{Ray, Rng};
use playhouse_render::{Environment, Fonts};

use crate::readings::Readings;
use crate::{Assets, Input, Time, View};

/// The resource, or its default in a world that no engine made.
macro_rules! resource {
    ($world:expr, $resource:ty) => {{
        static ABSENT: LazyLock<$resource> = LazyLock::new(<$resource>::default);
        $world.try_resource::<$resource>().unwrap_or_else(|| &ABSENT)
    }};
}

/// The engine's services, on a [`World`] and on an [`Actor`](playhouse_components::Actor).
///
/// Each is a resource of the world, so a system asks for it as `Res<Input>`, `ResMut<Rng>` and so on.
pub trait GameExt: kernel::InWorld {
    /// What the player is doing.
    fn input(&self) -> &Input {
        kernel::KernelExt::input(self.game())
    }

    /// The input, to rebind actions or capture the cursor.
    fn input_mut(&mut self) -> &mut Input {
        self.game_mut().resource_or_default()
    }

    /// The frame count and the game's time.
    fn time(&self) -> &Time {
        kernel::KernelExt::time(self.game())
    }

    /// The time, to change its scale.
    fn time_mut(&mut self) -> &mut Time {
        self.game_mut().resource_or_default()
    }

    /// The game's random numbers, which follow from its seed and are saved with it.
    fn rng(&mut self) -> &mut Rng {
        self.game_mut().resource_or_default()
    }

    /// Models, images and data from the asset folder.
    fn assets(&self) -> &Assets {
        resource!(self.game(), Assets)
    }

    /// The camera that the picture is drawn through, as of the end of the last frame.
    fn view(&self) -> &View {
        resource!(self.game(), View)
    }

    /// The view, to place it or choose what it follows.
    fn view_mut(&mut self) -> &mut View {
        self.game_mut().resource_or_default()
    }

    /// The ray into the world under the pointer, or through the middle while the cursor is captured.
    fn pointer_ray(&self) -> Ray {
        let (view, input) = (self.view(), self.input());
        view.logical_to_ray(if input.is_cursor_captured() {
            view.size() / 2.0
        } else {
            input.pointer()
        })
    }

    /// The level's background, fog, shadows and render mode.
    fn environment(&self) -> &Environment {
        resource!(self.game(), Environment)
    }

    /// The environment, to change it. Each level starts from the builder's.
    fn environment_mut(&mut self) -> &mut Environment {
        self.game_mut().resource_or_default()
    }

    /// The fonts that text is drawn with, to add one or to measure.
    fn fonts(&self) -> &Fonts {
        resource!(self.game(), Fonts)
    }

    /// Adds a line `name: value` to the inspector, until the level closes or a game is loaded.
    fn add_reading<T: Display>(
        &mut self,
        name: &str,
        read: impl Fn(&World) -> Result<T> + Send + Sync + 'static,
    ) {
        self.game_mut().resource_or_default::<Readings>().add(name, read);
    }

    /// The name of the open level.
    fn level(&self) -> &str {
        kernel::KernelExt::level(self.game())
    }

    /// Opens a level, or this one afresh, at the end of the frame. A frame's last request wins.
    ///
    /// # Errors
    /// If there is no such level. Nothing is closed then.
    fn open_level(&mut self, name: &str) -> Result {
        kernel::KernelExt::open_level(self.game_mut(), name)
    }

    /// Saves the whole game at the end of the frame, then emits a [`SaveEvent`](crate::SaveEvent).
    fn save_game(&mut self, path: impl Into<PathBuf>) {
        kernel::KernelExt::save_game(self.game_mut(), path);
    }

    /// Loads a saved game at the end of the frame, then emits a [`SaveEvent`](crate::SaveEvent).
    fn load_game(&mut self, path: impl Into<PathBuf>) {
        kernel::KernelExt::load_game(self.game_mut(), path);
    }

    /// Makes [`run`](crate::Engine::run) or [`advance`](crate::Engine::advance) return after this frame.
    fn quit(&mut self) {
        kernel::KernelExt::quit(self.game_mut());
    }
}

impl<T: kernel::InWorld> GameExt for T {}
