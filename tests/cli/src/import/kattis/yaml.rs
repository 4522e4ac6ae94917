//! YAML, as the versions of the format write it.

use crate::import::package::parse;
use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
pub use serde_norway::Value;
use std::collections::BTreeMap;
use std::path::Path;

/// The keys that a struct has no field for.
pub type Unread = BTreeMap<String, Value>;

/// A list, or a string of words, as the versions differ.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Words(pub Vec<String>);

impl From<Value> for Words {
    fn from(value: Value) -> Self {
        Words(match value.as_sequence() {
            Some(list) => list.iter().map(as_text).collect(),
            None => as_text(&value).split_whitespace().map(String::from).collect(),
        })
    }
}

/// A scalar that YAML may have taken for a number.
pub fn as_text(value: &Value) -> String {
    serde_norway::from_value(value.clone()).unwrap_or_else(|_| match value {
        Value::Null => String::new(),
        other => serde_norway::to_string(other).unwrap_or_default().trim().into(),
    })
}

/// A file that is empty or absent gives the default.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if !path.is_file() {
        return Ok(T::default());
    }
    parse(path, |text| Ok(serde_norway::from_str::<Option<T>>(text)?.unwrap_or_default()))
}

pub fn keys(unread: &Unread) -> impl Iterator<Item = &str> {
    unread.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str())
}
