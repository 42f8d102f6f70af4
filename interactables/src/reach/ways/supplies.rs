//! What power, fuel and water do by themselves.

use super::super::facts::{Need, Var};
use super::Lister;
use crate::sim::Key;
use crate::sim::conditions::{Machine, Store};
use crate::*;

/// The ways for all of some needs to hold, and for one of them to fail, read the same variables.
fn reading(needs: &[Need]) -> Vec<Need> {
    needs.iter().flat_map(Need::leaves).map(|(var, _)| Need::Reads(var.clone())).collect()
}

impl Lister<'_> {
    pub(super) fn supplies(&mut self, object: &PlacedObject) {
        let shown = |part: &Option<String>| object.named::<PartSpec>(part);
        for (key, spec) in object.each::<DeviceSpec>() {
            self.device(key, object.named::<FixtureSpec>(&spec.fixture));
            self.showing(shown(&spec.part), Var::On(Machine::Device(key)));
        }
        for (key, spec) in object.each::<BurnerSpec>() {
            self.burner(key);
            self.showing(shown(&spec.part), Var::On(Machine::Burner(key)));
        }
        for (key, spec) in object.each::<FixtureSpec>() {
            self.fixture(key);
            self.showing(shown(&spec.part), Var::On(Machine::Fixture(key)));
        }
        for (key, spec) in object.each::<SwitchSpec>() {
            self.showing(shown(&spec.part), Var::Switch(key));
        }
        for interaction in object.interactions() {
            if let ActionSpec::ToggleBreaker { circuit, part, .. } = &interaction.action {
                self.showing(shown(part), Var::Breaker(circuit.clone()));
            }
        }
        for (key, _) in
            object.each::<TankSpec>().filter(|(_, it)| it.rain_area > 0.0 && self.sim.rain() > 0.0)
        {
            self.by_itself(
                "the rain".to_owned(),
                Vec::new(),
                [(Var::Level(Store::Tank(key)), true)],
            );
        }
    }

    /// A rocker or a knob follows what it shows.
    fn showing(&mut self, part: Option<Key>, shown: Var) {
        let Some(part) = part else { return };
        for on in [false, true] {
            let name = format!("moving {}", self.sim.path::<PartSpec>(part));
            self.by_itself(name, vec![Need::Is(shown.clone(), on)], [(Var::Open(part), on)]);
        }
    }

    /// The ways for something to start working, and to stop.
    fn working(&mut self, name: String, var: &Var, needs: Vec<Need>) {
        self.by_itself(name.clone(), reading(&needs), [(var.clone(), false)]);
        self.by_itself(name, needs, [(var.clone(), true)]);
    }

    fn not_empty(&self, store: Store) -> Need {
        self.level(store, f64::MIN_POSITIVE, f64::INFINITY, true)
    }

    fn device(&mut self, key: Key, inlet: Option<Key>) {
        let (sim, spec) = (self.sim, self.sim.spec::<DeviceSpec>(key));
        let (name, running) =
            (format!("running {}", sim.path::<DeviceSpec>(key)), Var::Running(key));
        let mut needs = vec![Need::Is(Var::On(Machine::Device(key)), true)];
        if spec.electric {
            let socket = sim.socket_of(key).map(|socket| sim.spec::<SocketSpec>(socket));
            let circuit =
                spec.circuit.as_ref().or(socket.and_then(|socket| socket.circuit.as_ref()));
            needs.push(Need::Is(Var::Grid, true));
            needs.extend(circuit.map(|circuit| Need::Is(Var::Breaker(circuit.clone()), true)));
            if spec.circuit.is_none() && socket.is_none() {
                needs.push(Need::Never("a free socket within 2 m".to_owned()));
            }
        }
        self.working(name.clone(), &running, needs);
        for (fixture, on) in
            inlet.into_iter().flat_map(|fixture| [(fixture, false), (fixture, true)])
        {
            let gives = [(Var::On(Machine::Fixture(fixture)), on)];
            self.by_itself(name.clone(), vec![Need::Is(running.clone(), on)], gives);
        }
    }

    fn burner(&mut self, key: Key) {
        let (sim, on, lit) = (self.sim, Var::On(Machine::Burner(key)), Var::Lit(key));
        let (name, source) =
            (format!("burning {}", sim.path::<BurnerSpec>(key)), sim.source_of(key));
        let mut needs = vec![Need::Is(on.clone(), true)];
        needs.extend(
            sim.spec::<BurnerSpec>(key).needs_ignition.then_some(Need::Is(Var::Sparked(key), true)),
        );
        needs.push(source.map_or(Need::Never("gas within 2 m".to_owned()), |fuel| {
            self.not_empty(Store::Fuel(fuel))
        }));
        needs.extend(
            source.and_then(|fuel| sim.valve(fuel)).map(|valve| Need::Is(Var::Open(valve), true)),
        );
        if sim.burns_solids(key) {
            self.by_itself(name.clone(), reading(&needs), [(on, false)]);
        }
        self.working(name.clone(), &lit, needs);
        let falls = source.map(|fuel| (Var::Level(Store::Fuel(fuel)), false));
        self.by_itself(name, vec![Need::Is(lit, true)], falls);
    }

    fn fixture(&mut self, key: Key) {
        let (sim, on) = (self.sim, Var::On(Machine::Fixture(key)));
        let (name, tank) = (
            format!("running {}", sim.path::<FixtureSpec>(key)),
            sim.tank_of(key).map(Store::Tank),
        );
        let water = tank.map_or(Need::Never("a tank".to_owned()), |tank| self.not_empty(tank));
        self.working(name.clone(), &Var::Flowing(key), vec![Need::Is(on.clone(), true), water]);
        let ends =
            (sim.spec::<FixtureSpec>(key).kind == FixtureKind::Flush).then(|| (on.clone(), false));
        let falls = tank.map(|tank| (Var::Level(tank), false));
        self.by_itself(name, vec![Need::Is(on, true)], falls.into_iter().chain(ends));
    }

    /// A tank that is destroyed leaks, and gas explodes.
    pub(super) fn spilling(&mut self, target: Key) {
        let stores = [
            self.sim.holed_tank(target).map(Store::Tank),
            self.sim.holed_gas(target).map(Store::Fuel),
        ];
        let falls = stores.into_iter().flatten().map(|store| (Var::Level(store), false));
        self.by_itself("a leak".to_owned(), vec![Need::Is(Var::Destroyed(target), true)], falls);
    }
}
