//! The messages for misuse that the derives can see for themselves.

use quote::quote;

fn message(expand: crate::Expander, source: &str) -> String {
    let input = syn::parse_str(source).unwrap();
    expand(&input, &quote!(root)).expect_err(source).to_string()
}

#[test]
fn misuse_of_component_says_what_to_write() {
    let cases = [
        ("#[component(hook)] struct A;", "unknown option `hook`; expected hooks, restored,"),
        ("#[component(save, save)] struct A;", "`save` is given twice"),
        (
            "#[component(save)] #[component(transient)] struct A;",
            "`save` and `transient` cannot be combined",
        ),
        ("#[component(group = G, group = H)] struct A;", "a component is in one group at most"),
        (
            "#[component(storage = dense)] struct A;",
            "the storage is one of sparse, packed and compact",
        ),
        (
            "#[component(capacity = 4, storage = sparse)] struct A;",
            "sparse storage has room for every entity",
        ),
        (
            "#[component(singleton, capacity = 2)] struct A;",
            "`singleton` and `capacity` cannot be combined",
        ),
        ("#[component(name = \"\")] struct A;", "the name cannot be empty"),
        ("#[component(default)] enum A { B }", "`default` is for structs"),
        (
            "struct A(#[component(save)] u8);",
            "unknown field option `save`; expected default, cascade or skip",
        ),
        ("struct A<'a>(&'a str);", "a component owns its data"),
        ("union A { a: u8 }", "use a struct or an enum, not a union"),
    ];
    for (source, start) in cases {
        let message = message(crate::component::expand, source);
        assert!(message.starts_with(start), "{source}: {message}");
    }
}

#[test]
fn field_is_derived_only_for_plain_enums() {
    for source in ["struct A;", "enum A { B(u8) }", "enum A {}"] {
        assert!(message(crate::choices::expand, source).contains("variants have no fields"));
    }
}
