//! The inspector as a plugin, and what other plugins add to it.

use std::fmt;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::{Plugin, PluginId, Setup};
use playhouse_math::{Aabb, Mat4};
use playhouse_render::Scene;

use super::keys;
use super::painter::InspectorPainter;
use super::panel::Panel;
use super::state::{Inspector, Overlay};
use crate::Key;
use crate::draw::{DrawPlugin, DrawSetupExt};
use crate::readings::Readings;

/// The debugging overlay.
pub struct InspectorPlugin {
    pub(crate) key: Option<Key>,
    pub(crate) readings: Readings,
}

impl Plugin for InspectorPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let Self { key, readings } = self;
        setup.add_service(Inspector { key, readings, ..Inspector::default() });
        setup.level_resource::<Readings>();
        setup.on_input(keys::observe);
        setup.add_painter(InspectorPainter)
    }
}

impl fmt::Debug for InspectorPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InspectorPlugin").field("key", &self.key).finish_non_exhaustive()
    }
}

/// What a plugin that requires [`InspectorPlugin`] can add. Each call fails in a game without it,
/// as on the kernel alone.
pub trait InspectorSetupExt: sealed::Sealed {
    /// Adds a panel, which `fill` fills each time that the inspector is drawn.
    ///
    /// # Errors
    /// If another panel has this title.
    fn add_panel(
        &mut self,
        title: &'static str,
        fill: impl Fn(&World, &mut Panel) -> Result + 'static,
    ) -> Result;

    /// Adds lines over the scene, such as outlines or paths, which `key` shows and hides while the
    /// inspector is open.
    ///
    /// # Errors
    /// If the inspector has a use for that key already.
    fn add_overlay(
        &mut self,
        name: &'static str,
        key: Key,
        draw: impl Fn(&World, &mut Scene) + 'static,
    ) -> Result;

    /// Lets the pointer pick objects that a painter draws. `boxes` shows each of their boxes, with
    /// the matrix that places it in the world.
    ///
    /// # Errors
    /// Only for want of the inspector.
    fn add_pickable(
        &mut self,
        boxes: impl Fn(&World, &mut dyn FnMut(Entity, Aabb, Mat4)) + 'static,
    ) -> Result;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Setup<'_> {}
}

impl InspectorSetupExt for Setup<'_> {
    fn add_panel(
        &mut self,
        title: &'static str,
        fill: impl Fn(&World, &mut Panel) -> Result + 'static,
    ) -> Result {
        let panels = &mut self.service_mut::<Inspector>()?.panels;
        if panels.iter().any(|panel| panel.0 == title) {
            return Err(format!(
                "the inspector has a panel {title:?} already; choose another title"
            )
            .into());
        }
        panels.push((title, Box::new(fill)));
        Ok(())
    }

    fn add_overlay(
        &mut self,
        name: &'static str,
        key: Key,
        draw: impl Fn(&World, &mut Scene) + 'static,
    ) -> Result {
        let overlays = &mut self.service_mut::<Inspector>()?.overlays;
        if keys::OWN.contains(&key) || overlays.iter().any(|overlay| overlay.key == key) {
            return Err(format!("the overlay {name:?} asks for {key:?}, which the inspector uses already; choose another key").into());
        }
        overlays.push(Overlay { name, key, draw: Box::new(draw), shown: false });
        Ok(())
    }

    fn add_pickable(
        &mut self,
        boxes: impl Fn(&World, &mut dyn FnMut(Entity, Aabb, Mat4)) + 'static,
    ) -> Result {
        self.service_mut::<Inspector>()?.boxes.push(Box::new(boxes));
        Ok(())
    }
}
