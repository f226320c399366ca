import typer

from hybor_cli.main import app
from hybor_cli.usage import help_text
from hybor_core.language import speaking


def paragraphs(language):
    root = typer.main.get_command(app)
    commands = [root, *root.commands.values()]
    texts = [each.help for command in commands for each in (command, *command.params) if each.help and not each.hidden]
    with speaking(language):
        return [paragraph for text in texts for paragraph in help_text(text).split("\n\n")]


def test_every_paragraph_of_the_help_has_its_french():
    pairs = dict(zip(paragraphs("en"), paragraphs("fr"), strict=True))
    assert len(pairs) > 50
    assert [english for english, french in pairs.items() if english == french] == []
