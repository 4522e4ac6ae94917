//! The types that `Output::line` takes.

use crate::digits;
use crate::output::Output;
use std::collections::{BTreeSet, HashSet, LinkedList, VecDeque};
use std::convert::TryFrom;
use std::fmt::Arguments;

/// A type that [`Output::line`] can write. Anything that is `Display` goes through
/// [`Output::display`].
#[cfg_attr(
    has_diagnostics,
    diagnostic::on_unimplemented(
        message = "`{Self}` cannot be written by this call",
        label = "not `Writable`",
        note = "for a type that is `Display`, such as a modint, use `out.display(value)`",
        note = "for an iterator, use `out.words(values)`, `out.lines(values)` or `out.text(letters)`"
    )
)]
pub trait Writable {
    /// Writes the value, with nothing after it.
    fn write_to(&self, out: &mut Output);
}

macro_rules! integers {
    ($digits:path: $($type:ty),*) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write_to(&self, out: &mut Output) {
                out.writer.fill(#[inline(always)] |room| {
                    // The digits overwrite a sign that is not wanted, which saves a branch.
                    room[0] = b'-';
                    $digits(room, (*self < Self::default()) as usize, self.abs_diff(0) as _)
                });
            }
        }
    )*};
}

// Rare types have a line of their own here and below, so that a bundle can leave them out.
integers!(digits::narrow: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
integers!(digits::wide: u128, i128);

macro_rules! displayed {
    ($($type:ty),*) => {$(
        impl Writable for $type {
            fn write_to(&self, out: &mut Output) {
                write!(out, "{}", self);
            }
        }
    )*};
}

displayed!(f32, f64);
displayed!(bool, Arguments<'_>);

impl Writable for char {
    #[inline]
    fn write_to(&self, out: &mut Output) {
        match u8::try_from(*self) {
            Ok(ascii @ 0..=127) => out.byte(ascii),
            _ => out.bytes(self.encode_utf8(&mut [0; 4])),
        }
    }
}

impl Writable for str {
    #[inline]
    fn write_to(&self, out: &mut Output) {
        out.bytes(self);
    }
}

impl Writable for String {
    #[inline]
    fn write_to(&self, out: &mut Output) {
        out.bytes(self);
    }
}

impl<T: Writable + ?Sized> Writable for &T {
    #[inline(always)]
    fn write_to(&self, out: &mut Output) {
        T::write_to(self, out);
    }
}

macro_rules! sequences {
    ($type:ty $(, $($parameter:tt)*)?) => {
        #[cfg_attr(has_diagnostics, diagnostic::do_not_recommend)]
        impl<T: Writable, $($($parameter)*)?> Writable for $type {
            fn write_to(&self, out: &mut Output) {
                out.spaced(self);
            }
        }
    };
}

sequences!([T]);
sequences!([T; N], const N: usize);
sequences!(Vec<T>);
sequences!(VecDeque<T>);
sequences!(LinkedList<T>);
sequences!(BTreeSet<T>);
sequences!(HashSet<T, S>, S);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        #[cfg_attr(has_diagnostics, diagnostic::do_not_recommend)]
        impl<$first: Writable, $($rest: Writable),*> Writable for ($first, $($rest),*) {
            #[inline(always)]
            fn write_to(&self, out: &mut Output) {
                let ($first, $($rest),*) = self;
                $first.write_to(out);
                $(out.byte(b' '); $rest.write_to(out);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

/// A byte or a character, which [`Output::text`] writes as itself.
#[cfg_attr(
    has_diagnostics,
    diagnostic::on_unimplemented(
        message = "`out.text` takes bytes or characters, and not `{Self}`",
        note = "use `out.words(values)`, or `out.write(value)` for each with nothing between them"
    )
)]
pub trait Letter {
    /// Writes it, with nothing after it.
    fn write_letter(&self, out: &mut Output);
}

impl Letter for u8 {
    #[inline(always)]
    fn write_letter(&self, out: &mut Output) {
        out.byte(*self);
    }
}

impl Letter for char {
    #[inline(always)]
    fn write_letter(&self, out: &mut Output) {
        self.write_to(out);
    }
}

impl<T: Letter> Letter for &T {
    #[inline(always)]
    fn write_letter(&self, out: &mut Output) {
        T::write_letter(self, out);
    }
}
