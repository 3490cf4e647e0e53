//! Places transient resources so that those never alive together share memory.

use std::cmp::Reverse;
use std::ops::Range;

use ash::vk;

/// A transient resource that needs a place.
#[derive(Clone, Debug)]
pub struct Tenant {
    pub resource: usize,
    pub steps: Range<usize>,
    pub needs: vk::MemoryRequirements,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub heap: usize,
    pub bytes: Range<u64>,
}

#[derive(Clone, Debug)]
pub struct MemoryPlan {
    /// Usually one. Resources that cannot share a memory type, or are too large to, open another.
    pub heaps: Vec<vk::MemoryRequirements>,
    /// For each resource, `None` if it is kept or unused.
    pub places: Vec<Option<Place>>,
    /// What the tenants would take side by side.
    pub unaliased_bytes: u64,
    /// The most that is alive at any step, which no placement can beat.
    pub peak_live_bytes: u64,
}

impl Place {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.heap == other.heap && overlap(&self.bytes, &other.bytes)
    }
}

impl MemoryPlan {
    /// The best placement is NP-hard to find. First fit comes close, and which order comes closest
    /// depends on the frame, so a few are tried until one meets the peak.
    pub fn new(resource_count: usize, tenants: &[Tenant], max_heap_bytes: u64) -> Self {
        type Priority = fn(&Tenant) -> (u64, u64);
        let orders: [Priority; 5] = [
            |tenant| (tenant.needs.size, tenant.steps.len() as u64),
            |tenant| (tenant.steps.len() as u64, tenant.needs.size),
            |tenant| (tenant.needs.size.saturating_mul(tenant.steps.len() as u64), 0),
            |tenant| (tenant.steps.end as u64, tenant.needs.size),
            |tenant| (!tenant.steps.start as u64, tenant.steps.end as u64),
        ];
        let empty = Self {
            heaps: Vec::new(),
            places: vec![None; resource_count],
            unaliased_bytes: tenants.iter().map(|tenant| tenant.needs.size).sum(),
            peak_live_bytes: peak_live_bytes(tenants),
        };
        let mut best: Option<Self> = None;
        for order in orders {
            let mut queue: Vec<&Tenant> = tenants.iter().collect();
            queue.sort_by_key(|tenant| Reverse(order(tenant)));
            let mut plan = empty.clone();
            for (index, tenant) in queue.iter().enumerate() {
                plan.place(tenant, &queue[..index], max_heap_bytes);
            }
            if plan.allocated_bytes() == plan.peak_live_bytes {
                return plan;
            }
            best =
                best.filter(|best| best.allocated_bytes() <= plan.allocated_bytes()).or(Some(plan));
        }
        best.unwrap_or(empty)
    }

    pub fn allocated_bytes(&self) -> u64 {
        self.heaps.iter().map(|heap| heap.size).sum()
    }

    fn place(&mut self, tenant: &Tenant, placed: &[&Tenant], max_heap_bytes: u64) {
        let vk::MemoryRequirements { size, alignment, memory_type_bits } = tenant.needs;
        let neighbours = placed.iter().filter(|other| overlap(&other.steps, &tenant.steps));
        let mut taken: Vec<&Place> =
            neighbours.filter_map(|other| self.places[other.resource].as_ref()).collect();
        taken.sort_by_key(|place| place.bytes.start);
        let first_gap = |heap: usize| {
            taken.iter().filter(|place| place.heap == heap).fold(0, |start, place| {
                match start + size <= place.bytes.start {
                    true => start,
                    false => start.max(place.bytes.end.next_multiple_of(alignment)),
                }
            })
        };
        let suitable = (0..self.heaps.len())
            .filter(|&heap| self.heaps[heap].memory_type_bits & memory_type_bits != 0);
        let mut gaps = suitable.map(|heap| (heap, first_gap(heap)));
        let (heap, start) =
            gaps.find(|(_, start)| start + size <= max_heap_bytes).unwrap_or((self.heaps.len(), 0));
        if heap == self.heaps.len() {
            self.heaps.push(tenant.needs);
        }
        let needs = &mut self.heaps[heap];
        needs.size = needs.size.max(start + size);
        needs.alignment = needs.alignment.max(alignment);
        needs.memory_type_bits &= memory_type_bits;
        self.places[tenant.resource] = Some(Place { heap, bytes: start..start + size });
    }
}

fn peak_live_bytes(tenants: &[Tenant]) -> u64 {
    let mut live = vec![0; tenants.iter().map(|tenant| tenant.steps.end).max().unwrap_or(0)];
    for tenant in tenants {
        live[tenant.steps.clone()].iter_mut().for_each(|bytes| *bytes += tenant.needs.size);
    }
    live.into_iter().max().unwrap_or(0)
}

fn overlap<T: PartialOrd>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start < b.end && b.start < a.end
}
