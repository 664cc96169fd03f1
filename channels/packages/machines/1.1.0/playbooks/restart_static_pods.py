"""An Ansible module that ends the processes of static pods, one after the other. The kubelet starts them again.

The usual way is to move the manifests out and back, but a run that ended in between would leave them out.
"""

import contextlib
import os
import signal
import time

from ansible.module_utils.basic import AnsibleModule

# An API server gives its requests a minute to end.
STOP_SECONDS = 90
# The kubelet waits up to five minutes before it restarts a container.
START_SECONDS = 330


def processes_of(program):
    """Other pods may run the same program, but not on the host's network with kubeadm's files."""
    found = set()
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open("/proc/%s/cmdline" % pid, "rb") as file:
            name, _, arguments = os.fsdecode(file.read()).partition("\0")
            if os.path.basename(name) == program and "=/etc/kubernetes/" in arguments:
                if os.readlink("/proc/%s/ns/net" % pid) == os.readlink("/proc/self/ns/net"):
                    found.add(int(pid))
    return found


def comes_true(condition, seconds):
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            return False
        time.sleep(0.2)
    return True


def stop(program):
    old = processes_of(program)
    for number in (signal.SIGTERM, signal.SIGKILL):
        for pid in old & processes_of(program):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
        if comes_true(lambda: not old & processes_of(program), STOP_SECONDS):
            return True
    return False


def main():
    module = AnsibleModule(
        argument_spec={
            "programs": {"type": "list", "elements": "str", "required": True},
            "wait": {"type": "bool", "default": True},
        }
    )
    for program in module.params["programs"]:
        if not stop(program):
            module.fail_json(msg="%s does not end." % program)
        if module.params["wait"] and not comes_true(lambda: processes_of(program), START_SECONDS):
            module.fail_json(msg="The kubelet has not started %s again." % program)
    module.exit_json(changed=True)


if __name__ == "__main__":
    main()
