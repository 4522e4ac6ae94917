//! Exported macros that a call of another macro defines. Each is imported in the module of that
//! call, and must be passed up from there to the library's root, where other crates look for it.

use super::macros::{self, Export, Placement};
use crate::edits::Edits;
use crate::syntax::{Item, Token, Tokens, inner_attributes, items};
use std::collections::BTreeSet;

/// Adds the imports for those that the solution or an exported macro calls, and returns their names.
pub fn import_at_root(
    library: &[Token],
    text: &str,
    exports: &[Export],
    called_by_solution: &BTreeSet<String>,
    edits: &mut Edits,
) -> Vec<String> {
    if exports.iter().all(|export| export.placement != Placement::Generated) {
        return Vec::new();
    }
    let called = exports.iter().flat_map(|export| macros::called(export.item.tokens));
    let wanted =
        called.map(Token::name).chain(called_by_solution.iter().map(String::as_str)).collect();
    let mut search = Search { text, wanted, definitions: macros::defined(library), edits };
    search.in_module(library).into_iter().map(|(name, _)| name.into()).collect()
}

struct Search<'a> {
    text: &'a str,
    wanted: BTreeSet<&'a str>,
    definitions: Vec<(&'a str, Item<'a>)>,
    edits: &'a mut Edits,
}

impl<'a> Search<'a> {
    /// The macros that are defined in or below a module, each with the `cfg`s that it is under.
    fn in_module(&mut self, body: &'a [Token]) -> BTreeSet<(&'a str, String)> {
        let mut found = BTreeSet::new();
        for item in items(body) {
            let attributes = [item.prefix(), inner_attributes(item.contents())];
            let own_cfgs =
                macros::as_attributes(self.text, attributes.into_iter().flat_map(macros::cfgs));
            if item.keyword == "!" {
                found.extend(self.in_call(&item).into_iter().map(|name| (name, own_cfgs.clone())));
            } else if item.keyword == "mod" {
                for (name, cfgs) in self.in_module(item.contents()) {
                    let (module, cfgs) = (&item.core[1].text, own_cfgs.clone() + &cfgs);
                    let import = format!("\n{cfgs}pub(crate) use self::{module}::{name};");
                    self.edits.insert(item.tokens.range().end, import);
                    found.insert((name, cfgs));
                }
            }
        }
        found
    }

    /// The wanted macros that one call exports. They are in its arguments, or in the rules of the
    /// macro that it calls. Where those rules say `macro_rules! $name`, any argument may be the name.
    fn in_call(&self, call: &Item<'a>) -> Vec<&'a str> {
        let callee = self.definitions.iter().filter(|(name, _)| *name == call.core[0].name());
        let exports =
            callee.map(|(_, rules)| rules.tokens).chain([call.tokens]).flat_map(Export::all);
        let generated = exports.filter(|export| export.placement == Placement::Generated);
        let mut names: Vec<_> = generated.map(|export| export.name()).collect();
        if names.contains(&"$") {
            let arguments = &call.core[2].inner;
            let calls: Vec<_> = macros::called(arguments).map(Token::name).collect();
            names.extend(arguments.words().map(Token::name).filter(|word| !calls.contains(word)));
        }
        names.retain(|name| self.wanted.contains(name));
        names
    }
}
