use playhouse::prelude::*;

use crate::probe::{assert_refused, game};

const GUID: &str = "03000000790000000600000010010000";

#[test]
fn a_file_of_mappings_may_have_comments_and_every_field_of_sdls() -> Result {
    let text = format!(
        "\u{feff}# Linux\r\n\r\n{GUID},Arcade,a:b2,guide:,-leftx:-a0,+leftx:+a0~,dpup:h0.1,misc2:b9,\
         crc:1a2b,type:ps4,sdk>=:29,hint:!SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1,platform:Linux,\r\n\
         xinput,XInput Controller,a:b0,platform:Windows,"
    );
    assert_eq!(game().pad_mappings(&text).headless()?.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn a_malformed_mapping_is_an_error_that_names_its_line_and_the_fix() {
    for (line, words) in [
        ("0300,Pad,a:b0".to_owned(), "32 hexadecimal digits"),
        (format!("+{},Pad,a:b0", &GUID[1..]), "is no GUID"),
        (GUID.to_owned(), "add a name"),
        (format!("{GUID},a:b0"), "maps nothing"),
        (format!("{GUID},Pad,a=b0"), "\"a=b0\" of \"Pad\" has no colon"),
        (format!("{GUID},Pad,cross:b0"), "names no control; use one of leftx"),
        (format!("{GUID},Pad,+a:b0"), "half of a button"),
        (format!("{GUID},Pad,a:b0,crc:xyz"), "is no checksum"),
    ] {
        assert_refused(
            game().pad_mappings(&format!("# Ours\n{line}")).headless(),
            &["line 2", words],
        );
    }
    for source in
        ["0", "b", "b-1", "+b0", "b0~", "a", "aé", "h0", "h0.0", "h0.16", "b99999999999999999999"]
    {
        let refused = game().pad_mappings(&format!("{GUID},Pad,a:{source}")).headless();
        assert_refused(refused, &[source, "has no valid source"]);
    }
}
