//! The protocols of the browser extensions.

pub mod address;
pub mod offer;
pub mod payload;
pub mod server;
