//! Decides which barriers a command needs.
//!
//! Commands are numbered by ticks. Each resource remembers the tick of its last write, and of its last read in each
//! domain. Each pair of domains remembers the tick of the last barrier from one to the other. An earlier access is a
//! hazard only if no such barrier came after it, so one barrier settles every resource at once.

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stages};

/// A part of the device that reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// Compute shaders.
    Compute,
    /// Copies, fills and blits.
    Transfer,
    /// The counts of an indirect dispatch, and the commands of an indirect draw.
    Indirect,
    /// Vertex and fragment shaders, and indices.
    Graphics,
    /// Colour targets and depth.
    Attachment,
    /// Task and mesh shaders.
    Mesh,
    /// The building of an acceleration structure.
    Build,
    /// The tracing of rays through one.
    Rays,
}

const DOMAINS: [Domain; 8] = [
    Domain::Compute,
    Domain::Transfer,
    Domain::Indirect,
    Domain::Graphics,
    Domain::Attachment,
    Domain::Mesh,
    Domain::Build,
    Domain::Rays,
];

impl Domain {
    /// Its stages, how it reads, and how it writes.
    fn scope(self) -> (Stages, Access, Access) {
        let shader_reads = Access::SHADER_READ | Access::UNIFORM_READ;
        match self {
            Self::Compute => (Stages::COMPUTE_SHADER, shader_reads, Access::SHADER_WRITE),
            Self::Transfer => (Stages::TRANSFER, Access::TRANSFER_READ, Access::TRANSFER_WRITE),
            Self::Indirect => (Stages::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ, Access::NONE),
            Self::Graphics => (
                Stages::VERTEX_INPUT | Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER,
                shader_reads | Access::INDEX_READ,
                Access::SHADER_WRITE,
            ),
            Self::Mesh => (Stages::TASK_SHADER_EXT | Stages::MESH_SHADER_EXT, shader_reads, Access::SHADER_WRITE),
            Self::Build => (
                Stages::ACCELERATION_STRUCTURE_BUILD_KHR,
                Access::SHADER_READ | Access::ACCELERATION_STRUCTURE_READ_KHR,
                Access::ACCELERATION_STRUCTURE_WRITE_KHR,
            ),
            Self::Rays => (
                Stages::COMPUTE_SHADER | Stages::FRAGMENT_SHADER,
                Access::ACCELERATION_STRUCTURE_READ_KHR,
                Access::NONE,
            ),
            Self::Attachment => (
                Stages::EARLY_FRAGMENT_TESTS | Stages::LATE_FRAGMENT_TESTS | Stages::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ,
                Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
            ),
        }
    }
}

/// A set of domains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Domains(u8);

impl Domains {
    fn insert(&mut self, domain: Domain) {
        self.0 |= 1 << domain as u8;
    }

    pub fn iter(mut self) -> impl Iterator<Item = Domain> {
        std::iter::from_fn(move || {
            let lowest = *DOMAINS.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }

    /// Their stages, how they read, and how they write.
    #[inline]
    pub fn scope(self) -> (Stages, Access, Access) {
        let none = (Stages::NONE, Access::NONE, Access::NONE);
        self.iter().map(Domain::scope).fold(none, |all, one| (all.0 | one.0, all.1 | one.1, all.2 | one.2))
    }
}

/// Names a buffer, an image or a timestamp. No two ever have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId {
    index: u32,
    generation: u32,
}

#[cfg(feature = "simulator")]
impl ResourceId {
    /// For a device that counts its resources, and has no hazards to track.
    pub fn numbered(number: u64) -> Self {
        Self { index: number as u32, generation: (number >> 32) as u32 }
    }
}

/// What one command does with one resource.
#[derive(Clone, Copy)]
pub struct Use {
    pub id: ResourceId,
    pub domain: Domain,
    pub write: bool,
    /// `UNDEFINED` for all but images.
    pub layout: vk::ImageLayout,
}

impl Use {
    pub fn read(id: ResourceId, domain: Domain) -> Self {
        Self { id, domain, write: false, layout: vk::ImageLayout::UNDEFINED }
    }

    pub fn write(id: ResourceId, domain: Domain) -> Self {
        Self { write: true, ..Self::read(id, domain) }
    }

    pub fn in_layout(self, layout: vk::ImageLayout) -> Self {
        Self { layout, ..self }
    }
}

#[derive(Clone, Copy)]
struct Write {
    domain: Domain,
    tick: u64,
    /// It was a change of layout, which its own domain has already waited for.
    transition: bool,
}

#[derive(Default)]
pub struct Tracked {
    generation: u32,
    write: Option<Write>,
    /// The ticks of the reads since that write, or 0.
    reads: [u64; DOMAINS.len()],
    /// The last batch that used it.
    pub batch: u64,
    /// The last that wrote it.
    pub written_in: u64,
    pub image: Option<(vk::Image, vk::ImageAspectFlags)>,
    pub layout: vk::ImageLayout,
    /// It has been a storage image, so it is sampled in the general layout too: one command may do both.
    pub general: bool,
    /// Work that could fail has had a part in it, so work that uses it may have to be stopped.
    pub is_doubtful: bool,
}

/// What must wait for what.
#[derive(Clone, Copy, Default)]
pub struct Barrier {
    pub from: Domains,
    pub to: Domains,
}

impl Barrier {
    pub fn is_needed(self) -> bool {
        self.to != Domains::default()
    }
}

#[derive(Default)]
pub struct Hazards {
    resources: Vec<Tracked>,
    free: Vec<u32>,
    tick: u64,
    /// By source and destination: the last tick that a barrier has ordered.
    ordered: [[u64; DOMAINS.len()]; DOMAINS.len()],
}

impl Hazards {
    pub fn add(&mut self) -> ResourceId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.resources.push(Tracked::default());
            self.resources.len() as u32 - 1
        });
        ResourceId { index, generation: self.resources[index as usize].generation }
    }

    pub fn remove(&mut self, id: ResourceId) {
        self[id] = Tracked { generation: id.generation.wrapping_add(1), ..Tracked::default() };
        self.free.push(id.index);
    }

    /// Gives a resource a new id. The work on it still orders what follows, and what went wrong with it is forgotten.
    pub fn renew(&mut self, id: ResourceId) -> ResourceId {
        let generation = id.generation.wrapping_add(1);
        (self[id].generation, self[id].is_doubtful) = (generation, false);
        ResourceId { generation, ..id }
    }

    pub fn contains(&self, id: ResourceId) -> bool {
        self[id].generation == id.generation
    }

    /// Notes what a command writes as doubtful, if it may fail or uses something that is.
    #[inline]
    pub fn spread_doubt(&mut self, uses: &[Use], also_written: &[ResourceId], may_fail: bool) {
        let also_written = also_written.iter().copied();
        if may_fail || uses.iter().map(|used| used.id).chain(also_written.clone()).any(|id| self[id].is_doubtful) {
            let written = uses.iter().filter(|used| used.write).map(|used| used.id);
            written.chain(also_written).for_each(|id| self[id].is_doubtful = true);
        }
    }

    #[inline]
    pub fn barrier_for(&self, uses: &[Use]) -> Barrier {
        let mut barrier = Barrier::default();
        for used in uses {
            let tracked = &self[used.id];
            let transition = tracked.layout != used.layout;
            let mut after = |from: Domain, tick: u64| {
                // A change of layout is not ordered by earlier barriers, which were for the uses that followed them.
                let ordered = if transition { 0 } else { self.ordered[from as usize][used.domain as usize] };
                if tick > ordered {
                    barrier.from.insert(from);
                    barrier.to.insert(used.domain);
                }
            };
            if let Some(write) = tracked.write
                && (transition || !write.transition || write.domain != used.domain)
            {
                after(write.domain, write.tick);
            }
            if used.write || transition {
                DOMAINS.into_iter().for_each(|domain| after(domain, tracked.reads[domain as usize]));
            }
            if transition {
                barrier.to.insert(used.domain);
            }
        }
        barrier
    }

    /// Notes a command that follows `barrier`. `transition` gets each image that changes its layout, and the new one.
    #[inline]
    pub fn record(
        &mut self,
        barrier: Barrier,
        uses: &[Use],
        batch: u64,
        mut transition: impl FnMut(&Tracked, vk::ImageLayout),
    ) {
        for from in barrier.from.iter() {
            barrier.to.iter().for_each(|to| self.ordered[from as usize][to as usize] = self.tick);
        }
        self.tick += 1;
        let tick = self.tick;
        for &Use { id, domain, write, layout } in uses {
            let tracked = &mut self[id];
            let moved = tracked.layout != layout;
            if moved {
                transition(tracked, layout);
                tracked.layout = layout;
            }
            if write || moved {
                tracked.write = Some(Write { domain, tick, transition: !write });
                tracked.reads = Default::default();
            }
            if !write {
                tracked.reads[domain as usize] = tick;
            }
            if write {
                tracked.written_in = batch;
            }
            tracked.batch = batch;
        }
    }
}

impl std::ops::Index<ResourceId> for Hazards {
    type Output = Tracked;

    fn index(&self, id: ResourceId) -> &Tracked {
        &self.resources[id.index as usize]
    }
}

impl std::ops::IndexMut<ResourceId> for Hazards {
    fn index_mut(&mut self, id: ResourceId) -> &mut Tracked {
        &mut self.resources[id.index as usize]
    }
}
