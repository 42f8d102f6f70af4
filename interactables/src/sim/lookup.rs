//! From ids, handles and links to objects and members.

use super::state::ObjectState;
use super::{Interactables, Key, PlacedObject};
use crate::error::Result;
use crate::format::suggestion;
use crate::handle::{Listed, MemberAddress, ObjectAddress};
use crate::{InteractError, Member, MemberHandle, MemberKey, ObjectKey, Refusal};

impl Interactables {
    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The object with this id or handle.
    pub fn get(&self, object: impl ObjectKey) -> Option<&PlacedObject> {
        self.lookup(object.address())
    }

    /// [`get`](Self::get), with an error that suggests the right id.
    pub fn object(&self, object: impl ObjectKey) -> Result<&PlacedObject> {
        self.object_at(object.address())
    }

    /// Every object, in the order of adding.
    pub fn objects(&self) -> impl Iterator<Item = &PlacedObject> {
        self.objects.iter()
    }

    /// The handle of a member, which spares later calls the search by name.
    ///
    /// # Errors
    /// There is no such member. Every call that takes a [`MemberKey`] can fail this way.
    pub fn find<M: Member>(&self, member: impl MemberKey<M>) -> Result<MemberHandle<M>> {
        let key = self.key(member)?;
        Ok(self.objects[key].member_handle(key))
    }

    /// The spec of a member.
    pub fn member<M: Member>(&self, member: impl MemberKey<M>) -> Result<&M> {
        Ok(self.spec(self.key(member)?))
    }

    /// The `object:member` id of a member.
    pub fn member_id<M: Member>(&self, member: impl MemberKey<M>) -> Result<String> {
        Ok(self.path::<M>(self.key(member)?))
    }

    fn lookup(&self, address: ObjectAddress<'_>) -> Option<&PlacedObject> {
        match address {
            ObjectAddress::Id(id) => self.objects.by_id(id),
            ObjectAddress::Handle(handle) => {
                self.objects.in_slot(handle.slot).filter(|object| object.handle == handle)
            }
        }
    }

    fn object_at(&self, address: ObjectAddress<'_>) -> Result<&PlacedObject> {
        self.lookup(address).ok_or_else(|| {
            let (id, advice) = match address {
                ObjectAddress::Id(id) => (id.to_owned(), suggestion(id, self.objects.ids())),
                ObjectAddress::Handle(handle) => (
                    format!("#{}", handle.serial),
                    "it has been removed; drop its handle".to_owned(),
                ),
            };
            InteractError::NotFound { kind: "object", id, advice }
        })
    }

    pub(super) fn key<M: Listed>(&self, member: impl MemberKey<M>) -> Result<Key> {
        self.resolve::<M>(member.address())
    }

    fn resolve<M: Listed>(&self, address: MemberAddress<'_>) -> Result<Key> {
        let missing = |id, advice| InteractError::NotFound { kind: M::KIND, id, advice };
        match address {
            MemberAddress::Path(path) => match path.split_once(':') {
                Some((object, id)) => {
                    self.resolve::<M>(MemberAddress::Id(ObjectAddress::Id(object), id))
                }
                None => {
                    Err(missing(path.to_owned(), format!("write it as \"object:{}\"", M::KIND)))
                }
            },
            MemberAddress::Id(object, id) => {
                let object = self.object_at(object)?;
                object.find::<M>(id).ok_or_else(|| {
                    let advice = suggestion(id, object.members::<M>().iter().map(M::id));
                    missing(format!("{}:{id}", object.id), advice)
                })
            }
            MemberAddress::Index(object, index, revision) => {
                let object = self.object_at(object)?;
                let count = object.members::<M>().len();
                let advice = if revision.is_some_and(|revision| revision != object.revision) {
                    "the object's spec has been replaced; find it again".to_owned()
                } else if index >= count {
                    format!("the object has {count}; count from 0")
                } else {
                    return Ok(object.key(index));
                };
                Err(missing(format!("{}:#{index}", object.id), advice))
            }
        }
    }

    /// Follows a link in the spec of `from`'s object: a local id, or `object:member`.
    pub(super) fn follow<M: Listed>(&self, from: Key, link: &str) -> Option<Key> {
        match link.split_once(':') {
            Some((object, id)) => self.objects.by_id(object)?.find::<M>(id),
            None => self.objects[from].find::<M>(link),
        }
    }

    pub(crate) fn spec<M: Listed>(&self, key: Key) -> &M {
        &self.objects[key].members()[key.index()]
    }

    pub(crate) fn state(&self, key: Key) -> &ObjectState {
        &self.objects[key].state
    }

    /// The ids of a member's object and of the member, for an event.
    pub(super) fn ids<M: Listed>(&self, key: Key) -> (String, String) {
        (self.objects[key].id.clone(), self.spec::<M>(key).id().to_owned())
    }

    pub(crate) fn path<M: Listed>(&self, key: Key) -> String {
        [&self.objects[key].id, ":", self.spec::<M>(key).id()].concat()
    }

    pub(super) fn refused<M: Listed>(&self, key: Key, reason: Refusal) -> InteractError {
        InteractError::Refused { id: self.path::<M>(key), reason }
    }
}

/// A link that names something, rather than being absent or `auto`.
pub(super) fn explicit(link: &Option<String>) -> Option<&str> {
    link.as_deref().filter(|link| *link != "auto")
}
