//! Decides the `cfg`s that Cargo would, and leaves the others to the judge's compiler.

use crate::edits::Edits;
use crate::graph::Crate;
use crate::syntax::{Item, Kind, Token, Tokens, lex};
use anyhow::Result;
use std::collections::BTreeSet;
use std::ops::Range;

/// Only a tool that tests, documents or analyses code sets these.
const NEVER_SET: [&str; 8] =
    ["clippy", "doc", "docsrs", "doctest", "fuzzing", "miri", "rustfmt", "test"];

/// Keeps a bundle that went through [`assume_processor`] from compiling where that does not hold.
pub const PROCESSOR_GUARD: &str = if cfg!(target_arch = "x86_64") {
    r#"
#[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64")))]
compile_error!("to fit, this holds only the code for x86-64");
"#
} else {
    r#"
#[cfg(not(all(target_pointer_width = "64", target_endian = "little", target_has_atomic = "64")))]
compile_error!("to fit, this holds only the code for 64-bit little-endian processors");
"#
};

/// What a predicate comes to.
#[derive(PartialEq)]
pub enum Truth {
    Known(bool),
    /// It is undecided, as this simpler predicate is.
    Depends(String),
}

impl Truth {
    fn text(self) -> String {
        match self {
            Truth::Known(true) => "all()".into(),
            Truth::Known(false) => "any()".into(),
            Truth::Depends(text) => text,
        }
    }
}

/// What is decided for one crate.
#[derive(Default)]
pub struct Config {
    features: BTreeSet<String>,
    set: BTreeSet<String>,
    /// Whether all else is off.
    is_complete: bool,
    assumes_processor: bool,
}

impl Config {
    pub fn of(krate: &Crate) -> Self {
        Config {
            features: krate.features.clone(),
            set: krate.script_cfgs.clone(),
            ..Config::default()
        }
    }

    /// That of one run of the compiler.
    pub fn exactly(set: BTreeSet<String>) -> Self {
        Config { set, is_complete: true, ..Config::default() }
    }

    /// Whether the `feature = "…"` that starts `tokens` is on, if one does.
    pub fn feature(&self, tokens: &[Token]) -> Option<bool> {
        let name =
            tokens.get(2).filter(|_| tokens.text(0) == "feature" && tokens.text(1) == "=")?;
        Some(self.features.contains(&name.string()?))
    }

    pub fn evaluate(&self, text: &str, predicate: &[Token]) -> Truth {
        let predicate = predicate.list().next().unwrap_or_default();
        match (predicate.text(0), predicate.len()) {
            (_, 0) => Truth::Known(false),
            ("not", 2) => match self.evaluate(text, &predicate[1].inner) {
                Truth::Known(value) => Truth::Known(!value),
                Truth::Depends(inner) => Truth::Depends(format!("not({inner})")),
            },
            (operator @ ("all" | "any"), 2)
                if !predicate[1].inner.iter().any(|token| token.text == "$") =>
            {
                let decisive = operator == "any";
                let parts = predicate[1].inner.list().map(|part| self.evaluate(text, part));
                let open: Vec<_> = parts.filter(|part| *part != Truth::Known(!decisive)).collect();
                if open.is_empty() || open.contains(&Truth::Known(decisive)) {
                    return Truth::Known(open.is_empty() != decisive);
                }
                let open: Vec<_> = open.into_iter().map(Truth::text).collect();
                Truth::Depends(match &open[..] {
                    [only] => only.clone(),
                    _ => format!("{operator}({})", open.join(", ")),
                })
            }
            _ => self
                .option(predicate)
                .map_or_else(|| Truth::Depends(text[predicate.range()].into()), Truth::Known),
        }
    }

    /// Whether a `name` or a `name = "value"` is set, if that is decided.
    fn option(&self, option: &[Token]) -> Option<bool> {
        let spelling: String = option.iter().map(|token| token.text.as_str()).collect();
        match (option.text(0), option.text(2)) {
            // It marks code that only the local judge has a use for.
            ("upsolve_local", "") => Some(false),
            _ if self.set.contains(&spelling) => Some(true),
            ("feature", _) => self.feature(option),
            ("true" | "false", "") => spelling.parse().ok(),
            (name, "") if NEVER_SET.contains(&name) => Some(false),
            _ if self.is_complete && !option.has("$") => Some(false),
            _ if !self.assumes_processor || !option.is(2, Kind::Literal) => None,
            ("target_pointer_width", value) => Some(value == "\"64\""),
            ("target_endian", value) => Some(value == "\"little\""),
            ("target_arch", value) if cfg!(target_arch = "x86_64") => Some(value == "\"x86_64\""),
            ("target_feature", "\"sse2\"") if cfg!(target_arch = "x86_64") => Some(true),
            ("target_has_atomic", value) if value != "\"128\"" => Some(true),
            _ => None,
        }
    }
}

/// The tokens of a text whose features are resolved, less the items that are never compiled.
pub fn live_tokens(text: &str) -> Result<Vec<Token>> {
    let (config, edits) = (&Config::default(), &mut Edits::default());
    Ok(Resolver { text, config, is_sparing: true, edits }.resolve(lex(text)?))
}

/// The text as x86-64 has it, if that is any different. On a machine that could not then compile
/// it, only the width and the byte order are assumed.
pub fn assume_processor(text: &str) -> Result<Option<String>> {
    // Every line keeps its number, by which its instances are known.
    let [plain, assumed] = [false, true].map(|assumes_processor| {
        let edits = resolving_edits(text, &Config { assumes_processor, ..Config::default() });
        edits.map(|edits| edits.keeping_lines(text).apply(text))
    });
    let assumed = assumed?;
    Ok((assumed != plain?).then_some(assumed))
}

/// A library's text with all that `config` decides taken out.
pub fn resolve(text: &str, config: &Config) -> Result<String> {
    Ok(resolving_edits(text, config)?.apply(text))
}

fn resolving_edits(text: &str, config: &Config) -> Result<Edits> {
    let mut edits = Edits::default();
    Resolver { text, config, is_sparing: false, edits: &mut edits }.resolve(lex(text)?);
    Ok(edits)
}

/// Whether a macro call has among its arguments a name that a judge's compiler may set.
pub fn passes_cfg_names(tokens: &[Token]) -> bool {
    fn contains_name(row: &[Token]) -> bool {
        (0..row.len()).any(|at| match row.text(at) {
            "windows" | "unix" | "debug_assertions" | "ONLINE_JUDGE" | "LOCAL" => true,
            "[" if row.before(at) == "#" => false,
            name => {
                (name.starts_with("target_") && row.text(at + 1) == "=")
                    || contains_name(&row[at].inner)
            }
        })
    }
    let calls = tokens.rows().into_iter().flat_map(|row| {
        (0..row.len()).filter_map(|at| row.macro_arguments(at).filter(|_| row.text(at) != "cfg"))
    });
    calls.into_iter().any(|arguments| contains_name(&arguments.inner))
}

/// Whether `tokens` start with a `cfg` or an `option_env!` that is left to the judge's compiler. They come from `text`.
/// One that a macro takes from its arguments counts if `counts_metavariables`.
pub fn is_undecided(text: &str, tokens: &[Token], counts_metavariables: bool) -> bool {
    // These change no code.
    let is_hint = |setting: &[Token]| {
        matches!(
            setting.text(0),
            "allow" | "cold" | "deny" | "doc" | "inline" | "must_use" | "track_caller" | "warn"
        )
    };
    let only_hints = || tokens.text(0) == "cfg_attr" && tokens[1].inner.list().skip(1).all(is_hint);
    let is_open = |predicate: &[Token]| {
        let is_passed_in = predicate.text(0) == "$";
        (counts_metavariables || !is_passed_in)
            && matches!(Config::default().evaluate(text, predicate), Truth::Depends(_))
    };
    // Those that Cargo answers have been replaced, so the judge's environment decides this one.
    let reads_environment = tokens.text(0) == "option_env" && tokens.macro_arguments(0).is_some();
    reads_environment || (predicates(tokens).into_iter().any(is_open) && !only_hints())
}

/// Those of the `cfg`, `cfg_attr`, `cfg!` or `cfg_select!` that starts `tokens`.
fn predicates(tokens: &[Token]) -> Vec<&[Token]> {
    match tokens.text(0) {
        "cfg" | "cfg_attr" => {
            let arguments = tokens.macro_arguments(0).or(tokens.get(1));
            arguments.and_then(|group| group.inner.list().next()).into_iter().collect()
        }
        "cfg_select" => {
            let arms = tokens.macro_arguments(0).map_or(&[][..], |group| &group.inner);
            let ends = (0..arms.len()).filter(|&index| arms.text(index) == "=>");
            let before = ends.filter_map(|end| {
                arms[..end].rsplit(|token| matches!(&*token.text, "," | "{")).next()
            });
            before.filter(|predicate| !matches!(predicate.text(0), "_" | "")).collect()
        }
        _ => Vec::new(),
    }
}

/// Resolves the `cfg`s of one text.
pub struct Resolver<'a> {
    pub text: &'a str,
    pub config: &'a Config,
    /// Whether to edit only what bare rustc, with no features, would read differently.
    pub is_sparing: bool,
    pub edits: &'a mut Edits,
}

#[derive(Clone, Copy, Default)]
struct Within {
    attribute: bool,
    /// A macro's arguments, where a pattern may expect an attribute.
    arguments: bool,
}

impl Resolver<'_> {
    /// Gives the tokens less the items that are off.
    pub fn resolve(&mut self, tokens: Vec<Token>) -> Vec<Token> {
        self.row(tokens, Within::default())
    }

    fn row(&mut self, mut tokens: Vec<Token>, within: Within) -> Vec<Token> {
        let mut is_off = vec![false; tokens.len()];
        let mut is_exported = false;
        let mut index = 0;
        while index < tokens.len() {
            if let Some(len) = self.off_item(&tokens[index..]) {
                self.remove(tokens[index..index + len].range());
                // What stays in the text must stay off, though a feature is what turned it off.
                for token in tokens[index..index + len].iter().filter(|token| token.text == "[") {
                    self.simplify(&token.inner, Within { attribute: true, ..within });
                }
                is_off[index..index + len].fill(true);
                index += len;
                continue;
            }
            self.simplify(&tokens[index..], within);
            let is_attribute = tokens.text(index) == "["
                && tokens[..index].iter().rev().take(2).any(|token| token.text == "#");
            is_exported |= is_attribute && tokens[index].inner.text(0) == "macro_export";
            if is_exported && index >= 3 && tokens.text(index - 3) == "macro_rules" {
                // An exported macro's `cfg`s are its caller's.
                is_exported = false;
                if !self.is_sparing && !self.config.assumes_processor {
                    index += 1;
                    continue;
                }
            }
            let inner = Within {
                attribute: within.attribute || is_attribute,
                arguments: within.arguments
                    || (index >= 2 && tokens.macro_arguments(index - 2).is_some()),
            };
            tokens[index].inner = self.row(std::mem::take(&mut tokens[index].inner), inner);
            index += 1;
        }
        tokens
            .into_iter()
            .zip(is_off)
            .filter(|(_, is_off)| !is_off)
            .map(|(token, _)| token)
            .collect()
    }

    /// The length of what starts `tokens`, if an attribute turns it off.
    fn off_item(&self, tokens: &[Token]) -> Option<usize> {
        let is_off = |brackets: &Token| match &brackets.inner[..] {
            [name, predicate] if name.text == "cfg" => {
                self.evaluate(&predicate.inner) == Truth::Known(false)
            }
            _ => false,
        };
        match (tokens.text(0), tokens.text(1)) {
            ("#", "!") => is_off(tokens.get(2)?).then_some(tokens.len()),
            ("#", "[") => {
                let mut attributes =
                    tokens.chunks(2).take_while(|pair| pair.text(0) == "#" && pair.text(1) == "[");
                attributes
                    .any(|pair| is_off(&pair[1]))
                    .then(|| Some(Item::at(tokens)?.tokens.len()))?
            }
            _ => None,
        }
    }

    /// Rewrites the predicates or the attribute that start `tokens`, if any do.
    fn simplify(&mut self, tokens: &[Token], within: Within) {
        if let ("#", "[", false) = (tokens.text(0), tokens.text(1), within.arguments)
            && let [name, arguments] = &tokens[1].inner[..]
            && let [predicate, settings @ ..] = &arguments.inner.list().collect::<Vec<_>>()[..]
        {
            match (name.name(), self.evaluate(predicate), settings) {
                ("cfg", Truth::Known(true), _) | ("cfg_attr", Truth::Known(false), _) => {
                    self.remove(tokens[..2].range())
                }
                ("cfg_attr", Truth::Known(true), [setting]) => {
                    self.remove(name.range.start..setting.range().start);
                    self.remove(setting.range().end..arguments.range.end);
                }
                _ => {}
            }
        }
        for predicate in predicates(tokens) {
            let options = predicate.rows().into_iter().flat_map(Tokens::list);
            let is_decided = |option: &[Token]| match self.config.option(option) {
                Some(is_set) if self.is_sparing => is_set && option.text(0) != "true",
                // A function may be named `cfg` too.
                Some(_) => within.attribute || tokens.text(1) == "!" || option.text(0) == "feature",
                None => false,
            };
            if options.into_iter().any(is_decided) {
                self.edits.replace(predicate.range(), self.evaluate(predicate).text());
            }
        }
    }

    fn remove(&mut self, range: Range<usize>) {
        if !self.is_sparing {
            self.edits.remove(range);
        }
    }

    fn evaluate(&self, predicate: &[Token]) -> Truth {
        self.config.evaluate(self.text, predicate)
    }
}
