"""A scratch Cargo project that depends on the libraries of one source tree."""

import json
import os
import shutil
import subprocess

from workspace import ROOT, TARGET, folder

WORK = TARGET / "api"
# rustdoc's JSON is unstable. Every command has the same settings, so that all share one build.
ENVIRONMENT = {
    **os.environ,
    "CARGO_TARGET_DIR": str(WORK / "target"),
    "RUSTC_BOOTSTRAP": "1",
    "RUSTDOCFLAGS": "-Zunstable-options --output-format json --document-hidden-items --cap-lints allow",
}


class Project:
    def __init__(self, name, libraries, features, others=()):
        """`features` has a list for each library's name, and `others` are pairs of a crate and a version."""
        self.folder, self.libraries = WORK / name, libraries
        sources = {crate: f'version = "{version}"' for crate, version in others}
        sources |= {library["name"]: f"path = {json.dumps(str(folder(library)))}" for library in libraries}
        self.folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "Cargo.lock", self.folder)
        (self.folder / "lib.rs").write_text("")
        (self.folder / "Cargo.toml").write_text(
            '[workspace]\n[package]\nname = "game"\nedition = "2024"\n[lib]\npath = "lib.rs"\n'
            "[profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n"
            + "".join(
                f"{crate} = {{ {source}, default-features = false, features = {features.get(crate, [])} }}\n"
                for crate, source in sources.items()
            )
        )

    def cargo(self, *arguments):
        command = ["cargo", *arguments, "--quiet"]
        return subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)

    def document(self):
        """rustdoc's JSON for each library, by the name that code calls it."""
        # Every project writes the same files, and Cargo would take another's for up to date.
        shutil.rmtree(WORK / "target/doc", ignore_errors=True)
        if self.cargo("doc", "--no-deps", *(f"--package={each['name']}" for each in self.libraries)).returncode:
            raise SystemExit(f"The crates of {self.folder} do not build.")
        return {file.stem: json.loads(file.read_text()) for file in sorted((WORK / "target/doc").glob("*.json"))}

    def errors(self, lines):
        """Compiles the lines, and gives the index of the line and the message of each error."""
        (self.folder / "lib.rs").write_text("#![allow(warnings)] #![deny(ambiguous_glob_imports)]\n" + "\n".join(lines))
        check = self.cargo("check", "--message-format=json")
        messages = [json.loads(line).get("message") for line in check.stdout.splitlines()]
        errors = [message for message in messages if message and message["level"] == "error"]
        found = [
            (span["line_start"] - 2, error["message"])
            for error in errors
            for span in error["spans"]
            if span["is_primary"] and span["file_name"] == "lib.rs"
        ]
        if check.returncode and not found:
            raise SystemExit("".join(error["rendered"] for error in errors) or "cargo check failed")
        return found
