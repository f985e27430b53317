//! The stored records. They are Protocol Buffers, so fields can be added, but tags are frozen.

use prost::Message;

/// What is true of the whole database. Tag 12 is retired.
#[derive(Clone, PartialEq, Message)]
pub struct Meta {
    /// The version of the search's keys.
    #[prost(uint32, tag = "1")]
    pub key_version: u32,
    /// Claims of earlier epochs are set aside.
    #[prost(uint32, tag = "2")]
    pub epoch: u32,
    /// Names this epoch of this database to workers.
    #[prost(fixed64, tag = "3")]
    pub stamp: u64,
    /// How many facts are claimed in this epoch and not proved.
    #[prost(uint64, tag = "4")]
    pub claims: u64,
    /// How many facts are proved by stored fragments.
    #[prost(uint64, tag = "5")]
    pub proved: u64,
    /// All work ever reported.
    #[prost(uint64, tag = "6")]
    pub work: u64,
    /// The CPU time that it took.
    #[prost(uint64, tag = "7")]
    pub micros: u64,
    /// The last number given to a target, fragment, alarm or journal entry.
    #[prost(uint64, tag = "8")]
    pub serial: u64,
    /// About how many claims the journal holds for this epoch.
    #[prost(uint64, tag = "9")]
    pub journalled: u64,
    /// The epoch whose journal is being audited.
    #[prost(uint32, optional, tag = "10")]
    pub auditing: Option<u32>,
    /// Each stands for its number of spots and all larger ones.
    #[prost(message, repeated, tag = "11")]
    pub onward: Vec<TargetRecord>,
    /// Whether this epoch's journal misses some claims.
    #[prost(bool, tag = "13")]
    pub journal_has_gap: bool,
    /// Names the boot of the machine on which it was last opened.
    #[prost(fixed64, optional, tag = "14")]
    pub boot: Option<u64>,
    /// This epoch's journal has no entry up to this serial number.
    #[prost(uint64, tag = "15")]
    pub journal_after: u64,
}

/// A question that somebody asked, and its answer so far.
#[derive(Clone, PartialEq, Message)]
pub struct TargetRecord {
    /// The rule set.
    #[prost(uint32, tag = "1")]
    pub rules: u32,
    /// The number of spots of a starting position, or 0.
    #[prost(uint32, tag = "2")]
    pub spots: u32,
    /// Any other position.
    #[prost(string, tag = "3")]
    pub position: String,
    /// Whether the nimber is asked for.
    #[prost(bool, tag = "4")]
    pub ask_nimber: bool,
    /// Whether a checked proof is asked for.
    #[prost(bool, tag = "5")]
    pub verify: bool,
    /// Whether a coordinator takes it up again when it starts.
    #[prost(bool, tag = "6")]
    pub resume: bool,
    /// Its place in the queue, least first.
    #[prost(sint64, tag = "7")]
    pub rank: i64,
    /// Whether the mover wins, once that is claimed.
    #[prost(bool, optional, tag = "8")]
    pub won: Option<bool>,
    /// Its nimber, once that is claimed.
    #[prost(uint32, optional, tag = "9")]
    pub nimber: Option<u32>,
    /// The fragment that proves the claim.
    #[prost(uint64, optional, tag = "10")]
    pub fragment: Option<u64>,
    /// The work spent on it.
    #[prost(uint64, tag = "11")]
    pub work: u64,
    /// The CPU time that the work took.
    #[prost(uint64, tag = "12")]
    pub micros: u64,
    /// The part of that time before it was claimed.
    #[prost(uint64, tag = "13")]
    pub search_micros: u64,
    /// Whether the operator cancelled it.
    #[prost(bool, tag = "14")]
    pub cancelled: bool,
}

/// Someone who makes claims: a worker's name, or an imported file.
#[derive(Clone, PartialEq, Message)]
pub struct SourceRecord {
    /// The name.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Why it is blocked, if it is.
    #[prost(string, optional, tag = "2")]
    pub blocked: Option<String>,
}

/// Something that the operator should know.
#[derive(Clone, PartialEq, Message)]
pub struct AlarmRecord {
    /// When it happened.
    #[prost(uint64, tag = "1")]
    pub unix_time: u64,
    /// One word for scripts.
    #[prost(string, tag = "2")]
    pub kind: String,
    /// A sentence for people.
    #[prost(string, tag = "3")]
    pub message: String,
}

/// A piece of proof, without its text.
#[derive(Clone, PartialEq, Message)]
pub struct FragmentRecord {
    /// The rule set.
    #[prost(uint32, tag = "1")]
    pub rules: u32,
    /// The source that wrote it.
    #[prost(uint64, tag = "2")]
    pub author: u64,
    /// The source that passed it.
    #[prost(uint64, optional, tag = "3")]
    pub checker: Option<u64>,
    /// The fragments that prove what it assumes, once it has no `floor`.
    #[prost(uint64, repeated, tag = "4")]
    pub needs: Vec<u64>,
    /// A claim that it proves, or empty.
    #[prost(string, tag = "5")]
    pub claim: String,
    /// The target that it was written for, or 0.
    #[prost(uint64, tag = "6")]
    pub target: u64,
    /// If not 0, it assumes nimbers of smaller lands than this, some of which lack a whole proof.
    #[prost(uint32, tag = "7")]
    pub floor: u32,
}
