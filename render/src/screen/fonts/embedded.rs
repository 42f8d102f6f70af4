//! The fonts that are part of the program.

use std::sync::{Arc, LazyLock};

use dejavu::{sans, sans_mono as mono, serif};

use super::face::Face;

const HAS_BOLD: bool = !cfg!(feature = "without-bold");
const HAS_ITALICS: bool = !cfg!(feature = "without-italics");
const HAS_MONOSPACE: bool = !cfg!(feature = "without-monospace");
const HAS_SERIF: bool = !cfg!(feature = "without-serif");

/// Adds those of a family's four files that are kept. The linker drops a file that only a branch on a
/// false constant names.
macro_rules! add_family {
    ($files:ident, $family:ident: $italic:ident, $bold_italic:ident) => {
        $files.push($family::regular());
        if HAS_BOLD {
            $files.push($family::bold());
        }
        if HAS_ITALICS {
            $files.push($family::$italic());
            if HAS_BOLD {
                $files.push($family::$bold_italic());
            }
        }
    };
}

pub(super) static EMBEDDED: LazyLock<Vec<Arc<Face>>> = LazyLock::new(|| {
    let mut files = Vec::new();
    add_family!(files, sans: oblique, bold_oblique);
    if HAS_SERIF {
        add_family!(files, serif: italic, bold_italic);
    }
    if HAS_MONOSPACE {
        add_family!(files, mono: oblique, bold_oblique);
    }
    files.into_iter().flat_map(Face::embedded).map(Arc::new).collect()
});

/// The embedded family that a generic name of CSS stands for.
pub(super) fn embedded_family(generic: &str) -> Option<&'static str> {
    match generic.to_ascii_lowercase().as_str() {
        "sans-serif" | "system-ui" | "ui-sans-serif" | "ui-rounded" | "cursive" | "fantasy" => {
            Some("DejaVu Sans")
        }
        "serif" | "ui-serif" if HAS_SERIF => Some("DejaVu Serif"),
        "monospace" | "ui-monospace" if HAS_MONOSPACE => Some("DejaVu Sans Mono"),
        _ => None,
    }
}

/// The cargo feature that has left this generic family out of the program, if one has.
pub(crate) fn left_out_by(generic: &str) -> Option<&'static str> {
    match generic.to_ascii_lowercase().trim_start_matches("ui-") {
        "serif" if !HAS_SERIF => Some("without-serif"),
        "monospace" if !HAS_MONOSPACE => Some("without-monospace"),
        _ => None,
    }
}
