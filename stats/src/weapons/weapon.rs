//! One weapon's ammunition and clocks.

use super::{FireMode, Misfire, Projectile, Shot, Volley, WeaponSpec, WeaponTrigger};
use crate::check::{self, LONGEST_BUSY_STEP, validated};
use crate::countdown::{Countdown, SLACK};
use crate::{Mana, StatError};
use playhouse_math::{Rng, Vec3};

const LAUNCH_LIMIT: usize = 250_000;

validated! {
    /// A weapon in play: a named [`WeaponSpec`] with its ammunition, cooldown and reload.
    ///
    /// ```
    /// # use playhouse_stats::{*, math::*};
    /// let bullet = ProjectileSpec::new(30.0, 40.0).with_effect(HitEffect::damage(15.0));
    /// let mut gun = Weapon::new("handgun", WeaponSpec::new(0.2, bullet).with_magazine(6, 2.0));
    ///
    /// let volley = gun.update(0.5, WeaponTrigger::Held, None)?;
    /// let bullets = gun.launch(&volley.shots, FORWARD, &mut Rng::new(1))?;
    /// assert_eq!((bullets.len(), gun.ammo()), (3, Some(3)));
    /// # Ok::<(), StatError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    @component("playhouse.Weapon")
    pub struct Weapon {
        name: String,
        spec: WeaponSpec,
        /// Zero for a weapon with no magazine.
        rounds: u32,
        cooldown: Countdown,
        reload: Option<Countdown>,
        charged: f64,
        awaits_release: bool,
    }
}

impl Weapon {
    /// A weapon that is loaded and ready.
    pub fn new(name: impl Into<String>, spec: WeaponSpec) -> Self {
        Self {
            name: name.into(),
            rounds: spec.magazine.map_or(0, |magazine| magazine.rounds),
            spec,
            cooldown: Countdown::default(),
            reload: None,
            charged: 0.0,
            awaits_release: false,
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its definition.
    pub fn spec(&self) -> &WeaponSpec {
        &self.spec
    }

    /// The rounds in the magazine, or `None` if it has no magazine.
    pub fn ammo(&self) -> Option<u32> {
        self.spec.magazine.map(|_| self.rounds)
    }

    /// Whether it has cooled down and is not reloading.
    pub fn is_ready(&self) -> bool {
        self.busy_for() <= SLACK
    }

    /// Whether the magazine is being filled.
    pub fn is_reloading(&self) -> bool {
        self.reload.is_some()
    }

    /// Seconds until it has cooled down.
    pub fn cooldown_remaining(&self) -> f32 {
        self.cooldown.seconds()
    }

    /// From 0 to 1 while reloading, and otherwise `None`.
    pub fn reload_progress(&self) -> Option<f32> {
        Some(1.0 - share(self.reload?.0, self.spec.magazine?.reload))
    }

    /// From 0 to 1 as the trigger is held. Always 0 for a weapon that needs no charge.
    pub fn charge_progress(&self) -> f32 {
        share(self.charged, self.spec.charge)
    }

    /// Starts a reload and returns `true`, unless it is full, is reloading or has no magazine.
    /// Firing the last round starts one by itself.
    pub fn reload(&mut self) -> bool {
        match self.spec.magazine {
            Some(magazine) if self.rounds < magazine.rounds && !self.is_reloading() => {
                self.reload = Some(Countdown::new(magazine.reload));
                self.charged = 0.0;
                true
            }
            _ => false,
        }
    }

    /// Fills the magazine at once, as a pickup might, and ends any reload.
    pub fn refill(&mut self) {
        self.rounds = self.spec.magazine.map_or(0, |magazine| magazine.rounds);
        self.reload = None;
    }

    /// Changes the definition, for an upgrade or an edited file. Ammunition and clocks carry over
    /// as far as they fit.
    pub fn set_spec(&mut self, spec: WeaponSpec) -> Result<(), StatError> {
        spec.validate().map_err(|error| error.within("weapon", &self.name))?;
        let old = std::mem::replace(&mut self.spec, spec);
        self.cooldown.0 = self.cooldown.0.min(self.spec.cooldown.into());
        self.charged = self.charged.min(self.spec.charge.into());
        match old.magazine.and(self.spec.magazine) {
            Some(magazine) => {
                self.rounds = self.rounds.min(magazine.rounds);
                self.reload = self.reload.map(|left| Countdown(left.0.min(magazine.reload.into())));
            }
            None => self.refill(),
        }
        Ok(())
    }

    /// Lets `dt` seconds (at most 60) pass, firing each time the weapon can while the trigger is
    /// held. Shots fall at their exact times within the step, so the fire rate does not depend on
    /// the frame rate. `mana` pays for them; a shot that is not fired costs nothing.
    ///
    /// Update a holstered weapon too, with the trigger released, so that it goes on reloading.
    pub fn update(
        &mut self,
        dt: f32,
        trigger: WeaponTrigger,
        mut mana: Option<&mut Mana>,
    ) -> Result<Volley, StatError> {
        self.check_update(dt, mana.as_deref())?;
        let (mut volley, mut left) = (Volley::default(), f64::from(dt));
        let held = trigger == WeaponTrigger::Held;
        if !held {
            (self.charged, self.awaits_release) = (0.0, false);
        }
        while held && left > 0.0 && !self.awaits_release {
            let wait = self.busy_for() + (f64::from(self.spec.charge) - self.charged).max(0.0);
            // A shot that falls on the end of this step opens the next one.
            if wait > 0.0 && wait >= left - SLACK {
                break;
            }
            self.pass(wait, trigger, &mut volley);
            left -= wait;
            if !self.pay(mana.as_deref_mut())? {
                volley.misfire = Some(Misfire::NotEnoughMana);
                break;
            }
            self.discharge(&mut volley);
            volley.shots.push(Shot { age: left as f32 });
        }
        let idle = held && dt > 0.0 && volley.shots.is_empty();
        volley.misfire = idle.then(|| volley.misfire.unwrap_or_else(|| self.hindrance()));
        self.pass(left, trigger, &mut volley);
        Ok(volley)
    }

    /// The projectiles of these shots, each one's pellets in turn. `aim` may have any length but
    /// zero. `rng` is drawn from only if the weapon has spread. One call makes at most 250,000.
    pub fn launch(
        &self,
        shots: &[Shot],
        aim: Vec3,
        rng: &mut Rng,
    ) -> Result<Vec<Projectile>, StatError> {
        let mut projectiles = Vec::new();
        if shots.is_empty() {
            return Ok(projectiles);
        }
        self.validate()?;
        let aim = Projectile::heading(aim).map_err(|error| error.within("weapon", &self.name))?;
        let total = shots.len().saturating_mul(self.spec.pellets as usize);
        check::count("projectiles in one launch", total, LAUNCH_LIMIT)
            .map_err(|error| error.within("weapon", &self.name))?;
        shots.iter().try_for_each(|shot| check::amount("a shot's age", shot.age))?;
        for shot in shots {
            projectiles.extend((0..self.spec.pellets).map(|_| {
                let direction = scatter(aim, self.spec.spread, rng);
                Projectile::new(self.spec.projectile.clone(), direction).with_lead(shot.age)
            }));
        }
        Ok(projectiles)
    }

    /// Reports a bad number in its definition.
    pub fn validate(&self) -> Result<(), StatError> {
        let checked = self.spec.validate().and_then(|()| self.validate_state());
        checked.map_err(|error| error.within("weapon", &self.name))
    }

    fn validate_state(&self) -> Result<(), StatError> {
        self.cooldown.validate("the cooldown left")?;
        self.reload.map_or(Ok(()), |left| left.validate("the reload left"))?;
        check::between("the charge so far", self.charged as f32, 0.0, self.spec.charge)?;
        let fits = match self.spec.magazine {
            Some(full) => self.rounds <= full.rounds && (self.rounds > 0 || self.is_reloading()),
            None => self.rounds == 0 && !self.is_reloading(),
        };
        check::holds(fits, "`rounds` must fit the magazine, and an empty one must be reloading")
    }

    pub(super) fn check_update(&self, dt: f32, mana: Option<&Mana>) -> Result<(), StatError> {
        check::between("the time step", dt, 0.0, LONGEST_BUSY_STEP)?;
        mana.map_or(Ok(()), Mana::validate)?;
        self.validate()
    }

    fn busy_for(&self) -> f64 {
        self.cooldown.0.max(self.reload.unwrap_or_default().0)
    }

    fn hindrance(&self) -> Misfire {
        if self.is_reloading() {
            Misfire::Reloading
        } else if self.awaits_release {
            Misfire::NotReleased
        } else if self.cooldown.is_running() {
            Misfire::CoolingDown
        } else {
            Misfire::Charging
        }
    }

    /// Runs the clocks for a stretch in which nothing is fired.
    fn pass(&mut self, dt: f64, trigger: WeaponTrigger, volley: &mut Volley) {
        if trigger == WeaponTrigger::Held && !self.awaits_release {
            let charging = (dt - self.busy_for()).max(0.0);
            self.charged = (self.charged + charging).min(self.spec.charge.into());
        }
        self.cooldown.run(dt);
        if let Some(reload) = &mut self.reload {
            reload.run(dt);
            if !reload.is_running() {
                self.refill();
                volley.reload_finished = true;
            }
        }
    }

    fn pay(&self, mana: Option<&mut Mana>) -> Result<bool, StatError> {
        mana.map_or(Ok(self.spec.mana_cost == 0.0), |mana| mana.spend(self.spec.mana_cost))
    }

    fn discharge(&mut self, volley: &mut Volley) {
        self.cooldown = Countdown::new(self.spec.cooldown);
        self.charged = 0.0;
        self.awaits_release = self.spec.mode == FireMode::Single;
        self.rounds = self.rounds.saturating_sub(1);
        if self.rounds == 0 {
            volley.reload_started |= self.reload();
        }
    }
}

fn share(part: f64, whole: f32) -> f32 {
    if whole > 0.0 { (part as f32 / whole).min(1.0) } else { 0.0 }
}

/// A direction drawn evenly from the cone around the unit vector `aim`.
fn scatter(aim: Vec3, spread: f32, rng: &mut Rng) -> Vec3 {
    use playhouse_math::float::{cos, sin};
    if spread == 0.0 {
        return aim;
    }
    // Working from the half angle keeps narrow cones from rounding to a line.
    let half = sin(spread / 2.0);
    let drop = 2.0 * half * half * rng.next_f32();
    let sideways = (drop * (2.0 - drop)).sqrt();
    let turn = rng.next_f32() * std::f32::consts::TAU;
    let across = aim.cross(&if aim.y.abs() < 0.9 { Vec3::y() } else { Vec3::x() }).normalize();
    aim * (1.0 - drop) + (across * cos(turn) + aim.cross(&across) * sin(turn)) * sideways
}
