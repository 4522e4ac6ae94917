//! What the rules imply for single numbers, so that the generator can heed it before it is too late.

use crate::expression::{Condition, Expression, Operator, Slot, Summary};
use crate::syntax::{Domain, Field, Line, Repeat, Statement, fields};
use Expression::Number;

/// The conditions among sizes, and those that counts must meet for the rules to be possible.
pub fn find(statements: &[Statement], is_size: &[bool]) -> Vec<Condition> {
    let all = fields(statements);
    let is_number =
        |&slot: &Slot| all.iter().any(|field| field.slot == slot && field.length.is_none());
    let mut found = Vec::new();
    add(statements, is_size, &mut found);
    found.retain(|limit| limit.slots().iter().all(is_number));
    found
}

fn add(statements: &[Statement], is_size: &[bool], found: &mut Vec<Condition>) {
    for statement in statements {
        match statement {
            Statement::Line(lines) if lines.len() > 1 => {}
            Statement::Line(lines) => {
                let conditions = lines[0].conditions.iter().map(|(condition, _)| condition);
                found.extend(
                    conditions.filter(|it| it.slots().iter().all(|&slot| is_size[slot])).cloned(),
                );
                found.extend(lines[0].fields().flat_map(|field| of_array(field, &lines[0])));
            }
            Statement::Repeat(repeat) => {
                found.extend(of_rows(repeat).into_iter().flatten());
                add(&repeat.body, is_size, found);
            }
        }
    }
}

fn of_array(field: &Field, line: &Line) -> Vec<Condition> {
    let Some(length) = &field.length else { return Vec::new() };
    let mut found =
        Vec::from_iter(field.distinct.then(|| Condition::at_most(length.clone(), choices(field))));
    let Domain::Range([low, high]) = &field.domain else { return found };
    let (sum, total) = (Expression::Summary(Summary::Sum, field.slot), |each: &Expression| {
        product(length.clone(), each.clone())
    });
    for (Condition { sides, allowed }, _) in &line.conditions {
        let Some(side) = sides.iter().position(|side| *side == sum) else { continue };
        let (other, [may_be_less, may_be_greater]) =
            (&sides[1 - side], [allowed[2 * side], allowed[2 - 2 * side]]);
        found.extend((!may_be_greater).then(|| Condition::at_most(total(low), other.clone())));
        found.extend((!may_be_less).then(|| Condition::at_most(other.clone(), total(high))));
    }
    found
}

fn of_rows(repeat: &Repeat) -> Option<Vec<Condition>> {
    let (line, count, mut found) = (repeat.rows()?, &repeat.count, Vec::new());
    if let Some([low, high]) = line.vertices().filter(|_| line.rows.is_graph()) {
        let (others, vertices) = (difference(high, low), between(low, high));
        let pairs =
            Expression::binary(Operator::Divide, product(vertices, others.clone()), Number(2));
        let is_unique = line.rows.simple || line.rows.distinct;
        found.extend(is_unique.then(|| Condition::at_most(count.clone(), pairs)));
        found.extend(line.rows.connected.then(|| Condition::at_most(others, count.clone())));
    } else if line.rows.distinct && line.fields().all(|field| field.length.is_none()) {
        found.push(Condition::at_most(count.clone(), line.fields().map(choices).reduce(product)?));
    }
    found.retain(|limit| !line.fields().any(|field| limit.uses(field.slot)));
    Some(found)
}

/// How many values a field, or each of its elements, may have.
fn choices(field: &Field) -> Expression {
    match &field.domain {
        Domain::Range([low, high]) => between(low, high),
        Domain::Set(members) | Domain::Letters(members) => Number(members.len() as i128),
    }
}

fn between(low: &Expression, high: &Expression) -> Expression {
    Expression::binary(Operator::Add, difference(high, low), Number(1))
}

fn difference(left: &Expression, right: &Expression) -> Expression {
    Expression::binary(Operator::Subtract, left.clone(), right.clone())
}

fn product(left: Expression, right: Expression) -> Expression {
    Expression::binary(Operator::Multiply, left, right)
}
