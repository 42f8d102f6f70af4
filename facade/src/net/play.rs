//! A match at one machine, a tick at a time.

use playhouse_components::Result;
use playhouse_kernel::{Checkpoint, Failures, InputEvent, Kernel, PlayerFrame, PlayerId};

use super::easing::{self, Easing};
use super::inputs::Inputs;
use super::options::Netplay;
use super::prediction::{Prediction, Step};
use super::room::Room;
use super::status::{Net, NetEnding, NetEvent};
use super::timeline::Timeline;
use super::wire::Farewell;
use super::{MOST_PLAYERS, RATE, desync};
use crate::GameExt;

/// The ticks that a match stands still for before that is news.
const PATIENCE: u32 = RATE / 4;
/// A machine that is ahead of another sits out one tick in this many.
const YIELD_EVERY: u32 = 10;

/// Takes the game to where a match begins: `start` with no player's settings, in a fresh level.
pub(super) fn open(kernel: &mut Kernel, start: &Checkpoint, options: &Netplay) -> Result {
    kernel.begin_sharing(start)?;
    let world = kernel.world_mut();
    let first = world.level().to_owned();
    world.open_level(&first)?;
    #[cfg(feature = "ui")]
    crate::ui::begin_match(world)?;
    options.level.iter().try_for_each(|level| world.open_level(level))?;
    // The level opens in one frame, and what it preloads lands in the next.
    (0..2)
        .try_for_each(|_| kernel.simulate(&kernel.shared_frame(1.0 / f64::from(RATE), Vec::new())))
}

pub(super) struct Match {
    pub timeline: Timeline,
    /// A spectator guesses nothing.
    prediction: Option<Prediction>,
    easing: Easing,
    ticks: u32,
    stalled: u32,
    has_left: [bool; MOST_PLAYERS],
}

impl Match {
    pub fn new(kernel: &Kernel, room: &Room, options: &Netplay) -> Result<Self> {
        let prediction =
            room.roster.seat.map(|own| Prediction::new(room.roster.players.into(), own.into()));
        Ok(Self {
            timeline: Timeline::new(kernel, options.last_frame)?,
            prediction: prediction.transpose()?,
            easing: Easing::default(),
            ticks: 0,
            stalled: 0,
            has_left: Default::default(),
        })
    }

    /// Adds this machine's input to what is known, unless the delay has just been shortened.
    pub fn take_input(&self, room: &mut Room, delay: u8, take: impl FnOnce() -> PlayerFrame) {
        let end = self.timeline.frame() + u32::from(delay) + 1;
        if let Some(own) = room.roster.seat.map(|seat| &mut room.inputs[usize::from(seat)])
            && own.end() < end
        {
            own.push(take());
            while own.end() < end {
                own.push(own.expected(own.end()));
            }
        }
        room.stand_in(end);
    }

    /// Runs the frames that are due, leaves the world at the latest, and says if the match is over.
    pub fn tick(
        &mut self,
        kernel: &mut Kernel,
        room: &mut Room,
        net: &mut Net,
        options: &Netplay,
        failures: &mut Failures,
    ) -> Result<Option<NetEnding>> {
        let (shown, players) = (self.timeline.frame(), usize::from(room.roster.players));
        self.timeline.go_back(shown);
        self.ticks += 1;
        let inputs = &room.inputs[..players];
        let known = inputs.iter().map(Inputs::end).min().unwrap_or(0);
        let steps = match &mut self.prediction {
            Some(_)
                if self.ticks.is_multiple_of(YIELD_EVERY)
                    && room.rivals().any(|it| it.lead > 1.0) =>
            {
                Vec::new()
            }
            Some(prediction) => prediction.advance(inputs)?,
            // A few frames in hand hide the gaps between packets.
            None => vec![Step::Forward; (known - shown).div_ceil(8).min(8) as usize],
        };
        for step in steps {
            let frame = self.timeline.frame();
            if let Step::Back(frame) = step {
                self.timeline.go_back(frame);
                continue;
            }
            let events = inputs.iter().enumerate().map(|(player, inputs)| {
                let input = match &self.prediction {
                    Some(prediction) => prediction.input(player, inputs, frame),
                    None => inputs.get(frame).cloned().unwrap_or_default(),
                };
                InputEvent::Player(PlayerId(player as u8), Box::new(input))
            });
            self.timeline.run(kernel, events.collect())?;
            net.repeated_frames += u64::from(frame < shown);
            if frame + 1 == shown {
                self.easing.follow(kernel.world(), &mut net.corrections, true);
            }
        }
        self.tell(inputs, shown, net);
        self.timeline.confirm(
            self.prediction.as_ref().map_or(known, Prediction::certain),
            kernel,
            failures,
        );
        (room.frame, room.check) = (self.timeline.frame(), self.timeline.latest_check());
        net.checked = Some(room.check);

        let ending = self.find_desync(room).map(|frame| {
            let who =
                room.roster.seat.map_or("spectator".to_owned(), |seat| format!("player{seat}"));
            let report = desync::report(kernel, &self.timeline, frame, &options.reports, &who);
            let report =
                report.map_err(|error| kernel.report(&error.context("cannot report a desync")));
            self.timeline.go_back(room.frame);
            NetEnding::Desync { frame, report: report.ok() }
        });
        self.timeline.put_in_place(kernel)?;
        self.easing.follow(kernel.world(), &mut net.corrections, false);
        easing::fade(&mut net.corrections);
        Ok(ending.or(self.timeline.is_finished().then_some(NetEnding::Finished)))
    }

    /// Makes news of who has left, and of whom the match is waiting for.
    fn tell(&mut self, inputs: &[Inputs], shown: u32, net: &mut Net) {
        for (player, (inputs, has_left)) in (0..).zip(inputs.iter().zip(&mut self.has_left)) {
            if inputs.has_left() && !std::mem::replace(has_left, true) {
                net.news.push(NetEvent::Left(PlayerId(player)));
            }
        }
        self.stalled = if self.timeline.frame() == shown { self.stalled + 1 } else { 0 };
        if self.stalled == PATIENCE {
            net.waiting_for =
                (0..).zip(inputs).min_by_key(|it| it.1.end()).map(|it| PlayerId(it.0));
            net.news.extend(net.waiting_for.map(NetEvent::Waiting));
        } else if self.stalled == 0 && net.waiting_for.take().is_some() {
            net.news.push(NetEvent::Resumed);
        }
    }

    /// The frame whose hash differs at another player's machine, or that one of them says does.
    fn find_desync(&self, room: &mut Room) -> Option<u32> {
        let latest = room.check.0;
        let mut players = room.links.iter_mut().filter(|link| link.seat.is_some());
        let (frame, _) = players.find_map(|link| {
            if link.farewell == Some(Farewell::Desync) {
                return link.check.or(Some((latest, 0)));
            }
            let theirs = link.check.take_if(|theirs| theirs.0 <= latest)?;
            let own = self.timeline.checks.iter().find(|own| own.frame == theirs.0)?;
            (own.hash != theirs.1).then_some(theirs)
        })?;
        room.check.0 = frame;
        Some(frame)
    }
}
