//! Tokens and TLS.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use crate::support::{Finished, Process, REMOTE, Scratch, assert_published};

#[test]
fn an_address_beyond_loopback_needs_two_different_tokens() {
    let scratch = Scratch::new();
    scratch.write("token", "sesame");
    for flags in [
        "--listen 0.0.0.0:0",
        "--http 0.0.0.0:0",
        "--listen 0.0.0.0:0 --worker-token-file token",
    ] {
        scratch
            .run(&format!("coordinator {flags}"))
            .expect(2)
            .says("--insecure");
    }
    scratch
        .run("coordinator --worker-token-file token --operator-token-file token")
        .expect(2)
        .says("must differ");
}

#[test]
fn each_token_opens_only_its_own_service_and_none_is_logged() {
    let scratch = Scratch::new();
    scratch.write("worker", "\u{feff}sesame-worker\r\n");
    scratch.write("operator", "sesame-operator\n");
    let coordinator =
        scratch.coordinator("--worker-token-file worker --operator-token-file operator");
    for flags in ["", "--worker-token-file operator"] {
        let refused = scratch
            .worker(flags)
            .finish()
            .expect(1)
            .says("worker token");
        assert!(!refused.stdout.contains("sesame"));
    }
    for flags in ["", "--operator-token-file worker"] {
        scratch
            .run(&format!("status {REMOTE} {flags}"))
            .expect(1)
            .says("operator token");
    }
    let _worker = scratch.worker("--worker-token-file worker");
    let solved = scratch
        .command(&format!("solve 4 --json {REMOTE}"))
        .env("SPROUTS_OPERATOR_TOKEN", "sesame-operator")
        .output();
    assert_published(&Finished::from(solved.unwrap()).expect(0).json());
    assert!(!coordinator.log().contains("sesame"));
}

const OWN_TOKEN: &str = "home/sprouts/operator.token";

/// As a user who has no token of this coordinator's.
fn as_neighbour(scratch: &Scratch, words: &str) -> Finished {
    let mut command = scratch.command(&format!("{words} {REMOTE}"));
    command
        .env("XDG_DATA_HOME", scratch.path("neighbour"))
        .output()
        .unwrap()
        .into()
}

fn dashboard(coordinator: &Process) -> TcpStream {
    let log = coordinator.log();
    let line = log
        .lines()
        .find(|line| line.contains("serving the dashboard"))
        .unwrap();
    TcpStream::connect(line.split("://").nth(1).unwrap().split('"').next().unwrap()).unwrap()
}

fn get_status(mut stream: impl Read + Write, token: &str) -> String {
    let token = token.trim();
    write!(
        stream,
        "GET /api/status HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
    )
    .unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    String::from_utf8_lossy(&status[9..]).into()
}

#[test]
fn by_default_only_the_user_who_started_a_coordinator_is_let_in() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--http 127.0.0.1:0");
    let _worker = scratch.worker("");
    assert_published(&scratch.json(&format!("solve 4 {REMOTE}")));
    as_neighbour(&scratch, "status")
        .expect(1)
        .says("operator token");
    as_neighbour(&scratch, "worker")
        .expect(1)
        .says("worker token");
    assert_eq!(get_status(dashboard(&coordinator), ""), "401");
    assert_eq!(
        get_status(dashboard(&coordinator), &scratch.read(OWN_TOKEN)),
        "200"
    );
    assert!(coordinator.log().contains(OWN_TOKEN));
    for (file, token) in scratch.files("home") {
        assert_eq!(
            fs::metadata(file).unwrap().permissions().mode() & 0o777,
            0o600
        );
        assert!(
            !coordinator
                .log()
                .contains(String::from_utf8(token).unwrap().trim())
        );
    }
}

#[test]
fn a_users_own_token_lasts_and_is_refused_once_others_can_read_it() {
    let scratch = Scratch::new();
    drop(scratch.coordinator(""));
    let token = scratch.read(OWN_TOKEN);
    drop(scratch.coordinator(""));
    assert_eq!(scratch.read(OWN_TOKEN), token);
    fs::set_permissions(scratch.path(OWN_TOKEN), PermissionsExt::from_mode(0o644)).unwrap();
    scratch
        .run("coordinator --listen 127.0.0.1:0 --time-limit 0s")
        .expect(2)
        .says("other users");
}

#[test]
fn an_insecure_coordinator_lets_anyone_in() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--insecure");
    as_neighbour(&scratch, "status").expect(0);
}

#[test]
fn a_file_that_holds_no_certificate_or_key_is_refused_at_once() {
    let scratch = Scratch::new();
    issue(&scratch, "ours", &["client"]);
    scratch.write("notes", "not a certificate");
    scratch.write(
        "cut",
        "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n",
    );
    for command in ["worker", "status", "solve 3"] {
        for flags in [
            "--tls-ca notes",
            "--tls-ca cut",
            "--tls-ca client.key",
            "--tls-ca ours.pem --tls-cert client.pem --tls-key notes",
        ] {
            scratch
                .run(&format!("{command} {REMOTE} {flags}"))
                .expect(2)
                .says("holds no");
        }
    }
    let words = "coordinator --listen 127.0.0.1:0 --tls-cert client.pem --tls-key client.key --tls-client-ca notes";
    scratch.run(words).expect(2).says("holds no certificate");
}

#[test]
fn no_wait_for_a_silent_peer_is_endless() {
    let scratch = Scratch::new();
    issue(&scratch, "ours", &[]);
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let peer = format!("--coordinator {}", silent.local_addr().unwrap());
    let workers = ["", "--tls-ca ours.pem"]
        .map(|tls| scratch.spawn(&format!("worker --threads 1 {peer} {tls}")));
    let operators =
        ["", "--tls-ca ours.pem"].map(|tls| scratch.spawn(&format!("status {peer} {tls}")));
    let coordinator = scratch.coordinator("--http 127.0.0.1:0");
    dashboard(&coordinator)
        .read_to_end(&mut Vec::new())
        .unwrap();
    for mut worker in workers {
        worker.await_log("trying again");
    }
    for operator in operators {
        operator.finish().expect(1);
    }
}

/// Writes `AUTHORITY.pem`, and a certificate and key signed by it for each name.
fn issue(scratch: &Scratch, authority: &str, names: &[&str]) {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
        .distinguished_name
        .push(rcgen::DnType::CommonName, authority);
    let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    scratch.write(&format!("{authority}.pem"), issuer.pem());
    for name in names {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new(["127.0.0.1".to_owned()])
            .unwrap()
            .signed_by(&key, &issuer)
            .unwrap();
        scratch.write(&format!("{name}.pem"), certificate.pem());
        scratch.write(&format!("{name}.key"), key.serialize_pem());
    }
}

#[test]
fn mutual_tls_admits_only_clients_of_its_authority() {
    let scratch = Scratch::new();
    issue(&scratch, "ours", &["server", "client"]);
    issue(&scratch, "theirs", &["stranger"]);
    let _coordinator =
        scratch.coordinator("--tls-cert server.pem --tls-key server.key --tls-client-ca ours.pem");
    let client = "--tls-ca ours.pem --tls-cert client.pem --tls-key client.key";
    let _worker = scratch.worker(client);
    assert_published(&scratch.json(&format!("solve 5 {REMOTE} {client}")));

    scratch
        .run(&format!("status {REMOTE}"))
        .expect(1)
        .says("--tls-ca");
    for flags in [
        "--tls-ca ours.pem",
        &client.replace("client", "stranger"),
        &client.replace("ours", "theirs"),
    ] {
        scratch.run(&format!("status {REMOTE} {flags}")).expect(1);
    }
}
