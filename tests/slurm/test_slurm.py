"""`make test-slurm`: a real one-node Slurm on loopback. Needs root, slurm and munge."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
import yaml
from support import ROOT, learnable

CONFIG = """
methods:
  cplst: {grid: {n_components: [2, 4]}}
studies:
  own-data: {protocol: {n_splits: 2}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def slurm_conf(home):
    host = socket.gethostname().partition(".")[0]
    return f"""
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.sock
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={home}/completed.txt
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
NodeName={host} NodeAddr=127.0.0.1 CPUs={os.cpu_count()} RealMemory=4000
PartitionName=test Nodes=ALL Default=YES
"""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture
def cluster(monkeypatch):
    """Gives the file in which Slurm records the jobs that it completed."""
    with TemporaryDirectory() as name, ExitStack() as running:

        def start(*command):
            process = running.enter_context(subprocess.Popen(command))
            running.callback(process.terminate)

        home = Path(name)
        home.chmod(0o755)
        for part in ("state", "spool", "bin"):
            (home / part).mkdir()
        (home / "slurm.conf").write_text(slurm_conf(home))
        # Snakemake strips SLURM_CONF, and srun would then search DNS for a controller.
        srun = f'#!/bin/sh\nSLURM_CONF={home}/slurm.conf exec {shutil.which("srun")} "$@"\n'
        (home / "bin/srun").write_text(srun)
        (home / "bin/srun").chmod(0o755)
        monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}:/usr/sbin")

        subprocess.run(["mungekey", f"--keyfile={home}/munge.key"], check=True)
        files = (f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed"))
        start("munged", "--foreground", "--force", f"--socket={home}/munge.sock", *files)
        wait_for((home / "munge.sock").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        running.callback(subprocess.run, ["scancel", "--partition=test"])
        wait_for(lambda: b"idle" in subprocess.run(["sinfo"], capture_output=True).stdout)
        yield home / "completed.txt"


def test_slurm_gives_the_scores_of_a_local_run(cluster, tmp_path):
    X, Y = learnable()
    np.savez(tmp_path / "toy.npz", X=X, Y=Y)
    (tmp_path / "my.yaml").write_text(CONFIG)
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_bytes())
    impatient = {"slurm-init-seconds-before-status-checks": 2, "seconds-between-status-checks": 2}
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/config.yaml").write_text(yaml.safe_dump(profile | impatient))

    def scores(folder, *options):
        (tmp_path / folder).mkdir()
        command = [sys.executable, "-m", "bimlc", "run", "--data=../toy.npz", "--config=../my.yaml"]
        command += ["--methods=cplst,logistic", *options]
        subprocess.run(command, cwd=tmp_path / folder, check=True, timeout=900)
        return next((tmp_path / folder).glob("results/*/scores.csv")).read_text()

    assert scores("cluster", "--profile=../profile") == scores("local")
    assert cluster.read_text().count("JobState=COMPLETED") == 3  # `prepare`, and each method
