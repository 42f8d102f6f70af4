//! The player: footsteps, being caught, and getting away.

use playhouse::{audio::*, controls::*, input::*, looks::*, prelude::*};

use super::caretaker::Caretaker;
use super::game::show_the_house;

#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save, on(Footstep, Caught, Timer, CollisionBegin))]
#[serde(default)]
pub struct Prisoner {
    pub catches: u32,
    /// The seconds that the escape took.
    #[component(skip)]
    pub time: Option<u32>,
    /// The note that is open on the screen.
    #[component(skip)]
    pub reading: Option<Entity>,
    #[component(skip)]
    cell: Transform,
}

#[derive(Clone)]
pub struct Caught;

impl Hooks for Prisoner {
    fn begin(&mut self, me: &mut Actor) -> Result {
        self.cell = me.transform()?;
        me.set_touch_layout(Some(TouchLayout::DualStickTwoButtons));
        me.fade_screen_to(Color::BLACK, 0.0)?;
        me.fade_screen_in(1.5)
    }
}

impl On<Footstep> for Prisoner {
    fn on(&mut self, me: &mut Actor, step: &Footstep) -> Result {
        me.play("manor/step.ogg")?.volume(0.12 * step.speed).vary_pitch(0.15);
        Ok(())
    }
}

impl On<Caught> for Prisoner {
    fn on(&mut self, me: &mut Actor, _: &Caught) -> Result {
        (self.catches, self.reading) = (self.catches + 1, None);
        me.get_mut::<Interactor>()?
            .say("\"Got you! Back to the library, until the constable comes.\"");
        me.play(Sfx::Lose)?;
        me.rumble(Rumble::new(0.8, 0.4))?;
        me.fade_screen_to(Color::BLACK, 0.6)?;
        me.after(1.2, "thrown back").map(drop)
    }
}

impl On<Timer> for Prisoner {
    fn on(&mut self, me: &mut Actor, _: &Timer) -> Result {
        me.respawn(me.id(), self.cell)?;
        me.fade_screen_in(1.2)
    }
}

impl On<CollisionBegin> for Prisoner {
    fn on(&mut self, me: &mut Actor, touch: &CollisionBegin) -> Result {
        if self.time.is_some() || !me.world().has_tag(touch.other, "gate") {
            return Ok(());
        }
        self.time = Some(me.time().elapsed() as u32);
        me.interactables_mut().set_flag("escaped", true);
        let (caretaker, _) = me.world().single::<Caretaker>()?;
        me.get_mut::<Interactor>()?.hud = false;
        me.world_mut().destroy(caretaker)?;
        show_the_house(me.world_mut())
    }
}
