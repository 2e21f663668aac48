"""Who may come in, and how much memory there is."""

import psutil
import pytest

from core import limits
from core.hosting import budget
from core.hosting.access import SetupError, TurnedAwayError, guest_list

AUTH = {
    "redirect_uri": "https://slopewise.example.org/oauth2callback",
    "cookie_secret": "x" * 32,
    "client_id": "id",
    "client_secret": "hush",
    "server_metadata_url": "https://id.example.org/.well-known/openid-configuration",
    "allowed": ["Example.org", "@example.net", "kay@example.com"],
}
GUESTS = guest_list({"auth": AUTH})


@pytest.mark.parametrize("address", ["ANA@example.org", "bo@example.net", "kay@example.com"])
@pytest.mark.parametrize("claim", [{"email_verified": True}, {"email_verified": "true"}, {"xms_edov": True}])
def test_a_verified_address_on_the_list_comes_in(address, claim):
    assert GUESTS.admit({"email": address} | claim) == address.lower()


@pytest.mark.parametrize(
    "address",
    [
        "other@example.com",
        "ana@badexample.org",
        "ana@example.org.example.com",
        "ana@sub.example.org",
        "ana@example.org@example.com",
        "\u212aay@example.com",  # the kelvin sign, which lowers to k
        "example.org",
        None,
    ],
)
def test_no_other_address_does(address):
    with pytest.raises(TurnedAwayError):
        GUESTS.admit({"email": address, "email_verified": True})


def test_a_leaver_can_be_shut_out_of_a_domain_that_comes_in():
    guests = guest_list({"auth": AUTH | {"denied": ["Bo@example.org"]}})
    assert guests.admit({"email": "ana@example.org", "email_verified": True})
    with pytest.raises(TurnedAwayError):
        guests.admit({"email": "bo@example.org", "email_verified": True})


@pytest.mark.parametrize("claim", [{}, {"email_verified": False}, {"email_verified": "false", "xms_edov": True}])
def test_an_address_that_is_not_verified_does_not_count(claim):
    with pytest.raises(TurnedAwayError, match="not verified"):
        GUESTS.admit({"email": "ana@example.org"} | claim)


@pytest.mark.parametrize(
    "secrets",
    [
        *({"auth": {name: value for name, value in AUTH.items() if name != key}} for key in AUTH),
        *(
            {"auth": AUTH | {"allowed": allowed}}
            for allowed in ([], "example.org", ["*"], [""], ["@"], ["a.org, b.org"])
        ),
        {"auth": AUTH | {"denied": "bo@example.org"}},
        {"auth": AUTH | {"cookie_secret": "short"}},
        {"auth": AUTH | {"client_secret": "..."}},
        {"auth": {}},
        {"auth": "yes"},
        {"Auth": AUTH},
        AUTH,
    ],
)
def test_half_a_configuration_keeps_the_door_shut_and_gives_no_secret_away(secrets):
    with pytest.raises(SetupError) as caught:
        guest_list(secrets)
    assert "hush" not in str(caught.value) and "xxx" not in str(caught.value)


def test_sign_in_is_off_without_any_sign_of_it_unless_it_is_required():
    assert guest_list({"SLOPEWISE_STORE": "/srv"}) is None
    with pytest.raises(SetupError):
        guest_list({}, required=True)


@pytest.mark.parametrize(
    ("files", "megabytes"),
    [
        ({"memory.max": "900000000"}, 900),
        ({"memory/memory.limit_in_bytes": "800000000"}, 800),
        ({"memory.max": "max", "system.slice/memory.max": "750000000", "system.slice/app/memory.max": "max"}, 750),
        ({"memory.max": "max"}, psutil.virtual_memory().total // 10**6),
    ],
)
def test_the_budget_is_the_containers_limit_or_else_the_machines_memory(files, megabytes, tmp_path):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {
        "proc/self/cgroup": "0::/system.slice/app"
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert budget.available_mb(tmp_path) == megabytes


def test_a_small_container_gets_small_limits_unless_its_host_says_otherwise(monkeypatch):
    monkeypatch.setattr(budget, "available_mb", lambda: 1_000)
    for given, megabytes in (("", 15), ("4000", 115)):
        monkeypatch.setenv("SLOPEWISE_MEMORY_MB", given)
        budget.adopt()
        assert limits.sizes().file_bytes == megabytes * limits.MB
