// Stages: short jobs in a row, where the hand-over is what costs.
//
// A stage is cut into equal shares, one for each worker that is present, and each share into equal slices. A worker
// takes its own slices from the front; one that runs out takes from the back of a neighbour's share. The leader writes
// one cache line to post a stage and reads one to see it done. It does not reset the shares: a share that bears an
// older stage's number is whole. Every share is claimed before its stage ends, so a worker that is late for a stage
// finds them all empty or newer, and only a worker that holds slices reads the job.
#include "jobs/team_state.h"

#include "jobs/spin.h"

#define MAX_SLICES 64    // in a share
#define HELPER_VICTIMS 4 // neighbours that a helper tries; the leader tries all
#define STAGE_NUMBER_SHIFT 16

// Board.posting holds a stage's number, its shares less one, and the slices in each.
typedef struct Posting {
    uint64_t stage;
    uint32_t shares, slices;
} Posting;

// WorkerSlot.share holds a stage's number and the slices that nobody has claimed.
typedef struct Slices {
    uint32_t begin, end;
} Slices;

static uint64_t pack(uint64_t stage, uint32_t high, uint32_t low)
{
    return stage << STAGE_NUMBER_SHIFT | high << 8 | low;
}

// The owner takes half of what is left of a share, from the front. A thief, whose cache is cold for it, takes a quarter
// from the back. False if nothing is left.
static bool claim(Team *team, const Posting *posting, uint32_t share, bool from_back, Slices *claimed, bool *was_last)
{
    uint64_t *word = &team->slots[share].share;
    for (;;) {
        const uint64_t seen = atomic_load_64_relaxed(word), stage = seen >> STAGE_NUMBER_SHIFT;
        Slices left = {0, posting->slices};
        if (stage == posting->stage)
            left = (Slices){(uint32_t)(seen >> 8) & 0xFF, (uint32_t)seen & 0xFF};
        if (stage > posting->stage || left.begin == left.end)
            return false;
        const uint32_t part = blocks_of(left.end - left.begin, from_back ? 4 : 2);
        *claimed = from_back ? (Slices){left.end - part, left.end} : (Slices){left.begin, left.begin + part};
        left = from_back ? (Slices){left.begin, claimed->begin} : (Slices){claimed->end, left.end};
        *was_last = left.begin == left.end;
        if (atomic_replace_64_ordered(word, seen, pack(posting->stage, left.begin, left.end)))
            return true;
    }
}

static uint32_t slice_start(const Job *job, const Posting *posting, uint32_t share, uint32_t slice)
{
    const uint64_t blocks = blocks_of(job->count, job->grain);
    return block_start(job, blocks * (share * posting->slices + slice) / (posting->shares * posting->slices));
}

// One worker's part in a stage.
typedef struct Hand {
    Posting posting;
    uint32_t worker;
    uint64_t now; // ns at the end of its last piece, if that was observed
} Hand;

// Does the slices that it has claimed, and goes on while the share has more. Returns how many it did. An observer sees
// slices that adjoin as one piece.
static uint32_t run_slices(Team *team, Hand *hand, uint32_t share, Slices slices, bool was_last)
{
    const Posting *posting = &hand->posting;
    const Job *job = &team->board.job;
    const bool stolen = share != hand->worker;
    uint32_t done = 0;
    for (bool has_more = true; has_more;) {
        const Span span = team->observer ? observe_piece_begin(team, hand->worker, job, hand->now) : (Span){0};
        Slices piece = slices;
        do {
            job->run(job->context, slice_start(job, posting, share, slices.begin),
                     slice_start(job, posting, share, slices.end), hand->worker);
            piece = stolen ? (Slices){slices.begin, piece.end} : (Slices){piece.begin, slices.end};
            has_more = !was_last && claim(team, posting, share, stolen, &slices, &was_last);
        } while (has_more && (!stolen || slices.end == piece.begin));
        done += piece.end - piece.begin;
        if (team->observer)
            hand->now = observe_piece_end(team, hand->worker, &span, job, team->board.ticket,
                                          slice_start(job, posting, share, piece.begin),
                                          slice_start(job, posting, share, piece.end), stolen);
    }
    return done;
}

static uint32_t work_on_share(Team *team, Hand *hand, uint32_t share)
{
    Slices slices;
    bool was_last;
    if (!claim(team, &hand->posting, share, share != hand->worker, &slices, &was_last))
        return 0;
    return run_slices(team, hand, share, slices, was_last);
}

bool stage_help(Team *team, uint32_t worker, uint64_t *last_posting)
{
    const uint64_t word = atomic_load_64_acquire(&team->board.posting);
    if (word == *last_posting)
        return false;
    *last_posting = word;
    const Posting posting = {word >> STAGE_NUMBER_SHIFT, ((uint32_t)(word >> 8) & 0xFF) + 1, (uint32_t)word & 0xFF};
    Hand hand = {posting, worker, 0};
    // Its own share first, then those before it: their backs lie next to its own front.
    uint32_t share = worker % posting.shares;
    for (uint32_t tried = 0; tried < posting.shares && tried <= HELPER_VICTIMS; tried++) {
        const uint32_t done = work_on_share(team, &hand, share);
        if (done)
            atomic_add_ordered(&team->stage_slices_helped, done);
        share = (share ? share : posting.shares) - 1;
    }
    return true;
}

static Posting cut_stage(Team *team, const Job *job)
{
    const uint32_t blocks = blocks_of(job->count, job->grain);
    uint32_t shares = atomic_load_relaxed(&team->helpers) + 1;
    shares = shares < team->workers ? shares : team->workers;
    shares = shares < blocks ? shares : blocks;
    return (Posting){++team->stages, shares, blocks / shares < MAX_SLICES ? blocks / shares : MAX_SLICES};
}

static bool helpers_have_done(const Team *team, uint32_t slices)
{
    return atomic_load_acquire(&team->stage_slices_helped) == team->stage_slices_before + slices;
}

void team_stage(Team *team, const Job *job)
{
    if (team->workers == 1 || !job->grain || job->count <= job->grain) {
        team_run_alone(team, job, STYLE_STAGE);
        return;
    }
    const Posting posting = cut_stage(team, job);
    const Slices first = {0, (posting.slices + 1) / 2};
    // Nobody can claim before the posting is up, so the leader's first claim is a plain store, and it does not stall.
    atomic_store_64_relaxed(&team->slots[0].share, pack(posting.stage, first.end, posting.slices));
    team->board.job = *job;
    team->board.ticket = team->next_ticket;
    atomic_store_64_release(&team->board.posting, pack(posting.stage, posting.shares - 1, posting.slices));
    Record *record = team->observer ? observe_job(team, job, STYLE_STAGE) : NULL; // while the helpers fetch the posting
    team->next_ticket++;
    team_keep_staffed(team);

    Hand hand = {posting, 0, record ? record->start : 0};
    uint32_t others = posting.shares * posting.slices - run_slices(team, &hand, 0, first, posting.slices == 1);
    for (uint32_t share = posting.shares - 1; share > 0 && !helpers_have_done(team, others); share--)
        others -= work_on_share(team, &hand, share);
    for (Spin spin = {0}; !helpers_have_done(team, others); hand.now = 0)
        spin_once(&spin);
    team->stage_slices_before += others;
    observe_end_at(record, hand.now);
}
