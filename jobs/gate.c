// Counting the calls that come through a gate.
#include "jobs/gate.h"

#include "jobs/spin.h"

#define GATE_CLOSED 0x80000000U

static void let_go(Gate *gate)
{
    void (*release)(void *memory) = gate->release;
    if (atomic_subtract_ordered(&gate->holders, 1) == 1 && release)
        release(gate);
}

static void pass_through(void *argument)
{
    Gate *gate = argument;
    if (atomic_add_ordered(&gate->inside, 1) < GATE_CLOSED)
        gate->serve(gate->context);
    atomic_subtract_ordered(&gate->inside, 1);
    let_go(gate);
}

bool gate_invite(Gate *gate, uint32_t count)
{
    atomic_add_ordered(&gate->holders, count); // first, since a call may return before the request does
    const uint32_t taken = gate->request(gate->context, pass_through, gate, count);
    if (taken < count)
        atomic_subtract_ordered(&gate->holders, count - taken);
    return taken >= count;
}

void gate_close(Gate *gate)
{
    atomic_add_ordered(&gate->inside, GATE_CLOSED);
    for (Spin spin = {0}; atomic_load_acquire(&gate->inside) != GATE_CLOSED;)
        spin_once(&spin);
    let_go(gate);
}
