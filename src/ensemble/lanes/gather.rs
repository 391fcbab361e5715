//! Look-ups in which every lane reads a row of its own.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::vector::{HALVES, LANES, Lanes, WIDTH, both};

/// A row for each label or place.
pub(super) type Table = Vec<[u32; LANES]>;

/// Where each lane's entry in the row that it names lies, in a flattened [`Table`].
#[inline(always)]
pub(super) fn cells<S: Simd>(simd: S, rows: u32x16<S>, half: usize) -> u32x16<S> {
    const LANE_NUMBERS: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    (rows << LANES.ilog2()) + (u32x16::load_array(simd, LANE_NUMBERS) + (half * WIDTH) as u32)
}

/// The entries in these cells.
#[inline(always)]
pub(super) fn gather<S: Simd>(
    simd: S,
    table: &Table,
    cells: [u32x16<S>; HALVES],
) -> [u32x16<S>; HALVES] {
    let (entries, mut buffer) = (table.as_flattened(), Lanes::<u32>::default());
    both!(|half| buffer.store(half, cells[half]));
    // If the compiler could see the buffer, it would move each number in and out of a vector
    // register. Plain loads and stores are faster, and within 5% of an unchecked gather instruction.
    let buffer = std::hint::black_box(&mut buffer);
    for cell in &mut buffer.0 {
        *cell = entries[*cell as usize];
    }
    both!(|half| buffer.load(simd, half))
}

/// The entries in the cells `to`, less those in the cells `from`.
#[inline(always)]
pub(super) fn differences<S: Simd>(
    simd: S,
    table: &Table,
    [from, to]: [&Lanes<u32>; 2],
) -> [u32x16<S>; HALVES] {
    let (entries, mut buffer) = (table.as_flattened(), Lanes::<u32>::default());
    let (buffer, from, to) = std::hint::black_box((&mut buffer, from, to));
    for lane in 0..LANES {
        buffer[lane] = entries[to[lane] as usize].wrapping_sub(entries[from[lane] as usize]);
    }
    both!(|half| buffer.load(simd, half))
}
