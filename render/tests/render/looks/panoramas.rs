//! Reading panoramas, and saving looks.

use playhouse_math::Rng;
use playhouse_render::looks::{Looks, Panorama, Sky};
use playhouse_render::{AssetRoot, AssetSource, Image, Light, Material, with_assets};

use super::{Both, radiance, void};

fn picture(file: &[u8]) -> Image {
    let mut scene = void();
    scene.looks.sky = Some(Sky::panorama(&Panorama::from_bytes(file).unwrap()));
    Both::new().plain(&mut scene).image
}

/// Two rows of eight: the upper half red and half green, and the lower blue.
fn with_runs() -> Vec<u8> {
    let upper = [2, 2, 0, 8, 131, 128, 5, 0, 0, 0, 0, 0, 131, 0, 133, 128, 136, 0, 136, 129];
    let lower = [2, 2, 0, 8, 136, 0, 136, 0, 136, 128, 136, 129];
    [&b"#?RGBE\r\n# by hand\r\nEXPOSURE=1\r\n\r\n-Y 2 +X 8\r\n"[..], &upper, &lower].concat()
}

#[test]
fn every_layout_of_a_radiance_file_gives_the_same_picture() {
    let light = |x, y| [y == 0 && x < 3, y == 0 && x >= 3, y == 1].map(f32::from);
    let expected = picture(&radiance(8, 2, light));
    assert_eq!(picture(&with_runs()), expected);
    let (red, green, blue) = ([128, 0, 0, 129], [0, 128, 0, 129], [0, 0, 128, 129]);
    let old_runs = [blue, [1, 1, 1, 7], green, [1, 1, 1, 4], red, [1, 1, 1, 2]];
    assert_eq!(
        picture(&[b"#?RADIANCE\n\n+Y 2 -X 8\n", old_runs.as_flattened()].concat()),
        expected
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let file = with_runs();
    let cases: [(&[u8], &str); 5] = [
        (&file[..file.len() - 1], "cut short"),
        (b"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n1234", "XYZ"),
        (b"#?RADIANCE\n\n-Y 99999 +X 99999\n", "99999x99999"),
        (b"#?RADIANCE\n\n-Y 1 +X 8\n\x02\x02\0\x08\x89\0", "damaged"),
        (b"v/1\x01", "OpenEXR"),
    ];
    for (bytes, cause) in cases {
        let error = Panorama::from_bytes(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut rng = Rng::new(7);
    let refused = (0..2000).filter(|_| {
        let mut file = file.clone();
        let at = rng.range(0..file.len());
        file[at] = rng.range(0..256_u32) as u8;
        Panorama::from_bytes(&file).is_err()
    });
    assert!((200..1800).contains(&refused.count()));
}

#[test]
fn looks_are_saved_with_their_panorama_whole_or_by_its_path() {
    let inline = Looks::modern().sky(Sky::panorama(&Panorama::from_bytes(&with_runs()).unwrap()));
    assert_eq!(
        rmp_serde::from_slice::<Looks>(&rmp_serde::to_vec_named(&inline).unwrap()).unwrap(),
        inline
    );

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sky.hdr"), with_runs()).unwrap();
    let assets = std::sync::Arc::new(AssetRoot::new(folder.path()));
    let looks = Looks::modern().sky(Sky::panorama(&assets.panorama("sky.hdr").unwrap()));
    let json = serde_json::to_string(&looks).unwrap();
    assert!(json.contains(r#""panorama":"sky.hdr""#), "{json}");
    assert_eq!(with_assets(assets, || serde_json::from_str::<Looks>(&json)).unwrap(), inline);
}

#[test]
fn what_is_new_in_lights_and_materials_is_saved_only_when_it_is_used() {
    let plain = serde_json::to_string(&(Light::point(), Material::default())).unwrap();
    assert!(!plain.contains("shadow_strength") && !plain.contains("physical"));
    let used = (Light::point().shadow_strength(0.5), Material::glass().ior(1.3));
    let read: (Light, Material) =
        serde_json::from_str(&serde_json::to_string(&used).unwrap()).unwrap();
    assert_eq!(read, used);
}
