//! The loopback HTTP server that the extension posts to.

use super::payload::Payload;
use anyhow::{Context, Result};
use oxhttp::Server;
use oxhttp::model::header::{CONNECTION, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use std::io::{ErrorKind, Read};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

const LARGEST_BODY_BYTES: u64 = 16 << 20;
/// A connection that is silent for this long is dropped.
const STALL: Duration = Duration::from_secs(5);
/// The extension gives up after 500 ms, so a slow import goes on after the reply.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// A problem that has arrived, and where to say whether it was imported.
pub struct Delivery {
    pub payload: Payload,
    pub imported: Sender<bool>,
}

/// Listens on both loopback addresses, since `localhost` may mean either.
pub fn start(port: u16) -> Result<Receiver<Delivery>> {
    let (sender, deliveries) = mpsc::channel();
    let serve = |address: IpAddr| {
        let sender = sender.clone();
        Server::new(move |request| respond(request, &sender))
            .bind((address, port))
            .with_global_timeout(STALL)
            .spawn()
    };
    serve(Ipv4Addr::LOCALHOST.into())
        .and_then(|_| match serve(Ipv6Addr::LOCALHOST.into()) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
            // A machine may have no IPv6.
            _ => Ok(deliveries),
        })
        .with_context(|| format!("cannot listen on port {port}; PORT= or --port names another"))
}

fn respond(request: &mut Request<Body>, deliveries: &Sender<Delivery>) -> Response<Body> {
    // A refused body is never read, so the connection must end: what follows is not a request.
    let body = std::mem::take(request.body_mut());
    request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    let (status, text) = match read_payload(request, body) {
        Ok(payload) => {
            let (imported, result) = mpsc::channel();
            deliveries.send(Delivery { payload, imported }).ok();
            match result.recv_timeout(LONGEST_WAIT) {
                Ok(false) => (StatusCode::INTERNAL_SERVER_ERROR, "the import failed".into()),
                _ => (StatusCode::OK, String::new()),
            }
        }
        Err((status, reason)) => {
            eprintln!("refused a request: {reason}");
            (status, reason)
        }
    };
    Response::builder().status(status).body(text.into()).expect("the response is valid")
}

fn read_payload(request: &Request<Body>, body: Body) -> Result<Payload, (StatusCode, String)> {
    let is_extension = |origin: &HeaderValue| {
        EXTENSION_SCHEMES.iter().any(|scheme| origin.as_bytes().starts_with(scheme.as_bytes()))
    };
    if !request.headers().get_all(ORIGIN).iter().all(is_extension) {
        return Err((StatusCode::FORBIDDEN, "it comes from a web page".into()));
    }
    if request.method() != Method::POST {
        return Err((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST".into()));
    }
    let too_large = (
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("its body is over {} MB", LARGEST_BODY_BYTES >> 20),
    );
    if body.len() > Some(LARGEST_BODY_BYTES) {
        return Err(too_large);
    }
    let mut json = Vec::new();
    if let Err(error) = body.take(LARGEST_BODY_BYTES + 1).read_to_end(&mut json) {
        return Err((StatusCode::BAD_REQUEST, format!("its body did not arrive: {error}")));
    }
    if json.len() as u64 > LARGEST_BODY_BYTES {
        return Err(too_large);
    }
    serde_json::from_slice(&json).map_err(|error| {
        (StatusCode::BAD_REQUEST, format!("it is not a problem: {:.200}", error.to_string()))
    })
}
