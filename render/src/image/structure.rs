//! Checks on the outline of a file, made before any pixels are allocated: that it is whole, within
//! the limits, and long enough for the size that it claims.

use super::pixels::byte_count;

const TRUNCATED: &str = "the file is cut short; copy or export it again";

/// Deflate cannot shrink data by more than this.
const DEFLATE_BEST_RATIO: u64 = 1032;

fn number<const N: usize>(bytes: &[u8], at: usize) -> Result<u32, String> {
    let digits = bytes.get(at..).and_then(<[u8]>::first_chunk::<N>).ok_or(TRUNCATED)?;
    Ok(digits.iter().fold(0, |sum, &digit| sum << 8 | u32::from(digit)))
}

fn check_size(width: u32, height: u32, needed: u64, present: u64) -> Result<(), String> {
    if byte_count(width, height)? == 0 {
        Err(format!("it claims a size of {width}x{height}; export it again"))
    } else if present < needed {
        Err(format!(
            "it claims {width}x{height} pixels, which its {present} bytes of picture data cannot \
             hold; export it again"
        ))
    } else {
        Ok(())
    }
}

pub(super) fn check_png(bytes: &[u8]) -> Result<(), String> {
    let (width, height) = (number::<4>(bytes, 16)?, number::<4>(bytes, 20)?);
    if &bytes[12..16] != b"IHDR" {
        return Err("it does not start with a PNG header chunk; export it again".into());
    }
    let channels = match number::<1>(bytes, 25)? {
        2 => 3,
        4 => 2,
        6 => 4,
        _ => 1,
    };
    let bits = u64::from(number::<1>(bytes, 24)?) * channels;
    let (mut at, mut present) = (8usize, 0);
    loop {
        let length = number::<4>(bytes, at)?;
        let end = at.saturating_add(length as usize).saturating_add(12);
        match &bytes.get(at..end).ok_or(TRUNCATED)?[4..8] {
            b"IDAT" => present += u64::from(length),
            b"IEND" => break,
            _ => {}
        }
        at = end;
    }
    let raw = (u64::from(width) * bits / 8).saturating_mul(u64::from(height));
    check_size(width, height, raw / DEFLATE_BEST_RATIO, present)
}

pub(super) fn check_jpeg(bytes: &[u8]) -> Result<(), String> {
    let (mut at, mut present, mut frame) = (2, 0, None);
    loop {
        let rest = bytes.get(at..).ok_or(TRUNCATED)?;
        // Stuffed zeros, restart markers and padding belong to the picture data.
        let is_marker =
            |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 1 | 0xd0..=0xd8 | 0xff);
        let skipped = rest.windows(2).position(is_marker).ok_or(TRUNCATED)?;
        present += skipped as u64;
        at += skipped + 2;
        match bytes[at - 1] {
            0xd9 => break,
            0xc0..=0xc2 if frame.is_some() => {
                return Err("it has two frame headers; export it again".into());
            }
            0xc0..=0xc2 if number::<1>(bytes, at + 2)? == 8 => {
                frame = Some((number::<2>(bytes, at + 5)?, number::<2>(bytes, at + 3)?));
            }
            0xc0..=0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf => {
                return Err("it is a 12-bit, lossless or arithmetic-coded JPEG; export it as a \
                            baseline or progressive one"
                    .into());
            }
            _ => {}
        }
        at += number::<2>(bytes, at)? as usize;
    }
    let (width, height) = frame.ok_or("it has no frame header; export it again")?;
    // Every block of 8x8 pixels takes at least one bit.
    let blocks = u64::from(width.div_ceil(8)) * u64::from(height.div_ceil(8));
    check_size(width, height, blocks / 8, present)
}

/// WebP and Basis can store a plain picture of any size in a few bytes, so one of up to 4096
/// squared needs none, and a larger one a byte for every 1024 pixels more.
#[cfg(any(feature = "packed-models", feature = "ktx2"))]
pub(super) fn check_packed(width: u32, height: u32, bytes: &[u8]) -> Result<(), String> {
    let needed = (u64::from(width) * u64::from(height)).saturating_sub(1 << 24) / 1024;
    check_size(width, height, needed, bytes.len() as u64)
}

/// The width and height of a KTX2 file that holds one flat picture.
#[cfg(feature = "ktx2")]
pub(super) fn check_ktx2(bytes: &[u8]) -> Result<(u32, u32), String> {
    let word = |at: usize| number::<4>(bytes, at).map(u32::swap_bytes);
    let (width, height) = (word(20)?, word(24)?);
    check_packed(width, height, bytes)?;
    if word(28)?.max(word(32)?).max(word(36)?) > 1 {
        return Err("it is a volume, an array or a cube map; export one flat picture".into());
    }
    // What the largest level says that it unzips to. No encoding takes over two bytes a texel.
    let unzipped = u64::from(word(96)?) | u64::from(word(100)?) << 32;
    if unzipped > 2 * u64::from(width + 12) * u64::from(height + 12) {
        return Err(format!(
            "its {unzipped} bytes are too many for Basis data of {width}x{height} pixels; encode it as ETC1S or UASTC"
        ));
    }
    Ok((width, height))
}
