//! Who may connect.

use std::net::SocketAddr;

use sprouts_proto::{BadToken, Role, Token};
use tonic::service::Interceptor;
use tonic::{Request, Status};

/// A coordinator's access rules. A role that has no token is open to anyone.
#[derive(Clone, Default)]
pub struct Access {
    /// What workers must show.
    pub worker_token: Option<Token>,
    /// What operators must show.
    pub operator_token: Option<Token>,
    /// Whether it may do without tokens.
    pub insecure: bool,
    /// The keys for TLS.
    pub tls: Option<Tls>,
}

/// The contents of PEM files.
#[derive(Clone)]
pub struct Tls {
    /// The server's certificate chain.
    pub certificate: Vec<u8>,
    /// Its private key.
    pub key: Vec<u8>,
    /// The authority that must have signed each client's certificate, for mutual TLS.
    pub client_authority: Option<Vec<u8>>,
}

impl Access {
    /// Whether these rules are fit for listening on an address.
    pub fn check_address(&self, address: SocketAddr) -> Result<(), String> {
        match (&self.worker_token, &self.operator_token) {
            (Some(worker), Some(operator)) if worker.same_as(operator) => Err(
                "the worker and operator tokens must differ, or every worker could give orders"
                    .into(),
            ),
            (Some(_), Some(_)) => Ok(()),
            _ if self.insecure || address.ip().to_canonical().is_loopback() => Ok(()),
            _ => Err(format!(
                "{address} can be reached from other machines; give --worker-token-file and --operator-token-file, or --insecure"
            )),
        }
    }

    /// Gives each role that has no token this user's own, unless it may do without.
    pub fn close(&mut self) -> Result<(), BadToken> {
        for (role, token) in [
            (Role::Worker, &mut self.worker_token),
            (Role::Operator, &mut self.operator_token),
        ] {
            if token.is_none() && !self.insecure {
                *token = Some(Token::make_own(role)?);
            }
        }
        Ok(())
    }

    /// Whether someone who shows this token, or none, is an operator.
    pub fn admits_operator(&self, offered: Option<&str>) -> bool {
        admits(self.operator_token.as_ref(), offered)
    }

    pub(super) fn worker_gate(&self) -> Gate {
        Gate {
            token: self.worker_token.clone(),
            role: Role::Worker,
        }
    }

    pub(super) fn operator_gate(&self) -> Gate {
        Gate {
            token: self.operator_token.clone(),
            role: Role::Operator,
        }
    }
}

fn admits(token: Option<&Token>, offered: Option<&str>) -> bool {
    token.is_none_or(|token| offered.is_some_and(|offered| token.matches(offered)))
}

/// Refuses calls that lack a token, before their messages are read.
#[derive(Clone)]
pub struct Gate {
    token: Option<Token>,
    role: Role,
}

impl Interceptor for Gate {
    fn call(&mut self, request: Request<()>) -> tonic::Result<Request<()>> {
        let header = request
            .metadata()
            .get("authorization")
            .and_then(|value| value.to_str().ok());
        if admits(
            self.token.as_ref(),
            header.and_then(|header| header.strip_prefix("Bearer ")),
        ) {
            return Ok(request);
        }
        let role = self.role;
        Err(Status::unauthenticated(format!(
            "the {role} token is missing or wrong; give it with --{role}-token-file"
        )))
    }
}
