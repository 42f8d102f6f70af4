//! Where widgets go, and what finding that costs.

use playhouse_ui::render::{RenderMode, ScreenPass, Viewport};

use crate::play::*;

fn block<'a>(ui: &'a mut Ui, name: &str) -> Widget<'a> {
    ui.widget(Role::Image, name).size(100.0, 20.0)
}

#[test]
fn rows_wrap_share_their_room_and_keep_their_padding() -> Result {
    let play = Play::new((), |ui, ()| {
        ui.column(|ui| {
            ui.row(|ui| ["a", "b", "c"].into_iter().for_each(|it| _ = block(ui, it)))
                .wrap()
                .gap(5.0);
            ui.row(|ui| {
                block(ui, "fixed");
                ui.widget(Role::Image, "rest").height(20.0).grow();
            });
            block(ui, "half").width(Length::Percent(50.0));
        })
        .width(270.0)
        .padding(10.0, 0.0)
        .anchor(Anchor::TopLeft);
    })?;
    assert_eq!(play.rect("b")?, Rect::new(135.0, 20.0, 100.0, 20.0));
    assert_eq!(play.rect("c")?.min(), vec2(30.0, 45.0));
    assert_eq!((play.rect("rest")?.width, play.rect("half")?.width), (142.0, 125.0));
    Ok(())
}

#[test]
fn anchors_follow_the_screen_and_the_scale() -> Result {
    let mut play = Play::new(false, |ui, clicked| {
        *clicked |= block(ui, "corner").anchor(Anchor::BottomRight).clicked();
        block(ui, "over a head").at(vec2(300.0, 200.0), Anchor::Bottom);
    })?;
    assert_eq!(play.rect("corner")?, Rect::new(520.0, 440.0, 100.0, 20.0));
    play.size = vec2(1000.0, 600.0);
    play.interface.set_scale(2.0)?;
    play.frame(&[])?;
    assert_eq!(play.rect("corner")?, Rect::new(760.0, 520.0, 200.0, 40.0));
    assert_eq!(play.rect("over a head")?, Rect::new(200.0, 160.0, 200.0, 40.0));
    play.click("corner")?;
    assert!(play.game);
    Ok(())
}

#[test]
fn long_text_wraps_and_a_long_list_scrolls_to_keep_a_panel_on_the_screen() -> Result {
    let play = Play::new((), |ui, ()| {
        ui.panel("Tale", |ui| {
            ui.label("Once upon a time ".repeat(12));
            ui.scroll(|ui| (0..50).for_each(|_| _ = ui.button("More")));
        });
    })?;
    let panel = play.rect("Tale")?;
    assert!(panel.x >= 20.0 && panel.width <= 600.0 && (panel.y, panel.height) == (20.0, 440.0));
    assert!(play.rect(&"Once upon a time ".repeat(12))?.height > 50.0);
    Ok(())
}

#[test]
fn only_a_panel_that_changed_is_laid_out_shaped_or_rasterised_again() -> Result {
    let mut play = Play::new(0, |ui, score| {
        ui.label(score.to_string()).anchor(Anchor::TopLeft);
        ui.grid(20, |ui| (0..200).for_each(|it| _ = ui.button(it.to_string()).padding(0.0, 0.0)));
    })?;
    let mut pass = ScreenPass::new();
    let mut draw = |play: &mut Play<i32>| -> Result<_> {
        play.frame(&[])?;
        let mut frame = pass.begin(&Viewport::new(play.size, 640, 480), RenderMode::Shaded);
        play.interface.draw(&mut frame.canvas(0));
        frame.finish();
        Ok((play.interface.stats().laid_out, pass.stats().shaped, pass.stats().rasterized))
    };
    assert!(draw(&mut play)?.2 >= 200);
    assert_eq!(draw(&mut play)?, (0, 0, 0));
    play.game = 1234;
    assert_eq!(draw(&mut play)?, (1, 1, 1));
    Ok(())
}

#[test]
fn bad_numbers_and_names_are_refused_or_warned_of_once() -> Result {
    let mut play = Play::new((f32::NAN, 7), |ui, (value, chosen)| {
        ui.button("Go").width(f32::NAN).skin("primery").max_length(3);
        ui.slider("Backwards", value, 1.0..=0.0, 0.1);
        ui.slider("Huge", value, f32::MIN..=f32::MAX, 1e-30);
        ui.choice("Size", chosen, ["Small"]);
        ui.progress("Load", *value);
        ui.grid(0, |_| {});
    })?;
    play.send(&[PointerMoved(vec2(f32::NAN, 0.0)), PointerDown, Wheel(f32::INFINITY), PointerUp])?;
    play.picture()?;
    let warnings = play.interface.warnings().collect::<Vec<_>>();
    let causes = [
        "\"Go\": its width",
        "primery",
        "max_length",
        "from 1 to 0",
        "choice 7",
        "NaN",
        "0 columns",
    ];
    assert_eq!(causes.map(|cause| warnings.iter().filter(|it| it.contains(cause)).count()), [1; 7]);
    assert!(play.game.0.is_nan() && play.game.1 == 7);

    assert!(play.interface.set_scale(0.0).is_err());
    assert!(play.interface.frame(vec2(f32::NAN, 1.0), 0.0, &[], |_| {}).is_err());
    assert!(play.interface.find("Go").is_ok());
    play.size = Vec2::zeros();
    play.keys(&[UiKey::Down, UiKey::Right])
}
