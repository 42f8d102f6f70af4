//! Running the network beside the game, and the game's frames during a match.

use playhouse_components::{Context, Result, World};
use playhouse_kernel::{Checkpoint, Cues, Failures, Kernel, PlayerId, Plugin, PluginId, Setup};

use super::RATE;
use super::easing::EasingPainter;
use super::handshake::Fingerprint;
use super::link::Post;
use super::options::Netplay;
use super::play::{self, Match};
use super::room::Room;
use super::status::{Installed, Net, NetEnding, NetEvent, NetPhase, Request};
use super::transport::Udp;
use super::wire::Farewell;
use crate::GameExt;
use crate::draw::{DrawPlugin, DrawSetupExt};

/// Time beyond this many ticks in one poll is lost.
const MOST_TICKS: f64 = 4.0;

impl Plugin for Netplay {
    fn requires(&self) -> Vec<PluginId> {
        vec![
            PluginId::of::<DrawPlugin>(),
            #[cfg(feature = "ui")]
            PluginId::of::<crate::ui::UiPlugin>(),
        ]
    }

    fn install(mut self, setup: &mut Setup<'_>) -> Result {
        self.check()?;
        let requests = self.request.take().into_iter().collect();
        setup.world_mut().insert_resource(Net {
            input_delay: self.input_delay,
            requests,
            ..Net::default()
        });
        setup.world_mut().insert_resource(Installed);
        let transport = std::mem::replace(&mut self.transport, Box::new(Udp::default()));
        let post = Post::new(transport, self.lag, self.loss);
        let mut driver = Driver {
            options: self,
            post,
            start: None,
            room: None,
            game: None,
            due: 0.0,
            loads: 0,
            frees_cursor: false,
        };
        setup.drive_frames(move |kernel, seconds, failures| driver.poll(kernel, seconds, failures));
        #[cfg(feature = "ui")]
        super::menus::install(setup)?;
        setup.add_painter(EasingPainter::default())
    }
}

struct Driver {
    options: Netplay,
    post: Post,
    /// The game before its first frame, which is the same at every machine.
    start: Option<Result<Checkpoint, String>>,
    room: Option<Room>,
    game: Option<Match>,
    /// Ticks that the clock has run up.
    due: f64,
    /// The count of loaded games as the match began.
    loads: u64,
    /// Whether this machine's player has asked for the cursor back.
    frees_cursor: bool,
}

impl Driver {
    /// Says whether a match has run the frames.
    fn poll(&mut self, kernel: &mut Kernel, seconds: f64, failures: &mut Failures) -> bool {
        self.start.get_or_insert_with(|| kernel.checkpoint().map_err(|error| error.to_string()));
        // A screen at about the match's rate gets one frame for each picture, whatever its jitter.
        let ticks = seconds * f64::from(RATE);
        self.due = (self.due + if (ticks - 1.0).abs() < 0.1 { 1.0 } else { ticks }).min(MOST_TICKS);
        let mut has_played = self.game.is_some();
        while self.due >= 1.0 {
            self.due -= 1.0;
            has_played |= self.tick(kernel, failures);
        }
        has_played
    }

    fn tick(&mut self, kernel: &mut Kernel, failures: &mut Failures) -> bool {
        // The shared frames must not find it, since it differs between machines.
        let mut net = kernel.world_mut().remove_resource::<Net>().unwrap_or_default();
        for request in std::mem::take(&mut net.requests) {
            if let Err(error) = self.serve(request, kernel, &mut net) {
                self.end(NetEnding::Failed(error.to_string()), &mut net);
            }
        }
        self.listen(kernel, &mut net);
        let taps = std::mem::take(&mut net.taps);
        let plays =
            self.room.as_ref().is_some_and(|room| room.roster.has_started && !room.is_closing());
        if plays {
            taps.iter().for_each(|action| kernel.world_mut().input_mut().tap_action(action));
            self.play(kernel, net, failures);
        } else {
            self.speak(&mut net);
            failures.note(announce(kernel.world_mut(), net));
        }
        plays
    }

    fn serve(&mut self, request: Request, kernel: &mut Kernel, net: &mut Net) -> Result {
        let (address, watches) = match request {
            Request::Start => {
                self.room.iter_mut().for_each(Room::hurry);
                return Ok(());
            }
            Request::Leave => {
                if self.room.is_some() {
                    self.end(NetEnding::Left, net);
                }
                return Ok(());
            }
            Request::Host(address) => (address, None),
            Request::Join { address, watches } => (address, Some(watches)),
        };
        self.hang_up();
        *net = Net { input_delay: net.input_delay, ..Net::default() };
        let fingerprint = self.rehearse(kernel).context("cannot play this game online")?;
        let Self { post, options, .. } = self;
        self.room = Some(match watches {
            Some(watches) => Room::join(post, &address, watches, fingerprint, options)?,
            None => Room::host(post, &address, fingerprint, options)?,
        });
        Ok(())
    }

    fn open(&self, kernel: &mut Kernel) -> Result {
        let start = self.start.as_ref().ok_or("the game has not started")?;
        play::open(kernel, start.as_ref().map_err(String::as_str)?, &self.options)
    }

    /// Opens the match unseen and unheard, to learn its files and its first state.
    fn rehearse(&self, kernel: &mut Kernel) -> Result<Fingerprint> {
        let present = kernel.checkpoint()?;
        let cues = kernel.world_mut().remove_resource::<Cues>();
        let found =
            self.open(kernel).and_then(|()| Fingerprint::of(kernel, self.options.build.as_deref()));
        let returned = kernel.rewind(&present);
        kernel.world_mut().insert_resource(cues.unwrap_or_default());
        returned.and(found)
    }

    fn listen(&mut self, kernel: &Kernel, net: &mut Net) {
        let Some(room) = &mut self.room else { return };
        let ending = room.listen(&mut self.post);
        let (roster, player) = (room.roster, PlayerId);
        if !room.is_closing() {
            net.news.extend((net.players..roster.players).map(player).map(NetEvent::Joined));
            net.news.extend((roster.players..net.players).map(player).map(NetEvent::Left));
            net.news.extend(
                (net.spectators != roster.spectators)
                    .then_some(NetEvent::Spectators(roster.spectators)),
            );
            (net.players, net.spectators, net.player) =
                (roster.players, roster.spectators, roster.seat.map(player));
        }
        net.ping = room.rivals().map(|link| link.ping).fold(0.0, f32::max) / RATE as f32;
        net.dropped_packets = room.dropped;
        net.address.clone_from(&room.address);
        let has_loaded = self.game.is_some() && kernel.games_loaded() != self.loads;
        if let Some(ending) = ending.or(has_loaded.then_some(NetEnding::Left)) {
            self.end(ending, net);
        }
    }

    fn speak(&mut self, net: &mut Net) {
        if let Some(room) = &mut self.room {
            room.speak(&mut self.post);
            if room.is_closed() {
                self.hang_up();
            }
        }
        net.phase = match &self.room {
            None => NetPhase::Offline,
            Some(room) if room.is_closing() => NetPhase::Closing,
            Some(room) if room.is_knocking() => NetPhase::Connecting,
            Some(room) if room.roster.has_started => NetPhase::Playing,
            Some(_) => NetPhase::Lobby,
        };
    }

    /// One tick of a match: this machine's input, the shared frames, and then what it alone shows.
    fn play(&mut self, kernel: &mut Kernel, mut net: Net, failures: &mut Failures) {
        kernel.set_frozen(false);
        let world = kernel.world_mut();
        net.player.into_iter().for_each(|player| world.input_mut().assign_all(player));
        kernel.hear_own_input();
        let input = kernel.world().input();
        let pressed = |action: &str| input.bindings().contains(action) && input.pressed(action);
        let stays_free = self.frees_cursor && self.game.is_some() && !pressed("capture_cursor");
        self.frees_cursor = stays_free || pressed("free_cursor");
        if let (Some(game), Some(room)) = (&self.game, &mut self.room) {
            // The shared field lies in the middle of one that has grown to fill the window.
            let world = kernel.world_mut();
            let shift = (world.view().size - world.view().size()) / 2.0;
            game.take_input(room, net.input_delay, || world.input_mut().take_player_frame(shift));
        } else {
            kernel.world_mut().input_mut().take_player_frame(Default::default());
        }
        let (own, quits) = (kernel.take_own_input(), kernel.take_quit());
        #[cfg(feature = "ui")]
        let menus = self.game.is_some().then(|| crate::ui::OwnInterface::take(kernel.world_mut()));

        let ending = self.run_frames(kernel, &mut net, failures);
        if let Some(ending) =
            ending.unwrap_or_else(|error| Some(NetEnding::Failed(error.to_string())))
        {
            self.end(ending, &mut net);
        }
        self.speak(&mut net);

        let (player, paused) = (net.player, kernel.world().is_game_paused());
        failures.note(kernel.show_own(own, |kernel| {
            let (world, mut failures) = (kernel.world_mut(), Failures::default());
            if self.frees_cursor {
                world.input_mut().release_cursor();
            }
            if quits {
                world.quit();
            }
            #[cfg(feature = "ui")]
            menus.into_iter().for_each(|menus| menus.put(world));
            failures.note(announce(world, net));
            failures
                .note(self.options.on_screen.iter().try_for_each(|change| change(world, player)));
            #[cfg(feature = "ui")]
            failures.note(crate::ui::OwnInterface::list(kernel));
            if self.game.is_some() {
                // A menu has paused this copy, which would silence it.
                kernel.world_mut().set_game_paused(paused);
            }
            failures.finish()
        }));
    }

    fn run_frames(
        &mut self,
        kernel: &mut Kernel,
        net: &mut Net,
        failures: &mut Failures,
    ) -> Result<Option<NetEnding>> {
        if let (Some(game), Some(room)) = (&mut self.game, &mut self.room) {
            return game.tick(kernel, room, net, &self.options, failures);
        }
        kernel.forget_future();
        self.loads = kernel.games_loaded();
        self.open(kernel)?;
        if let Some(room) = &self.room {
            self.game = Some(Match::new(kernel, room, &self.options)?);
        }
        net.news.push(NetEvent::Started);
        Ok(None)
    }

    /// The game goes on from what was last shown, at this machine alone.
    fn end(&mut self, ending: NetEnding, net: &mut Net) {
        if self.room.as_ref().is_some_and(Room::is_closing) {
            return;
        }
        let farewell = match ending {
            NetEnding::Finished => Farewell::Finished,
            NetEnding::Desync { .. } => Farewell::Desync,
            _ => Farewell::Left,
        };
        self.room.iter_mut().for_each(|room| room.say(farewell));
        self.game = None;
        net.corrections.clear();
        (net.waiting_for, net.ending) = (None, Some(ending.clone()));
        net.news.push(NetEvent::Ended(ending));
    }

    /// Closes at once. A farewell that is lost leaves the others to time out.
    fn hang_up(&mut self) {
        if let Some(mut room) = self.room.take() {
            room.say(Farewell::Left);
            (0..3).for_each(|_| room.speak(&mut self.post));
            self.post.close();
        }
        self.game = None;
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.hang_up();
    }
}

/// Gives the world its [`Net`] back, and emits the news.
fn announce(world: &mut World, mut net: Net) -> Result {
    let (news, mut failures) = (std::mem::take(&mut net.news), Failures::default());
    world.insert_resource(net);
    news.into_iter().for_each(|event| failures.note(world.emit(event)));
    failures.finish()
}
