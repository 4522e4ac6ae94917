//! The pruner alone, with no compiler: what it would report is written by hand.

use super::{Pruner, Restored, Source, Visibility};
use crate::flatten::Config;
use crate::ir::Instance;

/// What is left of a library, with no spaces. `running` names functions by text on their lines.
fn pruned(solution: &str, library: &str, running: Option<(&[&str], bool)>) -> String {
    let text = format!("fn main() {{ {solution} }}\nmod shelf {{\n{library}\n}}");
    let (source, visibility) =
        (Source::new(&text, text.find('\n').unwrap()).unwrap(), Visibility::new());
    let pruner = Pruner::new(&source, &visibility);
    let usage = running.map(|(marks, empties)| {
        let instance = |mark: &&str| {
            let line = 1 + text.lines().skip(1).position(|line| line.contains(mark)).unwrap() + 1;
            let name = text
                .lines()
                .nth(line - 1)
                .unwrap()
                .split("fn ")
                .nth(1)
                .unwrap()
                .split(['(', '<'])
                .next()
                .unwrap();
            let mut instance = Instance::default();
            (instance.line, instance.name) = (line, name.into());
            instance
        };
        let mut usage = pruner
            .usage(&marks.iter().map(instance).collect::<Vec<_>>(), &Config::exactly([].into()));
        usage.empties = empties;
        usage
    });
    let rendered = pruner.render(&pruner.keep(usage.as_ref(), &Restored::default()));
    assert_eq!(rendered.lines().count(), text.lines().count(), "every line keeps its number");
    rendered.split_once('\n').unwrap().1.split_whitespace().collect()
}

#[test]
fn a_path_keeps_its_item_and_the_imports_on_the_way() {
    let library = "mod a { pub fn f() { g() } fn g() {} pub fn h() {} }\npub use a::{f, h};";
    assert_eq!(
        pruned("shelf::f()", library, None),
        "modshelf{moda{pubfnf(){g()}fng(){}}pubusea::{f};}"
    );
}

#[test]
fn an_impl_waits_for_its_names_and_its_methods_for_their_trait() {
    let library = "pub struct A; pub struct B;\npub trait T { fn f(&self); fn g(&self); }\n\
                   impl T for A { fn f(&self) {} fn g(&self) {} }\nimpl T for B { fn f(&self) {} fn g(&self) {} }";
    let expected = "modshelf{pubstructA;pubtraitT{fnf(&self);}implTforA{fnf(&self){}}}";
    assert_eq!(pruned("use shelf::T; shelf::A.f()", library, None), expected);
}

#[test]
fn a_repetition_goes_with_the_last_impl_in_it() {
    let library = "pub trait T {} pub trait U {}\nmacro_rules! m { ($($t:ty)*) => { $(impl T for $t {})* $(impl U for $t {})* } }\nm!(u8);";
    let expected = "modshelf{pubtraitT{}macro_rules!m{($($t:ty)*)=>{$(implTfor$t{})*}}m!(u8);}";
    assert_eq!(pruned("let _: &dyn shelf::T;", library, None), expected);
}

#[test]
fn facts_remove_a_namesake_that_never_runs_unless_a_cfg_can_reach_it() {
    let library = "pub struct A; pub struct B;\nimpl A { pub fn f(&self) { ONE } }\nimpl B { pub fn f(&self) { TWO } }";
    let usage = Some((&["ONE"][..], false));
    let solution = "let _ = shelf::B; shelf::A.f();";
    assert!(pruned(solution, library, None).contains("TWO"));
    assert!(!pruned(solution, library, usage).contains("TWO"));
    assert!(
        pruned(&format!("{solution} #[cfg(windows)] shelf::B.f();"), library, usage)
            .contains("TWO")
    );
}

#[test]
fn an_unused_body_is_emptied_unless_the_standard_library_may_call_it() {
    let library = "pub struct A;\nimpl Ord for A {\nfn cmp(&self) { ONE }\nfn max(&self) { helper() }\n}\nfn helper() { TWO }\n\
                   impl Other for A {\nfn first(&self) { THREE }\nfn second(&self) { FOUR }\n}";
    let text = pruned("shelf::A", library, Some((&["ONE", "THREE"], true)));
    assert!(
        text.contains("fnhelper(){TWO}") && text.contains("fnsecond(&self){unreachable!()}"),
        "{text}"
    );
}
