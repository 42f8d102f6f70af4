//! What carries packets.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::wire::LARGEST_PACKET;

/// Carries packets of up to 1,200 bytes between a host and its guests. It may lose, repeat and
/// reorder them, and must never block.
pub trait Transport: 'static {
    /// Opens a host at `address`, and gives the address that guests reach it by.
    ///
    /// # Errors
    /// If that cannot be opened.
    fn listen(&mut self, address: &str) -> io::Result<String>;

    /// Opens the way to a host, and gives the name by which `send` and `receive` know it.
    ///
    /// # Errors
    /// If the address makes no sense.
    fn connect(&mut self, address: &str) -> io::Result<String>;

    /// Sends a packet, or loses it.
    fn send(&mut self, to: &str, packet: &[u8]);

    /// The next packet that has arrived, and the name of its sender.
    fn receive(&mut self) -> Option<(String, Vec<u8>)>;

    /// Undoes `listen` or `connect`. Either may follow.
    fn close(&mut self) {}
}

#[derive(Default)]
pub(super) struct Udp(Option<UdpSocket>);

impl Udp {
    fn open(&mut self, address: impl ToSocketAddrs) -> io::Result<SocketAddr> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        self.0.insert(socket).local_addr()
    }
}

impl Transport for Udp {
    fn listen(&mut self, address: &str) -> io::Result<String> {
        Ok(self.open(address)?.to_string())
    }

    fn connect(&mut self, address: &str) -> io::Result<String> {
        // A host that listens on 0.0.0.0 is not reached by the IPv6 address of its name.
        let host = address
            .to_socket_addrs()?
            .min_by_key(SocketAddr::is_ipv6)
            .ok_or(ErrorKind::NotFound)?;
        let own: IpAddr = match host.ip() {
            ip if ip.is_unspecified() => {
                let problem = "that address only listens; use the host's own, or 127.0.0.1";
                return Err(io::Error::new(ErrorKind::InvalidInput, problem));
            }
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        self.open((own, 0))?;
        Ok(host.to_string())
    }

    fn send(&mut self, to: &str, packet: &[u8]) {
        if let (Some(socket), Ok(to)) = (&self.0, to.parse::<SocketAddr>()) {
            _ = socket.send_to(packet, to);
        }
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        // The byte to spare shows a packet that is too large.
        let mut buffer = [0; LARGEST_PACKET + 1];
        match self.0.as_ref()?.recv_from(&mut buffer) {
            Ok((length, from)) => Some((from.to_string(), buffer[..length].to_vec())),
            Err(error) if error.kind() == ErrorKind::WouldBlock => None,
            // Windows reports an oversized packet, and a peer that has gone, before the packets behind.
            Err(_) => Some(Default::default()),
        }
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

/// A network within one process, for tests. An address is any name.
#[derive(Clone, Debug, Default)]
pub struct MemoryNetwork(Arc<Mutex<Boxes>>);

#[derive(Debug, Default)]
struct Boxes {
    waiting: BTreeMap<String, VecDeque<(String, Vec<u8>)>>,
    guests: u64,
}

impl MemoryNetwork {
    /// A network with nobody on it.
    pub fn new() -> Self {
        Self::default()
    }

    /// One machine's way onto it.
    pub fn transport(&self) -> impl Transport + use<> {
        Memory { network: self.clone(), name: None }
    }

    fn boxes(&self) -> MutexGuard<'_, Boxes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Memory {
    network: MemoryNetwork,
    name: Option<String>,
}

impl Transport for Memory {
    fn listen(&mut self, address: &str) -> io::Result<String> {
        let mut boxes = self.network.boxes();
        if boxes.waiting.contains_key(address) {
            return Err(ErrorKind::AddrInUse.into());
        }
        boxes.waiting.insert(address.to_owned(), VecDeque::new());
        Ok(self.name.insert(address.to_owned()).clone())
    }

    fn connect(&mut self, address: &str) -> io::Result<String> {
        let mut boxes = self.network.boxes();
        boxes.guests += 1;
        let name = format!("guest {}", boxes.guests);
        drop(boxes);
        self.listen(&name).map(|_| address.to_owned())
    }

    fn send(&mut self, to: &str, packet: &[u8]) {
        const MOST_WAITING: usize = 1024;
        if let (Some(name), Some(waiting)) = (&self.name, self.network.boxes().waiting.get_mut(to))
            && waiting.len() < MOST_WAITING
        {
            waiting.push_back((name.clone(), packet.to_vec()));
        }
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        self.network.boxes().waiting.get_mut(self.name.as_ref()?)?.pop_front()
    }

    fn close(&mut self) {
        if let Some(name) = self.name.take() {
            self.network.boxes().waiting.remove(&name);
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.close();
    }
}
