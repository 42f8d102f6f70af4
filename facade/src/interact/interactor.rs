//! Looking at things and using them.

use playhouse_collision::CollisionFilter;
use playhouse_components::{Actor, EndReason, Entity, Hooks, Result, World};
use playhouse_interactables::{
    Gaze, InteractEvent, Interactables, Interaction, InteractionSpec, MemberHandle, Refusal,
    TargetOptions,
};
use playhouse_math::{Ray, Transform};
use playhouse_render::Camera;
use serde::{Deserialize, Serialize};

use super::{Brush, Doorkeeper, InteractExt, Inventory, entity_of};
use crate::motion::running;
use crate::{Bindings, Button, CollisionExt, Component, GameExt, Key, PointerButton};

/// Seconds that a message stays, and that each of its letters adds.
const MESSAGE_SECONDS: (f32, f32) = (2.0, 0.05);

/// Lets its entity use what it looks at, through the first [`Camera`] on it or its attachments, or
/// else along its own forward axis. Solid colliders block the view.
///
/// It draws a crosshair, the prompt, messages and its [`Inventory`]. On a seat, its entity is held
/// so that the camera is at the seat's eye, and its `Character` is disabled.
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.Interactor")]
#[serde(default)]
#[non_exhaustive]
pub struct Interactor {
    /// Its name in the simulation and its events. Default: `player`.
    #[component(skip)]
    pub actor: String,
    /// The input action that uses the target. Default: `use`, on E and the primary button unless
    /// the game binds it.
    #[component(skip)]
    pub action: String,
    /// How far it reaches, in metres. Default: 1.8.
    pub reach: f32,
    /// How far from its line of sight it reaches, in radians. Default: 0.45.
    pub cone: f32,
    /// Whether the engine draws its crosshair, prompt, message and inventory. Default: true.
    pub hud: bool,
    #[component(skip)]
    target: Option<Interaction>,
    /// The text, and its seconds left.
    #[component(skip)]
    message: Option<(String, f32)>,
    #[component(skip)]
    requested: bool,
    #[component(skip)]
    pub(super) seated: Option<super::seating::Seated>,
}

impl Default for Interactor {
    fn default() -> Self {
        Self::new(Interactables::PLAYER)
    }
}

impl Interactor {
    /// One that acts under this name.
    pub fn new(actor: impl Into<String>) -> Self {
        Self {
            actor: actor.into(),
            action: "use".to_owned(),
            reach: 1.8,
            cone: 0.45,
            hud: true,
            target: None,
            message: None,
            requested: false,
            seated: None,
        }
    }

    /// Sets the input action. With an empty one, only [`use_target`](Self::use_target) acts.
    #[must_use]
    pub fn action(self, action: impl Into<String>) -> Self {
        Self { action: action.into(), ..self }
    }

    /// Sets how far it reaches, in metres.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets how far from its line of sight it reaches, in radians.
    #[must_use]
    pub fn cone(self, cone: f32) -> Self {
        Self { cone, ..self }
    }

    /// Leaves the screen to the game.
    #[must_use]
    pub fn without_hud(self) -> Self {
        Self { hud: false, ..self }
    }

    /// What it would use, as of the end of the last frame. On a seat, failing anything else, that
    /// is getting up. A locked object is a target too, with its refusal.
    pub fn target(&self) -> Option<&Interaction> {
        self.target.as_ref()
    }

    /// The latest message, such as "No power", for a few seconds.
    pub fn message(&self) -> Option<&str> {
        self.message.as_ref().map(|(text, _)| text.as_str())
    }

    /// Shows a message of the game's own.
    pub fn say(&mut self, text: impl Into<String>) {
        let text = text.into();
        let seconds = MESSAGE_SECONDS.0 + MESSAGE_SECONDS.1 * text.chars().count() as f32;
        self.message = Some((text, seconds));
    }

    /// Uses the target in the simulation's next step, as pressing the action does.
    pub fn use_target(&mut self) {
        self.requested = true;
    }

    /// Whether it is sitting or lying down.
    pub fn is_seated(&self) -> bool {
        self.seated.is_some()
    }

    fn bind(&self, me: &mut Actor) {
        if self.action == "use" {
            let buttons: [Button; 2] = [Key::E.into(), PointerButton::Primary.into()];
            me.input_mut().bind_defaults(Bindings::new().action("use", buttons));
        }
    }
}

impl Hooks for Interactor {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if !(self.reach > 0.0 && self.cone > 0.0 && (self.reach + self.cone).is_finite()) {
            let (reach, cone) = (self.reach, self.cone);
            return Err(
                format!("its reach is {reach} and its cone {cone}; use numbers above 0").into()
            );
        }
        self.bind(me);
        if !me.has::<Brush>() {
            me.insert(Brush::default())?;
        }
        Ok(())
    }

    fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        let entity = me.id();
        let leave = |was| super::seating::leave(me.world_mut(), entity, &self.actor, was);
        self.seated.take().map_or(Ok(()), leave)
    }

    fn inspect(&self) -> Option<String> {
        let target = self.target.as_ref().map_or("nothing", |target| &target.id);
        Some(format!("{}, looking at {target}", self.actor))
    }
}

impl playhouse_components::Restored for Interactor {
    fn restored(&mut self, me: &mut Actor) -> Result {
        self.bind(me);
        Ok(())
    }
}

/// The pose of an interactor's eye in the world.
pub(super) fn eye(world: &World, entity: Entity) -> Result<Transform> {
    world.world_transform(
        world.components_of::<Camera>(entity).next().map_or(entity, |(eye, _)| eye),
    )
}

/// Whether no other object's solid collider lies between the eye and an interaction. One that the
/// interaction is inside, as a valve is in its cabinet, does not count.
fn is_in_sight(world: &World, looker: Entity, eye: &Transform, it: &Interaction) -> bool {
    const ON_THE_SURFACE: f32 = 0.03;
    let Some(object) = entity_of(world, it.handle.object()).filter(|&e| world.is_enabled(e)) else {
        return false;
    };
    let (way, filter) = (it.position - eye.position, CollisionFilter::new());
    let around = [eye.position, it.position].map(|point| world.overlap_point(point, &filter));
    let walls = filter.solid_only().ignore(looker).ignore(object);
    let walls = walls.matching(|collider| !around.iter().any(|at| at.contains(&collider)));
    world.raycast(Ray::new(eye.position, way), way.norm() - ON_THE_SURFACE, &walls).is_none()
}

fn find_target(world: &World, entity: Entity) -> Option<Interaction> {
    let (me, eye) = (world.try_get::<Interactor>(entity)?, eye(world, entity).ok()?);
    let (sim, host) = (world.interactables(), Doorkeeper(world));
    let wanted = |it: &Interaction| {
        matches!(it.refusal, None | Some(Refusal::Locked)) && is_in_sight(world, entity, &eye, it)
    };
    let options = TargetOptions::new().reach(me.reach).cone(me.cone).actor(&me.actor);
    let gaze = Gaze { eye: eye.position, direction: eye.forward() };
    sim.target_with(gaze, &options.include_unavailable().filter(&wanted), &host).or_else(|| {
        let seat = sim.seat_of(&me.actor)?.seat;
        let (object, id) = (sim.get(seat.object())?, &sim.member(seat).ok()?.id);
        let gets_up = |spec: &InteractionSpec| {
            matches!(&spec.action, playhouse_interactables::ActionSpec::Sit { seat } if seat == id)
        };
        let index = object.interactions().iter().position(gets_up)?;
        sim.interaction_with((object.handle(), index), &me.actor, &host).ok()
    })
}

/// Uses the target of each interactor that asks to.
pub(super) fn act(world: &mut World, dt: f32) -> Result {
    for entity in running::<Interactor>(world) {
        let action = &world.get::<Interactor>(entity)?.action;
        let pressed = !action.is_empty() && world.input().pressed(action.as_str());
        let me = world.get_mut::<Interactor>(entity)?;
        me.message = me.message.take().map(|(text, left)| (text, left - dt)).filter(|m| m.1 > 0.0);
        if std::mem::take(&mut me.requested) || pressed {
            let actor = me.actor.clone();
            match find_target(world, entity) {
                Some(target) => use_as(world, target.handle, &actor)?,
                None => _ = world.interactables_mut().stand(&actor),
            }
        }
    }
    Ok(())
}

fn use_as(world: &mut World, interaction: MemberHandle<InteractionSpec>, actor: &str) -> Result {
    world.with_resource(|world, sim: &mut Interactables| {
        match sim.act_with(interaction, actor, &Doorkeeper(world)) {
            // The player is told of a refusal by its message.
            Err(error) if error.refusal().is_none() => Err(error.into()),
            _ => Ok(()),
        }
    })
}

/// Gives interactors their messages, and their inventories what they took.
pub(super) fn hear(world: &mut World, event: &InteractEvent) {
    match event {
        InteractEvent::Message { text, .. } => {
            world.query::<&mut Interactor>().into_iter().for_each(|me| me.say(text));
        }
        InteractEvent::Pickup { actor, stack, .. } => {
            let mut carriers = world.query::<(&Interactor, &mut Inventory)>().into_iter();
            if let Some((_, bag)) = carriers.find(|(me, _)| me.actor == *actor) {
                bag.add(stack.clone());
            }
        }
        _ => {}
    }
}

/// Finds each interactor's target.
pub(super) fn look(world: &mut World) {
    for entity in running::<Interactor>(world) {
        let target = find_target(world, entity);
        if let Some(me) = world.try_get_mut::<Interactor>(entity) {
            me.target = target;
        }
    }
}
