"""An Ansible module that checks a new snapshot of etcd and stores it. Only then does it delete the oldest."""

import contextlib
import hashlib
import os
import re
import shutil

from ansible.module_utils.basic import AnsibleModule

STORED = re.compile(r"^(\d{8}T\d{6}Z)\.db$")
DIGEST_BYTES = 32
PIECE_BYTES = 1 << 20


def is_whole(path):
    """etcd ends a snapshot with the SHA-256 of all before it."""
    left, digest = os.path.getsize(path) - DIGEST_BYTES, hashlib.sha256()
    if left <= 0:
        return False
    with open(path, "rb") as file:
        for start in range(0, left, PIECE_BYTES):
            digest.update(file.read(min(PIECE_BYTES, left - start)))
        return file.read() == digest.digest()


def flush(path):
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def store(source, folder, name):
    os.makedirs(folder, exist_ok=True)
    size, free = os.path.getsize(source), shutil.disk_usage(folder).free
    # The disk may be etcd's own, which stops once that is full.
    if free < 2 * size:
        raise ValueError("it has %d MB free, and needs twice the snapshot's %d MB" % (free >> 20, size >> 20))
    part = os.path.join(folder, "new.part")
    try:
        shutil.move(source, part, shutil.copyfile)
        os.chmod(part, 0o600)
        flush(part)
        if not is_whole(part):
            raise ValueError("it does not match its checksum")
        os.replace(part, os.path.join(folder, name + ".db"))
        flush(folder)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(part)


def prune(folder, name, keep):
    """Returns the names that stay. The new one is among them, whatever the others' dates."""
    found = [match.group(1) for match in map(STORED.match, os.listdir(folder)) if match]
    others = sorted(set(found) - {name}, reverse=True)
    for old in others[keep - 1 :]:
        os.remove(os.path.join(folder, old + ".db"))
    return [name] + others[: keep - 1]


def main():
    texts = {name: {"type": "str", "required": True} for name in ("source", "folder", "name", "etcd_data")}
    module = AnsibleModule(argument_spec=dict(texts, keep={"type": "int", "required": True}))
    folder, name = module.params["folder"], module.params["name"]
    os.umask(0o077)
    try:
        store(module.params["source"], folder, name)
    except (OSError, ValueError) as error:
        module.fail_json(msg="The snapshot is not stored in %s: %s." % (folder, error))
    same_disk = os.stat(folder).st_dev == os.stat(module.params["etcd_data"]).st_dev
    module.exit_json(changed=True, kept=prune(folder, name, module.params["keep"]), same_disk=same_disk)


if __name__ == "__main__":
    main()
