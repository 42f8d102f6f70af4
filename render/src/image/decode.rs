//! From the bytes of a file to pixels.

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::orientation::noting;
use super::pixels::Bitmap;
use super::structure::{check_jpeg, check_png};
use crate::Image;

/// Where each format's mark is, the mark, and its name.
const OTHER_FORMATS: [(usize, &[u8], &str); 8] = [
    (0, b"GIF8", "GIF"),
    (0, b"BM", "BMP"),
    (0, b"II*\0", "TIFF"),
    (0, b"MM\0*", "TIFF"),
    (0, b"DDS ", "DDS"),
    (1, b"KTX ", "KTX"),
    (4, b"ftypavif", "AVIF"),
    (4, b"ftypheic", "HEIC"),
];

const KTX2: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// Decodes a file into the pixels that it stores, or says in one line what is wrong with it.
pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, String> {
    let decoder = if bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
        check_png(bytes)?;
        decode_png
    } else if bytes.starts_with(b"\xff\xd8\xff") {
        check_jpeg(bytes)?;
        decode_jpeg
    } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
        decode_webp
    } else if bytes.starts_with(KTX2) {
        decode_ktx2
    } else if bytes.is_empty() {
        return Err("the file is empty".into());
    } else if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer; run `git lfs pull`".into());
    } else {
        let other = OTHER_FORMATS
            .iter()
            .find(|(at, mark, _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
        return Err(match other {
            Some((.., name)) => format!("its format is {name}; convert it to PNG or JPEG"),
            None => "it is neither a PNG nor a JPEG file".into(),
        });
    };
    let cause = match std::panic::catch_unwind(|| decoder(bytes)) {
        Ok(Ok(bitmap)) => return Ok(bitmap),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "the decoder could not make sense of it".into(),
    };
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    let fix = if cause.contains("; ") { "" } else { "; export it again" };
    Err(format!("{}{fix}", cause.trim_matches(['.', '"'])))
}

type Decoded = Result<Bitmap, Box<dyn std::error::Error>>;

/// A picture from 8-bit samples: grey or colour, with or without alpha.
fn bitmap(width: u32, height: u32, channels: usize, samples: Vec<u8>) -> Decoded {
    if samples.len() != width as usize * height as usize * channels {
        return Err("its pixels do not fill its size".into());
    }
    let rgba = match channels {
        1 => samples.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect(),
        2 => samples.as_chunks().0.iter().flat_map(|&[grey, a]| [grey, grey, grey, a]).collect(),
        3 => samples.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
        _ => samples,
    };
    Ok(Bitmap::new(width, height, rgba))
}

fn decode_png(bytes: &[u8]) -> Decoded {
    // The picture's size has been checked, so this bounds only rows and compressed metadata.
    let limits = png::Limits { bytes: 64 << 20 };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut samples)?;
    samples.truncate(frame.buffer_size());
    let stored = bitmap(frame.width, frame.height, frame.color_type.samples(), samples)?;
    Ok(noting(stored, reader.info().exif_metadata.as_deref()))
}

/// Forgives the quirks that cameras and editors leave in headers, but not damage to the picture,
/// which a lenient decoder would paint over in grey.
fn decode_jpeg(bytes: &[u8]) -> Decoded {
    if cfg!(feature = "without-jpeg") {
        return Err(
            "its format is JPEG; turn off the `without-jpeg` feature, or convert it to PNG".into(),
        );
    }
    let options = DecoderOptions::default()
        .set_max_width(Image::MAX_SIDE as usize)
        .set_max_height(Image::MAX_SIDE as usize)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers()?;
    decoder.set_options(options.set_strict_mode(true));
    let rgb = decoder.decode()?;
    let (width, height) = decoder.dimensions().ok_or("it has no size")?;
    let stored = bitmap(width as u32, height as u32, 3, rgb)?;
    Ok(noting(stored, decoder.exif().map(Vec::as_slice)))
}

#[cfg(feature = "packed-models")]
fn decode_webp(bytes: &[u8]) -> Decoded {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    super::structure::check_packed(width, height, bytes)?;
    decoder.set_memory_limit(bytes.len());
    let mut samples = vec![0; decoder.output_buffer_size().ok_or("it is too large")?];
    decoder.read_image(&mut samples)?;
    let stored = bitmap(width, height, if decoder.has_alpha() { 4 } else { 3 }, samples)?;
    Ok(noting(stored, decoder.exif_metadata().ok().flatten().as_deref()))
}

#[cfg(not(feature = "packed-models"))]
fn decode_webp(_: &[u8]) -> Decoded {
    Err("its format is WebP; turn on the `packed-models` feature, or convert it to PNG".into())
}

/// Reads the largest mip level, since the back ends make their own.
#[cfg(feature = "ktx2")]
fn decode_ktx2(bytes: &[u8]) -> Decoded {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};

    let (width, height) = super::structure::check_ktx2(bytes)?;
    let unsound = |_| "it holds no sound Basis Universal data; encode it as ETC1S or UASTC";
    let transcoder = Transcoder::new(bytes).map_err(unsound)?;
    let rgba = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unsound)?;
    bitmap(width, height, 4, rgba)
}

#[cfg(not(feature = "ktx2"))]
fn decode_ktx2(_: &[u8]) -> Decoded {
    Err("its format is KTX2; turn on the `ktx2` feature, or convert it to PNG".into())
}
