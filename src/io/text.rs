//! From bytes, gzipped or not, to lines of text.

use std::io::{Cursor, ErrorKind, Read, Take};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use memchr::memchr;

use super::{Parsed, foreign, limits};
use crate::error::Cause;

const BLOCK_BYTES: usize = 1 << 16;
const HEAD_BYTES: usize = 1 << 18;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A stream of valid text, in which every kind of line end has become `\n`.
pub(super) struct Text<'a> {
    bytes: Bytes<'a>,
    decoder: Decoder,
    buffer: String,
    /// Where the unread part of the buffer starts.
    start: usize,
    /// The number of the line that was read last.
    line: usize,
    ended: bool,
    /// Whether the last block ended in `\r`, so that a `\n` next belongs to the same line end.
    after_return: bool,
}

enum Bytes<'a> {
    Plain(Box<dyn Read + 'a>),
    /// `Take` counts the packed bytes.
    Gzip {
        stream: Box<MultiGzDecoder<Take<Box<dyn Read + 'a>>>>,
        unpacked: u64,
    },
}

impl<'a> Text<'a> {
    /// A byte-order mark overrules `encoding`, which overrules an XML declaration.
    pub(super) fn new(
        mut source: impl Read + 'a,
        encoding: Option<&'static Encoding>,
    ) -> Parsed<Self> {
        let mut magic = Vec::new();
        source.by_ref().take(2).read_to_end(&mut magic)?;
        let is_gzip = magic == GZIP_MAGIC;
        let source: Box<dyn Read + 'a> = Box::new(Cursor::new(magic).chain(source));
        let mut bytes = if is_gzip {
            Bytes::Gzip { stream: MultiGzDecoder::new(source.take(u64::MAX)).into(), unpacked: 0 }
        } else {
            Bytes::Plain(source)
        };
        let block = bytes.next_block()?;
        #[cfg(feature = "xml")]
        let encoding = encoding.or_else(|| declared_encoding(&block));
        let (decoder, buffer) = (encoding.unwrap_or(UTF_8).new_decoder(), String::new());
        let mut text =
            Self { bytes, decoder, buffer, start: 0, line: 0, ended: false, after_return: false };
        text.decode(&block).map_err(|error| foreign::binary(&block).map_or(error, Into::into))?;
        Ok(text)
    }

    /// The first lines, which stay unread.
    pub(super) fn head(&mut self) -> Parsed<&str> {
        while !self.ended && self.buffer.len() < HEAD_BYTES {
            self.fill()?;
        }
        let whole_lines = self.buffer.rfind('\n').filter(|_| !self.ended);
        Ok(&self.buffer[..whole_lines.unwrap_or(self.buffer.len())])
    }

    /// The next line, with its number.
    #[inline]
    pub(super) fn next_line(&mut self) -> Parsed<Option<(usize, &str)>> {
        let mut length = 0;
        loop {
            let unread = &self.buffer.as_bytes()[self.start..];
            let found = memchr(b'\n', &unread[length..]);
            length = found.map_or(unread.len(), |at| length + at);
            limits::check("the length of this line in bytes", length, limits::MAX_LINE_BYTES)
                .map_err(|cause| cause.at(self.line + 1))?;
            if found.is_some() {
                break;
            } else if self.ended {
                return Ok(None);
            }
            self.fill()?;
        }
        let start = self.start;
        self.start += length + 1;
        self.line += 1;
        Ok(Some((self.line, &self.buffer[start..start + length])))
    }

    /// The whole text, for the formats that are not made of lines.
    pub(super) fn into_document(mut self) -> Parsed<String> {
        while !self.ended {
            self.fill()?;
            let what = "the size of the document in bytes";
            limits::check(what, self.buffer.len(), limits::MAX_DOCUMENT_BYTES)?;
        }
        Ok(self.buffer)
    }

    #[cold]
    fn fill(&mut self) -> Parsed<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let block = self.bytes.next_block()?;
        self.decode(&block)
    }

    fn decode(&mut self, block: &[u8]) -> Parsed<()> {
        self.ended = block.len() < BLOCK_BYTES;
        let room = self.decoder.max_utf8_buffer_length_without_replacement(block.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let (outcome, _) =
            self.decoder.decode_to_string_without_replacement(block, &mut text, self.ended);
        // No text has NULs, but binary files and UTF-16 without its mark do.
        let nul = memchr(0, text.as_bytes());
        self.append(&text[..nul.unwrap_or(text.len())]);
        if outcome != DecoderResult::InputEmpty || nul.is_some() {
            let line = self.line + line_at(&self.buffer, self.buffer.len());
            return Err(Cause::Encoding(self.decoder.encoding().name()).at(line));
        }
        if self.ended && !self.buffer.is_empty() && !self.buffer.ends_with('\n') {
            self.buffer.push('\n');
        }
        Ok(())
    }

    fn append(&mut self, text: &str) {
        let mut rest = text.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(text);
        while let Some(at) = memchr(b'\r', rest.as_bytes()) {
            self.buffer.push_str(&rest[..at]);
            self.buffer.push('\n');
            rest = rest[at + 1..].strip_prefix('\n').unwrap_or(&rest[at + 1..]);
        }
        self.buffer.push_str(rest);
        self.after_return = text.ends_with('\r');
    }
}

impl Bytes<'_> {
    fn next_block(&mut self) -> Result<Vec<u8>, Cause> {
        let mut block = Vec::with_capacity(BLOCK_BYTES);
        match self {
            Self::Plain(stream) => _ = stream.take(BLOCK_BYTES as u64).read_to_end(&mut block)?,
            Self::Gzip { stream, unpacked } => {
                let read = stream.take(BLOCK_BYTES as u64).read_to_end(&mut block);
                *unpacked += read.map_err(|error| match error.kind() {
                    ErrorKind::UnexpectedEof => Cause::Truncated("the end of its gzip stream"),
                    _ => error.into(),
                })? as u64;
                if *unpacked > limits::FREELY_UNPACKED_BYTES {
                    let packed = u64::MAX - stream.get_ref().limit();
                    let (ratio, limit) = (*unpacked / packed.max(1), limits::MAX_UNPACKING_RATIO);
                    let what = "the ratio of unpacked to packed size";
                    limits::check(what, ratio as usize, limit as usize)?;
                }
            }
        }
        Ok(block)
    }
}

#[cfg(feature = "xml")]
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let start = Some(start).filter(|start| start.starts_with(b"<?xml"))?;
    let Ok(quick_xml::events::Event::Decl(declaration)) =
        quick_xml::Reader::from_reader(start).read_event()
    else {
        return None;
    };
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// The number of the line that holds this byte.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}
