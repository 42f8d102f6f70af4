//! Collect the coins.

use playhouse::{audio::*, prelude::*, ui::*};

/// The scene file gives it to objects by this name.
#[derive(Component, Serialize, Deserialize)]
#[component(save, on(CollisionBegin))]
struct Coin;

impl On<CollisionBegin> for Coin {
    fn on(&mut self, me: &mut Actor, touch: &CollisionBegin) -> Result {
        if me.world().has_tag(touch.other, "hero") {
            me.play(Sfx::Coin)?.vary_pitch(0.1);
            me.destroy()?;
        }
        Ok(())
    }
}

fn hud(ui: &mut Ui, world: &mut World) -> Result {
    let left = world.count::<Coin>();
    ui.heading(format!("Coins left: {left}")).anchor(Anchor::TopLeft);
    if left == 0 {
        ui.dialog("You found them all!", |ui| {
            if ui.button("Play again").clicked() {
                world.new_game()?;
            }
            Ok(())
        });
    }
    Ok(())
}

fn game() -> EngineBuilder {
    Engine::builder()
        .title(env!("CARGO_PKG_NAME"))
        .plugin(Menus::standard())
        .ui(hud)
        .register::<Coin>()
        .scene("meadow", "meadow.json")
}

fn main() -> Result {
    game().run()
}

#[test]
fn the_hero_picks_up_the_coin_ahead() -> Result {
    let mut engine = game().headless()?;
    engine.click("New game")?;
    engine.press(Key::W);
    engine.advance(70)?;
    assert!(engine.shows("Coins left: 4") && engine.sounds_played().contains(Sfx::Coin));
    Ok(())
}
