use std::collections::BTreeMap;

use playhouse_kernel::Cues;
use playhouse_kernel::math::Rng;
use playhouse_kernel::prelude::*;

use crate::probe::*;

/// Cues each character that is typed.
fn typewriter() -> Result<Kernel> {
    let cue = FrameStage::new("typing", |world, _| {
        let text = world.input().text().to_owned();
        text.chars().for_each(|letter| world.cue(letter));
        Ok(())
    });
    with_stages([cue]).headless()
}

fn type_in(game: &mut Kernel, text: &str) -> Result {
    game.simulate(&FrameInput::new(0.02).event(InputEvent::Text(text.to_owned())))
}

fn heard(reader: &mut CueReader<char>, game: &Kernel) -> Vec<(u64, char)> {
    reader.read(game.cues()).map(|cue| (cue.frame, *cue.value)).collect()
}

#[test]
fn each_reader_takes_each_cue_of_its_type_once_and_the_state_holds_none() -> Result {
    let (mut game, mut silent) = (typewriter()?, typewriter()?);
    let (mut eager, mut late) = Default::default();
    type_in(&mut game, "ab")?;
    game.world_mut().cue(7_u8);
    assert_eq!(heard(&mut eager, &game), [(1, 'a'), (1, 'b')]);
    type_in(&mut game, "c")?;
    assert_eq!(heard(&mut eager, &game), [(2, 'c')]);
    assert_eq!(heard(&mut late, &game).len(), 3);
    assert!(heard(&mut late, &game).is_empty());

    (0..2).try_for_each(|_| type_in(&mut silent, ""))?;
    assert_eq!(game.save_to_bytes()?, silent.save_to_bytes()?);
    Ok(())
}

#[test]
fn a_rewind_repeats_no_cue_but_a_load_does() -> Result {
    let (mut game, mut reader) = (typewriter()?, CueReader::default());
    let (start, save) = (game.checkpoint()?, game.save_to_bytes()?);
    type_in(&mut game, "ab")?;
    heard(&mut reader, &game);
    game.rewind(&start)?;
    type_in(&mut game, "bbc")?;
    assert_eq!(heard(&mut reader, &game), [(1, 'b'), (1, 'c')]);
    game.load_from_bytes(&save)?;
    type_in(&mut game, "ab")?;
    assert_eq!(heard(&mut reader, &game), [(1, 'a'), (1, 'b')]);
    Ok(())
}

#[test]
fn through_any_rewinds_a_cue_is_heard_as_often_as_one_run_of_its_frame_emitted_it() -> Result {
    for seed in 0..20 {
        let (mut game, mut reader, mut rng) = (typewriter()?, CueReader::default(), Rng::new(seed));
        let (mut most, mut counted) = (BTreeMap::new(), BTreeMap::new());
        let mut checkpoints = vec![game.checkpoint()?];
        for _ in 0..80 {
            if rng.chance(0.25) {
                game.rewind(rng.pick(&checkpoints).context("a checkpoint")?)?;
            }
            let text = *rng.pick(&["", "a", "aa", "ab", "b"]).context("a text")?;
            type_in(&mut game, text)?;
            checkpoints.push(game.checkpoint()?);
            for letter in text.chars() {
                let count = most.entry((game.world().time().frame(), letter)).or_insert(0);
                *count = text.matches(letter).count().max(*count);
            }
            heard(&mut reader, &game)
                .into_iter()
                .for_each(|it| *counted.entry(it).or_insert(0) += 1);
        }
        assert_eq!(counted, most, "seed {seed}");
    }
    Ok(())
}

#[test]
fn cues_that_nobody_reads_are_forgotten() -> Result {
    let mut game = typewriter()?;
    (0..Cues::KEPT_FRAMES + 50).try_for_each(|_| type_in(&mut game, "a"))?;
    assert_eq!(heard(&mut CueReader::default(), &game)[0], (50, 'a'));
    type_in(&mut game, &"b".repeat(Cues::MAX_KEPT + 9))?;
    assert_eq!(heard(&mut CueReader::default(), &game).len(), Cues::MAX_KEPT);
    Ok(())
}

#[test]
fn a_cue_that_is_undone_before_it_is_read_is_heard_only_if_it_is_emitted_again() -> Result {
    let (mut game, mut reader) = (typewriter()?, CueReader::default());
    let start = game.checkpoint()?;
    type_in(&mut game, "ab")?;
    game.rewind(&start)?;
    assert_eq!(heard(&mut reader, &game), []);
    type_in(&mut game, "bc")?;
    assert_eq!(heard(&mut reader, &game), [(1, 'b'), (1, 'c')]);
    assert_eq!(heard(&mut reader, &game), []);
    Ok(())
}
