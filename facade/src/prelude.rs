//! What a game needs, in one import: `use playhouse::prelude::*;`.
//!
//! Rarer types stay in their crates, such as [`render`](crate::render) and [`math`](crate::math).

#[cfg(feature = "dynamics")]
pub use playhouse_collision::{Body, BodyKind};
pub use playhouse_collision::{
    CastHit, Character, Collider, ColliderRef, ColliderShape, CollisionEvent, CollisionFilter,
    CollisionResponse, MeshFit,
};
pub use playhouse_components::{
    Active, Actor, Added, BoundedString, Bundle, Changed, Commands, Context, Destroyed, Dt,
    Enabled, EndReason, Entity, Hooks, InGroup, IntoSystem, Mut, Objects, On, Or, Query, Ref, Refs,
    Removed, Res, ResMut, Restored, Stage, Storage, Tags, With, Without, World, WorldTransforms,
    on_event, on_fixed_tick, on_tick,
};
pub use playhouse_interactables::{
    InteractEvent, Interactables, Interaction, ItemStack, ObjectSpec, Pack,
};
pub use playhouse_math::{
    Aabb, BACK, DOWN, Euler, FORWARD, LEFT, Mat4, MatrixExt, ORIGIN, Quat, RIGHT, Ray, Rect, Rng,
    Transform, UP, Vec2, Vec3, VectorExt, axis_angle, float, look_rotation, pos, slerp, vec2, vec3,
};
pub use playhouse_render::{
    AlphaMode, AnimationClip, Antialiasing, BackendChoice, Camera, Canvas, Color, Environment, Fog,
    Font, Geometry, Gradient, Image, Interpolation, Light, Material, Mesh, MeshData, Mirror, Model,
    ModelInstance, Node, Path2d, RenderMode, Sampling, Shape, Side, Sprite, Stroke, Text,
    TextAlign, TextBaseline, Texture, TextureCamera, ToneMapping,
};
pub use playhouse_stats::{
    AreaEffect, Arsenal, DamageOverTime, EffectZone, FireMode, Health, HealthChange, HitEffect,
    Impact, Intent, Knockback, Mana, Misfire, Modifier, MoveSpeed, Projectile, ProjectileSpec,
    Stacking, StatValue, Velocity, Weapon, WeaponSpec,
};
pub use serde::{Deserialize, Serialize};

pub use crate::combat::{
    ActorCombatExt, Blast, CombatExt, CombatSystem, CustomHit, Died, Equipped, FiredBy, Healed,
    Hurt, Launched, Revived, Struck, Team, WeaponEvent,
};
pub use crate::interact::{Brush, InteractExt, Interactive, Interactor, Inventory, Lock, OnPart};
pub use crate::motion::{Arrived, Easing, Follow, Lifespan, MotionExt, MoveTo, Tween, TweenEnded};
pub use crate::physics::{
    Clicked, Collision, CollisionBegin, CollisionEnd, CollisionExt, CollisionUpdate,
    TagCollisionExt, on_collide, on_collide_end, on_collide_update,
};
pub use crate::{
    AssetEvent, Assets, Bindings, Button, Clock, Component, Draw, Engine, EngineBuilder,
    EngineError, Error, Field, FirstPerson, GameExt, Input, InputEvent, Key, LevelEvent, Orbit,
    PointerButton, RefField, Replay, Result, SaveEvent, Time, Timer, TimerExt, TimerId, View,
    ViewTarget,
};
