//! The fields that version 2 of the pack format added to the records of version 1.

const SINCE_VERSION_2: &[(&str, &[&str])] = &[
    ("Pack", &["include", "rules", "flags", "rooms", "breakers"]),
    (
        "PackObject",
        &[
            "room",
            "tags",
            "data",
            "components",
            "contents",
            "t0",
            "on",
            "levels",
            "breakers",
            "locks",
            "codes",
            "conditions",
        ],
    ),
    ("ObjectSpec", &["keypads", "rules", "conditions", "tags", "data", "components", "vulnerable"]),
    ("PartSpec", &["lock", "if", "stops", "sounds"]),
    ("InteractionSpec", &["if"]),
    ("DeviceSpec", &["sounds"]),
    ("SwitchSpec", &["sounds"]),
    ("BurnerSpec", &["sounds"]),
    ("FixtureSpec", &["sounds"]),
    ("ItemSpec", &["icon", "model", "byGame"]),
    ("emit", &["signal"]),
    ("use_keypad", &["keypad"]),
    ("press_key", &["keypad"]),
];

pub(super) fn needs_version_2(record: &str, field: &str) -> bool {
    SINCE_VERSION_2.iter().any(|(name, fields)| *name == record && fields.contains(&field))
}
