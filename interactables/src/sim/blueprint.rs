//! A checked spec with its interactions worked out, shared by every object of that spec.

use std::collections::BTreeMap;
use std::sync::Arc;

use playhouse_math::Vec3;

use super::surfaces::Surface;
use crate::error::Result;
use crate::format::{check_built, check_spec};
use crate::handle::Listed;
use crate::*;

#[derive(Debug)]
pub(crate) struct Blueprint {
    /// The spec as it was given.
    pub given: ObjectSpec,
    /// The same with its derived interactions, and without visuals.
    pub derived: ObjectSpec,
    /// For each part, whether it shows the state of something else. Such a part does not close
    /// with the one that it requires.
    pub shows_state: Vec<bool>,
    /// The boxes that a gaze can hit. There are none if there is nothing to use.
    pub surfaces: Vec<Surface>,
    /// A power of two: the metres from the origin within which the surfaces stay, in any pose.
    pub size_class: Option<u32>,
    /// As `size_class`, for the solid boxes and the damage targets of a spec that has any of those.
    pub damage_class: Option<u32>,
    /// Whether a member names a sound that loops.
    pub has_loops: bool,
    /// `given` as JSON, which is its identity.
    pub text: Arc<str>,
    /// Whether it uses anything that version 1 lacks.
    pub needs_version_2: bool,
}

/// The blueprints in use, each with its number of objects.
#[derive(Clone, Default)]
pub(crate) struct Blueprints {
    by_text: BTreeMap<Arc<str>, (Arc<Blueprint>, usize)>,
    /// How many objects have one that needs version 2.
    of_version_2: usize,
}

impl Blueprints {
    /// The blueprint of a spec, which is checked unless an object has it already.
    pub(crate) fn get(&self, spec: &ObjectSpec) -> Result<Arc<Blueprint>> {
        let text = serde_json::to_string(spec).expect("every key of a spec is text");
        if let Some((known, _)) = self.by_text.get(text.as_str()) {
            return Ok(known.clone());
        }
        let version = check_built(spec, |spec, report| check_spec(spec, "", None, report))?;
        Ok(Arc::new(Blueprint::new(spec, text.into(), version >= 2)))
    }

    pub(crate) fn has_version_2(&self) -> bool {
        self.of_version_2 > 0
    }

    /// Counts one more object, and returns the copy that it is to share.
    pub(crate) fn retain(&mut self, blueprint: Arc<Blueprint>) -> Arc<Blueprint> {
        self.of_version_2 += usize::from(blueprint.needs_version_2);
        let (shared, users) = self.by_text.entry(blueprint.text.clone()).or_insert((blueprint, 0));
        *users += 1;
        shared.clone()
    }

    pub(crate) fn release(&mut self, blueprint: &Blueprint) {
        if let Some((_, users)) = self.by_text.get_mut(&blueprint.text) {
            self.of_version_2 -= usize::from(blueprint.needs_version_2);
            *users -= 1;
            if *users == 0 {
                self.by_text.remove(&blueprint.text);
            }
        }
    }
}

pub(crate) fn find<'a, M: Listed>(spec: &'a ObjectSpec, id: &str) -> Option<&'a M> {
    M::of(spec).iter().find(|member| member.id() == id)
}

impl Blueprint {
    fn new(given: &ObjectSpec, text: Arc<str>, needs_version_2: bool) -> Self {
        let rockers = given.interactions.iter().map(|interaction| match &interaction.action {
            ActionSpec::ToggleBreaker { part, .. } => part,
            _ => &None,
        });
        let shown: Vec<_> = (given.switches.iter().map(|switch| &switch.part))
            .chain(given.devices.iter().map(|device| &device.part))
            .chain(given.burners.iter().map(|burner| &burner.part))
            .chain(given.fixtures.iter().map(|fixture| &fixture.part))
            .chain(rockers)
            .flatten()
            .collect();
        let shows_state = given.parts.iter().map(|part| shown.contains(&&part.id)).collect();

        let interactions = interactions_of(given);
        let derived = ObjectSpec { interactions, visuals: Vec::new(), ..given.clone() };
        let surfaces =
            if derived.interactions.is_empty() { Vec::new() } else { Surface::all_of(given) };
        let radius = surfaces.iter().map(|surface| surface.radius(given)).reduce(f32::max);
        let class = |radius: f32| (radius.ceil() as u32).min(1 << 31).next_power_of_two();
        let sounds = (given.parts.iter().map(|it| &it.sounds))
            .chain(given.devices.iter().map(|it| &it.sounds))
            .chain(given.burners.iter().map(|it| &it.sounds))
            .chain(given.fixtures.iter().map(|it| &it.sounds));
        Self {
            given: given.clone(),
            derived,
            shows_state,
            surfaces,
            size_class: radius.map(class),
            damage_class: (!given.damage.is_empty()).then(|| class(solid_radius(given))),
            has_loops: sounds.flatten().any(|it| it.looping.is_some()),
            text,
            needs_version_2,
        }
    }
}

/// No solid box, and no point that stands for the body or a part, is further than this from the
/// origin, however the parts stand.
fn solid_radius(spec: &ObjectSpec) -> f32 {
    let visuals = spec.visuals.iter().filter(|it| it.solid).flat_map(|visual| {
        let corner = visual.center_and_size().1.norm() / 2.0;
        visual.positions().map(move |center| center.norm() + corner)
    });
    let colliders = spec.colliders.iter().map(|it| it.center.norm() + it.half.norm());
    let aims = spec.parts.iter().map(|part| part_aim(spec, part).norm());
    let closed = visuals.chain(colliders).chain(aims).fold(body_aim(spec).norm(), f32::max);
    let open = spec.parts.iter().map(|part| {
        let (pivot, open) = (part.pivot.norm(), part.motion.pose(1.0));
        pivot + open.position.norm() + (closed + pivot) * open.scale.amax().max(1.0)
    });
    open.fold(closed, f32::max)
}

/// The interactions of a spec, derived and then explicit.
pub(crate) fn interactions_of(given: &ObjectSpec) -> Vec<InteractionSpec> {
    let mut interactions = Deriver { spec: given, list: Vec::new() };
    if given.interactions.is_empty() || given.keep_derived {
        interactions.derive();
    }
    interactions.pickups();
    interactions.keypads();
    let mut interactions = interactions.list;
    interactions.retain(|derived| find::<InteractionSpec>(given, &derived.id).is_none());
    interactions.extend_from_slice(&given.interactions);
    interactions
}

/// The middle of the visuals and colliders on a part, or on the fixed body.
fn middle(spec: &ObjectSpec, part: Option<&String>) -> Option<Vec3> {
    let visuals = spec.visuals.iter().filter(|visual| visual.part.as_ref() == part);
    let boxes = visuals.flat_map(|visual| {
        let sized = visual.model.is_none() && visual.shape != VisualShape::Lathe;
        let half = if sized { visual.center_and_size().1 / 2.0 } else { Vec3::zeros() };
        let half = visual.rotation().to_rotation_matrix().matrix().abs() * half;
        visual.positions().map(move |center| (center, half))
    });
    let colliders = spec.colliders.iter().filter(|collider| collider.part.as_ref() == part);
    let boxes = boxes.chain(colliders.map(|collider| (collider.center, collider.half)));
    let corners = boxes.map(|(center, half)| (center - half, center + half));
    corners.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).map(|(min, max)| (min + max) / 2.0)
}

/// The point that stands for an object's fixed body.
pub(crate) fn body_aim(spec: &ObjectSpec) -> Vec3 {
    middle(spec, None).unwrap_or_else(Vec3::zeros)
}

/// The point that stands for a closed part.
pub(crate) fn part_aim(spec: &ObjectSpec, part: &PartSpec) -> Vec3 {
    let of_bounds = |b: [f32; 6]| Vec3::new(b[0] + b[3], b[1] + b[4], b[2] + b[5]) / 2.0;
    let known = part.aim.or(part.bounds.map(of_bounds));
    known.or_else(|| middle(spec, Some(&part.id))).unwrap_or(part.pivot)
}

struct Deriver<'a> {
    spec: &'a ObjectSpec,
    list: Vec<InteractionSpec>,
}

impl Deriver<'_> {
    /// Adds an interaction on `part`, or without one at `pos`.
    fn add(
        &mut self,
        prefix: &str,
        action: ActionSpec,
        label: &Option<String>,
        part: Option<&String>,
        pos: impl FnOnce() -> Vec3,
    ) {
        let on = part.and_then(|id| find::<PartSpec>(self.spec, id));
        let pos = on.map_or_else(pos, |part| part_aim(self.spec, part));
        let plain = InteractionSpec::new(format!("{prefix}.{}", action.subject()), pos, action);
        self.list.push(InteractionSpec { label: label.clone(), part: part.cloned(), ..plain });
    }

    fn derive(&mut self) {
        use ActionSpec::*;
        let spec = self.spec;
        let body = || body_aim(spec);
        for part in spec.parts.iter().filter(|part| part.label.is_some()) {
            self.add(
                "part",
                TogglePart { part: part.id.clone() },
                &part.label,
                Some(&part.id),
                body,
            );
        }
        for shelf in spec.containers.iter().filter(|container| container.access.is_none()) {
            let inside =
                shelf.volume.as_ref().map(|v| v.center).or(shelf.slots.first().map(|s| s.pos));
            let action = OpenContainer { container: shelf.id.clone() };
            self.add("open", action, &shelf.label, None, || inside.unwrap_or_else(body));
        }
        for device in &spec.devices {
            let wired_lamp = device.kind == DeviceKind::Lamp && device.circuit.is_some();
            if wired_lamp && device.plug.is_none() && device.part.is_none() {
                continue;
            }
            let (id, pos) = (|| device.id.clone(), || device.aim.unwrap_or_else(body));
            let part = device.part.as_ref().filter(|_| device.aim.is_none());
            self.add("device", ToggleDevice { device: id() }, &device.label, part, pos);
            if device.channels > 1 {
                // Away from the power button, which would win every tie.
                let apart = if part.is_some() { Vec3::zeros() } else { Vec3::x() * 0.2 };
                self.add("channel", CycleDevice { device: id() }, &None, None, || pos() + apart);
            }
        }
        for switch in &spec.switches {
            let action = ToggleSwitch { switch: switch.id.clone() };
            self.add("switch", action, &switch.label, switch.part.as_ref(), body);
        }
        for fixture in &spec.fixtures {
            if spec.devices.iter().all(|device| device.fixture.as_ref() != Some(&fixture.id)) {
                let action = ToggleFixture { fixture: fixture.id.clone() };
                self.add("fixture", action, &fixture.label, fixture.part.as_ref(), || {
                    fixture.outlet
                });
            }
        }
        for burner in &spec.burners {
            let (id, pos) = (|| burner.id.clone(), || burner.pos);
            self.add(
                "burner",
                ToggleBurner { burner: id() },
                &burner.label,
                burner.part.as_ref(),
                pos,
            );
            if burner.needs_ignition {
                self.add("ignite", Ignite { burner: id() }, &None, None, pos);
            }
        }
        for fuel in spec.fuels.iter().filter(|fuel| fuel.valve.is_some()) {
            let action = ToggleFuel { fuel: fuel.id.clone() };
            self.add("fuel", action, &fuel.label, fuel.valve.as_ref(), body);
        }
        for seat in &spec.seats {
            self.add("seat", Sit { seat: seat.id.clone() }, &seat.label, None, || seat.pos);
        }
    }

    /// A keypad is of no use without an interaction, so it gets one unless it has an explicit one.
    fn keypads(&mut self) {
        use ActionSpec::{PressKey, UseKeypad};
        for keypad in &self.spec.keypads {
            let id = || keypad.id.clone();
            let on_keypad = |id, pos, action| InteractionSpec {
                part: keypad.part.clone(),
                ..InteractionSpec::new(id, pos, action)
            };
            for (key, &pos) in &keypad.buttons {
                let action = PressKey { keypad: id(), key: Some(key.clone()) };
                self.list.push(on_keypad(format!("keypad.{}.{key}", keypad.id), pos, action));
            }
            let mut actions = self.spec.interactions.iter().map(|interaction| &interaction.action);
            let is_served = actions.any(|it| {
                matches!(it, UseKeypad { .. } | PressKey { .. }) && it.subject() == keypad.id
            });
            if keypad.buttons.is_empty() && !is_served {
                let plain = on_keypad(
                    format!("keypad.{}", keypad.id),
                    keypad.pos,
                    UseKeypad { keypad: id() },
                );
                self.list.push(InteractionSpec { label: keypad.label.clone(), ..plain });
            }
        }
    }

    fn pickups(&mut self) {
        for container in self.spec.containers.iter().filter(|container| container.pickups) {
            for (i, slot) in container.slots.iter().enumerate() {
                let action = ActionSpec::Take { container: container.id.clone(), slot: Some(i) };
                let pos = slot.pos + Vec3::y() * (slot.max.y / 2.0).min(0.08);
                let plain = InteractionSpec::new(format!("take.{}.{i}", container.id), pos, action);
                self.list.push(InteractionSpec { part: slot.part.clone(), ..plain });
            }
        }
    }
}
