//! The caretaker walks his round, looks into noises, and chases whom he sees.

use playhouse::{animation::*, audio::*, controls::*, gameplay::*, navigation::*, prelude::*};

use super::prisoner::Caught;

#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save, on(StateEntered, NavArrived, NavFailed, ClipEvent))]
#[component(on(Seen, LostSight, Heard, CollisionBegin))]
#[serde(default)]
pub struct Caretaker {
    /// Each post, and the seconds that he stays at it.
    #[component(skip)]
    round: Vec<(Vec3, f32)>,
    /// Which of them he is at, or making for.
    #[component(skip)]
    pub post: usize,
}

impl Hooks for Caretaker {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if self.round.is_empty() {
            return Err("his round is empty; give it a post".into());
        }
        let mind =
            StateMachine::new("walk").states(["walk", "stay", "search", "look", "chase", "hold"]);
        me.insert(mind.after("look", 4.0, "walk"))?;
        let body = me.model_mut()?;
        for (clip, seconds) in [("walk", 0.29), ("walk", 0.86), ("run", 0.17), ("run", 0.52)] {
            body.add_event(clip, seconds, "step")?;
        }
        Ok(())
    }

    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let speed = me.get::<Character>()?.velocity().xz().norm();
        me.model_mut()?.blend(&[("idle", 0.0), ("walk", 1.3), ("run", 3.2)], speed, 0.2)?;
        let seconds = me.get::<StateMachine>()?.seconds_in_state();
        if me.in_state("stay") && seconds > self.post().1 {
            self.post = (self.post + 1) % self.round.len();
            me.enter_state("walk")?;
        } else if me.in_state("hold") && seconds > 1.0 {
            // While the screen is dark he goes back to the far side of the house.
            self.post = 1;
            me.respawn(me.id(), self.post().0 + UP * 0.91)?;
            me.get_mut::<Sight>()?.forget();
            me.enter_state("stay")?;
        }
        Ok(())
    }
}

impl Caretaker {
    fn post(&self) -> (Vec3, f32) {
        self.round.get(self.post).copied().unwrap_or_default()
    }
}

/// Sends him to look at a place, unless he has better to do.
pub fn search(me: &mut Actor, place: Vec3) -> Result {
    if me.in_state("hold") || (me.in_state("chase") && me.get::<Sight>()?.seen().count() > 0) {
        return Ok(());
    }
    me.get_mut::<NavAgent>()?.go_to(place);
    me.enter_state("search")
}

fn chase(me: &mut Actor, player: Entity) -> Result {
    if me.in_state("hold") || me.in_state("chase") {
        return Ok(());
    }
    me.play("manor/seen.ogg")?.everywhere();
    me.get_mut::<NavAgent>()?.follow(player, 1.0);
    me.enter_state("chase")
}

impl On<StateEntered> for Caretaker {
    fn on(&mut self, me: &mut Actor, state: &StateEntered) -> Result {
        let legs = me.get_mut::<NavAgent>()?;
        match state.state() {
            "chase" => legs.speed = 3.2,
            "search" => legs.speed = 1.9,
            "walk" => *legs = NavAgent::new(1.3).turn_speed(4.0).going_to(self.post().0),
            _ => legs.stop(),
        }
        Ok(())
    }
}

impl On<NavArrived> for Caretaker {
    fn on(&mut self, me: &mut Actor, _: &NavArrived) -> Result {
        if !me.in_state("chase") {
            return me.enter_state(if me.in_state("walk") { "stay" } else { "look" });
        }
        let player = me.world().tagged("player")[0];
        me.world_mut().emit_at(player, Caught)?;
        me.enter_state("hold")
    }
}

impl On<NavFailed> for Caretaker {
    fn on(&mut self, me: &mut Actor, _: &NavFailed) -> Result {
        me.get_mut::<Sight>()?.forget();
        me.enter_state(if me.in_state("walk") { "stay" } else { "look" })
    }
}

impl On<Seen> for Caretaker {
    fn on(&mut self, me: &mut Actor, seen: &Seen) -> Result {
        chase(me, seen.target)
    }
}

impl On<CollisionBegin> for Caretaker {
    fn on(&mut self, me: &mut Actor, bump: &CollisionBegin) -> Result {
        if me.world().has_tag(bump.other, "player") { chase(me, bump.other) } else { Ok(()) }
    }
}

impl On<LostSight> for Caretaker {
    fn on(&mut self, me: &mut Actor, lost: &LostSight) -> Result {
        if me.in_state("chase") { search(me, lost.position) } else { Ok(()) }
    }
}

impl On<Heard> for Caretaker {
    fn on(&mut self, me: &mut Actor, noise: &Heard) -> Result {
        search(me, noise.position)
    }
}

impl On<ClipEvent> for Caretaker {
    fn on(&mut self, me: &mut Actor, _: &ClipEvent) -> Result {
        me.play("manor/boot.ogg")?.range(3.0, 24.0).vary_pitch(0.1);
        Ok(())
    }
}
