//! What every request passes: bounds on size and time, and no requests from other sites' pages.

use std::net::IpAddr;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use sprouts_proto::neighbour::is_anothers;

use crate::refusal::Refusal;
use crate::server::Caller;

const MAX_BODY_BYTES: usize = 256 << 10;

const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Clone, Copy)]
pub struct Guard {
    /// Whether the server is for this machine alone, with nothing else to keep others out.
    pub local_only: bool,
    /// Whether the other users of this machine are kept out too.
    pub owner_only: bool,
    /// How long a request may take, reading its body included.
    pub time: Duration,
}

impl Guard {
    pub fn protect(self, router: Router) -> Router {
        let limited = router.layer(DefaultBodyLimit::max(MAX_BODY_BYTES));
        limited.layer(middleware::from_fn_with_state(self, pass))
    }

    fn check(self, request: &Request) -> Result<(), Refusal> {
        let is_neighbour = |caller: &Caller| is_anothers(caller.from.port(), caller.port);
        if self.owner_only && request.extensions().get().is_some_and(is_neighbour) {
            let reason = "This server answers only to the user who started it.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
        let headers = request.headers();
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let host = text(header::HOST).unwrap_or_default();
        // Another site can point its own name at this machine, and would then be of the same origin.
        if self.local_only && !is_local(host) {
            let reason = "This server answers only to localhost and loopback addresses.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
        let is_ours = |origin: &str| {
            origin
                .split_once("://")
                .is_some_and(|(_, name)| name == host)
        };
        if !text(header::ORIGIN).is_none_or(is_ours) {
            let reason = "Requests from the pages of other sites are refused.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
        Ok(())
    }
}

fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

async fn pass(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request took too long.");
    let answer = match guard.check(&request) {
        Ok(()) => tokio::time::timeout(guard.time, next.run(request))
            .await
            .map_err(too_slow),
        Err(refusal) => Err(refusal),
    };
    let mut response = answer.into_response();
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}
