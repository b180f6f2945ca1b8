"""All that one device is shown, as data for `live.js`. Nothing else of the table ever reaches a page."""

from speedmade_cli.model.banner import banner
from speedmade_cli.model.questions import token
from speedmade_cli.web.board.frames import Data
from speedmade_cli.web.live import hall
from speedmade_cli.web.live.race import race
from speedmade_cli.web.live.sheets import claiming, invitation, sheets
from speedmade_cli.web.live.viewer import Viewer
from speedmade_cli.web.markup import html
from speedmade_cli.wording.i18n import language


def snapshot(view: Viewer) -> Data:
    """By the name of the event that carries it. Each part is sent only when it has changed."""
    phones = view.state.phones
    joining = invitation(phones.url, phones.address, phones.words, language()) if phones else ""
    return {"invitation": joining, "table": _table(view)}


def _table(view: Viewer) -> Data:
    state, racing, shown = view.state, view.state.stage == "race", sheets(view)
    urgent = [kind for kind, question in view.asked.items() if question.urgent] + ["claiming", "lost"]
    leave = view.asked.get("leave")
    getting_up = {each.word: token(state, each) for each in leave.answers} if leave and state.lobby else {}
    return {
        "stage": state.stage,
        "banner": banner(state, view.mine)._asdict(),
        "room": "" if racing else html(*hall.room(view)),
        "dock": "" if racing else html(*hall.dock(view)),
        "sheets": shown,
        "urgent": next((name for name in urgent if name in shown), None),
        "mine": [
            {"name": who, "colour": view.colour_of(who), "leave": getting_up.get(who)} for who in view.mine
        ],
        "claims": html(*(claiming(state, who) for who in state.people if who not in view.mine)),
        "maySit": view.may_sit,
        "taken": sorted(view.taken),
        "race": race(view, state.game) if state.game else None,
    }
