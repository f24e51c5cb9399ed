"""A real nginx and a real SSH tunnel on loopback, set up as docs/hosting.md says."""

import getpass
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.server import free_port

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SSHD = shutil.which("sshd") or shutil.which("sshd", path="/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs" / "hosting.md"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")

needs_nginx = pytest.mark.skipif(not NGINX, reason="nginx is not installed, so the proxy cannot be tested.")
needs_ssh = pytest.mark.skipif(not (SSHD and shutil.which("ssh")), reason="OpenSSH is not installed.")


@contextmanager
def nginx(folder, port, server_port, upstream_path="/"):
    """With an empty `upstream_path`, nginx passes the prefix on to the server."""
    (location,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    location = location.replace(":8410/", f":{server_port}{upstream_path}")
    paths = " ".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{ access_log off; {paths} server {{ listen 127.0.0.1:{port};\n{location}\n}} }}"
    )
    with _listening([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port):
        yield


@contextmanager
def ssh_tunnel(folder, port, server_port):
    """The far end is an sshd with keys of its own, which lets the tunnel listen on loopback only."""
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    ssh_port = free_port()
    (folder / "known").write_text(f"[127.0.0.1]:{ssh_port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd_config").write_text(
        f'ListenAddress 127.0.0.1:{ssh_port}\nHostKey "{folder}/host"\n'
        f'AuthorizedKeysFile "{folder}/user.pub"\n'
        "AuthenticationMethods publickey\nStrictModes no\nPidFile none\nGatewayPorts no\nLogLevel ERROR\n"
    )
    if os.geteuid() == 0:
        # As root, sshd needs this empty folder, which its service would make.
        Path("/run/sshd").mkdir(exist_ok=True)
    (command,) = re.findall(r"`ssh (.*) you@example.org`", MANUAL.read_text(encoding="utf-8"))
    ssh = [
        *("ssh", "-F", "none", "-p", str(ssh_port), "-i", folder / "user", "-o", "IdentityAgent=none"),
        *("-o", "BatchMode=yes", "-o", f"UserKnownHostsFile={folder}/known"),
        *command.replace(":8080:127.0.0.1:8410", f":{port}:127.0.0.1:{server_port}").split(),
        f"{getpass.getuser()}@127.0.0.1",
    ]
    with _listening([SSHD, "-D", "-e", "-f", folder / "sshd_config"], ssh_port), _listening(ssh, port):
        yield


@contextmanager
def _listening(command, port):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    try:
        while not _is_listening(port):
            assert process.poll() is None
            time.sleep(0.02)
        yield
    finally:
        process.terminate()
        process.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
