//! Serving one folder to this machine.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::dist;

pub fn listen(port: u16) -> Result<Server> {
    Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        anyhow!("cannot listen on port {port}: {cause}; choose another with --port")
    })
}

/// Answers until the process is stopped.
pub fn run(server: &Server, folder: &Path) -> Result<()> {
    let folder =
        &folder.canonicalize().with_context(|| format!("cannot serve {}", folder.display()))?;
    dist::status("Serving", format_args!("http://{}/ until Ctrl+C", server.server_addr()));
    std::thread::scope(|scope| {
        for request in server.incoming_requests() {
            // A browser that leaves in the middle of a file is no fault.
            scope.spawn(move || _ = answer(request, folder));
        }
    });
    Ok(())
}

fn answer(request: Request, folder: &Path) -> std::io::Result<()> {
    if !matches!(request.method(), Method::Get | Method::Head) {
        return request.respond(Response::empty(405));
    }
    // Another site can point a name of its own at this machine, and then read what is served.
    let host = request.headers().iter().find(|it| it.field.equiv("Host"));
    if !host.is_none_or(|it| {
        matches!(it.value.as_str().split(':').next(), Some("127.0.0.1" | "localhost"))
    }) {
        return request.respond(Response::empty(403));
    }
    let Some((path, file)) =
        locate(request.url(), folder).and_then(|path| Some((path.clone(), File::open(path).ok()?)))
    else {
        return request
            .respond(Response::from_string("There is no such file.").with_status_code(404));
    };
    let mut response = Response::from_file(file);
    for (name, value) in [("Content-Type", media_type(&path)), ("Cache-Control", "no-cache")] {
        response.add_header(Header::from_bytes(name, value).expect("both are ASCII"));
    }
    request.respond(response)
}

/// The file that an address names, if it is within the folder once links and `..` are followed.
fn locate(address: &str, folder: &Path) -> Option<PathBuf> {
    let path = percent_decode_str(address.split('?').next()?).decode_utf8().ok()?;
    let names: Vec<_> = path.split('/').filter(|name| !name.is_empty()).collect();
    // Windows would take these for a drive or another machine.
    if names.iter().any(|name| name.contains(['\\', ':'])) {
        return None;
    }
    let path = folder.join(PathBuf::from_iter(names));
    let file = if path.is_dir() { path.join("index.html") } else { path };
    file.canonicalize().ok().filter(|file| file.starts_with(folder) && file.is_file())
}

fn media_type(file: &Path) -> &'static str {
    match file.extension().and_then(|it| it.to_str()).unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "wasm" => "application/wasm",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use super::*;

    #[test]
    fn only_the_folder_is_served_and_only_to_this_machine() -> Result<()> {
        let home = tempfile::tempdir()?;
        let folder = home.path().join("web");
        std::fs::create_dir(&folder)?;
        for (file, text) in
            [("web/index.html", "page"), ("web/a b.wasm", "code"), ("notes", "mine")]
        {
            std::fs::write(home.path().join(file), text)?;
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("../notes", folder.join("link"))?;
        let server = listen(0)?;
        let address = server.server_addr().to_ip().context("it is on no port")?;
        assert!(address.ip().is_loopback());
        assert!(listen(address.port()).err().context("two listen")?.to_string().contains("--port"));
        std::thread::spawn(move || run(&server, &folder));

        let ask = |line: &str, host: &str| -> Result<String> {
            let (mut stream, mut answer) = (TcpStream::connect(address)?, String::new());
            write!(stream, "{line} HTTP/1.0\r\nHost: {host}\r\n\r\n")?;
            stream.read_to_string(&mut answer)?;
            Ok(answer)
        };
        assert!(ask("GET /?backend=cpu", "localhost:80")?.ends_with("page"));
        let program = ask("GET /a%20b.wasm?1", "127.0.0.1")?;
        assert!(program.contains("application/wasm") && program.ends_with("code"));
        let absolute = format!("/{}", home.path().join("notes").display());
        for outside in
            ["/../notes", "/%2e%2e/notes", "/..%2fnotes", "/..%5cnotes", "/link", "/%00", &absolute]
        {
            assert!(ask(&format!("GET {outside}"), "localhost")?.contains(" 404 "), "{outside}");
        }
        assert!(ask("GET /", "elsewhere.test")?.contains(" 403 "));
        assert!(ask("DELETE /", "localhost")?.contains(" 405 "));
        Ok(())
    }
}
