//! A page of save slots, which the player names.

use playhouse::{prelude::*, settings::*};

const WIDTH: f32 = 280.0;
const ROWS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct SlotPage {
    chosen: usize,
    /// The name of a new slot, while it is being typed.
    pub typing: Option<String>,
    pub news: String,
}

fn name_field(world: &World) -> Rect {
    Rect::new(world.view().size().x - WIDTH, 20.0, WIDTH - 24.0, 40.0)
}

pub fn type_name(world: &mut World, page: &mut SlotPage) {
    let (input, Some(name)) = (world.input(), &mut page.typing) else { return };
    for event in input.events() {
        match event {
            InputEvent::Text(text) => name.push_str(text),
            InputEvent::Press(Button::Key(Key::Backspace)) | InputEvent::Repeat(Key::Backspace) => {
                name.pop();
            }
            _ => {}
        }
    }
    let accepted = input.pressed(Key::Enter);
    if accepted || input.pressed(Key::Escape) {
        world.input_mut().stop_text_input();
        if let Some(name) = page.typing.take().filter(|_| accepted) {
            world.save_slot(&name);
        }
    }
}

pub fn keys(world: &mut World, page: &mut SlotPage) {
    let pressed = |key| world.input().pressed(key);
    let moved =
        (page.chosen + usize::from(pressed(Key::Down))).saturating_sub(pressed(Key::Up).into());
    page.chosen = moved.min(world.save_slots().len().saturating_sub(1));
    let chosen = world.save_slots().get(page.chosen).map(|slot| slot.name().to_owned());
    match chosen {
        _ if pressed(Key::N) => {
            let field = name_field(world);
            world.input_mut().start_text_input(field);
            page.typing = Some(String::new());
        }
        Some(name) if pressed(Key::Enter) => world.load_slot(&name),
        Some(name) if pressed(Key::Delete) => world.delete_slot(&name),
        _ => {}
    }
}

pub fn announce(world: &mut World, event: &SlotEvent) -> Result {
    world.resource_or_default::<SlotPage>().news = match event {
        SlotEvent::Saved(name) => format!("Saved {name}"),
        SlotEvent::Loaded(name) => format!("Loaded {name}"),
        SlotEvent::Deleted(name) => format!("Deleted {name}"),
        // The engine shows the cause.
        _ => "That did not work".to_owned(),
    };
    Ok(())
}

pub fn draw(world: &World, canvas: &mut Canvas) -> Result {
    let (page, field) = (world.resource::<SlotPage>()?, name_field(world));
    let text =
        |text: &str| Text::new(text.chars().take(64).collect::<String>()).size(15.0).top_left();
    let first = (page.chosen + 1).saturating_sub(ROWS);
    let slots = world.save_slots().iter().enumerate().skip(first).take(ROWS);
    let height = 78.0 + 62.0 * slots.len() as f32;
    canvas.fill_rounded_rect(
        [field.x - 12.0, 12.0, WIDTH, height],
        8.0,
        Color::BLACK.with_alpha(0.6),
    );
    let heading = match &page.typing {
        Some(name) => format!("Name: {name}{}_", world.input().preedit()),
        None => "N saves. Arrows choose a slot,\nEnter loads it, Delete deletes it.".to_owned(),
    };
    canvas.text(&text(&heading).wrap(field.width), field.min());
    canvas.text(&text(&page.news).fill(Color::GOLD), [field.x, 62.0]);
    for (row, slot) in slots {
        let y = 88.0 + 62.0 * (row - first) as f32;
        if let Some(picture) = world.slot_picture(slot.name()) {
            let scale = (96.0 / picture.width() as f32).min(54.0 / picture.height() as f32);
            let [width, height] =
                [picture.width(), picture.height()].map(|side| side as f32 * scale);
            canvas.image(picture, [field.x, y, width, height]);
        }
        let color = if row == page.chosen { Color::GOLD } else { Color::WHITE };
        canvas.text(&text(slot.name()).bold().fill(color), [field.x + 106.0, y + 8.0]);
        canvas.text(&text(&slot.date()).size(13.0), [field.x + 106.0, y + 30.0]);
    }
    Ok(())
}
