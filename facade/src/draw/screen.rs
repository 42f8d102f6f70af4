//! What is drawn over the world: sprites, shapes, text and draw hooks.

use std::any::TypeId;

use playhouse_components::{Component, Context, Entity, Error, Result, SpawnOrder, World};
use playhouse_kernel::Failures;
use playhouse_render::{AssetId, Canvas, Image, ScreenFrame, Shape, Sprite, Text};

/// A component that draws on the screen itself. Tell the engine of the type with
/// [`EngineBuilder::drawn`](crate::EngineBuilder::drawn).
///
/// ```
/// use playhouse::prelude::*;
///
/// #[derive(Component)]
/// struct NameTag(&'static str);
///
/// impl Draw for NameTag {
///     fn draw(&self, me: Entity, world: &World, canvas: &mut Canvas) -> Result {
///         let spot = world.view().world_to_logical(world.world_transform(me)?.position);
///         if spot.visible {
///             canvas.text(&Text::new(self.0), spot.position);
///         }
///         Ok(())
///     }
/// }
///
/// let mut engine = Engine::builder()
///     .drawn::<NameTag>()
///     .level("yard", |world| world.spawn((NameTag("Rex"), pos(1.0, 0.0, 0.0))).map(drop))
///     .headless()?;
/// engine.advance(1)?;
/// # Ok::<(), Error>(())
/// ```
pub trait Draw: Component {
    /// Draws in logical units from the top left of the field, while the object shows.
    ///
    /// The render mode is left to the hook: see [`Canvas::mode`].
    ///
    /// # Errors
    /// Any. It is reported with the object's name, and the rest of the picture is still drawn.
    fn draw(&self, me: Entity, world: &World, canvas: &mut Canvas<'_>) -> Result;

    /// Lower layers draw first; within one, objects draw in spawn order. Default: 0.
    fn layer(&self) -> i32 {
        0
    }
}

type Overlay = Box<dyn Fn(&World, &mut Canvas<'_>) -> Result>;
type DrawFn = fn(&World, Entity, &mut ScreenFrame<'_>, &[(AssetId, Image)]) -> Result;
type Collect = fn(&World, &mut Vec<Item>);

struct Item {
    order: Option<SpawnOrder>,
    entity: Entity,
    draw: DrawFn,
}

fn collect<T: Component>(world: &World, items: &mut Vec<Item>, draw: DrawFn) {
    let all = world.query_ref::<(Entity, &T)>().into_iter().map(|(entity, _)| entity);
    let shown =
        all.filter(|&entity| world.is_shown(entity) && world.is_component_enabled::<T>(entity));
    items.extend(shown.map(|entity| Item { order: world.order(entity), entity, draw }));
}

fn collect_declared(world: &World, items: &mut Vec<Item>) {
    macro_rules! declared {
        ($($kind:ty => $method:ident),+) => {$(
            collect::<$kind>(world, items, |world, entity, frame, _| {
                frame.$method(world.get::<$kind>(entity)?, &world.world_transform(entity)?);
                Ok(())
            });
        )+};
    }
    declared!(Shape => shape);
    collect::<Sprite>(world, items, |world, entity, frame, feeds| {
        let (sprite, place) = (world.get::<Sprite>(entity)?, world.world_transform(entity)?);
        match feeds.iter().find(|feed| feed.0 == sprite.image.id()) {
            Some((_, picture)) => {
                let mut live = sprite.clone();
                live.image = picture.clone();
                frame.sprite(&live, &place);
            }
            None => frame.sprite(sprite, &place),
        }
        Ok(())
    });
    declared!(Text => text);
}

fn collect_hooks<T: Draw>(world: &World, items: &mut Vec<Item>) {
    collect::<T>(world, items, |world, entity, frame, _| {
        let hook = world.get::<T>(entity)?;
        Error::catch(|| hook.draw(entity, world, &mut frame.canvas(hook.layer()))).with_context(
            || format!("{} failed to draw {}", std::any::type_name::<T>(), world.describe(entity)),
        )
    });
}

/// The game's ways of drawing on the screen.
#[derive(Default)]
pub(crate) struct ScreenContent {
    hooks: Vec<(TypeId, Collect)>,
    pub overlays: Vec<Overlay>,
    /// What sprites show in place of the targets of texture cameras.
    pub feeds: Vec<(AssetId, Image)>,
    items: Vec<Item>,
}

impl ScreenContent {
    pub fn add_hook<T: Draw>(&mut self) {
        if !self.draws(TypeId::of::<T>()) {
            self.hooks.push((TypeId::of::<T>(), collect_hooks::<T>));
        }
    }

    pub fn draws(&self, component: TypeId) -> bool {
        self.hooks.iter().any(|hook| hook.0 == component)
    }

    pub fn has_hooks(&self) -> bool {
        !self.hooks.is_empty() || !self.overlays.is_empty()
    }

    pub fn draw_all(&mut self, world: &World, frame: &mut ScreenFrame<'_>) -> Result {
        collect_declared(world, &mut self.items);
        self.draw_hooks(world, frame)
    }

    /// Draws the hooks among whatever has been collected already, then the overlays.
    pub fn draw_hooks(&mut self, world: &World, frame: &mut ScreenFrame<'_>) -> Result {
        self.hooks.iter().for_each(|(_, collect)| collect(world, &mut self.items));
        self.items.sort_by_key(|item| item.order);
        let mut failures = Failures::default();
        for item in self.items.drain(..) {
            failures.note((item.draw)(world, item.entity, frame, &self.feeds));
        }
        for overlay in &self.overlays {
            let drawn = Error::catch(|| overlay(world, &mut frame.canvas(i32::MAX)));
            failures.note(drawn.context("an overlay failed to draw"));
        }
        failures.finish()
    }
}
