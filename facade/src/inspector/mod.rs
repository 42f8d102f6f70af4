//! The debugging overlay. It stands outside the game: nothing in it is saved, hashed or recorded.

mod panel;
mod pick;
mod readings;
mod timings;

use playhouse_components::{Entity, World};
use playhouse_math::{MatrixExt, Vec2, vec2};
use playhouse_render::{Canvas, Color, RenderMode, RenderStats, Scene};

pub(crate) use panel::draw_errors;
use pick::{Picked, pick};
pub(crate) use readings::Readings;
pub use timings::FrameTimes;
use timings::Timings;

use crate::motion::travel::lineage;
use crate::{Button, Engine, GameExt, InputEvent, Key, View};

pub(crate) struct Inspector {
    pub key: Option<Key>,
    open: bool,
    /// Overrides the level's render mode.
    pub mode: Option<RenderMode>,
    pub colliders: bool,
    frozen: bool,
    /// Frames to let through while frozen.
    steps: u32,
    /// Kept here, since a frozen game's own pointer stands still.
    pointer: Vec2,
    pub readings: Readings,
    pub timings: Timings,
}

impl Default for Inspector {
    fn default() -> Self {
        let (mode, pointer, readings, timings) = Default::default();
        Self {
            key: Some(Key::F1),
            open: false,
            mode,
            colliders: false,
            frozen: false,
            steps: 0,
            pointer,
            readings,
            timings,
        }
    }
}

impl Inspector {
    /// Acts on the inspector's own keys. The game gets them too.
    pub fn notice(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::PointerMoved(place) => self.pointer = place,
            InputEvent::Press(Button::Key(key)) if Some(key) == self.key => self.show(!self.open),
            InputEvent::Press(Button::Key(key)) if self.open => match key {
                Key::F2 => {
                    self.mode = match self.mode {
                        None => Some(RenderMode::Wireframe),
                        Some(RenderMode::Wireframe) => Some(RenderMode::Unlit),
                        Some(RenderMode::Unlit) => Some(RenderMode::Normals),
                        Some(_) => None,
                    }
                }
                Key::F3 => self.colliders = !self.colliders,
                Key::F4 => (self.frozen, self.steps) = (!self.frozen, 0),
                Key::F6 => (self.frozen, self.steps) = (true, self.steps.saturating_add(1)),
                _ => {}
            },
            _ => {}
        }
    }

    fn show(&mut self, open: bool) {
        (self.open, self.frozen) = (open, self.frozen && open);
    }

    pub fn thaw(&mut self) {
        self.frozen = false;
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    /// Whether the next frame may run. While frozen, that uses up a step.
    pub fn lets_frame_run(&mut self) -> bool {
        let stepping = self.steps > 0;
        self.steps = self.steps.saturating_sub(1);
        stepping || !self.frozen
    }

    fn picked(&self, world: &World, view: &View) -> Option<Picked> {
        let aiming = world.input().is_cursor_captured() && !self.is_frozen();
        pick(world, &view.logical_to_ray(if aiming { view.size() / 2.0 } else { self.pointer }))
    }

    fn summary(&self, world: &World, stats: RenderStats) -> Vec<String> {
        let FrameTimes { mean, p95, p99, rate } = self.timings.summary();
        let state = match (self.frozen, world.is_game_paused()) {
            (true, _) => "frozen",
            (_, true) => "paused",
            _ => "playing",
        };
        let mut lines = vec![
            format!(
                "level {}, {state}, frame {}, {} objects",
                world.level(),
                world.time().frame(),
                world.len()
            ),
            format!("{rate:.0} fps; work {mean:.1} ms, p95 {p95:.1}, p99 {p99:.1}"),
            format!(
                "{} draw calls, {} triangles, {} lights",
                stats.draw_calls, stats.triangles, stats.lights
            ),
        ];
        lines.extend(
            self.readings.read_all(world).iter().map(|(name, value)| format!("{name}: {value}")),
        );
        let mode = self.mode.unwrap_or(world.environment().mode);
        lines.push(format!("F2 mode ({mode:?})  F3 colliders  F4 freeze  F6 step"));
        lines
    }

    pub fn draw(
        &self,
        world: &World,
        view: &View,
        stats: RenderStats,
        scene: &mut Scene,
        canvas: &mut Canvas<'_>,
    ) {
        if !self.open {
            return;
        }
        panel::in_points(canvas);
        let plate = panel::draw_lines(&self.summary(world, stats), vec2(0.0, 0.0), canvas);
        panel::draw_graph(&self.timings, plate, canvas);
        let Some(picked) = self.picked(world, view) else { return };
        panel::draw_lines(&describe(world, picked.entity), vec2(0.0, plate.max().y), canvas);
        let corners = picked.bounds.corners().map(|corner| picked.matrix.apply_to_point(corner));
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            if corner & axis == 0 {
                scene.add_line(corners[corner], corners[corner | axis], Color::YELLOW);
            }
        }
    }
}

/// The lines of an object, then those of what it is a part of.
fn describe(world: &World, entity: Entity) -> Vec<String> {
    const MOST_ANCESTORS: usize = 4;
    let mut lines = Vec::new();
    for (depth, entity) in lineage(world, entity).take(MOST_ANCESTORS).enumerate() {
        lines.push(format!(
            "{}{}",
            if depth == 0 { "" } else { "part of " },
            world.describe(entity)
        ));
        match playhouse_components::Error::catch(|| world.inspect(entity)) {
            Ok(found) => lines.extend(found.iter().map(|it| {
                format!("  {}: {}", it.name.strip_prefix("playhouse.").unwrap_or(&it.name), it.line)
            })),
            Err(error) => lines.push(format!("  error: {error}")),
        }
    }
    lines
}

/// The inspector's facts, for tests and tools.
impl Engine {
    /// Shows or hides the inspector, as its key does.
    pub fn show_inspector(&mut self, shown: bool) {
        self.inspector.show(shown);
    }

    /// Draws the colliders' outlines over the picture, or stops.
    pub fn show_colliders(&mut self, shown: bool) {
        self.inspector.colliders = shown;
    }

    /// Each reading's name and present value: the game's, then the level's.
    pub fn readings(&self) -> Vec<(String, String)> {
        self.inspector.readings.read_all(&self.world)
    }

    /// How long the latest frames took.
    pub fn frame_times(&self) -> FrameTimes {
        self.inspector.timings.summary()
    }

    /// The object that the inspector describes: the nearest drawn one under the pointer.
    pub fn inspected(&self) -> Option<Entity> {
        Some(self.inspector.picked(&self.world, &View::followed(&self.world))?.entity)
    }
}
