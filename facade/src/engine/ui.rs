//! The calls of the builder and the engine that reach [`crate::ui`].

use std::cell::Ref;
use std::ops::Deref;

use playhouse_components::{Result, World};
use playhouse_ui::{Interface, Ui, UiEvent};

use super::builder::EngineBuilder;
use super::game::Engine;
use crate::inspector::Inspector;
use crate::inspector_panels::InspectorPanels;
use crate::ui::Shown;
use crate::{InputEvent, PointerButton};

/// Menus and HUDs.
impl EngineBuilder {
    /// Lists widgets at the end of every frame, in a pause too. Several are called in the order added.
    pub fn ui(mut self, show: impl Fn(&mut Ui, &mut World) -> Result + 'static) -> Self {
        self.built_in.ui.shows.push(Box::new(show));
        self
    }

    /// The interface's [`Theme`](crate::ui::Theme), as a JSON file in the asset folder.
    pub fn theme(mut self, path: &str) -> Self {
        self.built_in.ui.theme = Some(path.to_owned());
        self
    }

    /// Adds a language's texts, as a JSON object of keys in the asset folder. Widgets, prompts and
    /// messages all use them.
    pub fn strings(mut self, locale: &str, path: &str) -> Self {
        self.built_in.ui.strings.push((locale.to_owned(), path.to_owned()));
        self
    }
}

/// Menus and HUDs, for tests.
impl Engine {
    /// The widgets of the latest frame, to [find](Interface::find) one or [dump](Interface::dump) all.
    /// While the inspector is open, this and the calls below reach its widgets instead.
    pub fn interface(&self) -> impl Deref<Target = Interface> {
        let panels = self.kernel.service::<InspectorPanels>().ok();
        match panels.filter(|_| Inspector::of(&self.kernel).is_open()) {
            Some(panels) => Borrowed::Inspector(panels.interface.borrow()),
            None => Borrowed::Game(
                &self
                    .world()
                    .resource::<Shown>()
                    .expect("every engine has the ui plugin")
                    .interface,
            ),
        }
    }

    /// Whether a widget showed exactly this text in the latest frame.
    pub fn shows(&self, text: &str) -> bool {
        self.interface().visible_text().iter().any(|shown| shown == text)
    }

    /// Clicks a widget with the mouse, and runs the three frames after which its effect shows. If no
    /// frame has run since the start or a load, one runs first.
    ///
    /// # Errors
    /// If no widget has the label, a player could not click it, or a frame fails.
    pub fn click(&mut self, label: &str) -> Result {
        if !self.world().resource::<Shown>()?.is_current {
            self.advance(1)?;
        }
        let events = self.interface().click(label)?;
        if crate::GameExt::input(self.world()).is_cursor_captured() && !self.kernel.is_frozen() {
            return Err(format!("cannot use {label:?}: the game has captured the cursor").into());
        }
        for event in events {
            self.send(match event {
                UiEvent::PointerMoved(to) => InputEvent::PointerMoved(to),
                UiEvent::Wheel(by) => InputEvent::Wheel([0.0, by].into()),
                UiEvent::PointerDown => InputEvent::Press(PointerButton::Primary.into()),
                _ => InputEvent::Release(PointerButton::Primary.into()),
            });
        }
        self.advance(3)
    }

    /// Types into the text field that has the focus, and runs the frames after which it shows.
    ///
    /// # Errors
    /// If no text field has the focus, or a frame fails.
    pub fn type_text(&mut self, text: &str) -> Result {
        if !self.interface().state().is_typing() {
            return Err(format!(
                "cannot type {text:?}: no text field has the focus; click one first"
            )
            .into());
        }
        self.send(InputEvent::Text(text.to_owned()));
        self.advance(3)
    }
}

enum Borrowed<'a> {
    Game(&'a Interface),
    Inspector(Ref<'a, Interface>),
}

impl Deref for Borrowed<'_> {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        match self {
            Self::Game(interface) => interface,
            Self::Inspector(interface) => interface,
        }
    }
}
