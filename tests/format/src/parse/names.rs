//! The names that a format has defined so far, and which of them are in scope.

use crate::expression::{CURRENT, Expression, POSITION, Slot};

#[derive(Clone)]
pub struct Name {
    pub spelling: String,
    pub slot: Slot,
    /// Present for an array or a string.
    pub length: Option<Expression>,
    pub is_text: bool,
}

pub struct Names {
    /// By slot.
    spellings: Vec<String>,
    /// Innermost last.
    visible: Vec<Name>,
    /// Every definition, in the order of the text.
    all: Vec<Name>,
    /// Whether the line in hand is all that a repetition repeats.
    pub is_whole_body: bool,
    /// The names that an element in a bound or a condition may have for the array in hand.
    pub current: Vec<String>,
    /// The slots of `x` and of `x[i-1]`.
    pub previous: Vec<(Slot, Slot)>,
}

impl Default for Names {
    fn default() -> Self {
        Names {
            spellings: vec!["i".into(), String::new()],
            visible: Vec::new(),
            all: Vec::new(),
            is_whole_body: false,
            current: Vec::new(),
            previous: Vec::new(),
        }
    }
}

impl Names {
    /// A name that has left its scope gets its old slot, so that one `sum` covers all of its uses.
    pub fn define(&mut self, spelling: &str, length: Option<Expression>, is_text: bool) -> Slot {
        let is_free = |&slot: &Slot| {
            self.spellings[slot] == spelling && self.visible.iter().all(|it| it.slot != slot)
        };
        let slot = (CURRENT + 1..self.spellings.len()).find(is_free).unwrap_or_else(|| {
            self.spellings.push(spelling.into());
            self.spellings.len() - 1
        });
        let name = Name { spelling: spelling.into(), slot, length, is_text };
        self.all.push(name.clone());
        self.visible.push(name);
        slot
    }

    /// Brings `i` into scope, unless the format has an `i` of its own.
    pub fn open_position(&mut self) {
        self.visible.push(Name {
            spelling: String::new(),
            slot: POSITION,
            length: None,
            is_text: false,
        });
    }

    /// The same, for the conditions on an array.
    pub fn open_array(&mut self, slot: Slot) {
        self.open_position();
        self.current = vec![self.spellings[slot].clone()];
    }

    /// The slot for the value that `slot` had in the row before.
    pub fn previous_of(&mut self, slot: Slot) -> Slot {
        self.previous.push((slot, self.spellings.len()));
        self.spellings.push(format!("{}[i-1]", self.spellings[slot]));
        self.spellings.len() - 1
    }

    /// The name with this spelling or, failing that, with it in another letter case.
    pub fn find(&self, spelling: &str) -> Option<Name> {
        let latest =
            |is_it: &dyn Fn(&Name) -> bool| self.visible.iter().rfind(|name| is_it(name)).cloned();
        latest(&|name| name.spelling == spelling)
            .or_else(|| latest(&|name| name.slot == POSITION && spelling.eq_ignore_ascii_case("i")))
            .or_else(|| latest(&|name| name.spelling.eq_ignore_ascii_case(spelling)))
    }

    /// Says why a name is not known, and which one may be meant.
    pub fn explain_unknown(&self, spelling: &str) -> String {
        if self.all.iter().any(|name| name.spelling == spelling) {
            return format!("`{spelling}` is known only within its own repetition or alternative");
        }
        let known = self
            .visible
            .iter()
            .map(|name| &name.spelling)
            .filter(|it| !it.is_empty() && !it.contains('('));
        match known.min_by_key(|known| strsim::damerau_levenshtein(known, spelling)) {
            Some(nearest) => format!(
                "unknown name `{spelling}`; did you mean `{nearest}`? Only earlier names can be used"
            ),
            None => format!("unknown name `{spelling}`; only earlier names can be used"),
        }
    }

    /// A mark for [`close`](Self::close).
    pub fn scope(&self) -> usize {
        self.visible.len()
    }

    pub fn close(&mut self, scope: usize) {
        self.visible.truncate(scope);
        self.current.clear();
    }

    /// For the sums, which see every name.
    pub fn open_all_scopes(&mut self) {
        self.visible.clone_from(&self.all);
    }

    pub fn defined_last(&self, slots: &[Slot]) -> Option<Slot> {
        self.all.iter().rev().map(|name| name.slot).find(|slot| slots.contains(slot))
    }

    pub fn into_spellings(self) -> Vec<String> {
        self.spellings
    }
}
