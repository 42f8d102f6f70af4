//! Running an example as its own process.

use std::path::Path;
use std::process::{Command, Output};

/// The command for an example that `cargo test` has built, with no display, in `folder`.
pub fn example(name: &str, folder: &Path) -> Command {
    let test = std::env::current_exe().unwrap();
    let built = test.ancestors().nth(2).unwrap().join("examples");
    let program = built.join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(program.exists(), "{} is missing; run `cargo build --examples`", program.display());
    let mut command = Command::new(program);
    // With no configuration ALSA has no device, so a test makes no noise.
    command.current_dir(folder).env("ALSA_CONFIG_PATH", "/dev/null");
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "PLAYHOUSE_BACKEND"] {
        command.env_remove(variable);
    }
    command
}

/// What a process printed last, if it succeeded.
#[track_caller]
pub fn last_line(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().last().unwrap_or_default().to_owned()
}

/// The `state HASH` line of an example's demo.
#[track_caller]
pub fn demo(name: &str, folder: &Path, threads: u32, flags: &[&str]) -> String {
    let mut command = example(name, folder);
    let line = last_line(
        &command
            .env("RAYON_NUM_THREADS", threads.to_string())
            .arg("--demo")
            .args(flags)
            .output()
            .unwrap(),
    );
    assert!(line.starts_with("state "), "{line}");
    line
}

/// Checks that a demo which is stopped at each of `stops`, saved, and continued in a new process
/// on another number of threads, ends on the hash of an unbroken one.
#[track_caller]
pub fn assert_resumes(name: &str, stops: &[u64]) {
    let folder = tempfile::tempdir().unwrap();
    let unbroken = demo(name, folder.path(), 1, &[]);
    let mut load = &[][..];
    for stop in stops.iter().map(u64::to_string) {
        let stopped = demo(
            name,
            folder.path(),
            2,
            &[load, &["--frames", &stop, "--save", "stop.save"]].concat(),
        );
        assert_ne!(stopped, unbroken, "the demo is over by frame {stop}");
        load = &["--load", "stop.save"];
    }
    assert_eq!(demo(name, folder.path(), 3, load), unbroken);
}

/// Says that a test is skipped for want of `what`, or fails it if `variable` is 1.
pub fn skip(what: &str, variable: &str) {
    assert!(
        std::env::var(variable).as_deref() != Ok("1"),
        "{variable} is set, and there is no {what}"
    );
    // Past the harness's capture, so that it shows in a passing run.
    let _ = std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("skipped: there is no {what}\n").as_bytes(),
    );
}

/// The back ends that can start here.
pub fn backends() -> Vec<&'static str> {
    if playhouse::render::GpuBackend::new().is_ok() {
        return vec!["cpu", "gpu"];
    }
    skip("graphics adapter", "PLAYHOUSE_REQUIRE_GPU");
    vec!["cpu"]
}
