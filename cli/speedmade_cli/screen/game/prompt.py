"""The words beside the die: what to do now, and what has happened."""

from textual.content import Content
from textual.geometry import Size

from speedmade_cli.model import texts
from speedmade_cli.model.choice import Choice
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.widgets import SELECTED, lines, patch, tagged
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain, ngettext
from speedmade_p2p.events import Moved
from speedmade_p2p.rules import PARKED, Move, Place


def prompt(scene: Scene, size: Size, *, with_feed: bool) -> Content:
    """`with_feed`: the feed has no region of its own, and gets the lines that are left."""
    if scene.choice:
        return _moves(scene, scene.choice, size)
    state, notes = scene.state, [status] if (status := _status(scene)) else []
    # The banner already says who is awaited, unless it is calling on someone to roll.
    notes += [Content.styled(line, "$warning") for line in texts.waits(state)[not scene.roll_wanted :]]
    notes += [Content.styled(line, "$warning") for line in texts.away_phones(state)]
    left = size.height - _height(notes, size.width)
    return lines([*notes, feed(scene, Size(size.width, left))] if with_feed and left > 0 else notes)


def _status(scene: Scene) -> Content:
    """What the people at this keyboard can do, when no move is to be chosen."""
    state = scene.state
    if scene.roll_wanted:
        return tagged(Content.styled(" {} ".format(_("Press Space to roll")), SELECTED), key="r")
    if state.at_keyboard and state.autopilot.issuperset(state.at_keyboard):
        return Content.styled(_("Autopilot plays for you. Press a to take over."), "$accent")
    if piloted := texts.piloted(state):
        return Content.styled(piloted, "$accent")
    if state.may_leave:
        return Content.styled(_("Your race is over. You may stay and watch, or leave."), "$accent")
    return Content.styled("" if scene.game.started.local else _("You are watching."), "$muted")


def feed(scene: Scene, size: Size) -> Content:
    """The latest news first, and as much of the older as fits whole. It does not repeat the prompt."""
    shown: list[Content] = []
    said = "" if scene.choice else _status(scene).plain
    for news in reversed(scene.state.news):
        text = Content.styled(" ".join(words.sentences(news, scene.players)), "$muted" if shown else "")
        if isinstance(news, Moved):
            text = Content.assemble(patch(*scene.maggots[news.seat]), " ", text)
        if text.plain in ("", said):
            continue
        if shown and _height([*shown, text], size.width) > size.height:
            break
        shown.append(text)
    return lines(shown)


def _moves(scene: Scene, choice: Choice, size: Size) -> Content:
    options = [_option(scene, choice, index, move) for index, move in enumerate(choice.options)]
    if _height(options, size.width) > size.height:
        options = [option.truncate(size.width, ellipsis=True) for option in options]
    position, die = choice.question.position, choice.question.die
    notes = []
    if choice.hint and choice.hinted is not None:
        line, reason = _("Hint: move {number}. {reason}"), explain(choice.hint.reason)
        notes.append(Content.styled(line.format(number=choice.hinted + 1, reason=reason), "bold $success"))
    blocked = [Content.styled(f" × {words.blocked(cone)}", "$muted") for cone in choice.blocked]
    if blocked and _height([*options, *notes, *blocked], size.width) > size.height:
        places = words.listed(_short(cone.origin) for cone in choice.blocked)
        blocked = [Content.styled(" × " + _("May not move: {places}").format(places=places), "$muted")]
    notes += blocked
    selected = choice.options[choice.selected]
    whole = [Content(), Content(words.move(position, die, selected, scene.players))]
    if not choice.goes_on(selected) and _height([*options, *notes, *whole], size.width) <= size.height:
        notes += whole
    return lines([*options, *notes])


def _option(scene: Scene, choice: Choice, index: int, move: Move) -> Content:
    outcome = choice.outcome(move)
    step = outcome.steps[-1]
    effects: list[tuple[str, str]] = []
    if move == choice.chosen:
        route = _("Nobody")
    else:
        route = f"{_short(step.origin)} → {_short(step.to)}"
        if step.evictions:
            rivals = words.names(dict.fromkeys(eviction.seat for eviction in step.evictions), scene.players)
            effects.append((_("bumps {names}").format(names=rivals), "$error"))
        if choice.goes_on(move):
            spare = ngettext("{count} pip to spare", "{count} pips to spare", outcome.spare)
            effects.append((spare.format(count=outcome.spare), "$success"))
    if outcome.again:
        effects.append((_("roll again"), "$success"))
    arrow, style = ("►", SELECTED) if index == choice.selected else (" ", "bold")
    told = Content(", ").join(Content.styled(*effect) for effect in effects)
    return tagged(Content.assemble((f"{arrow}{index + 1}  {route:<9} ", style), " ", told), option=index)


def _short(place: Place) -> str:
    return str(place) if isinstance(place, int) else _("FINISH") if place == PARKED else words.place(place)


def _height(parts: list[Content], width: int) -> int:
    return lines(parts).get_height({}, width) if parts else 0
