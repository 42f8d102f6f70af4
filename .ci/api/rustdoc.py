"""Reads rustdoc's JSON for a set of crates, and writes its types back as Rust."""

import re

# Where the standard library exports something below its first module.
NESTED = re.compile(r"sync::(atomic|mpsc)|collections::btree::(map|set)(?=::(?!BTree))")


class Private(Exception):
    """Code outside the crates has no name for this, as with the supertrait that seals a trait."""


def kind_of(item):
    return next(iter(item["inner"].items()))


def is_hidden(item):
    return "doc(hidden)" in str(item["attrs"])


class Api:
    """Items are known by a key, their kind and defining path, which is the same in every crate's file."""

    def __init__(self, crates):
        self.crates, self.foreign = crates, set()
        self.items = {
            self.key(crate, item["id"]): (crate, item)
            for crate in crates.values()
            for item in crate["index"].values()
            if item["crate_id"] == 0 and str(item["id"]) in crate["paths"]
        }
        self.paths = {}  # every public path of each key, shortest first
        for name, crate in crates.items():
            for path, key in self.exports(name, crate, crate["root"]):
                self.paths.setdefault(key, []).append(path)
        for paths in self.paths.values():
            paths.sort(key=lambda path: (path.count("::"), path))

    def key(self, crate, id):
        summary = crate["paths"][str(id)]
        return summary["kind"], "::".join(summary["path"])

    def exports(self, prefix, crate, id):
        """Each (path, key) below a module, which may be another crate's."""
        module = crate["index"].get(str(id))
        if not module:
            crate, module = self.items[self.key(crate, id)]
        for item in self.members(crate, module["inner"]["module"]["items"]):
            use = item["inner"].get("use", {})
            id, name = use.get("id", item["id"]), use.get("name", item["name"])
            if use.get("is_glob"):
                yield from self.exports(prefix, crate, id)
            elif name != "_":
                key = self.key(crate, id)
                yield f"{prefix}::{name}", key
                if key[0] == "module" and key in self.items:
                    yield from self.exports(f"{prefix}::{name}", crate, id)

    def members(self, crate, ids):
        items = (crate["index"][str(id)] for id in ids if id is not None)
        return [item for item in items if not is_hidden(item)]

    def name(self, key):
        if key in self.paths:
            return self.paths[key][0]
        home, *modules, name = key[1].split("::")
        if home in self.crates:
            raise Private(key[1])
        if home in ("core", "alloc", "std"):
            nested = NESTED.match("::".join([*modules, name]))
            return f"std::{nested[0].replace('btree::', 'btree_') if nested else modules[0]}::{name}"
        home = home.removesuffix("_core")
        self.foreign.add(home)
        return f"serde::{modules[0]}::{name}" if home == "serde" else f"{home}::{name}"


class Writer:
    """Writes the types of one crate's file. `this` stands for `Self`, and `elided` for a lifetime left out."""

    def __init__(self, api, crate, this="Self", elided=None):
        self.api, self.crate, self.this, self.elided = api, crate, this, elided

    def but(self, **changes):
        return Writer(**vars(self) | changes)

    def lifetime(self, name):
        return (self.elided or "'_") if name in (None, "'_") else name

    def type(self, type):
        if type is None:
            return "()"
        match next(iter(type.items())):
            case "resolved_path", path:
                return self.path(path)
            case ("generic" | "primitive"), name:
                return {"Self": self.this, "never": "!"}.get(name, name)
            case "tuple", types:
                return "(" + "".join(f"{self.type(each)}, " for each in types) + ")"
            case "slice", inner:
                return f"[{self.type(inner)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", ref:
                return f"&{self.lifetime(ref['lifetime'])} {'mut ' * ref['is_mutable']}({self.type(ref['type'])})"
            case "raw_pointer", pointer:
                return f"*{'mut' if pointer['is_mutable'] else 'const'} ({self.type(pointer['type'])})"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", dyn:
                traits = [self.binder(each) + self.path(each["trait"]) for each in dyn["traits"]]
                return "dyn " + " + ".join(traits + ([self.lifetime(dyn["lifetime"])] if dyn["lifetime"] else []))
            case "function_pointer", function:
                inputs = [type for _, type in function["sig"]["inputs"]]
                return f"{self.binder(function)}fn{self.call(inputs, function['sig']['output'])}"
            case "qualified_path", path:
                owner, trait = self.type(path["self_type"]), path["trait"]
                owner = f"<{owner} as {self.path(trait)}>" if trait and trait["path"] else owner
                return f"{owner}::{path['name']}{self.arguments(path['args'])}"
        raise NotImplementedError(type)

    def path(self, path):
        return self.api.name(self.api.key(self.crate, path["id"])) + self.arguments(path["args"])

    def call(self, inputs, output):
        own = self.but(elided=None)
        return f"({', '.join(map(own.type, inputs))}) -> ({own.type(output)})"

    def arguments(self, arguments):
        if not arguments:
            return ""
        if "parenthesized" in arguments:
            return self.call(**arguments["parenthesized"])
        write = {"lifetime": self.lifetime, "type": self.type, "const": lambda constant: constant["expr"]}
        angled = arguments["angle_bracketed"]
        parts = [write[kind](value) for argument in angled["args"] for kind, value in argument.items()]
        for each in angled["constraints"]:
            equal, bounds = each["binding"].get("equality"), each["binding"].get("constraint")
            limit = f" = {self.type(equal['type'])}" if equal else f": {self.bounds(bounds)}"
            parts.append(each["name"] + self.arguments(each["args"]) + limit)
        return f"<{', '.join(parts)}>"

    def binder(self, owner):
        names = [parameter["name"] for parameter in owner["generic_params"]]
        return f"for<{', '.join(names)}> " if names else ""

    def bound(self, bound):
        match next(iter(bound.items())):
            case "outlives", name:
                return self.lifetime(name)
            case "use", captured:
                names = (name for each in captured for name in each.values())
                return f"use<{', '.join(self.this if name == 'Self' else self.lifetime(name) for name in names)}>"
            case "trait_bound", trait:
                return self.binder(trait) + "?" * (trait["modifier"] == "maybe") + self.path(trait["trait"])

    def bounds(self, bounds):
        return " + ".join(map(self.bound, bounds))

    def generics(self, *all_generics):
        """The parameters with their bounds, lifetimes first; their names; and the `where` clauses."""
        declared, clauses = {}, []
        for generics in all_generics:
            for parameter in generics["params"]:
                match next(iter(parameter["kind"].items())), parameter["name"]:
                    case ("lifetime", lifetime), name:
                        declared[name] = name + "".join(f": {each}" for each in lifetime["outlives"][:1])
                    case ("const", constant), name:
                        declared[name] = f"const {name}: {self.type(constant['type'])}"
                    case ("type", type), name if not type["is_synthetic"]:
                        declared[name] = f"{name}: {self.bounds(type['bounds'])}"
            for clause in generics["where_predicates"]:
                if bound := clause.get("bound_predicate"):
                    clauses.append(f"{self.binder(bound)}{self.type(bound['type'])}: {self.bounds(bound['bounds'])}")
                elif outlives := clause.get("lifetime_predicate"):
                    clauses.append(f"{outlives['lifetime']}: {' + '.join(outlives['outlives'])}")
        names = sorted(declared, key=lambda name: not name.startswith("'"))
        return [declared[name] for name in names], names, clauses
