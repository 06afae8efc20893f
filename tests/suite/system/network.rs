//! The modules `network` and `hosts`, and the host name, each in namespaces of its own.

use super::{assert_lines, run_by};
use crate::harness::{Folder, Job};

fn with_own_network(folder: &Folder, script: &str) -> Job {
    let unshare = "exec unshare --map-root-user --net --uts --mount";
    let shell = folder.shell(&format!("{unshare} /bin/sh -ec \"$0\""));
    shell.arg(format!("PATH=$PATH:/usr/sbin:/sbin\n{script}"))
}

#[test]
#[ignore = "needs user namespaces and iproute2"]
fn links_addresses_and_routes_are_as_ip_shows_them() {
    let source = r#"see network.
Change the host name to "box".
'bring up' of "lo".
'change mtu' of "near" and 1400.
For each name in ["near", "far"], 'bring up' of name.
For each address in ["10.0.0.2/24", "10.0.0.2/24", "fd00::2/64", "192.0.2.1"], 'add address' of "near" and address.
'remove address' of "near" and "192.0.2.1".
'add route' of "default" and "10.0.0.1" and "".
'add route' of "default" and "fd00::1" and "near".
'add route' of "10.1.0.0/16" and "" and "near".
'add route' of "10.2.0.0/16" and "10.0.0.9" and "".
'remove route' of "10.2.0.0/16" and "" and "".

(An IPv6 address can be used at once.)
Listen on a socket called _server at "[fd00::2]:80".

'add route' of "default" and "10.0.0.1" and "".
On error print the error's reason.
'add route' of "10.3.0.0/16" and "172.16.0.1" and "".
On error print the error's reason.
'remove link' of "lo".
On error print the error's reason.

'add link' of "spare" and "veth".
'bring up' of "spare".
'bring down' of "spare".
For each card in 'all links',
    If card's name is "near" then, print "{card's mtu} {card's 'hardware address'} {card's 'is up'}".
    If card's name is "spare" then, print "spare {card's 'is up'}".

'remove link' of "spare".
Print the first 2 elements of {'addresses on' of "near"}.
For each path in 'all routes',
    If path's gateway is not empty then, print "{path's destination} {path's gateway} {path's device}"."#;
    let script = "ip link add near address 02:00:00:0a:0b:0c type veth peer name far
        ./main; uname -n; ip -4 route; ip -6 route show default";
    let expected = [
        "cannot add a route to default: file exists",
        "cannot add a route to 10.3.0.0/16: network is unreachable",
        "cannot remove the link lo: operation not supported",
        "1400 02:00:00:0a:0b:0c 1",
        "spare 0",
        r#"["10.0.0.2/24", "fd00::2/64"]"#,
        "0.0.0.0/0 10.0.0.1 near",
        "::/0 fd00::1 near",
        "box",
        "default via 10.0.0.1 dev near",
        "10.0.0.0/24 dev near proto kernel scope link src 10.0.0.2",
        "10.1.0.0/16 dev near scope link",
        "default via fd00::1 dev near metric 1024 pref medium",
    ];
    let printed = run_by(with_own_network, script, source);
    assert_lines(
        &printed.replace(" \n", "\n").replace(" linkdown", ""),
        &expected,
    );
}

#[test]
#[ignore = "needs user namespaces and iproute2"]
fn a_host_is_found_by_the_systems_files_and_a_dead_address_is_passed_over() {
    let source = r#"see hosts.
Listen on a socket called _server at "127.0.0.1:80".
Connect a socket called _lost to "10.0.0.1:80" waiting at most 50 milliseconds.
On error print the error's reason.
a file called line is 'connect to host' of "web" and 80 and 1.0.
Print line's peer address.
Print 'look up' of "elsewhere".
On error print the error's reason."#;
    // What is sent to 10.0.0.1 vanishes, and nothing listens where the name server should.
    let script = r#"ip link set lo up
        ip link add near type veth peer name far; ip link set near up; ip link set far up
        ip address add 10.0.0.2/24 dev near; ip neighbour add 10.0.0.1 lladdr 02:00:00:00:00:01 dev near
        mkdir etc; printf '10.0.0.1 web\n127.0.0.1 web\n' >etc/hosts; echo nameserver 127.0.0.9 >etc/resolv.conf
        mount --bind etc /etc; ./main"#;
    let expected = [
        "connection timed out",
        "127.0.0.1:80",
        "cannot find elsewhere: connection refused",
    ];
    assert_lines(&run_by(with_own_network, script, source), &expected);
}
