//! The call of the builder that reaches [`crate::net`].

use super::builder::EngineBuilder;
use crate::net::Netplay;

/// Playing online.
impl EngineBuilder {
    /// Lets a game that is written for several local players be played over a network.
    pub fn online(self, netplay: Netplay) -> Self {
        self.plugin(netplay)
    }
}
