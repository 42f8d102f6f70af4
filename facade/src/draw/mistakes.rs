//! Warnings for what would otherwise be drawn wrongly, or not at all, without a word.
//!
//! They are looked for after every frame, so that a test which never draws hears of them too.

use std::collections::BTreeSet;

use playhouse_components::{Change, Component, Entity, Watcher, World};
use playhouse_kernel::PluginExt;
use playhouse_render::{Camera, Light, Pane, RenderError, Shape, Sprite, Text};

use super::screen::ScreenContent;
use super::undrawn;
use crate::GameExt;
use crate::looks::{LooksExt, Probe};

#[derive(Default)]
pub(super) struct Mistakes {
    cameras: Watcher<Camera>,
    lights: Watcher<Light>,
    probes: Watcher<Probe>,
    texts: Watcher<Text>,
    sprites: Watcher<Sprite>,
    shapes: Watcher<Shape>,
    told: Told,
}

/// The render crate's words for each mistake that has been warned of. Drawing meets the same
/// mistakes in the same words, but cannot name their objects.
#[derive(Default)]
struct Told(BTreeSet<String>);

impl Told {
    /// As many as the kernel shows.
    const MOST: usize = 256;

    fn is_news(&mut self, words: &str) -> bool {
        self.0.len() < Self::MOST && self.0.insert(words.to_owned())
    }

    fn warn(&mut self, world: &World, object: Option<Entity>, checked: Result<(), RenderError>) {
        match (checked.map_err(|mistake| mistake.to_string()), object) {
            (Err(words), _) if !self.is_news(&words) => {}
            (Err(words), Some(it)) => {
                world.warn_once(format_args!("{}: {words}", world.describe(it)))
            }
            (Err(words), None) => world.warn_once(words),
            (Ok(()), _) => {}
        }
    }

    fn check_changed<T: Component>(
        &mut self,
        world: &World,
        watcher: &mut Watcher<T>,
        check: impl Fn(&T) -> Result<(), RenderError>,
    ) {
        if world.count::<T>() > 0 {
            watcher.poll(world, |change| {
                if let Change::Added(object, value) | Change::Changed(object, value) = change {
                    self.warn(world, Some(object), check(value));
                }
            });
        }
    }
}

impl Mistakes {
    pub fn look(&mut self, world: &World, content: &ScreenContent) {
        let Self { cameras, lights, probes, texts, sprites, shapes, told } = self;
        told.check_changed(world, cameras, Camera::check);
        told.check_changed(world, lights, Light::check);
        told.check_changed(world, probes, Probe::check);
        told.check_changed(world, texts, |text| {
            text.check().and(world.fonts().check_family(&text.font))
        });
        told.check_changed(world, sprites, Sprite::check);
        told.check_changed(world, shapes, Shape::check);
        told.warn(world, None, world.view().camera.check());
        told.warn(world, None, world.environment().check());
        told.warn(world, None, world.looks().check());
        for (entity, pane) in world.query_ref::<(Entity, &Pane)>() {
            told.warn(world, Some(entity), pane.check());
            if !world.has::<Camera>(entity) {
                let it = world.describe(entity);
                world.warn_once(format_args!(
                    "{it} has a `Pane` and no `Camera`, so it draws nothing; give it one"
                ));
            }
        }
        undrawn::warn(world, content);
    }

    /// Warns of what the render crate met while it drew.
    pub fn pass_on(&mut self, world: &World, warnings: Vec<String>) {
        let news = warnings.into_iter().filter(|words| self.told.is_news(words));
        news.for_each(|words| world.warn_once(words));
    }
}
