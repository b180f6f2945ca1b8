"""What the phones' page and the terminal tell each other through the hub. The node sees none of it."""

from dataclasses import dataclass

from speedmade_p2p.actions import Action
from speedmade_p2p.events import Event


@dataclass(frozen=True, slots=True)
class Device:
    """A phone or tablet that has been let in. `people` are those who play on it, by their `who`."""

    id: str
    label: str
    people: tuple[str, ...] = ()
    connected: bool = True
    claim: str | None = None
    """The person whose seat it asks for."""


@dataclass(frozen=True, slots=True)
class PhonesChanged(Event):
    """The page is served. The QR code holds `url`. Who types `address` instead is asked for `words`."""

    url: str
    address: str
    words: str
    devices: tuple[Device, ...] = ()
    other_addresses: bool = False
    moved: bool = False
    """Devices know the page by another address, and have to scan the code again."""


@dataclass(frozen=True, slots=True)
class PhoneAction(Action):
    """An action for the page's server, which finds it as the `cause` of a state."""


@dataclass(frozen=True, slots=True)
class OpenPhones(PhoneAction):
    """Start serving the page."""


@dataclass(frozen=True, slots=True)
class OpenBigScreen(OpenPhones):
    """Also open it as the big screen, in this computer's browser."""


@dataclass(frozen=True, slots=True)
class NextAddress(PhoneAction):
    """Show another of this computer's addresses."""


@dataclass(frozen=True, slots=True)
class TurnAwayDevice(PhoneAction):
    device: str


@dataclass(frozen=True, slots=True)
class RefuseClaim(PhoneAction):
    device: str


@dataclass(frozen=True, slots=True)
class AgreeToGoOn(PhoneAction):
    """`who` is for going on without the person whose phone is awaited, or no longer is."""

    agrees: bool


@dataclass(frozen=True, slots=True)
class HandOver(PhoneAction):
    """Let `who` play on this device, or with None at the keyboard."""

    device: str | None
