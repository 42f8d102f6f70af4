//! Reaching the refs among a type's fields.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

use crate::fields::{Field, Variant, variants};

/// A `match` that runs `visit` on every field of `self`.
fn for_each_field(
    variants: &[Variant],
    root: &TokenStream,
    visit: impl Fn(&Field) -> TokenStream,
) -> TokenStream {
    let arms = variants.iter().map(|Variant { pattern, fields }| {
        let visits = fields.iter().map(&visit);
        quote!(#pattern => { #(#visits;)* })
    });
    quote! {
        use #root::__derive::Fallback as _;
        match self { #(#arms)* _ => {} }
    }
}

fn expire_refs(variants: &[Variant], root: &TokenStream) -> TokenStream {
    let body = for_each_field(variants, root, |field| {
        let (probe, binding) = (field.probe(root), &field.binding);
        quote!(#probe::expire_refs(#binding, is_dead))
    });
    quote!(fn expire_refs(&mut self, is_dead: &dyn ::core::ops::Fn(#root::Entity) -> bool) { #body })
}

/// Refuses a field that should hold refs but does not, or whose refs the world cannot reach.
fn check(field: &Field, root: &TokenStream) -> Option<TokenStream> {
    let spelling = field.type_name();
    let mut words = spelling.split(|c: char| !c.is_alphanumeric() && c != '_');
    let message = if field.options.cascade {
        "`cascade` needs a field that holds a `Ref` or `Refs`"
    } else if words.any(|word| word == "Ref" || word == "Refs") && !field.options.skip {
        "the world cannot reach a ref in this type; use a struct with #[derive(RefField)], or mark \
         the field #[component(skip)] if it holds no ref to an entity"
    } else {
        return None;
    };
    let probe = field.probe(root);
    Some(quote_spanned!(field.syntax.ty.span()=> ::core::assert!(#probe::HOLDS_REFS, #message);))
}

fn holds_refs(variants: &[Variant], root: &TokenStream) -> TokenStream {
    let fields = || variants.iter().flat_map(|variant| &variant.fields);
    let (probes, checks) =
        (fields().map(|field| field.probe(root)), fields().filter_map(|field| check(field, root)));
    quote!({
        use #root::__derive::Fallback as _;
        #(#checks)*
        false #(|| #probes::HOLDS_REFS)*
    })
}

/// The items of `Component` that deal with refs.
pub fn component_items(variants: &[Variant], root: &TokenStream) -> TokenStream {
    let each_ref = for_each_field(variants, root, |field| {
        let (probe, Field { binding, name, .. }, cascade) =
            (field.probe(root), field, field.options.cascade);
        quote!(#probe::each_ref(#binding, &mut |link| visit(&(#name, #cascade), link)))
    });
    let (holds_refs, expire_refs) = (holds_refs(variants, root), expire_refs(variants, root));
    let fields = variants.iter().flat_map(|variant| &variant.fields).map(|field| {
        let (name, probe) = (&field.name, field.probe(root));
        quote!((#name, #probe::HOLDS_REFS))
    });
    quote! {
        const HOLDS_REFS: bool = #holds_refs;

        const REF_FIELDS: &'static [(&'static str, bool)] = {
            use #root::__derive::Fallback as _;
            &[#(#fields),*]
        };

        #[inline]
        fn each_ref(&self, visit: &mut dyn ::core::ops::FnMut(&'static (&'static str, bool), &#root::Ref)) { #each_ref }

        #expire_refs
    }
}

/// `#[derive(RefField)]`
pub fn expand(input: &DeriveInput, root: &TokenStream) -> Result<TokenStream> {
    let variants = variants(input)?;
    let each_ref = for_each_field(&variants, root, |field| {
        let (probe, binding) = (field.probe(root), &field.binding);
        quote!(#probe::each_ref(#binding, visit))
    });
    let (holds_refs, expire_refs) = (holds_refs(&variants, root), expire_refs(&variants, root));
    let (ident, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused, unreachable_patterns)]
        impl #generics #root::RefField for #ident #arguments #bounds {
            fn each_ref(&self, visit: &mut dyn ::core::ops::FnMut(&#root::Ref)) {
                const { #holds_refs };
                #each_ref
            }

            #expire_refs
        }
    })
}
