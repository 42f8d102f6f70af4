//! Turning a picture the way up that its Exif data says.

use super::pixels::Bitmap;

const ORIENTATION_TAG: u32 = 0x0112;

/// The orientation, from 1 to 8, in the first directory of Exif data.
fn orientation(exif: &[u8]) -> Option<u32> {
    let little_endian = exif.starts_with(b"II");
    let number = |at: usize, length: usize| {
        let digits = exif.get(at..)?.get(..length)?.iter();
        let shift_in = |sum, &digit: &u8| sum << 8 | u32::from(digit);
        Some(if little_endian { digits.rev().fold(0, shift_in) } else { digits.fold(0, shift_in) })
    };
    let directory = number(4, 4)? as usize;
    let mut entries = (0..number(directory, 2)? as usize).map(|nth| directory + 2 + 12 * nth);
    number(entries.find(|&entry| number(entry, 2) == Some(ORIENTATION_TAG))? + 8, 2)
}

/// Notes how a picture must be turned. Exif data that makes no sense is ignored.
pub(super) fn noting(stored: Bitmap, exif: Option<&[u8]>) -> Bitmap {
    Bitmap { orientation: exif.and_then(orientation).filter(|it| (2..=8).contains(it)), ..stored }
}

/// The picture as it is meant to be seen.
pub(super) fn upright(stored: Bitmap) -> Bitmap {
    let Some(orientation) = stored.orientation else { return stored };
    let (wide, tall) = (stored.width as usize, stored.height as usize);
    let swapped = |a, b| if orientation >= 5 { (b, a) } else { (a, b) };
    let (width, height) = swapped(wide, tall);
    let pixels = stored.rgba.as_chunks::<4>().0;
    let places = (0..height).flat_map(|y| (0..width).map(move |x| swapped(x, y)));
    let rgba = places.flat_map(|(x, y)| {
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { wide - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { tall - 1 - y } else { y };
        pixels[y * wide + x]
    });
    let turned = Bitmap::new(width as u32, height as u32, rgba.collect());
    Bitmap { orientation: Some(orientation), ..turned }
}
