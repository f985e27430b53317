//! Internal to sprouts: the gRPC protocol.

pub mod dial;
pub mod facts;
pub mod neighbour;
pub mod pem;
mod token;

#[allow(missing_docs, clippy::all)]
mod generated {
    tonic::include_proto!("sprouts.v1");
}

pub use generated::*;
pub use prost::Message;
pub use prost::bytes::Bytes;
pub use token::{BadToken, Role, Token, data_folder};

/// The version of the conversation between a coordinator and a worker.
pub const PROTOCOL: u32 = 2;

/// The largest message that either side accepts.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// The protocol's description, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// Anything that a worker says.
pub type Up = from_worker::Message;

/// Anything that a coordinator says to a worker.
pub type Down = to_worker::Message;
