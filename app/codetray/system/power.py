"""Whether the computer is running on its battery."""

from contextlib import suppress
from pathlib import Path

from codetray.system.platform import LINUX

POWER_SUPPLIES = Path("/sys/class/power_supply")


def is_on_battery() -> bool:
    if not LINUX:
        import psutil

        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    # psutil would take the battery of a wireless mouse for the computer's own.
    supplies = [one for one in POWER_SUPPLIES.glob("*") if _read(one / "scope") != "Device"]
    has_mains = any(_read(one / "type") != "Battery" and _read(one / "online") == "1" for one in supplies)
    return not has_mains and any(_read(one / "status") == "Discharging" for one in supplies)


def _read(file: Path) -> str:
    with suppress(OSError):  # Each supply has only some of these files.
        return file.read_text().strip()
    return ""
