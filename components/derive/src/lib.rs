#![doc = include_str!("../README.md")]

mod choices;
mod component;
mod fields;
mod options;
mod refs;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use quote::quote;
use syn::DeriveInput;

/// Expands a derive, given the path by which the user's crate reaches `playhouse-components`.
type Expander = fn(&DeriveInput, &Tokens) -> syn::Result<Tokens>;

fn run(input: TokenStream, expand: Expander, root: &Tokens) -> TokenStream {
    let output = syn::parse(input).and_then(|input| expand(&input, root));
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a struct or enum a component. The trait of the same name lists the options.
#[proc_macro_derive(Component, attributes(component))]
pub fn component(input: TokenStream) -> TokenStream {
    run(input, component::expand, &quote!(::playhouse_components))
}

/// Lets an inspector show and set an enum without fields, by the names of its variants.
#[proc_macro_derive(Field)]
pub fn field(input: TokenStream) -> TokenStream {
    run(input, choices::expand, &quote!(::playhouse_components))
}

/// Lets the world reach the refs inside a struct or enum that a component holds.
#[proc_macro_derive(RefField)]
pub fn ref_field(input: TokenStream) -> TokenStream {
    run(input, refs::expand, &quote!(::playhouse_components))
}

/// Makes a struct or enum a component. The trait of the same name lists the options.
#[proc_macro_derive(FacadeComponent, attributes(component))]
pub fn facade_component(input: TokenStream) -> TokenStream {
    run(input, component::expand_for_facade, &quote!(::playhouse::components))
}

/// Lets an inspector show and set an enum without fields, by the names of its variants.
#[proc_macro_derive(FacadeField)]
pub fn facade_field(input: TokenStream) -> TokenStream {
    run(input, choices::expand, &quote!(::playhouse::components))
}

/// Lets the world reach the refs inside a struct or enum that a component holds.
#[proc_macro_derive(FacadeRefField)]
pub fn facade_ref_field(input: TokenStream) -> TokenStream {
    run(input, refs::expand, &quote!(::playhouse::components))
}

#[cfg(test)]
mod tests;
