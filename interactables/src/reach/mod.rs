//! Whether a player can set a flag, and how.
//!
//! [`ways`] lists how each fact can come about, leaving out what could undo it. What that cannot
//! reach is blocked for certain. For the rest, [`search`] plays the real simulation, trying only
//! what has a bearing on the flag, so a plan is never more than what was seen to work.

mod blockers;
mod facts;
mod player;
mod search;
mod ways;

use std::fmt;

use self::facts::{Analysis, Var};
use self::search::{Ending, Search};
use self::ways::Move;
use crate::error::Result;
use crate::format::suggestion;
use crate::*;

/// What [`Pack::reach`] found. It displays as `check_pack` prints it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReachReport {
    /// The flag that was searched for.
    pub flag: String,
    /// Whether it can be set.
    pub answer: Reach,
    /// What the answer takes for granted, a sentence each.
    pub assumptions: Vec<String>,
    /// How many moves were played to find out.
    pub moves_tried: usize,
}

/// Whether a flag can be set.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reach {
    /// It can, by these steps from the start. They need not be the fewest.
    Plan(Vec<PlanStep>),
    /// It cannot. Each line is something that never comes about, and what that waits for.
    Blocked(Vec<String>),
    /// The search ran out of moves before it knew.
    GaveUp,
}

/// One step of a plan.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum PlanStep {
    /// The player uses this interaction.
    Use(String),
    /// The player enters a code.
    EnterCode {
        /// The keypad, as `object:keypad`.
        keypad: String,
        /// The code, which is a wrong one if a rule rewards that.
        code: String,
    },
    /// The player reads a held item of this kind.
    Read(String),
    /// These seconds pass.
    Wait(f64),
    /// The player destroys this damage target, given as `object:target`.
    Destroy(String),
    /// The game sets this flag.
    SetFlag(String),
    /// The game gives the player one of this item.
    Receive(String),
}

impl PlanStep {
    /// Does it in a simulation, as the player and with no host.
    ///
    /// # Errors
    /// The simulation refuses it, or lacks what it names.
    pub fn play(&self, sim: &mut Interactables) -> Result {
        const PLAYER: &str = Interactables::PLAYER;
        match self {
            Self::Use(interaction) => _ = sim.act(interaction)?,
            Self::EnterCode { keypad, code } => _ = sim.enter_code(keypad, code, PLAYER, &())?,
            Self::Read(item) if sim.held(PLAYER, item) == 0 => {
                return Err(InteractError::Refused { id: item.clone(), reason: Refusal::Unmet });
            }
            Self::Read(item) => sim.happen(Moment::Read, item.clone(), PLAYER),
            Self::Wait(seconds) => sim.update(*seconds)?,
            Self::Destroy(target) => {
                let key = sim.find::<DamageSpec>(target)?;
                let DamageSpec { target, hp, .. } = sim.member(key)?.clone();
                sim.damage(key.object(), &target, hp)?;
            }
            Self::SetFlag(flag) => sim.set_flag(flag, true),
            Self::Receive(item) => sim.give(PLAYER, item, 1),
        }
        sim.update(0.0)
    }
}

impl fmt::Display for PlanStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Use(interaction) => write!(f, "use {interaction}"),
            Self::EnterCode { keypad, code } => write!(f, "enter {code} at {keypad}"),
            Self::Read(item) => write!(f, "read the {item}"),
            Self::Wait(seconds) => write!(f, "wait {seconds} s"),
            Self::Destroy(target) => write!(f, "destroy {target}"),
            Self::SetFlag(flag) => write!(f, "the game sets {flag}"),
            Self::Receive(item) => write!(f, "the game gives the {item}"),
        }
    }
}

impl fmt::Display for ReachReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { flag, moves_tried, .. } = self;
        match &self.answer {
            Reach::Plan(steps) if steps.is_empty() => {
                writeln!(f, "{flag:?} is set from the start.")?
            }
            Reach::Plan(steps) => {
                writeln!(f, "{flag:?} can be set:")?;
                (1..)
                    .zip(joining_waits(steps))
                    .try_for_each(|(number, step)| writeln!(f, "{number:>4}. {step}"))?;
            }
            Reach::Blocked(lines) => {
                writeln!(f, "{flag:?} cannot be set:")?;
                lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
            }
            Reach::GaveUp => writeln!(
                f,
                "Gave up on {flag:?} after {moves_tried} moves, with no way found and none ruled out."
            )?,
        }
        f.write_str("Assumed:")?;
        self.assumptions.iter().try_for_each(|assumption| write!(f, "\n  {assumption}"))
    }
}

fn joining_waits(steps: &[PlanStep]) -> Vec<PlanStep> {
    let mut joined = Vec::new();
    for step in steps {
        match (joined.last_mut(), step) {
            (Some(PlanStep::Wait(sum)), PlanStep::Wait(more)) => {
                *sum = ((*sum + more) * 100.0).round() / 100.0
            }
            _ => joined.push(step.clone()),
        }
    }
    joined
}

impl Pack {
    /// Searches the pack's locks and rules for a way to set a flag, and gives up after 200,000
    /// moves.
    ///
    /// # Errors
    /// The pack has problems, or [nothing in it](Self::flag_names) has that flag.
    pub fn reach(&self, flag: &str) -> Result<ReachReport> {
        self.reach_within(flag, 200_000)
    }

    /// [`reach`](Self::reach), giving up after a number of moves of your own.
    pub fn reach_within(&self, flag: &str, moves: usize) -> Result<ReachReport> {
        let sim = Interactables::from_pack(self)?;
        let flags = self.flag_names();
        if !flags.contains(flag) {
            let advice = suggestion(flag, flags.iter().copied());
            return Err(InteractError::NotFound { kind: "flag", id: flag.to_owned(), advice });
        }
        let (ways, goal) = (ways::of(self, &sim), (Var::Flag(flag.to_owned()), true));
        let analysis = Analysis::new(&sim, &ways, &goal);
        let possible = analysis.possible(|_| true);
        let mut search = Search::new(self, &analysis, flag, moves);
        let answer = match possible.contains(&goal).then(|| search.run()) {
            None => Reach::Blocked(blockers::explain(&analysis, &possible, &goal)),
            Some(Ending::Found(plan)) => Reach::Plan(plan),
            Some(Ending::Exhausted(seen)) => {
                let possible =
                    analysis.possible(|fact| !fact.0.is_lasting() || seen.contains(fact));
                Reach::Blocked(blockers::explain(&analysis, &possible, &goal))
            }
            Some(Ending::OutOfMoves) => Reach::GaveUp,
        };
        let assumptions = self.assumptions(&analysis);
        Ok(ReachReport { flag: flag.to_owned(), answer, assumptions, moves_tried: search.tried })
    }

    fn assumptions(&self, analysis: &Analysis<'_>) -> Vec<String> {
        let mut all = vec![
            match self.rooms.is_empty() {
                true => "Every object is within reach from the start, as the pack has no `rooms`.",
                false => "An object is within reach while its room's condition holds, or always if it has no room.",
            },
            "Walking takes no time, and nothing is in the way of a part.",
            "The player acts alone, lets parts come to rest, and waits only for a delay or a level.",
            "The game changes nothing but what is listed here.",
        ].into_iter().map(str::to_owned).collect::<Vec<_>>();
        if self.all_specs().flat_map(|(_, spec)| &spec.containers).any(|it| it.loot.is_some()) {
            all.push("Loot is what the pack's own seed gives.".to_owned());
        }
        for Move { step, guesses, .. } in analysis.moves() {
            all.push(match step {
                PlanStep::EnterCode { keypad, .. } if *guesses => {
                    format!("The player knows the code of {keypad}, which has no `clue`.")
                }
                PlanStep::Destroy(target) => format!("The player has a way to destroy {target}."),
                PlanStep::SetFlag(flag) => {
                    format!("The game can set {flag:?} when its `byGame` holds.")
                }
                PlanStep::Receive(item) => {
                    format!("The game gives one {item:?} when its `byGame` holds.")
                }
                _ => continue,
            });
        }
        all
    }
}
