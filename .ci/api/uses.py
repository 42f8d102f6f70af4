"""Writes a line of Rust for each thing that a program could do with an API.

The compiler then judges them against today's crates, so an item may move to any crate or module while
its released paths lead to it. Each line has a label, which failures and exceptions name.
"""

from rustdoc import Private, Writer, is_hidden, kind_of

NO_GENERICS = {"params": [], "where_predicates": []}
UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}
STATIC, ANY = "'static", "'any"


def uses(api):
    """The (label, code) pairs, and the labels of what only private names could express."""
    found, private = [], []
    for label, write, *arguments in every_use(api):
        try:
            found.append((label, write(*arguments)))
        except Private:
            private.append(label)
    return found, private


def every_use(api):
    for key, paths in api.paths.items():
        for path in paths:
            yield f"path {path}", export, api, key, path
        if key in api.items:
            crate, item = api.items[key]
            yield from uses_of_item(Writer(api, crate), paths[0], item)
    for crate in api.crates.values():
        for item in api.members(crate, crate["index"]):
            impl = item["inner"].get("impl")
            if impl and item["crate_id"] == 0 and not impl["blanket_impl"] and not impl["is_negative"]:
                yield from uses_of_impl(Writer(api, crate), impl)


def uses_of_item(writer, path, item):
    (kind, inner), members = kind_of(item), lambda ids: writer.api.members(writer.crate, ids)
    generics = inner.get("generics", NO_GENERICS) if isinstance(inner, dict) else NO_GENERICS
    this = f"{path}<{', '.join(parameter['name'] for parameter in generics['params'])}>"
    writer, is_open = writer.but(this=this), "non_exhaustive" in item["attrs"]
    match kind:
        case "function":
            yield f"fn {path}", call, writer, path, inner
        case "constant" | "static":
            yield f"const {path}", constant, writer, path, inner, generics
        case "type_alias":
            yield f"type {path}", alias, writer, inner
        case "struct":
            yield f"fields {path}", fields, writer, path, inner["kind"], is_open, generics
        case "enum":
            variants = members(inner["variants"])
            for variant in variants:
                name, shape = f"{path}::{variant['name']}", variant["inner"]["variant"]["kind"]
                yield f"variant {name}", fields, writer, name, shape, "non_exhaustive" in variant["attrs"], generics
            if not is_open:
                arms = " ".join(f"{path}::{variant['name']} {{ .. }} => {{}}" for variant in variants)
                yield f"match {path}", function, writer, generics, f"(it: {this})", f"match it {{ {arms} }}"
        case "trait":
            yield from uses_of_trait(writer.but(this="This"), path, this, inner)


def uses_of_trait(writer, path, trait, inner):
    items = [writer.crate["index"][str(id)] for id in inner["items"]]
    shown, implementor = [item for item in items if not is_hidden(item)], [f"This: ?Sized + {trait}"]
    for item in shown:
        yield from uses_of_member(writer, f"{path}::{item['name']}", f"<This as {trait}>", item, inner, implementor)
    for bound in inner["bounds"]:
        yield f"supertraits {path}", supertrait, writer, bound, inner["generics"], implementor
    if inner["is_dyn_compatible"] and not any("assoc_type" in item["inner"] for item in items):
        yield f"dyn {path}", function, writer, inner["generics"], f"(_: &dyn {trait})", ""
    impls = (writer.crate["index"].get(str(id)) for id in inner["implementations"])
    is_for_all = any(impl and "generic" in impl["inner"]["impl"]["for"] for impl in impls)
    required = [item for item in items if is_required(item)]
    if not is_for_all and not any(map(is_hidden, required)):
        yield f"implement {path}", implement, writer, trait, inner, required
        yield f"implement {path}", implement, writer, trait, inner, shown


def uses_of_impl(writer, impl):
    try:
        this = writer.type(impl["for"])
        trait = impl["trait"] and writer.api.key(writer.crate, impl["trait"]["id"])[1].split("::")[-1]
    except Private:
        return
    writer, items = writer.but(this=this), writer.api.members(writer.crate, impl["items"])
    owner = this.split("<")[0]
    if trait and trait not in UNSTABLE_TRAITS:
        writer = writer.but(elided=ANY)
        yield f"impl {trait} for {owner}", implements, writer.but(this=writer.type(impl["for"])), impl, items
    elif not trait:
        for item in items:
            yield from uses_of_member(writer, f"{owner}::{item['name']}", f"<{this}>", item, impl, [])


def uses_of_member(writer, label, owner, item, outer, extra):
    kind, inner = kind_of(item)
    if kind == "function":
        yield f"fn {label}", call, writer, f"{owner}::{item['name']}", inner, outer["generics"], extra
    elif kind == "assoc_const":
        yield f"const {label}", constant, writer, f"{owner}::{item['name']}", inner, outer["generics"], extra


def is_required(item):
    kind, inner = kind_of(item)
    return not inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]]


def export(api, key, path):
    """Two globs that bring one name are ambiguous, unless they bring the same item."""
    first = api.paths[key][0]
    if key[0] in ("module", "trait", "proc_derive"):  # a trait and its derive share a path
        return f"use {path} as _;"
    return f"mod a {{ pub use {path} as It; }} mod b {{ pub use {first} as It; }} use {{a::*, b::*}}; use It as _;"


def function(writer, generics, signature, body, extra=()):
    declared, _, clauses = writer.generics(generics)
    return f"fn f<{', '.join([*declared, *extra])}>{signature} where {', '.join(clauses)} {{ {body} }}"


def constant(writer, path, inner, generics, extra=()):
    return function(writer, generics, f"() -> {writer.but(elided=STATIC).type(inner['type'])}", path, extra)


def alias(writer, inner):
    return function(writer, inner["generics"], f"(it: {writer.this}) -> {writer.type(inner['type'])}", "it")


def fields(writer, path, shape, is_open, generics):
    """Reads each field as its type. A pattern with no `..` compiles just where a literal would."""
    form, inner = next(iter(shape.items())) if isinstance(shape, dict) else ("unit", [])
    ids = [*inner["fields"], *[None] * inner["has_stripped_fields"]] if "fields" in inner else inner
    shown = writer.api.members(writer.crate, ids)
    is_open = is_open or len(shown) < len(ids)
    pattern = "".join(f"{field['name']}: f_{field['name']}, " for field in shown) + ".." * is_open
    reads = (f"let _: *const ({writer.type(field['inner']['struct_field'])}) = f_{field['name']};" for field in shown)
    body = f"if let {path} {{ {pattern} }} = it {{ {' '.join(reads)} }}"
    if form in ("unit", "tuple") and not is_open:  # Only the short forms tell these from `Name { .. }`.
        body += f" if let {path}{'(..)' * (form == 'tuple')} = it {{}}"
    return function(writer, generics, f"(it: &{writer.this})", body)


def call(writer, path, inner, outer=NO_GENERICS, extra=()):
    """A function with the released signature, which passes its arguments on."""
    inputs, header = inner["sig"]["inputs"], inner["header"]
    declared, _, clauses = writer.generics(outer, inner["generics"])
    types, own = [writer.type(type) for _, type in inputs], writer.generics(inner["generics"])[1]
    receiver = inputs[0][1].get("borrowed_ref") if inputs and inputs[0][0] == "self" else None
    if receiver:  # A free function has no `self` to lend its lifetime to the result.
        lifetime = receiver["lifetime"] or "'this"
        types[0] = f"&{lifetime} {'mut ' * receiver['is_mutable']}({writer.this})"
        declared, writer = ["'this"] * (not receiver["lifetime"]) + declared, writer.but(elided=lifetime)
    arguments, own = [f"a{index}" for index in range(len(types))], [name for name in own if name[0] != "'"]
    return (
        f"{'const ' * header['is_const']}{'async ' * header['is_async']}fn f<{', '.join([*declared, *extra])}>"
        f"({', '.join(map(': '.join, zip(arguments, types)))}) -> {writer.type(inner['sig']['output'])} "
        f"where {', '.join(clauses)} {{ {'unsafe' * header['is_unsafe']} {{ "
        f"{path}::<{', '.join(own)}>({', '.join(arguments)})"
        f"{'.await' * header['is_async']} }} }}"
    )


def holds(writer, bound, generics, extra=()):
    """Requires that `Self` meets a bound for every choice of the parameters."""
    declared, names, clauses = writer.generics(*generics)
    declared, names = [ANY, *declared, *extra], [ANY, *names, *(each.split(":")[0] for each in extra)]
    clauses += [f"{name}: {name}" for name in names if name.startswith("'")]  # lets a call name the lifetime
    parameters, clauses = ", ".join(declared), ", ".join(clauses)
    return (
        f"fn is<{parameters}, It: {bound}>() where {clauses} {{}} "
        f"fn f<{parameters}>(_: &({writer.this})) where {clauses} {{ is::<{', '.join(names)}, {writer.this}>() }}"
    )


def supertrait(writer, bound, generics, implementor):
    return holds(writer, f"?Sized + {writer.bound(bound)}", [generics], implementor)


def implements(writer, impl, items):
    types = [(item["name"], inner) for item in items if (inner := item["inner"].get("assoc_type"))]
    types = [f"{name} = {writer.type(inner['type'])}" for name, inner in types if not inner["generics"]["params"]]
    name, _, arguments = writer.path(impl["trait"]).partition("<")
    bound = f"{name}<{', '.join(filter(None, [arguments[:-1], *types]))}>"
    generics, path = [impl["generics"]], impl["for"].get("resolved_path")
    if impl["is_synthetic"]:  # An auto trait's impl leaves out the bounds of its type.
        generics.append(kind_of(writer.crate["index"][str(path["id"])])[1]["generics"])
    return holds(writer, bound if path else f"?Sized + {bound}", generics)


def implement(writer, trait, inner, items):
    """A program's own type implements the trait, given that it meets the released supertraits."""
    writer, members, chosen = writer.but(this="Self"), [], {"Inside": ""}
    for item in items:
        kind, member = kind_of(item)
        if kind == "function":
            declared, _, clauses = writer.generics(member["generics"])
            inputs = ", ".join(f"{name}: {writer.type(type)}" for name, type in member["sig"]["inputs"])
            members.append(
                f"{'unsafe ' * member['header']['is_unsafe']}fn {item['name']}<{', '.join(declared)}>({inputs})"
                f" -> {writer.type(member['sig']['output'])} where {', '.join(clauses)} {{ loop {{}} }}"
            )
        elif kind == "assoc_const":
            members.append(f"const {item['name']}: {writer.type(member['type'])} = panic!();")
        else:
            chosen[f"Own{item['name']}"] = writer.bounds(member["bounds"])
            members.append(f"type {item['name']} = Own{item['name']};")
    declared, _, clauses = writer.generics(inner["generics"])
    declared += map(": ".join, chosen.items())
    clauses.append(f"Self: {writer.bounds(inner['bounds'])}")
    return (
        f"struct Own<T>(T); {'unsafe ' * inner['is_unsafe']}impl<{', '.join(declared)}> {trait} "
        f"for Own<({', '.join(chosen)},)> where {', '.join(clauses)} {{ {' '.join(members)} }}"
    )
