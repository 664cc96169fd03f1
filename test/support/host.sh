# The first process of a host that hosts.ts makes, in new namespaces. It prints its id, and ends with its input.
set -eu
folder=$1 name=$2 address=$3 authorized=$4
[ $$ = 1 ] || { echo "host.sh needs namespaces of its own" >&2; exit 1; }
read -r outer_pid _ </proc/self/stat

# Of this machine it sees /usr and /etc alone, and so none of the programs that the tests have installed.
mkdir "$folder/memory"
mount -t tmpfs -o mode=755 tmpfs "$folder/memory"
cd "$folder/memory"
mkdir -p layers/root work
root=$PWD/root
mkdir "$root"
mount --bind layers/root "$root"
for top in usr etc bin sbin lib lib64; do
  if [ -L "/$top" ]; then
    cp -P "/$top" "$root"
  elif [ -d "/$top" ]; then
    mkdir "layers/$top" "work/$top" "$root/$top"
    mount -t overlay -o "lowerdir=/$top,upperdir=layers/$top,workdir=work/$top" overlay "$root/$top"
  fi
done
cd "$root"
mkdir -p dev proc sys run tmp opt home old root/.ssh var/lib var/log var/cache var/tmp
chmod 1777 tmp var/tmp
mkdir -p "$folder/memory/layers/local/bin" "$folder/memory/layers/local/sbin"
mount --bind "$folder/memory/layers/local" usr/local
for place in etc/kubernetes etc/containerd etc/cni etc/rancher etc/kubeedge etc/chandler etc/systemd/system; do
  rm -rf "./$place"
done
mkdir -p etc/systemd/system etc/sysctl.d
for program in kubeadm kubelet kubectl k3s keadm edgecore containerd ctr crictl runc systemctl modprobe sysctl swapoff \
  iptables ip6tables conntrack reboot shutdown halt poweroff apt-get dnf; do
  rm -f "usr/bin/$program" "usr/sbin/$program" "bin/$program" "sbin/$program"
done

mount -t tmpfs -o mode=755 tmpfs run
mkdir -p run/sshd run/systemd/system run/layers
mount --bind -o ro "$folder/memory/layers" run/layers
mount -t proc -o ro proc proc
mount -t tmpfs -o mode=755 tmpfs dev
for device in null zero random urandom tty; do cp -a "/dev/$device" dev; done
mkdir dev/pts
mkdir -m 1777 dev/shm
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
ln -s /proc/self/fd dev/fd

hostname "$name"
rm -f etc/machine-id etc/hosts etc/resolv.conf etc/fstab
tr -d - </proc/sys/kernel/random/uuid >etc/machine-id
echo "127.0.0.1 localhost $name" >etc/hosts
echo "/swapfile none swap sw 0 0" >etc/fstab
echo "root:*:20000::::::" >etc/shadow
cp "$authorized" root/.ssh/authorized_keys
cp "$folder/key" etc/ssh/key
printf '%s\n' "ListenAddress $address" "HostKey /etc/ssh/key" "PidFile /run/sshd.pid" "UsePAM no" >etc/ssh/sshd_config

pivot_root . old
cd /
umount -l /old
# It keeps the rights over its own files and users, and has none over the kernel, mounts, devices or the network.
rights=-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+sys_chroot,+net_bind_service,+audit_write
exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin setpriv --bounding-set "$rights" --inh-caps -all \
  sh -ec '/usr/sbin/sshd -E /run/sshd.log; echo "$0"; while read -r _; do :; done' "$outer_pid"
