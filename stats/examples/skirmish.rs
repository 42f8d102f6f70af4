//! A hero holds off a pack of ghouls, with no engine: the objects are a `Vec` and the screen is a log.

use playhouse_stats::{math::*, *};

const WEAPONS: &str = r#"{
  "version": 1,
  "weapons": {
    "handgun": {
      "cooldown": 0.2,
      "magazine": { "rounds": 6, "reload": 2 },
      "projectile": {
        "speed": 30, "range": 40,
        "effects": [{ "damage": 15 }, { "knockback": { "speed": 4 } }]
      }
    },
    "frost wand": {
      "cooldown": 0.5,
      "mana_cost": 15,
      "projectile": {
        "speed": 25, "range": 50,
        "effects": [{ "area": { "radius": 3, "effects": [
          { "slow": { "factor": 0.4, "duration": 2 } },
          { "damage_over_time": { "source": "frostbite", "per_second": 6, "duration": 2 } }
        ] } }]
      }
    }
  }
}"#;

const DT: f32 = 1.0 / 60.0;

struct Ghoul {
    position: Vec3,
    health: Health,
    speed: MoveSpeed,
    knockback: Option<Knockback>,
}

struct Pack(Vec<Ghoul>);

impl Pack {
    fn living(&self) -> impl Iterator<Item = (usize, Vec3)> {
        let all = self.0.iter().enumerate();
        all.filter(|(_, ghoul)| ghoul.health.is_alive()).map(|(id, ghoul)| (id, ghoul.position))
    }
}

impl Battlefield for Pack {
    type Id = usize;
    type Error = StatError;

    fn health(&mut self, ghoul: usize) -> Option<&mut Health> {
        Some(&mut self.0[ghoul].health)
    }

    fn move_speed(&mut self, ghoul: usize) -> Option<&mut MoveSpeed> {
        Some(&mut self.0[ghoul].speed)
    }

    fn is_knocked_back(&self, ghoul: usize) -> bool {
        self.0[ghoul].knockback.is_some()
    }

    fn knock_back(&mut self, ghoul: usize, knockback: Knockback) -> Result<(), StatError> {
        self.0[ghoul].knockback = Some(knockback);
        Ok(())
    }

    fn within(&mut self, center: Vec3, radius: f32) -> Vec<(usize, Vec3)> {
        self.living().filter(|(_, at)| (at - center).norm() <= radius).collect()
    }
}

impl Ghoul {
    fn new(position: Vec3) -> Self {
        Self { position, health: Health::new(60.0), speed: MoveSpeed::new(4.0), knockback: None }
    }

    fn update(&mut self) -> Result<(), StatError> {
        match &mut self.knockback {
            Some(shove) => self.position += shove.update(DT)?,
            None => self.position = self.speed.step_towards(self.position, ORIGIN, DT)?,
        }
        self.knockback.take_if(|shove| shove.is_finished());
        self.speed.update(DT)?;
        self.health.update(DT)?;
        Ok(())
    }
}

fn main() -> Result<(), StatError> {
    let arsenal = Arsenal::from_json(WEAPONS)?;
    let mut hands =
        Loadout::new(arsenal.weapon("handgun")?).with_secondary(arsenal.weapon("frost wand")?);
    let mut health = Health::new(50.0).with_invulnerability(0.5);
    let mut mana = Mana::new(100.0).with_regeneration(2.0);
    let mut intent = Intent::new();
    let mut rng = Rng::new(7);
    let mut pack = Pack((0..6).map(|n| Ghoul::new(vec3(n as f32 - 2.5, 0.0, -16.0))).collect());
    let mut bullets: Vec<(Vec3, Projectile)> = Vec::new();

    for frame in 0..3600 {
        let say = |what: &str| println!("{:5.2} s  {what}", frame as f32 * DT);
        let nearest = pack.living().min_by(|a, b| a.1.norm().total_cmp(&b.1.norm()));
        let Some((_, nearest)) = nearest else {
            say(&format!("the hero wins with {:.0} health", health.current()));
            break;
        };
        if nearest.norm() < 1.0 && health.hurt(5.0)?.died {
            say("the hero falls");
            break;
        }
        health.update(DT)?;
        mana.update(DT)?;

        // Use the wand only while the handgun reloads.
        let holds_gun = hands.primary.as_ref().is_some_and(|weapon| weapon.name() == "handgun");
        intent.swap = holds_gun == hands.iter().any(Weapon::is_reloading);
        intent = intent.shooting(nearest);
        let volley = hands.update(DT, &mut intent, Some(&mut mana))?;
        if let Some(weapon) = &hands.primary {
            let aim = intent.aim_direction().unwrap_or(FORWARD);
            let fired = weapon.launch(&volley.shots, aim, &mut rng)?;
            bullets.extend(fired.into_iter().map(|bullet| (ORIGIN, bullet)));
            if volley.reload_started {
                say(&format!(
                    "{} reloads, with {:.0} mana to fall back on",
                    weapon.name(),
                    mana.current()
                ));
            }
        }

        for (position, mut bullet) in std::mem::take(&mut bullets) {
            let flight = bullet.update(DT, position)?;
            let hit = pack
                .living()
                .filter_map(|(id, at)| Some((id, flight.hit_sphere(at, 0.5)?)))
                .min_by(|a, b| (a.1 - position).norm().total_cmp(&(b.1 - position).norm()));
            let impact = match hit {
                Some((id, point)) => Impact::new(point, flight.direction(), Some(id)),
                None if flight.spent => Impact::new(flight.to, flight.direction(), None),
                None => {
                    bullets.push((flight.to, bullet));
                    continue;
                }
            };
            impact.apply(bullet.effects(), &mut pack)?;
        }

        for (id, ghoul) in pack.0.iter_mut().enumerate() {
            ghoul.update()?;
            if ghoul.health.take_changes().is_some_and(|change| change.died) {
                say(&format!("ghoul {id} dies"));
            }
        }
    }
    Ok(())
}
