//! The second stage: skies, physical materials, faint shadows, a room with a probe, and the effects.

use playhouse::{looks::*, prelude::*};

use crate::screen::Caption;

/// How high the sun is at each hour that H steps through, and its colour and intensity there.
const HOURS: [(f32, u32, f32); 4] =
    [(0.9, 0xfff2e0, 2.6), (0.3, 0xffd2a0, 2.6), (0.06, 0xff9050, 2.0), (-0.4, 0x000001, 0.001)];

#[derive(Component)]
pub struct Sun(usize);

fn sun(hour: usize) -> (Light, Transform) {
    let (height, color, intensity) = HOURS[hour];
    let light = Light::directional().color(Color::hex(color)).intensity(intensity);
    let place = pos(0.8, height, height - 0.45).looking_at(ORIGIN);
    (light.cast_shadow().shadow_strength(0.95), place)
}

/// A photographer's studio: grey walls and three bright panels.
fn studio() -> Result<Sky> {
    let image = Image::from_fn(256, 128, |x, y| match (x % 86, y) {
        (20..44, 24..50) => Color::WHITE,
        _ => Color::hex(0x585c66).lerp(Color::hex(0x24252a), y as f32 / 127.0),
    })?;
    Ok(Sky::panorama(&Panorama::from_image(&image)?).intensity(3.0))
}

fn toggle<T: Default>(option: &mut Option<T>) {
    *option = option.is_none().then(T::default);
}

pub fn key(world: &mut World, key: char) -> Result {
    let looks = world.looks_mut();
    match key {
        'b' => toggle(&mut looks.bloom),
        'o' => toggle(&mut looks.ambient_occlusion),
        'n' => toggle(&mut looks.vignette),
        'a' => looks.anisotropy ^= 8,
        'x' if looks.tone_mapping == ToneMapping::Agx => looks.tone_mapping = ToneMapping::Neutral,
        'x' => looks.tone_mapping = ToneMapping::Agx,
        'g' => {
            let faded = ColorGrade::default().warmth(0.4).saturation(0.8).contrast(1.15);
            looks.grade = looks.grade.xor(Some(faded.shadows(Color::hex(0x081420))));
        }
        's' => {
            let [top, horizon, ground] = [0x5b4a9e, 0xf0b0a0, 0x504858].map(Color::hex);
            looks.sky = Some(match looks.sky.as_ref().map(|sky| &sky.source) {
                Some(SkySource::Daylight { .. }) => Sky::gradient(top, horizon, ground),
                Some(SkySource::Gradient { .. }) => studio()?,
                _ => Sky::daylight(),
            });
        }
        'h' => {
            let (it, Sun(hour)) = world.single_mut::<Sun>()?;
            *hour = (*hour + 1) % HOURS.len();
            let light = sun(*hour);
            world.insert(it, light)?;
        }
        'd' => {
            world.fade_screen_to(Color::BLACK, 0.0)?;
            world.fade_screen_in(1.0)?;
        }
        _ => {}
    }
    Ok(())
}

pub fn help(canvas: &mut Canvas) {
    let keys = "H hour   S sky   B bloom   O occlusion   X AgX   G grade   N vignette   A anisotropy   \
                D fade   L back";
    canvas.text(&Text::new(keys).family("monospace").outline(3.0, Color::BLACK), [640.0, 696.0]);
}

fn materials(world: &mut World) -> Result {
    let paint = |color: u32| Material::standard().color(Color::hex(color));
    let row = [
        ("chrome", paint(0xf0f0f0).metalness(1.0).roughness(0.05)),
        ("copper", paint(0xf0a080).metalness(1.0).roughness(0.35)),
        ("clearcoat", paint(0xa01020).metalness(0.6).roughness(0.5).clearcoat(1.0, 0.03)),
        ("ior 2.4", paint(0x101830).roughness(0.1).ior(2.4)),
        ("specular 0", paint(0x101830).roughness(0.1).specular(0.0)),
        ("glass", Material::glass().thickness(0.5)),
        (
            "frosted",
            Material::glass().roughness(0.35).thickness(0.6).attenuation(Color::AQUAMARINE, 0.6),
        ),
        ("bloom", paint(0x000000).emissive(Color::hex(0x30b0ff)).emissive_intensity(4.0)),
    ];
    for (column, (name, material)) in row.into_iter().enumerate() {
        let ball = Mesh::sphere(0.5).segments(48).material(material).shadows();
        world.spawn((ball, pos(column as f32 * 1.3 - 4.55, 0.5, 4.4), Caption(name)))?;
    }
    // Something for the glass to bend and to blur.
    for (post, color) in
        (0_u8..7).zip([Color::TOMATO, Color::GOLD, Color::WHITE].into_iter().cycle())
    {
        let place = pos(1.75 + f32::from(post) * 0.3, 0.35, 3.6);
        world.spawn((Mesh::cylinder(0.06, 0.7).color(color).shadows(), place))?;
    }
    Ok(())
}

fn room(world: &mut World) -> Result {
    let mut room = world.spawn((Probe::new(4.4, 2.6, 3.4), pos(-3.2, 1.3, -2.6)))?;
    let wall =
        |[x, y, z]: [f32; 3], color| Mesh::cuboid(x, y, z).color(Color::hex(color)).shadows();
    room.attach(wall([4.4, 2.6, 0.2], 0xe8e0d0))?.offset(pos(0.0, 0.0, -1.7));
    room.attach(wall([0.2, 2.6, 3.6], 0xc85040))?.offset(pos(-2.3, 0.0, 0.0));
    room.attach(wall([0.2, 2.6, 3.6], 0xe8e0d0))?.offset(pos(2.3, 0.0, 0.0));
    room.attach(wall([5.0, 0.2, 3.9], 0xe8e0d0))?.offset(pos(0.0, 1.4, 0.0));
    let bulb = Material::standard().emissive(Color::hex(0xffd8a0)).emissive_intensity(12.0);
    let lamp =
        Light::point().color(Color::hex(0xffd8a0)).intensity(3.0).distance(7.0).cast_shadow();
    world.spawn((lamp, Mesh::sphere(0.08).material(bulb), pos(-3.2, 1.5, -2.0)))?;
    let mirror = Mesh::sphere(0.55).segments(48).metalness(1.0).roughness(0.1).shadows();
    world.spawn((mirror, pos(-4.3, 0.55, -2.4), Caption("probe")))?;
    world.spawn((
        Mesh::cylinder(0.15, 1.3).shadows(),
        pos(-2.4, 0.65, -2.8),
        Caption("point shadow"),
    ))?;
    Ok(())
}

fn props(world: &mut World) -> Result {
    let block = |size: f32| Mesh::cube(size).color(Color::hex(0xe0dcd4)).shadows();
    world.spawn((block(1.3), pos(1.2, 0.65, -1.6), Caption("ambient occlusion")))?;
    world.spawn((block(0.8), pos(2.25, 0.4, -1.5)))?;
    world.spawn((block(0.6), pos(1.4, 1.6, -1.7)))?;
    let ghost = Mesh::capsule(0.4, 0.9).color(Color::hex(0x5080e0)).shadows();
    world.spawn((ghost, pos(5.2, 0.85, -0.6), Caption("fading caster")))?.on_tick(|me, _| {
        let phase = (me.time().frame() % 240) as f32 / 120.0;
        me.get_mut::<Mesh>()?.opacity = 0.05 + 0.9 * (1.0 - phase).abs();
        Ok(())
    });
    Ok(())
}

pub fn spawn(world: &mut World) -> Result {
    *world.looks_mut() = Looks::modern().anisotropy(8);
    world.spawn((
        Camera::perspective(42.0),
        Orbit::new(vec3(0.0, 0.9, 0.5), 13.0).angles(0.0, 0.27),
    ))?;
    world.spawn((sun(0), Sun(0)))?;
    let grout = |x, y| Color::hex(if x < 2 || y < 2 { 0x6c665e } else { 0xb0a89a });
    let tiles = Texture::new(Image::from_fn(64, 64, grout)?).repeat(60.0, 60.0);
    world.spawn((
        Mesh::cuboid(60.0, 0.2, 60.0).map(tiles).roughness(0.7).receive_shadow(),
        pos(0.0, -0.1, 0.0),
    ))?;
    [materials, room, props].iter().try_for_each(|spawn| spawn(world))
}
