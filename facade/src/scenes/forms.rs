//! The short ways to write the engine's own components.

use std::collections::BTreeMap;

use playhouse_collision::{Character, Collider, ColliderShape, CollisionResponse, MeshFit};
use playhouse_components::{Context, Result};
use playhouse_math::{Quat, Transform, Vec3};
use playhouse_render::effects::Particles;
use playhouse_render::looks::{Looks, Sky};
use playhouse_render::{Color, Geometry, Light, Mesh, ModelInstance, Texture};
use playhouse_stats::{Health, Intent, Mana, MoveSpeed, Velocity};
use serde::Deserialize;
use serde_json::{Value, json, to_value};

use super::data::Data;
use super::form::Form;
use crate::animation::AimBone;
use crate::controls::{ChaseCamera, FirstPerson, Orbit, RespawnPoint, ThirdPerson};
use crate::gameplay::{CountedTimer, Sight, StateMachine};
use crate::{Easing, Tween};

pub(super) fn all() -> Result<Vec<Form>> {
    Ok(vec![
        super::roles::door_form(),
        Form { inline: Some("material"), ..Form::of::<Mesh>().short(mesh) },
        Form {
            check: Some(has_its_node_and_clip),
            ..Form::of::<ModelInstance>().short(model).main("model")
        },
        Form::of::<Texture>().degrees(&["rotation"]).short(texture).main("image"),
        Form::of::<Light>().degrees(&["angle"]),
        Form::of::<Looks>().short(looks),
        Form::of::<Sky>().degrees(&["rotation"]).short(sky),
        Form::of::<Particles>().short(particles),
        Form::of::<AimBone>().degrees(&["limit"]),
        Form::based_on(Collider::from_mesh())?.short(collider),
        Form::of::<Character>().degrees(&["max_slope"]),
        Form::of::<FirstPerson>()
            .degrees(&["pitch", "turn_speed"])
            .short(crouching)
            .main("walk_speed"),
        Form::of::<ThirdPerson>().degrees(&["turn_speed"]),
        Form::of::<ChaseCamera>()
            .degrees(&["yaw", "pitch", "min_pitch", "max_pitch", "turn_speed"])
            .short(chase_camera),
        Form::of::<Orbit>().degrees(&["yaw", "elevation"]),
        Form::based_on(RespawnPoint::below(-50.0))?.short(respawn_point).main("below"),
        Form::based_on(Sight::of("player"))?.main("tags"),
        Form::based_on(StateMachine::new("start"))?,
        Form::based_on(CountedTimer::new("timer", 1.0))?.short(timer),
        Form::of::<Tween>().short(tween),
        Form::based_on(Health::new(100.0))?.short(health),
        Form::based_on(Mana::new(100.0))?.short(mana),
        Form::based_on(MoveSpeed::new(1.0))?.short(move_speed),
        Form::based_on(Velocity::default())?,
        Form::based_on(Intent::default())?,
        #[cfg(feature = "navigation")]
        Form::of::<crate::navigation::NavAgent>().degrees(&["turn_speed"]),
        #[cfg(feature = "audio")]
        Form::based_on(crate::audio::LoopingSound::new(""))?,
        #[cfg(feature = "audio")]
        Form { text_variant: Some("Named"), ..Form::of::<crate::audio::Sound>() },
    ])
}

/// A map of the fields that have a value.
fn given<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    let mut map = serde_json::Map::new();
    map.extend(fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
    map.into()
}

/// The one shape among those that could have been given.
fn one_shape<T, const N: usize>(shapes: [Option<T>; N]) -> Result<Option<T>> {
    let mut given = shapes.into_iter().flatten();
    match (given.next(), given.next()) {
        (shape, None) => Ok(shape),
        _ => Err("it has two shapes; keep one, and make the other an attachment".into()),
    }
}

/// Each fills a metre's cube.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum UnitShape {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Capsule,
    Plane,
}

#[derive(Deserialize)]
struct MeshKeys {
    shape: Option<UnitShape>,
    cube: Option<f32>,
    cuboid: Option<[f32; 3]>,
    sphere: Option<f32>,
    cylinder: Option<[f32; 2]>,
    cone: Option<[f32; 2]>,
    capsule: Option<[f32; 2]>,
    plane: Option<[f32; 2]>,
    shadows: Option<bool>,
    unlit: Option<bool>,
}

fn mesh(keys: MeshKeys) -> Result<Value> {
    let geometry = one_shape([
        keys.shape.map(|shape| match shape {
            UnitShape::Cube => Geometry::cuboid(1.0, 1.0, 1.0),
            UnitShape::Sphere => Geometry::sphere(0.5),
            UnitShape::Cylinder => Geometry::cylinder(0.5, 1.0),
            UnitShape::Cone => Geometry::cone(0.5, 1.0),
            UnitShape::Capsule => Geometry::capsule(0.25, 0.5),
            UnitShape::Plane => Geometry::plane(1.0, 1.0),
        }),
        keys.cube.map(|side| Geometry::cuboid(side, side, side)),
        keys.cuboid.map(|[width, height, depth]| Geometry::cuboid(width, height, depth)),
        keys.sphere.map(Geometry::sphere),
        keys.cylinder.map(|[radius, height]| Geometry::cylinder(radius, height)),
        keys.cone.map(|[radius, height]| Geometry::cone(radius, height)),
        keys.capsule.map(|[radius, height]| Geometry::capsule(radius, height)),
        keys.plane.map(|[width, height]| Geometry::plane(width, height)),
    ])?;
    let kind = keys.unlit.map(|unlit| json!({ "kind": if unlit { "basic" } else { "standard" } }));
    Ok(given([
        ("geometry", geometry.map(to_value).transpose()?),
        ("cast_shadow", keys.shadows.map(Value::from)),
        ("receive_shadow", keys.shadows.map(Value::from)),
        ("material", kind),
    ]))
}

#[derive(Deserialize)]
struct ModelKeys {
    play: Option<String>,
    shadows: Option<bool>,
}

fn model(keys: ModelKeys) -> Result<Value> {
    Ok(given([
        ("player", keys.play.map(|clip| json!({ "current": { "clip": clip } }))),
        ("cast_shadow", keys.shadows.map(Value::from)),
        ("receive_shadow", keys.shadows.map(Value::from)),
    ]))
}

fn has_its_node_and_clip(data: &Data) -> Result {
    data.get("model").context("it has no model; give the path of one as \"model\"")?;
    let clip = data.get("player").and_then(|player| player.get("current")?.get("clip")?.text());
    let mut instance = data.to::<ModelInstance>()?;
    if let Some(node) = data.get("only").and_then(|only| only.entries().first()?.1.text()) {
        instance.model.check_node(node)?;
    }
    if let Some(clip) = clip {
        instance.play(clip)?;
    }
    Ok(())
}

#[derive(Deserialize)]
struct TextureKeys {
    repeat: [f32; 2],
}

fn texture(keys: TextureKeys) -> Result<Value> {
    Ok(json!({ "scale": keys.repeat, "sampler": { "wrap_u": "repeat", "wrap_v": "repeat" } }))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Preset {
    Modern,
}

#[derive(Deserialize)]
struct LooksKeys {
    preset: Preset,
}

fn looks(LooksKeys { preset: Preset::Modern }: LooksKeys) -> Result<Value> {
    Ok(to_value(Looks::modern())?)
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ParticlesPreset {
    Sparks,
    Explosion,
    Dust,
    Debris,
    Confetti,
    Sparkles,
    Fire,
    Smoke,
    Steam,
    Splash,
    Rain,
    Snow,
}

#[derive(Deserialize)]
struct ParticlesKeys {
    preset: ParticlesPreset,
}

fn particles(keys: ParticlesKeys) -> Result<Value> {
    Ok(to_value(match keys.preset {
        ParticlesPreset::Sparks => Particles::sparks(),
        ParticlesPreset::Explosion => Particles::explosion(),
        ParticlesPreset::Dust => Particles::dust(),
        ParticlesPreset::Debris => Particles::debris(),
        ParticlesPreset::Confetti => Particles::confetti(),
        ParticlesPreset::Sparkles => Particles::sparkles(),
        ParticlesPreset::Fire => Particles::fire(),
        ParticlesPreset::Smoke => Particles::smoke(),
        ParticlesPreset::Steam => Particles::steam(),
        ParticlesPreset::Splash => Particles::splash(),
        ParticlesPreset::Rain => Particles::rain(),
        ParticlesPreset::Snow => Particles::snow(),
    })?)
}

#[derive(Deserialize)]
struct SkyKeys {
    panorama: Option<String>,
    gradient: Option<[Color; 3]>,
}

fn sky(keys: SkyKeys) -> Result<Value> {
    let source = match (keys.panorama, keys.gradient) {
        (Some(path), None) => json!({ "panorama": path }),
        (None, Some([top, horizon, ground])) => {
            to_value(Sky::gradient(top, horizon, ground).source)?
        }
        _ => return Err("it has a panorama and a gradient; keep one".into()),
    };
    Ok(json!({ "source": source }))
}

#[derive(Deserialize)]
struct ColliderKeys {
    fit: Option<MeshFit>,
    cube: Option<f32>,
    cuboid: Option<[f32; 3]>,
    sphere: Option<f32>,
    cylinder: Option<[f32; 2]>,
    capsule: Option<[f32; 2]>,
    solid: Option<bool>,
    channel: Option<String>,
    responses: Option<BTreeMap<String, CollisionResponse>>,
}

fn collider(keys: ColliderKeys) -> Result<Value> {
    let shape = one_shape([
        keys.fit.map(ColliderShape::Fitted),
        keys.cube.map(|side| ColliderShape::cuboid(side, side, side)),
        keys.cuboid.map(|[width, height, depth]| ColliderShape::cuboid(width, height, depth)),
        keys.sphere.map(ColliderShape::sphere),
        keys.cylinder.map(|[radius, height]| ColliderShape::cylinder(radius, height)),
        keys.capsule.map(|[radius, height]| ColliderShape::capsule(radius, height)),
    ])?;
    let answers = given([
        ("others", keys.solid.map(|solid| json!(solid.then_some(CollisionResponse::Block)))),
        ("channel", keys.channel.map(Value::from)),
        ("named", keys.responses.map(to_value).transpose()?),
    ]);
    Ok(given([("shape", shape.map(to_value).transpose()?), ("answers", Some(answers))]))
}

#[derive(Deserialize)]
struct FirstPersonKeys {
    crouching: bool,
}

fn crouching(keys: FirstPersonKeys) -> Result<Value> {
    let mut crouching = to_value(FirstPerson::default().crouching())?;
    Ok(json!({ "crouch": keys.crouching.then(|| crouching["crouch"].take()) }))
}

#[derive(Deserialize)]
struct ChaseCameraKeys {
    distance: Option<f32>,
    yaw: Option<f32>,
}

/// As in Rust, the distance sets the limits of the zoom, and the yaw is where it starts.
fn chase_camera(keys: ChaseCameraKeys) -> Result<Value> {
    Ok(given([
        ("distance", keys.distance.map(Value::from)),
        ("min_distance", keys.distance.map(|it| Value::from(it / 2.0))),
        ("max_distance", keys.distance.map(|it| Value::from(it * 2.0))),
        ("yaw", keys.yaw.map(Value::from)),
        ("start_yaw", keys.yaw.map(Value::from)),
    ]))
}

#[derive(Deserialize)]
struct RespawnKeys {
    place: Transform,
}

fn respawn_point(keys: RespawnKeys) -> Result<Value> {
    Ok(json!({ "place": keys.place, "has_place": true }))
}

#[derive(Deserialize)]
struct TimerKeys {
    seconds: f32,
}

fn timer(keys: TimerKeys) -> Result<Value> {
    Ok(json!({ "interval": keys.seconds, "remaining": keys.seconds }))
}

#[derive(Deserialize)]
struct TweenKeys {
    position: Option<Vec3>,
    rotation: Option<Quat>,
    scale: Option<f32>,
    color: Option<Color>,
    opacity: Option<f32>,
    seconds: f32,
    easing: Option<Easing>,
    delay: Option<f32>,
    yoyo: Option<bool>,
    forever: Option<bool>,
}

fn tween(keys: TweenKeys) -> Result<Value> {
    let tracks = [
        keys.position.map(|to| Tween::position(to, keys.seconds)),
        keys.rotation.map(|to| Tween::rotation(to, keys.seconds)),
        keys.scale.map(|to| Tween::scale(to, keys.seconds)),
        keys.color.map(|to| Tween::color(to, keys.seconds)),
        keys.opacity.map(|to| Tween::opacity(to, keys.seconds)),
    ];
    let tracks = tracks.into_iter().flatten().map(|track| {
        let track = track.easing(keys.easing.unwrap_or_default()).delay(keys.delay.unwrap_or(0.0));
        let track = if keys.yoyo == Some(true) { track.yoyo() } else { track };
        if keys.forever == Some(true) { track.forever() } else { track }
    });
    let nothing = "it changes nothing; give a position, rotation, scale, color or opacity";
    Ok(to_value(tracks.reduce(Tween::and).context(nothing)?)?)
}

#[derive(Deserialize)]
struct VitalKeys {
    max: f32,
    current: Option<f32>,
}

fn health(VitalKeys { max, current }: VitalKeys) -> Result<Value> {
    let health = Health::new(max).with_current(current.unwrap_or(max));
    Ok(json!({ "stat": to_value(health)?["stat"] }))
}

fn mana(VitalKeys { max, current }: VitalKeys) -> Result<Value> {
    let mana = Mana::new(max).with_current(current.unwrap_or(max));
    Ok(json!({ "stat": to_value(mana)?["stat"] }))
}

#[derive(Deserialize)]
struct SpeedKeys {
    speed: f32,
}

fn move_speed(keys: SpeedKeys) -> Result<Value> {
    Ok(to_value(MoveSpeed::new(keys.speed))?)
}
