"""A verified game, to step through."""

from functools import partial

from textual import events as ui
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Size
from textual.timer import Timer

from speedmade_cli.model.steps import Steps
from speedmade_cli.screen.appearance import Appearance
from speedmade_cli.screen.dialogs import Page, Prompt, show_rules
from speedmade_cli.screen.game.prompt import feed
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.screen.game.view import RaceScreen
from speedmade_cli.screen.widgets import Key, lines, on_top, patch, tagged
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import events
from speedmade_p2p.replay import Replay

PLAY_SECONDS = 1.2
_STEPS = {"right": 1, "left": -1, "down": 10, "up": -10, "pagedown": 10, "pageup": -10}


class ReplayScreen(RaceScreen):
    def __init__(self, replay: Replay, appearance: Appearance) -> None:
        super().__init__(appearance)
        self._report = replay.report
        self.steps = Steps(replay)
        self._player: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (self.race, self.keys)

    def on_mount(self) -> None:
        self._go_to(0)

    def paint(self) -> None:
        if scene := self.director.scene:
            line = _("Replay: entry {entry} of {last}")
            headline = line.format(entry=self.steps.entries[self.steps.at], last=self.steps.entries[-1])
            self.draw(scene, headline, lambda size: self._aside(scene, size))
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
        # Otherwise the key that closes the replay would also reach the menu.
        event.stop()
        match event.key:
            case _ if not on_top(self):
                pass
            case "home" | "end":
                self._go_to(0 if event.key == "home" else self.steps.last)
            case key if key in _STEPS:
                self._go_to(self.steps.at + _STEPS[key])
            case "space" if self._player:
                self._player.stop()
                self._player = None
                self.paint()
            case "space":
                self._go_to(self.steps.at % max(self.steps.last, 1) + 1, playing=True)
            case "g":
                self._go_to(self.steps.at)
                example = _("0 to {most}").format(most=self.steps.entries[-1])
                Prompt.of(self).put(_("Jump to which entry?"), example, self._jump, "[0-9]{0,9}")
            case "d" | "enter":
                self._go_to(self.steps.at)
                self._show_secrets()
            case "question_mark" | "f1":
                self._show_rules()
            case "q" | "escape":
                self.dismiss()

    def _show_secrets(self) -> None:
        if (scene := self.director.scene) and (turn := self.steps.roll):
            secrets = _secrets(turn, scene, self._report.game or "")
            Page.of(self).show(_("How this die was made"), [secrets])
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
        show_rules(self, keys, self.steps.state.board)

    def on_click(self, event: ui.Click) -> None:
        if (step := event.style.meta.get("step")) is not None:
            self._go_to(step)

    def _jump(self, digits: str) -> None:
        self._go_to(self.steps.of_entry(int(digits)))

    def _go_to(self, step: int, *, playing: bool = False) -> None:
        """Show this step, and stay there unless `playing`."""
        before = self.steps.at
        self.steps.go_to(step)
        if self._player:
            self._player.stop()
        play_on = partial(self._go_to, self.steps.at + 1, playing=True)
        self._player = (
            self.set_timer(PLAY_SECONDS, play_on) if playing and self.steps.at < self.steps.last else None
        )
        self.hurry()
        if self.steps.at != before + 1:
            # A jump is not animated, since no scene leads up to it.
            self.director.scene = None
        self.director.add([self.steps.state])
        self.play()

    def _aside(self, scene: Scene, size: Size) -> Content:
        parts, turn = [self._bar(size.width)], self.steps.roll
        if self.steps.at in (0, self.steps.last):
            sentence = verdict.sentence(self._report)
            parts.append(Content.styled(sentence, "bold $success" if self._report.fair else "bold"))
        elif turn and self.feed.display:
            digits = max((size.width - 8) // 2, 4)
            parts.append(Content.styled(_("Commitment → secret"), "$muted"))
            for part in turn.reveals:
                pair = f" {part.commitment[:digits]}… → {part.secret[:digits]}…"
                parts.append((patch(*scene.maggots[part.seat]) + pair).truncate(size.width, ellipsis=True))
        if not self.feed.display:
            parts.append(feed(scene, Size(size.width, size.height - lines(parts).get_height({}, size.width))))
        return lines(parts)

    def _bar(self, width: int) -> Content:
        last, count = max(width - 1, 1), self.steps.last
        knob = self.steps.at * last // max(count, 1)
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
