// Morphs, skins and places a vertex.

struct Vertex {
    @location(0) row_x: vec4f,
    @location(1) row_y: vec4f,
    @location(2) row_z: vec4f,
#if TINTED
    @location(3) tint: vec4f,
#endif
#if SKIN | MORPH
    @location(4) pose: u32,
#endif
    @location(5) position: vec3f,
#if NORMALS | USER_NORMALS
    @location(6) normal: vec3f,
#endif
#if TANGENTS
    @location(7) tangent: vec4f,
#endif
#if NO_UV0
#elif UV0
    @location(8) uv0: vec2f,
#endif
#if UV1
    @location(9) uv1: vec2f,
#endif
#if COLORS
    @location(10) color: vec4f,
#endif
#if SKIN
    @location(11) joints: vec4u,
    @location(12) weights: vec4f,
#endif
#if MORPH
    @builtin(vertex_index) index: u32,
#endif
}

struct Fragment {
    // The depth pre-pass must arrive at the same bits.
    @builtin(position) @invariant pixel: vec4f,
#if POSITION
    // From the eye, which keeps its precision far from the origin.
    @location(0) offset: vec3f,
#endif
#if TINTED
    @location(1) @interpolate(flat) tint: vec4f,
#endif
#if NORMALS
    @location(2) normal: vec3f,
#endif
#if TANGENTS
    @location(3) tangent: vec4f,
#endif
#if UV0
    @location(4) uv0: vec2f,
#endif
#if UV1
    @location(5) uv1: vec2f,
#endif
#if COLORS
    @location(6) color: vec4f,
#endif
#if SCALED_GLASS
    @location(7) @interpolate(flat) scale: f32,
#endif
    // These are linear in the position or the normal, so they need not be worked out for each pixel.
    // That pays only where pixels are dear: a simple shader loses more on each triangle.
#if LOCAL_LIGHTS
    // Towards the viewer, and the square of the light grid's slice.
    @location(8) to_eye: vec4f,
#endif
#if NORMALS
#if STANDARD
#if LOCAL_LIGHTS
    @location(9) normal_in_view: vec3f,
#endif
#endif
#endif
#if SHADOWS
    @location(10) sun_place: vec3f,
#if NORMALS
    @location(11) sun_normal: vec3f,
#endif
#endif
#if USER_MASK | USER_SURFACE
    @location(12) local: vec3f,
    @location(13) custom: vec4f,
    @location(14) @interpolate(flat) origin: vec3f,
#endif
}

#if SKIN | MORPH
@group(0) @binding(1) var<storage> poses: array<vec4f>;
#endif

#if MORPH
struct Morphs {
    targets: u32,
    // The numbers of one vertex in one target: 6, or 9 with a tangent.
    stride: u32,
    // A position, a normal and perhaps a tangent for each target, vertex after vertex.
    offsets: array<f32>,
}

@group(3) @binding(0) var<storage> morphs: Morphs;

fn morph_offset(at: u32) -> vec3f {
    return vec3(morphs.offsets[at], morphs.offsets[at + 1u], morphs.offsets[at + 2u]);
}
#endif

#if SKIN
fn joint(first: u32, index: u32) -> mat3x4f {
    let at = first + index * 3u;
    return mat3x4f(poses[at], poses[at + 1u], poses[at + 2u]);
}
#endif

@vertex
fn vertex(in: Vertex) -> Fragment {
    var position = in.position;
#if NORMALS | USER_NORMALS
    var normal = in.normal;
#endif
#if TANGENTS
    var tangent = in.tangent.xyz;
#endif

#if MORPH
    let targets = morphs.targets;
    for (var i = 0u; i < targets; i++) {
        let weight = poses[in.pose + i / 4u][i % 4u];
        if weight != 0.0 {
            let at = (in.index * targets + i) * morphs.stride;
            position += weight * morph_offset(at);
#if NORMALS | USER_NORMALS
            normal += weight * morph_offset(at + 3u);
#endif
#if TANGENTS
            if morphs.stride > 6u {
                tangent += weight * morph_offset(at + 6u);
            }
#endif
        }
    }
#endif

#if SKIN
#if MORPH
    let first = in.pose + (targets + 3u) / 4u;
#else
    let first = in.pose;
#endif
    let skin = joint(first, in.joints.x) * in.weights.x + joint(first, in.joints.y) * in.weights.y
        + joint(first, in.joints.z) * in.weights.z + joint(first, in.joints.w) * in.weights.w;
    position = vec4(position, 1.0) * skin;
#if NORMALS | USER_NORMALS
    normal = vec4(normal, 0.0) * skin;
#endif
#if TANGENTS
    tangent = vec4(tangent, 0.0) * skin;
#endif
#endif

    // Its columns are the instance's rows, so vectors multiply it from the left.
    var rows = mat3x3f(in.row_x.xyz, in.row_y.xyz, in.row_z.xyz);
#if BILLBOARD
    rows = rows * transpose(view.billboard);
#endif
    let origin = vec3(in.row_x.w, in.row_y.w, in.row_z.w);
    var world = position * rows + origin;
#if NORMALS | USER_NORMALS
    let cofactors =
        mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let handedness = select(1.0, -1.0, dot(rows[0], cofactors[0]) < 0.0);
    normal = unit(normal * cofactors) * handedness;
#endif
    var uv0 = vec2(0.0);
#if NO_UV0
#elif UV0
    uv0 = in.uv0;
#endif
    var custom = vec4(0.0);

#if USER_VERTEX
    var given: Fields;
    given.position = world;
    given.uv = uv0;
    given.local = position;
    given.origin = origin;
#if USER_NORMALS
    given.smooth_normal = normal;
#endif
#if COLORS
    given.color = in.color.rgb;
    given.alpha = in.color.a;
#else
    given.color = vec3(1.0);
    given.alpha = 1.0;
#endif
    let moved = user_vertex(given);
    world = moved.position;
    uv0 = moved.uv;
    custom = moved.custom;
#if USER_NORMALS
    normal = moved.smooth_normal;
#endif
#endif

    var out: Fragment;
    out.pixel = view.view_projection * vec4(world, 1.0);
#if POSITION
    out.offset = world - view.eye;
#endif
#if TINTED
    out.tint = in.tint;
#endif
#if LOCAL_LIGHTS
    let is_parallel = view.depth_scales.y != 0.0;
    let depth = dot(world - view.eye, view.forward);
    out.to_eye = vec4(select(view.eye - world, view.to_eye[2], is_parallel), depth * view.slice_scale);
#endif
#if SHADOWS
    out.sun_place = vec4(world, 1.0) * view.to_sun_map;
#endif
#if NORMALS
    out.normal = normal;
#if STANDARD
#if LOCAL_LIGHTS
    out.normal_in_view = view.rotation * normal;
#endif
#endif
#if SHADOWS
    out.sun_normal = vec4(normal, 0.0) * view.to_sun_map;
#endif
#endif
#if TANGENTS
    out.tangent = vec4(unit(tangent * rows), in.tangent.w * handedness);
#endif
#if UV0
    out.uv0 = uv0;
#endif
#if UV1
    out.uv1 = in.uv1;
#endif
#if COLORS
    out.color = in.color;
#endif
#if SCALED_GLASS
    out.scale = sqrt((dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2])) / 3.0);
#endif
#if USER_MASK | USER_SURFACE
    out.local = position;
    out.custom = custom;
    out.origin = origin;
#endif
    return out;
}
