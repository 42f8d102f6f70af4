// Copies instances from their slots into the order in which they are drawn.

struct Instance {
    words: array<vec4u, 5>,
}

@group(0) @binding(0) var<storage> slots: array<Instance>;
@group(0) @binding(1) var<storage> order: array<u32>;
@group(0) @binding(2) var<storage, read_write> ordered: array<Instance>;

@compute @workgroup_size(256)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    if id.x < min(arrayLength(&order), arrayLength(&ordered)) {
        ordered[id.x] = slots[min(order[id.x], arrayLength(&slots) - 1u)];
    }
}
