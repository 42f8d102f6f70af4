//! Packets that are damaged, oversized, repeated, out of order or from a stranger.

use std::io;

use crate::club::*;

/// Hands over every packet that comes, late or early, among spoilt copies of those before it.
struct Noisy<T> {
    inner: T,
    rng: Rng,
    /// Whether a spoilt packet gets a good checksum, as if the peer's own code had gone wrong.
    reseals: bool,
    past: Vec<(String, Vec<u8>)>,
    ready: Vec<(String, Vec<u8>)>,
}

impl<T> Noisy<T> {
    fn spoilt(&mut self) -> (String, Vec<u8>) {
        let rng = &mut self.rng;
        let (mut from, mut packet) =
            self.past[rng.range(self.past.len().saturating_sub(200)..self.past.len())].clone();
        let at = rng.range(0..packet.len());
        match rng.range(0..6) {
            0 => packet.truncate(at),
            1 => packet.resize(rng.range(1201..3000_usize), 0x80),
            2 => packet[at] ^= rng.range(1..256_u32) as u8,
            3 => packet[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
            4 if packet.len() > 60 => from = format!("stranger {at}"),
            _ => {}
        }
        if let Some((body, checksum)) = packet.split_last_chunk_mut().filter(|_| self.reseals) {
            let mix =
                |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
            *checksum = body.iter().fold(0xcbf2_9ce4_8422_2325, mix).to_le_bytes();
        }
        (from, packet)
    }
}

impl<T: Transport> Transport for Noisy<T> {
    fn listen(&mut self, address: &str) -> io::Result<String> {
        self.inner.listen(address)
    }

    fn connect(&mut self, address: &str) -> io::Result<String> {
        self.inner.connect(address)
    }

    fn send(&mut self, to: &str, packet: &[u8]) {
        assert!(packet.len() <= 1200);
        self.inner.send(to, packet);
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        while let Some(packet) = self.inner.receive() {
            self.past.push(packet.clone());
            let copies: Vec<_> = (0..4).map(|_| self.spoilt()).chain([packet]).collect();
            self.ready.extend(copies);
        }
        let at = self.rng.range(0..self.ready.len() + 1);
        (at < self.ready.len() && self.rng.range(0..20) > 0).then(|| self.ready.swap_remove(at))
    }
}

fn noisy_club(seed: u64, reseals: bool) -> Result<Club> {
    let mut club = Club::default();
    for netplay in [host().players(3), guest(), guest(), Netplay::new().watch("club")] {
        let rng = Rng::new(seed + club.machines.len() as u64);
        let noisy = Noisy {
            inner: club.network.transport(),
            rng,
            reseals,
            past: Vec::new(),
            ready: Vec::new(),
        };
        club.machines.push(
            game().online(netplay.build("test").last_frame(150).transport(noisy)).headless()?,
        );
    }
    Ok(club)
}

#[test]
fn bad_packets_are_dropped_and_change_nothing() -> Result {
    let mut club = noisy_club(1, false)?;
    club.romp(200, &mut Rng::new(1))?;
    club.finish()?;
    club.assert_agreed(150);
    assert!(club.net(0).dropped_packets() > 1000 && club.net(0).players() == 3);
    Ok(())
}

#[test]
fn nonsense_with_a_good_checksum_may_end_a_match_but_never_fails_a_frame() -> Result {
    let mut started = 0;
    for seed in 0..6 {
        let mut club = noisy_club(seed * 4, true)?;
        club.romp(120, &mut Rng::new(seed))?;
        started += u32::from(heard(&club.machines[0]).contains(&NetEvent::Started));
        assert!(
            (0..4).all(|machine| !matches!(club.net(machine).ending(), Some(NetEnding::Failed(_))))
        );
    }
    assert!(started > 0);
    Ok(())
}
