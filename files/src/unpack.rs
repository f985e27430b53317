//! Unpacking what zstd has compressed, in bounded memory.

use std::io::{self, BufReader, Cursor, Read};

use zstd::stream::raw::{InBuffer, Operation, OutBuffer, WriteBuf};
use zstd::zstd_safe::{self, DCtx, DParameter};

/// The largest window that the format allows, which `zstd --long=31` asks for.
const MAX_WINDOW_LOG: u32 = 31;

/// The bytes of `source`, unpacked if they start as a zstd frame does.
pub fn unpacked<'a>(mut source: impl Read + 'a, memory: usize) -> Box<dyn Read + 'a> {
    let mut magic = Vec::new();
    // An error here comes again at the next read, which can report it.
    _ = source.by_ref().take(4).read_to_end(&mut magic);
    // `pzstd` starts with a skippable frame.
    let is_packed = matches!(
        magic[..],
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18]
    );
    let whole = Cursor::new(magic).chain(source);
    match is_packed {
        true => Box::new(zstd::stream::zio::Reader::new(
            BufReader::new(whole),
            Decoder::new(memory),
        )),
        false => Box::new(whole),
    }
}

/// A window takes memory only as far as it has been filled, so a small file may ask for any.
struct Decoder {
    context: DCtx<'static>,
    unpacked: usize,
    memory: usize,
}

impl Decoder {
    fn new(memory: usize) -> Self {
        let mut context = DCtx::create();
        // Where addresses are too short for this, the usual limit stays.
        _ = context.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG));
        Self {
            context,
            unpacked: 0,
            memory,
        }
    }
}

impl Operation for Decoder {
    fn run<C: WriteBuf + ?Sized>(
        &mut self,
        input: &mut InBuffer<'_>,
        output: &mut OutBuffer<'_, C>,
    ) -> io::Result<usize> {
        let before = output.pos();
        let hint = self.context.decompress_stream(output, input);
        self.unpacked += output.pos() - before;
        if self.context.sizeof().min(self.unpacked) > self.memory {
            let why = "unpacking it takes too much memory; raise --memory, or unpack it first";
            return Err(io::Error::other(why));
        }
        hint.map_err(|code| io::Error::other(zstd_safe::get_error_name(code)))
    }

    fn finish<C: WriteBuf + ?Sized>(
        &mut self,
        _: &mut OutBuffer<'_, C>,
        finished_frame: bool,
    ) -> io::Result<usize> {
        match finished_frame {
            true => Ok(0),
            false => Err(io::Error::other("the compressed data is cut off")),
        }
    }
}
