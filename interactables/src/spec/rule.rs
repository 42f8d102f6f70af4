//! Rules and flags: when this happens and that holds, then do these.

use serde::{Deserialize, Serialize};

use crate::Condition;
use crate::format::{COUNT, MAX_MAGNITUDE, NOT_NEGATIVE, Rule, record};

record! {
    /// Something that the world does in answer. It has either `on` or `when`.
    RuleSpec
    required {
        /// Its name among the rules of its object, or of all packs.
        id: String => Rule::Id,
    }
    defaulted {
        /// Whether it acts only the first time. Default false.
        once: bool = false,
    }
    optional {
        /// Something that an actor does, which sets it off.
        on: RuleTrigger,
        /// A condition that sets it off each time that it comes to hold.
        when: Condition,
        /// What must also hold at that moment.
        condition as "if": Condition,
        /// Seconds until it acts. Setting it off again starts them afresh. Default at once.
        after: f64 => Rule::Within(0.01, MAX_MAGNITUDE),
    }
    lists {
        /// What it does, in order.
        then / effect: RuleEffect,
    }
}

record! {
    /// What sets a rule off: exactly one of these.
    RuleTrigger
    optional {
        /// An interaction is used: its id in this object, or "object:id".
        used: String,
        /// An item of this kind is taken from a container or picked up.
        picked: String,
        /// An item of this kind is read.
        read: String,
        /// A keypad gets the right code.
        accepted: String,
        /// A keypad gets a wrong code.
        rejected: String,
        /// A rule or an interaction emits this signal.
        signal: String,
    }
}

/// The kinds of [`RuleTrigger`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Moment {
    Used,
    Picked,
    Read,
    Accepted,
    Rejected,
    Signal,
}

impl Moment {
    /// Whether its subject is a member of an object, rather than an item or a signal.
    pub(crate) fn is_of_member(self) -> bool {
        matches!(self, Self::Used | Self::Accepted | Self::Rejected)
    }
}

impl RuleTrigger {
    /// Each field that is given, with its subject. A checked trigger has one.
    pub(crate) fn moments(&self) -> impl Iterator<Item = (Moment, &str)> {
        let moments = [
            (Moment::Used, &self.used),
            (Moment::Picked, &self.picked),
            (Moment::Read, &self.read),
            (Moment::Accepted, &self.accepted),
            (Moment::Rejected, &self.rejected),
            (Moment::Signal, &self.signal),
        ];
        moments.into_iter().filter_map(|(moment, subject)| Some((moment, subject.as_deref()?)))
    }
}

record! {
    /// One thing that a rule does. A member is named by its id in this object, or as "object:id".
    RuleEffect
    optional {
        /// Sets a flag.
        set: String,
        /// Clears a flag.
        clear: String,
        /// Flips the part, device, burner or fixture of this name, or else a flag.
        toggle: String,
        /// Opens a part, locked or not.
        open: String,
        /// Closes a part.
        close: String,
        /// Locks a part. One that is open can still be closed.
        lock: String,
        /// Unlocks a part.
        unlock: String,
        /// Turns on a device or a fixture, or turns on and lights a burner.
        turn_on as "turnOn": String,
        /// Turns off a device, a burner or a fixture.
        turn_off as "turnOff": String,
        /// Switches on the breaker of a circuit.
        breaker_on as "breakerOn": String,
        /// Switches off the breaker of a circuit.
        breaker_off as "breakerOff": String,
        /// Brings the grid up or down.
        grid: bool,
        /// Adds to a tank or a fuel source.
        fill: String,
        /// Takes from a tank or a fuel source.
        drain: String,
        /// The litres or kilograms of `fill` or `drain`. Default all that can be.
        amount: f64 => NOT_NEGATIVE,
        /// Gives the actor an item.
        give: String,
        /// Takes an item from the actor, as far as it has any.
        take: String,
        /// How many of `give` or `take`. Default 1.
        qty: u32 => COUNT,
        /// Tells the player something, as text or a string key.
        say: String,
        /// Plays a sound, by name or path: at the object, for the rule of one.
        play: String,
        /// Raises a signal, for other rules and for the game.
        emit: String,
    }
}

/// A [`RuleEffect`] as something to match on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Deed<'a> {
    Flag(&'a str, bool),
    Toggle(&'a str),
    Open(&'a str, bool),
    Lock(&'a str, bool),
    Turn(&'a str, bool),
    Breaker(&'a str, bool),
    Grid(bool),
    /// The store, and what is added to it, which is negative to drain it.
    Fill(&'a str, f64),
    Give(&'a str, u32),
    Take(&'a str, u32),
    Say(&'a str),
    Play(&'a str),
    Emit(&'a str),
}

impl RuleEffect {
    /// Each verb that is given, after its JSON name. A checked effect has one.
    pub(crate) fn deeds(&self) -> impl Iterator<Item = (&'static str, Deed<'_>)> {
        let (amount, qty) = (self.amount.unwrap_or(f64::INFINITY), self.qty.unwrap_or(1));
        let deeds = [
            ("set", self.set.as_deref().map(|flag| Deed::Flag(flag, true))),
            ("clear", self.clear.as_deref().map(|flag| Deed::Flag(flag, false))),
            ("toggle", self.toggle.as_deref().map(Deed::Toggle)),
            ("open", self.open.as_deref().map(|part| Deed::Open(part, true))),
            ("close", self.close.as_deref().map(|part| Deed::Open(part, false))),
            ("lock", self.lock.as_deref().map(|part| Deed::Lock(part, true))),
            ("unlock", self.unlock.as_deref().map(|part| Deed::Lock(part, false))),
            ("turnOn", self.turn_on.as_deref().map(|link| Deed::Turn(link, true))),
            ("turnOff", self.turn_off.as_deref().map(|link| Deed::Turn(link, false))),
            ("breakerOn", self.breaker_on.as_deref().map(|name| Deed::Breaker(name, true))),
            ("breakerOff", self.breaker_off.as_deref().map(|name| Deed::Breaker(name, false))),
            ("grid", self.grid.map(Deed::Grid)),
            ("fill", self.fill.as_deref().map(|store| Deed::Fill(store, amount))),
            ("drain", self.drain.as_deref().map(|store| Deed::Fill(store, -amount))),
            ("give", self.give.as_deref().map(|item| Deed::Give(item, qty))),
            ("take", self.take.as_deref().map(|item| Deed::Take(item, qty))),
            ("say", self.say.as_deref().map(Deed::Say)),
            ("play", self.play.as_deref().map(Deed::Play)),
            ("emit", self.emit.as_deref().map(Deed::Emit)),
        ];
        deeds.into_iter().filter_map(|(verb, deed)| Some((verb, deed?)))
    }
}

impl RuleSpec {
    /// What it does, in order.
    pub(crate) fn deeds(&self) -> impl Iterator<Item = Deed<'_>> {
        self.then.iter().flat_map(RuleEffect::deeds).map(|(_, deed)| deed)
    }
}

record! {
    /// A flag that starts set, or that nothing in the pack sets. Others need no declaring.
    FlagSpec
    defaulted {
        /// Whether it starts set. Default false.
        on: bool = false,
    }
    optional {
        /// What holds when the game's own code can set it. Only the search for a flag reads it.
        by_game as "byGame": Condition,
    }
}
