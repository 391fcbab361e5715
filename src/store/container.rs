//! The frame of a file: a line that says what it is, a version, one value, and a checksum.

use std::io::{self, BufWriter, Read, Write};

use flate2::{Crc, CrcWriter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Cause;

const VERSION: u32 = 1;

pub(crate) const SAVED_RUN: Container = Container { kind: "saved run" };
pub(crate) const CHECKPOINT: Container = Container { kind: "checkpoint" };

#[derive(Clone, Copy)]
pub(crate) struct Container {
    kind: &'static str,
}

impl Container {
    pub(crate) fn first_line(self) -> String {
        format!("thermodularity {}\n", self.kind)
    }

    pub(crate) fn write(self, file: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
        let header = [self.first_line().as_bytes(), &VERSION.to_le_bytes()].concat();
        let sum = write_summed(file, &header, value)?;
        file.write_all(&sum.to_le_bytes())
    }

    /// Only bytes that the file really has are ever allocated, and only once it has proved to be of
    /// this kind. Nothing is decoded unless the checksum holds.
    pub(crate) fn read<T: DeserializeOwned>(self, mut file: impl Read) -> Result<T, Cause> {
        let (line, mut bytes) = (self.first_line(), Vec::new());
        file.by_ref().take(line.len() as u64).read_to_end(&mut bytes)?;
        if bytes.is_empty() || !line.as_bytes().starts_with(&bytes) {
            return Err(Cause::Foreign(self.kind));
        }
        file.read_to_end(&mut bytes)?;

        let cut = || Cause::Truncated("its contents");
        let rest = bytes.get(line.len()..).ok_or_else(cut)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(Cause::Newer { version, latest: VERSION });
        }
        let (value, sum) = rest.split_last_chunk::<4>().ok_or_else(cut)?;
        let mut crc = Crc::new();
        crc.update(&bytes[..bytes.len() - sum.len()]);
        if crc.sum() != u32::from_le_bytes(*sum) {
            return Err(Cause::Damaged(
                "it was cut short or changed, as its checksum shows".into(),
            ));
        }
        super::decode(value)
    }
}

/// Writes a header and a value, and returns their CRC-32.
pub(super) fn write_summed(
    file: &mut dyn Write,
    header: &[u8],
    value: &impl Serialize,
) -> io::Result<u32> {
    let mut summed = BufWriter::new(CrcWriter::new(file));
    summed.write_all(header)?;
    rmp_serde::encode::write_named(&mut summed, value).map_err(|error| match error {
        rmp_serde::encode::Error::InvalidValueWrite(cause) => cause.into(),
        other => io::Error::other(other),
    })?;
    Ok(summed.into_inner()?.crc().sum())
}
