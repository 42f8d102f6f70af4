//! The fields of a struct or of an enum's variants, in one form.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Ident, Member, Result};

use crate::options::FieldOptions;

pub struct Field<'a> {
    pub syntax: &'a syn::Field,
    pub member: Member,
    pub name: String,
    /// Its name in [`Variant::pattern`].
    pub binding: Ident,
    pub options: FieldOptions,
}

/// A variant, or the whole of a struct.
pub struct Variant<'a> {
    pub pattern: TokenStream,
    pub fields: Vec<Field<'a>>,
}

pub fn variants(input: &DeriveInput) -> Result<Vec<Variant<'_>>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![variant(quote!(Self), &data.fields)?]),
        Data::Enum(data) => (data.variants.iter())
            .map(|syn::Variant { ident, fields, .. }| variant(quote!(Self::#ident), fields))
            .collect(),
        Data::Union(data) => {
            Err(Error::new_spanned(data.union_token, "use a struct or an enum, not a union"))
        }
    }
}

fn variant(path: TokenStream, fields: &syn::Fields) -> Result<Variant<'_>> {
    let fields = fields.iter().zip(fields.members()).enumerate().map(|(at, (syntax, member))| {
        let name = syntax.ident.as_ref().map_or(at.to_string(), |ident| ident.unraw().to_string());
        let (binding, options) = (format_ident!("field_{at}"), FieldOptions::parse(&syntax.attrs)?);
        Ok(Field { syntax, member, name, binding, options })
    });
    let fields = fields.collect::<Result<Vec<_>>>()?;
    let bindings = fields.iter().map(|Field { member, binding, .. }| quote!(#member: #binding));
    Ok(Variant { pattern: quote!(#path { #(#bindings),* }), fields })
}

impl Field<'_> {
    /// The path of the items that say what this field's type can do.
    pub fn probe(&self, root: &TokenStream) -> TokenStream {
        let ty = &self.syntax.ty;
        quote!(#root::__derive::Probe::<#ty>)
    }

    /// Its type as people write it.
    pub fn type_name(&self) -> String {
        self.syntax
            .ty
            .to_token_stream()
            .to_string()
            .replace(" <", "<")
            .replace("< ", "<")
            .replace(" >", ">")
            .replace(" :: ", "::")
            .replace(" ,", ",")
            .replace(" ;", ";")
    }
}
