//! Which of this machine's addresses a room of phones can reach.

use std::net::{IpAddr, Ipv4Addr};

/// How Linux and macOS begin the names of interfaces for containers, virtual machines and tunnels.
const VIRTUAL_PREFIXES: [&str; 15] = [
    "docker", "podman", "br-", "bridge", "veth", "virbr", "lxc", "lxd", "vmnet", "vnic", "vbox", "tun", "utun", "wg",
    "zt",
];
/// Words in the names that Windows gives to such adapters. Hyper-V's and WSL's begin with `vEthernet`.
const VIRTUAL_WORDS: [&str; 8] =
    ["virtualbox", "vmware", "vpn", "tailscale", "zerotier", "hamachi", "bluetooth", "loopback"];
/// How the hardware addresses of VirtualBox's and VMware's adapters on a host begin. Windows may call one just
/// `Ethernet 2`.
const VIRTUAL_HARDWARE: [&[u8]; 2] = [&[0x0a, 0x00, 0x27], &[0x00, 0x50, 0x56, 0xc0]];

/// One IPv4 address of a network interface.
struct Interface {
    name: String,
    address: Ipv4Addr,
    hardware: [u8; 6],
    is_up: bool,
    is_tunnel: bool,
}

impl Interface {
    fn of(found: if_addrs::Interface) -> Option<Self> {
        let IpAddr::V4(address) = found.ip() else { return None };
        let hardware = found.mac_addr.map(|hardware| hardware.octets()).unwrap_or_default();
        Some(Self { address, hardware, is_up: found.is_oper_up(), is_tunnel: found.is_p2p(), name: found.name })
    }

    fn is_virtual(&self) -> bool {
        let name = self.name.to_lowercase();
        self.is_tunnel
            || VIRTUAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || VIRTUAL_WORDS.iter().any(|word| name.contains(word))
            || VIRTUAL_HARDWARE.iter().any(|prefix| self.hardware.starts_with(prefix))
    }

    /// Returns a key that sorts the most promising interface first.
    fn rank(&self) -> impl Ord + use<> {
        // On its own virtual network a machine is number 1. On the Wi-Fi, that is the router.
        let is_own_network = self.address.octets()[3] == 1;
        (!self.is_up, self.address.is_link_local(), self.is_virtual(), !self.address.is_private(), is_own_network)
    }
}

/// Returns this machine's IPv4 addresses, with the one that a room most likely reaches first.
pub fn lan_addresses() -> Vec<IpAddr> {
    ranked(if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter_map(Interface::of).collect())
}

fn ranked(mut interfaces: Vec<Interface>) -> Vec<IpAddr> {
    interfaces.retain(|interface| !interface.address.is_loopback());
    interfaces.sort_by_key(Interface::rank);
    interfaces.iter().map(|interface| interface.address.into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interface(name: &str, address: &str) -> Interface {
        let address = address.parse().unwrap();
        Interface { name: name.to_owned(), address, hardware: [0x3c; 6], is_up: true, is_tunnel: false }
    }

    #[test]
    fn the_wifi_wins_over_whatever_is_listed_before_it() {
        let rivals = || {
            [
                interface("VirtualBox Host-Only Network", "192.168.56.1"),
                Interface { hardware: [0x0a, 0x00, 0x27, 0, 0, 7], ..interface("Ethernet 2", "192.168.56.1") },
                interface("VMware Network Adapter VMnet8", "192.168.80.1"),
                interface("vEthernet (WSL (Hyper-V firewall))", "172.29.160.1"),
                interface("OpenVPN Wintun", "10.8.0.6"),
                interface("Tailscale", "100.101.102.103"),
                interface("Bluetooth-Netzwerkverbindung", "192.168.44.9"),
                interface("Ethernet", "169.254.3.4"),
                Interface { is_up: false, ..interface("Ethernet 3", "10.0.0.9") },
                interface("bridge100", "192.168.64.1"),
                Interface { is_tunnel: true, ..interface("ppp0", "10.1.1.2") },
                interface("docker0", "172.17.0.1"),
                interface("lo", "127.0.0.1"),
            ]
        };
        // Some schools give out public addresses.
        for (name, address) in [("Wi-Fi", "192.168.1.23"), ("WLAN", "198.51.100.7"), ("wlan0", "10.42.0.1")] {
            let all = rivals().into_iter().chain([interface(name, address)]).collect();
            assert_eq!(ranked(all)[0].to_string(), address);
        }
    }

    #[test]
    fn of_two_virtual_switches_the_one_on_a_real_network_wins() {
        let all = [("vEthernet (Default Switch)", "172.20.0.1"), ("vEthernet (External)", "192.168.1.23")];
        let all = all.into_iter().map(|(name, address)| interface(name, address)).collect();
        assert_eq!(ranked(all)[0].to_string(), "192.168.1.23");
    }
}
