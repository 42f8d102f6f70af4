"""Checks that what compiled against each release compiles today, with every feature and with none.

The compiler stops between its passes, so mending the breaks that it lists may bring up others.
"""

import subprocess
import sys
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

from project import WORK, Project
from rustdoc import Api
from uses import uses
from workspace import ROOT, libraries

EXCEPTIONS = tomllib.loads(Path(__file__).with_name("exceptions.toml").read_text())
SEALED = tomllib.loads(Path(__file__).with_name("sealed.toml").read_text())
FROZEN = ("playhouse::prelude", "playhouse_components::prelude")


def released_libraries(commit):
    if subprocess.run(["git", "cat-file", "-e", commit], cwd=ROOT, stderr=subprocess.DEVNULL).returncode:
        sys.exit(f"The released commit {commit} is not in this clone. Get it with `git fetch --unshallow`.")
    source = WORK / commit
    source.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    return libraries(source)


def lost_features(released, today):
    """Each crate and feature must remain, and turn on the features that it did."""
    now = {library["name"]: library["features"] for library in today}
    for library in released:
        name, features = library["name"], library["features"]
        if name not in now:
            yield f"crate {name}: it is gone"
            continue
        for feature, enabled in features.items():
            if feature not in now[name]:
                yield f"feature {name}/{feature}: it is gone"
            elif lost := (features.keys() & enabled) - set(now[name][feature]):
                yield f"feature {name}/{feature}: it does not turn on {', '.join(sorted(lost))}"


def frozen_names(api):
    return {path for paths in api.paths.values() for path in paths if path.rpartition("::")[0] in FROZEN}


def sealed_uses():
    names = "use {playhouse::prelude::*, playhouse_interactables::*};"
    for trait, types in SEALED.items():
        yield from ((f"impl {trait} for {type}", f"{names} fn f() where {type}: {trait} {{}}") for type in types)


def breaks(released, today, features, labels):
    then = Api(Project("released", released, features).document())
    lines, private = uses(then)
    lines += sealed_uses()
    labels.update(label for label, _ in lines)
    lines = [line for line in lines if not any(fnmatchcase(line[0], pattern) for pattern in EXCEPTIONS)]
    # The other crates that the API speaks of, in the versions that a released program has.
    needed = (each for library in released for each in library["dependencies"] if each["kind"] is None)
    others = {(each["name"], each["req"]) for each in needed if each["name"].replace("-", "_") in then.foreign}
    project = Project("today", today, features, sorted(others))
    for path in sorted(frozen_names(Api(project.document())) - frozen_names(then)):
        yield f"{path}: the prelude is frozen, so put new names in a topic module"
    for index, message in project.errors(f"mod m{index} {{ {code} }}" for index, (_, code) in enumerate(lines)):
        yield f"{lines[index][0]}: {message} ({project.folder}/lib.rs:{index + 2})"
    print(f"  {len(lines)} uses tried, and {len(private)} need a private name.", flush=True)


def main():
    today, labels = libraries(), set()
    for commit in sorted(each.name for each in (ROOT / "examples/tests/released").iterdir() if each.is_dir()):
        released = released_libraries(commit)
        stop_at(lost_features(released, today))
        every_feature = {library["name"]: list(library["features"]) for library in released}
        for name, features in (("no feature", {}), ("every feature", every_feature)):
            print(f"The API of {commit}, with {name}:", flush=True)
            stop_at(breaks(released, today, features, labels))
    unused = (pattern for pattern in EXCEPTIONS if not any(fnmatchcase(label, pattern) for label in labels))
    stop_at(f"the exception {pattern!r} matches nothing" for pattern in unused)


def stop_at(problems):
    if problems := list(dict.fromkeys(problems)):
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
