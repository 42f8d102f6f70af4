//! The names of notes.

use playhouse_math::float;

/// The frequency of a note such as `A4`, `C#5` or `Bb2`.
pub(super) fn hertz(note: &str) -> Option<f32> {
    let (letter, rest) = note.split_at_checked(1)?;
    let semitone = "C D EF G A B".find(letter).filter(|_| letter != " ")? as f32;
    let (accidental, octave) = match rest.split_at_checked(1)? {
        ("#", octave) => (1.0, octave),
        ("b", octave) => (-1.0, octave),
        _ => (0.0, rest),
    };
    let octave = f32::from(octave.parse::<u8>().ok().filter(|&octave| octave <= 9)?);
    Some(440.0 * float::exp2(octave - 4.0 + (semitone + accidental - 9.0) / 12.0))
}
