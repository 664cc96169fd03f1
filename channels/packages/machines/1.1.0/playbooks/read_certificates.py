"""An Ansible module that finds a host's first certificate to expire, and its first CA. It needs no openssl."""

import base64
import calendar
import glob
import re
import socket
import ssl
import time

from ansible.module_utils.basic import AnsibleModule

PEM = re.compile(rb"-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----")
IN_KUBECONFIG = re.compile(rb"client-certificate-data: *(\S+)")
CA_FILE = re.compile(r"[/-]ca(\.nochain)?\.crt$")
VERSION_TAG, UTC_TIME_TAG = 0xA0, 0x17


def elements(der):
    """The tag and the content of each element in a row."""
    while der:
        size, start = der[1], 2
        if size > 127:
            start += size - 128
            size = int.from_bytes(der[2:start], "big")
        yield der[0], der[start : start + size]
        der = der[start + size :]


def expiry_of(der):
    """notAfter, in seconds. RFC 5280, section 4.1, has the layout."""
    _, certificate = next(elements(der))
    _, signed = next(elements(certificate))
    _serial, _algorithm, _issuer, validity = [value for tag, value in elements(signed) if tag != VERSION_TAG][:4]
    _, (tag, text) = elements(validity)
    century = "" if tag != UTC_TIME_TAG else "20" if text < b"50" else "19"
    return calendar.timegm(time.strptime(century + text.decode(), "%Y%m%d%H%M%SZ"))


def expiry_in(path):
    """Of the first certificate, since any others are its CAs. None for a kubeconfig that holds none."""
    with open(path, "rb") as file:
        text = file.read()
    if path.endswith(".conf"):
        embedded = IN_KUBECONFIG.search(text)
        if not embedded:
            return None
        text = base64.b64decode(embedded.group(1))
    return expiry_of(base64.b64decode(PEM.search(text).group(1)))


def expiry_at(address, server):
    # Nothing is sent, and an expired certificate has to be read too.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    if "login" in server:
        context.load_cert_chain(server["login"] + ".crt", server["login"] + ".key")
    with socket.create_connection((address, server["port"]), timeout=5) as plain:
        with context.wrap_socket(plain) as connection:
            return expiry_of(connection.getpeercert(binary_form=True))


def main():
    module = AnsibleModule(
        argument_spec={
            "files": {"type": "list", "elements": "str", "required": True},
            "address": {"type": "str", "required": True},
            "servers": {"type": "list", "elements": "dict", "default": []},
            "must_serve": {"type": "bool", "default": False},
            "unfinished": {"type": "str", "default": ""},
        },
        supports_check_mode=True,
    )
    given = module.params
    leaves, authorities = [], []
    for path in [path for pattern in given["files"] for path in glob.glob(pattern)]:
        try:
            expiry = expiry_in(path)
        except (OSError, ValueError, AttributeError, IndexError, StopIteration):
            module.fail_json(msg="%s holds no certificate that can be read." % path)
        if expiry is not None:
            (authorities if CA_FILE.search(path) else leaves).append((expiry, path))
    for path in glob.glob(given["unfinished"]):
        with open(path, encoding="ascii") as file:
            leaves.append((int(file.read()), "an unfinished renewal"))
    if not leaves or not authorities:
        module.fail_json(msg="The host lacks its certificates, or their CA: %s" % ", ".join(given["files"]))
    for server in given["servers"]:
        try:
            leaves.append((expiry_at(given["address"], server), "what port %s serves" % server["port"]))
        except OSError as error:
            if given["must_serve"]:
                module.fail_json(msg="Port %s serves no certificate: %s" % (server["port"], error))
    expires, first = min(leaves)
    module.exit_json(changed=False, expires=expires, first=first, authority_expires=min(authorities)[0])


if __name__ == "__main__":
    main()
