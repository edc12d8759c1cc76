"""The installed version, which travels with everything that is saved or exported."""

from importlib.metadata import version

VERSION = version("evogui")
