//! The references and agreements of each kind of member.

use std::collections::BTreeMap;

use super::{Checker, MAX_SHAPES};
use crate::handle::Listed;
use crate::*;

fn ids<M: Listed>(spec: &ObjectSpec) -> impl Iterator<Item = &str> + Clone {
    M::of(spec).iter().map(M::id)
}

impl Checker<'_> {
    fn rides(&mut self, path: &str, part: &Option<String>) {
        self.local::<PartSpec>(path, "part", part.as_ref());
    }

    /// Something that can be at work, and so drive an emitter, a glow or a light.
    fn source(&mut self, path: &str, id: &str) {
        let spec = self.spec;
        let sources = ids::<BurnerSpec>(spec).chain(ids::<FixtureSpec>(spec));
        let sources = sources.chain(ids::<DeviceSpec>(spec)).chain(ids::<FuelSpec>(spec));
        self.among(&format!("{path}.source"), "burner, fixture, device or fuel", id, sources);
    }

    pub(super) fn parts(&mut self, path: &str) {
        let parts = self.each::<PartSpec>(path);
        let index: BTreeMap<_, _> = ids::<PartSpec>(self.spec).zip(0..).collect();
        let required =
            |(_, part): &(String, &PartSpec)| index.get(part.requires.as_deref()?).copied();
        let next: Vec<Option<usize>> = parts.iter().map(required).collect();
        for (i, (path, part)) in parts.iter().enumerate() {
            self.local::<PartSpec>(path, "requires", part.requires.as_ref());
            // A cycle is reported once, at its first part.
            let chain = || std::iter::successors(next[i], |&at| next[at]).take(parts.len());
            if chain().find(|&at| at <= i) == Some(i) {
                self.report.add(&format!("{path}.requires"), || {
                    let names = chain().take_while(|&at| at != i).take(8).map(|at| &parts[at].1.id);
                    let names: String = names.map(|id| format!("{id:?} -> ")).collect();
                    format!("makes a cycle, {0:?} -> {names}{0:?}; remove one `requires`", part.id)
                });
            }
        }
    }

    pub(super) fn containers(&mut self, path: &str) {
        for (path, container) in self.each::<ContainerSpec>(path) {
            self.local::<PartSpec>(&path, "access", container.access.as_ref());
            if let Some(table) = &container.loot {
                self.keyed(&format!("{path}.loot"), "loot table", table, |pack| &pack.loot);
            }
            for (i, slot) in container.slots.iter().enumerate() {
                self.rides(&format!("{path}.slots[{i}]"), &slot.part);
            }
            if let Some(contents) = &container.contents {
                self.contents(&format!("{path}.contents"), container, contents);
            }
        }
    }

    pub(super) fn contents(
        &mut self,
        path: &str,
        container: &ContainerSpec,
        contents: &[Option<ItemStack>],
    ) {
        for (i, stack) in contents.iter().enumerate() {
            let (path, Some(stack)) = (format!("{path}[{i}]"), stack) else { continue };
            let item = self.keyed(&format!("{path}.type"), "item", &stack.item, |p| &p.items);
            match container.slots.get(i) {
                None => self.refuse(true, &path, "has no slot; add one or remove this"),
                Some(slot) => {
                    self.refuse(!slot.fits(item), &path, "is too big for its slot; raise its `max`")
                }
            }
            let over = item.is_some_and(|item| stack.qty > item.stack);
            self.refuse(over, &format!("{path}.qty"), "is over the item's `stack`; lower it");
        }
    }

    pub(super) fn power(&mut self, path: &str) {
        self.each::<SocketSpec>(path);
        for (path, switch) in self.each::<SwitchSpec>(path) {
            self.rides(&path, &switch.part);
            for (i, device) in switch.controls.iter().enumerate() {
                self.link::<DeviceSpec>(&format!("{path}.controls[{i}]"), device);
            }
        }
        for (path, device) in self.each::<DeviceSpec>(path) {
            self.rides(&path, &device.part);
            self.automatic::<SocketSpec>(&path, "socket", device.socket.as_ref());
            self.local::<FixtureSpec>(&path, "fixture", device.fixture.as_ref());
            let both = device.socket.is_some() && device.circuit.is_some();
            self.refuse(both, &format!("{path}.socket"), "is given beside a circuit; keep one");
        }
    }

    pub(super) fn fuel_and_water(&mut self, path: &str) {
        const OVERFULL: &str = "is over the capacity; lower it";
        for (path, fuel) in self.each::<FuelSpec>(path) {
            self.local::<PartSpec>(&path, "valve", fuel.valve.as_ref());
            let over = fuel.capacity > 0.0 && fuel.level > Some(fuel.capacity);
            self.refuse(over, &format!("{path}.level"), OVERFULL);
        }
        for (path, burner) in self.each::<BurnerSpec>(path) {
            self.rides(&path, &burner.part);
            self.automatic::<FuelSpec>(&path, "fuel", burner.fuel.as_ref());
        }
        for (path, tank) in self.each::<TankSpec>(path) {
            let over = tank.capacity > 0.0 && tank.level > Some(tank.capacity);
            self.refuse(over, &format!("{path}.level"), OVERFULL);
        }
        for (path, fixture) in self.each::<FixtureSpec>(path) {
            self.rides(&path, &fixture.part);
            self.automatic::<TankSpec>(&path, "tank", fixture.tank.as_ref());
            if let Some(heater) = &fixture.heater {
                self.link::<DeviceSpec>(&format!("{path}.heater"), heater);
            }
        }
    }

    pub(super) fn scenery(&mut self, path: &str) {
        let spec = self.spec;
        self.each::<SeatSpec>(path);
        for (path, soft) in self.each::<SoftSpec>(path) {
            self.rides(&path, &soft.part);
        }
        for (path, emitter) in self.each::<EmitterSpec>(path) {
            self.source(&path, &emitter.source);
        }
        for (path, mirror) in self.each::<MirrorSpec>(path) {
            self.rides(&path, &mirror.part);
        }
        for (path, collider) in self.each::<ColliderSpec>(path) {
            self.rides(&path, &collider.part);
            let loose = collider.off_when_open && collider.part.is_none();
            self.refuse(loose, &format!("{path}.offWhenOpen"), "needs a part; name one in `part`");
        }
        for (path, wire) in self.each::<WireSpec>(path) {
            self.refuse(
                wire.points.len() < 2,
                &format!("{path}.points"),
                "is too short; give two or more",
            );
        }
        for (path, damage) in self.each::<DamageSpec>(path) {
            let targets =
                ["self"].into_iter().chain(ids::<PartSpec>(spec)).chain(ids::<FuelSpec>(spec));
            let targets = targets.chain(ids::<TankSpec>(spec)).chain(ids::<MirrorSpec>(spec));
            let targets = targets.chain(ids::<SoftSpec>(spec));
            self.among(&format!("{path}.target"), "target", &damage.target, targets);
        }
        for (i, light) in spec.lights.iter().enumerate() {
            let path = format!("{path}.lights[{i}]");
            self.rides(&path, &light.part);
            if let Some(source) = &light.source {
                self.source(&path, source);
            }
        }
    }

    pub(super) fn interactions(&mut self, path: &str) {
        for (path, interaction) in self.each::<InteractionSpec>(path) {
            self.rides(&path, &interaction.part);
            match &interaction.requires {
                Some(PartGate { object: Some(object), part }) => {
                    self.remote::<PartSpec>(
                        &format!("{path}.requires"),
                        &format!("{object}:{part}"),
                    );
                }
                Some(gate) => {
                    self.local::<PartSpec>(&path, "requires.part", Some(&gate.part));
                }
                None => {}
            }
            self.condition(&format!("{path}.if"), interaction.condition.as_ref());
            self.action(&format!("{path}.action"), &interaction.action);
        }
    }

    fn action(&mut self, path: &str, action: &ActionSpec) {
        use ActionSpec::*;
        match action {
            TogglePart { part } => {
                self.local::<PartSpec>(path, "part", Some(part));
            }
            ToggleBreaker { part, .. } => self.rides(path, part),
            ToggleSwitch { switch } => {
                self.local::<SwitchSpec>(path, "switch", Some(switch));
            }
            ToggleFixture { fixture } => {
                self.local::<FixtureSpec>(path, "fixture", Some(fixture));
            }
            Sit { seat } => {
                self.local::<SeatSpec>(path, "seat", Some(seat));
            }
            ToggleDevice { device } | CycleDevice { device } => {
                self.local::<DeviceSpec>(path, "device", Some(device));
            }
            ToggleBurner { burner } | Ignite { burner } => {
                self.local::<BurnerSpec>(path, "burner", Some(burner));
            }
            OpenContainer { container } => {
                self.local::<ContainerSpec>(path, "container", Some(container));
            }
            Take { container, slot } | Read { container, slot } => {
                let container = self.local::<ContainerSpec>(path, "container", Some(container));
                let past = container.is_some_and(|container| *slot >= Some(container.slots.len()));
                self.refuse(past, &format!("{path}.slot"), "is past the last slot; count from 0");
            }
            Emit { .. } => {}
            UseKeypad { keypad } => {
                self.local::<KeypadSpec>(path, "keypad", Some(keypad));
            }
            PressKey { keypad, key } => {
                self.local::<KeypadSpec>(path, "keypad", Some(keypad));
                key.iter().for_each(|key| self.key(&format!("{path}.key"), key));
            }
            ToggleFuel { fuel } => {
                let fuel = self.local::<FuelSpec>(path, "fuel", Some(fuel));
                let fixed = fuel.is_some_and(|fuel| fuel.valve.is_none());
                self.refuse(fixed, &format!("{path}.fuel"), "has no valve; give it one");
            }
        }
    }

    pub(super) fn visuals(&mut self, owner: &str, visuals: &[VisualSpec]) {
        let mut shapes = 0_usize;
        for (i, visual) in visuals.iter().enumerate() {
            let path = format!("{owner}.visuals[{i}]");
            self.rides(&path, &visual.part);
            self.local::<SoftSpec>(&path, "soft", visual.soft.as_ref());
            for (node, part) in &visual.nodes {
                self.local::<PartSpec>(&path, &format!("nodes.{node}"), Some(part));
            }
            if let Some(MaterialRef::Named(name)) = &visual.material {
                self.keyed(&format!("{path}.material"), "material", name, |pack| &pack.materials);
            }
            if let Some(glow) = &visual.glow {
                self.source(&format!("{path}.glow"), &glow.source);
            }
            if let Some(level) = &visual.level {
                let stores = ids::<TankSpec>(self.spec).chain(ids::<FuelSpec>(self.spec));
                self.among(&format!("{path}.level"), "tank or fuel", level, stores);
            }
            let (lathe, model) = (visual.shape == VisualShape::Lathe, visual.model.is_some());
            let placed = VisualSpec::new().center_and_size() != (visual.pos, visual.size);
            let faults = [
                (
                    lathe && visual.profile.len() < 2,
                    "profile",
                    "is too short; give two or more points",
                ),
                (
                    !lathe && !visual.profile.is_empty(),
                    "profile",
                    "needs a lathe; set `shape` to it",
                ),
                (
                    visual.profile.iter().any(|p| p[0] < 0.0),
                    "profile",
                    "has a radius below 0; raise it",
                ),
                (!model && !visual.nodes.is_empty(), "nodes", "needs a model; name one in `model`"),
                (!model && visual.clip.is_some(), "clip", "needs a model; name one in `model`"),
                (placed && visual.bounds.is_some(), "box", "is given beside pos or size; keep one"),
                (
                    visual.solid && visual.soft.is_some(),
                    "solid",
                    "is set on a soft visual; remove it",
                ),
                (visual.solid && lathe && !model, "solid", "needs a known size; add a collider"),
            ];
            for (wrong, field, message) in faults {
                self.refuse(wrong, &format!("{path}.{field}"), message);
            }
            if visual.solid && model {
                self.report.needs_version_2(&format!("{path}.solid"));
            }
            let repeats = visual.repeat.as_ref().map_or(1, |repeat| repeat.count as usize);
            shapes = shapes.saturating_add((1 + visual.copies.len()) * repeats);
        }
        if shapes > MAX_SHAPES {
            let message = || format!("come to {shapes} shapes; keep to {MAX_SHAPES} in one object");
            self.report.add(&format!("{owner}.visuals"), message);
        }
    }
}
