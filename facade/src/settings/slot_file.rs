//! A save slot's file: its name, and its layout.
//!
//! It is `PLAYSLOT` and a little-endian `u32` version; then the [`SaveSlot`] as JSON and the picture
//! as a PNG, each after its length as a `u32`; then the saved game, to the end.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use playhouse_components::{Error, Result};
use playhouse_kernel::files::Store;

use super::folders::Place;
use super::slot::SaveSlot;

const FOLDER: &str = "slots";
const EXTENSION: &str = "slot";
const MAGIC: &[u8; 8] = b"PLAYSLOT";
const VERSION: u32 = 1;
/// The most bytes in the description or the picture.
const LARGEST_PART: u32 = 1 << 20;

/// What comes before the saved game.
pub(super) struct Header {
    pub slot: SaveSlot,
    pub png: Vec<u8>,
}

/// The file of a slot: a hint of the name for people, and a hash of it. Only lower-case letters and
/// digits get there, so no file system refuses it, takes it for another, or leads out of the folder.
pub(super) fn path(name: &str) -> PathBuf {
    // This is 128-bit FNV-1a, which must never change.
    const START: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = 0x0100_0000_0000_0000_0000_013b;
    let hash = name.bytes().fold(START, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME));
    let hint: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    let hint = if hint.is_empty() { "slot".to_owned() } else { hint.to_ascii_lowercase() };
    Path::new(FOLDER).join(format!("{hint}-{hash:032x}.{EXTENSION}"))
}

pub(super) fn write(store: &dyn Store, header: &Header, game: &[u8]) -> Result {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    for part in [&serde_json::to_vec(&header.slot)?, &header.png] {
        bytes.extend(u32::try_from(part.len())?.to_le_bytes());
        bytes.extend(part);
    }
    bytes.extend(game);
    Ok(store.write(&path(&header.slot.name), &bytes)?)
}

/// The saved game in a slot.
pub(super) fn read_game(store: &dyn Store, name: &str) -> Result<Vec<u8>> {
    let (mut file, mut game) = (store.open(&path(name)).map_err(missing)?, Vec::new());
    read_header(&mut file)?;
    file.read_to_end(&mut game)?;
    Ok(game)
}

pub(super) fn remove(store: &dyn Store, name: &str) -> Result {
    store.remove(&path(name)).map_err(missing)
}

fn missing(error: std::io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => "there is none of that name; see `save_slots`".into(),
        _ => error.into(),
    }
}

/// The slots in a place, with a warning for each file that is left out.
pub(super) fn list(place: &Place, warnings: &mut Vec<String>) -> Vec<Header> {
    let files = place.store.list(FOLDER.as_ref()).unwrap_or_else(|error| {
        warnings.push(format!("cannot list the save slots in {}: {error}", place.describe(FOLDER)));
        Vec::new()
    });
    let read = |file: &Path| -> Result<Header> {
        let header = read_header(&mut place.store.open(file)?)?;
        let proper = path(&header.slot.name);
        if proper != file {
            return Err(format!("it has been renamed; call it {}", proper.display()).into());
        }
        Ok(header)
    };
    let mut headers = Vec::new();
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == EXTENSION)) {
        match read(file) {
            Ok(header) => headers.push(header),
            Err(error) => {
                warnings
                    .push(format!("the save slot {} is left out: {error}", place.describe(file)));
            }
        }
    }
    headers
}

fn read_header(file: &mut dyn Read) -> Result<Header> {
    if read_array(file)? != *MAGIC {
        return Err("it is not a Playhouse save slot; move it elsewhere".into());
    }
    match u32::from_le_bytes(read_array(file)?) {
        VERSION => {}
        0 => return Err(damaged("its format version is 0")),
        version => {
            let newer = format!("newer than the {VERSION} that this game reads");
            return Err(format!("it has format version {version}, {newer}; update the game").into());
        }
    }
    let slot = serde_json::from_slice(&read_part(file)?).map_err(damaged)?;
    Ok(Header { slot, png: read_part(file)? })
}

fn read_part(file: &mut dyn Read) -> Result<Vec<u8>> {
    let length = u32::from_le_bytes(read_array(file)?);
    if length > LARGEST_PART {
        return Err(damaged(format_args!("its header claims {length} bytes")));
    }
    let mut part = vec![0; length as usize];
    fill(file, &mut part).map(|()| part)
}

fn read_array<const N: usize>(file: &mut dyn Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    fill(file, &mut bytes).map(|()| bytes)
}

fn fill(file: &mut dyn Read, bytes: &mut [u8]) -> Result {
    file.read_exact(bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => damaged("it ends within its header"),
        _ => error.into(),
    })
}

fn damaged(how: impl std::fmt::Display) -> Error {
    format!("it is damaged: {how}; use another copy").into()
}
