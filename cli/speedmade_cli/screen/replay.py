"""A verified game, to step through."""

from dataclasses import replace
from itertools import accumulate

from textual import events as ui
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Size
from textual.timer import Timer

from speedmade_cli.model.table import TableState
from speedmade_cli.screen.dialogs import Page, Prompt, rules_page
from speedmade_cli.screen.game.paced import PacedScreen
from speedmade_cli.screen.game.prompt import feed
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.look import Look
from speedmade_cli.screen.widgets import Key, lines, on_top, patch, tagged
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import events
from speedmade_p2p.replay import Replay

PLAY_SECONDS = 1.2
_STEPS = {"right": 1, "left": -1, "down": 10, "up": -10, "pagedown": 10, "pageup": -10}


class ReplayScreen(PacedScreen):
    def __init__(self, replay: Replay, look: Look) -> None:
        super().__init__(look)
        self._report = replay.report
        self._steps = [event for event in replay.events if isinstance(event, events.Moved | events.Removed)]
        started = next(event for event in replay.events if isinstance(event, events.Started))
        self._states = list(accumulate(self._steps, TableState.after, initial=TableState().after(started)))
        self.done = 0
        """How many of the steps have been taken."""
        self._player: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (self.race, self.keys)

    def on_mount(self) -> None:
        self._go_to(0)

    def paint(self) -> None:
        if scene := self.director.scene:
            entry, last = self._entry(self.done), self._entry(len(self._steps))
            headline = _("Replay: entry {entry} of {last}").format(entry=entry, last=last)
            self.race.show(scene, headline=headline, aside=lambda size: self._aside(scene, size))
        self.keys.show(
            [
                ("right", "←→", _("Step")),
                ("space", _("Space"), _("Pause") if self._player else _("Play")),
                ("d", "d", _("Secrets")),
                ("g", "g", _("Jump")),
                ("question_mark", "?", _("Rules")),
                ("q", "q", _("Leave")),
            ]
        )

    def on_key(self, event: ui.Key) -> None:
        match event.key:
            case _ if not on_top(self):
                pass
            case "home" | "end":
                self._stop_at(0 if event.key == "home" else len(self._steps))
            case key if key in _STEPS:
                self._stop_at(self.done + _STEPS[key])
            case "space" if self._player:
                self._stop()
                self.paint()
            case "space":
                self._player = self.set_interval(PLAY_SECONDS, lambda: self._go_to(self.done + 1))
                self._go_to(self.done % max(len(self._steps), 1) + 1)
            case "g":
                self._stop_at(self.done)
                example = _("0 to {most}").format(most=self._entry(len(self._steps)))
                self.app.push_screen(Prompt(_("Jump to which entry?"), example, self._jump, "[0-9]{0,9}"))
            case "d" | "enter":
                self._stop_at(self.done)
                self._show_secrets()
            case "question_mark" | "f1":
                self._show_rules()
            case "q" | "escape":
                self.dismiss()

    def _show_secrets(self) -> None:
        if (turn := self._turn) and turn.reveals and (scene := self.director.scene):
            secrets = _secrets(turn, scene, self._report.game or "")
            self.app.push_screen(Page(_("How this die was made"), [secrets]))
        else:
            self.keys.remark(_("Step to a roll first."))

    def _show_rules(self) -> None:
        keys: list[Key] = [
            ("right", "←→", _("One step back or on")),
            ("down", "↑↓", _("Ten steps back or on")),
            ("end", _("Home End"), _("The start or the end of the game")),
            ("g", "g", _("Jump to an entry by its number. So does a click on the bar.")),
            ("d", "d", _("The commitments and secrets that made this die")),
        ]
        self.app.push_screen(rules_page(keys, self._states[0].board))

    def on_click(self, event: ui.Click) -> None:
        if (step := event.style.meta.get("step")) is not None:
            self._stop_at(step)

    @property
    def _turn(self) -> events.Moved | None:
        """The last step that has been taken, if that was a roll and its move."""
        return step if isinstance(step := self._states[self.done].cause, events.Moved) else None

    def _entry(self, done: int) -> int:
        """The number in the log of the last step that has been taken. The Table is entry 0."""
        return self._steps[done - 1].entry if done else 0

    def _jump(self, digits: str) -> None:
        self._stop_at(sum(step.entry <= int(digits) for step in self._steps))

    def _stop_at(self, step: int) -> None:
        self._stop()
        self._go_to(step)

    def _stop(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None

    def _go_to(self, step: int) -> None:
        before, self.done = self.done, min(max(step, 0), len(self._steps))
        if self.done == len(self._steps):
            self._stop()
        if self.done == before + 1:
            self.hurry()
            self.director.add([self._states[self.done]])
            self.play()
        else:
            self.director.cut_to(self._states[self.done])
            self.hurry()

    def _aside(self, scene: Scene, size: Size) -> Content:
        parts = [self._bar(size.width)]
        if self.done == len(self._steps) or not self.done:
            sentence = verdict.sentence(replace(self._report, players=scene.players))
            parts.append(Content.styled(sentence, "bold $success" if self._report.fair else "bold"))
        elif self._turn and self.race.has_feed:
            digits = max((size.width - 8) // 2, 4)
            parts.append(Content.styled(_("Commitment → secret"), "$muted"))
            for part in self._turn.reveals:
                pair = f" {part.commitment[:digits]}… → {part.secret[:digits]}…"
                parts.append((patch(*scene.maggots[part.seat]) + pair).truncate(size.width, ellipsis=True))
        if not self.race.has_feed:
            parts.append(feed(scene, Size(size.width, size.height - lines(parts).get_height({}, size.width))))
        return lines(parts)

    def _bar(self, width: int) -> Content:
        last, count = max(width - 1, 1), len(self._steps)
        knob = self.done * last // max(count, 1)
        cells = (("●" if x == knob else "━", "$accent" if x <= knob else "$muted") for x in range(width))
        return Content().join(
            tagged(Content.styled(*cell), step=round(x * count / last)) for x, cell in enumerate(cells)
        )


def _secrets(turn: events.Moved, scene: Scene, game: str) -> Content:
    promise = _(
        "Everyone had promised a secret before this roll, by publishing its commitment. "
        "The die comes from all the secrets together, so nobody could choose it."
    )
    parts = [Content(" ".join(words.sentences(turn, scene.players))), Content(promise), Content()]
    for part in turn.reveals:
        maggot, name = scene.maggots[part.seat], scene.players[part.seat].name
        parts += [
            Content.assemble(patch(f" {maggot.letter} ", maggot.colour), " ", (name, "bold")),
            Content.assemble((_("Commitment"), "$muted"), "\n", part.commitment),
            Content.assemble((_("Secret"), "$muted"), "\n", part.secret),
            Content(),
        ]
    copying = _("To copy it: speedmade replay LOG --die {entry}").format(entry=turn.entry)
    return lines([*parts, *map(Content, verdict.die_check(game, turn)), Content.styled(copying, "$muted")])
