//! Settings and save slots as a plugin.

use std::cmp::Reverse;

use playhouse_components::{Context, Result};
use playhouse_kernel::{FrameStage, InPause, Moment, Plugin, PluginExt, PluginId, Setup};
use playhouse_math::__sort::CompactSort;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folders::{Place, PlayerFiles};
use super::keeper::{self, Keeper};
use super::rules::Rules;
use super::slot::{SlotEvent, SlotList, SlotPicture, SlotPictures};
use super::values::{KnownSettings, Settings, WindowFit};
use super::{file, language, services, slot_file};
use crate::draw::{DrawPlugin, Drawing};
use crate::stages;

/// Keeps the player's [`Settings`] and save slots.
#[derive(Debug, Default)]
pub struct SettingsPlugin {
    pub(crate) defaults: Settings,
    pub(crate) files: PlayerFiles,
    rules: Rules,
}

impl SettingsPlugin {
    pub(crate) fn add_option<T: Serialize + DeserializeOwned>(&mut self, name: &str, default: T) {
        self.rules.add_option::<T>(name);
        self.defaults.set_option(name, default);
    }
}

impl Plugin for SettingsPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let Self { defaults, files, rules } = self;
        let defaults = rules.check(defaults).context("the default settings are refused")?;
        let places = files.places(setup.is_headless(), defaults.app_id.as_deref());
        let (settings, warnings) = file::read(&*places.config.store, &defaults, &rules);
        for warning in warnings {
            setup.world().warn_once(keeper::about_file(&places.config, &warning));
        }
        let drawing = setup.service_mut::<Drawing>()?;
        drawing.output.set_quality(keeper::quality(&settings));
        drawing.fill = settings.fit == WindowFit::Fill;

        let (usual, now) = (KnownSettings(defaults), KnownSettings(settings));
        setup.add_fact("playhouse.Settings", usual, now, services::follow)?;
        services::follow(setup.world_mut(), &KnownSettings::default())?;
        setup.world_mut().insert_resource(rules);
        add_slots(setup, &places.data)?;
        setup.add_service(Keeper::new(places));
        setup.between_frames(keeper::between_frames);

        let stage = FrameStage::new(stages::SETTINGS, |world, _| language::follow(world));
        setup.add_stage(stage.in_pause(InPause::Run));
        for moment in [Moment::LevelOpening, Moment::LevelOpened, Moment::Restoring] {
            setup.on(moment, language::follow);
        }
        setup.keep_across_loads(language::take_texts, language::put_texts);
        Ok(())
    }
}

fn add_slots(setup: &mut Setup<'_>, place: &Place) -> Result {
    let (mut list, mut pictures) = (SlotList::default(), SlotPictures::default());
    let mut warnings = Vec::new();
    for header in slot_file::list(place, &mut warnings) {
        pictures.0.insert(header.slot.name.clone(), SlotPicture::new(header.png));
        list.0.push(header.slot);
    }
    list.0.compact_sort_by_key(|slot| Reverse(slot.saved_at));
    warnings.iter().for_each(|warning| setup.world().warn_once(warning));
    setup.world_mut().insert_resource(pictures);
    setup.add_fact("playhouse.Slots", SlotList::default(), list, |_, _| Ok(()))?;
    setup.add_outside_event::<SlotEvent>("playhouse.SlotEvent")
}
