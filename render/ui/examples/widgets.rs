//! Every widget, on one screen. Usage: `widgets --png OUT`

use playhouse_ui::math::vec2;
use playhouse_ui::render::{Color, Gradient, Image, RenderMode, ScreenPass, Viewport};
use playhouse_ui::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Game {
    tab: usize,
    subtitles: bool,
    invert: bool,
    music: f32,
    quality: usize,
    name: String,
    jump: String,
    bag: [Option<GridItem>; 8],
    portrait: Image,
    quitting: bool,
}

fn settings(ui: &mut Ui, game: &mut Game) {
    ui.tabs(&mut game.tab, ["Game", "Video", "Sound"]);
    ui.text_field("Name", &mut game.name).max_length(24);
    ui.toggle("Subtitles", &mut game.subtitles);
    ui.toggle("Invert look", &mut game.invert);
    ui.slider("Music", &mut game.music, 0.0..=1.0, 0.05);
    ui.choice("Shadows", &mut game.quality, ["Off", "Low", "High"]);
    ui.key_capture("Jump", &mut game.jump);
    ui.spacer();
    ui.row(|ui| {
        game.quitting |= ui.button("Quit").clicked();
        ui.spacer();
        ui.button("Revert").enabled(false);
        ui.button("Apply").skin("primary").tooltip("Keeps these settings");
    });
}

fn journal(ui: &mut Ui, game: &Game) {
    ui.row(|ui| {
        ui.image(&game.portrait).size(56.0, 56.0);
        ui.column(|ui| {
            ui.label(
                Phrase::markup("[b]{name}[/], level [color=gold]7[/]").with("name", &game.name),
            );
            ui.progress("Experience", 0.62);
        })
        .grow();
    });
    ui.scroll(|ui| {
        for day in 1..=9 {
            let entry =
                "[b]Day {day}.[/] The cellar door is [i]still[/] locked, and the lamp is low.";
            ui.label(Phrase::markup(entry).with("day", day)).skin("muted");
        }
    })
    .height(120.0);
}

/// A widget of the game's own.
fn swatch(ui: &mut Ui, name: &str, color: Color) {
    let patch = ui.widget(Role::Button, name).size(28.0, 28.0).tooltip(name);
    patch.paint(move |canvas, look| canvas.fill_circle(look.rect.center(), 13.0, color)).clicked();
}

fn screen(ui: &mut Ui, game: &mut Game) {
    ui.row(|ui| {
        ui.panel("Settings", |ui| settings(ui, game)).width(420.0);
        ui.panel("Journal", |ui| {
            journal(ui, game);
            if let Some(ItemMove::Dropped { from, to, .. }) =
                ui.item_grid("bag", 4, game.bag.clone())
            {
                game.bag.swap(from.index, to);
            }
        })
        .width(340.0);
    })
    .align(Align::Stretch)
    .gap(20.0);
    let inks =
        [("Red", Color::TOMATO), ("Green", Color::MEDIUM_SEA_GREEN), ("Blue", Color::SKY_BLUE)];
    ui.column(|ui| inks.into_iter().for_each(|(name, color)| swatch(ui, name, color)))
        .anchor(Anchor::BottomRight)
        .pointer_only();
    if game.quitting {
        let mut question = ui.dialog("Quit the game?", |ui| {
            ui.label("What you have not saved will be lost.");
            ui.row(|ui| {
                game.quitting &= !ui.button("Stay").grow().focus_first().clicked();
                ui.button("Quit").grow();
            });
        });
        game.quitting &= !question.dismissed();
    }
}

fn gem(color: Color) -> Result<Image> {
    let corners = [[32.0, 4.0], [58.0, 26.0], [32.0, 60.0], [6.0, 26.0]];
    let shine = Gradient::linear([10.0, 0.0], [50.0, 60.0], [Color::WHITE, color, color]);
    Ok(Image::paint(64, 64, |canvas| canvas.fill_polygon(corners, &shine))?)
}

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let out = match &arguments[..] {
        [] => "widgets.png",
        [flag, out] if flag == "--png" => out,
        _ => return Err("usage: widgets [--png OUT]".into()),
    };
    let mut game = Game {
        tab: 0,
        subtitles: true,
        invert: false,
        music: 0.7,
        quality: 2,
        name: "Wren".into(),
        jump: "Space".into(),
        bag: Default::default(),
        portrait: gem(Color::MEDIUM_PURPLE)?,
        quitting: false,
    };
    game.bag[0] = Some(GridItem::new("Ruby").icon(&gem(Color::CRIMSON)?).count(3));
    game.bag[1] = Some(GridItem::new("Emerald").icon(&gem(Color::SEA_GREEN)?));
    game.bag[4] = Some(GridItem::new("Brass key"));

    // Four moments of one visit, each in a quarter of the picture.
    let (size, mut pass) = (vec2(960.0, 540.0), ScreenPass::new());
    let mut interface = Interface::new(pass.fonts().clone());
    let mut shots = Vec::new();
    let mut show = |interface: &mut Interface, events: &[UiEvent]| -> Result {
        for events in [events, &[], &[], &[]] {
            interface.frame(size, 0.25, events, |ui| screen(ui, &mut game))?;
        }
        let mut frame = pass.begin(&Viewport::new(size, 960, 540), RenderMode::Shaded);
        let canvas = &mut frame.canvas(0);
        canvas.fill(&Gradient::linear(
            [0.0, 0.0],
            [0.0, 540.0],
            [Color::hex(0x41557e), Color::hex(0xc98f6b)],
        ));
        interface.draw(canvas);
        shots.push(frame.finish().to_image());
        Ok(())
    };
    let (down, accept, back) =
        (UiEvent::Pad(UiKey::Down), UiEvent::Pad(UiKey::Accept), UiEvent::Pad(UiKey::Back));
    show(&mut interface, &[])?;
    show(
        &mut interface,
        &[down.clone(), UiEvent::Select(UiKey::Left), UiEvent::Select(UiKey::Left)],
    )?;
    show(&mut interface, std::slice::from_ref(&accept))?;
    show(&mut interface, &[back])?;
    let events = interface.click("Shadows")?;
    show(&mut interface, &events)?;
    show(&mut interface, &[accept])?;
    let events = interface.click("Quit")?;
    show(&mut interface, &events)?;

    let sheet = Image::paint(1920, 1080, |canvas| {
        for (shot, [x, y]) in
            [1, 2, 4, 6].into_iter().zip([[0.0, 0.0], [960.0, 0.0], [0.0, 540.0], [960.0, 540.0]])
        {
            canvas.image(&shots[shot], [x, y, 960.0, 540.0]);
        }
    })?;
    Ok(sheet.save_png(out)?)
}
