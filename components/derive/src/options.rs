//! Reading `#[component(..)]`.

use proc_macro2::{TokenStream, TokenTree};
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Attribute, Ident, LitStr, Result, Token, Type};

const TYPE_OPTIONS: &str = "hooks, restored, on(..), save, transient, name, requires(..), \
    requires_any(..), conflicts(..), group, check, validate, storage, capacity, initial_capacity, \
    singleton, keep_deleted, implements(..) or default";

/// Options that cannot be given together, and why.
const CLASHES: [(&str, &str, &str); 5] = [
    ("save", "transient", "a type is either saved or left out"),
    ("capacity", "initial_capacity", "a store is either fixed or elastic"),
    ("singleton", "storage", "a singleton is always compact"),
    ("singleton", "capacity", "a singleton has a capacity of one"),
    ("singleton", "initial_capacity", "a singleton has a capacity of one"),
];

#[derive(Default)]
pub struct TypeOptions {
    given: Vec<String>,
    pub name: Option<LitStr>,
    pub events: Vec<Type>,
    pub requires: Vec<Type>,
    pub requires_any: Vec<Type>,
    pub conflicts: Vec<Type>,
    pub traits: Vec<Type>,
    pub group: Option<Type>,
    pub validators: Vec<TokenStream>,
    pub check: Option<TokenStream>,
    pub storage: Option<Ident>,
    pub capacity: Option<TokenStream>,
    pub initial_capacity: Option<TokenStream>,
}

#[derive(Default)]
pub struct FieldOptions {
    pub default: Option<TokenStream>,
    pub cascade: bool,
    pub skip: bool,
}

fn each_option(
    attributes: &[Attribute],
    mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("component")).try_for_each(
        |attribute| {
            attribute.parse_nested_meta(|meta| read(&meta.path.require_ident()?.to_string(), &meta))
        },
    )
}

fn types(meta: &ParseNestedMeta) -> Result<Punctuated<Type, Token![,]>> {
    let list;
    syn::parenthesized!(list in meta.input);
    Punctuated::parse_terminated(&list)
}

/// The tokens after `=`, up to the next comma. The compiler judges whether they are an expression.
fn expression(meta: &ParseNestedMeta) -> Result<TokenStream> {
    let input = meta.value()?;
    let mut tokens = vec![input.parse::<TokenTree>()?];
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.push(input.parse()?);
    }
    Ok(tokens.into_iter().collect())
}

impl TypeOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |option, meta| options.read(option, meta))?;
        Ok(options)
    }

    pub fn has(&self, option: &str) -> bool {
        self.given.iter().any(|given| given == option)
    }

    fn read(&mut self, option: &str, meta: &ParseNestedMeta) -> Result<()> {
        match option {
            "on" => self.events.extend(types(meta)?),
            "requires" => self.requires.extend(types(meta)?),
            "requires_any" => self.requires_any.extend(types(meta)?),
            "conflicts" => self.conflicts.extend(types(meta)?),
            "implements" => self.traits.extend(types(meta)?),
            "validate" => self.validators.push(expression(meta)?),
            "group" if self.has(option) => {
                return Err(meta.error("a component is in one group at most"));
            }
            _ if self.has(option) => return Err(meta.error(format!("`{option}` is given twice"))),
            "hooks" | "restored" | "save" | "transient" | "singleton" | "keep_deleted"
            | "default" => {}
            "name" => self.name = Some(meta.value()?.parse()?),
            "group" => self.group = Some(meta.value()?.parse()?),
            "check" => self.check = Some(expression(meta)?),
            "storage" => self.storage = Some(meta.value()?.parse()?),
            "capacity" => self.capacity = Some(expression(meta)?),
            "initial_capacity" => self.initial_capacity = Some(expression(meta)?),
            _ => {
                return Err(
                    meta.error(format!("unknown option `{option}`; expected {TYPE_OPTIONS}"))
                );
            }
        }
        self.given.push(option.to_owned());
        self.fault().map_or(Ok(()), |fault| Err(meta.error(fault)))
    }

    fn fault(&self) -> Option<String> {
        if let Some((a, b, why)) = CLASHES.iter().find(|(a, b, _)| self.has(a) && self.has(b)) {
            return Some(format!("`{a}` and `{b}` cannot be combined: {why}"));
        }
        let sized = self.has("capacity") || self.has("initial_capacity");
        let fault = match self.storage.as_ref().map(Ident::to_string).as_deref() {
            _ if self.name.as_ref().is_some_and(|name| name.value().is_empty()) => {
                "the name cannot be empty"
            }
            Some("sparse") if sized => {
                "sparse storage has room for every entity, so it takes no capacity"
            }
            None | Some("sparse" | "packed" | "compact") => return None,
            Some(_) => "the storage is one of sparse, packed and compact",
        };
        Some(fault.to_owned())
    }
}

impl FieldOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |option, meta| {
            match option {
                "default" => options.default = Some(expression(meta)?),
                "cascade" => options.cascade = true,
                "skip" => options.skip = true,
                _ => {
                    let message = format!(
                        "unknown field option `{option}`; expected default, cascade or skip"
                    );
                    return Err(meta.error(message));
                }
            }
            Ok(())
        })?;
        Ok(options)
    }
}
