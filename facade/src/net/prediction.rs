//! When to guess, to wait and to roll back, which ggrs decides.
//!
//! ggrs trusts its packets: a run length in one is allocated unchecked, and a gap in their frames
//! fails an assertion. So it has no socket. It is handed messages that are made here from input that
//! has been checked, and for each frame it gets only a count of how often the player has changed
//! anything. A guess is wrong exactly when that count has moved.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use ggrs::{
    GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState,
};
use playhouse_components::Result;
use playhouse_kernel::PlayerFrame;
use serde_json::{Value, json};

use super::inputs::Inputs;

/// The match waits rather than get this many frames past the last one that it is sure of.
const WINDOW: usize = 10;
/// The room finds out who has gone, so ggrs must not.
const NEVER: Duration = Duration::from_secs(1 << 30);

#[derive(Debug)]
struct Config;

impl ggrs::Config for Config {
    type Input = u32;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = usize;
}

#[derive(Default)]
struct Mail {
    for_ggrs: Vec<(usize, Message)>,
    is_synchronized: bool,
}

#[derive(Clone, Default)]
struct Mailbox(Rc<RefCell<Mail>>);

impl Mailbox {
    fn post(&self, player: usize, body: Value) -> Result {
        let message = serde_json::from_value(json!({ "header": { "magic": 1 }, "body": body }))?;
        self.0.borrow_mut().for_ggrs.push((player, message));
        Ok(())
    }
}

impl NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &Message, player: &usize) {
        if !self.0.borrow().is_synchronized
            && let Ok(message) = serde_json::to_value(message)
            && let Some(number) = message.pointer("/body/SyncRequest/random_request")
        {
            // A reply that cannot be made leaves ggrs unsynchronized, which is reported.
            _ = self.post(*player, json!({ "SyncReply": { "random_reply": number } }));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.0.borrow_mut().for_ggrs)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Go back to the state after this many frames.
    Back(u32),
    Forward,
}

/// What ggrs has been told of a player.
#[derive(Clone, Copy, Default)]
struct Told {
    frames: u32,
    changes: u32,
}

pub(super) struct Prediction {
    session: P2PSession<Config>,
    mailbox: Mailbox,
    own: usize,
    told: Vec<Told>,
}

impl Prediction {
    pub fn new(players: usize, own: usize) -> Result<Self> {
        let mut builder = SessionBuilder::new()
            .with_num_players(players)?
            .with_max_prediction_window(WINDOW)
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER);
        for player in 0..players {
            let kind = if player == own { PlayerType::Local } else { PlayerType::Remote(player) };
            builder = builder.add_player(kind, player)?;
        }
        let mailbox = Mailbox::default();
        let mut session = builder.start_p2p_session(mailbox.clone())?;
        (0..8).for_each(|_| session.poll_remote_clients());
        if session.current_state() != SessionState::Running {
            return Err("ggrs has not taken its own handshake".into());
        }
        mailbox.0.borrow_mut().is_synchronized = true;
        Ok(Self { session, mailbox, own, told: vec![Told::default(); players] })
    }

    /// Takes in what has become known, and says what to do for one more frame.
    pub fn advance(&mut self, inputs: &[Inputs]) -> Result<Vec<Step>> {
        let (frame, players) = (self.session.current_frame(), self.told.len());
        for (player, (told, inputs)) in self.told.iter_mut().zip(inputs).enumerate() {
            // Its queues are short, so it hears of no frame before it needs to.
            while let Some(input) = inputs.get(told.frames).filter(|_| told.frames <= frame as u32)
            {
                let changes = told.changes + u32::from(*input != inputs.expected(told.frames));
                if player != self.own {
                    // A literal run of six bytes: the length, and the difference from the frame before.
                    let bytes =
                        [[6 << 1, 4, 0].as_slice(), &(changes ^ told.changes).to_le_bytes()]
                            .concat();
                    let input = json!({
                        "peer_connect_status": vec![json!({ "disconnected": false, "last_frame": -1 }); players],
                        "disconnect_requested": false,
                        "start_frame": told.frames,
                        "ack_frame": frame,
                        "bytes": bytes,
                    });
                    self.mailbox.post(player, json!({ "Input": input }))?;
                }
                *told = Told { frames: told.frames + 1, changes };
            }
        }
        self.session.add_local_input(self.own, 0)?;
        let requests = self.session.advance_frame()?;
        self.session.events().for_each(drop);
        let step = |request: GgrsRequest<Config>| match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, None, None);
                None
            }
            GgrsRequest::LoadGameState { frame, .. } => Some(Step::Back(frame as u32)),
            GgrsRequest::AdvanceFrame { .. } => Some(Step::Forward),
        };
        Ok(requests.into_iter().filter_map(step).collect())
    }

    /// How many frames have been run on nothing but true input, once the steps have been taken.
    pub fn certain(&self) -> u32 {
        self.told.iter().map(|told| told.frames).min().unwrap_or(0)
    }

    /// A player's input in a frame, or the guess at it.
    pub fn input(&self, player: usize, inputs: &Inputs, frame: u32) -> PlayerFrame {
        let told = self.told[player].frames;
        inputs.get(frame).filter(|_| frame < told).cloned().unwrap_or_else(|| inputs.expected(told))
    }
}
