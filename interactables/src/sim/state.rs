//! What changes in an object, member by member.

use serde::{Deserialize, Serialize};

use crate::handle::Listed;
use crate::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename = "PartState+latch")]
pub(crate) struct PartState {
    pub t: f32,
    pub target: f32,
    /// The furthest that it opens.
    pub limit: f32,
    #[serde(default, skip_serializing_if = "Latch::is_unused")]
    pub latch: Latch,
}

/// What holds a part back. It takes no room in a save while it is unused.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Latch {
    /// `None` for a part without a lock.
    pub locked: Option<bool>,
    /// Whether it waits for something in its way.
    pub blocked: bool,
}

impl Latch {
    pub(crate) fn is_unused(&self) -> bool {
        *self == Self::default()
    }
}

impl PartState {
    /// The t from which it counts as open.
    pub(crate) fn open_from(&self) -> f32 {
        f32::min(0.5, 0.9 * self.limit)
    }

    fn counts_as_open(&self, t: f32) -> bool {
        self.limit >= 0.1 && t >= self.open_from()
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.latch.locked == Some(true)
    }

    pub(crate) fn is_open(&self) -> bool {
        self.counts_as_open(self.t)
    }

    pub(crate) fn will_be_open(&self) -> bool {
        self.counts_as_open(self.target)
    }

    /// Whether toggling it would close it. One with too little room to be open still closes.
    pub(crate) fn is_out(&self) -> bool {
        self.will_be_open() || (self.target > 0.0 && self.target >= self.limit)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct DeviceState {
    pub on: bool,
    /// On and powered.
    pub running: bool,
    pub channel: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BurnerState {
    pub on: bool,
    pub lit: bool,
    /// Seconds of smoke left since the fire went out.
    pub smoke: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FixtureState {
    pub on: bool,
    pub flowing: bool,
    /// Seconds left of a flush.
    pub flush: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SoftState {
    /// Radians towards the object's +X and +Z.
    pub angle: [f32; 2],
    pub velocity: [f32; 2],
}

macro_rules! member_states {
    ($($list:ident: $spec:ident => $state:ty,)*) => {
        /// One entry for each member of the spec, in its order.
        #[derive(Debug, Clone, PartialEq)]
        pub(crate) struct ObjectState { $(pub $list: Vec<$state>,)* }

        /// The same by id, as it is saved.
        #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct NamedState { $(pub $list: Vec<(String, $state)>,)* }

        impl Serialize for NamedState {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let count = 0 $(+ usize::from(!self.$list.is_empty()))*;
                let mut map = serializer.serialize_map(Some(count))?;
                $(if !self.$list.is_empty() {
                    map.serialize_entry(stringify!($list), &self.$list)?;
                })*
                map.end()
            }
        }

        impl ObjectState {
            pub(crate) fn named(&self, spec: &ObjectSpec) -> NamedState {
                NamedState {$(
                    $list: ids::<$spec>(spec).zip(self.$list.iter().cloned()).collect(),
                )*}
            }
        }

        impl NamedState {
            /// The state in the order of `spec`, which must have exactly these members.
            pub(crate) fn ordered(&self, spec: &ObjectSpec) -> Result<ObjectState, String> {
                Ok(ObjectState { $($list: ordered::<$spec, _>(spec, &self.$list)?,)* })
            }
        }
    };
}

member_states! {
    parts: PartSpec => PartState,
    containers: ContainerSpec => Vec<Option<ItemStack>>,
    switches: SwitchSpec => bool,
    devices: DeviceSpec => DeviceState,
    fuels: FuelSpec => f64,
    burners: BurnerSpec => BurnerState,
    tanks: TankSpec => f64,
    fixtures: FixtureSpec => FixtureState,
    seats: SeatSpec => Option<String>,
    soft: SoftSpec => SoftState,
    damage: DamageSpec => f32,
    keypads: KeypadSpec => String,
}

fn ids<M: Listed>(spec: &ObjectSpec) -> impl Iterator<Item = String> {
    M::of(spec).iter().map(|member| member.id().to_owned())
}

fn ordered<M: Listed, S: Clone>(
    spec: &ObjectSpec,
    states: &[(String, S)],
) -> Result<Vec<S>, String> {
    let members = M::of(spec);
    if let Some((extra, _)) =
        states.iter().find(|(id, _)| members.iter().all(|member| member.id() != id))
    {
        return Err(format!("its spec has no {} {extra:?}", M::KIND));
    }
    let state = |member: &M| {
        let missing = || format!("the save has no {} {:?}", M::KIND, member.id());
        states.iter().find(|(id, _)| id == member.id()).map(|(_, s)| s.clone()).ok_or_else(missing)
    };
    members.iter().map(state).collect()
}

impl ObjectState {
    /// The state of a new object. `loot` rolls a container that has no explicit contents.
    pub(crate) fn initial(
        spec: &ObjectSpec,
        loot: impl Fn(&ContainerSpec) -> Option<Vec<Option<ItemStack>>>,
    ) -> Self {
        let fill = |container: &ContainerSpec| {
            let mut slots =
                container.contents.clone().or_else(|| loot(container)).unwrap_or_default();
            slots.resize(container.slots.len(), None);
            slots
        };
        let latch = |part: &PartSpec| Latch {
            locked: part.lock.as_ref().map(|lock| lock.locked),
            blocked: false,
        };
        let device =
            |device: &DeviceSpec| DeviceState { on: device.on, running: false, channel: 0 };
        Self {
            parts: spec
                .parts
                .iter()
                .map(|p| PartState { t: p.t0, target: p.t0, limit: 1.0, latch: latch(p) })
                .collect(),
            containers: spec.containers.iter().map(fill).collect(),
            switches: vec![false; spec.switches.len()],
            devices: spec.devices.iter().map(device).collect(),
            fuels: spec.fuels.iter().map(|fuel| fuel.level.unwrap_or(fuel.capacity)).collect(),
            burners: vec![BurnerState::default(); spec.burners.len()],
            tanks: spec.tanks.iter().map(|tank| tank.level.unwrap_or(tank.capacity)).collect(),
            fixtures: vec![FixtureState::default(); spec.fixtures.len()],
            seats: vec![None; spec.seats.len()],
            soft: vec![SoftState::default(); spec.soft.len()],
            damage: spec.damage.iter().map(|damage| damage.hp).collect(),
            keypads: vec![String::new(); spec.keypads.len()],
        }
    }
}
