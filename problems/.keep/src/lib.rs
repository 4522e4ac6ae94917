//! Cargo refuses a pattern of members that matches nothing, so this empty crate keeps the workspace
//! usable after its last problem is deleted.
