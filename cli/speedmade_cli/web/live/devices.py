"""The devices that have been let in, and the people who play on each. It all runs on the server's loop."""

import asyncio
import hmac
import secrets
from dataclasses import dataclass, field

from speedmade_cli.model import phones
from speedmade_cli.model.hub import Hub
from speedmade_cli.model.table import TableState
from speedmade_cli.web.live import limits
from speedmade_cli.web.live.stored import StoredDevice, StoredPage
from speedmade_cli.web.live.viewer import Viewer
from speedmade_cli.wording.i18n import language
from speedmade_p2p import actions
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import ActionRefused, Notice, RollWanted
from speedmade_p2p.names import check_name, fold_name
from speedmade_p2p.net.door.codes import new_code, read_typed
from speedmade_p2p.net.tasks import now


@dataclass(eq=False)
class Tab:
    """One open page. However slowly it reads, it costs no more than this: it is sent the latest state."""

    stale: asyncio.Event = field(default_factory=asyncio.Event)
    refusal: Notice | None = None
    farewell: str | None = None
    """Why its stream ends: "paused", "replaced" or "turned-away"."""

    def dismiss(self, why: str) -> None:
        self.farewell = why
        self.stale.set()


class Device:
    """A browser, known by the random `token` that it made for itself."""

    def __init__(self, room: "Room", stored: StoredDevice) -> None:
        self.token, self.kind, self.number = stored.token, stored.kind, stored.number
        self.people = list(stored.people)
        self.tabs: list[Tab] = []
        self.heard_at = now()
        self.claim: str | None = None
        """The person whose seat it asks for."""
        self.lost: str | None = None
        """The person whose seat has gone from it to another device."""
        loop = asyncio.get_running_loop()

        def listen(state: TableState) -> None:
            if isinstance(state.cause, ActionRefused):
                loop.call_soon_threadsafe(room.refused, self, state.cause)

        self.follower = room.hub.follow(listen, self.people)

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def connected(self) -> bool:
        return bool(self.tabs) and now() - self.heard_at < limits.SILENCE_SECONDS

    def refuse(self, reason: Notice) -> None:
        for tab in self.tabs:
            tab.refusal = reason
            tab.stale.set()

    def dismiss(self, why: str) -> None:
        self.follower.hub.unfollow(self.follower)
        for tab in self.tabs:
            tab.dismiss(why)


class Room:
    def __init__(self, hub: Hub, stored: StoredPage, *, watching: bool) -> None:
        self.hub, self.watching = hub, watching
        self.secret, self.words = stored.secret or _new_secret(), stored.words or _new_words()
        self.devices = {each.token: Device(self, each) for each in stored.devices if each.token}
        self.changed = asyncio.Event()
        """Set when the laptop's screen may have something new to show."""
        self._arriving: set[str] = set()
        """Names that a device has asked for, and that the node has yet to seat or refuse."""
        self._wishes: dict[str, str] = {}

    def viewer(self, device: Device) -> Viewer:
        return Viewer(self.hub.state, self._shown(device), device.lost, self._wishes, self.watching)

    def has_secret(self, tried: str) -> bool:
        return _same(tried, self.secret)

    def has_words(self, tried: str) -> bool:
        return _same(read_typed(tried)[0].text, self.words)

    def admit(self, token: str, kind: str) -> None:
        if token in self.devices:
            return
        number = 1 + max((each.number for each in self.devices.values()), default=0)
        if len(self.devices) >= limits.MAX_DEVICES:
            unused = [each for each in self.devices.values() if not (each.connected or self._playing(each))]
            if not unused:
                raise SpeedmadeError(
                    "This laptop serves at most {limit} devices. Close the page on another one.",
                    limit=limits.MAX_DEVICES,
                )
            self._forget(min(unused, key=lambda each: each.heard_at))
        self.devices[token] = Device(self, StoredDevice(token, kind, number))
        self.changed.set()

    def sit(self, device: Device, name: str, colour: str | None, before: str | None = None) -> None:
        """Ask the node for a seat, or for another name and colour for the person who was called `before`.

        The name is the device's from now on, unless the node refuses it.
        """
        state, who = self.hub.state, check_name(name)
        if self.watching or state.stage == "opening":
            raise SpeedmadeError("There is no table here to sit down at.")
        if before and not (state.lobby and before in device.people):
            raise SpeedmadeError("That cannot be done now.")
        others = self._arriving.union(each for each in state.people if each not in device.people)
        if same := next((each for each in others if fold_name(each) == fold_name(who)), None):
            raise SpeedmadeError(
                "{name} is here already. Say so if that is you, or choose another name.", name=same
            )
        if who not in state.people:
            self._arriving.add(who)
            self._hand_over(who, device)
        self._wishes = {each: it for each, it in self._wishes.items() if each in state.people} | {
            who: colour or ""
        }
        device.follower.do(
            actions.ChangePerson(who, colour, who=before) if before else actions.AddPerson(who, colour)
        )

    def claim(self, device: Device, who: str | None) -> None:
        """Ask the others for the seat of `who`, or with None no longer."""
        if who and (who not in self.hub.state.people or who in device.people):
            raise SpeedmadeError("That cannot be done now.")
        device.claim, device.lost = who, None
        self.changed.set()

    def refused(self, device: Device, event: ActionRefused) -> None:
        action = event.action
        if isinstance(action, actions.AddPerson | actions.ChangePerson) and action.name in self._arriving:
            self._arriving.remove(action.name)
            self._hand_over(action.name, None)
        device.refuse(event.reason)

    def follow(self, state: TableState) -> None:
        """Take in a new state, and what the laptop has asked for."""
        numbered = {str(each.number): each for each in self.devices.values()}
        match state.cause:
            case phones.HandOver(who=str(who), device=number):
                for device in numbered.values():
                    device.lost = who if who in device.people else device.lost
                self._hand_over(who, numbered.get(number or ""))
            case phones.RefuseClaim(device=number) if number in numbered and numbered[number].claim:
                device = numbered[number]
                device.refuse(Notice("The others did not agree that you are {name}.", {"name": device.claim}))
                device.claim = None
            case phones.TurnAwayDevice(device=number) if number in numbered:
                self._turn_away(numbered[number], state)
            case actions.AddPerson(name=name) if name.strip() not in {*self._arriving, *state.people}:
                # Someone at the keyboard takes a name that a device has used before.
                self._hand_over(name.strip(), None)
        self._arriving.difference_update(state.people)
        self.changed.set()
        for device in self.devices.values():
            if device.claim not in state.people:
                device.claim = None
        match state.cause:
            case actions.Roll() | actions.Play() as tap:
                # The node mostly answers at once, and drawing the tap first would hold that up.
                asyncio.get_running_loop().call_later(limits.ANSWER_SECONDS, self._renew, tap.who)
            case RollWanted(who=who) if not state.awaited_phone:
                self._renew(who)
            case _:
                self._renew()

    def shown(self) -> tuple[phones.Device, ...]:
        return tuple(map(self._shown, self.devices.values()))

    def stored(self) -> tuple[StoredDevice, ...]:
        devices = self.devices.values()
        return tuple(StoredDevice(each.token, each.kind, each.number, (*each.people,)) for each in devices)

    def close(self) -> None:
        for device in self.devices.values():
            device.dismiss("paused")

    def _renew(self, only_for: str | None = None) -> None:
        """Have the latest state sent to every page, or to those of the one person whom it concerns."""
        for device in self.devices.values():
            for tab in device.tabs if only_for in (None, *device.people) else ():
                tab.stale.set()

    def _shown(self, device: Device) -> phones.Device:
        # Nobody is asked on behalf of a device that has gone.
        claim = device.claim if device.connected else None
        return phones.Device(str(device.number), device.label, self._playing(device), device.connected, claim)

    def _playing(self, device: Device) -> tuple[str, ...]:
        return tuple(who for who in device.people if who in {*self.hub.state.people, *self._arriving})

    def _hand_over(self, who: str, to: Device | None) -> None:
        for device in self.devices.values():
            device.people[:] = [*(each for each in device.people if each != who), *[who] * (device is to)]
        if to:
            to.claim = to.lost = None
        self.changed.set()

    def _turn_away(self, device: Device, state: TableState) -> None:
        """Its people lose their chairs. Those who are in a race stay in it, at the keyboard."""
        racing = state.game.racing_people if state.game and not state.game.ended else {}
        device.follower.do(*(actions.Leave(who=who) for who in self._playing(device) if who not in racing))
        self._forget(device)
        self.secret, self.words = _new_secret(), _new_words()

    def _forget(self, device: Device) -> None:
        self.devices.pop(device.token).dismiss("turned-away")


def _new_secret() -> str:
    """128 bits in 22 characters, which keeps the QR code within 80 by 24."""
    return secrets.token_urlsafe(16)


def _new_words() -> str:
    return new_code(language()).text


def _same(tried: str, right: str) -> bool:
    return hmac.compare_digest(tried.encode(errors="replace"), right.encode())
