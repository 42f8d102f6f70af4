//! The set of faces, the order in which a font tries them, and the shaper that knows them.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cosmic_text::fontdb::{Database, Language};
use cosmic_text::{Fallback, FontSystem};
use playhouse_math::__sort::CompactSort;

use super::embedded::{EMBEDDED, embedded_family};
use super::face::{Face, Styled};
use super::{Layout, Lettering};
use crate::warnings::Warned;
use crate::{Font, RenderError};

/// A family name that every face has in the shaper.
const ANY: &str = "*";

#[derive(Default)]
pub(super) struct Library {
    /// One more than the id of the last face added, or 0.
    pub edition: u64,
    own: Vec<Arc<Face>>,
    shaper: Option<FontSystem>,
    warned: Warned,
}

impl Library {
    pub fn add(&mut self, faces: Vec<Face>) {
        for face in faces.into_iter().map(Arc::new) {
            self.edition = face.id() + 1;
            let same = |old: &&mut Arc<Face>| {
                old.family.eq_ignore_ascii_case(&face.family)
                    && (&old.weights, old.italic) == (&face.weights, face.italic)
                    && old.info.stretch == face.info.stretch
            };
            match self.own.iter_mut().find(same) {
                Some(old) => *old = face,
                None => self.own.push(face),
            }
        }
        self.shaper = None;
    }

    fn faces(&self) -> impl Iterator<Item = &Arc<Face>> {
        self.own.iter().chain(EMBEDDED.iter())
    }

    pub fn families(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.faces().map(|face| &face.family).filter(|name| seen.insert(*name)).cloned().collect()
    }

    pub fn check_family(&self, font: &Font) -> Result<(), RenderError> {
        // Generic names come first, since they need no embedded font to be read.
        let added = |name: &str| self.faces().any(|face| face.family.eq_ignore_ascii_case(name));
        if font.families().any(|name| embedded_family(name).is_some()) || font.families().any(added)
        {
            return Ok(());
        }
        let family = font.family.chars().take(80).collect();
        Err(RenderError::UnknownFamily { family, known: self.families() })
    }

    /// Every face in the order that `font` tries them: its families, the default, and all the rest.
    fn chain(&self, font: &Font) -> Vec<Styled> {
        let mut chain: Vec<Styled> = Vec::new();
        let mut extend = |family: &str| {
            let start = chain.len();
            for face in self.faces().filter(|face| face.family.eq_ignore_ascii_case(family)) {
                if !chain.iter().any(|known| Arc::ptr_eq(&known.face, face)) {
                    chain.push(face.styled(font));
                }
            }
            chain[start..].compact_sort_by_key(|styled| styled.face.misfit(font));
        };
        let mut family = |name: &str| {
            extend(name);
            if let Some(embedded) = embedded_family(name) {
                extend(embedded);
            }
        };
        font.families().for_each(&mut family);
        family("sans-serif");
        self.faces().for_each(|face| family(&face.family));
        chain
    }

    pub fn shape(&mut self, lettering: &Lettering<'_>) -> Option<Layout> {
        if !lettering.has_size() {
            return None;
        }
        self.warned.report(self.check_family(lettering.font));
        let chain = self.chain(lettering.font);
        let mut shaper = self.shaper.take().unwrap_or_else(|| self.new_shaper());
        // A font that is damaged deep inside must not take the game down with it.
        let layout = catch_unwind(AssertUnwindSafe(|| Layout::new(&mut shaper, chain, lettering)));
        self.shaper = layout.is_ok().then_some(shaper);
        layout.ok()
    }

    /// Names each face by its id, so that the shaper uses exactly the one that it is told to.
    fn new_shaper(&self) -> FontSystem {
        let mut database = Database::new();
        for face in self.faces() {
            let mut info = face.info.clone();
            let names = [face.id().to_string(), ANY.into()];
            info.families = names.map(|name| (name, Language::English_UnitedStates)).into();
            database.push_face_info(info);
        }
        FontSystem::new_with_locale_and_db_and_fallback("en-US".into(), database, NoFallback)
    }
}

/// The shaper's own fallback differs between platforms, and knows nothing of a CSS family list.
struct NoFallback;

impl Fallback for NoFallback {
    fn common_fallback(&self) -> &[&'static str] {
        &[]
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        &[ANY]
    }

    fn script_fallback(&self, _: unicode_script::Script, _: &str) -> &[&'static str] {
        &[]
    }
}
