//! A menu with its game, and ways to use it.

pub use playhouse_ui::UiEvent::*;
pub use playhouse_ui::math::{Rect, Vec2, vec2};
pub use playhouse_ui::render::{Color, Image};
pub use playhouse_ui::*;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Play<G> {
    pub interface: Interface,
    pub game: G,
    pub size: Vec2,
    /// Which of the events last sent were taken.
    pub taken: Vec<bool>,
    menu: fn(&mut Ui, &mut G),
}

impl<G> Play<G> {
    pub fn new(game: G, menu: fn(&mut Ui, &mut G)) -> Result<Self> {
        let mut play = Self {
            interface: Interface::default(),
            game,
            size: vec2(640.0, 480.0),
            taken: vec![],
            menu,
        };
        play.frame(&[])?;
        Ok(play)
    }

    pub fn frame(&mut self, events: &[UiEvent]) -> Result<UiOutput> {
        Ok(self.interface.frame(self.size, 0.1, events, |ui| (self.menu)(ui, &mut self.game))?)
    }

    /// Sends events, and lets the game hear of them and show what came of that.
    pub fn send(&mut self, events: &[UiEvent]) -> Result<UiOutput> {
        self.taken = self.interface.state().takes(events);
        let output = self.frame(events)?;
        self.frame(&[])?;
        self.frame(&[])?;
        Ok(output)
    }

    pub fn click(&mut self, label: &str) -> Result {
        self.send(&self.interface.click(label)?).map(drop)
    }

    pub fn keys(&mut self, keys: &[UiKey]) -> Result {
        keys.iter().try_for_each(|&key| self.send(&[Key(key)]).map(drop))
    }

    pub fn pad(&mut self, keys: &[UiKey]) -> Result {
        keys.iter().try_for_each(|&key| self.send(&[Pad(key)]).map(drop))
    }

    pub fn rect(&self, label: &str) -> Result<Rect> {
        Ok(self.interface.find(label)?.rect)
    }

    pub fn focus(&self) -> String {
        self.interface.focused().map(|it| it.label).unwrap_or_default()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.interface.visible_text().iter().any(|it| it == text)
    }

    pub fn picture(&self) -> Result<Image> {
        Ok(Image::paint(self.size.x as u32, self.size.y as u32, |it| self.interface.draw(it))?)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub tab: usize,
    pub on: bool,
    pub volume: f32,
    pub quality: usize,
    pub name: String,
    pub submitted: u32,
    pub jump: String,
    pub bag: [Option<&'static str>; 4],
    pub used: Vec<usize>,
    pub asking: bool,
    pub picked: Vec<u32>,
}

/// One of every widget that can be used.
pub fn options() -> Result<Play<Options>> {
    let game =
        Options { volume: 0.5, bag: [Some("Key"), Some("Gem"), None, None], ..Options::default() };
    Play::new(game, |ui, game| {
        ui.panel("Options", |ui| {
            ui.tabs(&mut game.tab, ["One", "Two", "Three"]);
            ui.scroll(|ui| {
                ui.toggle("Hints", &mut game.on);
                ui.slider("Volume", &mut game.volume, 0.0..=1.0, 0.1);
                ui.choice("Quality", &mut game.quality, ["Low", "Fair", "High"]);
                game.submitted +=
                    u32::from(ui.text_field("Name", &mut game.name).max_length(12).submitted());
                ui.key_capture("Jump", &mut game.jump);
                match ui.item_grid("bag", 4, game.bag.map(|it| it.map(GridItem::new))) {
                    Some(ItemMove::Dropped { from, to, .. }) => game.bag.swap(from.index, to),
                    Some(ItemMove::Used(index)) => game.used.push(index),
                    _ => {}
                }
                for number in 0..12 {
                    game.picked
                        .extend(ui.button(format!("Level {number}")).clicked().then_some(number));
                }
            });
            game.asking |= ui.button("Quit").tooltip("Ends the game").clicked();
        });
        if game.asking {
            let mut question = ui.dialog("Sure?", |ui| {
                ui.button("Yes");
                game.asking &= !ui.button("No").focus_first().clicked();
            });
            game.asking &= !question.dismissed();
        }
    })
}
