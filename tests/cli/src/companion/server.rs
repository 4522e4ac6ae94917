//! The loopback HTTP server that Competitive Companion posts to, and that cph-submit polls.

use super::offer;
use super::payload::Payload;
use anyhow::{Context, Result};
use judging::report;
use oxhttp::Server;
use oxhttp::model::header::{CONNECTION, HOST, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use std::io::{ErrorKind, Read};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

const LARGEST_BODY_BYTES: u64 = 16 << 20;
/// A connection that is silent for this long is dropped.
const STALL: Duration = Duration::from_secs(5);
/// The extension gives up after 500 ms, so a slow import goes on after the reply.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

type Reply = (StatusCode, String);

/// A problem that has arrived, and where to say whether it was imported.
pub struct Delivery {
    pub payload: Payload,
    pub imported: Sender<bool>,
}

/// Listens on both loopback addresses, since `localhost` may mean either.
pub fn start(root: &Path, port: u16) -> Result<Receiver<Delivery>> {
    let (sender, deliveries) = mpsc::channel();
    let serve = |address: IpAddr| {
        let (sender, offer) = (sender.clone(), offer::path(root, port));
        Server::new(move |request| respond(request, &sender, &offer))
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

fn respond(
    request: &mut Request<Body>,
    deliveries: &Sender<Delivery>,
    offer: &Path,
) -> Response<Body> {
    // A refused body is never read, so the connection must end: what follows is not a request.
    let body = std::mem::take(request.body_mut());
    request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    let reply = match request.uri().path() {
        _ if !is_from_extension(request) => {
            Err((StatusCode::FORBIDDEN, "it comes from a web page".into()))
        }
        "/getSubmit" => serve_offer(request, offer),
        _ => read_payload(request, body).and_then(|payload| deliver(payload, deliveries)),
    };
    let (status, text) = reply.unwrap_or_else(|(status, reason)| {
        report::status(format_args!("refused a request: {reason}"));
        (status, reason)
    });
    Response::builder().status(status).body(text.into()).expect("the response is valid")
}

/// A page names its origin. One whose own domain was pointed at this machine names that as the host.
fn is_from_extension(request: &Request<Body>) -> bool {
    let values = |name| {
        request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default())
    };
    let is_loopback = |host: &str| {
        let name =
            host.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(':').unwrap_or(host);
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
    };
    values(ORIGIN).all(|origin| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme)))
        && values(HOST).all(is_loopback)
}

fn serve_offer(request: &Request<Body>, offer: &Path) -> Result<Reply, Reply> {
    // A page cannot add this header without naming its origin.
    if request.method() != Method::GET
        || request.headers().get("cph-submit").is_none_or(|value| value != "true")
    {
        return Err((StatusCode::FORBIDDEN, "it does not come from cph-submit".into()));
    }
    Ok((StatusCode::OK, offer::collect(offer).unwrap_or(offer::NO_OFFER.into())))
}

fn deliver(payload: Payload, deliveries: &Sender<Delivery>) -> Result<Reply, Reply> {
    let (imported, result) = mpsc::channel();
    let sent = deliveries.send(Delivery { payload, imported });
    sent.map_err(|_| (StatusCode::SERVICE_UNAVAILABLE, "a problem needs `make listen`".into()))?;
    Ok(match result.recv_timeout(LONGEST_WAIT) {
        Ok(false) => (StatusCode::INTERNAL_SERVER_ERROR, "the import failed".into()),
        _ => (StatusCode::OK, String::new()),
    })
}

fn read_payload(request: &Request<Body>, body: Body) -> Result<Payload, Reply> {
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
