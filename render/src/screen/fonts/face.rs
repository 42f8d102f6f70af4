//! One face of a font file.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, Source, Style};
use cosmic_text::skrifa::raw::tables::cmap::CmapSubtable;
use cosmic_text::skrifa::raw::{FileRef, TableProvider};
use cosmic_text::skrifa::{self, MetadataProvider, Tag};

use crate::Font;

const MOST_FACES: usize = 256;

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub(in crate::screen) struct Face {
    pub family: String,
    pub info: FaceInfo,
    /// A range, since a variable font has many.
    pub weights: RangeInclusive<u16>,
    pub italic: bool,
    /// Whether it has glyphs with colours of their own.
    pub colorful: bool,
    /// The share of the em square that lies above the baseline.
    pub ascent: f32,
    /// In ems.
    pub line_height: f32,
    bytes: Bytes,
    /// Where swash finds the face in the file, and what it knows it by.
    handle: (u32, swash::CacheKey),
}

/// A face, and what must be done to it to look like the font that was asked for.
#[derive(Clone)]
pub(in crate::screen) struct Styled {
    pub face: Arc<Face>,
    pub weight: u16,
    pub embolden: bool,
    pub slant: bool,
}

impl Face {
    /// The faces of a file that is part of the program.
    pub(super) fn embedded(file: &'static [u8]) -> Vec<Self> {
        faces(&(Arc::new(file) as Bytes), None).unwrap_or_default()
    }

    /// The faces of a file, of which there is at least one.
    pub fn read(file: Vec<u8>, family: Option<&str>) -> Result<Vec<Self>, String> {
        if file.starts_with(b"wOF") {
            return Err("it is a WOFF file; convert it to TrueType or OpenType".into());
        }
        let bytes: Bytes = Arc::new(file);
        catch_unwind(AssertUnwindSafe(|| faces(&bytes, family)))
            .unwrap_or_else(|_| Err("its tables are damaged".into()))
            .map_err(|cause| format!("{cause}; use a whole .ttf, .otf or .ttc file"))
    }

    pub fn scalable(&self) -> swash::FontRef<'_> {
        swash::FontRef { data: (*self.bytes).as_ref(), offset: self.handle.0, key: self.handle.1 }
    }

    pub fn tables(&self) -> Option<skrifa::FontRef<'_>> {
        skrifa::FontRef::from_index((*self.bytes).as_ref(), self.info.index).ok()
    }

    /// Different for every face in the process.
    pub fn id(&self) -> u64 {
        self.handle.1.value()
    }

    /// Lower is better, in the order of CSS: width, then slant, then weight.
    pub fn misfit(&self, font: &Font) -> (u16, bool, u8, u16) {
        let wanted = font.weight.clamp(1, 1000);
        let weight = self.nearest_weight(wanted);
        let side = match wanted {
            400..=500 if (wanted..=500).contains(&weight) => 0,
            ..=500 => 1 + u8::from(weight > wanted),
            _ => u8::from(weight < wanted),
        };
        let width = self.info.stretch.to_number().abs_diff(5);
        (width, self.italic != font.italic, side, weight.abs_diff(wanted))
    }

    fn nearest_weight(&self, wanted: u16) -> u16 {
        wanted.clamp(*self.weights.start(), *self.weights.end())
    }

    pub fn styled(self: &Arc<Self>, font: &Font) -> Styled {
        let weight = self.nearest_weight(font.weight);
        let embolden = font.weight >= 600 && weight < 600;
        Styled { face: Arc::clone(self), weight, embolden, slant: font.italic && !self.italic }
    }
}

fn faces(bytes: &Bytes, family: Option<&str>) -> Result<Vec<Face>, String> {
    let file = FileRef::new((**bytes).as_ref()).map_err(|_| "it is not a font")?;
    if matches!(&file, FileRef::Collection(all) if all.len() as usize > MOST_FACES) {
        return Err(format!("it claims more than {MOST_FACES} faces"));
    }
    for font in file.fonts() {
        check(&font.map_err(|_| "it is cut short")?, (**bytes).as_ref().len())?;
    }
    let mut database = Database::new();
    database.load_font_source(Source::Binary(Arc::clone(bytes)));
    let faces: Option<Vec<_>> = database.faces().map(|info| face(bytes, info, family)).collect();
    faces.filter(|faces| !faces.is_empty()).ok_or_else(|| "its names cannot be read".into())
}

fn check(font: &skrifa::FontRef<'_>, length: usize) -> Result<(), String> {
    for table in font.table_directory.table_records() {
        if u64::from(table.offset()) + u64::from(table.length()) > length as u64 {
            return Err("it is cut short".into());
        }
    }
    let sound = [
        ("head", font.head().is_ok_and(|head| (16..=16_384).contains(&head.units_per_em()))),
        ("maxp", font.maxp().is_ok()),
        ("hhea", font.hhea().is_ok()),
        ("hmtx", font.hmtx().is_ok()),
        ("cmap", font.charmap().has_map() && maps_to_possible_glyphs(font)),
    ];
    match sound.iter().find(|(_, sound)| !sound) {
        Some((table, _)) => Err(format!("its {table} table is missing or damaged")),
        None => Ok(()),
    }
}

/// A character map has room for 32-bit glyph ids, but the shaper panics on one that is over 16.
fn maps_to_possible_glyphs(font: &skrifa::FontRef<'_>) -> bool {
    let Ok(cmap) = font.cmap() else { return false };
    let possible = |id: u32| id <= u16::MAX.into();
    cmap.encoding_records().iter().all(|record| match record.subtable(cmap.offset_data()) {
        Ok(CmapSubtable::Format12(map)) => map.groups().iter().all(|group| {
            let more = group.end_char_code().saturating_sub(group.start_char_code());
            possible(group.start_glyph_id().saturating_add(more))
        }),
        Ok(CmapSubtable::Format13(map)) => map.groups().iter().all(|g| possible(g.glyph_id())),
        _ => true,
    })
}

fn face(bytes: &Bytes, info: &FaceInfo, family: Option<&str>) -> Option<Face> {
    let tables = skrifa::FontRef::from_index((**bytes).as_ref(), info.index).ok()?;
    let scalable = swash::FontRef::from_index((**bytes).as_ref(), info.index as usize)?;
    let metrics =
        tables.metrics(skrifa::prelude::Size::new(1.0), skrifa::prelude::LocationRef::default());
    let (above, below) = (metrics.ascent.abs(), metrics.descent.abs());
    let (ascent, line_height) = match above + below {
        height @ 0.25..=8.0 => (above / height, height + metrics.leading.clamp(0.0, 2.0)),
        _ => (0.8, 1.2),
    };
    let weights = match tables.axes().get_by_tag(Tag::new(b"wght")) {
        Some(axis) => axis.min_value() as u16..=axis.max_value().max(axis.min_value()) as u16,
        None => info.weight.0..=info.weight.0,
    };
    let has = |tag: &&[u8; 4]| tables.table_data(Tag::new(tag)).is_some();
    Some(Face {
        family: family.or(info.families.first().map(|name| name.0.as_str()))?.trim().into(),
        info: info.clone(),
        weights,
        italic: info.style != Style::Normal,
        colorful: [b"COLR", b"CBDT", b"sbix"].iter().any(has),
        ascent,
        line_height,
        bytes: Arc::clone(bytes),
        handle: (scalable.offset, scalable.key),
    })
}
