//! Arithmetic on the values that have been read so far.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Where a name's current value is kept.
pub type Slot = usize;

/// The slot of `i`: the position in the innermost array or repetition, from 1.
pub const POSITION: Slot = 0;
/// The slot of the array in hand, as far as it has been read.
pub const CURRENT: Slot = 1;

/// Why an expression has no value.
pub type Failure = &'static str;
const OVERFLOW: Failure = "the arithmetic overflows 128 bits";

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i128),
    Name(Slot),
    Binary(Operator, Box<[Expression; 2]>),
    Summary(Summary, Slot),
    /// `a[i]`. One that is not there is 0, and is left out of `min` and `max`.
    Element(Slot, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// A number that describes an array or a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summary {
    Sum,
    Min,
    Max,
    Count(i128),
}

/// A condition, which holds if the left side stands to the right in one of the `allowed` ways.
#[derive(Clone, Debug)]
pub struct Condition {
    pub sides: [Expression; 2],
    /// For less, equal and greater.
    pub allowed: [bool; 3],
}

/// A letter is its ASCII code.
#[derive(Clone, Debug)]
pub enum Value {
    Number(i128),
    List(Rc<List>),
}

/// The elements of an array or a string. A bound may ask for a summary once for each row of a query.
#[derive(Clone, Debug, Default)]
pub struct List {
    /// At most one of these two has any.
    numbers: Vec<i128>,
    letters: Vec<u8>,
    sum: OnceCell<Option<i128>>,
    ends: OnceCell<Option<(i128, i128)>>,
    counts: OnceCell<HashMap<i128, i128>>,
}

impl Value {
    pub fn list(numbers: Vec<i128>) -> Self {
        Value::List(Rc::new(List { numbers, ..List::default() }))
    }

    /// The same in a sixteenth of the memory.
    pub fn string(letters: Vec<u8>) -> Self {
        Value::List(Rc::new(List { letters, ..List::default() }))
    }

    /// A number is its own only element.
    pub fn elements(&self) -> Cow<'_, [i128]> {
        match self {
            Value::Number(number) => std::slice::from_ref(number).into(),
            Value::List(list) if list.letters.is_empty() => (&list.numbers).into(),
            Value::List(list) => list.iter().collect(),
        }
    }

    pub fn letters(&self) -> Cow<'_, [u8]> {
        match self {
            Value::List(list) if list.numbers.is_empty() => (&list.letters).into(),
            _ => self.elements().iter().map(|&letter| letter as u8).collect(),
        }
    }

    /// Sets the element at `index` of a [`list`](Self::list), as its last.
    pub fn end_with(&mut self, index: usize, element: i128) {
        if let Value::List(list) = self {
            let numbers = &mut Rc::make_mut(list).numbers;
            numbers.truncate(index);
            numbers.push(element);
        }
    }

    /// From 1. A number is at every position.
    fn at(&self, position: i128) -> Option<i128> {
        match self {
            Value::Number(number) => Some(*number),
            Value::List(list) => {
                let at = usize::try_from(position - 1).ok()?;
                list.numbers.get(at).copied().or(list.letters.get(at).map(|&letter| letter.into()))
            }
        }
    }
}

impl List {
    fn iter(&self) -> impl Iterator<Item = i128> {
        self.numbers.iter().copied().chain(self.letters.iter().map(|&letter| letter.into()))
    }

    fn summary(&self, summary: Summary) -> Result<i128, Failure> {
        let all = || self.iter();
        let ends =
            || self.ends.get_or_init(|| all().min().zip(all().max())).ok_or("the array is empty");
        match summary {
            Summary::Sum => {
                self.sum.get_or_init(|| all().try_fold(0, i128::checked_add)).ok_or(OVERFLOW)
            }
            Summary::Min => Ok(ends()?.0),
            Summary::Max => Ok(ends()?.1),
            Summary::Count(wanted) => {
                let counts = self.counts.get_or_init(|| {
                    let mut counts = HashMap::new();
                    let mut sorted = Vec::from_iter(all());
                    sorted.sort_unstable();
                    counts.extend(
                        sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as i128)),
                    );
                    counts
                });
                Ok(counts.get(&wanted).copied().unwrap_or(0))
            }
        }
    }
}

impl Expression {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let binary = Expression::Binary(operator, Box::new([left, right]));
        // A bound such as `2*10^5` is evaluated for each of many rows.
        match binary.slots().is_empty() {
            true => binary.evaluate(&[]).map_or(binary, Expression::Number),
            false => binary,
        }
    }

    pub fn evaluate(&self, values: &[Value]) -> Result<i128, Failure> {
        match self {
            Expression::Number(number) => Ok(*number),
            Expression::Name(slot) => match values[*slot] {
                Value::Number(number) => Ok(number),
                Value::List(_) => Err("a name is a number in one place and an array in another"),
            },
            Expression::Summary(summary, slot) => match &values[*slot] {
                Value::List(list) => list.summary(*summary),
                Value::Number(_) => Err("a name is an array in one place and a number in another"),
            },
            Expression::Element(slot, position) => {
                Ok(values[*slot].at(position.evaluate(values)?).unwrap_or(0))
            }
            Expression::Binary(operator, sides) => {
                let (left, right) = (sides[0].evaluate(values)?, sides[1].evaluate(values)?);
                match operator {
                    Operator::Divide | Operator::Remainder if right == 0 => {
                        return Err("it divides by zero");
                    }
                    Operator::Power if right < 0 => return Err("it has a negative exponent"),
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    Operator::Divide => left.checked_div_euclid(right),
                    Operator::Remainder => left.checked_rem_euclid(right),
                    Operator::Power => right.try_into().ok().and_then(|it| left.checked_pow(it)),
                    Operator::Min | Operator::Max if sides[0].is_absent(values) => Some(right),
                    Operator::Min | Operator::Max if sides[1].is_absent(values) => Some(left),
                    Operator::Min => Some(left.min(right)),
                    Operator::Max => Some(left.max(right)),
                }
                // The margin lets the generator add and subtract values freely.
                .filter(|result| result.unsigned_abs() < 1 << 125)
                .ok_or(OVERFLOW)
            }
        }
    }

    /// Whether it names an element that is not there, such as the one before the first.
    fn is_absent(&self, values: &[Value]) -> bool {
        match self {
            Expression::Element(slot, position) => {
                position.is_absent(values)
                    || position.evaluate(values).is_ok_and(|at| values[*slot].at(at).is_none())
            }
            Expression::Binary(_, sides) => sides.iter().any(|side| side.is_absent(values)),
            _ => false,
        }
    }

    /// Itself, and every expression within it.
    pub fn parts(&self) -> Vec<&Expression> {
        let inner = match self {
            Expression::Binary(_, sides) => &sides[..],
            Expression::Element(_, position) => std::slice::from_ref(&**position),
            _ => &[],
        };
        [self].into_iter().chain(inner.iter().flat_map(Self::parts)).collect()
    }

    /// The slots that it reads.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Expression::Number(_) => Vec::new(),
            Expression::Name(slot) | Expression::Summary(_, slot) => vec![*slot],
            Expression::Element(slot, position) => [vec![*slot], position.slots()].concat(),
            Expression::Binary(_, sides) => sides.iter().flat_map(Self::slots).collect(),
        }
    }

    pub fn uses(&self, slot: Slot) -> bool {
        match self {
            Expression::Number(_) => false,
            Expression::Name(own) | Expression::Summary(_, own) => *own == slot,
            Expression::Element(own, position) => *own == slot || position.uses(slot),
            Expression::Binary(_, sides) => sides.iter().any(|side| side.uses(slot)),
        }
    }
}

impl Condition {
    /// 0, 1 or 2 where the left side is less, equal or greater.
    pub fn order(&self, values: &[Value]) -> Result<usize, Failure> {
        let (left, right) = (self.sides[0].evaluate(values)?, self.sides[1].evaluate(values)?);
        Ok((left.cmp(&right) as i8 + 1) as usize)
    }

    /// One on an element that is not there holds.
    pub fn holds(&self, values: &[Value]) -> Result<bool, Failure> {
        if self.sides.iter().any(|side| side.is_absent(values)) {
            return Ok(true);
        }
        Ok(self.allowed[self.order(values)?])
    }

    pub fn at_most(left: Expression, right: Expression) -> Self {
        Condition { sides: [left, right], allowed: [true, true, false] }
    }

    pub fn slots(&self) -> Vec<Slot> {
        self.sides.iter().flat_map(Expression::slots).collect()
    }

    pub fn uses(&self, slot: Slot) -> bool {
        self.sides.iter().any(|side| side.uses(slot))
    }
}
