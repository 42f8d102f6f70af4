//! Naming objects and their members, by id or by handle.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::spec::*;

/// An object in a simulation. It outlives moves, reloads and saves, and once the object is removed
/// it never names another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectHandle {
    pub(crate) serial: u64,
    pub(crate) slot: u32,
}

/// A member of an object, typed by its spec: `MemberHandle<PartSpec>` is a part. It goes stale when
/// the object is removed or gets another spec.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct MemberHandle<M> {
    pub(crate) object: ObjectHandle,
    pub(crate) revision: u32,
    pub(crate) index: u32,
    #[serde(skip)]
    pub(crate) kind: PhantomData<fn() -> M>,
}

impl<M> MemberHandle<M> {
    /// The object that it belongs to.
    pub fn object(self) -> ObjectHandle {
        self.object
    }

    /// Its place in the object's list of such members.
    pub fn index(self) -> usize {
        self.index as usize
    }

    fn fields(&self) -> (ObjectHandle, u32, u32) {
        (self.object, self.revision, self.index)
    }
}

impl<M> Clone for MemberHandle<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for MemberHandle<M> {}

impl<M> PartialEq for MemberHandle<M> {
    fn eq(&self, other: &Self) -> bool {
        self.fields() == other.fields()
    }
}

impl<M> Eq for MemberHandle<M> {}

impl<M> PartialOrd for MemberHandle<M> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<M> Ord for MemberHandle<M> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.fields().cmp(&other.fields())
    }
}

impl<M> Hash for MemberHandle<M> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fields().hash(hasher);
    }
}

impl<M: Member> fmt::Debug for MemberHandle<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} of {:?}", M::KIND, self.index, self.object)
    }
}

/// The spec of something that an object has a list of, such as [`PartSpec`] or [`SeatSpec`].
pub trait Member: Listed {}

/// Names an object: its id, or an [`ObjectHandle`].
pub trait ObjectKey: ToObject {}

/// Names a member: `"object:member"`, a [`MemberHandle`], or a pair of an [`ObjectKey`] and the
/// member's id or index.
pub trait MemberKey<M>: ToMember<M> {}

impl<T: Listed> Member for T {}
impl<T: ToObject> ObjectKey for T {}
impl<M, T: ToMember<M>> MemberKey<M> for T {}

pub trait Listed: Sized + 'static {
    /// The list's name in JSON.
    const FIELD: &'static str;
    /// What one is called in messages.
    const KIND: &'static str;
    fn of(spec: &ObjectSpec) -> &[Self];
    fn id(&self) -> &str;
}

macro_rules! listed {
    ($($type:ident: $list:ident.$id:ident, $kind:literal;)*) => {$(
        impl Listed for $type {
            const FIELD: &'static str = stringify!($list);
            const KIND: &'static str = $kind;

            fn of(spec: &ObjectSpec) -> &[Self] {
                &spec.$list
            }

            fn id(&self) -> &str {
                &self.$id
            }
        }
    )*};
}

listed! {
    PartSpec: parts.id, "part";
    ContainerSpec: containers.id, "container";
    SocketSpec: sockets.id, "socket";
    SwitchSpec: switches.id, "switch";
    DeviceSpec: devices.id, "device";
    FuelSpec: fuels.id, "fuel";
    BurnerSpec: burners.id, "burner";
    TankSpec: tanks.id, "tank";
    FixtureSpec: fixtures.id, "fixture";
    SeatSpec: seats.id, "seat";
    SoftSpec: soft.id, "soft volume";
    EmitterSpec: emitters.id, "emitter";
    MirrorSpec: mirrors.id, "mirror";
    ColliderSpec: colliders.id, "collider";
    DamageSpec: damage.target, "damage target";
    WireSpec: wires.id, "wire";
    InteractionSpec: interactions.id, "interaction";
    KeypadSpec: keypads.id, "keypad";
    RuleSpec: rules.id, "rule";
}

#[derive(Debug, Clone, Copy)]
pub enum ObjectAddress<'a> {
    Id(&'a str),
    Handle(ObjectHandle),
}

#[derive(Debug, Clone, Copy)]
pub enum MemberAddress<'a> {
    /// `object:member`, not yet split.
    Path(&'a str),
    Id(ObjectAddress<'a>, &'a str),
    /// An index, and the revision of the spec that it was taken from if that is known.
    Index(ObjectAddress<'a>, usize, Option<u32>),
}

pub trait ToObject {
    fn address(&self) -> ObjectAddress<'_>;
}

pub trait ToMember<M> {
    fn address(&self) -> MemberAddress<'_>;
}

macro_rules! text_keys {
    ($($type:ty),*) => {$(
        impl ToObject for $type {
            fn address(&self) -> ObjectAddress<'_> {
                ObjectAddress::Id(self)
            }
        }

        impl<M> ToMember<M> for $type {
            fn address(&self) -> MemberAddress<'_> {
                MemberAddress::Path(self)
            }
        }

        impl<M, O: ToObject> ToMember<M> for (O, $type) {
            fn address(&self) -> MemberAddress<'_> {
                MemberAddress::Id(self.0.address(), &self.1)
            }
        }
    )*};
}

text_keys!(&str, &String, String);

impl ToObject for ObjectHandle {
    fn address(&self) -> ObjectAddress<'_> {
        ObjectAddress::Handle(*self)
    }
}

impl<M, O: ToObject> ToMember<M> for (O, usize) {
    fn address(&self) -> MemberAddress<'_> {
        MemberAddress::Index(self.0.address(), self.1, None)
    }
}

impl<M> ToMember<M> for MemberHandle<M> {
    fn address(&self) -> MemberAddress<'_> {
        MemberAddress::Index(ObjectAddress::Handle(self.object), self.index(), Some(self.revision))
    }
}
