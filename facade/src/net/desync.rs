//! The files that a desync leaves.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use playhouse_components::Result;
use playhouse_kernel::Kernel;

use super::timeline::Timeline;

const MOST_DIFFERENCES: usize = 200;

/// Writes a replay of the seconds up to `frame`, the state there, and how the two differ. Gives the
/// path of the last. It leaves the world where the replay ends.
pub(super) fn report(
    kernel: &mut Kernel,
    timeline: &Timeline,
    frame: u32,
    folder: &Path,
    who: &str,
) -> Result<PathBuf> {
    let checks: Vec<_> = timeline.checks.iter().filter(|check| check.frame <= frame).collect();
    let (first, last) = checks.first().zip(checks.last()).ok_or("that frame is no longer kept")?;
    kernel.rewind(&last.state)?;
    let save = kernel.save_to_bytes()?;
    kernel.rewind(&first.state)?;
    kernel.start_recording()?;
    // The failures of these frames were reported as they were confirmed.
    checks[1..].iter().flat_map(|check| &check.inputs).for_each(|input| _ = kernel.simulate(input));
    kernel.take_quit();
    let replay = kernel.stop_recording().ok_or("the recording was lost")?;

    let mut text = format!(
        "The games were out of step by frame {frame}. At frame {}, {who} had the state {:016x}.\n\
         The replay runs from frame {} to there without rolling back.\n\n",
        last.frame, last.hash, first.frame
    );
    let differences = kernel.differences(&last.state, &kernel.checkpoint()?)?;
    if differences.is_empty() {
        text += "It ends as the match did here, so the cause differs between the machines: a static, a file, a \
                 clock.\nLoad the save of each side, take checkpoints, and ask for their `differences`.\n";
    } else {
        text += "It ends otherwise, so the game depends on something that is not saved; try `check_rollback`.\n\
                 In the match and in the replay:\n";
        differences.iter().take(MOST_DIFFERENCES).try_for_each(|it| writeln!(text, "  {it}"))?;
    }
    let path = |extension: &str| folder.join(format!("desync-{frame}-{who}.{extension}"));
    for (extension, bytes) in
        [("replay", replay.to_bytes()?), ("save", save), ("txt", text.into_bytes())]
    {
        kernel.store().write(&path(extension), &bytes)?;
    }
    Ok(path("txt"))
}
