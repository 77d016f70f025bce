/* The pool's park and wake (jobs/pool.c, over the event count of jobs/parking.c) on a weakly ordered machine: every call
 * is made, and every thread ends. A lost wake-up shows as a deadlock.
 *
 * The store that publishes a call can reach memory late, and a worker's two loads can swap. -DNO_WAKE_FENCE removes the
 * release before the count goes up, and -DNO_TICKET_FENCE the acquire on the ticket. */

#define WORKERS 2
#define REQUESTERS 2
#define CALLS 2 /* of each requester */

byte count;           /* the event count ... */
bool has_waiters;     /* ... and the flag in the same word */
bool asleep[WORKERS]; /* in the kernel */
byte queued, made, requesters_done;
bool stopping;
byte buffered[REQUESTERS]; /* calls that a requester has stored, and memory does not have yet */

inline wake_all() {
    atomic { count++; flagged = has_waiters }
    if
    :: flagged ->
        has_waiters = false;
        d_step { for (i : 0 .. WORKERS - 1) { asleep[i] = false }; i = 0; flagged = false }
    :: else
    fi
}

inline wait() {
    do
    :: atomic { count != ticket -> break }
    :: atomic { count == ticket -> has_waiters = true };
       atomic { asleep[_pid] = (count == ticket && has_waiters) }; /* the futex compares and sleeps in one step */
       asleep[_pid] == false
    od
}

active [WORKERS] proctype worker() {
    byte ticket;
    bool found, stop;
    do
    :: if
       :: ticket = count; stop = stopping; found = (queued > 0)
#ifdef NO_TICKET_FENCE
       :: stop = stopping; found = (queued > 0); ticket = count
#endif
       fi;
       if
       :: found -> atomic { if :: queued > 0 -> queued--; made++ :: else fi }
       :: !found && stop -> break
       :: !found && !stop -> wait()
       fi;
       ticket = 0
    od
}

active [REQUESTERS] proctype requester() {
    byte me = _pid - WORKERS, call, i;
    bool flagged;
    for (call : 1 .. CALLS) {
        buffered[me]++;
#ifndef NO_WAKE_FENCE
        buffered[me] == 0;
#endif
        wake_all()
    }
    requesters_done++
}

active proctype memory() {
end:
    do
    :: d_step { buffered[0] > 0 -> buffered[0]--; queued++ }
    :: d_step { buffered[1] > 0 -> buffered[1]--; queued++ }
    od
}

active proctype stopper() {
    byte i;
    bool flagged;
    made == REQUESTERS * CALLS && requesters_done == REQUESTERS;
    stopping = true;
    wake_all()
}
