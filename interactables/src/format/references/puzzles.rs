//! The references and agreements of conditions, locks, keypads, rules and sounds.

use super::Checker;
use crate::format::is_id;
use crate::handle::Listed;
use crate::sim::blueprint::{find, interactions_of};
use crate::sim::sounds::Audible;
use crate::*;

/// The most conditions inside one another.
const MAX_NESTING: usize = 16;
const MAX_CODE_LENGTH: usize = 64;

/// The ids of the members that a link may name, in one spec.
type Ids = fn(&ObjectSpec) -> Vec<String>;

fn ids<M: Listed>(spec: &ObjectSpec) -> Vec<String> {
    M::of(spec).iter().map(|member| member.id().to_owned()).collect()
}

fn machines(spec: &ObjectSpec) -> Vec<String> {
    [ids::<DeviceSpec>(spec), ids::<BurnerSpec>(spec), ids::<FixtureSpec>(spec)].concat()
}

pub(crate) fn toggles(spec: &ObjectSpec) -> Vec<String> {
    [ids::<PartSpec>(spec), machines(spec)].concat()
}

pub(super) fn stores(spec: &ObjectSpec) -> Vec<String> {
    [ids::<TankSpec>(spec), ids::<FuelSpec>(spec)].concat()
}

fn interactions(spec: &ObjectSpec) -> Vec<String> {
    interactions_of(spec).into_iter().map(|interaction| interaction.id).collect()
}

impl<'a> Checker<'a> {
    /// A link to one of `ids`. Returns the spec that has the member, and its id, if they are known.
    pub(super) fn one_of<'l>(
        &mut self,
        path: &str,
        link: &'l str,
        kind: &str,
        ids: Ids,
    ) -> Option<(&'a ObjectSpec, &'l str)> {
        // The rules of a pack itself have no members of their own.
        let (spec, id, kind) = if link.contains(':') || self.spec.type_name.is_empty() {
            let (object, spec, id) = self.remote_spec(path, link, kind)?;
            (spec, id, format!("{kind} of {object:?} called"))
        } else {
            (self.spec, link, kind.to_owned())
        };
        self.among(path, &kind, id, ids(spec).iter().map(String::as_str));
        Some((spec, id))
    }

    fn member<M: Listed>(&mut self, path: &str, link: &str) -> Option<&'a M> {
        let (spec, id) = self.one_of(path, link, M::KIND, ids::<M>)?;
        find(spec, id)
    }

    fn locked_part(&mut self, path: &str, link: &str) {
        let bare = self.member::<PartSpec>(path, link).is_some_and(|part| part.lock.is_none());
        self.refuse(bare, path, "has no lock; give the part one, such as \"lock\": {}");
    }

    fn item(&mut self, path: &str, item: &str) {
        self.keyed(path, "item", item, |pack| &pack.items);
    }

    pub(super) fn name(&mut self, path: &str, name: &str) {
        self.refuse(!is_id(name), path, "is no name; write one without a colon");
    }

    fn flag(&mut self, path: &str, flag: &str) {
        self.name(path, flag);
        let Some(around) = self.around.filter(|it| is_id(flag) && !it.flags.contains(flag)) else {
            return;
        };
        let fix = crate::format::nearest(flag, around.flags.iter().copied())
            .map_or("if the game does, declare it in `flags`".to_owned(), |it| {
                format!("did you mean {it:?}?")
            });
        self.report.add(path, || format!("nothing sets the flag {flag:?}; {fix}"));
    }

    pub(super) fn condition(&mut self, path: &str, condition: Option<&Condition>) {
        if let Some(condition) = condition {
            self.nested_condition(path, condition, 1);
        }
    }

    fn nested_condition(&mut self, path: &str, it: &Condition, depth: usize) {
        if depth > MAX_NESTING {
            return self.report.add(path, || format!("is nested too deep; keep to {MAX_NESTING}"));
        }
        let at = |field: &str| format!("{path}.{field}");
        for test in it.tests() {
            match test {
                Test::Flag(flag) => self.flag(&at("flag"), flag),
                Test::Holds(item, _) => self.item(&at("holds"), item),
                Test::Open(link) => _ = self.member::<PartSpec>(&at("open"), link),
                Test::Locked(link) => self.locked_part(&at("locked"), link),
                Test::On(link) => {
                    _ = self.one_of(&at("on"), link, "device, burner or fixture", machines)
                }
                Test::Running(link, channel) => {
                    let device = self.member::<DeviceSpec>(&at("running"), link);
                    let past = device.is_some_and(|device| channel >= Some(device.channels));
                    self.refuse(past, &at("channel"), "is past the last channel; count from 0");
                }
                Test::Lit(link) => _ = self.member::<BurnerSpec>(&at("lit"), link),
                Test::Flowing(link) => _ = self.member::<FixtureSpec>(&at("flowing"), link),
                Test::Level(link, least, most) => {
                    self.one_of(&at("level"), link, "tank or fuel", stores);
                    self.refuse(least > most, &at("atLeast"), "is over `atMost`; lower it");
                }
                Test::Destroyed(link) => _ = self.member::<DamageSpec>(&at("destroyed"), link),
                Test::Actor(_) | Test::Breaker(_) | Test::Grid(_) => {}
            }
        }
        let bounded = it.at_least.is_some() || it.at_most.is_some();
        let faults = [
            (it.qty.is_some() && it.holds.is_none(), "qty", "needs an item; name one in `holds`"),
            (
                it.channel.is_some() && it.running.is_none(),
                "channel",
                "needs a device; name one in `running`",
            ),
            (bounded && it.level.is_none(), "level", "is missing; name a tank or a fuel source"),
            (!bounded && it.level.is_some(), "level", "needs a bound; give `atLeast` or `atMost`"),
        ];
        for (wrong, field, message) in faults {
            self.refuse(wrong, &at(field), message);
        }
        for (list, conditions) in [("all", &it.all), ("any", &it.any)] {
            for (i, inner) in conditions.iter().enumerate() {
                self.nested_condition(&format!("{path}.{list}[{i}]"), inner, depth + 1);
            }
        }
        if let Some(inner) = &it.not {
            self.nested_condition(&at("not"), inner, depth + 1);
        }
    }

    pub(super) fn lock(&mut self, path: &str, lock: &LockSpec) {
        if let Some(key) = &lock.key {
            self.item(&format!("{path}.key"), key);
        }
        let keyless = lock.consume && lock.key.is_none();
        self.refuse(keyless, &format!("{path}.consume"), "needs a key; name an item in `key`");
    }

    pub(super) fn code(&mut self, path: &str, code: &str, keypad: &KeypadSpec) {
        if !(1..=MAX_CODE_LENGTH).contains(&code.chars().count()) {
            self.report
                .add(path, || format!("needs from 1 to {MAX_CODE_LENGTH} keys, such as \"1871\""));
        }
        let has_button =
            |key: &char| keypad.buttons.is_empty() || keypad.buttons.contains_key(&key.to_string());
        if let Some(key) = code.chars().find(|key| !has_button(key)) {
            self.report.add(path, || format!("has the key {key:?}; add it to `buttons`"));
        }
    }

    pub(super) fn key(&mut self, path: &str, key: &str) {
        let is_key = key == KeypadSpec::CLEAR || (key.chars().count() == 1 && key != ":");
        self.refuse(
            !is_key,
            path,
            "is no key; write one character other than a colon, or \"clear\"",
        );
    }

    /// Conditions on interactions, by their ids.
    pub(super) fn conditions_by_id(
        &mut self,
        path: &str,
        conditions: &std::collections::BTreeMap<String, Condition>,
    ) {
        let known = if conditions.is_empty() { Vec::new() } else { interactions(self.spec) };
        for (id, condition) in conditions {
            let path = format!("{path}.conditions.{id}");
            self.among(&path, "interaction", id, known.iter().map(String::as_str));
            self.condition(&path, Some(condition));
        }
    }

    pub(super) fn puzzles(&mut self, path: &str) {
        let spec = self.spec;
        for (i, part) in spec.parts.iter().enumerate() {
            self.condition(&format!("{path}.parts[{i}].if"), part.condition.as_ref());
            part.lock.iter().for_each(|lock| self.lock(&format!("{path}.parts[{i}].lock"), lock));
        }
        self.conditions_by_id(path, &spec.conditions);
        for (path, keypad) in self.each::<KeypadSpec>(path) {
            self.local::<PartSpec>(&path, "part", keypad.part.as_ref());
            self.code(&format!("{path}.code"), &keypad.code, keypad);
            self.condition(&format!("{path}.if"), keypad.condition.as_ref());
            self.condition(&format!("{path}.clue"), keypad.clue.as_ref());
            keypad.sets.iter().for_each(|flag| self.name(&format!("{path}.sets"), flag));
            keypad.buttons.keys().for_each(|key| self.key(&format!("{path}.buttons.{key}"), key));
            for (i, part) in keypad.unlocks.iter().enumerate() {
                self.locked_part(&format!("{path}.unlocks[{i}]"), part);
            }
        }
        self.rules(path, &spec.rules);
        self.sounds::<PartSpec>(path);
        self.sounds::<DeviceSpec>(path);
        self.sounds::<SwitchSpec>(path);
        self.sounds::<BurnerSpec>(path);
        self.sounds::<FixtureSpec>(path);
        self.sounds::<KeypadSpec>(path);
    }

    fn sounds<M: Audible>(&mut self, path: &str) {
        for (i, member) in M::of(self.spec).iter().enumerate() {
            let given = member.sounds().into_iter().flat_map(SoundsSpec::named);
            for (moment, _) in given.filter(|(moment, _)| !M::MOMENTS.contains(moment)) {
                self.report.add(&format!("{path}.{}[{i}].sounds.{moment}", M::FIELD), || {
                    format!("never happens to a {}; use one of {}", M::KIND, M::MOMENTS.join(", "))
                });
            }
        }
    }

    pub(super) fn rules(&mut self, owner: &str, rules: &[RuleSpec]) {
        self.unique(&format!("{owner}.rules"), "id", rules.iter().map(|rule| rule.id.as_str()));
        for (i, rule) in rules.iter().enumerate() {
            let at = |field: &str| format!("{owner}.rules[{i}].{field}");
            match (&rule.on, &rule.when) {
                (Some(trigger), None) => self.trigger(&at("on"), trigger),
                (None, Some(when)) => {
                    self.condition(&at("when"), Some(when));
                    let personal =
                        when.all_tests().any(|it| matches!(it, Test::Holds(..) | Test::Actor(_)));
                    let message = "has no actor to test; move that to `if`, or use \"on\": { \"picked\": .. }";
                    self.refuse(personal, &at("when"), message);
                }
                (None, None) => self.refuse(
                    !self.report.is_muted(&at("when")),
                    &at("on"),
                    "is missing; give the rule an `on` or a `when`",
                ),
                (Some(_), Some(_)) => {
                    self.refuse(true, &at("when"), "is given beside `on`; make it an `if`")
                }
            }
            self.condition(&at("if"), rule.condition.as_ref());
            self.refuse(rule.then.is_empty(), &at("then"), "is empty; list what the rule does");
            for (j, effect) in rule.then.iter().enumerate() {
                self.effect(&at(&format!("then[{j}]")), effect);
            }
        }
    }

    fn trigger(&mut self, path: &str, trigger: &RuleTrigger) {
        let message = "needs exactly one of used, picked, read, accepted, rejected, signal";
        self.refuse(trigger.moments().count() != 1, path, message);
        for (moment, subject) in trigger.moments() {
            let path = format!("{path}.{}", format!("{moment:?}").to_lowercase());
            match moment {
                Moment::Used => _ = self.one_of(&path, subject, "interaction", interactions),
                Moment::Picked | Moment::Read => self.item(&path, subject),
                Moment::Accepted | Moment::Rejected => {
                    _ = self.member::<KeypadSpec>(&path, subject)
                }
                Moment::Signal => {}
            }
        }
    }

    fn effect(&mut self, path: &str, effect: &RuleEffect) {
        let message = "needs exactly one verb, such as \"set\" or \"open\"; give each its own { }";
        self.refuse(effect.deeds().count() != 1, path, message);
        let loose = effect.qty.is_some() && effect.give.is_none() && effect.take.is_none();
        self.refuse(loose, &format!("{path}.qty"), "needs an item; name one in `give` or `take`");
        let loose = effect.amount.is_some() && effect.fill.is_none() && effect.drain.is_none();
        self.refuse(
            loose,
            &format!("{path}.amount"),
            "needs a store; name one in `fill` or `drain`",
        );
        for (verb, deed) in effect.deeds() {
            let path = format!("{path}.{verb}");
            match deed {
                Deed::Flag(flag, _) => self.flag(&path, flag),
                Deed::Toggle(link) if link.contains(':') => {
                    self.one_of(&path, link, "part, device, burner or fixture", toggles);
                }
                Deed::Toggle(name) => self.name(&path, name),
                Deed::Open(link, _) => _ = self.member::<PartSpec>(&path, link),
                Deed::Lock(link, _) => self.locked_part(&path, link),
                Deed::Turn(link, _) => {
                    _ = self.one_of(&path, link, "device, burner or fixture", machines)
                }
                Deed::Fill(link, _) => _ = self.one_of(&path, link, "tank or fuel", stores),
                Deed::Give(item, _) | Deed::Take(item, _) => self.item(&path, item),
                Deed::Breaker(..)
                | Deed::Grid(_)
                | Deed::Say(_)
                | Deed::Play(_)
                | Deed::Emit(_) => {}
            }
        }
    }
}
