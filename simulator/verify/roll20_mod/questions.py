"""Checks of what only the Mod's questions have: typed answers, whispers that are sent again, and waiting for the GM."""

from hybor_core.language import tr
from simulator.platforms.roll20_mod.sandbox import GM
from simulator.verify.findings import expect
from simulator.verify.roll20_mod.campaign import STRANGER, character_id, token_id
from simulator.verify.roll20_mod.driver import ModDriver, labels
from simulator.verify.session.questions import finish, open_question


def check_whispers(mod: ModDriver) -> None:
    """A typed answer is checked, a question can be asked again, and a character may be everyone's."""
    example, move, step = open_question(mod)
    reply, kind = mod.reply(move, step), mod.game.questions[step["question"]].option.kind
    if kind.members:
        wrong, label = f"{reply.rpartition(' ')[0]} nonsense", mod.said("mod.answer")
        mod.refused(GM, wrong, "mod.error.not_a_choice", label=label, typed="nonsense")
    mod.refused(GM, "undo", "mod.error.open")
    mod.posts += mod.click(GM, mod.type(GM, ""), "remind")
    mod.refused(GM, reply, "mod.error.used")
    reply = mod.reply(move, step)
    if example.world["fighters"][step["who"]]["player"]:
        mod.sandbox.edit(character_id(step["who"]), {"controlledby": "all"})
    mod.accept(STRANGER if example.world["fighters"][step["who"]]["player"] else GM, reply)
    finish(mod, move, 1)
    mod.refused(GM, "change 0 0 nonsense", "mod.error.too_late")
    mod.refused(GM, f"change {mod.saved['tickets']} 99 0", "mod.error.too_late")


def check_waiting_for_gm(mod: ModDriver) -> None:
    """Each of the GM's questions is for the GM alone. A refused option does not give away a token on the GM's layer."""
    questions = [each for each in mod.game.questions.values() if each.gm or each.option.kind.is_reference]
    lack = tr("no action was seen to ask the GM", "aucune action n’a posé de question au MJ")
    mod.examples.needed(
        lambda _, move: any(mod.game.questions[each["question"]] in questions for each in move.questions), lack
    )
    for id in (each.id for each in questions):
        found = mod.examples.made(lambda _, move, id=id: any(step["question"] == id for step in move.questions))  # type: ignore[misc]
        for example, move in filter(None, [found]):
            mod.lay(example.world, "fr", waits_for_gm=True)
            mod.begin(move)
            for step in move.questions:
                question = mod.game.questions[step["question"]]
                mod.expect_asked(GM, move, step)
                for player in mod.players() if question.gm else ():
                    expect(question.id, None, mod.asked(player, move, step))
                    mod.refused(player, mod.reply(move, step), "mod.error.not_yours")
                if question.option.kind.is_reference:
                    refused = (token_id(each["answer"]) for each in step["options"] if each["refusal"])
                    mod.sandbox.do(*(("edit", token, {"layer": "gmlayer"}) for token in refused))
                    mod.posts += mod.type(GM, "remind")
                    mod.expect_asked(
                        GM, move, step | {"options": [each for each in step["options"] if not each["refusal"]]}
                    )
                posted = len(mod.posts)
                mod.answer(step)
            expect("ask", [], labels(mod.posts[posted:]))
            mod.expect_move(move, mod.observe())
