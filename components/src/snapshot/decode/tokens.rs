//! The part of reading that is the same for every type.

use rmp::Marker;
use serde::de::value::Error;
use serde::de::{Error as _, Expected, Unexpected};

use super::Result;

/// How many structs, sequences and maps a saved value may nest. A tree takes two for each level, so
/// this holds one that is 320 deep, with 64 to spare for what is in its leaves.
pub(super) const MAX_NESTING: usize = 704;

/// A whole value, or the start of one that holds others.
#[derive(Clone, Copy)]
pub(super) enum Token<'de> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    Array(u32),
    Map(u32),
    Extension(i8, &'de [u8]),
}

impl Token<'_> {
    #[cold]
    pub fn refusal(self, expected: &dyn Expected) -> Error {
        let found = match self {
            Self::Nil => Unexpected::Unit,
            Self::Bool(flag) => Unexpected::Bool(flag),
            Self::Unsigned(n) => Unexpected::Unsigned(n),
            Self::Signed(n) => Unexpected::Signed(n),
            Self::F32(x) => Unexpected::Float(x.into()),
            Self::F64(x) => Unexpected::Float(x),
            Self::Text(text) => Unexpected::Str(text),
            Self::Bytes(bytes) | Self::Extension(_, bytes) => Unexpected::Bytes(bytes),
            Self::Array(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }

    pub fn as_128_bits(self, expected: &dyn Expected) -> Result<i128> {
        match self {
            Self::Unsigned(n) => Ok(n.into()),
            Self::Signed(n) => Ok(n.into()),
            Self::Bytes(bytes) if let Ok(bytes) = bytes.try_into() => {
                Ok(i128::from_be_bytes(bytes))
            }
            other => Err(other.refusal(expected)),
        }
    }
}

pub struct Reader<'de> {
    rest: &'de [u8],
    /// Tokens that come before the rest, the next one last.
    pub(super) queued: Vec<Token<'de>>,
    pub(super) depth: usize,
}

#[cold]
fn cut_short() -> Error {
    Error::custom("it is cut short")
}

impl<'de> Reader<'de> {
    pub fn new(bytes: &'de [u8]) -> Self {
        Self { rest: bytes, queued: Vec::new(), depth: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    fn bytes(&mut self, length: u32) -> Result<&'de [u8]> {
        self.rest.split_off(..length as usize).ok_or_else(cut_short)
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn length<const N: usize>(&mut self) -> Result<u32> {
        Ok(self.fixed::<N>()?.iter().fold(0, |length, &byte| length << 8 | u32::from(byte)))
    }

    fn text(&mut self, length: u32) -> Result<Token<'de>> {
        let bytes = self.bytes(length)?;
        Ok(str::from_utf8(bytes).map_or(Token::Bytes(bytes), Token::Text))
    }

    fn extension(&mut self, length: u32) -> Result<Token<'de>> {
        Ok(Token::Extension(i8::from_be_bytes(self.fixed()?), self.bytes(length)?))
    }

    pub(super) fn token(&mut self) -> Result<Token<'de>> {
        if let Some(token) = self.queued.pop() {
            return Ok(token);
        }
        let [marker] = self.fixed()?;
        Ok(match Marker::from_u8(marker) {
            Marker::Null => Token::Nil,
            Marker::True => Token::Bool(true),
            Marker::False => Token::Bool(false),
            Marker::FixPos(n) => Token::Unsigned(n.into()),
            Marker::U8 => Token::Unsigned(self.length::<1>()?.into()),
            Marker::U16 => Token::Unsigned(self.length::<2>()?.into()),
            Marker::U32 => Token::Unsigned(self.length::<4>()?.into()),
            Marker::U64 => Token::Unsigned(u64::from_be_bytes(self.fixed()?)),
            Marker::FixNeg(n) => Token::Signed(n.into()),
            Marker::I8 => Token::Signed(i8::from_be_bytes(self.fixed()?).into()),
            Marker::I16 => Token::Signed(i16::from_be_bytes(self.fixed()?).into()),
            Marker::I32 => Token::Signed(i32::from_be_bytes(self.fixed()?).into()),
            Marker::I64 => Token::Signed(i64::from_be_bytes(self.fixed()?)),
            Marker::F32 => Token::F32(f32::from_be_bytes(self.fixed()?)),
            Marker::F64 => Token::F64(f64::from_be_bytes(self.fixed()?)),
            Marker::FixStr(length) => self.text(length.into())?,
            Marker::Str8 => self.length::<1>().and_then(|length| self.text(length))?,
            Marker::Str16 => self.length::<2>().and_then(|length| self.text(length))?,
            Marker::Str32 => self.length::<4>().and_then(|length| self.text(length))?,
            Marker::Bin8 => Token::Bytes(self.length::<1>().and_then(|it| self.bytes(it))?),
            Marker::Bin16 => Token::Bytes(self.length::<2>().and_then(|it| self.bytes(it))?),
            Marker::Bin32 => Token::Bytes(self.length::<4>().and_then(|it| self.bytes(it))?),
            Marker::FixArray(count) => Token::Array(count.into()),
            Marker::Array16 => Token::Array(self.length::<2>()?),
            Marker::Array32 => Token::Array(self.length::<4>()?),
            Marker::FixMap(count) => Token::Map(count.into()),
            Marker::Map16 => Token::Map(self.length::<2>()?),
            Marker::Map32 => Token::Map(self.length::<4>()?),
            Marker::FixExt1 => self.extension(1)?,
            Marker::FixExt2 => self.extension(2)?,
            Marker::FixExt4 => self.extension(4)?,
            Marker::FixExt8 => self.extension(8)?,
            Marker::FixExt16 => self.extension(16)?,
            Marker::Ext8 => self.length::<1>().and_then(|length| self.extension(length))?,
            Marker::Ext16 => self.length::<2>().and_then(|length| self.extension(length))?,
            Marker::Ext32 => self.length::<4>().and_then(|length| self.extension(length))?,
            Marker::Reserved => return Err(Error::custom("it has a byte that starts no value")),
        })
    }

    /// Passes the next value if it is nil, and says whether it was.
    pub(super) fn take_nil(&mut self) -> bool {
        let is_nil = self.queued.is_empty() && self.rest.first() == Some(&Marker::Null.to_u8());
        self.rest = &self.rest[usize::from(is_nil)..];
        is_nil
    }

    /// Starts an array, and gives its length.
    pub(super) fn array(&mut self, expected: &dyn Expected) -> Result<u32> {
        self.token().and_then(|token| self.as_array(token, expected))
    }

    /// The length of an array. Bytes pass for one of numbers, and an extension for its tag and bytes.
    pub(super) fn as_array(&mut self, token: Token<'de>, expected: &dyn Expected) -> Result<u32> {
        match token {
            Token::Array(count) => Ok(count),
            Token::Bytes(bytes) => {
                self.queued.extend(bytes.iter().rev().map(|&byte| Token::Unsigned(byte.into())));
                Ok(bytes.len() as u32)
            }
            Token::Extension(tag, bytes) => {
                self.queued.extend([Token::Bytes(bytes), Token::Signed(tag.into())]);
                Ok(2)
            }
            other => Err(other.refusal(expected)),
        }
    }
}
