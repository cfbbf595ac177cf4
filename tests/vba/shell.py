"""A stand-in for WScript.Shell, and the call that a command given to it makes."""

import re

from pyopenvba.interpreter._objects import VBAObject, member, method, setter
from pyopenvba.interpreter._values import error

from xl_knight import launch

AWKWARD_NAME = "Bob's é & %PATH% = 5 ♞.xlsm"
AWKWARD_PYTHON = r"C:\Zoë & Bob's\100%TEMP%\pythonw.exe"


class Shell(VBAObject):
    """Stands in for WScript.Shell, its environment, its process and that process's error stream."""

    def __init__(self):
        self.variables, self.commands = {"TEMP": "wrong", "PATH": "wrong"}, []
        self.error, self.exit_code, self.errors = None, None, ""

    @method
    def Environment(self, kind):
        assert kind == "Process"
        return self

    @member
    def Item(self, name):
        return self.variables[name]

    @setter("Item")
    def set_item(self, name, value):
        self.variables[name] = value

    @method
    def Exec(self, command):
        if self.error:
            raise error(self.error)
        self.commands.append(re.sub(r"%(\w+)%", lambda match: self.variables.get(match[1], match[0]), command))
        return self

    Status = member(lambda self: int(self.exit_code is not None), name="Status")
    ExitCode = member(lambda self: self.exit_code or 0, name="ExitCode")
    StdErr = member(lambda self: self, name="StdErr")
    AtEndOfStream = member(lambda self: not self.errors, name="AtEndOfStream")
    ReadAll = method(lambda self: self.errors, name="ReadAll")


def call_in(command):
    python, rest = re.fullmatch(r'"([^"]*)" (.*)', command).groups()
    assert python == AWKWARD_PYTHON
    assert re.fullmatch(r"[\w .=-]+", rest, re.ASCII)
    assert rest.split()[:3] == ["-P", "-m", "xl_knight.launch"]
    return launch.parse(rest.split()[3:])
