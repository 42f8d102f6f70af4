//! Which device is in which socket.
//!
//! The answer depends only on the objects that are there: named sockets are claimed first, and
//! then each automatic device, in the order of adding, takes the nearest one left. A change marks
//! the devices around it, and [`Interactables::replug`] follows the ripple from those.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Vec3;

use super::lookup::explicit;
use super::{Grid, Interactables, Key, set_member};
use crate::{DeviceSpec, SocketSpec};

/// How far a cord or a gas hose reaches, in metres.
pub(super) const LINK_RANGE: f32 = 2.0;

#[derive(Clone, Default)]
pub(super) struct Plugs {
    sockets: Grid,
    /// The cords of automatic devices.
    cords: Grid,
    /// Each `object:socket` that a device names, with that device.
    claims: BTreeSet<(String, Key)>,
    socket_of: BTreeMap<Key, Key>,
    device_in: BTreeMap<Key, Key>,
    unsettled: BTreeSet<Key>,
}

impl Plugs {
    fn claimants<'a>(&'a self, socket: &'a str) -> impl Iterator<Item = Key> + 'a {
        let from = self.claims.range((socket.to_owned(), Key::default())..);
        from.take_while(move |(claimed, _)| claimed == socket).map(|&(_, device)| device)
    }

    fn unsettle_around(&mut self, point: Vec3) {
        self.unsettled.extend(self.cords.near(point, LINK_RANGE));
    }

    fn unplug(&mut self, device: Key) -> Option<Key> {
        let socket = self.socket_of.remove(&device)?;
        self.device_in.remove(&socket);
        Some(socket)
    }
}

fn is_automatic(device: &DeviceSpec) -> bool {
    device.electric && device.circuit.is_none() && explicit(&device.socket).is_none()
}

impl Interactables {
    fn socket_position(&self, socket: Key) -> Vec3 {
        self.objects[socket].placement.to_world(self.spec::<SocketSpec>(socket).pos)
    }

    fn cord_position(&self, device: Key) -> Vec3 {
        let plug = self.spec::<DeviceSpec>(device).plug.unwrap_or_default();
        self.objects[device].placement.to_world(plug)
    }

    pub(crate) fn socket_of(&self, device: Key) -> Option<Key> {
        match explicit(&self.spec::<DeviceSpec>(device).socket) {
            Some(link) => self.follow::<SocketSpec>(device, link),
            None => self.index.plugs.socket_of.get(&device).copied(),
        }
    }

    pub(super) fn index_plugs(&mut self, key: Key, attached: bool) {
        let blueprint = self.objects[key].blueprint.clone();
        for socket in (0..blueprint.derived.sockets.len()).map(|index| key.at(index)) {
            let (position, path) = (self.socket_position(socket), self.path::<SocketSpec>(socket));
            let plugs = &mut self.index.plugs;
            plugs.sockets.set(position, socket, attached);
            plugs.unsettle_around(position);
            let claimants: Vec<_> = plugs.claimants(&path).collect();
            plugs.unsettled.extend(claimants);
            if let Some(&device) = plugs.device_in.get(&socket) {
                plugs.unplug(device);
            }
        }
        for (index, spec) in blueprint.derived.devices.iter().enumerate() {
            let device = key.at(index);
            let (cord, socket) = (self.cord_position(device), self.socket_of(device));
            let around = socket.map(|socket| self.socket_position(socket));
            let plugs = &mut self.index.plugs;
            if is_automatic(spec) {
                plugs.cords.set(cord, device, attached);
                plugs.unplug(device);
            } else if let Some(link) = explicit(&spec.socket) {
                let id = &self.objects[key].id;
                let path =
                    if link.contains(':') { link.to_owned() } else { format!("{id}:{link}") };
                set_member(&mut plugs.claims, (path, device), attached);
            }
            around.into_iter().for_each(|position| plugs.unsettle_around(position));
        }
        // Last, since the steps above may have marked this object's own devices.
        for index in 0..blueprint.derived.devices.len() {
            set_member(&mut self.index.plugs.unsettled, key.at(index), attached);
        }
    }

    /// Finds each unsettled device its socket, and then tells it whether it has power.
    pub(crate) fn replug(&mut self) {
        let settled = self.plug_in();
        self.refresh_devices(settled);
    }

    pub(crate) fn plug_in(&mut self) -> BTreeSet<Key> {
        let mut settled = BTreeSet::new();
        while let Some(device) = self.index.plugs.unsettled.pop_first() {
            settled.insert(device);
            if !is_automatic(self.spec(device)) {
                continue;
            }
            let plugs = &self.index.plugs;
            let is_free = |socket: &Key| {
                plugs.device_in.get(socket).is_none_or(|&holder| holder >= device)
                    && plugs.claimants(&self.path::<SocketSpec>(*socket)).next().is_none()
            };
            let near = plugs.sockets.near(self.cord_position(device), LINK_RANGE);
            let (best, held) =
                (near.into_iter().find(is_free), plugs.socket_of.get(&device).copied());
            if best == held {
                continue;
            }
            let freed = held.map(|socket| self.socket_position(socket));
            self.changed.insert(self.objects[device].handle);
            let plugs = &mut self.index.plugs;
            plugs.unplug(device);
            if let Some(position) = freed {
                let later =
                    plugs.cords.near(position, LINK_RANGE).into_iter().filter(|&k| k > device);
                plugs.unsettled.extend(later);
            }
            if let Some(socket) = best {
                plugs.socket_of.insert(device, socket);
                if let Some(displaced) = plugs.device_in.insert(socket, device) {
                    plugs.socket_of.remove(&displaced);
                    plugs.unsettled.insert(displaced);
                }
            }
        }
        settled
    }
}
