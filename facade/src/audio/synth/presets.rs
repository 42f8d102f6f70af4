//! Ready-made sounds.

use super::builder::Synth;

macro_rules! presets {
    ($($(#[$doc:meta])* $variant:ident = $name:literal => $synth:expr;)*) => {
        /// A ready-made sound, which needs no file: `me.play(Sfx::Coin)?`.
        ///
        /// Where a sound is named in text, as in a pack, it is `synth:coin`, `synth:door_open` and
        /// so on. A save holds only that name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Sfx {
            $($(#[$doc])* $variant,)*
        }

        impl Sfx {
            /// Every preset.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `synth:coin`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("synth:", $name),)*
                }
            }

            /// How it is made, to change it or build on it.
            pub fn synth(self) -> Synth {
                match self {
                    $(Self::$variant => $synth,)*
                }
            }
        }
    };
}

/// A sound that is struck, and dies away over these seconds.
fn struck(wave: Synth, seconds: f32) -> Synth {
    wave.envelope(0.001, 0.0, seconds)
}

fn thud(hertz: f32, seconds: f32) -> Synth {
    struck(Synth::sine(hertz).slide_to(hertz * 0.4), seconds)
}

fn latch() -> Synth {
    struck(Synth::noise(5000.0).high_pass(1200.0), 0.025)
        .and(struck(Synth::sine(1900.0), 0.03).volume(0.4))
}

fn chime(tune: &str, step: f32, ring: f32) -> Synth {
    let bell = Synth::triangle(440.0).and(Synth::sine(880.0).volume(0.3));
    bell.envelope(0.003, step * 0.5, ring).notes(tune, step).volume(0.8)
}

presets! {
    /// Two bright notes.
    Coin = "coin" => Synth::square(988.0).envelope(0.001, 0.06, 0.01)
        .then(Synth::square(1319.0).envelope(0.001, 0.05, 0.4))
        .low_pass(7000.0);
    /// A rising boing.
    Jump = "jump" => Synth::square(220.0).slide_to(660.0).envelope(0.003, 0.08, 0.17).low_pass(3000.0);
    /// A soft thump.
    Land = "land" => thud(130.0, 0.18).volume(1.5).and(struck(Synth::noise(700.0), 0.14));
    /// A heel and a toe.
    Step = "step" => thud(120.0, 0.08).volume(0.6)
        .and(struck(Synth::noise(1100.0).slide_to(400.0), 0.09).volume(0.7))
        .and(Synth::noise(2400.0).high_pass(500.0).envelope(0.01, 0.0, 0.07).volume(0.2).delay(0.04));
    /// A punch.
    Hit = "hit" => thud(240.0, 0.18).volume(1.4)
        .and(Synth::noise(5000.0).slide_to(500.0).envelope(0.001, 0.015, 0.15));
    /// A falling zap.
    Laser = "laser" => Synth::saw(1700.0).slide_to(220.0).envelope(0.001, 0.04, 0.2).low_pass(6000.0);
    /// A blast and its rumble.
    Explosion = "explosion" => Synth::noise(2200.0).slide_to(70.0).envelope(0.002, 0.1, 1.2).volume(1.6)
        .and(thud(90.0, 0.7).volume(1.5))
        .and(struck(Synth::crackle(70.0).low_pass(4000.0), 1.0).volume(0.5));
    /// A quick climb of notes.
    PowerUp = "power_up" => Synth::square(440.0).envelope(0.002, 0.04, 0.16).low_pass(5000.0)
        .notes("C5 E5 G5 C6 E6 G6", 0.055).volume(0.8);
    /// A small pop.
    Pickup = "pickup" => Synth::sine(480.0).slide_to(1250.0).envelope(0.004, 0.03, 0.11);
    /// Something swung or thrown.
    Whoosh = "whoosh" => Synth::noise(2600.0).slide_to(500.0).high_pass(350.0).envelope(0.08, 0.0, 0.28);
    /// A tick, for a menu.
    Click = "click" => struck(Synth::sine(1500.0).slide_to(900.0), 0.045);
    /// Two notes that say yes.
    Confirm = "confirm" => chime("E5 B5", 0.08, 0.25);
    /// Two low buzzes that say no.
    Denied = "denied" => Synth::square(440.0).envelope(0.003, 0.08, 0.04).low_pass(1400.0).notes("D3 Bb2", 0.14);
    /// A short fanfare.
    Win = "win" => chime("C5 E5 G5 C6 - G5 C6+E6+G5", 0.11, 0.7).volume(0.8);
    /// A sinking tune.
    Lose = "lose" => chime("G4 F#4 F4 E4+C4", 0.26, 0.7).vibrato(0.01, 6.0);
    /// A latch, and a hinge.
    DoorOpen = "door_open" => latch().and(thud(170.0, 0.08).volume(0.6)).and(
        Synth::saw(290.0).slide_to(420.0).vibrato(0.03, 23.0).tremolo(0.7, 37.0)
            .high_pass(500.0).low_pass(2200.0).envelope(0.09, 0.1, 0.3).volume(0.3).delay(0.06));
    /// Wood that meets its frame, and a latch.
    DoorClose = "door_close" => thud(115.0, 0.24).volume(1.5)
        .and(struck(Synth::noise(600.0), 0.16))
        .and(latch().volume(0.8).delay(0.035));
    /// A drawer on its runners.
    Slide = "slide" => Synth::noise(900.0).slide_to(1500.0).high_pass(180.0).tremolo(0.35, 31.0)
        .envelope(0.05, 0.18, 0.2).volume(0.55);
    /// A switch that snaps over.
    Switch = "switch" => latch().and(struck(Synth::noise(2200.0), 0.03).volume(0.7).delay(0.022));
    /// Sparks, and a flame that catches.
    Ignite = "ignite" => latch().volume(0.7).and(latch().volume(0.7).delay(0.09))
        .and(Synth::noise(900.0).slide_to(180.0).envelope(0.05, 0.03, 0.5).delay(0.12));
    /// A rush of water that drains away.
    Flush = "flush" => Synth::noise(3800.0).slide_to(700.0).high_pass(200.0).tremolo(0.3, 7.0)
        .envelope(0.2, 1.2, 2.2).volume(0.8)
        .and(Synth::noise(320.0).vibrato(0.6, 9.0).tremolo(0.7, 5.0).envelope(0.6, 1.0, 1.4).volume(0.6).delay(0.5));
    /// A seat that takes a weight.
    Creak = "creak" => Synth::noise(450.0).envelope(0.04, 0.02, 0.25).volume(0.6).and(
        Synth::saw(150.0).slide_to(105.0).tremolo(0.9, 43.0).high_pass(300.0).low_pass(1500.0)
            .envelope(0.04, 0.08, 0.2).volume(0.45));
    /// Something that shatters.
    Break = "break" => thud(200.0, 0.12).and(struck(Synth::noise(7000.0).high_pass(900.0), 0.22))
        .and(struck(Synth::crackle(160.0).high_pass(1500.0), 0.6))
        .and(struck(Synth::sine(440.0), 0.16).notes("A7 - E7 C8 - F#7", 0.035).volume(0.3));
    /// A loop: the drone of a fridge.
    Hum = "hum" => Synth::sine(100.0).volume(0.35).and(Synth::saw(50.0).low_pass(420.0).volume(0.35))
        .and(Synth::noise(500.0).volume(0.08)).looping(2.0);
    /// A loop: a small engine or a pump.
    Motor = "motor" => Synth::saw(72.0).low_pass(900.0).tremolo(0.4, 18.0).volume(0.7)
        .and(Synth::noise(1400.0).tremolo(0.6, 36.0).volume(0.2)).looping(2.0);
    /// A loop: burning wood.
    Fire = "fire" => Synth::noise(190.0).tremolo(0.4, 1.3).volume(0.5)
        .and(Synth::noise(2500.0).tremolo(0.5, 2.3).volume(0.06))
        .and(Synth::crackle(16.0).high_pass(700.0).low_pass(7000.0).volume(0.7)).looping(3.0);
    /// A loop: a gas flame or a leak.
    Hiss = "hiss" => Synth::noise(6500.0).high_pass(2200.0).volume(0.22)
        .and(Synth::noise(260.0).volume(0.22)).looping(2.0);
    /// A loop: a running tap.
    Water = "water" => Synth::noise(4200.0).high_pass(900.0).tremolo(0.25, 11.0).volume(0.35)
        .and(Synth::noise(900.0).vibrato(0.5, 7.0).high_pass(400.0).tremolo(0.6, 4.3).volume(0.3))
        .and(Synth::crackle(60.0).high_pass(600.0).low_pass(2400.0).volume(0.5)).looping(3.0);
    /// A loop: a shower, or rain.
    Shower = "shower" => Synth::noise(7500.0).high_pass(700.0).volume(0.42)
        .and(Synth::crackle(350.0).high_pass(900.0).low_pass(6000.0).volume(0.25)).looping(2.0);
    /// A loop: a screen or a radio that murmurs.
    Static = "static" => Synth::noise(1500.0).vibrato(0.5, 3.3).high_pass(280.0).tremolo(0.85, 4.3).volume(0.3)
        .and(Synth::saw(150.0).vibrato(0.15, 1.7).tremolo(1.0, 2.7).high_pass(300.0).low_pass(1300.0).volume(0.3))
        .and(Synth::noise(6000.0).volume(0.04)).looping(3.0);
    /// A loop: gusts.
    Wind = "wind" => Synth::noise(420.0).vibrato(0.45, 0.25).high_pass(120.0).tremolo(0.5, 0.5).volume(0.55)
        .looping(4.0);
    /// A loop: a siren.
    Alarm = "alarm" => Synth::square(760.0).vibrato(0.2, 2.0).low_pass(3000.0).volume(0.7).looping(1.0);
}
