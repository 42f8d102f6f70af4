"""Checks that in every folder of a crate, the imports between its files and subfolders form no circle.

Usage: python3 .ci/imports.py [SRC]...     (default: the facade and its kernel)

A name counts where it is defined, whatever re-exports it. Test modules do not count, and method calls
are not seen.
"""

import graphlib
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A mod.rs often defines the type that its folder's files extend, so they may use it and it them.
# In these folders, the mod.rs or lib.rs is held to the rule like any other file.
STRICT = {"src", "combat", "interact"}
TOKEN = re.compile(
    r"""(?P<comment>/\*) | //[^\n]* | [bc]?r(?P<fence>\#*)".*?"(?P=fence) | [bc]?"(?:\\.|[^"\\])*"
    | b?'(?:\\.[^']*|[^'\\])' | '\w+ | pub\s*\([^)]*\)(?P<restricted>) | (?:r\#)?(?P<code>\w+|::|\.\.|\S)""",
    re.S | re.X,
)
DEFINING = {"struct", "enum", "union", "trait", "type", "fn", "const", "static"}


def tokens(text):
    """Each word and sign with its line, less comments, strings and lifetimes."""
    at, line = 0, 1
    while match := TOKEN.search(text, at):
        line += text.count("\n", at, match.start())
        if match["code"] or match["restricted"] is not None:
            yield match["code"] or "pub", line
        at, depth = match.end(), 1 if match["comment"] else 0
        while depth:
            mark = re.compile(r"/\*|\*/").search(text, at)
            at, depth = mark.end(), depth + (1 if mark[0] == "/*" else -1)
        line += text.count("\n", match.start(), at)


class Module:
    """A file, or a `mod` block in one."""

    def __init__(self, file, parent):
        self.file, self.parent, self.root = file, parent, parent.root if parent else self
        self.children, self.imports, self.globs, self.defined = {}, {}, [], set()
        self.mentions = []  # (path, line, how), where `how` is "use", "pub use" or "code"

    def read_file(self, folder):
        self.words, self.lines = zip(*tokens(self.file.read_text()), ("}", 0))
        self.read(0, folder)
        return self

    def read(self, at, folder):
        """Reads to the brace that closes the module, and returns the place after it."""
        words, depth, in_test = self.words, 0, False
        while depth >= 0:
            word, before, start = words[at], words[at - 1], at
            at += 1
            depth += (word == "{") - (word == "}")
            in_test = (in_test and before not in ";{}") or words[start : start + 4] == ("cfg", "(", "test", ")")
            if word == "mod" and words[at].isidentifier():
                at = self.read_child(at, folder, in_test)
            elif word == "use" and words[at] != "<":
                at = self.read_use(at, (), "pub use" if before == "pub" else "use")
            elif word == "self" and before == "crate":  # `extern crate self as NAME`
                self.imports[words[at + 1]] = ("crate",)
            elif before in DEFINING and depth == 0 and word.isidentifier():
                self.defined.add(word)
            elif word.isidentifier() and before != "." and words[start - 2 : start] != (">", "::"):
                while words[at] == "::" and words[at + 1].isidentifier():
                    at += 2
                self.mentions.append((words[start:at:2], self.lines[start], "code"))
        return at

    def read_child(self, at, folder, in_test):
        name = self.words[at]
        if self.words[at + 1] == "{":
            child = Module(self.file, self)
            child.words, child.lines = self.words, self.lines
            at = child.read(at + 2, folder / name)
        else:
            file = folder / f"{name}.rs"
            child = Module(file if file.exists() else folder / name / "mod.rs", self).read_file(folder / name)
        if not in_test:
            self.children[name] = child
        return at

    def read_use(self, at, path, how):
        words = self.words
        while words[at] == "::" or words[at] == "$" or (words[at].isidentifier() and words[at] != "as"):
            if words[at].isidentifier() and not (path and words[at] == "self"):
                path += (words[at],)
            at += 1
        if words[at] == "{":
            while words[at] != "}":
                at = at + 1 if words[at + 1] == "}" else self.read_use(at + 1, path, how)
            return at + 1
        self.mentions.append((path, self.lines[at - 1], how))
        if words[at] == "*":
            self.globs.append(path)
            return at + 1
        self.imports[words[at + 1] if words[at] == "as" else path[-1]] = path
        return at + 2 if words[at] == "as" else at

    def resolve(self, path, seen=()):
        """The module that defines what `path` means here, and whether the path is that module. None if foreign."""
        found = self, True
        for index, name in enumerate(path):
            module = found[0]
            found = module.look_up(name, index < len(path) - 1, seen)
            if not found:
                # A macro may define a name, so one that is not seen belongs where the path led.
                return (module, False) if index and name not in module.imports else None
            if not found[1]:
                break
        return found

    def look_up(self, name, is_prefix, seen):
        module = {"crate": self.root, "super": self.parent, "self": self, **self.children}.get(name)
        if self.root.imports.get(name) == ("crate",):
            module = self.root
        # A function may share the name of a module, and only the module has a path below it.
        item = None if module and (is_prefix or name not in self.children) else self.look_up_item(name, is_prefix, seen)
        return item or (module and (module, True))

    def look_up_item(self, name, is_prefix, seen):
        if name in self.defined or (self.imports.get(name) == (name,) and not is_prefix):
            return self, False
        if (self, name) in seen:
            return None
        seen = (*seen, (self, name))
        if name in self.imports:
            return self.resolve(self.imports[name], seen)
        sources = filter(None, (self.resolve(glob, seen) for glob in self.globs))
        names = (source.look_up(name, is_prefix, seen) for source, is_module in sources if is_module)
        return next(filter(None, names), None)

    def ancestors(self):
        return [self, *self.parent.ancestors()] if self.parent else [self]

    def uses(self):
        """Each (file, line, name, the file that defines it), here and in the modules below."""
        for path, line, how in self.mentions:
            other, is_module = self.resolve(path) or (self, False)
            # To name a module uses nothing of it yet, and in code such a word is a variable.
            if not is_module and not (how == "pub use" and self in other.ancestors()):
                yield self.file, line, "::".join(path), other.file
        for child in self.children.values():
            yield from child.uses()


def circles(source):
    """Describes circles until none is left: after each, its least used link is set aside."""
    links = defaultdict(lambda: defaultdict(list))
    for file, line, name, other in Module(source / "lib.rs", None).read_file(source).uses():
        if file != other:
            folder = Path(os.path.commonpath([file, other]))
            start, end = (folder / each.relative_to(folder).parts[0] for each in (file, other))
            if end.name != "mod.rs" or folder.name in STRICT:
                links[start][end].append(f"{os.path.relpath(file)}:{line}: {name}")
    while True:
        try:
            return graphlib.TopologicalSorter(links).prepare()
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
        steps = list(zip(circle, circle[1:]))
        lines = [f"A circle in {os.path.relpath(circle[0].parent)}:"]
        for start, end in steps:
            first, *others = links[start][end]
            lines.append(f"  {start.name} -> {end.name}    {first}" + f" (and {len(others)} more)" * bool(others))
        yield "\n".join(lines)
        start, end = min(steps, key=lambda step: len(links[step[0]][step[1]]))
        del links[start][end]


if __name__ == "__main__":
    sources = [Path(each).resolve() for each in sys.argv[1:]]
    sources = sources or [*ROOT.glob("facade/src"), *ROOT.glob("facade/kernel/src")]
    found = [circle for source in sources for circle in circles(source)]
    if found:
        sys.exit("\n".join([*found, "Move what both sides need into a file of its own, or pass it in."]))
    print("The imports form no circle.")
