//! Reads Radiance pictures (`.hdr`).

use playhouse_math::{Vec3, vec3};

use super::Panorama;

type Rgbe = [u8; 4];

const CUT_SHORT: &str = "it is cut short; export it again";
const DAMAGED: &str = "a run of its pixels is damaged; export it again";

pub(super) fn is_radiance(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#?")
}

/// The width, the height, and each pixel's light through `store`, in rows from the top left.
pub(super) fn decode<T>(
    mut bytes: &[u8],
    store: impl Fn(Vec3) -> T,
) -> Result<(usize, usize, Vec<T>), String> {
    let mut line = || {
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or(CUT_SHORT)?;
        let line = String::from_utf8_lossy(&bytes[..end]).trim().to_owned();
        bytes = &bytes[end + 1..];
        Ok::<_, String>(line)
    };
    loop {
        match line()?.as_str() {
            "" => break,
            "FORMAT=32-bit_rle_xyze" => return Err("its colours are XYZ; export it as RGB".into()),
            _ => {}
        }
    }
    let size = line()?;
    let parts: Vec<_> = size.split_whitespace().collect();
    let [down @ ("-Y" | "+Y"), height, across @ ("+X" | "-X"), width] = parts[..] else {
        return Err("its size is not of the form `-Y 512 +X 1024`; export it again".into());
    };
    let [width, height] = [width, height].map(|side| side.parse().unwrap_or(0));
    Panorama::check_size(width, height)?;

    let (mut rows, mut row) = (Vec::new(), vec![[0; 4]; width]);
    for _ in 0..height {
        read_row(&mut bytes, &mut row)?;
        if across == "-X" {
            row.reverse();
        }
        rows.push(row.iter().map(|&pixel| store(light(pixel))).collect::<Vec<_>>());
    }
    if down == "+Y" {
        rows.reverse();
    }
    Ok((width, height, rows.into_iter().flatten().collect()))
}

fn light([r, g, b, exponent]: Rgbe) -> Vec3 {
    let scale = if exponent == 0 { 0.0 } else { libm::ldexpf(1.0, i32::from(exponent) - 136) };
    vec3(f32::from(r), f32::from(g), f32::from(b)) * scale
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], &'static str> {
    bytes.split_off(..count).ok_or(CUT_SHORT)
}

fn read_row(bytes: &mut &[u8], row: &mut [Rgbe]) -> Result<(), &'static str> {
    match **bytes {
        [2, 2, high @ 0..128, low, ..] if row.len() >= 8 => {
            take(bytes, 4)?;
            if usize::from(u16::from_be_bytes([high, low])) != row.len() {
                return Err(DAMAGED);
            }
            (0..4).try_for_each(|channel| read_channel(bytes, row, channel))
        }
        _ => read_whole_pixels(bytes, row),
    }
}

/// One channel of a row, as runs of equal bytes and of different ones.
fn read_channel(
    bytes: &mut &[u8],
    mut row: &mut [Rgbe],
    channel: usize,
) -> Result<(), &'static str> {
    while !row.is_empty() {
        let code = usize::from(take(bytes, 1)?[0]);
        let (count, stored) = if code > 128 { (code - 128, 1) } else { (code, code) };
        let run = row.split_off_mut(..count).filter(|_| count > 0).ok_or(DAMAGED)?;
        for (pixel, &value) in run.iter_mut().zip(take(bytes, stored)?.iter().cycle()) {
            pixel[channel] = value;
        }
    }
    Ok(())
}

/// The older form, in which a pixel of three ones repeats the one before it.
fn read_whole_pixels(bytes: &mut &[u8], row: &mut [Rgbe]) -> Result<(), &'static str> {
    let (mut at, mut shift) = (0, 0);
    while at < row.len() {
        match *take(bytes, 4)? {
            [1, 1, 1, count] if at > 0 && shift < 16 => {
                let (last, count) = (row[at - 1], usize::from(count) << shift);
                row.get_mut(at..at + count).ok_or(DAMAGED)?.fill(last);
                (at, shift) = (at + count, shift + 8);
            }
            ref pixel => {
                row[at].copy_from_slice(pixel);
                (at, shift) = (at + 1, 0);
            }
        }
    }
    Ok(())
}
