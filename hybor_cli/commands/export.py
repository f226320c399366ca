"""`hybor export`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import hybor
from hybor.display import current_language, tr
from hybor_cli.options import GameArgument, RulesOption
from hybor_cli.watching import export_on_each_save


def _kept(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Publication")


def export(
    game: GameArgument,
    out: Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Where to write.")] = None,
    to: Annotated[Literal["foundry", "roll20"] | None, typer.Option("--to", help="One target alone.")] = None,
    rules: RulesOption = None,
    roster: Annotated[Path | None, typer.Option("--roster", metavar="FILE", help="Your own characters.")] = None,
    assets: Annotated[
        Path | None, typer.Option("--assets", metavar="DIR", help="Your own styles, scripts and pictures for Foundry.")
    ] = None,
    foundry_data: Annotated[
        Path | None, typer.Option("--foundry-data", metavar="DIR", help="Install the system in Foundry’s data folder.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Export again each time you save a file.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")] = False,
    id: Annotated[str | None, _kept("--id", "ID", "The system’s id, and the name of its folders.")] = None,
    title: Annotated[str | None, _kept("--title", "TEXT", "The name that Foundry shows.")] = None,
    version: Annotated[str | None, _kept("--version", "1.2.0", "Otherwise raised when anything changes.")] = None,
    author: Annotated[str | None, _kept("--author", "NAME", "Who publishes the system.")] = None,
    url: Annotated[str | None, _kept("--url", "URL", "The web folder that will hold system.json and the zip.")] = None,
    verified: Annotated[str | None, _kept("--verified", "14", "The version of Foundry that you ran it in.")] = None,
) -> None:
    """Write a game’s Foundry VTT system and its Roll20 files."""
    options: dict[str, Any] = {"out": out, "to": to, "foundry_data": foundry_data}
    options |= {"rules": rules, "roster": roster, "assets": assets}
    options |= {"id": id, "title": title, "version": version, "author": author, "url": url, "verified": verified}
    if dry_run:
        _show_changes(hybor.export(game, **options, dry_run=True))
        typer.echo(tr("Nothing was written.", "Rien n’a été écrit."))
    elif watch:
        export_on_each_save(game, options)
    else:
        show_export(hybor.export(game, **options))


def show_export(export: "hybor.Export") -> None:
    """Where the files are, what to do with them, and what has changed since the last export."""
    if export.version:
        places = ", ".join(str(each) for each in (export.foundry, export.foundry_zip, export.installed) if each)
        typer.echo(tr(f"Foundry VTT: {places}", f"Foundry VTT : {places}"))
        for line in _foundry_steps(export):
            typer.echo(f"  {line}")
    if export.roll20:
        page = export.roll20 / f"install-{current_language()}.html"
        typer.echo(tr(f"Roll20: {page}", f"Roll20 : {page}"))
        typer.echo(tr("  Open that page and follow its steps.", "  Ouvrez cette page et suivez ses étapes."))
    _show_changes(export)


def _show_changes(export: "hybor.Export") -> None:
    if export.rule_changes:
        typer.echo(tr("The rules have changed. Tell your players:", "Les règles ont changé. À dire à vos joueurs :"))
        for line in export.rule_changes:
            typer.echo(f"  - {line}")
    for line in export.other_changes:
        if line not in export.dropped:
            typer.echo(line)
    if export.dropped:
        typer.secho(tr("The last export had more:", "L’export précédent contenait davantage :"), bold=True)
        for line in export.dropped:
            typer.echo(f"  - {line}")
        typer.echo(
            tr(
                "To keep them, export again with the same --rules, --roster or --assets.",
                "Pour les garder, réexportez avec les mêmes --rules, --roster ou --assets.",
            )
        )


def _foundry_steps(export: "hybor.Export") -> list[str]:
    now, was = export.version, export.previous_version
    if was is None:
        lines = [f"Version {now}."]
    elif was == now:
        lines = [tr(f"Version {now}, as before.", f"Version {now}, comme avant.")]
    else:
        lines = [tr(f"Version {now} (was {was}).", f"Version {now} (avant : {was}).")]
    if export.installed and was:
        lines[0] += tr(
            " Reload Foundry’s page; restart Foundry for new packs or files.",
            " Rechargez la page de Foundry ; relancez-le pour de nouveaux compendiums ou fichiers.",
        )
    elif export.installed:
        lines[0] += tr(
            " Restart Foundry, and create a world with it.", " Relancez Foundry, puis créez un monde avec lui."
        )
    elif was:
        lines[0] += tr(
            " With Foundry closed, put that folder in Data/systems, in place of any older one.",
            " Foundry fermé, mettez ce dossier dans Data/systems, à la place de l’ancien.",
        )
    else:
        lines[0] += tr(
            " Copy that folder into Foundry’s Data/systems, restart Foundry, and create a world with it.",
            " Copiez ce dossier dans Data/systems de Foundry, relancez Foundry, puis créez un monde avec lui.",
        )
    if export.manifest_url and export.foundry_zip:
        lines.append(
            tr(
                f"To publish, upload its system.json and the zip. Manifest URL: {export.manifest_url}",
                f"Pour publier, mettez en ligne son system.json et le zip. URL du manifeste : {export.manifest_url}",
            )
        )
    return lines
