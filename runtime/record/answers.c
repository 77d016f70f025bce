#include "runtime/record/answers.h"

#include "jobs/atomic.h"

#include <stdlib.h>

_Static_assert(sizeof(Answer) == 48, "the size in a file");

static Answer answer_of(const cairn_contact_edit *edit)
{
    return (Answer){.a = edit->a.index,
                    .b = edit->b.index,
                    .enabled = edit->enabled,
                    .friction = edit->friction,
                    .static_friction = edit->static_friction,
                    .restitution = edit->restitution,
                    .surface_velocity = edit->surface_velocity};
}

static uint64_t question_of(const cairn_contact_edit *asked)
{
    unsigned char bytes[sizeof *asked];
    Writer writer = {bytes, sizeof bytes, 0};
    write_u32(&writer, asked->part_a);
    write_u32(&writer, asked->part_b);
    write_numbers(&writer, &asked->point, sizeof(double), 3);
    write_floats(&writer, &asked->normal, 3);
    write_floats(&writer, &asked->separation, 1);
    write_floats(&writer, &asked->velocity, 3);
    write_floats(&writer, (const float[]){asked->friction, asked->static_friction, asked->restitution}, 3);
    write_floats(&writer, &asked->surface_velocity, 3);
    return hash_bytes(bytes, (size_t)writer.size) | 1;
}

static void add(Answers *answers, const Answer *answer)
{
    const uint32_t place = atomic_add_relaxed(&answers->offered, 1);
    if (place < answers->list.capacity)
        answers->list.items[place] = *answer;
}

static int compare_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Answer));
}

void answers_add_edit(Answers *answers, const cairn_contact_edit *asked, const cairn_contact_edit *answered)
{
    const Answer given = answer_of(asked);
    Answer answer = answer_of(answered);
    answer.a = given.a;
    answer.b = given.b;
    if (compare_bytes(&answer, &given) == 0)
        return;
    answer.question = question_of(asked);
    add(answers, &answer);
}

void answers_add_refusal(Answers *answers, uint32_t character, uint32_t body)
{
    add(answers, &(Answer){.a = body, .b = character, .question = QUESTION_ACCEPT});
}

void answers_settle(Answers *answers)
{
    Answer *items = answers->list.items;
    const uint32_t count = min_u32(answers->offered, answers->list.capacity);
    if (count)
        qsort(items, count, sizeof *items, compare_bytes);
    answers->list.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!answers->list.count || compare_bytes(&items[answers->list.count - 1], &items[i]) != 0)
            ARRAY_PUSH(answers->list, items[i]);
}

// The first answer that starts with the same `size` bytes as the key, or null.
static const Answer *find(const Answers *answers, const Answer *key, size_t size)
{
    const Answer *items = answers->list.items;
    uint32_t low = 0;
    for (uint32_t high = answers->list.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (memcmp((const void *)&items[middle], (const void *)key, size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < answers->list.count && memcmp((const void *)&items[low], (const void *)key, size) == 0 ? &items[low]
                                                                                                        : NULL;
}

void answers_edit(void *context, cairn_contact_edit *contact)
{
    const Answers *answers = context;
    const Answer key = {.a = contact->a.index, .b = contact->b.index, .question = question_of(contact)};
    const Answer *answer = find(answers, &key, offsetof(Answer, enabled));
    if (!answer && answers->by_bodies)
        answer = find(answers, &key, offsetof(Answer, question));
    if (!answer || answer->question == QUESTION_ACCEPT)
        return;
    contact->enabled = answer->enabled != 0;
    contact->friction = answer->friction;
    contact->static_friction = answer->static_friction;
    contact->restitution = answer->restitution;
    contact->surface_velocity = answer->surface_velocity;
}

bool answers_accept(void *context, cairn_body body, uint64_t user_data)
{
    (void)user_data;
    const Asker *asker = context;
    const Answer key = {.a = body.index, .b = asker->character, .question = QUESTION_ACCEPT};
    return !find(asker->answers, &key, offsetof(Answer, enabled));
}
