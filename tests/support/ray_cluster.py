"""A real two-node Ray cluster that can reach nothing but itself, and loses a node in mid-run.

Run by `run_isolated`, as a program, so that all of it can live in a network namespace of its own.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
from platformdirs import user_cache_path

# With the PID namespace, whatever Ray leaves behind ends with this program.
_UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
_WITH_LOOPBACK = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"]
SEARCH = {"game": "angel", "ranges": {"max_rounds": "1..4"}, "aims": "short", "games": 50, "seed": 1}
SEARCH |= {"rules": {"target": 7}, "bots": "casual", "skill": "casual,random"}


def run_isolated(experiment, arguments):
    """What `main` prints. Without namespaces, the cluster is still bound to loopback."""
    # Not pytest's folder: the paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(prefix="ray") as home:
        # Without this file a head node asks cloud metadata services where it is, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        shutil.copy(Path(__file__).with_name("lab_bots.py"), home)
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPYCACHEPREFIX": os.environ.get("PYTHONPYCACHEPREFIX", ""),
            "HOME": home,
            "RAY_TMPDIR": home,
            "ODDHAND_CACHE": os.environ.get("ODDHAND_CACHE")
            or str(user_cache_path("oddhand", appauthor=False)),
            "RAY_USAGE_STATS_ENABLED": "0",
            # With statistics off, a head node still reports that they are off, unless it has nowhere to.
            "RAY_USAGE_STATS_REPORT_URL": "",
            # Makes every node's address the loopback, instead of probing for a route to a public one.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
            "RAY_memory_monitor_refresh_ms": "0",
        }
        command = [*_namespace(), sys.executable, "-P", __file__, json.dumps(experiment), *arguments]
        done = subprocess.run(command, env=environment, cwd=home, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _namespace():
    with suppress(OSError):
        if subprocess.run([*_UNSHARE, *_WITH_LOOPBACK, "true"], capture_output=True).returncode == 0:
            return [*_UNSHARE, *_WITH_LOOPBACK]
    return []


def _is_playing(process):
    with suppress(psutil.NoSuchProcess):
        return "_play_on_node" in " ".join(process.cmdline())
    return False


def main(experiment, arguments):
    """Simulate while a node is killed, then run an oddhand command on the node that is left."""
    import ray
    from ray.cluster_utils import Cluster

    from oddhand import lab

    # Stating that there are no accelerators stops Ray from asking a metadata service about them.
    node = {"num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}, "object_store_memory": 80 * 2**20}
    node |= {"node_ip_address": "127.0.0.1", "include_dashboard": False, "include_log_monitor": False}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "no_monitor": True})
    seen = {}
    try:
        doomed = cluster.add_node(**node)
        raylet = psutil.Process(doomed.all_processes["raylet"][0].process.pid)

        def kill_node_at_work(done, total):
            assert signal.getsignal(signal.SIGTERM) is signal.default_int_handler
            if seen or done < 500:
                return
            processes = raylet.children(recursive=True)
            if done > total / 4 or any(map(_is_playing, processes)):
                seen.update(killed_after=done, nodes=sum(node["Alive"] for node in ray.nodes()))
                for process in (raylet, *processes):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()

        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Joining the cluster must leave it.
        report = lab.simulate(**experiment, ray=cluster.address, progress=kill_node_at_work)
        command = [sys.executable, "-m", "oddhand", *arguments, "--ray", cluster.address]
        seen["printed"] = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        seen["tuned"] = lab.tune(**SEARCH, ray=cluster.address).to_dict()
    finally:
        cluster.shutdown()
    print(json.dumps({**seen, "report": report.to_dict()}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]), sys.argv[2:])
