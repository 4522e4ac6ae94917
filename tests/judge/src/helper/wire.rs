//! Values as bytes. Serde would triple the time that this crate takes to build.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::time::Duration;

/// A value that can cross the socket.
pub trait Wire: Sized {
    /// Appends its bytes.
    fn encode(&self, bytes: &mut Vec<u8>);
    /// Reads what [`encode`](Self::encode) wrote.
    fn decode(from: &mut dyn Read) -> io::Result<Self>;

    /// Writes it at once.
    fn send(&self, mut to: impl Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        to.write_all(&bytes)
    }
}

/// Implements [`Wire`] for a struct by its fields, or for an enum by its numbered variants.
macro_rules! wire {
    (struct $name:ident { $($field:ident),* }) => {
        impl $crate::helper::Wire for $name {
            fn encode(&self, bytes: &mut Vec<u8>) {
                $(self.$field.encode(bytes);)*
            }

            fn decode(from: &mut dyn std::io::Read) -> std::io::Result<Self> {
                Ok($name { $($field: $crate::helper::Wire::decode(from)?),* })
            }
        }
    };
    (enum $name:ident $(<$($parameter:ident),*>)? {
        $($tag:literal $variant:ident $(($value:ident))? $({ $($field:ident),* })?),*
    }) => {
        impl $(<$($parameter: $crate::helper::Wire),*>)? $crate::helper::Wire
            for $name $(<$($parameter),*>)?
        {
            fn encode(&self, bytes: &mut Vec<u8>) {
                match self {
                    $($name::$variant $(($value))? $({ $($field),* })? => {
                        bytes.push($tag);
                        $($value.encode(bytes);)?
                        $($($field.encode(bytes);)*)?
                    })*
                }
            }

            fn decode(from: &mut dyn std::io::Read) -> std::io::Result<Self> {
                match <u8 as $crate::helper::Wire>::decode(from)? {
                    $($tag => {
                        $(let $value = $crate::helper::Wire::decode(from)?;)?
                        $($(let $field = $crate::helper::Wire::decode(from)?;)*)?
                        Ok($name::$variant $(($value))? $({ $($field),* })?)
                    })*
                    _ => Err(std::io::ErrorKind::InvalidData.into()),
                }
            }
        }
    };
}
pub(crate) use wire;

wire!(enum Option<T> { 0 None, 1 Some(value) });
wire!(enum Result<T, E> { 0 Ok(value), 1 Err(error) });

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Wire for $type {
            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn decode(from: &mut dyn Read) -> io::Result<Self> {
                let mut bytes = [0; size_of::<Self>()];
                from.read_exact(&mut bytes).map(|()| Self::from_le_bytes(bytes))
            }
        }
    )*};
}

numbers!(u8 u32 u64 u128 usize f64);

/// Implements [`Wire`] for a type by converting it to and from another.
macro_rules! converted {
    ($type:ty as $carrier:ty, $there:expr, $back:expr) => {
        impl Wire for $type {
            fn encode(&self, bytes: &mut Vec<u8>) {
                let there: fn(&Self) -> $carrier = $there;
                there(self).encode(bytes);
            }

            fn decode(from: &mut dyn Read) -> io::Result<Self> {
                let back: fn($carrier) -> Option<Self> = $back;
                back(Wire::decode(from)?).ok_or(ErrorKind::InvalidData.into())
            }
        }
    };
}

converted!(() as u8, |()| 0, |_| Some(()));
converted!(bool as u8, |&flag| flag.into(), |byte| Some(byte != 0));
converted!(Duration as f64, Duration::as_secs_f64, |seconds| {
    Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
});
converted!(String as Vec<u8>, |text| text.clone().into(), |bytes| String::from_utf8(bytes).ok());
converted!(PathBuf as Vec<u8>, |path| path.as_os_str().as_bytes().into(), |bytes| {
    Some(OsString::from_vec(bytes).into())
});

impl<T: Wire> Wire for Vec<T> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.len().encode(bytes);
        self.iter().for_each(|element| element.encode(bytes));
    }

    fn decode(from: &mut dyn Read) -> io::Result<Self> {
        (0..usize::decode(from)?).map(|_| T::decode(from)).collect()
    }
}

impl<T: Wire> Wire for Box<T> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        T::encode(self, bytes);
    }

    fn decode(from: &mut dyn Read) -> io::Result<Self> {
        T::decode(from).map(Box::new)
    }
}
