//! The stock page for hosting and joining, and the line that says whom a match is waiting for.

use playhouse_components::{Result, World};
use playhouse_kernel::Setup;

use super::status::{Net, NetEnding, NetEvent, NetExt, NetPhase};
use crate::ui::plugin::UiSetupExt;
use crate::ui::{Anchor, MenuExt, MenuPage, Menus, Phrase, Ui};

const PAGE: &str = "Play online";
const PORT: &str = "7777";

/// What has been typed into the page. Like the network, it is no part of the game's state.
struct Form {
    listen_at: String,
    host: String,
}

impl Default for Form {
    fn default() -> Self {
        Self { listen_at: format!("0.0.0.0:{PORT}"), host: String::new() }
    }
}

fn page() -> MenuPage {
    MenuPage::Own(PAGE.to_owned())
}

impl Menus {
    /// Adds the page "Play online", to host, join or watch from, and "Leave the match" to the pause
    /// menu. The game also needs [`online`](crate::EngineBuilder::online).
    pub fn online(self) -> Self {
        self.page(PAGE, lobby).extend(MenuPage::Pause, |ui, world| {
            if world.net().phase() == NetPhase::Playing && ui.button("Leave the match").clicked() {
                world.net_mut().leave();
            }
            Ok(())
        })
    }
}

pub(super) fn install(setup: &mut Setup<'_>) -> Result {
    setup.world_mut().on(|world, event: &NetEvent| {
        let is_due = match event {
            NetEvent::Ended(_) => world.menu() != Some(&page()),
            NetEvent::Joined(_) => {
                world.menu() == Some(&MenuPage::Title) && world.net().phase() == NetPhase::Lobby
            }
            _ => false,
        };
        if is_due && crate::ui::has_page(world, &page()) {
            if crate::ui::has_page(world, &MenuPage::Title) {
                world.open_menu(MenuPage::Title)?;
            }
            world.open_menu(page())?;
        }
        Ok(())
    });
    // Going to the title leaves the match.
    setup.between_frames(|kernel| {
        let world = kernel.world_mut();
        if world.net().phase() == NetPhase::Playing && world.menu() == Some(&MenuPage::Title) {
            world.net_mut().leave();
        }
        Ok(())
    });
    setup.add_ui(|ui, world| {
        if let Some(player) = world.net().waiting_for() {
            let text = Phrase::new("Waiting for player {number}…").with("number", player.0 + 1);
            ui.panel("", |ui| _ = ui.label(text)).anchor(Anchor::Bottom);
        }
        Ok(())
    })
}

fn lobby(ui: &mut Ui, world: &mut World) -> Result {
    if matches!(world.net().phase(), NetPhase::Offline | NetPhase::Closing) {
        let mut form = world.remove_resource::<Form>().unwrap_or_default();
        let chosen = choose(ui, world, &mut form);
        world.insert_resource(form);
        return chosen;
    }
    let net = world.net_mut();
    let is_host = net.player().is_some_and(|player| player.0 == 0);
    let text = match net.phase() {
        NetPhase::Connecting => "Calling {address}…",
        NetPhase::Playing => "Playing at {address}",
        _ if is_host => "Hosting at {address}",
        _ => "Waiting for the host to start",
    };
    ui.label(Phrase::new(text).with("address", net.address()));
    if net.phase() == NetPhase::Lobby {
        let counts = Phrase::new("Players: {players}. Watching: {spectators}.");
        ui.label(counts.with("players", net.players()).with("spectators", net.spectators()));
    }
    if net.phase() == NetPhase::Playing {
        return choose_delay(ui, net);
    }
    if is_host && ui.button("Start").enabled(net.players() >= 2).clicked() {
        net.start();
    }
    if ui.button("Cancel").clicked() {
        net.leave();
    }
    Ok(())
}

fn choose(ui: &mut Ui, world: &mut World, form: &mut Form) -> Result {
    let net = world.net_mut();
    if let Some(ending) = net.ending().filter(|ending| **ending != NetEnding::Left) {
        ui.label(ending.to_string().as_str());
    }
    ui.text_field("Host at", &mut form.listen_at);
    if ui.button("Host").clicked() {
        net.host(form.listen_at.trim());
    }
    let submitted = ui.text_field("Host's address", &mut form.host).submitted();
    let host = form.host.trim();
    let address = if host.contains(':') { host.to_owned() } else { format!("{host}:{PORT}") };
    ui.grid(2, |ui| {
        if (ui.button("Join").enabled(!host.is_empty()).clicked() || submitted) && !host.is_empty()
        {
            net.join(&address);
        }
        if ui.button("Watch").enabled(!host.is_empty()).clicked() {
            net.watch(&address);
        }
    });
    choose_delay(ui, net)
}

fn choose_delay(ui: &mut Ui, net: &mut Net) -> Result {
    let mut delay = f32::from(net.input_delay);
    ui.slider("Input delay", &mut delay, 0.0..=f32::from(net.input_delay.max(8)), 1.0);
    net.set_input_delay(delay as u8)
}
