//! Loopback is shared by every user of a machine. Linux lists whose each socket is.

use std::fs;
use std::os::unix::fs::MetadataExt;

/// Whether the TCP socket from one port of this machine to another belongs to a user other than
/// us and root. A socket that listens goes to port 0.
pub fn is_anothers(from: u16, to: u16) -> bool {
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(fs::read_to_string);
    let us = fs::metadata("/proc/self").map_or(0, |process| process.uid());
    let mut tables = tables.iter().flatten();
    tables.any(|table| owners(table, from, to).any(|owner| owner != us && owner != 0))
}

fn owners(table: &str, from: u16, to: u16) -> impl Iterator<Item = u32> {
    let (from, to) = (format!(":{from:04X}"), format!(":{to:04X}"));
    table.lines().filter_map(
        move |line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, here, there, _, _, _, _, owner, ..]
                if here.ends_with(&from) && there.ends_with(&to) =>
            {
                owner.parse().ok()
            }
            _ => None,
        },
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_end_of_a_connection_has_its_own_owner() {
        let table = "\
  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1BA8 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 1294
   1: 0100007F:1BA8 0100007F:C350 01 00000000:00000000 00:00000000 00000000  1000        0 1295
   2: 0100007F:C350 0100007F:1BA8 01 00000000:00000000 00:00000000 00000000  1001        0 1296";
        let owners = |from, to| super::owners(table, from, to).collect::<Vec<_>>();
        assert_eq!(owners(7080, 0), [1000]);
        assert_eq!(owners(50000, 7080), [1001]);
        assert!(owners(50000, 0).is_empty());
    }
}
