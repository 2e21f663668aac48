"""Who may come in, by the host's secrets and the identity provider's claims."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from core.errors import SlopewiseError, SpecError
from core.words import listing, quoted

_NEEDED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32
_DOMAIN = r"[^\s@,;*<>.]+(?:\.[^\s@,;*<>.]+)*"
_ADDRESS = re.compile(rf"[^\s@,;<>*]+@{_DOMAIN}")
_ENTRY = re.compile(rf"(?:[^\s@,;<>*]*@)?{_DOMAIN}")


class SetupError(SlopewiseError):
    """Sign-in is meant to be on, but cannot work. The message is for the host's log, and holds no secret."""


class TurnedAwayError(SlopewiseError):
    """Someone has signed in who may not come in."""


def normal(address: str) -> str:
    """Only ASCII loses its case: some other letters would turn into those of another person's address."""
    return re.sub("[A-Z]", lambda letter: letter[0].lower(), address.strip())


def addresses_in(text: str) -> tuple[str, ...]:
    """Returns those in a list with commas, semicolons or spaces between."""
    found = [normal(each) for each in re.split(r"[\s,;]+", text) if each]
    if wrong := [each for each in found if not _ADDRESS.fullmatch(each)]:
        raise SpecError(f"{quoted(wrong[0])} is no email address; write them in full, with commas between.")
    return tuple(dict.fromkeys(found))


@dataclass(frozen=True)
class GuestList:
    addresses: frozenset[str]
    domains: frozenset[str]  # exactly these, and none below them
    denied: "GuestList | None" = None  # those who may not, though they are on it

    @classmethod
    def of(cls, entries: Iterable[str]) -> "GuestList":
        names = {normal(entry).removeprefix("@") for entry in entries}
        return cls(
            frozenset(name for name in names if "@" in name), frozenset(name for name in names if "@" not in name)
        )

    def __contains__(self, address: str) -> bool:
        if self.denied and address in self.denied:
            return False
        return address in self.addresses or address.rpartition("@")[2] in self.domains

    def admit(self, claims: Mapping[str, Any]) -> str:
        """Returns the account of someone who has signed in, which is their address."""
        address = normal(claims["email"]) if isinstance(claims.get("email"), str) else ""
        if not _ADDRESS.fullmatch(address):
            raise TurnedAwayError("Your account has no email address, so this server cannot tell who you are.")
        # Microsoft Entra has its own claim for that. Some providers send the truth as text.
        if str(claims.get("email_verified", claims.get("xms_edov"))).lower() != "true":
            raise TurnedAwayError(f"Your provider has not verified the address {address}, so it does not count here.")
        if address not in self:
            raise TurnedAwayError(f"{address} is not on this server's list. Ask its host, or use another account.")
        return address


def guest_list(secrets: Mapping[str, Any], required: bool = False) -> GuestList | None:
    """Returns `None` if sign-in is off, which it is only where the secrets show no sign of it."""
    if "auth" not in secrets:
        if strays := [key for key in secrets if key.lower().startswith("auth") or key in (*_NEEDED, "allowed")]:
            raise SetupError(f"The secrets have {listing(map(quoted, strays))}, but no [auth] section.")
        if required:
            raise SetupError("SLOPEWISE_REQUIRE_SIGN_IN is set, but the secrets have no [auth] section.")
        return None
    auth = secrets["auth"] if isinstance(secrets["auth"], Mapping) else {}
    if lacking := [key for key in _NEEDED if not (isinstance(auth.get(key), str) and auth[key].strip(" ."))]:
        raise SetupError(f"The [auth] section lacks a value for {listing(lacking)}.")
    if len(auth["cookie_secret"]) < _SHORTEST_SECRET:
        raise SetupError(
            f"cookie_secret must have {_SHORTEST_SECRET} characters or more: whoever guesses it is let in."
        )
    if not re.fullmatch(r"https?://\S+/oauth2callback", auth["redirect_uri"]):
        raise SetupError("redirect_uri must be the app's address, followed by /oauth2callback.")
    allowed, denied = auth.get("allowed"), auth.get("denied", [])
    if not isinstance(allowed, list) or not allowed:
        raise SetupError('The [auth] section needs a list such as allowed = ["example.org", "guest@example.com"].')
    if not isinstance(denied, list):
        raise SetupError('`denied` must be a list, such as ["leaver@example.org"].')
    if wrong := [each for each in allowed + denied if not (isinstance(each, str) and _ENTRY.fullmatch(each.strip()))]:
        raise SetupError(f"In `allowed` or `denied`, {quoted(str(wrong[0]))} is neither an address nor a domain.")
    return replace(GuestList.of(allowed), denied=GuestList.of(denied))
