//! Comparing pictures, and testing one against a file.

use std::path::Path;
use std::{env, fmt, fs};

use crate::{Image, RenderError};

const UPDATE_VARIABLE: &str = "PLAYHOUSE_UPDATE_GOLDEN";

/// How far two pictures may differ and still match.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImageTolerance {
    /// How far a channel may be off, out of 255, before its pixel counts as different. Default 2.
    pub channel: u8,
    /// The share of pixels that may be different, from 0 to 1. Default 0.
    pub outliers: f32,
}

impl ImageTolerance {
    /// No visible difference at all.
    pub const EXACT: Self = Self { channel: 0, outliers: 0.0 };

    /// Sets [`channel`](field@Self::channel).
    #[must_use]
    pub const fn channel(self, channel: u8) -> Self {
        Self { channel, ..self }
    }

    /// Sets [`outliers`](field@Self::outliers).
    #[must_use]
    pub const fn outliers(self, outliers: f32) -> Self {
        Self { outliers, ..self }
    }
}

impl Default for ImageTolerance {
    fn default() -> Self {
        Self::EXACT.channel(2)
    }
}

/// How two pictures differ, from [`Image::compare`]. It prints as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageComparison {
    /// Whether they have one size and are within the tolerance.
    pub matches: bool,
    /// How many pixels are off by more than the tolerance, or lie in only one of the pictures.
    pub different_pixels: u64,
    /// The largest difference in any channel, out of 255.
    pub max_difference: u8,
    /// The mean difference over all pixels of their worst channel, out of 255.
    pub mean_difference: f32,
    /// The area that both cover, in faint grey, with the different pixels in red.
    pub diff: Image,
    sizes: [(u32, u32); 2],
}

impl fmt::Display for ImageComparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [(width, height), expected] = self.sizes;
        if (width, height) != expected {
            return write!(f, "the picture is {width}x{height}, not {}x{}", expected.0, expected.1);
        }
        let (count, all) = (self.different_pixels, u64::from(width) * u64::from(height));
        write!(f, "{count} of {all} pixels differ, by up to {} of 255", self.max_difference)
    }
}

/// Colour counts as far as it is visible.
fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    let seen = |pixel: [u8; 4], channel: usize| u32::from(pixel[channel]) * u32::from(pixel[3]);
    let color = (0..3).map(|c| seen(a, c).abs_diff(seen(b, c)).div_ceil(255) as u8);
    color.fold(a[3].abs_diff(b[3]), u8::max)
}

impl Image {
    /// Compares this picture with the `expected` one.
    ///
    /// ```
    /// use playhouse_render::{Color, Image, ImageTolerance};
    ///
    /// let a = Image::filled(4, 4, Color::rgb8(100, 0, 0))?;
    /// let b = Image::filled(4, 4, Color::rgb8(105, 0, 0))?;
    /// assert_eq!(a.compare(&b, ImageTolerance::default()).different_pixels, 16);
    /// assert!(a.compare(&b, ImageTolerance::default().channel(5)).matches);
    /// # Ok::<(), playhouse_render::RenderError>(())
    /// ```
    pub fn compare(&self, expected: &Image, tolerance: ImageTolerance) -> ImageComparison {
        let (ours, theirs) = (self.pixels(), expected.pixels());
        let sizes = [&ours, &theirs].map(|pixels| (pixels.width(), pixels.height()));
        let (width, height) = (sizes[0].0.min(sizes[1].0), sizes[0].1.min(sizes[1].1));
        let common = width as usize * height as usize;
        let mut different = (ours.rgba().len() + theirs.rgba().len() - 2 * common) as u64;
        let (mut max, mut sum, mut diff) = (0, 0, Vec::with_capacity(common * 4));
        for y in 0..height as usize {
            let [a, b] =
                [&ours, &theirs].map(|p| &p.rgba()[y * p.width() as usize..][..width as usize]);
            for (&a, &b) in a.iter().zip(b) {
                let off = difference(a, b);
                max = max.max(off);
                sum += u64::from(off);
                if off > tolerance.channel {
                    different += 1;
                    diff.extend([160 + off / 3, 0, 0, 255]);
                } else {
                    let grey = 192 + b[0] / 16 + b[1] / 8 + b[2] / 16;
                    diff.extend([grey, grey, grey, 255]);
                }
            }
        }
        let share = (different as f64 / common.max(1) as f64) as f32;
        ImageComparison {
            matches: sizes[0] == sizes[1] && share <= tolerance.outliers.max(0.0),
            different_pixels: different,
            max_difference: max,
            mean_difference: (sum as f64 / common.max(1) as f64) as f32,
            diff: Image::from_checked(width, height, diff),
            sizes,
        }
    }

    /// Checks this picture against the PNG file at `path`, with the default [`ImageTolerance`].
    ///
    /// On a mismatch, `NAME.actual.png` and `NAME.diff.png` are written beside the file, and a later
    /// match removes them. With `PLAYHOUSE_UPDATE_GOLDEN=1` in the environment, a file that is missing
    /// or does not match is written instead.
    ///
    /// # Errors
    /// If the pictures differ, or the file is missing or unreadable.
    pub fn assert_matches(&self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        self.assert_matches_within(path, ImageTolerance::default())
    }

    /// [`assert_matches`](Self::assert_matches) with a tolerance of your own.
    ///
    /// # Errors
    /// If the pictures differ, or the file is missing or unreadable.
    pub fn assert_matches_within(
        &self,
        path: impl AsRef<Path>,
        tolerance: ImageTolerance,
    ) -> Result<(), RenderError> {
        let path = path.as_ref();
        let (actual, diff) = (path.with_extension("actual.png"), path.with_extension("diff.png"));
        for stale in [&actual, &diff] {
            _ = fs::remove_file(stale);
        }
        let compared = Image::load(path).map(|golden| self.compare(&golden, tolerance));
        if compared.as_ref().is_ok_and(|comparison| comparison.matches) {
            return Ok(());
        }
        if env::var_os(UPDATE_VARIABLE).is_some_and(|value| !value.is_empty() && value != "0") {
            return self.save_png(path);
        }
        // The mismatch is the news, even where the evidence cannot be written.
        let evidence = |image: &Image, file: &Path| match image.save_png(file) {
            Ok(()) => format!("see {}", file.display()),
            Err(error) => error.to_string(),
        };
        let problem = match compared {
            Ok(comparison) => format!("{comparison}; {}", evidence(&comparison.diff, &diff)),
            Err(_) if !path.exists() => "it does not exist yet".into(),
            Err(error) => error.to_string(),
        };
        let actual = evidence(self, &actual);
        let cause = format!("{problem}; {actual}, and if that is right, set {UPDATE_VARIABLE}=1");
        Err(RenderError::Golden { path: path.into(), cause })
    }
}
