//! The types that `Output::line` takes.

use crate::digits;
use crate::output::Output;
use std::fmt::Arguments;

/// A type that [`Output::line`] can write. Anything that is `Display` goes through `writeln!`.
pub trait Writable {
    /// Writes the value, with nothing after it.
    fn write_to(&self, out: &mut Output);
}

macro_rules! integers {
    ($digits:path: $($type:ty),*) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write_to(&self, out: &mut Output) {
                out.fill(|room| {
                    // The digits overwrite a sign that is not wanted, which saves a branch.
                    room[0] = b'-';
                    $digits(room, (*self < Self::default()) as usize, self.abs_diff(0) as _)
                });
            }
        }
    )*};
}

// Rare types have a line of their own here and below, so that a paste can leave them out.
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

impl<T: Writable> Writable for [T] {
    fn write_to(&self, out: &mut Output) {
        out.spaced(self);
    }
}

impl<T: Writable> Writable for Vec<T> {
    fn write_to(&self, out: &mut Output) {
        out.spaced(self);
    }
}

impl<T: Writable, const N: usize> Writable for [T; N] {
    fn write_to(&self, out: &mut Output) {
        out.spaced(self);
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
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
