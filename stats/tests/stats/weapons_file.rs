use crate::{FIXTURE, Outcome, assert_round_trips};
use playhouse_stats::*;

#[test]
fn the_version_1_fixture_means_what_it_says() -> Outcome {
    let bullet = ProjectileSpec::new(30.0, 40.0).with_effect(HitEffect::damage(15.0));
    let pellet = ProjectileSpec::new(40.0, 12.0)
        .with_effect(HitEffect::damage(6.0))
        .with_effect(HitEffect::knockback(8.0));
    let shotgun = WeaponSpec::new(0.7, pellet)
        .with_mode(FireMode::Single)
        .with_pellets(8)
        .with_spread(0.15)
        .with_property("sound", "boom")
        .with_property("price", 250.0)
        .with_property("two_handed", true);
    let frost = ProjectileSpec::new(25.0, 50.0)
        .with_property("color", "skyblue")
        .with_effect(HitEffect::damage(30.0))
        .with_effect(HitEffect::slow(0.4, 2.0))
        .with_effect(CustomEffect::new("tint").with_property("seconds", 1.5));
    let burn = DamageOverTime::new("fire", 5.0, 1.0).with_stacking(Stacking::Strongest);
    let tar = SlowEffect::new(0.8, 0.5).with_source("tar").with_stacking(Stacking::Refresh);
    let fire = AreaEffect::new(2.0, [burn.into(), tar.into()]).for_seconds(3.0).with_interval(0.25);
    let shove = KnockbackEffect::new(12.0).for_seconds(0.3).with_direction(PushDirection::Free);
    let rocket = ProjectileSpec::new(30.0, 60.0)
        .with_radius(0.2)
        .with_gravity(9.8)
        .with_effect(HitEffect::damage(80.0))
        .with_effect(AreaEffect::new(4.0, [shove.into(), fire.into()]).with_falloff(0.5));

    let mut expected = Arsenal::new();
    expected.insert("handgun", WeaponSpec::new(0.2, bullet).with_magazine(6, 2.0))?;
    expected.insert("shotgun", shotgun)?;
    expected
        .insert("spellbook", WeaponSpec::new(0.5, frost).with_mana_cost(15.0).with_charge(0.25))?;
    expected.insert("bazooka", WeaponSpec::new(1.0, rocket).with_magazine(1, 3.0))?;
    assert_eq!(Arsenal::from_json(FIXTURE)?, expected);
    assert_eq!(Arsenal::from_json(expected.to_json())?, expected);
    assert_round_trips(&expected);
    Ok(())
}

fn error_after(old: &str, new: &str) -> String {
    assert!(FIXTURE.contains(old), "{old}");
    Arsenal::from_json(FIXTURE.replacen(old, new, 1)).unwrap_err().to_string()
}

#[test]
fn an_error_names_the_weapon_the_field_the_fix_and_the_line() {
    assert_eq!(
        error_after("0.2", "-0.2"),
        "weapons file: weapon \"handgun\": `cooldown` is -0.2; use a number from 0.001 to 1e15 \
         at line 8 column 5"
    );
    assert_eq!(
        error_after("rounds", "runds"),
        "weapons file: weapon \"handgun\": unknown field `runds`, expected `rounds` or `reload` \
         at line 6 column 27"
    );
}

#[test]
fn every_misspelt_field_and_word_is_refused() {
    let words = "version weapons cooldown magazine rounds reload projectile speed range effects \
        damage mode single pellets spread properties knockback mana_cost charge slow factor duration \
        custom name radius gravity area falloff direction free interval damage_over_time source \
        per_second stacking strongest";
    for word in words.split(' ') {
        let error = error_after(&format!("\"{word}\""), &format!("\"{word}x\""));
        assert!(error.contains(&format!("`{word}x`, expected")), "{error}");
    }
}

#[test]
fn every_bad_number_is_refused() {
    for (field, good, bad) in [
        ("cooldown", "0.2", "0"),
        ("rounds", "6", "0"),
        ("reload", "2", "-2"),
        ("speed", "30", "0"),
        ("range", "40", "1e30"),
        ("damage", "15", "-15"),
        ("pellets", "8", "5000"),
        ("spread", "0.15", "15"),
        ("speed", "8", "-8"),
        ("mana_cost", "15", "-1"),
        ("charge", "0.25", "-1"),
        ("factor", "0.4", "1.4"),
        ("duration", "2", "-2"),
        ("radius", "0.2", "-1"),
        ("gravity", "9.8", "1e20"),
        ("radius", "4", "-4"),
        ("falloff", "0.5", "50"),
        ("duration", "0.3", "-1"),
        ("duration", "3", "-3"),
        ("interval", "0.25", "0"),
        ("per_second", "5", "-5"),
        ("duration", "1", "-1"),
    ] {
        let error = error_after(&format!("\"{field}\": {good}"), &format!("\"{field}\": {bad}"));
        assert!(
            error.contains(&format!("`{field}`")) && error.contains(&format!("is {bad}; use")),
            "{error}"
        );
    }
    assert!(error_after("250", "1e99").contains("a property is inf"));
    assert!(error_after("250", "[1]").contains("expected a number, a string, true or false"));
}

#[test]
fn a_newer_file_is_refused_for_its_version_and_not_its_fields() {
    let error = Arsenal::from_json(r#"{"armour": [], "version": 2}"#).unwrap_err().to_string();
    assert!(error.contains("`version` is 2, but this release of playhouse-stats reads version 1"));
    assert!(error_after("\"version\": 1,", "").contains("missing field `version`"));
}

#[test]
fn repeated_and_unknown_weapons_are_named() -> Outcome {
    assert!(error_after("shotgun", "handgun").contains("weapon \"handgun\" is defined twice"));
    assert_eq!(
        Arsenal::from_json(FIXTURE)?.weapon("sling").unwrap_err().to_string(),
        r#"no weapon is named "sling"; use one of ["handgun", "shotgun", "spellbook", "bazooka"]"#
    );
    Ok(())
}

#[test]
fn a_cut_or_endlessly_nested_file_is_an_error() {
    for end in (0..FIXTURE.trim_end().len()).step_by(7) {
        assert!(Arsenal::from_json(&FIXTURE[..end]).is_err());
    }
    let (open, close) = (r#"{"area": {"radius": 1, "effects": ["#, "]}}");
    let error = error_after(r#"{ "damage": 15 }"#, &(open.repeat(10_000) + &close.repeat(10_000)));
    assert!(error.contains("recursion limit"), "{error}");
}

#[test]
fn a_file_loads_the_same_however_it_was_saved() -> Outcome {
    let annotated =
        FIXTURE.replace("}]", "}, /* ], \"é\n */ ]").replace("\"weapons", "// all\n\"weapons");
    assert!(annotated.contains("/*"));
    let marked = format!("\u{feff}{}", annotated.replace('\n', "\r\n"));
    let mut files = vec![
        annotated.replace('\n', "\r").into_bytes(),
        FIXTURE.replace("  ", "\u{a0}").into_bytes(),
        FIXTURE
            .replace(": 6,", ": 6.0,")
            .replace(": 8,", ": 8e0,")
            .replace(": 1,", ": 1.0,")
            .into(),
    ];
    for text in [FIXTURE, &marked] {
        files.push(text.into());
        files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    for (nth, file) in files.iter().enumerate() {
        assert_eq!(Arsenal::from_json(file)?, Arsenal::from_json(FIXTURE)?, "file {nth}");
    }
    let odd_name = Arsenal::from_json(FIXTURE.replace("handgun", r#"a // \" /* ,]"#))?;
    assert!(odd_name.get(r#"a // " /* ,]"#).is_some());
    Ok(())
}

#[test]
fn what_is_no_weapons_file_says_why() {
    let cases: [(&[u8], &str); 7] = [
        (b" // nothing", "it is empty"),
        (b"{\n/* oh", "starts on line 2 never ends"),
        (b"{\n\"espad\xe3o\"", "line 2 is not UTF-8"),
        (b"\xff\xfe\0\0{\0\0\0", "neither UTF-8 nor UTF-16"),
        (b"{\0}", "neither UTF-8 nor UTF-16"),
        (b"{ \"version\": 1, \"weapons\": {,} }", "line 1 column 29"),
        (b"/* a\r\n */ { \"version\" 1 }", "line 2 column 17"),
    ];
    for (file, expected) in cases {
        let error = Arsenal::from_json(file).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert!(error_after("\"rounds\": 6", "\"rounds\": 6.5").contains("6.5 is no count"));
    assert!(error_after("0.2", "\"fast\"").contains("expected a number at line 5"));
    assert!(error_after("0.2", "NaN").contains("not valid JSON"));
    assert!(error_after("price", "sound").contains("property \"sound\" is given twice"));
}

#[test]
fn only_comments_and_trailing_commas_are_allowed_beyond_json() -> Outcome {
    let trailing = FIXTURE.replace(r#""damage": 15 }"#, r#""damage": 15, /* ouch */ }"#);
    assert_eq!(Arsenal::from_json(trailing)?, Arsenal::from_json(FIXTURE)?);
    for loose in ["0.2 \"charge\": 1", "'0.2'", "0x2", "+0.2", ".2", "2.", "0.2, charge: 1", "0.2,"]
    {
        let error = error_after("0.2", loose);
        assert!(error.contains("not valid JSON") && error.contains("line 5"), "{error}");
    }
    let signed = Arsenal::from_json(FIXTURE.replace("9.8", "-0"))?;
    assert!(signed.to_json().contains("\"gravity\": -0.0"));
    Ok(())
}
