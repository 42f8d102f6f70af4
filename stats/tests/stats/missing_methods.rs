use crate::Outcome;
use playhouse_stats::{math::*, *};
use std::sync::Mutex;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        WARNINGS.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

struct OnlyHealth(Health);

impl Battlefield for OnlyHealth {
    type Id = ();
    type Error = StatError;

    fn health(&mut self, (): ()) -> Option<&mut Health> {
        Some(&mut self.0)
    }
}

#[test]
fn an_effect_whose_method_is_left_out_is_warned_of_once() -> Outcome {
    log::set_logger(&Listener).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let blast = AreaEffect::new(2.0, [HitEffect::damage(1.0)]);
    for (effect, method) in [
        (blast.clone().into(), "`within`"),
        (blast.for_seconds(1.0).into(), "`leave_zone`"),
        (HitEffect::slow(0.5, 1.0), "`move_speed`"),
        (HitEffect::knockback(1.0), "`knock_back`"),
        (HitEffect::custom("tint"), "`custom`"),
    ] {
        let mut field = OnlyHealth(Health::new(9.0));
        Impact::new(ORIGIN, FORWARD, Some(())).apply(&[effect.clone(), effect], &mut field)?;
        let warnings = WARNINGS.lock().unwrap();
        let about_it = |text: &&String| text.contains("OnlyHealth") && text.contains(method);
        assert_eq!(warnings.iter().filter(about_it).count(), 1, "{warnings:?}");
    }
    Ok(())
}
