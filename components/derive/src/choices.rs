//! `#[derive(Field)]`

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, Result};

pub fn expand(input: &DeriveInput, root: &TokenStream) -> Result<TokenStream> {
    let variants = match &input.data {
        Data::Enum(data)
            if !data.variants.is_empty()
                && data.variants.iter().all(|v| matches!(v.fields, Fields::Unit)) =>
        {
            &data.variants
        }
        _ => {
            let message = "`Field` is derived for an enum whose variants have no fields; implement it by hand";
            return Err(Error::new_spanned(&input.ident, message));
        }
    };
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let names: Vec<_> = idents.iter().map(ToString::to_string).collect();
    let (ident, positions) = (&input.ident, 0..names.len());
    Ok(quote! {
        #[automatically_derived]
        impl #root::Field for #ident {
            fn to_value(&self) -> #root::FieldValue {
                let chosen = match self { #(Self::#idents => #names),* };
                #root::FieldValue::Choice { chosen, choices: &[#(#names),*] }
            }

            fn from_value(value: &#root::FieldValue) -> #root::Result<Self> {
                #root::__derive::choice(value, &[#(#names),*]).map(|position| match position {
                    #(#positions => Self::#idents,)*
                    _ => ::core::unreachable!(),
                })
            }
        }
    })
}
