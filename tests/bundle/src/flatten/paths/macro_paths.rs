//! Keeps each bare macro call naming the macro that it named in its crate.

use super::{Extern, Rewriter, Within};
use crate::flatten::macros;
use crate::flatten::scope::Scope;
use crate::graph::CrateId;
use crate::syntax::{Item, Token, Tokens};
use anyhow::{Result, bail};

impl Rewriter<'_, '_> {
    /// Follows the `#[macro_use]` of an `extern crate`.
    pub(super) fn take_macros(&mut self, id: CrateId, declaration: &Item) -> Result<()> {
        let attribute = declaration.attribute("macro_use");
        // `#[macro_use(a, b)]` takes only those.
        let listed = attribute.and_then(|it| it[1].inner.get(1)).map(|list| &list.inner);
        if attribute.is_some() && listed.is_none() && !self.is_library() {
            self.libraries.macro_used.insert(id);
        }
        let location = self.location(Extern::Crate(id))?;
        let exported = self.libraries.require(id)?.exported_macros.clone();
        let taken = exported.into_iter().filter(|name| listed.is_none_or(|list| list.has(name)));

        // A call gets one path under every `cfg`, so it cannot fall back on the standard macro.
        let has = |word| declaration.prefix().has(word);
        let is_conditional = !self.is_library() && (has("cfg") || has("cfg_attr"));
        for name in taken {
            if is_conditional && macros::is_standard(&name) && self.called_macros.contains(&name) {
                bail!(
                    "`{name}!` depends on a `#[macro_use]` that is under a `cfg`; import it with `use {}::{name};` under that `cfg`",
                    declaration.core[1].name()
                );
            }
            self.macro_paths.extend(attribute.map(|_| (name, location.clone())));
        }
        Ok(())
    }

    /// From edition 2021 on, a `pat` takes `a | b` whole, and `pat_param` is what `pat` was before.
    pub(super) fn keep_pattern_fragments(&mut self, rules: &Item) {
        let rows = rules.rules().flat_map(|(pattern, _)| pattern.inner.rows());
        let is_fragment =
            |row: &&[Token]| (row.text(0), row.text(2), row.text(3)) == ("$", ":", "pat");
        if self.is_library() && self.edition() < "2021" && self.libraries.edition >= "2021" {
            let fragments = rows.flat_map(|row| row.windows(4)).filter(is_fragment);
            fragments.for_each(|it| self.edits.replace(it[3].range.clone(), "pat_param"));
        }
    }

    /// Gives a bare macro call the path that keeps its meaning.
    pub(super) fn macro_call(
        &mut self,
        token: &Token,
        scope: &Scope,
        within: Within,
    ) -> Result<()> {
        let name = token.name();
        // A macro's rules are expanded in a scope that is not known here.
        let is_textual = self.macros_in_scope.iter().any(|own| own == name)
            || (within.macro_rules && self.own_macros.contains(name));
        let is_bound_in_solution = self.libraries.solution_macros.bound.contains(name);
        let is_imported = (scope.hides(name) && (self.is_library() || is_bound_in_solution))
            || (scope.depth() == 0 && self.exported_macros.contains(name));
        // The solution comes first in the file, so its macros are in scope in the libraries too.
        let is_shadowed = self.is_library()
            && !within.expanded_elsewhere
            && self.libraries.solution_macros.left_in_scope.contains(name);
        // Rules that are expanded in the solution find the library's other macros by `#[macro_use]`.
        let is_macro_used = within.exported
            && self.libraries.macro_used.contains(&self.id)
            && !is_bound_in_solution;
        let path = match self.macro_paths.get(name) {
            _ if (within.local_inner_macros || is_macro_used)
                && self.exported_macros.contains(name) =>
            {
                self.location(Extern::Crate(self.id))?
            }
            _ if is_textual => return Ok(()),
            Some(path) if !is_imported => path.clone(),
            _ if !is_shadowed => return Ok(()),
            _ if macros::is_standard(name) && !is_imported => "::std".into(),
            _ => "self".into(),
        };
        self.edits.insert(token.range.start, path + "::");
        Ok(())
    }
}
