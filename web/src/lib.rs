//! Internal to sprouts: the game and the dashboard, as HTTP routes and embedded pages.

mod assets;
mod dashboard;
mod game;
mod guard;
mod refusal;
mod server;

pub use dashboard::serve_dashboard;
pub use game::{GameOptions, serve_game};
pub use server::serve;
