//! A real window on an X server of the test's own, driven with real keys.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use playhouse::prelude::*;
use tempfile::TempDir;

use crate::process::{example, skip};

pub const SCREEN: (u32, u32) = (1024, 600);

/// A process that ends with the test, even a failing one.
pub struct Running(pub Option<Child>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// An example, playing in a window that has the keyboard.
pub struct Desktop {
    game: Running,
    manager: Running,
    _server: Running,
    display: String,
    pub window: String,
    /// The game's working directory.
    pub folder: TempDir,
}

/// The command for an example whose player has `folder` for a home.
pub fn example_at_home(name: &str, folder: &Path, backend: &str) -> Command {
    let mut command = example(name, folder);
    command.env("XDG_CONFIG_HOME", folder.join("config")).env("XDG_DATA_HOME", folder.join("data"));
    command.env("PLAYHOUSE_BACKEND", backend);
    command
}

/// Polls for up to a minute.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    for _ in 0..1200 {
        if let Some(found) = found() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting for {what}");
}

impl Desktop {
    /// Starts an example and waits for its first picture. `None` if Xvfb or xdotool is missing.
    pub fn play(name: &str, backend: &str, flags: &[&str]) -> Option<Self> {
        let mut desktop = Self::bare()?;
        desktop.start(name, backend, flags);
        Some(desktop)
    }

    /// A desktop with a window manager, which fullscreen needs, and no game yet.
    pub fn managed() -> Option<Self> {
        let mut desktop = Self::bare()?;
        let mut manager = Command::new("openbox");
        manager.env("DISPLAY", &desktop.display).env("HOME", desktop.folder.path());
        for variable in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            manager.env(variable, desktop.folder.path().join("openbox"));
        }
        let started = Command::new("xprop").arg("-version").output().and_then(|_| {
            manager.arg("--sm-disable").stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        });
        let Ok(manager) = started else {
            skip("openbox with xprop", "PLAYHOUSE_REQUIRE_DISPLAY");
            return None;
        };
        desktop.manager = Running(Some(manager));
        wait_for("the window manager", || {
            desktop
                .tool("xprop", "-root _NET_SUPPORTING_WM_CHECK")
                .contains("window id")
                .then_some(())
        });
        Some(desktop)
    }

    fn bare() -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let server = Command::new("xdotool").arg("version").output().and_then(|_| {
            let screen = format!("{}x{}x24", SCREEN.0, SCREEN.1);
            Command::new("Xvfb")
                .args([
                    "-displayfd",
                    "1",
                    "-nolisten",
                    "tcp",
                    "-noreset",
                    "-screen",
                    "0",
                    &screen,
                    "-fbdir",
                ])
                .arg(folder.path())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
        });
        let Ok(mut server) = server else {
            skip("Xvfb with xdotool", "PLAYHOUSE_REQUIRE_DISPLAY");
            return None;
        };
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (_server, display) = (Running(Some(server)), format!(":{}", number.trim()));
        let (game, manager) = (Running(None), Running(None));
        Some(Self { game, manager, _server, display, window: String::new(), folder })
    }

    /// Starts an example, and waits for its first picture.
    pub fn start(&mut self, name: &str, backend: &str, flags: &[&str]) {
        let mut command = example_at_home(name, self.folder.path(), backend);
        command.args(flags).env("DISPLAY", &self.display);
        self.game = Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().ok());
        self.focus("--name .");
        self.wait_until("the first picture", |picture| {
            picture.pixel(100, 100) != Some(Color::BLACK)
        });
    }

    /// Waits for a window that xdotool's `search` finds by these words, and gives it the keyboard.
    pub fn focus(&mut self, search: &str) {
        self.window = wait_for("the window", || {
            self.assert_running();
            if self.manager.0.is_some() {
                // openbox sleeps on a window that appears while it starts, until another event comes.
                self.tool("xprop", "-root -f WAKE_UP 8s -set WAKE_UP now");
            }
            self.xdotool(&format!("search --onlyvisible {search}"))
                .lines()
                .next()
                .map(str::to_owned)
        });
        self.xdotool(&format!("windowfocus --sync {}", self.window));
    }

    /// Runs xdotool with the words of `line`, and returns what it printed.
    pub fn xdotool(&self, line: &str) -> String {
        self.tool("xdotool", line)
    }

    /// Runs an X client with the words of `line`, and returns what it printed.
    pub fn tool(&self, program: &str, line: &str) -> String {
        let mut command = Command::new(program);
        let output = command.args(line.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
    }

    /// What is on the screen. The server keeps it in a file: a header, a palette, then BGRX pixels.
    pub fn picture(&self) -> Image {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &file[file.len() - (SCREEN.0 * SCREEN.1 * 4) as usize..];
        let rgba = pixels.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b, 255]);
        Image::from_rgba(SCREEN.0, SCREEN.1, rgba.collect()).unwrap()
    }

    /// Waits for a picture that `holds`, and returns it.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&Image) -> bool) -> Image {
        wait_for(what, || {
            self.assert_running();
            Some(self.picture()).filter(&mut holds)
        })
    }

    /// Presses F5, and opens in `game` what was saved as `name`.
    pub fn saved(&self, name: &str, game: EngineBuilder) -> Result<Engine> {
        let file = self.folder.path().join(name);
        let _ = std::fs::remove_file(&file);
        self.xdotool("key F5");
        wait_for("the saved game", || file.exists().then_some(()));
        let mut engine = game.headless()?;
        engine.load(file)?;
        Ok(engine)
    }

    fn has_ended(&mut self) -> bool {
        self.game.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    fn output(&mut self) -> Output {
        self.game.0.take().unwrap().wait_with_output().unwrap()
    }

    #[track_caller]
    fn assert_running(&mut self) {
        assert!(!self.has_ended(), "the game ended: {:?}", self.output());
    }

    /// Waits for the game to end, and checks that it reported no error.
    #[track_caller]
    pub fn finish(&mut self) -> Output {
        wait_for("the game to end", || self.has_ended().then_some(()));
        let output = self.output();
        let errors = String::from_utf8_lossy(&output.stderr);
        // The Vulkan loader has complaints of its own about a bare desktop.
        let ours = |line: &str| line.starts_with("error:") && !line.contains("XDG_RUNTIME_DIR");
        assert!(output.status.success() && !errors.lines().any(ours), "{errors}");
        output
    }
}

/// Whether two pictures differ anywhere in a rectangle: left, top, width and height.
pub fn differ(a: &Image, b: &Image, [left, top, width, height]: [u32; 4]) -> bool {
    (top..top + height).any(|y| (left..left + width).any(|x| a.pixel(x, y) != b.pixel(x, y)))
}
