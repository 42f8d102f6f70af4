//! Gamepads on Linux, through the kernel's event devices.
//!
//! Opening a device, closing one and starting its motors can each take many milliseconds, so a
//! thread does those. The frame only reads, which never waits.

mod decoder;
mod description;
mod layouts;
#[cfg(test)]
mod tests;
mod watcher;

use std::io::ErrorKind;
use std::sync::mpsc::{Receiver, Sender, channel};

use playhouse_components::Result;
use playhouse_kernel::PadEvent;

use super::backend::{Backend, DeviceKey, Report};
use super::mapping::Mapping;
use crate::input::rumble::Rumble;
use watcher::{News, OpenPad, Order, Watcher, snapshot};

/// The most reads of one pad in a frame, so that a device which never pauses cannot hold it up.
const MOST_READS: usize = 256;

pub struct Evdev {
    pads: Vec<OpenPad>,
    news: Receiver<News>,
    /// The thread ends when this is dropped.
    orders: Sender<Order>,
}

impl Evdev {
    pub fn start(mappings: Vec<Mapping>) -> Result<Self> {
        let ((tell, news), (orders, ordered)) = (channel(), channel());
        let watcher = Watcher::new("/dev/input".into(), mappings, tell);
        std::thread::Builder::new().name("gamepads".into()).spawn(move || watcher.run(&ordered))?;
        Ok(Self { pads: Vec::new(), news, orders })
    }
}

impl Backend for Evdev {
    fn read(&mut self) -> Vec<Report> {
        let mut reports = Vec::new();
        for news in self.news.try_iter() {
            match news {
                News::Problem(problem) => reports.push(Report::Problem(problem)),
                News::Opened(pad) => {
                    let (key, identity, kind) = (pad.key, pad.identity.clone(), pad.kind);
                    reports.push(Report::Found { key, identity, kind });
                    self.pads.push(*pad);
                }
            }
        }
        let unplugged = self.pads.extract_if(.., |pad| {
            let mut events = Vec::new();
            let failed = read(pad, &mut events).is_err();
            events.extend(failed.then_some(PadEvent::Disconnected));
            reports.extend(events.into_iter().map(|event| Report::Event(pad.key, event)));
            failed
        });
        unplugged.for_each(|pad| drop(self.orders.send(Order::Close(Box::new(pad)))));
        reports
    }

    fn rumble(&mut self, key: DeviceKey, rumble: Rumble) {
        _ = self.orders.send(Order::Rumble(key, rumble));
    }
}

/// Decodes all that the device has to say. It fails once the pad is unplugged.
fn read(
    OpenPad { device, decoder, .. }: &mut OpenPad,
    out: &mut Vec<PadEvent>,
) -> std::io::Result<()> {
    for _ in 0..MOST_READS {
        match device.fetch_events() {
            Ok(events) => {
                events.for_each(|it| decoder.take(it.event_type().0, it.code(), it.value(), out))
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                break;
            }
            Err(error) => return Err(error),
        }
    }
    if decoder.is_out_of_step() {
        decoder.restore(snapshot(device)?, out);
    }
    Ok(())
}
