//! How much memory a process takes when it is not told.

use std::fs;
use std::path::Path;

use bytesize::ByteSize;

const LEAST: ByteSize = ByteSize::mib(64);
const USUAL: ByteSize = ByteSize::gib(4);

/// The flag that limits a whole process.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct MemoryFlags {
    /// The most memory to use [default: 4GiB, or three quarters of the machine's or the cgroup's]
    #[arg(long, value_name = "SIZE", env = "SPROUTS_MEMORY", value_parser = parse_memory)]
    memory: Option<ByteSize>,
}

impl MemoryFlags {
    /// The limit.
    pub fn bytes(self) -> usize {
        self.memory
            .map_or_else(default_memory, |size| size.as_u64() as usize)
    }
}

/// Reads `--memory`.
pub fn parse_memory(text: &str) -> Result<ByteSize, String> {
    let size: ByteSize = text
        .trim()
        .parse()
        .map_err(|_| "write a size like 512MiB or 4GiB")?;
    if size < LEAST {
        return Err(format!(
            "at least {LEAST} is needed; write a size like 512MiB or 4GiB"
        ));
    }
    Ok(size)
}

/// 4 GiB, or three quarters of what the machine or this process's cgroup allows, if that is less.
pub fn default_memory() -> usize {
    default_under(Path::new("/")) as usize
}

fn default_under(root: &Path) -> u64 {
    let read = |path: &Path| fs::read_to_string(root.join(path)).unwrap_or_default();
    // Its first line is `MemTotal: N kB`.
    let machine = read("proc/meminfo".as_ref());
    let machine = machine.split_whitespace().nth(1).map(str::parse::<u64>);
    let mut limits = Vec::from_iter(machine.and_then(Result::ok).map(|kib| kib << 10));
    for line in read("proc/self/cgroup".as_ref()).lines() {
        let (mount, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // Slurm limits a group above the process's own, and a container sees its group as the top.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = read(&Path::new(mount).join(group).join(file));
            limits.extend(limit.trim().parse::<u64>());
        }
    }
    let shares = limits.into_iter().map(|limit| limit / 4 * 3);
    shares.fold(USUAL.as_u64(), u64::min).max(LEAST.as_u64())
}

#[cfg(test)]
mod tests {
    use std::fs;

    fn default_mib(files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [("proc/meminfo", "MemTotal: 67108864 kB\n")]
            .iter()
            .chain(files)
        {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        super::default_under(root.path()) >> 20
    }

    #[test]
    fn the_default_fits_the_machine() {
        assert_eq!(default_mib(&[]), 4096);
        assert_eq!(
            default_mib(&[("proc/meminfo", "MemTotal: 2097152 kB\n")]),
            1536
        );
    }

    #[test]
    fn the_default_fits_the_tightest_group_above_the_process() {
        let slurm = [
            ("proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
            ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
            ("sys/fs/cgroup/slurm/job_7/memory.max", "1073741824\n"),
            ("sys/fs/cgroup/slurm/memory.max", "2147483648\n"),
        ];
        assert_eq!(default_mib(&slurm), 768);
        let older_container = [
            ("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n"),
        ];
        assert_eq!(default_mib(&older_container), 384);
    }
}
