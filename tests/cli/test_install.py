"""The product as it is shipped: installed outside the checkout, it plays, audits and serves the page."""

import subprocess
import sys
import sysconfig
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[2]


def uv(*args, cwd):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, args)], cwd=cwd, check=True)


def wheel(environment):
    """It borrows the libraries of this environment, which are compiled already, but not the checkout."""
    uv("build", "--wheel", "--out-dir", environment, CHECKOUT, cwd=environment)
    [site] = environment.glob("**/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("platlib"), encoding="utf-8")
    return "--no-deps", next(environment.glob("*.whl"))


def git_url(environment):
    """As the README says, so with just the libraries that the package asks for."""
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this copy of the source is no git repository")
    return [f"git+{CHECKOUT.as_uri()}"]


@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=pytest.mark.slow)])
def test_an_installed_copy_plays_audits_and_serves_the_page(source, nodes, tmp_path):
    environment = tmp_path / "environment"
    uv("venv", "--python", sys.executable, environment, cwd=tmp_path)
    uv("pip", "install", "--python", environment, *source(environment), cwd=tmp_path)
    scripts = environment / ("Scripts" if sys.platform == "win32" else "bin")
    installed = {"program": [str(scripts / "speedmade")], "cwd": tmp_path, "env": {"PYTHONPATH": ""}}

    host, address = nodes.host("--seats", 2, "--autopilot", "--board", "sprint", **installed)
    log = nodes.bot(address, "--level", "expert", **installed).finish()["log"]
    host.finish()
    audit = nodes.run("audit", log, **installed)
    assert audit.code == 0 and "checks out" in audit.out[0]
    assert nodes.run("replay", log, "--html", "game.html", **installed).code == 0

    url = urlsplit(nodes.start("play", "--phones", "--json", **installed).event("phones")["url"])
    assert url.hostname == "127.0.0.1"
    phone = HTTPConnection(url.hostname, url.port)
    phone.request("GET", "/")
    assert "Take a seat" in phone.getresponse().read().decode()
    phone.close()

    # Files that are not Python are the ones that a package leaves behind.
    [site] = environment.glob("**/site-packages")
    for package in (CHECKOUT / "speedmade_p2p", CHECKOUT / "cli" / "speedmade_cli"):
        data = [
            file for file in package.rglob("*.*") if file.suffix not in (".py", ".pyc") and file.is_file()
        ]
        assert [file for file in data if not (site / file.relative_to(package.parent)).exists()] == []
