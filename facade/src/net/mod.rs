//! Playing together over a network, with rollback: `use playhouse::{net::*, prelude::*};`.
//!
//! ```
//! use playhouse::{net::*, prelude::*};
//!
//! let network = MemoryNetwork::new();
//! let game = |netplay: Netplay| {
//!     let netplay = netplay.build("1.0").transport(network.transport());
//!     Engine::builder().online(netplay).level("ring", |_| Ok(())).headless()
//! };
//! let (mut host, mut guest) = (game(Netplay::new().host("club"))?, game(Netplay::new().join("club"))?);
//! for _ in 0..20 {
//!     host.advance(1)?;
//!     guest.advance(1)?;
//! }
//! assert_eq!(guest.world().net().phase(), NetPhase::Playing);
//! # Ok::<(), Error>(())
//! ```

mod desync;
mod easing;
mod handshake;
mod inputs;
mod link;
#[cfg(feature = "ui")]
mod menus;
mod options;
mod play;
mod plugin;
mod prediction;
mod room;
mod status;
mod timeline;
mod transport;
mod wire;

pub use options::Netplay;
pub use status::{Net, NetEnding, NetEvent, NetExt, NetPhase, NetRefusal};
pub use transport::{MemoryNetwork, Transport};

/// A match has this many frames in a second, and its timeouts are counted in them.
const RATE: u32 = 60;
const MOST_PLAYERS: usize = 4;
const LONGEST_DELAY: u8 = 30;
