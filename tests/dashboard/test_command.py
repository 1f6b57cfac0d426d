import signal

import httpx
import pytest
from playwright.sync_api import expect

from bskywordle.dashboard.app import create_app
from bskywordle.dashboard.server import read_base_path, read_public_host
from bskywordle.game.calendar import todays_puzzle
from bskywordle.jobs.demo import demo_history
from bskywordle.store import open_store, store_path
from bskywordle.store.solves import current_solves
from tests.dashboard.histories import add_four_days
from tests.dashboard.serving import nginx, serving


def demo_solves(days):
    with demo_history(days) as folder, open_store(folder) as store:
        return folder, current_solves(store)


@pytest.mark.slow
def test_it_serves_on_loopback_through_waitress_without_debugging(url):
    response = httpx.get(url, trust_env=False)
    assert url.startswith("http://127.0.0.1:")
    assert response.headers["server"] == "bskywordle"
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert '"ui":false' in response.text.replace(" ", "")


def test_it_answers_only_to_loopback_names_and_public_hosts():
    def statuses(**options):
        client = create_app(**options).server.test_client()
        names = "localhost:8050", "wordle.example:8443", "other.example"
        return [client.get("/history.csv", headers={"host": name}).status_code for name in names]

    assert statuses() == [200, 403, 403]
    assert statuses(local=False) == [200, 200, 200]
    assert statuses(local=False, public_hosts=["wordle.example"]) == [200, 200, 403]


@pytest.mark.parametrize("text", ["/dash/wordle/", "dash/wordle", "//dash//wordle"])
def test_a_base_path_may_be_typed_loosely(text):
    assert read_base_path(text) == "/dash/wordle"


@pytest.mark.parametrize(
    "text", ["Wordle.Example", "wordle.example:443", "https://wordle.example/a"]
)
def test_a_public_host_may_be_typed_loosely(text):
    assert read_public_host(text) == "wordle.example"


@pytest.mark.parametrize(
    ("option", "value"),
    [("--base-path", "https://a.example/x"), ("--base-path", "/../x"), ("--public-host", "a b")],
)
def test_a_bad_base_path_or_host_gets_an_example(cli, option, value):
    assert "such as" in " ".join(cli("dashboard", option, value, code=1).stderr.split())


@pytest.mark.parametrize("upstream_path", ["", "/"], ids=["prefix kept", "prefix removed"])
def test_it_works_behind_a_reverse_proxy(blank_page, store, home, tmp_path, upstream_path):
    add_four_days(store)
    page, options = blank_page, ("--base-path", "/dash/wordle/", "--public-host", "wordle.example")
    with serving(home, tmp_path / "log", *options) as (_, address):
        upstream = address.removesuffix("/dash/wordle") + upstream_path
        rule = f"proxy_pass {upstream}; proxy_set_header Host wordle.example;"
        with nginx(tmp_path, f"location /dash/wordle/ {{ {rule} }}") as port:
            page.goto(f"http://127.0.0.1:{port}/dash/wordle/")
            with page.expect_download() as download:
                page.get_by_text("Download CSV").click()
            assert "quart" in download.value.path().read_text("utf-8-sig")
            page.locator("#address-find").fill("quart")
            page.keyboard.press("Enter")
            expect(page.locator(".dated b")).to_have_text(["1501"])
            page.locator(".dated").click()
            page.locator(".race summary").click()
            expect(page.locator("#race .bartext").first).to_be_visible()
            page.reload()
            expect(page.locator("h1")).to_have_text("Wordle 1501")
            for name in page.locator("nav a").all_inner_texts():
                page.locator("nav").get_by_role("link", name=name, exact=True).click()
                expect(page.locator("nav .on")).to_have_text(name)
                links = page.locator("a").evaluate_all("all => all.map(one => one.pathname)")
                assert all(link.startswith("/dash/wordle/") for link in links)
            page.close()
    assert "no login" in " ".join((tmp_path / "log").read_text().split())


def test_a_bad_download_address_is_explained():
    response = create_app().server.test_client().get("/history.csv?result=best")
    assert (response.status_code, "must be one of" in response.text) == (400, True)


def test_a_port_in_use_is_named(cli, closed_port):
    assert "Choose another --port" in cli("dashboard", "--port", closed_port, code=1).stderr


def test_the_history_shows_without_a_usable_model_and_ctrl_c_stops_it(page, home, tmp_path):
    (home / "models").mkdir()
    (home / "models" / "current").write_text("v9")
    with serving(home, tmp_path / "log") as (process, address):
        page.goto(address)
        expect(page.locator(".message")).to_contain_text("No solves yet")
        page.goto(f"{address}/openers")
        expect(page.locator(".message")).to_contain_text("bskywordle models use shipped")
        page.close()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert "bskywordle models use shipped" in (tmp_path / "log").read_text()
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_the_demo_is_labelled_and_leaves_the_users_store_alone(page, home, tmp_path):
    with serving(home, tmp_path / "log", "--demo") as (_, address):
        page.goto(address)
        expect(page.locator(".banner[role=note]")).to_contain_text("Simulated history")
        expect(page.locator(".brief").first).to_contain_text("Unchecked")
        expect(page.locator(".record")).to_contain_text("simulated record")
        page.close()
    assert not store_path(home).exists()


@pytest.mark.slow
def test_the_demo_is_kept_and_survives_damage(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("bskywordle.jobs.demo.cache_folder", lambda: tmp_path)
    folder, solves = demo_solves(3)
    assert all(solve.simulated for solve in solves)
    assert [solve.puzzle for solve in solves if solve.correct is None] == [todays_puzzle()]
    assert demo_solves(3) == (folder, solves)
    store_path(folder).write_bytes(b"damaged" * 100)
    _, again = demo_solves(3)
    assert [solve.answer for solve in again] == [solve.answer for solve in solves]
    assert "makes its own" in " ".join(capsys.readouterr().err.split())
    assert demo_solves(1)[0] == folder
