"""Checks of questions: who is asked what, who may answer, and what the GM can take back."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial

from exporters.roll20.characters import attributes_of
from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.duels.moves import Move
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Post
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20_mod.campaign import STRANGER, character_id, controller, token_id
from simulator.verify.roll20_mod.examples import Example, example_of
from simulator.verify.roll20_mod.platform import dice_of, find_button
from simulator.verify.roll20_mod.trial import Trial, labels

# Past this, a number is typed.
_MOST_BUTTONS = 20
# Every mark that Roll20's chat, HTML or the Mod's own commands give a meaning to.
AWKWARD = "É|,}{{]] [[1d6]] @{a|b} %{c} ?{d} $[[0]] &amp; <b>\"x\"</b> 'y' **z** `#m --other {who}"


def found(trial: Trial, is_wanted: Callable[[Example, Move], object], lack: str) -> tuple[Example, Move]:
    example = trial.examples.find(lambda each: each.move and is_wanted(each, each.move))
    if not example or not example.move:
        raise NotReachedError(lack)
    return example, example.move


def _first_asks_a_player(trial: Trial, example: Example, move: Move) -> bool:
    return any(
        not trial.game.questions[step["question"]].gm and example.world["fighters"][step["who"]]["player"]
        for step in move.questions[:1]
    )


def _open_question(trial: Trial) -> tuple[Example, Move, str, str]:
    """Also gives who is asked, and what their answer would send."""
    lack = tr("no action was found that asks a player a question", "aucune action ne pose de question à un joueur")
    example, move = found(trial, lambda each, move: _first_asks_a_player(trial, each, move), lack)
    trial.lay(example.world)
    trial.begin(move)
    return example, move, *trial.reply_to(move.questions[0])


def _finish(trial: Trial, move: Move, answered: int) -> None:
    for step in move.questions[answered:]:
        trial.answer(step)
    trial.expect_move(move, trial.observe())


def expect_options(trial: Trial, step: Plain, post: Post) -> None:
    question, what = trial.game.questions[step["question"]], step["question"]
    context = {each.name: trial.word(each.kind, step["context"][each.name]) for each in question.context}
    expect(what, trial.said(f"question.{what}", who=trial.fighters[step["who"]]["name"], **context), post.rows[0])
    options = [(trial.word(question.option.kind, each["answer"]), each["refusal"]) for each in step["options"]]
    if question.option.kind.tag != "int" or len(options) <= _MOST_BUTTONS:
        note = [trial.said("mod.button.note")] if question.note else []
        expect(what, [each for word, why in options if not why for each in (word, *note)], labels([post]))
        expect(what, [(word, trial.said(why)) for word, why in options if why], list(post.struck))
    else:
        legal = [word for word, why in options if not why]
        expect(what, [trial.said("mod.range", least=legal[0], most=legal[-1])], labels([post]))


def check_wording(trial: Trial) -> None:
    """Each question that comes up, in French, with awkward names and notes, and with refused options if it has any."""
    examples = [
        trial.examples.find(partial(_asks, id, must_refuse=True)) or trial.examples.find(partial(_asks, id))
        for id in trial.game.questions
    ]
    if not any(examples):
        raise NotReachedError(tr("no action was found that asks a question", "aucune action ne pose de question"))
    for example in filter(None, examples):
        _play_awkwardly(trial, example)


def _asks(id: str, example: Example, must_refuse: bool = False) -> bool:
    asks = [step for step in example.move.questions if step["question"] == id] if example.move else []
    return any(each["refusal"] or not must_refuse for step in asks for each in step["options"])


def _play_awkwardly(trial: Trial, example: Example) -> None:
    fighters = [each | {"name": f"{each['name']} {AWKWARD}"} for each in example.world["fighters"]]
    world = example.world | {"fighters": fighters}
    move = example_of(trial.game, world, example.seed, example.action, example.inputs).move
    assert move, "a name changes no rule"
    trial.lay(world, "fr")
    trial.begin(move)
    for step in move.questions:
        question = trial.game.questions[step["question"]]
        player = GM if question.gm else controller(trial.fighters[step["who"]])
        readers = [GM] if player == GM else [trial.sandbox.name_of(player), GM]
        asked = trial.posts[-len(readers) :]
        expect(question.id, readers, [each.to for each in asked])
        expect(question.id, [], [each for each in trial.sandbox.read_by(STRANGER, trial.posts) if each.buttons])
        expect_options(trial, step, asked[0])
        if question.option.kind.tag == "fighter":
            _expect_hidden(trial, step)
        step |= {"note": AWKWARD} if question.note else {}
        trial.answer(step)
    trial.expect_move(move, trial.observe())
    expect(move.id, set(), {each.rows[0] for each in trial.posts if each.lines} - {trial.said(f"action.{move.id}")})
    expect("noarchive", [each.to == EVERYONE for each in trial.posts], [each.archived for each in trial.posts])


def _expect_hidden(trial: Trial, step: Plain) -> None:
    """A refused option does not give away a token on the GM's layer."""
    refused = (token_id(each["answer"]) for each in step["options"] if each["refusal"])
    trial.sandbox.do(*(("edit", token, {"layer": "gmlayer"}) for token in refused))
    trial.posts += trial.type(GM, "remind")
    allowed = [each for each in step["options"] if not each["refusal"]]
    expect_options(trial, step | {"options": allowed}, trial.posts[-1])


def check_who_answers(trial: Trial) -> None:
    _, move, player, reply = _open_question(trial)
    who = move.questions[0]["who"]
    for other in sorted({STRANGER, *map(controller, trial.fighters)} - {player, GM}):
        trial.refused(other, reply, "mod.error.not_yours")
    trial.posts += trial.sandbox.send(GM, reply)
    trial.refused(player, reply, "mod.error.used")
    _finish(trial, move, 1)
    trial.refused(GM, reply, "mod.error.used")
    trial.refused(GM, "change 0 0 nonsense", "mod.error.too_late")

    _, move, _, reply = _open_question(trial)
    trial.sandbox.edit(character_id(who), {"controlledby": "all"})
    takes_a_note = trial.game.questions[move.questions[0]["question"]].note
    trial.posts += trial.sandbox.send(STRANGER, reply if takes_a_note else f"{reply} --note unwanted")
    _finish(trial, move, 1)


def check_open_questions(trial: Trial) -> None:
    """A question outlives a restart and is asked again, while its dice stay as they fell."""
    example, move, player, reply = _open_question(trial)
    trial.expect_state("answer", example.world["fighters"])
    expect("ready", [], trial.sandbox.do(("restart",)))
    trial.refused(GM, "undo", "mod.error.open")
    kind = trial.game.questions[move.questions[0]["question"]].option.kind
    if kind.tag in ("bool", "enum"):
        wrong = f"{reply.rpartition(' ')[0]} nonsense"
        trial.refused(player, wrong, "mod.error.not_a_choice", label=trial.said("mod.answer"), typed="nonsense")
    if "me" in example.inputs:
        actor, command = trial.command_for(move.id, example.inputs)
        *again, last = trial.sandbox.send(actor, command)
        trial.expect_only(command, [last], actor, "mod.error.waiting")
        expect(command, labels(trial.posts), labels(again))
        trial.refused(player, reply, "mod.error.used")
    trial.posts += trial.click(GM, trial.type(GM, ""), "remind")
    _finish(trial, move, 0)

    _, _, player, reply = _open_question(trial)
    trial.expect_only("cancel", trial.click(GM, trial.type(GM, ""), "cancel"), EVERYONE, "mod.cancelled")
    trial.refused(player, reply, "mod.error.used")

    _, move, player, reply = _open_question(trial)
    if "me" in example.inputs:
        trial.sandbox.do(("destroy", token_id(example.inputs["me"])))
        trial.expect_only(reply, trial.sandbox.send(GM, reply), GM, "mod.error.no_fighter")


def _under_other_rules(trial: Trial) -> None:
    saved = deepcopy(trial.saved)
    for card in [*saved["cards"].values(), *([saved["last"]["card"]] if saved["last"] else [])]:
        card["rules"] = "other"
    trial.sandbox.do(("restart", {trial.name: saved}))


def check_frozen(trial: Trial) -> None:
    _, move, player, reply = _open_question(trial)
    _under_other_rules(trial)
    trial.refused(player, reply, "mod.error.frozen")
    trial.expect_move(move, trial.play(move))
    _under_other_rules(trial)
    trial.refused(GM, "undo", "mod.error.frozen")


def check_undo(trial: Trial) -> None:
    """Every kind of stored field goes back, the rows of a list included."""
    stored = {cell.path[0] for cell in trial.layout.cells}
    kinds = (stored, {section.path[0] for section in trial.layout.sections})
    examples = [trial.examples.find(partial(_changed, fields=fields)) for fields in kinds]
    if not any(examples):
        raise NotReachedError(tr("no action was found that changes a sheet", "aucune action ne modifie de fiche"))
    for fields, example in zip(kinds, examples, strict=True):
        if not example or not example.move:
            continue
        trial.lay(example.world)
        trial.play(example.move)
        trial.expect_only("undo", trial.click(GM, trial.type(GM, ""), "undo"), EVERYONE, "mod.undone")
        trial.expect_state("undo", example.world["fighters"])
        expect("undo", None, trial.saved["last"])
        trial.refused(GM, "undo", "mod.error.too_late")
        trial.expect_move(example.move, trial.play(example.move))
        index, field = _changed(example, fields)[0]
        if field in stored:
            cell = next(cell for cell in trial.layout.cells if cell.path[0] == field)
            laid = attributes_of(trial.layout, trial.fighters[index])[cell.name]
            trial.sandbox.edit(f"{character_id(index)}.{cell.name}", {"current": laid})
            trial.refused(GM, "undo", "mod.error.too_late")


def _changed(example: Example, fields: set[str]) -> list[tuple[int, str]]:
    pairs = zip(example.world["fighters"], example.move.world["fighters"] if example.move else [], strict=False)
    return [
        (before["index"], field)
        for before, after in pairs
        for field in sorted(fields)
        if before["player"] and before[field] != after[field]
    ]


def check_rulings(trial: Trial) -> None:
    """The GM's questions take their default, and can be answered otherwise afterwards, on the same dice."""

    def overruled(example: Example) -> Move | None:
        return example_of(trial.game, example.world, example.seed, example.action, example.inputs, True).move

    def of_the_gm(move: Move) -> list[Plain]:
        return [step for step in move.questions if trial.game.questions[step["question"]].gm]

    def can_change(example: Example, move: Move) -> bool:
        other = overruled(example) if of_the_gm(move) else None
        return bool(
            other
            and other.world != move.world
            and dice_of(other.steps) == dice_of(move.steps)
            and len(other.questions) == len(move.questions)
        )

    lack = tr("no action was found with a ruling for the GM", "aucune action ne demande de décision au MJ")
    example, move = found(trial, can_change, lack)
    other, usual = overruled(example), of_the_gm(move)
    assert other, "an answer comes after the refusal"
    trial.lay(example.world, waits_for_gm=False)
    trial.expect_move(move, trial.play(move))
    whispers = trial.posts[-len(usual) :]
    for step, whisper in zip(usual, whispers, strict=True):
        kind = trial.game.questions[step["question"]].option.kind
        expect(
            "change",
            (GM, trial.said("mod.taken", answer=trial.word(kind, step["answer"]))),
            (whisper.to, *whisper.rows[1:2]),
        )
        expect_options(trial, step, whisper)
    ruling = of_the_gm(other)[0]
    question = trial.game.questions[ruling["question"]]
    ruling |= {"note": AWKWARD} if question.note else {}
    button = find_button(whispers[:1], trial.word(question.option.kind, ruling["answer"]), int(question.note))
    command = trial.sandbox.expanded(button.command, answer=lambda _: AWKWARD)
    trial.refused(STRANGER, command, "mod.error.gm_only")
    trial.refused(GM, f"change {trial.saved['last']['ticket']} 99 0", "mod.error.too_late")
    first, *posts = trial.sandbox.send(GM, command)
    trial.expect_only(command, [first], EVERYONE, "mod.changed")
    told, lines = trial.lines_of(move), trial.lines_of(other)
    same = next((at for at, line in enumerate(lines) if [line] != told[at : at + 1]), len(lines))
    expect(command, lines[same:], [line for each in posts for line in each.lines])
    trial.expect_state(command, other.world["fighters"])
    trial.refused(GM, command, "mod.error.too_late")

    trial.lay(example.world)
    trial.begin(move)
    for step in move.questions:
        if step in usual:
            for player in sorted({STRANGER, controller(trial.fighters[step["who"]])} - {GM}):
                trial.refused(player, trial.reply_to(step)[1], "mod.error.not_yours")
        posted = len(trial.posts)
        trial.answer(step)
    expect("ask", [], labels(trial.posts[posted:]))
