//! The guard's mind: a state machine, which his senses and his legs move on.

use playhouse::{controls::*, gameplay::*, navigation::*, prelude::*};

use super::game::THIEF_START;

const START: Vec3 = vec3(2.0, 0.91, 1.0);
/// The vault, the terrace and the yard.
const POSTS: [Vec3; 3] = [vec3(10.0, 0.0, -6.0), vec3(-9.0, 1.2, -7.0), vec3(-7.0, 0.0, 4.0)];

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save, on(StateEntered, StateUpdate, NavArrived, NavFailed, Seen, LostSight, Heard))]
pub struct Guard {
    post: usize,
    pub catches: u32,
}

pub fn guard() -> impl Bundle {
    let mut pockets = Inventory::default();
    pockets.add(ItemStack::new("key"));
    let mind = StateMachine::new("walk")
        .states(["walk", "look", "search", "chase"])
        .after("look", 2.0, "walk");
    let senses =
        (Sight::of("thief").range(9.0).notice_time(0.3).lose_time(1.0), Hearing::default());
    let legs = (Character::new(), NavAgent::default(), Transform::at(START));
    (Guard::default(), legs, mind, senses, pockets)
}

fn search(me: &mut Actor, place: Vec3) -> Result {
    me.get_mut::<NavAgent>()?.go_to(place);
    me.enter_state("search")
}

impl On<StateEntered> for Guard {
    fn on(&mut self, me: &mut Actor, state: &StateEntered) -> Result {
        let (speed, color) = match state.state() {
            "chase" => (4.5, Color::RED),
            "search" => (3.0, Color::ORANGE),
            _ => (2.0, Color::ROYAL_BLUE),
        };
        me.get_mut::<Mesh>()?.material.color = color;
        let legs = me.get_mut::<NavAgent>()?;
        legs.speed = speed;
        match state.state() {
            "walk" => legs.go_to(POSTS[self.post]),
            "look" => legs.stop(),
            _ => {}
        }
        Ok(())
    }
}

impl On<StateUpdate> for Guard {
    fn on(&mut self, me: &mut Actor, state: &StateUpdate) -> Result {
        if state.is("look") {
            me.transform_mut()?.rotate_y(2.5 * state.dt());
        }
        Ok(())
    }
}

impl On<NavArrived> for Guard {
    fn on(&mut self, me: &mut Actor, _: &NavArrived) -> Result {
        if me.in_state("walk") {
            self.post = (self.post + 1) % POSTS.len();
        } else if me.in_state("chase") {
            self.catches += 1;
            let thief = me.world().tagged("thief")[0];
            me.respawn(thief, THIEF_START)?;
            me.respawn(me.id(), START)?;
            me.get_mut::<Sight>()?.forget();
        }
        me.enter_state("look")
    }
}

impl On<NavFailed> for Guard {
    fn on(&mut self, me: &mut Actor, _: &NavFailed) -> Result {
        me.enter_state("look")
    }
}

impl On<Seen> for Guard {
    fn on(&mut self, me: &mut Actor, seen: &Seen) -> Result {
        me.get_mut::<NavAgent>()?.follow(seen.target, 1.0);
        me.enter_state("chase")
    }
}

impl On<LostSight> for Guard {
    fn on(&mut self, me: &mut Actor, lost: &LostSight) -> Result {
        search(me, lost.position)
    }
}

impl On<Heard> for Guard {
    fn on(&mut self, me: &mut Actor, noise: &Heard) -> Result {
        if me.in_state("chase") { Ok(()) } else { search(me, noise.position) }
    }
}
