"""Tries imports.py on small made-up crates."""

import tempfile
import unittest
from pathlib import Path

from imports import circles

LIB = """extern crate self as game; mod a; mod b;
pub use a::{A, A as Renamed}; pub use b::B; pub mod prelude { pub use crate::A; }"""


def found(b, **more):
    """The circles of a crate in which `a` uses `b`, and b.rs ends with the given code."""
    files = {
        "lib": LIB,
        "a/mod": "mod inner; pub use self::inner::*;",
        "a/inner": "use crate::B;\npub struct A(B); pub fn inner() {} macro_rules! m { () => {} } pub(crate) use m;",
        "b": f"pub struct B;\n{b}",
        **more,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, f"{name}.rs").write_text(text)
        return list(circles(Path(folder)))


class Imports(unittest.TestCase):
    def test_each_way_of_naming_a_thing_closes_a_circle(self):
        for code in (
            "use crate::A;",
            "use super::Renamed as Other;",
            "use crate::{a::{inner::{self, A as _},}, B as C};",
            "use crate::a::{self as other}; fn f() { other::inner() }",
            "use crate::prelude::*; fn f(_: A) {}",
            "pub use crate::A;",
            "use crate::a::m;",
            "fn f() { game::A::new() }",
            "fn f() { let _ = ..crate::a::inner(); }",
            "fn f<'a>(_: &'a u8) { ('\"', '\\'', crate::A, '\"') }",
            "mod deep { fn f(_: Vec<super::super::A>) {} }",
            "macro_rules! n { () => { $crate::A } }",
            "#[cfg(test)] mod tests {} mod after { use crate::A; }",
        ):
            with self.subTest(code):
                [circle] = found(code)
                self.assertIn("b.rs:2: ", circle)
                self.assertIn("inner.rs:1: crate::B", circle)

    def test_text_tests_and_foreign_names_do_not_count(self):
        for code in (
            "/// [`A`](crate::A)\nfn f() {}",
            "/* /* */ crate::A */",
            'const S: [&str; 2] = ["\\" crate::A", r#"" crate::A "#];',
            "#[cfg(test)] mod tests { use crate::A; }",
            "use other::a::A; fn f(a: A) { a.inner() }",
            "use crate::prelude::*; struct A; fn f(_: A) {}",
            "pub(in crate::a) fn f() {}",
        ):
            with self.subTest(code):
                self.assertEqual(found(code), [])

    def test_files_in_a_folder_are_checked_through_its_mod(self):
        files = {"a/mod": "mod x; mod y; pub use x::A; use y::Y;", "a/x": "pub struct A(super::Y);"}
        [circle] = found("", **files, **{"a/y": "pub struct Y(crate::A);"})
        self.assertIn("x.rs -> y.rs", circle)

    def test_only_a_strict_folder_may_not_use_its_own_mod(self):
        for name, count in (("combat", 1), ("other", 0)):
            files = {f"{name}/mod": "mod x; pub struct M(x::X);", f"{name}/x": "pub struct X(super::M);"}
            self.assertEqual(len(found("", lib=f"mod {name};", **files)), count)


unittest.main()
