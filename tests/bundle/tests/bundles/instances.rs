//! What never runs is removed or emptied, and what is called stays the same.

use crate::{Fixture, ballast};

#[test]
fn idle_impls_go_and_a_body_is_emptied_only_for_room() {
    let fixture = Fixture::new(&format!(
        r#"--- app/src/main.rs
use shelf::Size;
fn main() {{ println!("{{}} {{}}", 1.size(), shelf::ballast()); }}
--- shelf/src/lib.rs
pub trait Named {{ fn size_name(&self) -> &'static str; }}
pub trait Size: std::fmt::Debug {{ fn size(&self) -> usize; }}
macro_rules! sizes {{ ($t:ty) => {{ impl Size for $t {{ fn size(&self) -> usize {{ std::mem::size_of_val(&Wrap(*self).checked()) }} }} }} }}
sizes!(i32);
sizes!(u8);
pub struct Wrap<T>(T);
impl<T> Wrap<T> {{ fn checked(self) -> T where Self: std::fmt::Display {{ self.0 }} }}
impl<T> std::fmt::Display for Wrap<T> {{
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {{ f.write_str("a long text that only types need") }}
}}
impl<T> std::ops::Neg for Wrap<T> {{
    type Output = ();
    fn neg(self) {{}}
}}
{}"#,
        ballast()
    ));
    let roomy = fixture.prints("4 4000");
    assert!(
        roomy.contains("a long text") && !roomy.contains("Neg") && !roomy.contains("u8"),
        "{roomy}"
    );

    let tight = fixture.bundle(roomy.len() - 1).unwrap().text;
    assert!(!tight.contains("a long text"), "{tight}");
    assert_eq!(fixture.run(&tight, "2021"), "4 4000");
    let reaching = "fn main() { print!(\"{:?}\", std::panic::catch_unwind(|| shelf::Wrap(0).to_string()).ok()) }\nfn unused()";
    let reach = |text: &str| {
        let text = text.replace("fn main()", reaching).replace("Wrap<T>(T)", "Wrap<T>(pub T)");
        fixture.run_with(&text, &["--edition=2021"])
    };
    assert_eq!(
        [reach(&roomy), reach(&tight)],
        ["Some(\"a long text that only types need\")", "None"]
    );
}

#[test]
fn a_cut_that_would_change_an_inferred_type_is_undone() {
    Fixture::new(&format!(
        r#"--- app/src/main.rs
fn main() {{ println!("{{}} {{}} {{}}", shelf::size(1), shelf::size(1u8), shelf::ballast()); }}
--- shelf/src/lib.rs
pub trait Number {{}}
impl Number for u8 {{}}
impl Number for i32 {{}}
pub fn size<T: Number>(_: T) -> usize {{ std::mem::size_of::<T>() }}
{}"#,
        ballast()
    ))
    .prints("4 1 4000");
}

#[test]
fn an_impl_that_only_decides_a_variables_type_stays() {
    Fixture::new(
        r#"--- app/src/main.rs
use shelf::Limit;
fn main() { let mut most = 0; if most < 1 { most = Limit::MOST; } println!("{most} {}", 8i64.third()); }
--- shelf/src/lib.rs
pub trait Limit { const MOST: Self; fn third(self) -> Self; }
impl Limit for i32 { const MOST: i32 = 32; fn third(self) -> i32 { self / 3 } }
impl Limit for i64 { const MOST: i64 = 64; fn third(self) -> i64 { self / 3 } }"#,
    )
    .prints_at_any_limit("32 2");
}
