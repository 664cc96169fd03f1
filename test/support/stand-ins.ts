// Programs for the hosts of hosts.ts, in place of those that would change a kernel or need the internet.

/** A program that records its call, and then runs `script` in sh. A call that matches a line of /run/failing fails. */
export const standIn = (script = "") => `#!/bin/sh
call="\${0##*/} $*"
printf '%s\\n' "$call" >>/run/calls
if [ -e /run/failing ] && printf '%s\\n' "$call" | grep -qf /run/failing; then echo "\${0##*/} was told to fail" >&2; exit 1; fi
${script}
`;

/** Enough for Ansible's module. A unit's state is in /run/units. */
const systemctl = `
for word; do case $word in -*) ;; *) if [ -z "$verb" ]; then verb=$word; else unit=\${word%.service}; fi ;; esac; done
mkdir -p /run/units
state=/run/units/$unit
exists() { [ -e "/etc/systemd/system/$unit.service" ] || [ -e "/usr/bin/$unit" ] || [ "$unit" = swap.target ]; }
case $verb in
  show)
    if [ -e "$state.masked" ]; then echo LoadState=masked; elif exists; then echo LoadState=loaded; else echo LoadState=not-found; fi
    if [ -e "$state.active" ]; then echo ActiveState=active; else echo ActiveState=inactive; fi ;;
  is-enabled)
    if [ -e "$state.masked" ]; then echo masked; exit 1; fi
    if [ -e "$state.enabled" ]; then echo enabled; else echo disabled; exit 1; fi ;;
  is-active) if [ -e "$state.active" ]; then echo active; else echo inactive; exit 3; fi ;;
  start | restart) exists || { echo "Unit $unit.service not found." >&2; exit 5; }; touch "$state.active"
    [ "$unit" != containerd ] || mkdir -p /etc/cni/net.d ;;
  stop) rm -f "$state.active" ;;
  enable) touch "$state.enabled" ;;
  disable) rm -f "$state.enabled" ;;
  mask) touch "$state.masked" ;;
  unmask) rm -f "$state.masked" ;;
esac`;

/** Each package is a program of its name: the one in /opt/packages, or else one that only records. */
const aptGet = `
[ "$1" = install ] || exit 0
for word; do case $word in install | -* | *=*) ;; *) cp "/opt/packages/$word" /usr/bin 2>/dev/null || cp /usr/bin/modprobe "/usr/bin/$word" ;; esac; done`;

/** What every host has at first. */
export const STAND_INS = { systemctl, "apt-get": aptGet, modprobe: "", sysctl: "", swapoff: "" };

/** The calls that do something, without those by which Ansible asks for a unit's state or a version. */
export const actions = (calls) =>
  calls.filter((call) => !/^systemctl (show|is-|list-)|^containerd --version/.test(call));
