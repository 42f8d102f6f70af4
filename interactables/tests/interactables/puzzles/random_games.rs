//! Random games of chests and buttons, played by the simulation, by `reach` and by a plain model.

use std::collections::BTreeSet;

use playhouse_math::Rng;

use super::reach::plays;
use super::*;

/// How many there are of chests, of buttons, of flags and of kinds of item.
const COUNT: usize = 3;

#[derive(Debug)]
enum Need {
    Flag(usize),
    Holds(usize),
    Open(usize),
    Not(Box<Need>),
    Both(Box<[Need; 2]>),
    Either(Box<[Need; 2]>),
}

#[derive(Debug, Clone, Copy)]
enum Effect {
    Flag(usize, bool),
    Toggle(usize),
    Lock(usize, bool),
    Open(usize, bool),
    Take(usize),
}

#[derive(Debug)]
struct Chest {
    key: usize,
    consume: bool,
    holds: usize,
}

#[derive(Debug)]
struct Game {
    start: State,
    chests: [Chest; COUNT],
    buttons: [(Need, [Effect; 2]); COUNT],
    goal: Need,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    flags: [bool; COUNT],
    held: [u32; COUNT],
    open: [bool; COUNT],
    locked: [bool; COUNT],
    emptied: [bool; COUNT],
}

impl Need {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        let (i, kind) = (rng.range(0..COUNT), rng.range(0..if depth == 0 { 3 } else { 7 }));
        let mut inner = || Self::random(rng, depth - 1);
        match kind {
            0 => Self::Flag(i),
            1 => Self::Holds(i),
            2 => Self::Open(i),
            3 | 4 => Self::Not(inner().into()),
            5 => Self::Both([inner(), inner()].into()),
            _ => Self::Either([inner(), inner()].into()),
        }
    }

    fn is_met(&self, state: &State) -> bool {
        match self {
            Self::Flag(i) => state.flags[*i],
            Self::Holds(i) => state.held[*i] > 0,
            Self::Open(i) => state.open[*i],
            Self::Not(it) => !it.is_met(state),
            Self::Both(two) => two.iter().all(|it| it.is_met(state)),
            Self::Either(two) => two.iter().any(|it| it.is_met(state)),
        }
    }

    fn condition(&self) -> Condition {
        let new = Condition::new();
        match self {
            Self::Flag(i) => new.flag(format!("flag{i}")),
            Self::Holds(i) => new.holds(format!("item{i}")),
            Self::Open(i) => new.open(format!("chest{i}:lid")),
            Self::Not(it) => new.not(it.condition()),
            Self::Both(two) => two.iter().map(Self::condition).fold(new, Condition::and),
            Self::Either(two) => two.iter().map(Self::condition).fold(new, Condition::or),
        }
    }
}

impl Effect {
    fn random(rng: &mut Rng) -> Self {
        let (i, on) = (rng.range(0..COUNT), rng.chance(0.5));
        let all = [
            Self::Flag(i, on),
            Self::Toggle(i),
            Self::Lock(i, on),
            Self::Open(i, on),
            Self::Take(i),
        ];
        *rng.pick(&all).unwrap()
    }

    fn apply(self, state: &mut State) {
        match self {
            Self::Flag(i, on) => state.flags[i] = on,
            Self::Toggle(i) => state.flags[i] ^= true,
            Self::Lock(i, on) => state.locked[i] = on,
            Self::Open(i, on) => state.open[i] = on,
            Self::Take(i) => state.held[i] = state.held[i].saturating_sub(1),
        }
    }

    fn spec(self) -> RuleEffect {
        let (new, lid) = (RuleEffect::new(), |i| format!("chest{i}:lid"));
        match self {
            Self::Flag(i, true) => new.set(format!("flag{i}")),
            Self::Flag(i, false) => new.clear(format!("flag{i}")),
            Self::Toggle(i) => new.toggle(format!("flag{i}")),
            Self::Lock(i, true) => new.lock(lid(i)),
            Self::Lock(i, false) => new.unlock(lid(i)),
            Self::Open(i, true) => new.open(lid(i)),
            Self::Open(i, false) => new.close(lid(i)),
            Self::Take(i) => new.take(format!("item{i}")),
        }
    }
}

impl Game {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::new(seed);
        let chest = |rng: &mut Rng| Chest {
            key: rng.range(0..COUNT),
            consume: rng.chance(0.6),
            holds: rng.range(0..COUNT),
        };
        let button = |rng: &mut Rng| (Need::random(rng, 1), [(); 2].map(|()| Effect::random(rng)));
        Self {
            start: State { locked: [(); COUNT].map(|()| rng.chance(0.5)), ..State::default() },
            chests: [(); COUNT].map(|()| chest(rng)),
            buttons: [(); COUNT].map(|()| button(rng)),
            goal: Need::Both([Need::random(rng, 2), Need::random(rng, 0)].into()),
        }
    }

    /// With `after`, every button's rule is that late.
    fn pack(&self, after: Option<f64>) -> Pack {
        let mut pack = read(r#""name": "random""#).unwrap();
        let button = |id: &str, need: &Need| {
            PackObject::new(id).type_name("button").condition("push", need.condition())
        };
        let rule = |id: &str| RuleSpec::new(id).on(RuleTrigger::new().used(format!("{id}:push")));
        for (i, (chest, (need, effects))) in self.chests.iter().zip(&self.buttons).enumerate() {
            let lock = LockSpec::new().key(format!("item{}", chest.key)).consume(chest.consume);
            let object = PackObject::new(format!("chest{i}"))
                .type_name("chest")
                .lock("lid", lock.locked(self.start.locked[i]))
                .container("inside", vec![Some(ItemStack::new(format!("item{}", chest.holds)))]);
            let id = format!("button{i}");
            let mut rule = rule(&id).effect(effects[0].spec()).effect(effects[1].spec());
            rule.after = after;
            pack = pack.object(object).object(button(&id, need)).rule(rule);
            pack = pack
                .item(format!("item{i}"), ItemSpec::new([0.1; 3]))
                .flag(format!("flag{i}"), FlagSpec::new());
        }
        pack.object(button("goal", &self.goal))
            .rule(rule("goal").effect(RuleEffect::new().set("won")))
    }

    /// Each interaction, with the state that it leads to unless it is refused.
    fn moves(&self, from: State) -> impl Iterator<Item = (String, Option<State>)> {
        (0..COUNT).flat_map(move |i| {
            let (Chest { key, consume, holds }, (need, effects)) =
                (&self.chests[i], &self.buttons[i]);
            let [mut lid, mut taken, mut pushed] = [from; 3];
            let needs_key = from.locked[i] && !from.open[i];
            lid.open[i] ^= true;
            lid.locked[i] &= from.open[i];
            lid.held[*key] = from.held[*key].saturating_sub(u32::from(needs_key && *consume));
            taken.emptied[i] = true;
            taken.held[*holds] += 1;
            effects.iter().for_each(|effect| effect.apply(&mut pushed));
            [
                (format!("chest{i}:part.lid"), (!needs_key || from.held[*key] > 0).then_some(lid)),
                (
                    format!("chest{i}:take.inside.0"),
                    (from.open[i] && !from.emptied[i]).then_some(taken),
                ),
                (format!("button{i}:push"), need.is_met(&from).then_some(pushed)),
            ]
        })
    }

    fn can_be_won(&self) -> bool {
        let (mut seen, mut left) = (BTreeSet::from([self.start]), vec![self.start]);
        while let Some(state) = left.pop() {
            if self.goal.is_met(&state) {
                return true;
            }
            left.extend(self.moves(state).filter_map(|it| it.1).filter(|&it| seen.insert(it)));
        }
        false
    }
}

fn state_of(sim: &Interactables) -> State {
    use std::array::from_fn;
    State {
        flags: from_fn(|i| sim.flag(&format!("flag{i}"))),
        held: from_fn(|i| sim.held(PLAYER, &format!("item{i}"))),
        open: from_fn(|i| sim.is_open(format!("chest{i}:lid")).unwrap()),
        locked: from_fn(|i| sim.is_locked(format!("chest{i}:lid")).unwrap()),
        emptied: from_fn(|i| sim.contents(format!("chest{i}:inside")).unwrap()[0].is_none()),
    }
}

#[test]
fn the_simulation_agrees_with_the_model_through_saves() -> Test {
    for seed in 0..40 {
        let (game, mut rng) = (Game::random(seed), Rng::new(seed));
        let (mut sim, mut state) = (Interactables::from_pack(&game.pack(None))?, game.start);
        for turn in 0..40 {
            let (interaction, next) = game.moves(state).nth(rng.range(0..3 * COUNT)).unwrap();
            assert_eq!(sim.act(&interaction).is_ok(), next.is_some(), "seed {seed}: {interaction}");
            if turn % 16 == 7 {
                sim = rmp_serde::from_slice(&bytes(&sim))?;
            }
            sim.update(0.5)?;
            state = next.unwrap_or(state);
            assert_eq!(state_of(&sim), state, "seed {seed}: {interaction}");
        }
    }
    Ok(())
}

#[test]
fn a_way_is_found_just_when_there_is_one_and_it_really_plays() -> Test {
    let (mut won, mut searched_in_vain) = (0, 0);
    for seed in 0..150 {
        let game = Game::random(seed);
        let can_be_won = game.can_be_won();
        // A player can wait out a delay, so that only ever adds ways.
        for after in [None].into_iter().chain(can_be_won.then_some(Some(0.7))) {
            let pack = game.pack(after);
            let report = pack.reach("won")?;
            let is_right = match &report.answer {
                Reach::Plan(plan) => can_be_won && plays(&pack, plan, "won")?,
                Reach::Blocked(lines) => !can_be_won && !lines.is_empty(),
                _ => false,
            };
            assert!(is_right, "seed {seed}, after {after:?}: {game:?}\n{report}");
            searched_in_vain += u32::from(!can_be_won && report.moves_tried > 0);
        }
        won += u32::from(can_be_won);
    }
    assert!((30..120).contains(&won) && searched_in_vain > 5, "{won}, {searched_in_vain}");
    Ok(())
}
