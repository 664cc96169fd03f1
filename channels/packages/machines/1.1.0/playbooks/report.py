"""Tells the Job what a run came to, as one line of JSON for each event, in the file $CHANDLER_EVENTS."""

import json
import os

from ansible.plugins.callback import CallbackBase

# A task with this tag fails the Job even if it ignores the error, so that the play can go on.
DEFERRED = "deferred"
LAST_LINES = 8


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "notification"
    CALLBACK_NAME = "report"

    def __init__(self):
        super().__init__()
        self.busy = {}

    def v2_runner_on_start(self, host, task):
        self.busy[host.name] = task.get_name()
        record(self.busy)

    def v2_runner_on_ok(self, result):
        self.finish(result)

    def v2_runner_on_skipped(self, result):
        self.finish(result)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        host, task, outcome = self.finish(result)
        deferred = DEFERRED in task.tags
        if deferred or not ignore_errors:
            emit(failure=failure_of(host, task, outcome), rescuable=not deferred)

    def v2_runner_on_unreachable(self, result):
        host, task, outcome = self.finish(result)
        if task.ignore_unreachable and DEFERRED not in task.tags:
            emit(unreached=host.name)
        else:
            emit(failure=failure_of(host, task, outcome))

    def v2_playbook_on_stats(self, stats):
        results = {
            host: {name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()}
            for host, values in stats.custom.items()
        }
        emit(results=results, rescued=[host for host in stats.rescued if not stats.failures.get(host)])

    def finish(self, result):
        # These became public in ansible-core 2.19.
        parts = [getattr(result, name if hasattr(result, name) else "_" + name) for name in ("host", "task", "result")]
        self.busy.pop(parts[0].name, None)
        record(self.busy)
        return parts


def failure_of(host, task, outcome):
    return {"host": host.name, "task": task.get_name(), "message": message_of(outcome)}


def message_of(outcome):
    if "censored" in outcome:
        return "it failed, and its output is hidden because it may hold secrets"
    items = [item for item in outcome.get("results") or [] if isinstance(item, dict)]
    failed = [message_of(item) for item in items if item.get("failed") or item.get("unreachable")]
    if failed:
        return "\n".join(dict.fromkeys(failed))
    output = outcome.get("stderr") or outcome.get("module_stderr") or ""
    if outcome.get("rc"):
        output = output or outcome.get("stdout") or outcome.get("module_stdout") or outcome.get("msg")
        return "exit status %s: %s" % (outcome["rc"], end_of(output))
    return end_of("%s\n%s" % (outcome.get("msg", "it failed"), output))


def end_of(text):
    """Whole lines only: the Job would not know half a secret."""
    lines = [line.strip() for line in str(text).splitlines()]
    return "\n".join([line for line in lines if line.strip("@")][-LAST_LINES:])


def emit(**event):
    with open(os.environ.get("CHANDLER_EVENTS", os.devnull), "a", encoding="utf-8") as file:
        file.write(json.dumps(event) + "\n")


def record(busy):
    """Each host's task of the moment, for a Job that is stopped."""
    with open(os.environ.get("CHANDLER_BUSY", os.devnull), "w", encoding="utf-8") as file:
        json.dump(busy, file)
