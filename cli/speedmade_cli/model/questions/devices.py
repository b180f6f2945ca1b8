"""The questions about phones: whose seat is on which, and what to do when one is away."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from speedmade_cli.model import phones, texts
from speedmade_cli.model.questions.question import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import actions
from speedmade_p2p.actions import Action
from speedmade_p2p.rules import MIN_SEATS


def autopilot_for(state: TableState, who: str) -> Answer:
    on, name = who not in state.autopilot, state.name_of(who)
    line = _("The autopilot plays for {name}") if on else _("{name} takes over from the autopilot")
    return Answer(name.lower(), line.format(name=name), (actions.SetAutopilot(on, who=who),))


def claim(state: TableState, people: Collection[str] | None) -> Iterator[Question]:
    """A device gets the seat that it asks for once the laptop or one other seated device agrees."""
    seated = set(people or ()).intersection(state.people) - set(state.booked)
    for device in state.devices:
        if device.claim and (people is None or (seated and seated.isdisjoint(device.people))):
            name = state.name_of(device.claim)
            yes = _("Yes, {name} plays there now").format(name=name)
            answers = [
                Answer("yes", yes, (phones.HandOver(device.id, who=device.claim),)),
                Answer("no", _("No"), (phones.RefuseClaim(device.id),)),
            ]
            title = _("Is {name} on another device now?").format(name=name)
            text = _("{device} asks for the seat of {name}.").format(device=device.label, name=name)
            yield Question("claim", title, answers, text, urgent=True)
            return


def away(state: TableState, people: Collection[str]) -> Iterator[Question]:
    """What the seated phones can do when the game waits for one that is away.

    The autopilot can be undone, so one of them may start it. To go on without her, all must agree.
    """
    game, who = state.game, state.awaited_phone
    present = [each for each in state.on_phones if each not in state.booked]
    mine = [each for each in present if each in people]
    if not (game and who and mine):
        return
    name, pilot = state.name_of(who), autopilot_for(state, who)
    wait = (phones.AgreeToGoOn(False, who=mine[0]),) if state.going_on else ()
    answers = [Answer("no", _("Keep waiting"), wait, harmless=True), pilot]
    text = [_("The autopilot plays until {name} takes over again.").format(name=name)]
    missing = [each for each in present if each not in state.going_on]
    # With two in the race, the other would win by her own word.
    if len(game.position.racing) > MIN_SEATS:
        text.append(_("To go on without {name} for good, everyone on a phone must agree.").format(name=name))
        for each in [each for each in mine if each in missing] if missing else mine[:1]:
            deed: Action = (
                phones.AgreeToGoOn(True, who=each) if {*missing} - {each} else actions.Resign(who=who)
            )
            label = _("Go on without {names}").format(names=name)
            answers.append(Answer("yes", f"{state.name_of(each)}: {label}" if mine[1:] else label, (deed,)))
    if state.going_on and missing:
        text.append(_("Waiting for {names}.").format(names=words.listed(map(state.name_of, missing))))
    urgent = bool(state.going_on) and not state.going_on.issuperset(mine)
    title = _("The phone of {name} is not connected.").format(name=name)
    yield Question("away", title, answers, " ".join(text), urgent)


def manage(state: TableState) -> Iterator[Question]:
    """The keyboard's dialog."""
    if not (served := state.phones):
        return
    answers = [Answer("back", _("Back"), harmless=True)]
    if served.other_addresses:
        answers.append(Answer("address", _("Show another address"), (phones.NextAddress(),)))
    devices = [(str(number), each, _described(each)) for number, each in enumerate(served.devices, 1)]
    for who in state.people:
        name, holder = state.name_of(who), state.device_of(who)
        places = [
            Answer(number, described, (phones.HandOver(each.id, who=who),))
            for number, each, described in devices
            if each is not holder
        ]
        if holder:
            places.insert(0, Answer("here", _("At this keyboard"), (phones.HandOver(None, who=who),)))
        if state.game and who in state.game.racing_people and not state.game.ended:
            places.append(replace(autopilot_for(state, who), word="autopilot"))
        if places:
            title = _("Where does {name} play?").format(name=name)
            answers.append(Answer(name.lower(), title, then=Question("place", title, places)))
    for number, each, described in devices:
        label = _("Turn away {device}").format(device=described)
        answers.append(Answer(f"remove {number}", label, (phones.TurnAwayDevice(each.id),)))
    yield Question("phones", _("Phones"), answers, "\n".join(texts.phone_invitation(state)))


def _described(device: phones.Device) -> str:
    """`iPhone 2 (Ann and Ben), away`."""
    return f"{words.device(device.label, device.people)}, {_('connected') if device.connected else _('away')}"
