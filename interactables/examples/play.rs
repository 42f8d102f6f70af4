//! Plays a content pack in the terminal, with no engine and no window.
//!
//! `cargo run --example play -- [FILE]` (without a file, the cabin beside this example)

use std::error::Error;
use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;

use playhouse_interactables::*;

const HELP: &str = "\
list [WORD]            what can be done, with numbers
use NUMBER|ID          do one of those things, and wait a second
code OBJECT:PAD KEYS   enter a code
wait SECONDS           let time pass
status                 power, fuel, water and effects
bag                    what you have taken
read ITEM              read something in your bag
put OBJECT:CONTAINER   put back what you took last
hit OBJECT:TARGET HP   damage something
rain MM_AN_HOUR        change the weather
lang LOCALE            en, pt-BR or one of the pack's
save FILE, load FILE   keep the game, or go back to it
reload                 read the pack again, keeping the state
quit";

const PLAYER: &str = Interactables::PLAYER;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

struct Game {
    file: Option<PathBuf>,
    sim: Interactables,
    bag: Bag,
}

/// What the player has, the latest last. As the host, it shows locks and conditions what that is.
#[derive(Default)]
struct Bag(Vec<ItemStack>);

impl Host for Bag {
    fn held(&self, _actor: &str, item: &str) -> Option<u32> {
        Some(self.0.iter().filter(|it| it.item == item).map(|it| it.qty).sum())
    }
}

impl Bag {
    fn follow(&mut self, event: &InteractEvent) {
        match event {
            InteractEvent::Pickup { stack, .. } | InteractEvent::Given { stack, .. } => {
                self.0.push(stack.clone())
            }
            InteractEvent::Taken { item, qty, .. } => {
                let mut owed = *qty;
                for stack in self.0.iter_mut().filter(|it| it.item == *item) {
                    (stack.qty, owed) =
                        (stack.qty.saturating_sub(owed), owed.saturating_sub(stack.qty));
                }
                self.0.retain(|stack| stack.qty > 0);
            }
            _ => {}
        }
    }
}

impl Game {
    fn reload(&mut self) -> Result<PackChanges> {
        let cabin = || Pack::from_json(include_str!("cabin.json"));
        Ok(self.sim.apply(&self.file.as_ref().map_or_else(cabin, Pack::load)?)?)
    }

    fn command(&mut self, line: &str, out: &mut Vec<String>) -> Result {
        let (verb, rest) =
            line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let number =
            |text: &str| text.parse::<f64>().map_err(|_| format!("{text:?} is not a number"));
        match verb {
            "" => {}
            "list" => {
                for (i, it) in self
                    .sim
                    .interactions_with(PLAYER, &self.bag)
                    .enumerate()
                    .filter(|(_, it)| it.id.contains(rest))
                {
                    let why = it.refusal.map(|why| format!(" ({})", self.sim.text(why.key())));
                    out.push(format!(
                        "{i:>3}  {:<34}{}{}",
                        it.id,
                        it.label,
                        why.unwrap_or_default()
                    ));
                }
            }
            "use" => {
                let numbered = rest.parse().ok().and_then(|i| self.sim.interactions().nth(i));
                if numbered.is_none() && !rest.contains(':') {
                    return Err(format!("{rest:?} is no number or id that `list` shows").into());
                }
                self.sim.act_with(numbered.map_or(rest.into(), |it| it.id), PLAYER, &self.bag)?;
                self.sim.update_with(1.0, &mut self.bag)?;
            }
            "code" => {
                let (keypad, code) = rest.split_once(' ').ok_or("write code OBJECT:PAD KEYS")?;
                self.sim.enter_code(keypad, code.trim(), PLAYER, &self.bag)?;
            }
            "wait" => self.sim.update_with(number(rest)?, &mut self.bag)?,
            "status" => self.status(out)?,
            "bag" if self.bag.0.is_empty() => out.push(self.sim.text("empty").to_owned()),
            "bag" => out.extend(self.bag.0.iter().map(|stack| name(&self.sim, stack))),
            "put" => {
                self.sim.put(rest, self.bag.0.last().ok_or("your bag is empty")?)?;
                self.bag.0.pop();
            }
            "read" => {
                let stack =
                    self.bag.0.iter().find(|it| it.item == rest).ok_or("you have no such item")?;
                out.extend(self.sim.read_stack(stack, PLAYER));
                self.sim.update_with(0.0, &mut self.bag)?;
            }
            "hit" => {
                let split =
                    || Some((rest.split_once(':')?.0, rest.split_once(':')?.1.split_once(' ')?));
                let (object, (target, amount)) = split().ok_or("write hit OBJECT:TARGET HP")?;
                self.sim.damage(object, target, number(amount.trim())? as f32)?;
            }
            "rain" => self.sim.set_rain(number(rest)?)?,
            "lang" => self.sim.set_locale(rest),
            "save" => std::fs::write(rest, serde_json::to_string(&(self.sim.save(), &self.bag.0))?)
                .map_err(|error| format!("cannot write {rest:?}: {error}"))?,
            "load" => {
                let saved = std::fs::read(rest).and_then(|json| Ok(serde_json::from_slice(&json)?));
                let (state, bag) =
                    saved.map_err(|error| format!("cannot read {rest:?}: {error}"))?;
                self.sim.load(&state)?;
                self.bag = Bag(bag);
            }
            "reload" => {
                let PackChanges { added, changed, removed, .. } = self.reload()?;
                let [added, changed, removed] = [added, changed, removed].map(|list| list.len());
                out.push(format!("{added} added, {changed} changed, {removed} removed"));
            }
            _ => out.push(HELP.to_owned()),
        }
        Ok(())
    }

    fn status(&self, out: &mut Vec<String>) -> Result {
        let sim = &self.sim;
        out.push(format!("{:.0} s; the meter reads {} W", sim.time(), sim.power_draw()));
        for object in sim.objects() {
            let id = object.id();
            for fuel in &object.spec().fuels {
                out.push(format!(
                    "{id}:{} holds {:.4} kg",
                    fuel.id,
                    sim.fuel_level((id, &fuel.id))?
                ));
            }
            for tank in &object.spec().tanks {
                out.push(format!(
                    "{id}:{} holds {:.1} L",
                    tank.id,
                    sim.tank_level((id, &tank.id))?
                ));
            }
        }
        for active in sim.emitters() {
            let (id, kind) = (sim.member_id(active.emitter)?, active.kind.as_str());
            out.push(format!("{id} gives off {kind} at {:.0}%", active.intensity * 100.0));
        }
        Ok(())
    }
}

fn name(sim: &Interactables, stack: &ItemStack) -> String {
    format!("{} x {}", stack.qty, sim.item_text(&stack.item))
}

fn tell(sim: &Interactables, event: &InteractEvent) -> Option<String> {
    use InteractEvent::*;
    let either = |flag: &bool, yes: &'static str, no| if *flag { yes } else { no };
    let news = match event {
        Message { text, .. } => return Some(format!("\"{text}\"")),
        Power { breaker: Some((circuit, on)), .. } => {
            format!("circuit {circuit} {}", either(on, "on", "off"))
        }
        Power { grid, .. } => format!("grid {}", either(grid, "up", "down")),
        Part { part, t, target, .. } if t == target => format!("{part} at {:.0}%", t * 100.0),
        Pickup { stack, .. } => format!("took {}", name(sim, stack)),
        Device { device, on: true, powered: true, channel: Some(n), .. } => {
            format!("{device} on channel {}", n + 1)
        }
        Device { device, on, powered, .. } => {
            format!("{device} {}", either(&(*on && *powered), "runs", "is still"))
        }
        Fixture { fixture, flowing, .. } => {
            format!("{fixture} {}", either(flowing, "flows", "is dry"))
        }
        Burner { burner, lit, .. } => format!("{burner} {}", either(lit, "burns", "is out")),
        Seat { seat, seated, .. } => {
            format!("you {} the {seat} seat", either(seated, "take", "leave"))
        }
        Container { container, open, .. } => {
            format!("{container} is {}", either(open, "open", "shut"))
        }
        Damage { target, hp, .. } => format!("{target} has {hp} hp"),
        Explosion { radius, .. } => format!("explodes, {radius:.1} m all round"),
        Lock { part, locked, .. } => format!("{part} is {}", either(locked, "locked", "unlocked")),
        Flag { flag, on } => format!("flag {flag} {}", either(on, "set", "cleared")),
        Given { stack, .. } => format!("got {}", name(sim, stack)),
        Taken { item, qty, .. } => format!("lost {qty} x {}", sim.item_text(item)),
        RuleStopped { chain, .. } => format!("rules stopped in a loop: {}", chain.join(" -> ")),
        Leak { .. } => "leaks".to_owned(),
        _ => return None,
    };
    Some(event.object().map_or(news.clone(), |object| format!("{object}: {news}")))
}

fn run() -> Result {
    let file = std::env::args_os().nth(1).map(PathBuf::from);
    let mut game = Game { file, sim: Interactables::new(), bag: Bag::default() };
    game.reload()?;
    let (input, mut output) = (std::io::stdin(), std::io::stdout());
    writeln!(output, "{} objects. Commands:\n{HELP}", game.sim.len())?;
    loop {
        write!(output, "> ")?;
        output.flush()?;
        let (mut line, mut out) = (String::new(), Vec::new());
        if input.lock().read_line(&mut line)? == 0 || line.trim() == "quit" {
            return Ok(writeln!(output)?);
        }
        if !input.is_terminal() {
            out.push(line.trim().to_owned());
        }
        if let Err(error) = game.command(line.trim(), &mut out) {
            out.push(error.to_string());
        }
        for event in game.sim.drain_events() {
            game.bag.follow(&event);
            out.extend(tell(&game.sim, &event));
        }
        out.iter().try_for_each(|line| writeln!(output, "{line}"))?;
    }
}

fn main() -> std::process::ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(1, |()| 0).into()
}
