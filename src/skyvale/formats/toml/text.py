"""Tables as TOML that reads as if it were written by hand."""

from __future__ import annotations

from typing import Any


def toml_text(top: dict[str, Any]) -> str:
    import tomlkit

    def styled(value: Any) -> Any:
        if isinstance(value, str) and "\n" in value and "\r" not in value:
            return tomlkit.string(value, multiline=True)
        if isinstance(value, list):
            return [styled(item) for item in value]
        if isinstance(value, dict) and value.keys() == {"file", "array"}:
            reference = tomlkit.inline_table()
            reference.update(value)
            return reference
        return {k: styled(item) for k, item in value.items()} if isinstance(value, dict) else value

    # tomlkit's time grows with the square of a list of tables, so each model is written alone.
    parts = [{key: value for key, value in top.items() if key != "models"}]
    parts += [{"models": [model]} for model in top.get("models", ())]
    return "\n".join(tomlkit.dumps(styled(part)) for part in parts)
