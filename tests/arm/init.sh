#!/bin/bash
# The first process of the emulated machine. Its arguments are the checkout, and a folder in it that has the command.
export PATH=/usr/bin:/bin:/usr/sbin:/sbin HOME=/root LANG=C.UTF-8 NESTLOG_EMULATED=1
mount -t proc proc /proc
mount -t sysfs sys /sys
mkdir /dev/shm
mount -t tmpfs shm /dev/shm
mount -t tmpfs tmp /tmp
mount -t 9p -o cache=loose,msize=262144 checkout "$1"
ln -s /proc/self/fd /dev/fd
busybox hostname arm
busybox ifconfig lo up
ldconfig

cd "$1" && bash "$2/command" 2>&1 | cat
echo "${PIPESTATUS[0]}" >"$2/status"
sync
busybox poweroff -f
