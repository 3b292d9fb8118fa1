//! `cargo xtask serve`: the viewer on localhost.

use std::net::Ipv4Addr;

use anyhow::{Result, anyhow};
use rouille::{Request, Response, Server};
use xshell::Shell;

use crate::dist;

const USUAL_PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Args {
    /// Build quickly, without optimising
    #[arg(long)]
    dev: bool,
    /// The port to listen on [default: 8080, or any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    dist::build(sh, &dist::Args { dev: args.dev, viewer_only: true })?;
    let listen = |port| Server::new((Ipv4Addr::LOCALHOST, port), respond);
    let server = match args.port {
        Some(port) => listen(port),
        None => listen(USUAL_PORT).or_else(|_| listen(0)),
    };
    let server = server.map_err(|error| anyhow!("cannot listen on localhost: {error}"))?;
    let home = format!("http://{}/", server.server_addr());
    println!("The viewer:      {home}");
    println!("An example plan: {home}?src=examples/mixed-ebs.json");
    println!("Embedded:        {home}embed/html/index.html");
    println!("Press Ctrl-C to stop.");
    server.run();
    Ok(())
}

fn respond(request: &Request) -> Response {
    let response = if request.url() == "/" {
        std::fs::read_to_string(format!("{}/index.html", dist::DIR))
            .map_or_else(|_| Response::empty_404(), Response::html)
    } else if let Some(example) = request.remove_prefix("/embed") {
        rouille::match_assets(&example, "examples")
    } else {
        rouille::match_assets(request, dist::DIR)
    };
    response.with_no_cache()
}
