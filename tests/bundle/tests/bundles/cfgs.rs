//! Features are decided as Cargo decides them, and what any other `cfg` selects is all there.

use crate::{Fixture, OTHER_CFGS, ballast};

#[test]
fn what_only_the_judge_selects_runs_there() {
    let fixture = Fixture::new(&format!(
        r#"--- app/src/main.rs
#![allow(unexpected_cfgs)]
use shelf::Describe;
fn main() {{
    let (row, wide) = (shelf::Row(vec![1, 2]), shelf::Wide::default());
    println!("{{}} {{}} {{}} {{}} {{}}", row.len(), wide.describe(), shelf::system(), shelf::mode!(), shelf::ballast());
}}
--- shelf/src/lib.rs
#![allow(unexpected_cfgs, dead_code)]
pub struct Short(pub Vec<u8>);
pub struct Long(pub Vec<u8>);
impl Long {{ pub fn len(&self) -> usize {{ 99 }} }}
impl std::ops::Deref for Long {{ type Target = [u8]; fn deref(&self) -> &[u8] {{ &self.0 }} }}
impl std::ops::Deref for Short {{ type Target = [u8]; fn deref(&self) -> &[u8] {{ &self.0 }} }}
#[cfg(ONLINE_JUDGE)] pub use Long as Row;
#[cfg(not(ONLINE_JUDGE))] pub use Short as Row;
#[cfg(ONLINE_JUDGE)] pub type Wide = u128;
#[cfg(not(ONLINE_JUDGE))] pub type Wide = u8;
pub trait Describe {{ fn describe(&self) -> &'static str {{ "wide" }} }}
impl Describe for u8 {{ fn describe(&self) -> &'static str {{ "narrow" }} }}
impl Describe for u128 {{}}
#[cfg_attr(windows, path = "dos.rs")] mod platform;
pub fn system() -> &'static str {{ platform::name() }}
pub fn checked() -> u8 {{ 1 }}
pub fn quick() -> u8 {{ 2 }}
#[macro_export]
macro_rules! mode {{ () => {{{{ #[cfg(debug_assertions)] let x = $crate::checked(); #[cfg(not(debug_assertions))] let x = $crate::quick(); x }}}} }}
{}--- shelf/src/platform.rs
pub fn name() -> &'static str {{ "other" }}
--- shelf/src/dos.rs
pub fn name() -> &'static str {{ "dos" }}"#,
        ballast()
    ));
    let bundle = fixture.prints("2 narrow other 1 4000");
    let elsewhere = OTHER_CFGS.map(|cfg| fixture.run_with(&bundle, &["--edition=2021", cfg]));
    assert_eq!(elsewhere, ["99 wide other 1 4000", "2 narrow dos 1 4000", "2 narrow other 2 4000"]);
}

#[test]
fn features_reach_paths_selections_and_each_caller_of_a_macro() {
    Fixture::new(
        r#"--- app/Cargo.toml
edition = '2021'
[features]
on = []
[dependencies]
shelf = { path = '../shelf', features = ['on'] }
--- app/src/main.rs
fn main() { println!("{} {} {:?} {}", shelf::chosen::NAME, shelf::PASSED, (shelf::outer!(), shelf::own()), shelf::KEPT); }
--- shelf/Cargo.toml
edition = '2021'
[features]
on = []
off = []
--- shelf/src/lib.rs
#[cfg_attr(feature = "off", path = "missing.rs")]
#[cfg_attr(feature = "on", path = "on.rs")]
pub mod chosen;
macro_rules! flag { ($name:ident, $predicate:meta) => { pub const $name: bool = cfg!($predicate); } }
flag!(PASSED, feature = "on");
macro_rules! when { (if #[cfg($predicate:meta)] { $item:item }) => { #[cfg($predicate)] $item } }
when! { if #[cfg(feature = "on")] { pub const KEPT: u8 = 3; } }
#[macro_export] macro_rules! is_on { () => { cfg!(feature = "on") } }
#[macro_export] macro_rules! outer { () => { $crate::is_on!() } }
pub fn own() -> bool { outer!() }
--- shelf/src/on.rs
pub const NAME: &str = "on";"#,
    )
    .prints("on true (false, true) 3");
}

#[test]
fn a_feature_selects_an_arm() {
    let version = crate::stdout(std::process::Command::new("rustc").arg("-V"));
    if version.split('.').nth(1).unwrap().parse::<u32>().unwrap() < 95 {
        return eprintln!("skipped: `cfg_select!` is from Rust 1.95");
    }
    Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{}", shelf::SIZE); }
--- shelf/Cargo.toml
edition = '2021'
[features]
default = ['large']
large = []
tiny = []
--- shelf/src/lib.rs
cfg_select! { feature = "tiny" => { pub const SIZE: u8 = 1; } feature = "large" => { pub const SIZE: u8 = 3; } _ => { pub const SIZE: u8 = 2; } }"#,
    )
    .prints("3");
}
