use std::sync::Arc;

use playhouse_render::{
    AssetRoot, Color, Font, Image, Sampling, Shape, Sprite, Text, TextAlign, with_assets,
};

use super::{Result, fixture, here, message};

type Items = (Vec<Sprite>, Vec<Shape>, Vec<Text>);

fn root() -> Arc<AssetRoot> {
    Arc::new(AssetRoot::new(here("fixtures")))
}

fn items() -> Result<Items> {
    let (loaded, made) = (root().image("rgb.png")?, Image::filled(2, 1, Color::TEAL)?);
    let sprites = vec![
        Sprite::new(made.clone()).size(3.0, 4.0).anchor(0.0, 1.0).tint(Color::RED).layer(-2),
        Sprite::new(loaded.clone()).cell(5, 3, 6).sampling(Sampling::Nearest).opacity(0.3),
        Sprite::new(made).hidden(),
        Sprite::new(loaded),
        Sprite::default(),
    ];
    let shapes = vec![
        Shape::rect(1.0, 2.0).fill(Color::RED.with_alpha(0.3)),
        Shape::rounded_rect(1.0, 2.0, 0.5),
        Shape::circle(3.0).stroke(2.0, Color::GOLD),
        Shape::polygon([[0.0, 1.0], [2.0, 3.0], [4.0, 0.0]]),
    ];
    let font = Font::parse("italic 300 12.5px/1.5 'A, B', serif")?;
    let text = Text::new("Olá").font(font).align(TextAlign::Right).wrap(50.0).letter_spacing(1.0);
    Ok((sprites, shapes, vec![text.outline(2.0, Color::BLACK)]))
}

fn assert_restored(read: &Items) -> Result {
    assert_eq!(*read, items()?);
    let id = |index: usize| read.0[index].image.id();
    assert!(id(0) == id(2) && id(1) == id(3) && id(0) != id(1));
    assert_eq!(read.0[1].image.asset_path(), Some("rgb.png"));
    Ok(())
}

#[test]
fn items_round_trip_and_share_their_images_again() -> Result {
    let items = items()?;
    let json = with_assets(root(), || serde_json::to_string(&items))?;
    assert_restored(&with_assets(root(), || serde_json::from_str(&json))?)?;
    assert_eq!(json.matches("inline").count(), 2);

    let binary = with_assets(root(), || rmp_serde::to_vec_named(&items))?;
    let read: Items = with_assets(root(), || rmp_serde::from_slice(&binary))?;
    assert_restored(&read)?;
    assert_eq!(with_assets(root(), || rmp_serde::to_vec_named(&read))?, binary);
    Ok(())
}

#[test]
fn the_stored_form_still_opens() -> Result {
    assert_restored(&with_assets(root(), || serde_json::from_slice(&fixture("items.json")))?)
}

#[test]
fn missing_fields_take_their_defaults() -> Result {
    let (sprite, shape, text): (Sprite, Shape, Text) =
        serde_json::from_str(r#"[{}, {"kind": {"circle": {"radius": 2}}}, {"text": "Hi"}]"#)?;
    assert_eq!((sprite, shape, text), (Sprite::default(), Shape::circle(2.0), Text::new("Hi")));
    Ok(())
}

#[test]
fn outside_a_scope_inline_images_repeat_and_paths_are_an_error() -> Result {
    let image = Image::filled(2, 2, Color::RED)?;
    let [a, b]: [Image; 2] = serde_json::from_str(&serde_json::to_string(&[&image, &image])?)?;
    assert!(a == image && b == image && a.id() != b.id());
    assert!(message(serde_json::from_str::<Image>("\"rgb.png\"")).contains("with_assets"));
    Ok(())
}

#[test]
fn an_edited_image_is_saved_as_it_is_now() -> Result {
    let image = Image::from_bytes(&fixture("baseline.jpg"))?;
    image.edit(|pixels| pixels[0] = [1, 2, 3, 4]);
    assert_eq!(serde_json::from_str::<Image>(&serde_json::to_string(&image)?)?, image);
    Ok(())
}

#[test]
fn a_damaged_saved_image_is_an_error() {
    for (json, cause) in [
        (r#""../rgb.png""#, "`..`"),
        (r#""none.png""#, "none.png"),
        (r#"{"shared": 4}"#, "in the order they were written"),
        (r#"{}"#, "inline"),
        (r#"{"inline": {"width": 60000, "height": 60000, "file": ""}}"#, "over the limit"),
        (r#"{"inline": {"width": 1, "height": 1, "file": "AAAA"}}"#, "neither a PNG"),
        (r#"{"inline": {"width": 1, "height": 1, "file": "?"}}"#, "base64"),
    ] {
        let error = message(with_assets(root(), || serde_json::from_str::<Image>(json)));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_scope_ends_with_its_call_even_on_a_panic() -> Result {
    let image = Image::filled(1, 1, Color::RED)?;
    let is_inline = || serde_json::to_string(&image).unwrap().contains("inline");
    with_assets(root(), || {
        assert!(is_inline() && !is_inline());
        assert!(with_assets(root(), is_inline));
        let inner = || with_assets(root(), || std::panic::resume_unwind(Box::new(())));
        assert!(std::panic::catch_unwind::<_, ()>(inner).is_err());
        assert!(!is_inline());
    });
    assert!(is_inline() && is_inline());
    Ok(())
}
