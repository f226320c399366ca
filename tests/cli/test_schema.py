import json

import pytest

from tests.support import run


def test_a_schema_replaces_an_earlier_one(tmp_path):
    out = tmp_path / "new" / "schema.json"
    for kind in ("rules", "roster"):
        assert run("schema", kind, "--out", out).exit_code == 0
    assert json.loads(out.read_bytes())["required"] == ["fighters"]


@pytest.mark.parametrize("mine", ['{"id": "my-system"}', '{"$schema": "./foundry.json", "id": "my-system"}', "[1, "])
def test_a_schema_replaces_no_other_file(tmp_path, mine):
    out = tmp_path / "system.json"
    out.write_text(mine, encoding="utf-8")
    result = run("schema", "--out", out)
    assert (result.exit_code, out.read_text(encoding="utf-8")) == (2, mine)
    assert "not a schema" in result.stderr
