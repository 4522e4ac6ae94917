//! Macros by example, which are not scoped as other items are.

use crate::edits::Edits;
use crate::syntax::{Import, Item, Token, Tokens, imports, inner_attributes, items, lex};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

/// The macros of the prelude that a solution might replace with its own.
const STANDARD: &str = "assert assert_eq assert_ne concat dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln file format format_args line matches panic print println \
    stringify thread_local todo unimplemented unreachable vec write writeln";

pub fn is_standard(name: &str) -> bool {
    STANDARD.split_whitespace().any(|standard| standard == name)
}

/// Every `macro_rules!` at any depth, by name.
pub fn defined(tokens: &[Token]) -> Vec<(&str, Item<'_>)> {
    let definitions =
        tokens.rows().into_iter().flat_map(items).filter(|item| item.keyword == "macro_rules");
    definitions
        .filter_map(|item| Some((item.name()?.name(), item)))
        .filter(|(name, _)| *name != "$")
        .collect()
}

/// The name in every macro call, at any depth.
pub fn called(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    tokens.rows().into_iter().flat_map(|row| {
        (0..row.len()).filter(|&at| row.macro_arguments(at).is_some()).map(|at| &row[at])
    })
}

/// Gives a test of whether some code calls a macro whose result describes the source, as `line!` does.
pub fn source_macros(tokens: &[Token]) -> impl Fn(&[Token]) -> bool {
    let mut names = BTreeSet::from(["column", "dbg", "file", "line", "module_path", "stringify"]);
    let calls =
        |code: &[Token], names: &BTreeSet<&str>| called(code).any(|it| names.contains(it.name()));
    let own = defined(tokens);
    while let Some((name, _)) =
        own.iter().find(|(name, item)| !names.contains(name) && calls(item.contents(), &names))
    {
        names.insert(name);
    }
    move |code| calls(code, &names)
}

/// Renames a library's private macros that have the `taken` names of the solution's, which are in
/// scope in all that follows it.
pub fn rename_private(text: &str, taken: &BTreeSet<String>) -> Result<String> {
    if !taken.iter().any(|name| text.contains(name)) {
        return Ok(text.into());
    }
    let (tokens, mut edits) = (lex(text)?, Edits::default());
    let own = defined(&tokens);
    let is_exported =
        |name: &str| own.iter().any(|it| it.0 == name && it.1.attribute("macro_export").is_some());
    let uses = tokens.rows().into_iter().flat_map(items).filter(|item| item.keyword == "use");
    let imported: Vec<_> =
        uses.flat_map(|item| imports(&item)).map(|import| import.leaf()).collect();
    // One that is never imported is found by the order of the text, as in its crate.
    let is_renamed = |word: &&Token| {
        let name = word.name();
        taken.contains(name)
            && !is_standard(name)
            && !is_exported(name)
            && own.iter().any(|it| it.0 == name)
            && imported.iter().any(|it| it.name() == name)
    };
    let words = own
        .iter()
        .filter_map(|it| it.1.name())
        .chain(called(&tokens))
        .chain(imported.iter().copied());
    words.filter(is_renamed).for_each(|word| edits.insert(word.range.end, "_of_library"));
    Ok(edits.apply(text))
}

/// The macros of the solution, which decide how those of its libraries are rewritten.
pub struct SolutionMacros {
    /// These are in scope in the library part too, since that comes later in the file.
    pub left_in_scope: BTreeSet<String>,
    pub called: BTreeSet<String>,
    /// The names that it defines as macros, or imports as what may be one.
    pub bound: BTreeSet<String>,
}

impl SolutionMacros {
    pub fn of(tokens: &[Token]) -> Self {
        let uses = tokens.rows().into_iter().flat_map(items).filter(|item| item.keyword == "use");
        // `use std::cmp::min` binds no macro.
        let may_be_macro = |import: &Import| {
            !matches!(import.segments[0].name(), "std" | "core")
                || is_standard(import.leaf().name())
        };
        let imported =
            uses.flat_map(|item| imports(&item)).filter(may_be_macro).map(|import| import.name());
        let own = defined(tokens).into_iter().map(|(name, _)| name);
        let in_scope = items(tokens).flat_map(|item| left_in_scope(&item));
        SolutionMacros {
            left_in_scope: in_scope.map(String::from).collect(),
            called: called(tokens).map(|name| name.name().into()).collect(),
            bound: own.chain(imported).map(String::from).collect(),
        }
    }
}

/// The names that the root file of a procedural macro defines.
pub fn procedural(source: &Path) -> Result<Vec<String>> {
    let tokens = lex(&std::fs::read_to_string(source)?)?;
    let name = |item: Item| match item.attribute("proc_macro_derive") {
        Some(derive) => Some(derive[1].inner.get(1)?.inner.text(0).to_owned()),
        None => {
            item.attribute("proc_macro").or(item.attribute("proc_macro_attribute"))?;
            Some(item.name()?.text.clone())
        }
    };
    Ok(items(&tokens).filter_map(name).collect())
}

/// The macros that an item leaves in textual scope for the code after it.
pub fn left_in_scope<'a>(item: &Item<'a>) -> Vec<&'a str> {
    let passes_on =
        item.attribute("macro_use").is_some() || inner_attributes(item.contents()).has("macro_use");
    match item.keyword {
        "macro_rules" | "!" => defined(item.tokens).into_iter().map(|(name, _)| name).collect(),
        "mod" if passes_on => {
            items(item.contents()).flat_map(|inner| left_in_scope(&inner)).collect()
        }
        _ => Vec::new(),
    }
}

/// A `#[macro_export]` macro. That attribute would put it at the bundle's root, among the
/// solution's names, so an import in the library's module stands in for it.
pub struct Export<'a> {
    pub item: Item<'a>,
    pub attribute: &'a [Token],
    /// The [`cfgs`] on it and around it.
    pub conditions: Vec<&'a Token>,
    pub placement: Placement,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// It moves to the top of the library, and is in scope everywhere below.
    Moved,
    /// Its name means another macro somewhere, so it stays where it is and a copy is imported.
    Copied,
    /// Another macro defines it, or decides whether to, so it is imported where it stands.
    Generated,
}

impl<'a> Export<'a> {
    /// Those of one crate.
    pub fn all(tokens: &'a [Token]) -> Vec<Self> {
        let mut found = Vec::new();
        collect_exports(tokens, &[], Placement::Moved, &mut found);
        let private: Vec<_> = defined(tokens)
            .into_iter()
            .filter(|it| it.1.attribute("macro_export").is_none())
            .collect();
        for export in found.iter_mut().filter(|export| export.placement == Placement::Moved) {
            if is_standard(export.name()) || private.iter().any(|(name, _)| *name == export.name())
            {
                export.placement = Placement::Copied;
            }
        }
        found
    }

    pub fn name(&self) -> &'a str {
        self.item.core[2].name()
    }
}

/// The `cfg`s among some attributes, each as its brackets.
pub fn cfgs(attributes: &[Token]) -> impl Iterator<Item = &Token> {
    attributes.iter().filter(|brackets| brackets.inner.text(0) == "cfg")
}

/// Those brackets of `text` as attributes again, to put before another item.
pub fn as_attributes<'a>(text: &str, cfgs: impl IntoIterator<Item = &'a Token>) -> String {
    cfgs.into_iter().map(|brackets| format!("#{} ", &text[brackets.range.clone()])).collect()
}

fn collect_exports<'a>(
    mut tokens: &'a [Token],
    outer: &[&'a Token],
    placement: Placement,
    found: &mut Vec<Export<'a>>,
) {
    let with_cfgs = |outer: &[&'a Token], attributes: &'a [Token]| -> Vec<_> {
        outer.iter().copied().chain(cfgs(attributes)).collect()
    };
    let outer = with_cfgs(outer, inner_attributes(tokens));
    while let Some(first) = tokens.first() {
        let Some(item) = Item::at(tokens) else {
            collect_exports(&first.inner, &outer, placement, found);
            tokens = &tokens[1..];
            continue;
        };
        let conditions = with_cfgs(&outer, item.prefix());
        let generates =
            item.keyword == "macro_rules" || (item.keyword == "!" && item.core.has("cfg"));
        let inner = if generates { Placement::Generated } else { placement };
        collect_exports(item.contents(), &conditions, inner, found);
        if let Some(attribute) =
            item.attribute("macro_export").filter(|_| item.keyword == "macro_rules")
        {
            found.push(Export { item, attribute, conditions, placement });
        }
        tokens = &tokens[item.tokens.len()..];
    }
}

/// Takes the exported macros out of a library's `text`, whose other `edits` are known, and gives the
/// items that are to open its module.
pub fn replace_exports(text: &str, exports: &[Export], edition: &str, edits: &mut Edits) -> String {
    // In edition 2015 only the crate's root has macros to import.
    let export = if edition == "2015" { "#[macro_export] " } else { "" };
    let (mut modules, mut imports) = ([String::new(), String::new()], String::new());
    for Export { item, attribute, conditions, placement } in exports {
        edits.remove(attribute.range());
        let (name, end) = (
            &text[item.core[2].range.start..item.body().map_or(0, |it| it.range.start)],
            item.tokens.range().end,
        );
        let cfgs = as_attributes(text, conditions.iter().copied());
        let import = |module: &str| format!("{cfgs}pub(crate) use {module}{};\n", name.trim());
        if *placement == Placement::Generated {
            edits.insert(end, import("").trim_end());
            continue;
        }
        let is_copied = usize::from(*placement == Placement::Copied);
        modules[is_copied] += &format!(
            "{cfgs}{export}{}\n{}",
            edits.apply_within(text, item.core.range()),
            import("")
        );
        imports += &import(["self::exported_macros::", "self::copied_macros::"][is_copied]);
        if *placement == Placement::Moved {
            edits.remove(item.tokens.range());
        }
    }
    let headers = ["#[macro_use] mod exported_macros", "mod copied_macros"];
    let modules = headers.iter().zip(modules).filter(|(_, body)| !body.is_empty());
    modules.map(|(header, body)| format!("{header} {{\n{body}}}\n")).chain([imports]).collect()
}
