"""Calls a plugin's functions as xlwings Lite does, with xlwings' own decorators and converters.

It takes the plugin's module as its argument, and the calls as JSON. Away from Windows, xlwings gives decorators that do
nothing. So its real ones are loaded, with blanks for the COM that they never use here.
"""

import importlib
import json
import sys
from unittest.mock import MagicMock

import xlwings as xw
from xlwings import conversion


class Engine:
    """As in Lite, an error cell is empty unless its text is asked for."""

    name, type = "lite", "remote"

    @staticmethod
    def prepare_xl_data_element(value, options):
        return value

    @staticmethod
    def clean_value_data(data, dates, empty, number, err_to_str):
        lost = ("",) if err_to_str else ("", "#DIV/0!")
        return [[empty if value in lost else value for value in row] for row in data]


def call(function, values):
    registered = function.__xlfunc__
    pairs = zip(values, registered["args"], strict=False)
    arguments = [conversion.read(None, value, argument["options"], engine_name="lite") for value, argument in pairs]
    return conversion.write(function(*arguments), None, registered["ret"]["options"], engine_name="lite")


if __name__ == "__main__":
    if sys.platform != "win32":
        sys.modules.update({name: MagicMock() for name in ("pythoncom", "pywintypes", "win32com", "win32com.client")})
        udfs = importlib.import_module("xlwings.udfs")
        xw.func, xw.arg, xw.ret = udfs.xlfunc, udfs.xlarg, udfs.xlret
    xw.engines.add(xw.Engine(impl=Engine()))
    plugin = importlib.import_module(sys.argv[1])
    print(json.dumps([call(getattr(plugin, name), values) for name, values in json.load(sys.stdin)]))
