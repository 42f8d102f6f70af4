//! Zipping a folder.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use walkdir::WalkDir;

/// Writes the files of `folder` to `zip`, within `top` unless that is empty. Only `program` may be run.
pub fn write(folder: &Path, top: &str, program: Option<&Path>, zip: &Path) -> Result<()> {
    let mut archive = ZipArchiveWriter::new(BufWriter::new(File::create(zip)?));
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_dir() {
            continue;
        }
        let within = Path::new(top).join(path.strip_prefix(folder)?);
        let name = within.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let file = archive.new_file(name.as_str()).compression_method(CompressionMethod::DEFLATE);
        let (mut file, config) = file
            .unix_permissions(if Some(&*path) == program { 0o100_755 } else { 0o100_644 })
            .start()?;
        let mut content = config.wrap(DeflateEncoder::new(&mut file, flate2::Compression::best()));
        std::io::copy(&mut File::open(&path)?, &mut content)?;
        let (encoder, sums) = content.finish()?;
        encoder.finish()?;
        file.finish(sums)?;
    }
    Ok(archive.finish()?.flush()?)
}
