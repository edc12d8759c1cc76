"""`python -m contract.short_pins` prints the digests of every pin's first steps, for an emulator to compare."""

import json

from contract.pins import FILE, computed

if __name__ == "__main__":
    pins = json.loads(FILE.read_text("utf-8"))["pins"]
    for name, pin in pins.items():
        short = pin | {"steps": max(1, pin["steps"] // 25), "settings": pin["settings"] | {"population": 7}}
        print(name, *computed(short).values())
