#!/usr/bin/env bash
# `hosts.sh MPIRUN-ARGUMENT...` runs Open MPI over TCP on three hosts, which are namespaces with their own network, name
# and monotonic clock. All of it lies inside one more namespace, so the machine's own network is left alone.
set -euo pipefail
self=$(realpath "$0")
hosts=(alder birch cedar)
declare -A clock_offsets=([alder]=0 [birch]=3600 [cedar]=86400)

case ${NESTLOG_HOSTS_STEP:-start} in
start)
    NESTLOG_HOSTS_STEP=connect exec unshare --net --mount "$self" "$@"
    ;;
connect)
    mount -t tmpfs none /run
    ip link set lo up
    ip link add switch type bridge
    ip address add 192.0.2.1/24 dev switch
    ip link set switch up
    for i in "${!hosts[@]}"; do
        host=${hosts[i]}
        ip netns add "$host"
        ip link add "$host" type veth peer name eth0 netns "$host"
        ip link set "$host" master switch up
        ip -n "$host" address add "192.0.2.$((i + 2))/24" dev eth0
        ip -n "$host" link set eth0 up
        ip -n "$host" link set lo up
    done
    NESTLOG_HOSTS_STEP=enter OMPI_MCA_btl=self,tcp exec "${NESTLOG_MPIEXEC:-mpirun}" --mca plm_rsh_agent "$self" \
        --mca plm_rsh_no_tree_spawn 1 --host alder:3,birch:2,cedar:2 "$@"
    ;;
enter) # in place of ssh
    host=$1
    shift
    exec ip netns exec "$host" unshare --uts --time --monotonic "${clock_offsets[$host]}" --fork \
        sh -c "hostname $host; $*"
    ;;
esac
