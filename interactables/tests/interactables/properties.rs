//! What holds under any run of actions.

use std::collections::BTreeMap;

use playhouse_math::vec3;

use super::*;

/// Plays at random, and keeps account of what it takes out of the world and brings into it.
#[derive(Clone)]
struct Player {
    rng: LootRng,
    bag: Vec<ItemStack>,
    fuel_added: f64,
    water_added: f64,
}

impl Player {
    fn new(seed: u32) -> Self {
        Self { rng: LootRng::new(seed), bag: Vec::new(), fuel_added: 0.0, water_added: 0.0 }
    }

    fn play(&mut self, sim: &mut Interactables) -> Result<(), InteractError> {
        let (pick, x) = (self.rng.next_u32() as usize, self.rng.next_f64());
        match self.rng.next_u32() % 32 {
            0..14 => {
                let all: Vec<_> = sim.interactions().collect();
                let chosen = &all[pick % all.len()];
                let outcome = sim.act(chosen.handle);
                assert_eq!(outcome.as_ref().err().and_then(InteractError::refusal), chosen.refusal);
                if let Ok(Outcome::Took(stack)) = outcome {
                    self.bag.push(stack);
                }
            }
            14 | 15 => {
                let container = ["cupboard:shelf", "cupboard:drawer"][pick % 2];
                self.bag.pop_if(|stack| sim.put(container, stack).is_ok());
            }
            16 => self.water_added += sim.refill("cistern:water", x * 50.0)?,
            17 => self.fuel_added += sim.refuel(["hearth:logs", "gas_bottle:gas"][pick % 2], x)?,
            18 => sim.set_rain(x * 40.0 * (pick % 2) as f64)?,
            19 => sim.damage(
                ["cistern", "gas_bottle"][pick % 2],
                ["water", "gas"][pick % 2],
                x as f32 * 20.0,
            )?,
            20 => sim.repair("cistern", "water")?,
            21 => sim.set_grid(x < 0.8),
            22 => sim.set_wind(vec3(x as f32, 0.0, 1.0) * (pick % 2) as f32)?,
            23 => drop(sim.push(vec3(2.0, 1.0, 2.2), 0.5, vec3(x as f32, 0.0, -1.0))?),
            24 => {
                let id = ["stove", "radio", "desk_socket", "washer"][pick % 4];
                sim.move_object(
                    id,
                    Placement::at([x as f32 * 6.0 - 3.0, 0.0, -2.0]).turned(x as f32),
                )?;
            }
            25 => drop(sim.fit_sweep("cupboard:door", |_, z| z > x as f32 - 1.5)?),
            26 => sim.update(x * 100.0)?,
            _ => sim.update(x * 0.4)?,
        }
        Ok(())
    }

    /// The items, fuel and water that there would be had nothing been added.
    fn totals(
        &self,
        sim: &Interactables,
    ) -> Result<(BTreeMap<String, u32>, f64, f64), InteractError> {
        let mut items = BTreeMap::new();
        let held = [
            sim.contents("cupboard:shelf")?,
            sim.contents("cupboard:drawer")?,
            sim.contents("desk:top")?,
        ];
        for stack in held.into_iter().flatten().flatten().chain(&self.bag) {
            *items.entry(stack.item.clone()).or_default() += stack.qty;
        }
        let used = sim.usage();
        let fuel = sim.fuel_level("hearth:logs")? + sim.fuel_level("gas_bottle:gas")?;
        let water = sim.tank_level("cistern:water")? - used.water_collected;
        Ok((
            items,
            fuel + used.fuel_burned + used.fuel_exploded - self.fuel_added,
            water + used.water_drawn + used.water_leaked - self.water_added,
        ))
    }
}

#[test]
fn items_fuel_and_water_are_conserved() -> Test {
    let mut kinds = Vec::new();
    for seed in 1..=6 {
        let (mut sim, mut player) = (cabin(), Player::new(seed));
        let (items, ..) = player.totals(&sim)?;
        for _ in 0..800 {
            player.play(&mut sim)?;
            let now = player.totals(&sim)?;
            assert_eq!(now.0, items);
            assert_near(now.1, 15.0);
            assert_near(now.2, 400.0);
        }
        for kind in sim.events().iter().map(std::mem::discriminant) {
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
    }
    assert_eq!(kinds.len(), 13, "the runs raise every kind of event");
    Ok(())
}

#[test]
fn saving_and_loading_at_any_moment_changes_no_later_event() -> Test {
    for seed in 1..=2 {
        let (mut sim, mut player) = (cabin(), Player::new(seed));
        let (mut other, mut other_player) = (cabin(), Player::new(seed));
        for step in 0..500 {
            player.play(&mut sim)?;
            other_player.play(&mut other)?;
            assert_eq!(other.drain_events(), sim.drain_events(), "step {step}");
            let state = InteractablesState::from_json(other.save().to_json())?;
            if step % 25 == 0 {
                other = cabin();
            }
            other.load(&state)?;
            assert_eq!(other.save(), sim.save());
        }
    }
    Ok(())
}

#[test]
fn the_whole_simulation_has_the_same_bytes_with_or_without_a_save() -> Test {
    let (mut sim, mut player) = (cabin(), Player::new(9));
    let (mut other, mut other_player) = (sim.clone(), player.clone());
    let stool = ObjectSpec::new("stool").seat(SeatSpec::new("top", HERE, HERE));
    let mut pack = Pack::from_json(CABIN)?;
    for step in 0..360_usize {
        pack.specs[step % 16].visuals.push(VisualSpec::new());
        for (sim, player) in [(&mut sim, &mut player), (&mut other, &mut other_player)] {
            player.play(sim)?;
            let id = format!("stool{}", step % 7);
            match step % 45 {
                0 => drop(sim.apply(&pack)?),
                1 => drop((sim.drain_events(), sim.drain_changed())),
                _ if step % 5 == 0 && sim.remove(&id).is_err() => drop(sim.add(id, &stool, HERE)?),
                _ => {}
            }
        }
        other = match step % 12 {
            0 => rmp_serde::from_slice(&bytes(&other))?,
            4 => rmp_serde::from_slice(&rmp_serde::to_vec(&other)?)?,
            8 => serde_json::from_str(&serde_json::to_string(&other)?)?,
            _ => other,
        };
        assert!(bytes(&other) == bytes(&sim), "step {step}");
    }
    Ok(())
}

#[test]
fn one_update_of_an_hour_drains_what_216000_small_ones_do() -> Test {
    let mut long = cabin();
    long.set_rain(13.0)?;
    long.set_part("gas_bottle:valve", 1.0)?;
    long.set_burner("stove:ring", true)?;
    long.ignite("hearth:grate")?;
    long.set_fixture("sink:tap", true)?;
    long.set_fixture("toilet:flush", true)?;
    let mut short = long.clone();
    long.update(3600.0)?;
    (0..216_000).try_for_each(|_| short.update(1.0 / 60.0))?;
    for sim in [&long, &short] {
        assert_near(sim.fuel_level("gas_bottle:gas")?, 13.0 - 0.00005 * 3599.8);
        assert_near(sim.tank_level("cistern:water")?, 400.0 + 260.0 - 360.0 - 6.0);
        assert_eq!(sim.fuel_level("hearth:logs")?, 0.0);
    }
    assert!((long.usage().fuel_burned - short.usage().fuel_burned).abs() < 1e-9);
    assert_eq!(long.events().len(), short.events().len());
    Ok(())
}
