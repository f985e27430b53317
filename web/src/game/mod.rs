//! The routes of `sprouts play`. The page sends what the player did, and shows what comes back.

mod action;
mod advice;
mod session;
mod setup;
mod view;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use sprouts_board::{Foul, Way, svg};
use sprouts_engine::Rules;
use sprouts_engine::play::Thinker;

use crate::assets::{self, Asset, assets};
use crate::guard::Guard;
use crate::refusal::{Refusal, blocking};
use action::{Action, Pick, Stroke};
use advice::{Explanation, Hint, Rating, Review};
use session::Session;
use setup::Setup;
use view::{Film, View};

/// How many games are kept. A page whose game was dropped starts it again from its record.
const MAX_GAMES: usize = 64;

const PAGE: &[Asset] = assets![
    "game/index.html",
    "game/game.css",
    "game/api.js",
    "game/board.js",
    "game/camera.js",
    "game/dock.js",
    "game/keyboard.js",
    "game/link.js",
    "game/main.js",
    "game/menus.js",
    "game/modes/lesson.js",
    "game/modes/play.js",
    "game/modes/puzzle.js",
    "game/modes/review.js",
    "game/pen.js",
    "game/picker.js",
    "game/pointers.js",
    "game/table.js",
    "game/words.js",
];

/// How the game is served.
pub struct GameOptions {
    /// Finds the computer's moves, and the hints.
    pub thinker: Thinker,
    /// How long it may search for one.
    pub think: Duration,
    /// The rules of a game for which the page names none.
    pub rules: Rules,
}

struct Games {
    options: GameOptions,
    /// The most recently used is last.
    sessions: Mutex<VecDeque<(String, Arc<Mutex<Session>>)>>,
}

type App = State<Arc<Games>>;
type Answer<T> = Result<Json<T>, Refusal>;

/// Serves the game until the future is dropped.
pub async fn serve_game(
    options: GameOptions,
    listener: std::net::TcpListener,
) -> std::io::Result<()> {
    let guard = Guard {
        local_only: listener.local_addr()?.ip().is_loopback(),
        owner_only: listener.local_addr()?.ip().is_loopback(),
        time: options.think.saturating_add(Duration::from_secs(60)),
    };
    let sessions = Mutex::default();
    let router: Router = assets::routes(PAGE)
        .route("/api/games", post(create))
        .route("/api/games/{id}", get(show).post(act))
        .route("/api/games/{id}/check", post(check))
        .route("/api/games/{id}/preview", post(preview))
        .route("/api/games/{id}/explanation", get(explain))
        .route("/api/games/{id}/rating", get(rate))
        .route("/api/games/{id}/review", get(review))
        .route("/api/games/{id}/drawing.svg", get(save))
        .with_state(Arc::new(Games { options, sessions }));
    crate::server::serve(guard.protect(router), listener, None).await
}

/// A game changes in single assignments, so one that a panic interrupted is still whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Games {
    fn find(&self, id: &str) -> Result<Arc<Mutex<Session>>, Refusal> {
        let mut sessions = lock(&self.sessions);
        let index = sessions.iter().position(|(known, _)| known == id);
        let found = index.and_then(|index| sessions.remove(index));
        let found = found.ok_or(Refusal::new(
            StatusCode::NOT_FOUND,
            "There is no such game.",
        ))?;
        sessions.push_back(found.clone());
        Ok(found.1)
    }

    fn keep(&self, session: Session) {
        let mut sessions = lock(&self.sessions);
        sessions.push_back((session.id.clone(), Arc::new(Mutex::new(session))));
        if sessions.len() > MAX_GAMES {
            sessions.pop_front();
        }
    }

    /// What the page shows now. The computer uses the time while a person looks at it.
    fn view(&self, session: &Session, film: Film, hint: Option<Hint>) -> View {
        if session.is_worth_pondering() {
            self.options.thinker.ponder(session.game.board());
        }
        View::of(session, film, hint)
    }
}

/// Runs work on one game, off the runtime.
async fn with_game<T: Send + 'static>(
    State(games): App,
    Path(id): Path<String>,
    work: impl FnOnce(&Games, &Mutex<Session>) -> Result<T, Refusal> + Send + 'static,
) -> Answer<T> {
    let session = games.find(&id)?;
    blocking(move || work(&games, &session)).await.map(Json)
}

async fn create(State(games): App, Json(setup): Json<Setup>) -> Answer<View> {
    blocking(move || {
        let session = Session::new(&setup, &games.options)?;
        let view = games.view(&session, Film::default(), None);
        games.keep(session);
        Ok(Json(view))
    })
    .await
}

async fn show(app: App, id: Path<String>) -> Answer<View> {
    with_game(app, id, |games, session| {
        Ok(games.view(&lock(session), Film::default(), None))
    })
    .await
}

/// An action, and the version of the game that the player saw.
#[derive(Deserialize)]
struct Act {
    version: u64,
    /// Whether the page shows no motion, and so wants no stages.
    #[serde(default)]
    still: bool,
    #[serde(flatten)]
    action: Action,
}

async fn act(app: App, id: Path<String>, Json(act): Json<Act>) -> Answer<View> {
    with_game(app, id, move |games, session| {
        let mut film = Film::after(lock(session).game.board());
        let watch = &mut |drawing: &_| {
            if !act.still {
                film.shoot(drawing);
            }
        };
        let hint = session::act(session, act.version, &act.action, &games.options, watch)?;
        Ok(games.view(&lock(session), film, hint))
    })
    .await
}

/// What a curve in the making would be if it ended now.
#[derive(Serialize)]
struct Verdict {
    foul: Option<String>,
    arrived: bool,
}

async fn check(app: App, id: Path<String>, Json(stroke): Json<Stroke>) -> Answer<Verdict> {
    with_game(app, id, move |_, session| {
        let traced = lock(session).trace(&stroke)?;
        let arrived = traced.is_ok();
        let foul = traced.err().filter(|foul| *foul != Foul::NoEnd);
        let foul = foul.map(|foul| foul.to_string());
        Ok(Verdict { foul, arrived })
    })
    .await
}

/// The choices for a picked move, and the curve that the present ones give.
#[derive(Serialize)]
struct Preview {
    ways: Vec<Way>,
    path: String,
}

async fn preview(app: App, id: Path<String>, Json(pick): Json<Pick>) -> Answer<Preview> {
    with_game(app, id, move |_, session| {
        let session = lock(session);
        let (ways, path) = session.route(&pick)?;
        let path = svg::latest_curve(&session.game.drawing().with_routed(path));
        Ok(Preview { ways, path })
    })
    .await
}

async fn explain(app: App, id: Path<String>) -> Answer<Explanation> {
    with_game(app, id, |games, session| {
        let drawing = lock(session).between_turns()?;
        Ok(Explanation::of(&drawing, &games.options))
    })
    .await
}

async fn rate(app: App, id: Path<String>) -> Answer<Rating> {
    with_game(app, id, |games, session| {
        let drawing = lock(session).between_turns()?;
        Rating::of(drawing.board(), &games.options)
    })
    .await
}

async fn review(app: App, id: Path<String>) -> Answer<Review> {
    with_game(app, id, |games, session| {
        let game = lock(session).game.clone();
        Ok(Review::of(&game, &games.options))
    })
    .await
}

async fn save(app: App, id: Path<String>) -> Result<impl IntoResponse, Refusal> {
    let Json(document) =
        with_game(app, id, |_, s| Ok(svg::document(lock(s).game.drawing()))).await?;
    let headers = [
        (header::CONTENT_TYPE, "image/svg+xml"),
        (
            header::CONTENT_DISPOSITION,
            "attachment; filename=\"sprouts.svg\"",
        ),
    ];
    Ok((headers, document))
}
