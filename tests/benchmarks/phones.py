"""Six phones at one laptop: `python -m tests.benchmarks phones`.

The laptop is the real command, and each phone is its own Chromium context. A time runs from a tap until the
roll or the move is in another phone's page. The six share this computer's cores with the laptop,
so they ask for reduced motion.
"""

import statistics
import tempfile

import psutil

from tests.cli.script import GARDEN, NAMES
from tests.cli.web.browsers import Phone, chromium
from tests.cli.web.laptop import loaded_bytes
from tests.p2p.rules.boards import LARGEST
from tests.processes import Nodes

# After `expectChange`, `changedAt` is when the page next sets its die, as it does for each roll and move.
WATCH = """() => {
    window.now = () => performance.timeOrigin + performance.now();
    window.expectChange = () => { window.changedAt = new Promise((resolve) => (window.changed = resolve)); };
    const observer = new MutationObserver(() => window.changed?.(now()));
    observer.observe(document.querySelector(".die"), {attributes: true});
}"""
# A forced move would make itself before the tap. Its timer is the page's only one of 1 to 3 seconds.
HOLD = """() => {
    const later = setTimeout;
    window.setTimeout = (act, after) => (after >= 1000 && after <= 3000 ? 0 : later(act, after));
}"""
# Rolls, or makes the first move on offer, and returns the time of the tap that reaches the laptop.
TAP = """() => {
    const button = () => document.querySelector(".choosing #options button, .rolling #roll");
    const sends = (it) => it.id || (it.ariaPressed === "true" && !/to spare/.test(it.ariaLabel));
    while (!sends(button())) button().click();
    const at = now();
    button().click();
    return at;
}"""
BARE_POST = """async () => {
    const began = now();
    await fetch(`/here?device=${localStorage.device}`, {method: "POST"});
    return now() - began;
}"""


def play(browser, url, taps):
    """The milliseconds that each tap took to each other phone, and those of a bare POST after each."""
    phones = [Phone(browser, url).sit(name) for name in NAMES]
    phones[-1].choose("Start the game")
    delays, floors = [], []
    for phone in phones:
        phone(".lawn").wait_for()
        phone.page.evaluate(WATCH)
        phone.page.evaluate(HOLD)
    for _ in range(taps):
        while not (asked := [phone for phone in phones if phone(".rolling, .choosing").count()]):
            phones[0].page.wait_for_timeout(20)
        phones[0].page.wait_for_timeout(150)
        others = [phone for phone in phones if phone is not asked[0]]
        for phone in others:
            phone.page.evaluate("expectChange()")
        tapped_at = asked[0].page.evaluate(TAP)
        phones[0].page.wait_for_timeout(150)
        delays += [phone.page.evaluate("changedAt") - tapped_at for phone in others]
        floors.append(asked[0].page.evaluate(BARE_POST))
    return delays, floors


def megabytes(node):
    return psutil.Process(node.process.pid).memory_info().rss / 1e6


def main(taps=200):
    with tempfile.TemporaryDirectory() as folder, Nodes() as nodes, chromium() as browser:
        alone = nodes.start("play", "--json", "--players", ",".join(NAMES), "--data-dir", f"{folder}/alone")
        # A game grows too, so the one without a page is as long: a tap rolls, and the next moves.
        alone.type(*["1"] * taps)
        alone.event("turn", taps // 2)
        laptop = nodes.start("play", "--json", "--phones", "--data-dir", f"{folder}/serving")
        delays, floors = play(browser, laptop.event("phones")["url"], taps)
        serving, bare = megabytes(laptop), megabytes(alone)
    delay, floor = (statistics.quantiles(each, n=20)[-1] for each in (delays, floors))
    print(f"A tap on five other phones, 95th percentile: {delay:.0f} ms (target: 100)")
    print(f"  median {statistics.median(delays):.0f} ms of {len(delays)}")
    print(f"  {delay / floor:.1f}x the 95th percentile of a bare POST, {floor:.0f} ms")
    usual, most = (loaded_bytes(board) / 1000 for board in (GARDEN, LARGEST))
    print(f"The page: {usual:.0f} kB on garden, {most:.0f} kB on the largest board (target: 150)")
    print(f"Serving it adds {serving - bare:.0f} MB to {bare:.0f} MB (target: 30)")
