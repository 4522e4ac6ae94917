//! The types that `Input::read` gives.

use crate::decimal;
use crate::input::Input;

/// A type that [`Input::read`] can give.
///
/// ```
/// use common::{Input, Readable};
///
/// struct Edge(usize, usize);
///
/// impl Readable for Edge {
///     fn read(input: &mut Input) -> Self {
///         Edge(input.index(), input.index())
///     }
/// }
///
/// let edges: Vec<Edge> = Input::new("1 2\n2 3".as_bytes()).vec(2);
/// assert_eq!((edges[1].0, edges[1].1), (1, 2));
/// ```
#[cfg_attr(
    has_diagnostics,
    diagnostic::on_unimplemented(
        message = "`{Self}` cannot be read by this call",
        label = "not `Readable`",
        note = "for a vector, use `input.vec(n)`, or `input.counted()` where its length comes first",
        note = "for the letters of a token, use `input.chars()` or `input.bytes()`",
        note = "for another type, convert what you read, as in `Mint::new(input.read::<u32>())`"
    )
)]
pub trait Readable: Sized {
    /// Reads one value.
    fn read(input: &mut Input) -> Self;

    /// Appends `count` values, for [`Input::vec`]. A type need not define this.
    #[inline]
    fn read_onto(values: &mut Vec<Self>, count: usize, input: &mut Input) {
        values.extend((0..count).map(|_| Self::read(input)));
    }
}

macro_rules! numbers {
    ($fast:path, $article:literal: $($type:ty),*) => {$(
        impl Readable for $type {
            #[inline(always)]
            fn read(input: &mut Input) -> Self {
                let token = input.scanner.token();
                match token.clone().and_then(|token| $fast(&input.scanner, token)) {
                    Some(value) => value,
                    None => {
                        let expected = concat!($article, stringify!($type));
                        let (value, cursor) = input.parse(token.map(|token| token.start), expected);
                        input.scanner.set_cursor(cursor);
                        value
                    }
                }
            }
        }
    )*};
}

numbers!(decimal::byte, "a ": u8);
numbers!(decimal::unsigned, "a ": u16, u32, u64, usize);
numbers!(decimal::signed, "an ": i8, i16, i32, i64, isize);
numbers!(decimal::wide, "a ": u128);
numbers!(decimal::wide, "an ": i128);
numbers!(decimal::float, "an ": f64);
numbers!(decimal::single, "an ": f32);

/// The next character that is not whitespace, even from the middle of a token.
impl Readable for char {
    #[inline(always)]
    fn read(input: &mut Input) -> Self {
        match input.scanner.visible_byte() {
            Some(byte) if byte < 128 => byte as char,
            first => input.character(first),
        }
    }

    fn read_onto(values: &mut Vec<Self>, count: usize, input: &mut Input) {
        let goal = values.len() + count;
        while values.len() < goal {
            values.push(input.read());
            let run = input.scanner.visible_ascii(goal - values.len());
            values.extend(run.iter().map(|&byte| byte as char));
        }
    }
}

impl Readable for String {
    #[inline]
    fn read(input: &mut Input) -> Self {
        let token = input.bytes();
        input.text(token)
    }
}

impl<T: Readable, const N: usize> Readable for [T; N] {
    #[inline(always)]
    fn read(input: &mut Input) -> Self {
        [(); N].map(|()| input.read())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[cfg_attr(has_diagnostics, diagnostic::do_not_recommend)]
        impl<$first: Readable, $($rest: Readable),*> Readable for ($first, $($rest),*) {
            #[inline(always)]
            fn read(input: &mut Input) -> Self {
                (input.read(), $(input.read::<$rest>()),*)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
