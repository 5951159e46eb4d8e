"""The faults as SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from msgspec import json

from tfparity import VERSION
from tfparity.audit.faults import Fault, Place

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def text_of(faults: Sequence[Fault]) -> str:
    driver = {"name": "tfparity", "version": VERSION, "rules": list(map(_rule, faults))}
    results = [_result(at, fault, place) for at, fault in enumerate(faults) for place in fault.places]
    log = {"$schema": SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}
    return json.format(json.encode(log)).decode() + "\n"


def _rule(fault: Fault) -> dict[str, Any]:
    details = "\n".join(f"{name}: {text}" for name, text in fault.details().items())
    return {"id": fault.id, "shortDescription": {"text": fault.title}, "help": {"text": details}}


def _result(rule: int, fault: Fault, place: Place) -> dict[str, Any]:
    details = fault.details() | {"condition": place.condition or "always"}
    said = [fault.title, *([f"call: {place.what}"] if place.call else []), *map(": ".join, details.items())]
    absolute = PurePosixPath(place.file).is_absolute() or place.file[1:2] == ":"
    uri = f"file:///{quote(place.file.lstrip('/'), safe='/:')}" if absolute else quote(place.file)
    location = {"artifactLocation": {"uri": uri}} | ({"region": {"startLine": place.line}} if place.line else {})
    return {
        "ruleId": fault.id,
        "ruleIndex": rule,
        "level": "warning" if place.sure else "note",
        # In a message, brackets would make a link and braces a placeholder.
        "message": {
            "text": "\n".join(said).translate({ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})
        },
        "locations": [{"physicalLocation": location}],
    }
