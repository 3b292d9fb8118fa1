//! A working folder, an emulator, and the commands that run between the two.

use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::Tools;
use crate::workspace;

const PORT: u16 = 5000;

const PROVIDER: &str = r#"provider "aws" {
  region                  = "eu-central-1"
  max_retries             = 2
  s3_use_path_style       = true
  skip_metadata_api_check = true
}
"#;

pub struct Sandbox<'a> {
    pub folder: PathBuf,
    sh: &'a Shell,
    tools: &'a Tools,
    emulator: Child,
}

impl<'a> Sandbox<'a> {
    /// Starts the emulator. The folder stays afterwards, to look into a failure.
    pub fn start(sh: &'a Shell, name: &str, tools: &'a Tools) -> Result<Self> {
        let devices = sh.read_file("/proc/self/net/dev")?;
        let routes = sh.read_file("/proc/self/net/route")?;
        ensure!(
            devices.contains("lo:") && routes.lines().count() <= 1,
            "a proof runs only where there is no route to any network"
        );
        cmd!(sh, "ip link set lo up").quiet().run()?;

        let folder = workspace::fresh_dir(sh, Path::new("proofs").join(name))?;
        let plugin = provider_folder(&tools.provider).context("the provider's package is empty")?;
        let overrides = format!("dev_overrides {{\n\"hashicorp/aws\" = {plugin:?}\n}}");
        sh.write_file(
            folder.join(".terraformrc"),
            format!("provider_installation {{\n{overrides}\n}}\n"),
        )?;
        sh.write_file(folder.join("provider.tf"), PROVIDER)?;

        let mut moto = Command::new(&tools.moto);
        moto.args(["--host", "127.0.0.1", "--port", &PORT.to_string()]);
        let emulator = moto.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let sandbox = Self { folder, sh, tools, emulator };
        let is_up = (0..600).any(|_| {
            thread::sleep(Duration::from_millis(250));
            TcpStream::connect(("127.0.0.1", PORT)).is_ok()
        });
        ensure!(is_up, "moto did not start");
        Ok(sandbox)
    }

    /// Runs a program with none of the user's settings or credentials, and returns its output.
    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Result<String> {
        let _inside = self.sh.push_dir(&self.folder);
        let output = self
            .sh
            .cmd(program)
            .args(arguments)
            .ignore_status()
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", &self.folder)
            .env("GIT_CEILING_DIRECTORIES", self.folder.parent().unwrap_or(&self.folder))
            .env("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{PORT}"))
            .envs([("AWS_ACCESS_KEY_ID", "moto"), ("AWS_SECRET_ACCESS_KEY", "moto")])
            .envs([("AWS_EC2_METADATA_DISABLED", "true"), ("CHECKPOINT_DISABLE", "1")])
            .envs([("TF_CLI_ARGS", "-no-color"), ("TF_INPUT", "0")])
            .output()?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        ensure!(output.status.success(), "`{}` failed:\n{stdout}{stderr}", arguments.join(" "));
        Ok(stdout.into_owned())
    }

    pub fn terraform(&self, arguments: &[&str]) -> Result<String> {
        self.run(&self.tools.terraform, arguments)
    }

    pub fn planlens(&self, arguments: &[&str]) -> Result<String> {
        self.run(&self.tools.planlens, &[arguments, &["--no-config"]].concat())
    }

    /// The state; null before the first apply.
    pub fn state(&self) -> Result<Value> {
        let path = self.folder.join("terraform.tfstate");
        Ok(if path.exists() {
            serde_json::from_slice(&self.sh.read_binary_file(path)?)?
        } else {
            Value::Null
        })
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        let _ = self.emulator.kill().and_then(|()| self.emulator.wait());
    }
}

/// The folder that holds the provider's executable.
fn provider_folder(folder: &Path) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let is_provider =
            entry.file_name().to_string_lossy().starts_with("terraform-provider-aws_v");
        if is_provider { Some(folder.to_owned()) } else { provider_folder(&entry.path()) }
    })
}
