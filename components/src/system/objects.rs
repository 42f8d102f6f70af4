//! Views of the world that a system can hold beside queries that write.

use playhouse_math::{Mat4, Transform};

use crate::{Backrefs, Component, Entity, Result, Tags, World};

/// A system parameter for all that no query can change: tags, the tree, switches and backrefs. It
/// conflicts with nothing.
#[derive(Clone, Copy, Debug)]
pub struct Objects<'w>(pub(super) &'w World);

/// A system parameter for places in the world. It reads every `Transform`.
#[derive(Clone, Copy, Debug)]
pub struct WorldTransforms<'w>(pub(super) &'w World);

macro_rules! of_the_world {
    ($(fn $name:ident $([$($generics:tt)*] [$($passed:tt)*])? ($($arg:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("See [`World::", stringify!($name), "`].")]
        #[inline]
        pub fn $name<$($($generics)*)?>(&self, $($arg: $type),*) -> $result {
            self.0.$name::<$($($passed)*)?>($($arg),*)
        }
    )*};
}

impl Objects<'_> {
    of_the_world! {
        fn is_alive(entity: Entity) -> bool;
        fn has[T: Component][T](entity: Entity) -> bool;
        fn has_tag(entity: Entity, tag: &str) -> bool;
        fn tags(entity: Entity) -> impl Iterator<Item = &str>;
        fn tagged(tag: &str) -> Vec<Entity>;
        fn find['a][](search: impl Into<Tags<'a>>) -> Vec<Entity>;
        fn parent(entity: Entity) -> Option<Entity>;
        fn owner(entity: Entity) -> Option<Entity>;
        fn children(entity: Entity) -> impl Iterator<Item = Entity>;
        fn attachments(entity: Entity) -> impl Iterator<Item = Entity>;
        fn is_shown(entity: Entity) -> bool;
        fn is_paused(entity: Entity) -> bool;
        fn is_enabled(entity: Entity) -> bool;
        fn is_active(entity: Entity) -> bool;
        fn is_component_enabled[T: Component][T](entity: Entity) -> bool;
        fn backrefs(target: Entity) -> Backrefs<'_>;
        fn recently_deleted[T: Component][T](entity: Entity) -> Option<&T>;
        fn describe(entity: Entity) -> String;
    }
}

impl WorldTransforms<'_> {
    of_the_world! {
        fn world_transform(entity: Entity) -> Result<Transform>;
        fn world_matrix(entity: Entity) -> Result<Mat4>;
    }
}
