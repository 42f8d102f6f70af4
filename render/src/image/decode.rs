//! From the bytes of a file to pixels.

use std::io::Cursor;

use ::image::metadata::Orientation;
use ::image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};

use super::pixels::Bitmap;
use super::structure::{check_jpeg, check_png};

/// Decodes a PNG or JPEG, or says in one line what is wrong with it.
pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, String> {
    let format = if bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
        check_png(bytes)?;
        ImageFormat::Png
    } else if bytes.starts_with(b"\xff\xd8\xff") {
        check_jpeg(bytes)?;
        ImageFormat::Jpeg
    } else if bytes.is_empty() {
        return Err("the file is empty".into());
    } else if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer; run `git lfs pull`".into());
    } else {
        return Err(match ::image::guess_format(bytes) {
            Ok(other) => format!("its format is {other:?}; convert it to PNG or JPEG"),
            Err(_) => "it is neither a PNG nor a JPEG file".into(),
        });
    };
    let cause = match std::panic::catch_unwind(|| decode_checked(bytes, format)) {
        Ok(Ok(bitmap)) => return Ok(bitmap),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "the decoder could not make sense of it".into(),
    };
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Err(format!("{}; export it again", cause.trim_end_matches('.')))
}

fn decode_checked(bytes: &[u8], format: ImageFormat) -> ImageResult<Bitmap> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // The picture's size has been checked, so this bounds only rows and compressed metadata.
    let mut limits = Limits::default();
    limits.max_alloc = Some(64 << 20);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let image = image.into_rgba8();
    Ok(Bitmap::new(image.width(), image.height(), image.into_raw()))
}
