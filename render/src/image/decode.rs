//! From the bytes of a file to pixels.

use std::io::Cursor;

use ::image::codecs::png::PngDecoder;
use ::image::metadata::Orientation;
use ::image::{DynamicImage, ImageDecoder, Limits, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::pixels::Bitmap;
use super::structure::{check_jpeg, check_png};
use crate::Image;

/// Decodes a PNG or JPEG, or says in one line what is wrong with it.
pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, String> {
    let decoder = if bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
        check_png(bytes)?;
        decode_png
    } else if bytes.starts_with(b"\xff\xd8\xff") {
        check_jpeg(bytes)?;
        decode_jpeg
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
    let cause = match std::panic::catch_unwind(|| decoder(bytes)) {
        Ok(Ok(image)) => {
            let image = image.into_rgba8();
            return Ok(Bitmap::new(image.width(), image.height(), image.into_raw()));
        }
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "the decoder could not make sense of it".into(),
    };
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Err(format!("{}; export it again", cause.trim_matches(['.', '"'])))
}

type Decoded = Result<DynamicImage, Box<dyn std::error::Error>>;

fn decode_png(bytes: &[u8]) -> Decoded {
    // The picture's size has been checked, so this bounds only rows and compressed metadata.
    let mut limits = Limits::default();
    limits.max_alloc = Some(64 << 20);
    let mut decoder = PngDecoder::with_limits(Cursor::new(bytes), limits)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Forgives the quirks that cameras and editors leave in headers, but not damage to the picture,
/// which a lenient decoder would paint over in grey.
fn decode_jpeg(bytes: &[u8]) -> Decoded {
    let options = DecoderOptions::default()
        .set_max_width(Image::MAX_SIDE as usize)
        .set_max_height(Image::MAX_SIDE as usize)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers()?;
    decoder.set_options(options.set_strict_mode(true));
    let rgb = decoder.decode()?;
    let image = decoder.dimensions().and_then(|(w, h)| RgbImage::from_raw(w as u32, h as u32, rgb));
    let mut image = DynamicImage::from(image.ok_or("its pixels do not fill its size")?);
    if let Some(orientation) = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)) {
        image.apply_orientation(orientation);
    }
    Ok(image)
}
