//! Points a crate's paths at where the crates now stand.

mod macro_paths;

use super::callers::COPY_SUFFIX;
use super::cfg::live_tokens;
use super::generated;
use super::macros::{self, Export, Placement};
use super::scope::{GlobNames, Scope};
use super::{Libraries, Library};
use crate::edits::Edits;
use crate::graph::CrateId;
use crate::syntax::{Item, Kind, Token, Tokens, inner_attributes, items};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// What the first segment of a path may name.
#[derive(Clone, Copy, PartialEq)]
enum Extern {
    Crate(CrateId),
    /// `alloc` is only there for the crate that declares it at its root, but `std` has all of it.
    Standard,
}

#[derive(Clone, Copy, Default)]
struct Within {
    /// A `use` tree, where a crate's name may stand alone.
    import: bool,
    /// A group after `prefix::` in a `use` tree, where no path starts.
    prefixed_group: bool,
    /// A macro's rules, which may be expanded in any module.
    macro_rules: bool,
    /// The rules of an exported macro.
    exported: bool,
    local_inner_macros: bool,
    /// The rules of an exported macro that only other crates call.
    expanded_elsewhere: bool,
    /// A macro's arguments, whose braces need not be blocks.
    arguments: bool,
    /// Any group that is no module's body, which a macro may move.
    group: bool,
}

struct Rewriter<'a, 'graph> {
    libraries: &'a mut Libraries<'graph>,
    id: CrateId,
    externs: BTreeMap<String, Extern>,
    /// The path that a bare call of each of these macros needs.
    macro_paths: BTreeMap<String, String>,
    exported_macros: BTreeSet<String>,
    /// The crate's own macros: those in textual scope here, and all of them.
    macros_in_scope: Vec<String>,
    own_macros: BTreeSet<String>,
    /// The macros that it calls outside the rules of its exported ones.
    called_macros: BTreeSet<String>,
    /// The names of its functions that no module or type has too. To import one hides no crate.
    function_names: BTreeSet<&'a str>,
    edits: Edits,
}

/// Rewrites the gathered text of a crate, and flattens the libraries that it names.
pub(super) fn rewrite(
    libraries: &mut Libraries,
    id: CrateId,
    text: &str,
    globs: &GlobNames,
) -> Result<Library> {
    let tokens = live_tokens(text)?;
    let exports = if id == 0 { Vec::new() } else { Export::all(&tokens) };
    let moved = exports.iter().filter(|export| export.placement == Placement::Moved);
    let is_in_export = |token: &Token| {
        exports.iter().any(|it| it.item.tokens.range().contains(&token.range.start))
    };
    let mut edits = Edits::default();
    let called_by_solution = &libraries.solution_macros.called;
    let generated =
        generated::import_at_root(&tokens, text, &exports, called_by_solution, &mut edits);
    let dependencies = &libraries.graph.crates[id].dependencies;
    let mut rewriter = Rewriter {
        id,
        externs: dependencies.iter().map(|(name, &id)| (name.clone(), Extern::Crate(id))).collect(),
        macro_paths: BTreeMap::new(),
        exported_macros: exports
            .iter()
            .map(|export| export.name().into())
            .chain(generated)
            .collect(),
        macros_in_scope: moved.map(|export| export.name().into()).collect(),
        own_macros: macros::defined(&tokens).iter().map(|(name, _)| name.to_string()).collect(),
        called_macros: macros::called(&tokens)
            .filter(|name| !is_in_export(name))
            .map(|name| name.name().into())
            .collect(),
        function_names: super::scope::function_names(&tokens),
        edits,
        libraries,
    };
    for declaration in items(&tokens).filter(|item| item.keyword == "crate") {
        rewriter.declare(&declaration)?;
    }
    rewriter.walk(&tokens, &Scope::root(&tokens, globs), Within::default())?;

    let Rewriter { mut edits, exported_macros, libraries, .. } = rewriter;
    let opening = macros::replace_exports(text, &exports, libraries.edition, &mut edits);
    edits.insert(inner_attributes(&tokens).last().map_or(0, |last| last.range.end), opening);
    Ok(Library { text: edits.apply(text), exported_macros, stubs: Vec::new() })
}

impl Rewriter<'_, '_> {
    fn is_library(&self) -> bool {
        self.id != 0
    }

    fn edition(&self) -> &str {
        &self.libraries.graph.crates[self.id].edition
    }

    fn is_offered(&self, target: Extern) -> bool {
        matches!(target, Extern::Crate(id) if self.libraries.offered.contains(&id))
    }

    /// Whether the solution names a crate of the judge's just as the judge does.
    fn is_as_on_judge(&self, target: Extern, name: &str) -> bool {
        let has_name =
            matches!(target, Extern::Crate(id) if self.libraries.graph.crates[id].name == name);
        !self.is_library() && self.is_offered(target) && has_name
    }

    /// The full path of a crate's module.
    fn location(&mut self, target: Extern) -> Result<String> {
        match target {
            Extern::Standard => Ok("::std".into()),
            Extern::Crate(0) => Ok("crate".into()),
            Extern::Crate(id) if self.is_offered(target) && id != self.id => {
                self.libraries.left_out.insert(id);
                Ok(format!("::{}", self.libraries.graph.crates[id].name))
            }
            Extern::Crate(id) => {
                if id != self.id {
                    self.libraries.require(id)?;
                }
                Ok(format!("crate::{}", self.libraries.locations[id].path()))
            }
        }
    }

    /// What an `extern crate` names and what it calls it, unless it works as it stands.
    fn declared<'t>(&self, declaration: &Item<'t>) -> Option<(Extern, &'t str)> {
        let (name, alias) =
            (declaration.core[1].name(), declaration.core[declaration.core.len() - 2].name());
        let target = match name {
            "self" if self.is_library() => Extern::Crate(self.id),
            "alloc" | "core" | "std" if self.is_library() => Extern::Standard,
            _ => *self.externs.get(name)?,
        };
        Some((target, alias))
    }

    /// Takes in an `extern crate` at the root, which holds for the whole crate.
    fn declare(&mut self, declaration: &Item) -> Result<()> {
        let Some((target, alias)) = self.declared(declaration) else { return Ok(()) };
        if !matches!(alias, "std" | "core") {
            self.externs.insert(alias.into(), target);
        }
        if let Extern::Crate(id) = target
            && declaration.prefix().has("macro_use")
            && !self.is_as_on_judge(target, declaration.core[1].name())
        {
            self.take_macros(id, declaration)?;
        }
        Ok(())
    }

    fn walk<'t>(&mut self, tokens: &'t [Token], scope: &Scope<'t>, within: Within) -> Result<()> {
        let (mut index, outer_macros) = (0, self.macros_in_scope.len());
        while index < tokens.len() {
            let item = Item::at(&tokens[index..])
                .filter(|item| matches!(item.keyword, "crate" | "use" | "mod" | "macro_rules"));
            match item
                .filter(|_| !within.import && !matches!(tokens.before(index), "$" | "." | "::"))
            {
                Some(item) => {
                    let names = macros::left_in_scope(&item).into_iter().map(String::from);
                    self.item(&item, scope, within)?;
                    self.macros_in_scope.extend(names);
                    index += item.tokens.len();
                }
                None => {
                    self.token(tokens, index, scope, within)?;
                    index += 1;
                }
            }
        }
        if !within.arguments {
            self.macros_in_scope.truncate(outer_macros);
        }
        Ok(())
    }

    fn item<'t>(&mut self, item: &Item<'t>, scope: &Scope<'t>, within: Within) -> Result<()> {
        self.walk(item.prefix(), scope, within)?;
        match (item.keyword, item.body()) {
            ("crate", _) => self.extern_crate(item, scope),
            ("use", _) => {
                self.walk(&item.core[1..], scope, Within { import: true, ..within })?;
                // A crate or a macro is private to the bundle now, and cannot be exported further.
                if let Some(public) = item
                    .prefix()
                    .last()
                    .filter(|it| it.text == "pub" && self.is_library() && !within.exported)
                {
                    self.edits.insert(public.range.end, "(crate)");
                }
                Ok(())
            }
            (keyword, Some(body)) => {
                self.token(item.core, 1, scope, within)?;
                if keyword == "mod" {
                    return self.walk(&body.inner, &scope.module(&body.inner), within);
                }
                let export = item.attribute("macro_export").filter(|_| self.is_library());
                let local_inner_macros = export.is_some_and(|export| {
                    export.words().any(|word| word.text == "local_inner_macros")
                });
                let name = item.core[2].name();
                let expanded_elsewhere = export.is_some()
                    && !self.called_macros.contains(name)
                    && !name.ends_with(COPY_SUFFIX);
                self.keep_pattern_fragments(item);
                let within = Within {
                    macro_rules: true,
                    exported: export.is_some(),
                    local_inner_macros,
                    expanded_elsewhere,
                    ..within
                };
                self.walk(&body.inner, scope, within)
            }
            _ => Ok(()),
        }
    }

    /// Turns an `extern crate` into an import, or into nothing where the module takes its place.
    fn extern_crate(&mut self, item: &Item, scope: &Scope) -> Result<()> {
        let Some((target, alias)) = self.declared(item) else { return Ok(()) };
        let location = self.location(target)?;
        if self.is_as_on_judge(target, item.core[1].name()) {
            return Ok(());
        }
        // One within a module may be named through it, as `self::std`.
        if (matches!(alias, "std" | "core") && scope.depth() == 0)
            || (!self.is_library() && scope.depth() == 0 && location == format!("crate::{alias}"))
        {
            self.edits.remove(item.tokens.range());
            return Ok(());
        }
        if let Some(attribute) = item.attribute("macro_use") {
            self.edits.remove(attribute.range());
        }
        let declaration = &item.tokens[item.prefix().len() - 1..];
        self.edits.insert(item.tokens.range().start, "#[allow(unused_imports)] ");
        self.edits.replace(declaration.range(), format!("use {location} as {alias};"));
        Ok(())
    }

    fn token<'t>(
        &mut self,
        tokens: &'t [Token],
        index: usize,
        scope: &Scope<'t>,
        within: Within,
    ) -> Result<()> {
        let token = &tokens[index];
        let is_call = index >= 2 && tokens.macro_arguments(index - 2).is_some();
        let within = Within { arguments: within.arguments || is_call, ..within };
        match (tokens.before(index), token.text.as_str()) {
            _ if is_call && tokens.text(index - 2) == "stringify" => {}
            // There it means the caller's crate.
            ("pub", "(") if within.expanded_elsewhere && token.inner.text(0) == "crate" => {}
            // What was private to a library stays so, or it could shadow the solution's own methods.
            ("pub", "(")
                if self.is_library()
                    && token.inner.len() == 1
                    && token.inner.text(0) == "crate" =>
            {
                let location = self.location(Extern::Crate(self.id))?;
                let is_below_root = scope.depth() == 1 && !within.macro_rules;
                self.edits.replace(
                    token.inner.range(),
                    if is_below_root { "super".into() } else { format!("in {location}") },
                );
            }
            (before, "{") if within.import => {
                let prefixed_group = within.prefixed_group || (before == "::" && index > 1);
                self.walk(&token.inner, scope, Within { prefixed_group, ..within })?;
            }
            (_, "{") => self.walk(
                &token.inner,
                &scope.block(&token.inner),
                Within { group: true, ..within },
            )?,
            _ if token.kind == Kind::Group => {
                self.walk(&token.inner, scope, Within { group: true, ..within })?
            }
            (before, "crate") if self.is_library() => {
                let start =
                    if before == "$" { tokens[index - 1].range.start } else { token.range.start };
                let location = self.location(Extern::Crate(self.id))?;
                let is_plain_import = within.import
                    && !within.group
                    && !within.macro_rules
                    && tokens.text(index + 1) == "::";
                let path =
                    if is_plain_import && scope.depth() == 1 { "super".into() } else { location };
                self.edits.replace(start..token.range.end, path);
            }
            ("$", _) => {}
            (_, "gen") if self.is_library() && self.edition() < "2024" => {
                self.edits.insert(token.range.start, "r#")
            }
            (before, _) if token.is_segment() && !within.prefixed_group => {
                if before != "::" && tokens.macro_arguments(index).is_some() {
                    self.macro_call(token, scope, within)?;
                } else if before != "." {
                    self.path_start(tokens, index, scope, within)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Rewrites the word at `index` if it names a crate.
    fn path_start(
        &mut self,
        tokens: &[Token],
        index: usize,
        scope: &Scope,
        within: Within,
    ) -> Result<()> {
        let (name, next) = (tokens[index].name(), tokens.text(index + 1));
        let is_global = tokens.before(index) == "::";
        let continues_path = is_global && index >= 2 && tokens[index - 2].is_segment();
        let leads_on = next == "::" && tokens.text(index + 2) != "<";
        let stands_alone =
            within.import && tokens.before(index) != "as" && matches!(next, "as" | ";" | "," | "");
        if continues_path || !(leads_on || stands_alone) {
            return Ok(());
        }
        let range = tokens[index - usize::from(is_global)..=index].range();
        // A path in an exported macro is resolved by its caller.
        let of_caller =
            self.libraries.graph.solution().dependencies.get(name).filter(|_| within.exported);
        let named = self.externs.get(name).copied().or(of_caller.map(|&id| Extern::Crate(id)));
        let is_hidden = scope.hides(name) && !self.function_names.contains(name);
        let Some(target) = named.filter(|_| is_global || !is_hidden) else {
            // In edition 2015 these paths start from the crate's root.
            let is_rooted = self.is_library()
                && (within.import || is_global)
                && !matches!(name, "std" | "self" | "super");
            match (self.edition(), self.libraries.edition, name) {
                _ if !is_rooted => {}
                (_, "2015", "core") => self.edits.replace(range, "::std"),
                (_, _, "core") => {}
                ("2015", ..) => {
                    let location = self.location(Extern::Crate(self.id))?;
                    self.edits.replace(range, format!("{location}::{name}"));
                }
                (_, "2015", _) => self.edits.insert(range.start, "self::"),
                _ => {}
            }
            return Ok(());
        };
        let location = self.location(target)?;
        if self.is_as_on_judge(target, name) {
            return Ok(());
        }
        let is_beside = scope.depth() == 0 && location == format!("crate::{name}");
        let is_imported = scope.imports(name) && !within.import;
        let is_in_scope = !self.is_library() && !within.macro_rules && (is_beside || is_imported);
        if is_global || !is_in_scope {
            let keeps_name =
                next == "as" || next == "::" || location.ends_with(&format!("::{name}"));
            self.edits.replace(
                range,
                if keeps_name { location } else { format!("{location} as {name}") },
            );
        }
        Ok(())
    }
}
