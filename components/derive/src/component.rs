//! `#[derive(Component)]`

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Result, Type, Visibility, parse_quote};

use crate::fields::{Field, Variant, variants};
use crate::options::TypeOptions;
use crate::refs;

pub fn expand(input: &DeriveInput, root: &TokenStream) -> Result<TokenStream> {
    expand_with(input, root, &quote!())
}

/// Also tells the engine whether the type implements `Draw`, so that it can warn of one that is
/// never drawn.
pub fn expand_for_facade(input: &DeriveInput, root: &TokenStream) -> Result<TokenStream> {
    let note_draw = quote! {
        use ::playhouse::__derive::NotDraw as _;
        let mut registration = registration;
        ::playhouse::__derive::DrawProbe::<Self>::note(#root::__derive::world(&mut registration));
    };
    expand_with(input, root, &note_draw)
}

/// `first` is what `describe` begins with.
fn expand_with(
    input: &DeriveInput,
    root: &TokenStream,
    first: &TokenStream,
) -> Result<TokenStream> {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(Error::new_spanned(
            lifetime,
            "a component owns its data, so it cannot have a lifetime",
        ));
    }
    let (options, variants) = (TypeOptions::parse(&input.attrs)?, variants(input)?);
    let ident = &input.ident;
    let is_generic = !input.generics.params.is_empty();
    let is_saved_unit = options.has("save")
        && matches!(&input.data, Data::Struct(data) if matches!(data.fields, Fields::Unit));

    let mut generics = input.generics.clone();
    if is_generic {
        let bounds = &mut generics.make_where_clause().predicates;
        bounds.push(parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static));
        if options.has("save") && !is_saved_unit {
            bounds.push(parse_quote!(Self: #root::__derive::Saved));
        }
    }
    let (generics, arguments, bounds) = generics.split_for_impl();

    let (name, check) = (options.name.iter(), options.check.iter());
    let ref_items = refs::component_items(&variants, root);
    let (field_list, behaviour) = (field_list(input, &variants, root), behaviour(&options));
    let storage = storage(&options, root).into_iter();
    let save = match options.has("save") {
        true if is_saved_unit => {
            quote!(let registration = #root::__derive::save_unit(registration);)
        }
        true => {
            quote!(let registration = #root::__derive::Probe::<Self>::by_clone(registration.save());)
        }
        false => quote!(),
    };
    let unit = is_saved_unit.then(|| {
        quote!(impl #generics #root::__derive::Unit for #ident #arguments #bounds { const VALUE: Self = Self; })
    });
    let default = default(input, &variants, &options)?;
    let checks = (!is_generic).then(|| checks(input, &options, root));
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused, unreachable_patterns)]
        impl #generics #root::Component for #ident #arguments #bounds {
            #(const NAME: ::core::option::Option<&'static str> = ::core::option::Option::Some(#name);)*

            fn describe(registration: #root::Registration<'_, Self>) -> #root::Result {
                use #root::__derive::Fallback as _;
                #first
                #field_list
                #save
                registration #behaviour #(.storage(#storage)?)*;
                ::core::result::Result::Ok(())
            }

            #(fn check(&self) -> #root::Result {
                let checked: ::core::result::Result<(), _> = (#check)(self);
                checked.map_err(::core::convert::Into::into)
            })*

            #ref_items
        }

        #unit
        #default
        #checks
    })
}

/// Catches a hook trait that is implemented but would never be called.
fn checks(input: &DeriveInput, options: &TypeOptions, root: &TokenStream) -> TokenStream {
    let ident = &input.ident;
    let forgotten = [("hooks", "Hooks"), ("restored", "Restored")]
        .into_iter()
        .filter(|(option, _)| !options.has(option));
    let checks = forgotten.map(|(option, name)| {
        let message = format!("`{ident}` implements `{name}`, so add #[component({option})] to it");
        let implements = format_ident!("HAS_{}", option.to_uppercase());
        quote!(::core::assert!(!#root::__derive::Probe::<#ident>::#implements, #message);)
    });
    quote! {
        #[allow(unused)]
        const _: () = {
            use #root::__derive::Fallback as _;
            #(#checks)*
            let _ = <#ident as #root::Component>::HOLDS_REFS;
        };
    }
}

/// The calls on the registration that the options stand for.
fn behaviour(options: &TypeOptions) -> TokenStream {
    let flags = [
        ("hooks", "hooks"),
        ("restored", "restored_by_trait"),
        ("transient", "transient"),
        ("keep_deleted", "keep_deleted"),
    ];
    let flags = flags
        .iter()
        .filter(|(option, _)| options.has(option))
        .map(|(_, method)| format_ident!("{method}"));
    let TypeOptions { events, requires, requires_any, conflicts, validators, .. } = options;
    let group = options.group.iter();
    let traits = options.traits.iter().map(|name| match name {
        Type::TraitObject(object) => object.bounds.to_token_stream(),
        path => path.to_token_stream(),
    });
    quote! {
        #(.#flags())*
        #(.on::<#events>())*
        #(.requires::<#requires>())*
        #(.requires_any::<#requires_any>())*
        #(.conflicts::<#conflicts>())*
        #(.group::<#group>())*
        #(.validate(#validators))*
        #(.implements::<dyn #traits>(|component| component, |component| component))*
    }
}

fn storage(options: &TypeOptions, root: &TokenStream) -> Option<TokenStream> {
    if options.has("singleton") {
        return Some(quote!(#root::Storage::COMPACT.capacity(1)));
    }
    let (fixed, initial) = (options.capacity.iter(), options.initial_capacity.iter());
    let size = quote!(#(.capacity(#fixed))* #(.initial_capacity(#initial))*);
    let strategy = options.storage.as_ref().map(|strategy| strategy.to_string().to_uppercase());
    let strategy =
        format_ident!("{}", strategy.or((!size.is_empty()).then(|| "PACKED".to_owned()))?);
    Some(quote!(#root::Storage::#strategy #size))
}

/// Registers a struct's fields, or for an enum one field, `value`, that is the whole of it.
fn field_list(input: &DeriveInput, variants: &[Variant], root: &TokenStream) -> TokenStream {
    let entry = |name: &str,
                 type_name: &str,
                 ty: TokenStream,
                 place: TokenStream,
                 visible: bool| {
        let probe = quote!(#root::__derive::Probe::<#ty>);
        quote! {
            let registration = #root::__derive::field(
                registration,
                (#name, #type_name),
                #visible && #probe::IS_FIELD,
                |component| #probe::get(&#place).unwrap_or_else(|| #root::__derive::Printer::<#ty>::print(&#place)),
                |component, value| #probe::set(&mut #place, value),
            );
        }
    };
    if !matches!(input.data, Data::Struct(_)) {
        return entry("value", &input.ident.to_string(), quote!(Self), quote!(*component), true);
    }
    let listed =
        variants.iter().flat_map(|variant| &variant.fields).filter(|field| !field.options.skip);
    listed
        .map(|field @ Field { syntax, member, name, .. }| {
            let visible = reach(&syntax.vis) >= reach(&input.vis);
            entry(
                name,
                &field.type_name(),
                syntax.ty.to_token_stream(),
                quote!(component.#member),
                visible,
            )
        })
        .collect()
}

fn reach(visibility: &Visibility) -> u8 {
    match visibility {
        Visibility::Inherited => 0,
        Visibility::Restricted(_) => 1,
        Visibility::Public(_) => 2,
    }
}

fn default(
    input: &DeriveInput,
    variants: &[Variant],
    options: &TypeOptions,
) -> Result<Option<TokenStream>> {
    let fields = || variants.iter().flat_map(|variant| &variant.fields);
    if !options.has("default") && fields().all(|field| field.options.default.is_none()) {
        return Ok(None);
    }
    if !matches!(input.data, Data::Struct(_)) {
        return Err(Error::new_spanned(
            &input.ident,
            "`default` is for structs; give an enum #[derive(Default)]",
        ));
    }
    let values = fields().map(|Field { member, syntax, options, .. }| match &options.default {
        // A string literal suits a `String`, and any other type that can be parsed from one.
        Some(text)
            if syn::parse2::<syn::LitStr>(text.clone()).is_ok()
                && !matches!(syntax.ty, Type::Reference(_)) =>
        {
            quote!(#member: #text.parse().expect("the default of a field fits its type"))
        }
        Some(value) => quote!(#member: #value),
        None => quote_spanned!(syntax.ty.span()=> #member: ::core::default::Default::default()),
    });
    let (ident, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(Some(quote! {
        #[automatically_derived]
        impl #generics ::core::default::Default for #ident #arguments #bounds {
            fn default() -> Self {
                Self { #(#values),* }
            }
        }
    }))
}
