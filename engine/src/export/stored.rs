//! Reading proofs out of the database, as certificates of format 1.

use std::collections::HashSet;
use std::io::{self, Write};

use sprouts_proto::{FragmentId, TargetId};
use sprouts_search::CERTIFICATE_END;
use sprouts_verify::Options;

use crate::Engine;

/// Writes a target's certificate as a run of zstd frames, without the fragments in `written`, to
/// which it adds its own. The engine's own errors travel inside the I/O error.
pub fn write(
    engine: &Engine,
    target: u64,
    written: &mut HashSet<u64>,
    options: &Options,
    mut out: impl Write,
) -> io::Result<()> {
    let proof = engine.client.get_proof(TargetId { id: target });
    let proof = proof.map_err(io::Error::other)?;
    let line = |text: &str| zstd::bulk::compress(format!("{}\n", text.trim_end()).as_bytes(), 1);
    out.write_all(&line(&proof.header)?)?;
    for id in proof.fragments.into_iter().filter(|&id| written.insert(id)) {
        if options.is_stopped() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let fragment = engine.client.get_fragment(FragmentId { id });
        out.write_all(&fragment.map_err(io::Error::other)?.text)?;
    }
    out.write_all(&line(CERTIFICATE_END)?)
}
