"""What changed since the last export, so that a GM pastes again only that."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, ValidationError

from exporters.provenance import Provenance, digest


class Revisions(BaseModel):
    """What each export changed.

    `number` counts the exports that changed something. `pieces` has, for each thing to paste, the digest of its text
    and the number of the export that last changed it. `removed` went at the last change.
    """

    model_config = ConfigDict(defer_build=True)

    number: int = 1
    pieces: dict[str, tuple[str, int]] = {}
    removed: list[str] = []

    @classmethod
    def recorded_in(cls, record: Provenance) -> "Revisions | None":
        try:
            return cls.model_validate(record.options.get("revisions"))
        except ValidationError:
            return None

    def changed_in(self, piece: str) -> int:
        return self.pieces[piece][1]

    def is_fresh(self, piece: str) -> bool:
        return 1 < self.number == self.changed_in(piece)


def revisions_after(previous: Provenance | None, pieces: Mapping[str, str]) -> Revisions:
    """The revisions after this export. One that changes nothing keeps those of the last, and so its very bytes."""
    digests = {piece: digest(text.encode())[:16] for piece, text in pieces.items()}
    if not (old := previous and Revisions.recorded_in(previous)):
        return Revisions(pieces={piece: (each, 1) for piece, each in digests.items()})
    kept = {piece: entry for piece, entry in old.pieces.items() if digests.get(piece) == entry[0]}
    if len(kept) == len(digests) == len(old.pieces):
        return old
    return Revisions(
        number=old.number + 1,
        pieces={piece: kept.get(piece, (each, old.number + 1)) for piece, each in digests.items()},
        removed=[piece for piece in old.pieces if piece not in digests],
    )
