"""Ways for one seat to spoil a game. Each is a generator, resumed after a message or a little time."""

from itertools import count

from speedmade_protocol import limits
from speedmade_protocol.entries import Regroup
from speedmade_protocol.judge import judge
from speedmade_protocol.messages import News, Remind, Status, Want
from speedmade_protocol.statements import Attempt, AttemptNumber, Pulse, Resign, Yes

SCRIPTS = {}


def script(function):
    SCRIPTS[function.__name__] = function
    return function


@script
def stalls(mal):
    yield from mal.stall_somewhere()


@script
def frames_another_seat(mal):
    yield from mal.stall_at_its_roll()
    for _ in range(mal.random.choice([1, 1, 20])):
        mal.tell([mal.ann], mal.yes(out=[mal.ben]))
        yield from mal.sleep(1)


@script
def drops_out_now_and_then(mal):
    yield from mal.stall_somewhere()
    while True:
        yield from mal.sleep(mal.random.uniform(0.5, 2))
        mal.leave()
        yield from mal.sleep(5)
        mal.heard_by = set(mal.others)


@script
def stalls_between_regroups(mal):
    yield from mal.stall_at_its_roll()
    while True:
        yield from mal.sleep(mal.random.uniform(1, 2))
        mal.tell(mal.some(), mal.yes())


@script
def drives_up_one_count(mal, step=None):
    yield from mal.stall_at_its_roll()
    big = limits.MAX_COUNT_STEP
    if step is None and mal.random.random() < 0.3:
        mal.tell([mal.ann], mal.yes(step=mal.random.choice([limits.MAX_COUNT, 2**64])))
        yield from mal.sleep(1)
        mal.leave()
        return
    steps = [step] if step else mal.random.choice([[big], [big - 1], [big - 1, big, 2 * big]])
    others_follow = mal.random.random() < 0.3
    for pause in range(mal.random.randint(3, 5)):
        step = mal.random.choice(steps)
        if others_follow:
            mal.tell([mal.ann], mal.yes(step=step))
        else:
            mal.strand(mal.ann, step=step)
        yield from mal.sleep((pause + 1) * limits.RETRY_SECONDS)
    mal.leave()


@script
def opens_endless_attempts(mal, attempts=None):
    yield from mal.stall_at_its_roll()
    # With one seat's answer shut out, no attempt is completed.
    yeses = [mal.yes() for _ in range(attempts or mal.random.choice([40, 120]))]
    mal.tell([mal.ben], mal.yes(out=[mal.ann]))
    for yes in yeses:
        mal.tell([mal.ann], yes)
        yield
    mal.leave()


@script
def makes_endless_regroups(mal):
    yield from mal.stall_at_its_roll()
    for _ in range(limits.MAX_REGROUPS):
        link = mal.link
        mal.tell(mal.some(), mal.yes())
        yield from mal.until(lambda link=link: mal.link is not link, 2)
        if mal.link is link:
            break
    mal.leave()


@script
def makes_others_open(mal):
    """It strands them on attempts of its own, and completes any that they open, so that they pay for it."""
    yield from mal.stall_at_its_roll()
    mal.shares = False
    while mal.link.roller == mal.row:
        yield from mal.until(mal.could_roll)
        link = mal.link
        mal.tell(mal.others, entries=[mal.turn()])
        yield from mal.until(lambda link=link: mal.link is not link)
    yield from mal.sleep(0.5)
    # The victim's Yes races the Turn that this Share allows.
    victim = next(row for row in mal.others if row != mal.link.roller)
    mal.strand(victim, mal.share())
    while True:
        yield from mal.until(mal.awaiting_its_yes)
        mal.strand(victim, entries=[mal.complete(mal.awaiting_its_yes())])


@script
def floods(mal, seconds=1, at_once=200):
    """It may keep away from Ben, so that Ann has to pass on what she gets."""
    yield from mal.stall_at_its_roll()
    peers = mal.random.choice([mal.others, [mal.ann]])
    if peers != mal.others:
        mal.heard_by = set(peers)
        yield from mal.sleep(limits.ABSENT_SECONDS + 1)
    beats, end, link = count(), mal.now + seconds, mal.link
    kinds = {
        "pulses": lambda: News((), tuple(mal.sign(Pulse, (2, next(beats)), (), ()) for _ in range(8))),
        "yeses": lambda: News((), (mal.yes(out=[mal.ben]),)),
        "false": lambda: News((), (Resign(link.table.game, mal.ben, link.head, signature=bytes(64)),) * 64),
        "wants": lambda: Want(link.head, ()),
        "reminds": Remind,
        "statuses": lambda: Status(link.head, (), ()),
    }
    chosen = mal.random.choice([list(kinds), [mal.random.choice(list(kinds))]])
    while mal.now < end:
        for _ in range(at_once):
            mal.post(peers, kinds[mal.random.choice(chosen)]())
        yield from mal.sleep(0.001)
    mal.leave()


@script
def dodges_the_vote(mal):
    """It stalls, and makes its Turn at the very moment when the vote begins."""
    while True:
        yield from mal.stall_at_its_roll()
        yield from mal.until(mal.is_voted_on)
        if mal.could_roll():
            mal.tell(mal.others, entries=[mal.turn()])
        mal.votes = True
        yield from mal.until(lambda: not mal.is_voted_on())


@script
def outbids_the_vote(mal):
    yield from mal.stall_at_its_roll()
    while True:
        yield from mal.until(mal.is_voted_on)
        mal.tell(mal.others, mal.yes())
        yield from mal.until(lambda: not mal.is_voted_on())


@script
def gives_two_moves(mal):
    yield from mal.stall_at_its_roll()
    mal.shares = False
    one, other = mal.turn(0), mal.turn(-1)
    mal.tell([mal.ben], entries=[one])
    mal.tell(set(mal.others) - {mal.ben}, entries=[other])


@script
def gives_two_yeses(mal):
    """A flood of older Yeses makes each side forget the one that it was given."""
    yield from mal.stall_at_its_roll()
    mal.stop_helping()
    older = [mal.yes(out=[mal.ben]) for _ in range(mal.random.choice([0, limits.MAX_REMEMBERED_YESES]))]
    one = mal.yes()
    other = mal.yes(attempt=one.attempt._replace(stay=tuple(set(one.attempt.stay) - {mal.ann})))
    mal.tell([mal.ben], other, *older)
    mal.tell(set(mal.others) - {mal.ben}, one, *older)
    mal.seat.wish([mal.ben])


@script
def collects_regroups(mal):
    """It overtakes each attempt of its own at once, and shows the Regroups late, to fill their trees."""
    yield from mal.stall_at_its_roll()
    mal.stop_helping()
    for _ in range(10):
        regroups = []
        for repeat in 1, 2:
            opening, hopeless = mal.yes(), mal.yes(out=[mal.ann])
            mal.tell(mal.others, opening)
            mal.tell(mal.others, hopeless)
            yield from mal.sleep(repeat * limits.RETRY_SECONDS)
            if len(alike := mal.seat.pool.alike(opening) | {mal.row: opening}) == len(opening.attempt.stay):
                regroups.append(Regroup.of([alike[row] for row in opening.attempt.stay]))
        for regroup in regroups:
            mal.tell(mal.others, entries=[regroup])
        yield from mal.sleep(0.5)


@script
def takes_all_its_time(mal):
    """At every roll it waits, there or away, until the others' clocks show that it must play."""
    seat, act, due = mal.seat, mal.seat._act, [None]
    seat._act = lambda: mal.link is due[0] and act()

    def seconds_left():
        return min(seat.presence.given_seconds.values(), default=0)

    while True:
        link, mal.plays = mal.link, False
        yield from mal.sleep(1)
        if seconds_left() > 10 and mal.random.random() < 0.5:
            mal.leave()
            yield from mal.sleep(limits.ABSENT_SECONDS)
            mal.heard_by = set(mal.others)
            yield from mal.sleep(1)
        yield from mal.until(lambda: seconds_left() < 4)
        due[0], mal.plays = mal.link, True
        yield from mal.until(lambda link=link: mal.link is not link)


@script
def shows_a_regroup_to_a_seat_that_crashes(mal):
    """Ann says Yes on a Regroup that only Mal has shown her, and is restarted before anyone gets it from her.

    Luck is on its side: for two seconds the honest seats do not hear each other. Only the simulator has that.
    """
    world, ann, act = mal.world, mal.world.nodes[mal.ann], mal.seat._act

    def is_anns_roll():
        return mal.link.order and mal.link.roller == mal.ann

    mal.seat._act = lambda: not is_anns_roll() and act()
    yield from mal.until(is_anns_roll)
    yield from mal.sleep(limits.RETRY_SECONDS)
    links, crook = world.links, world.nodes[mal.row]
    world.connect(*((crook, world.nodes[row]) for row in mal.others))
    mal.stop_helping()
    mal.tell(mal.others, opening := mal.yes())
    yield from mal.sleep(limits.RETRY_SECONDS)
    answers = mal.seat.pool.alike(opening) | {mal.row: opening}
    if len(answers) == len(opening.attempt.stay):
        # With a higher Yes she goes on waiting, and so does not store the Regroup.
        ann.step([(mal.row, mal.encode(News((), (mal.yes(),))))])
        yield from mal.sleep(2 * limits.RETRY_SECONDS)
        regroup = Regroup.of([answers[row] for row in opening.attempt.stay])
        secret = judge(mal.link, regroup, world.referee, world.verifier())
        ann.step([(mal.row, mal.encode(News((regroup,), (mal.yes(link=secret),))))])
        world.counts["restarts after a Yes on a secret Regroup"] += (
            ann.seat.journal.newest[Yes].head == secret.head
        )
        ann.kill()
        ann.start()
        # With a Yes of its own still higher, it is not for her to open anew. So she seems to owe her roll.
        ann.step([(mal.row, mal.encode(News((), (mal.share(), mal.yes(out=[mal.ann])))))])
    world.links = links


@script
def does_anything(mal):
    """It signs and withholds at random, to some seats only, and in the end stalls, leaves or behaves."""
    random, beats = mal.random, count()

    def open_attempt():
        out = random.choice([[], [], [mal.ben], random.sample(mal.others, 1)])
        step = random.choice([1, 1, 1, 1, 2**16, 2**16, 2**20])
        mal.tell(mal.some(), mal.yes(out=out, step=step))

    def name_another_opener():
        number = AttemptNumber(mal.yes().attempt.number.tally + 1, mal.ann)
        mal.tell(mal.some(), mal.yes(attempt=Attempt(number, mal.link.racing, (), ())))

    def show_two_faces():
        wishes = tuple(random.sample(mal.others, random.randint(0, 2)))
        beat = random.choice([(1, 2 * int(mal.now) + next(beats)), (9, next(beats))])
        mal.tell(mal.some(), mal.sign(Pulse, beat, wishes, ()))

    def complete_late():
        if yeses := mal.awaiting_its_yes():
            regroup = mal.complete(yeses)
            mal.tell([mal.ann], mal.yes())
            mal.tell(mal.some(), entries=[regroup])

    def change_ways():
        mal.plays, mal.shares, mal.votes = (random.random() < 0.7 for _ in range(3))

    def change_links():
        mal.heard_by = set(random.choice([mal.others, mal.some(), []]))

    def resign():
        mal.seat.resign()

    deeds = [
        open_attempt,
        name_another_opener,
        show_two_faces,
        complete_late,
        change_ways,
        change_links,
        resign,
    ]
    weights = [weight * random.choice([0.05, 1, 3]) for weight in (4, 1, 2, 3, 3, 2, 0.1)]
    mal.plays = False
    yield from mal.until(lambda: mal.link.order or random.random() < 0.05)
    for _ in range(random.choice([5, 20, 60])):
        if mal.row in mal.link.racing:
            random.choices(deeds, weights)[0]()
        yield from mal.sleep(random.choice([0, 0, 0.25, 1]))
        yield
    mal.heard_by = random.choice([set(mal.others), set(mal.others), set()])
    mal.plays = mal.shares = mal.votes = random.random() < 0.5
