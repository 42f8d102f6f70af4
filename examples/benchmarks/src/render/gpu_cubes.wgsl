// The standard material under one directional light, for rigid instances of one colour.

struct Uniforms {
    view_projection: mat4x4f,
    eye: vec3f,
    to_sun: vec3f,
    intensity: f32,
    albedo: vec4f,
    roughness: f32,
    metalness: f32,
}

@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var specular_table: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) to_eye: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn vertex(
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(2) z: vec4f,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
) -> Fragment {
    let rows = mat3x4f(x, y, z);
    let world = vec4(position, 1.0) * rows;
    return Fragment(u.view_projection * vec4(world, 1.0), u.eye - world, vec4(normal, 0.0) * rows);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let n = normalize(in.normal);
    let v = normalize(in.to_eye);
    let h = normalize(v + u.to_sun);
    let n_l = saturate(dot(n, u.to_sun));
    let n_v = saturate(dot(n, v));
    let n_h = saturate(dot(n, h));

    let bend = max(abs(dpdx(n)), abs(dpdy(n)));
    let r = min(max(u.roughness, 0.045) + max(bend.x, max(bend.y, bend.z)), 1.0);
    let a2 = r * r * r * r;
    let f0 = mix(vec3(0.04), u.albedo.rgb, u.metalness);
    let total = textureSampleLevel(specular_table, bilinear, vec2(r, n_v), 0.0).rg;

    let g = 1.0 - saturate(dot(v, h));
    let fresnel = g * g * g * g * g;
    let d = n_h * n_h * (a2 - 1.0) + 1.0;
    let masking = n_l * sqrt(a2 + (1.0 - a2) * n_v * n_v) + n_v * sqrt(a2 + (1.0 - a2) * n_l * n_l);
    let specular = (f0 + (1.0 - f0) * fresnel) * (1.0 + f0 * (1.0 / (total.x + total.y) - 1.0))
        * (0.5 * a2 / (max(masking, 1e-6) * d * d));
    let diffuse = u.albedo.rgb * ((1.0 - u.metalness) * (0.96 - 0.96 * fresnel));

    let c = saturate((specular + diffuse) * (n_l * u.intensity * 0.3183098862));
    return vec4(select(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, c <= vec3(0.0031308)), 1.0);
}
