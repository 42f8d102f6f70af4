//! A key for each setting.

use playhouse::{prelude::*, settings::*};

/// One of the game's own options.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spin {
    Slow,
    Fast,
}

struct Choice {
    key: Key,
    name: &'static str,
    show: fn(&Settings) -> String,
    step: fn(&mut Settings),
}

/// Moves a value on to the next of a list, and from its end to its start.
fn cycle<T: Clone + PartialEq>(value: &mut T, list: &[T]) {
    let next = list.iter().position(|it| it == value).map_or(0, |at| at + 1);
    *value = list[next % list.len()].clone();
}

fn cycle_text(value: &mut Option<String>, list: [&str; 2]) {
    cycle(value, &list.map(|text| Some(text.to_owned())));
}

fn lower(settings: &mut Settings, bus: &str) {
    let volume = settings.volume(bus);
    settings.set_volume(bus, if volume > 0.0 { volume - 0.25 } else { 1.0 });
}

fn on_off(on: bool) -> String {
    if on { "on" } else { "off" }.to_owned()
}

const CHOICES: &[Choice] = &[
    Choice {
        key: Key::F,
        name: "fullscreen",
        show: |it| on_off(it.fullscreen),
        step: |it| it.fullscreen = !it.fullscreen,
    },
    Choice {
        key: Key::W,
        name: "window size",
        show: |it| it.window_size.map_or("usual".into(), |[w, h]| format!("{w} x {h}")),
        step: |it| cycle(&mut it.window_size, &[None, Some([560, 500]), Some([1000, 400])]),
    },
    Choice {
        key: Key::B,
        name: "fit",
        show: |it| format!("{:?}", it.fit),
        step: |it| cycle(&mut it.fit, &[WindowFit::Bars, WindowFit::Fill]),
    },
    Choice {
        key: Key::I,
        name: "icon",
        show: |it| it.icon.clone().unwrap_or_default(),
        step: |it| cycle_text(&mut it.icon, ["house/boat.png", "house/books.png"]),
    },
    Choice {
        key: Key::P,
        name: "app id",
        show: |it| it.app_id.clone().unwrap_or_default(),
        step: |it| cycle_text(&mut it.app_id, ["playhouse-options", "playhouse-other"]),
    },
    Choice {
        key: Key::V,
        name: "vsync",
        show: |it| on_off(it.vsync),
        step: |it| it.vsync = !it.vsync,
    },
    Choice {
        key: Key::C,
        name: "frame cap",
        show: |it| it.frame_cap.map_or("none".into(), |cap| cap.to_string()),
        step: |it| cycle(&mut it.frame_cap, &[None, Some(10), Some(30), Some(144)]),
    },
    Choice {
        key: Key::A,
        name: "antialiasing",
        show: |it| format!("{:?}", it.antialiasing),
        step: |it| cycle(&mut it.antialiasing, &[Antialiasing::Msaa4, Antialiasing::Off]),
    },
    Choice {
        key: Key::S,
        name: "shadows",
        show: |it| format!("{:?}", it.shadows),
        step: |it| {
            use ShadowQuality::*;
            cycle(&mut it.shadows, &[Medium, High, Off, Low]);
        },
    },
    Choice {
        key: Key::R,
        name: "render scale",
        show: |it| it.render_scale.to_string(),
        step: |it| cycle(&mut it.render_scale, &[1.0, 0.5, 0.25, 2.0]),
    },
    Choice {
        key: Key::L,
        name: "language",
        show: |it| it.language.clone().unwrap_or("the game's".into()),
        step: |it| cycle_text(&mut it.language, ["pt-BR", "en"]),
    },
    Choice {
        key: Key::O,
        name: "volume",
        show: |it| it.volume(Settings::MASTER).to_string(),
        step: |it| lower(it, Settings::MASTER),
    },
    Choice {
        key: Key::M,
        name: "music",
        show: |it| it.volume("music").to_string(),
        step: |it| lower(it, "music"),
    },
    Choice {
        key: Key::K,
        name: "key to hop",
        show: |it| if it.bindings.contains("hop") { "H" } else { "Space" }.into(),
        step: |it| {
            cycle(&mut it.bindings, &[Bindings::new(), Bindings::new().action("hop", [Key::H])])
        },
    },
    Choice {
        key: Key::D,
        name: "spin",
        show: |it| format!("{:?}", it.option("spin").unwrap_or(Spin::Slow)),
        step: |it| {
            let is_slow = it.option("spin").is_ok_and(|spin: Spin| spin == Spin::Slow);
            it.set_option("spin", if is_slow { Spin::Fast } else { Spin::Slow });
        },
    },
];

pub fn keys(world: &mut World) -> Result {
    for choice in CHOICES {
        if world.input().pressed(choice.key) {
            world.change_settings(choice.step)?;
        }
    }
    Ok(())
}

pub fn draw(world: &World, canvas: &mut Canvas) -> Result {
    let height = 16.0 + 22.0 * CHOICES.len() as f32;
    canvas.fill_rounded_rect([12.0, 12.0, 290.0, height], 8.0, Color::BLACK.with_alpha(0.6));
    for (row, choice) in CHOICES.iter().enumerate() {
        let (y, text) = (22.0 + 22.0 * row as f32, |text| Text::new(text).size(15.0).top_left());
        canvas.text(&text(format!("{:?}", choice.key)).bold().fill(Color::GOLD), [24.0, y]);
        canvas.text(&text(choice.name.to_owned()), [48.0, y]);
        canvas.text(&text((choice.show)(world.settings())).fill(Color::SKY_BLUE), [156.0, y]);
    }
    Ok(())
}
