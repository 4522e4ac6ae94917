//! Arithmetic on the values that have been read so far.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Where a name's current value is kept.
pub type Slot = usize;

/// The slot of `i`: the position in the innermost array or repetition, from 1.
pub const POSITION: Slot = 0;

/// Why an expression has no value.
pub type Failure = &'static str;
const OVERFLOW: Failure = "the arithmetic overflows 128 bits";

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i128),
    Name(Slot),
    Binary(Operator, Box<[Expression; 2]>),
    Summary(Summary, Slot),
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
#[derive(Debug, Default)]
pub struct List {
    pub elements: Vec<i128>,
    sum: OnceCell<Option<i128>>,
    ends: OnceCell<Option<(i128, i128)>>,
    counts: OnceCell<HashMap<i128, i128>>,
}

impl Value {
    pub fn list(elements: Vec<i128>) -> Self {
        Value::List(Rc::new(List { elements, ..List::default() }))
    }

    /// A number is its own only element.
    pub fn elements(&self) -> &[i128] {
        match self {
            Value::Number(number) => std::slice::from_ref(number),
            Value::List(list) => &list.elements,
        }
    }
}

impl List {
    fn summary(&self, summary: Summary) -> Result<i128, Failure> {
        let all = || self.elements.iter().copied();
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
                    let mut sorted = self.elements.clone();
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
                    Operator::Min => Some(left.min(right)),
                    Operator::Max => Some(left.max(right)),
                }
                // The margin lets the generator add and subtract values freely.
                .filter(|result| result.unsigned_abs() < 1 << 125)
                .ok_or(OVERFLOW)
            }
        }
    }

    /// The slots that it reads.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Expression::Number(_) => Vec::new(),
            Expression::Name(slot) | Expression::Summary(_, slot) => vec![*slot],
            Expression::Binary(_, sides) => sides.iter().flat_map(Self::slots).collect(),
        }
    }

    pub fn uses(&self, slot: Slot) -> bool {
        match self {
            Expression::Number(_) => false,
            Expression::Name(own) | Expression::Summary(_, own) => *own == slot,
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

    pub fn holds(&self, values: &[Value]) -> Result<bool, Failure> {
        Ok(self.allowed[self.order(values)?])
    }

    pub fn uses(&self, slot: Slot) -> bool {
        self.sides.iter().any(|side| side.uses(slot))
    }
}
