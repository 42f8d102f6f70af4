//! A glTF file as the JSON of a scene. The place of each value is the number of its node.

use playhouse_components::{Result, World};
use playhouse_kernel::PluginExt;
use playhouse_kernel::files::decode_json;
use playhouse_math::Transform;
use playhouse_render::{LightKind, ModelNode};
use serde_json::{Value, json, to_value};

use super::json::{Json, Kind};
use super::object::{DEEPEST, is_name};
use crate::GameExt;

/// What the end of a node's name asks for.
#[derive(Clone, Copy)]
struct Suffix {
    text: &'static str,
    /// How its collider is fitted. With none, the node is left out.
    fit: Option<&'static str>,
    is_drawn: bool,
}

const SUFFIXES: [Suffix; 9] = [
    Suffix { text: "col", fit: Some("exact"), is_drawn: true },
    Suffix { text: "colonly", fit: Some("exact"), is_drawn: false },
    Suffix { text: "convcol", fit: Some("convex_hull"), is_drawn: true },
    Suffix { text: "convcolonly", fit: Some("convex_hull"), is_drawn: false },
    Suffix { text: "boxcol", fit: Some("bounds"), is_drawn: true },
    Suffix { text: "boxcolonly", fit: Some("bounds"), is_drawn: false },
    Suffix { text: "rigid", fit: Some("convex_hull"), is_drawn: true },
    Suffix { text: "trigger", fit: Some("convex_hull"), is_drawn: false },
    Suffix { text: "noimp", fit: None, is_drawn: false },
];

pub(super) fn is_gltf(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |it| it.1);
    ["glb", "gltf"].iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// The scene, and the name of each node.
pub(super) fn to_json(world: &World, path: &str) -> Result<(Json, Vec<String>)> {
    let model = world.assets().model(path)?;
    let nodes = model.nodes();
    // The last list is the scene's own.
    let mut below = vec![Vec::new(); nodes.len() + 1];
    for (index, node) in nodes.iter().enumerate() {
        below[node.parent.unwrap_or(nodes.len())].push(index);
    }
    let file = File { world, path, nodes: &nodes, below };
    let top =
        file.with_properties(nodes.len(), Vec::new(), properties(model.extras().as_deref()), 0)?;
    Ok((top, nodes.into_iter().map(|node| node.key).collect()))
}

struct File<'a> {
    world: &'a World,
    path: &'a str,
    nodes: &'a [ModelNode],
    below: Vec<Vec<usize>>,
}

type Entries = Vec<(String, Value)>;

impl File<'_> {
    fn object(&self, index: usize, depth: usize) -> Result<Option<Json>> {
        let node = &self.nodes[index];
        if depth > DEEPEST {
            let (path, key) = (self.path, &node.key);
            return Err(
                format!("{path}: node {key:?} is more than {DEEPEST} deep; move it up").into()
            );
        }
        let (name, suffix) = without_suffix(&node.name);
        if suffix.is_some_and(|it| it.fit.is_none()) {
            return Ok(None);
        }
        let written = properties(node.extras.as_deref());
        let mut own = Entries::new();
        let mut add =
            |key: &str, value: Option<Value>| own.extend(value.map(|it| (key.into(), it)));
        let (pose, usual) = (node.transform, Transform::IDENTITY);
        add("name", Some(name.replace('/', "_")).filter(|it| is_name(it)).map(Value::from));
        add("position", Some(json!(pose.position)));
        add("rotation", (pose.rotation != usual.rotation).then(|| json!(pose.rotation)));
        add("scale", (pose.scale != usual.scale).then(|| json!(pose.scale)));
        add("hidden", (!node.visible).then_some(true.into()));

        // Saved names leave the short ones to the properties, which are then written over these.
        // The mesh of a node that is a prefab only stands in for it in the editor.
        let is_rig = self.is_rig(index);
        let has_look =
            (is_rig || !node.meshes.is_empty()) && written.iter().all(|it| it.0 != "prefab");
        let look = json!({
            "model": self.path,
            "only": { (if is_rig { "branch" } else { "node" }): node.key },
            "authored": true,
            "lights": is_rig,
            "shadows": true,
            "visible": suffix.is_none_or(|it| it.is_drawn),
        });
        add("playhouse.ModelInstance", has_look.then_some(look));
        if let Some(Suffix { text, fit, .. }) = suffix {
            // An empty is drawn in Blender as a cube that reaches 1 from its middle.
            let is_empty = !is_rig && node.meshes.is_empty();
            let mut collider = if is_empty { json!({ "cube": 2 }) } else { json!({ "fit": fit }) };
            collider[if text == "trigger" { "trigger" } else { "solid" }] = true.into();
            add("playhouse.Collider", Some(collider));
            add("playhouse.Body", (text == "rigid").then(|| json!({})));
        }
        if let Some(light) = node.light.as_ref().filter(|_| !is_rig) {
            let mut value = to_value(light)?;
            value["angle"] = format!("{}rad", light.angle).into();
            value["cast_shadow"] = (light.kind != LightKind::Point).into();
            add("playhouse.Light", Some(value));
        }
        add("playhouse.Camera", node.camera.map(to_value).transpose()?);
        self.with_properties(index, own, written, depth).map(Some)
    }

    /// Whether the node stays one object with all under it, since clips move what is inside.
    fn is_rig(&self, index: usize) -> bool {
        let is_skin = |&child: &usize| self.nodes[child].joint || self.nodes[child].skinned;
        self.nodes.get(index).is_some_and(|it| it.animated || self.below[index].iter().any(is_skin))
    }

    fn with_properties(
        &self,
        index: usize,
        own: Entries,
        written: Entries,
        depth: usize,
    ) -> Result<Json> {
        let own: Entries =
            own.into_iter().filter(|own| written.iter().all(|it| it.0 != own.0)).collect();
        let entries =
            own.into_iter().chain(written).map(|(key, it)| (key, Json::of_value(index, it)));
        let (given, mut entries): (Vec<_>, Vec<_>) = entries.partition(|it| it.0 == "children");
        let mut children: Vec<_> = given.iter().flat_map(|it| it.1.items()).cloned().collect();
        if self.is_rig(index) {
            self.warn_of_properties_under(index);
        } else {
            for &child in &self.below[index] {
                children.extend(self.object(child, depth + 1)?);
            }
        }
        entries.push(("children".into(), Json { kind: Kind::List(children), at: index }));
        Ok(Json { kind: Kind::Object(entries), at: index })
    }

    fn warn_of_properties_under(&self, rig: usize) {
        let mut left = self.below[rig].clone();
        while let Some(index) = left.pop() {
            let (node, path, rig) = (&self.nodes[index], self.path, &self.nodes[rig].key);
            if !properties(node.extras.as_deref()).is_empty()
                || without_suffix(&node.name).1.is_some()
            {
                self.world.warn_once(format_args!(
                    "{path}: node {:?} is a part of the animated {rig:?}, so its properties and its \
                     suffix are passed over; give them to {rig:?}",
                    node.key
                ));
            }
            left.extend(&self.below[index]);
        }
    }
}

/// `Wall-col.001` is `Wall.001` with a suffix, since Blender numbers copies at the very end.
fn without_suffix(name: &str) -> (String, Option<Suffix>) {
    let is_number = |end: &str| !end.is_empty() && end.bytes().all(|it| it.is_ascii_digit());
    let stem = name.rsplit_once('.').filter(|it| is_number(it.1)).map_or(name, |it| it.0);
    let found = stem.rsplit_once('-').and_then(|(start, end)| {
        let suffix = SUFFIXES.into_iter().find(|it| it.text.eq_ignore_ascii_case(end))?;
        Some((format!("{start}{}", &name[stem.len()..]), Some(suffix)))
    });
    found.unwrap_or_else(|| (name.to_owned(), None))
}

/// Blender's fields hold numbers and text, so text stands for everything else.
fn properties(extras: Option<&str>) -> Entries {
    let Some(Ok(Value::Object(all))) = extras.map(serde_json::from_str) else { return Vec::new() };
    let meant = |key: &str, text: &str| match text.trim() {
        "" => Some(json!({})),
        word if word.starts_with(['{', '[']) || ["true", "false", "null"].contains(&word) => {
            decode_json(word.as_bytes()).ok()
        }
        words if matches!(key, "tags" | "packs" | "switch") => {
            Some(words.split(',').map(str::trim).collect())
        }
        _ => None,
    };
    let entries = all.into_iter().map(|(key, value)| {
        let meant = value.as_str().and_then(|text| meant(&key, text));
        (key, meant.unwrap_or(value))
    });
    entries.collect()
}
