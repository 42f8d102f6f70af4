//! The thread that finds gamepads, closes them and runs their motors.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirEntryExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use evdev::raw_stream::RawDevice;
use evdev::{Device, FFEffect, FFEffectData, FFEffectKind, FFReplay, FFTrigger};
use playhouse_kernel::{Clock, PadKind};
use playhouse_math::__sort::CompactSort;

use super::decoder::{Decoder, Snapshot};
use super::description::Description;
use super::layouts;
use crate::input::devices::backend::{DeviceKey, magnitude};
use crate::input::devices::mapping::Mapping;
use crate::input::rumble::Rumble;

const SCAN_INTERVAL: Duration = Duration::from_millis(500);
/// A new device is root's alone until the system has handed it over, so a refusal gets more tries.
const TRIES: u8 = 6;

pub struct OpenPad {
    pub key: DeviceKey,
    pub identity: String,
    pub kind: PadKind,
    pub device: RawDevice,
    pub decoder: Decoder,
}

pub enum News {
    Opened(Box<OpenPad>),
    Problem(String),
}

pub enum Order {
    Rumble(DeviceKey, Rumble),
    Close(Box<OpenPad>),
}

pub struct Watcher {
    folder: PathBuf,
    mappings: Vec<Mapping>,
    news: Sender<News>,
    /// The tries that each file has left. A new device may reuse a name, but has another inode.
    tries: BTreeMap<(PathBuf, u64), u8>,
    motors: BTreeMap<DeviceKey, (Option<FFEffect>, Device)>,
    opened: DeviceKey,
}

impl Watcher {
    pub fn new(folder: PathBuf, mappings: Vec<Mapping>, news: Sender<News>) -> Self {
        Self { folder, mappings, news, tries: BTreeMap::new(), motors: BTreeMap::new(), opened: 0 }
    }

    pub fn run(mut self, orders: &Receiver<Order>) {
        self.scan();
        if self.opened == 0 {
            log::info!("no gamepad is plugged in; one can be at any time");
        }
        let mut due = Clock::now() + SCAN_INTERVAL;
        loop {
            match orders.recv_timeout(due.saturating_duration_since(Clock::now())) {
                // A pad with no motors refuses, which is no fault.
                Ok(Order::Rumble(key, rumble)) => drop(self.rumble(key, rumble)),
                Ok(Order::Close(pad)) => drop(self.motors.remove(&pad.key)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if Clock::now() >= due {
                self.scan();
                due = Clock::now() + SCAN_INTERVAL;
            }
        }
    }

    pub fn scan(&mut self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let events =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("event"));
        let mut files: Vec<_> = events.map(|entry| (entry.path(), entry.ino())).collect();
        // In the order that they were plugged in: event9 before event10.
        files.compact_sort_by_key(|(path, _)| (path.as_os_str().len(), path.clone()));
        let old = std::mem::take(&mut self.tries);
        for file in files {
            let tries = old.get(&file).copied().unwrap_or(TRIES);
            let refused = tries > 0
                && self
                    .open(&file.0)
                    .is_err_and(|error| error.kind() == ErrorKind::PermissionDenied);
            if refused && tries == 1 && is_joystick(&file.0) {
                let problem = format!(
                    "the gamepad {} cannot be read; give this user access to it, as the group \
                     `input` has",
                    file.0.display()
                );
                _ = self.news.send(News::Problem(problem));
            }
            self.tries.insert(file, if refused { tries - 1 } else { 0 });
        }
    }

    fn open(&mut self, path: &Path) -> io::Result<()> {
        // Only rumble needs to write.
        let file =
            File::options().read(true).write(true).open(path).or_else(|_| File::open(path))?;
        let device = RawDevice::from_fd(file.try_clone()?.into())?;
        let description = describe(&device)?;
        if !description.is_joystick() {
            return Ok(());
        }
        let Some(layout) = layouts::choose(&description, &self.mappings) else {
            let (name, guid) = (&description.name, u128::from_be_bytes(description.guid()));
            let problem = format!(
                "the buttons of {name:?} are unknown, so it is not used; put a mapping for its GUID \
                 {guid:032x} in SDL_GAMECONTROLLERCONFIG"
            );
            _ = self.news.send(News::Problem(problem));
            return Ok(());
        };
        // The two share one open file, so this keeps the frame's reads from waiting too.
        let motors = Device::from_fd(file.into())?;
        motors.set_nonblocking(true)?;
        let serial = device.unique_name().filter(|serial| !serial.is_empty());
        let place = serial.or(device.physical_path()).unwrap_or_default();
        let (key, identity) = (self.opened, format!("{} {place}", description.name));
        self.opened += 1;
        self.motors.insert(key, (None, motors));
        let (kind, decoder) = (layout.kind, Decoder::new(layout.rules, description.axes));
        _ = self.news.send(News::Opened(Box::new(OpenPad {
            key,
            identity,
            kind,
            device,
            decoder,
        })));
        Ok(())
    }

    fn rumble(&mut self, key: DeviceKey, rumble: Rumble) -> io::Result<()> {
        let Some((effect, device)) = self.motors.get_mut(&key) else { return Ok(()) };
        // To the kernel a length of 0 means for ever.
        let length = (rumble.seconds * 1e3).ceil() as u16;
        if length == 0 {
            return effect.as_mut().map_or(Ok(()), FFEffect::stop);
        }
        let (strong_magnitude, weak_magnitude) = (magnitude(rumble.heavy), magnitude(rumble.light));
        let data = FFEffectData {
            direction: 0,
            trigger: FFTrigger::default(),
            replay: FFReplay { length, delay: 0 },
            kind: FFEffectKind::Rumble { strong_magnitude, weak_magnitude },
        };
        match effect {
            Some(effect) => effect.update(data).and_then(|()| effect.play(1)),
            None => effect.insert(device.upload_ff_effect(data)?).play(1),
        }
    }
}

/// Asks the system, for a device that cannot be opened. Keyboards and mice never can.
fn is_joystick(path: &Path) -> bool {
    let about = Path::new("/sys/class/input").join(path.file_name().unwrap_or_default());
    let mut entries = fs::read_dir(about.join("device")).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with("js"))
}

fn describe(device: &RawDevice) -> io::Result<Description> {
    let id = device.input_id();
    let mut description = Description {
        name: device.name().unwrap_or("a gamepad").to_owned(),
        id: [id.bus_type().0, id.vendor(), id.product(), id.version()],
        keys: device
            .supported_keys()
            .iter()
            .flat_map(|keys| keys.iter())
            .map(|key| key.0)
            .collect(),
        axes: BTreeMap::new(),
    };
    if description.is_joystick() {
        let ranges = device.get_absinfo()?.map(|(axis, it)| (axis.0, (it.minimum(), it.maximum())));
        description.axes.extend(ranges);
    }
    Ok(description)
}

pub fn snapshot(device: &RawDevice) -> io::Result<Snapshot> {
    Ok(Snapshot {
        keys: device.get_key_state()?.iter().map(|key| key.0).collect(),
        axes: device.get_absinfo()?.map(|(axis, info)| (axis.0, info.value())).collect(),
    })
}
