// What the game's callbacks said during one call or step. Only answers that change something are kept. They are found
// again by their question, so it does not matter in which order, or on which thread, a replay asks.
#pragma once

#include "runtime/record/format.h"

#define QUESTION_ACCEPT 0 // the character with the index `b` in its call passes through the body `a`

// It has no padding, and is written as it is.
typedef struct Answer {
    uint32_t a, b;     // bodies' indices
    uint64_t question; // a hash of the contact as the editor got it, or QUESTION_ACCEPT
    uint32_t enabled;
    float friction, static_friction, restitution;
    cairn_vec3 surface_velocity;
    uint32_t reserved;
} Answer;

typedef struct Answers {
    ARRAY(Answer) list;
    uint32_t offered; // atomic; more than the capacity if some were lost
    bool by_bodies;   // the questions are another simulation's, so any answer about the same two bodies will do
} Answers;

// Safe on several threads at once. They never allocate.
void answers_add_edit(Answers *answers, const cairn_contact_edit *asked, const cairn_contact_edit *answered);
void answers_add_refusal(Answers *answers, uint32_t character, uint32_t body);

// Sorts what was added, and drops repeats.
void answers_settle(Answers *answers);

// The context of a character's callback in a replay.
typedef struct Asker {
    const Answers *answers;
    uint32_t character;
} Asker;

// Stand in for the game's callbacks. Their contexts are settled Answers, and an Asker.
cairn_contact_editor answers_edit;
bool answers_accept(void *context, cairn_body body, uint64_t user_data);
