//! As much of Rust's syntax as bundling needs, read from tokens that know their place in the text.

mod import;
mod item;
mod token;

pub use import::{Import, imports};
pub use item::{Item, inner_attributes, items};
pub use token::{Kind, Token, Tokens, lex, words_in};
