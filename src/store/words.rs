//! Long lists of numbers as one string of little-endian bytes, for `#[serde(with = "…")]`.
//! A list is then copied in one piece, and not encoded a number at a time.

use std::ops::Deref;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

/// A number, or a fixed count of them.
pub(crate) trait Word: Sized {
    const SIZE: usize;
    fn write(&self, bytes: &mut [u8]);
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! numbers {
    ($($number:ty => $stored:ty),*) => {$(
        impl Word for $number {
            const SIZE: usize = size_of::<$stored>();

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&(*self as $stored).to_le_bytes());
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                <$stored>::from_le_bytes(std::array::from_fn(|at| bytes[at])) as Self
            }
        }
    )*};
}
numbers!(u8 => u8, u16 => u16, u32 => u32, usize => u64, f64 => f64);

impl<W: Word, const N: usize> Word for [W; N] {
    const SIZE: usize = N * W::SIZE;

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.iter().zip(bytes.chunks_exact_mut(W::SIZE)).for_each(|(word, own)| word.write(own));
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        std::array::from_fn(|at| W::read(&bytes[at * W::SIZE..][..W::SIZE]))
    }
}

pub(crate) fn serialize<W: Word, S: Serializer>(
    words: &impl Deref<Target = [W]>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut bytes = vec![0; words.len() * W::SIZE];
    words.iter().zip(bytes.chunks_exact_mut(W::SIZE)).for_each(|(word, own)| word.write(own));
    serializer.serialize_bytes(&bytes)
}

pub(crate) fn deserialize<'de, W: Word, L: Deref<Target = [W]> + FromIterator<W>, D>(
    deserializer: D,
) -> Result<L, D::Error>
where
    D: Deserializer<'de>,
{
    let bytes = <&[u8]>::deserialize(deserializer)?;
    match bytes.len().is_multiple_of(W::SIZE) {
        true => Ok(bytes.chunks_exact(W::SIZE).map(W::read).collect()),
        false => Err(D::Error::invalid_length(bytes.len(), &"whole numbers")),
    }
}
