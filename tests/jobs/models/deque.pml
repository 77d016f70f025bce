/* jobs/deque.h on a weakly ordered machine: every item that is pushed is taken exactly once.
 *
 * The owner's stores wait in a buffer for each variable, so they can reach memory late, and in either order. A thief's
 * loads can swap. Each fence forbids one of these, and -DNO_PUSH_FENCE, -DNO_POP_FENCE or -DNO_STEAL_FENCE removes it. */

#define CAPACITY 2
#define ITEMS 3
#define THIEVES 2

byte top = 1, bottom = 1; /* from 1, so that a pop can step below the start */
byte items[CAPACITY];     /* items are numbered from 1 */
byte times_taken[ITEMS + 1];
byte thieves_done;

chan bottom_stores = [2] of { byte };
chan item_stores = [2] of { byte, byte };

inline drain() { empty(bottom_stores) && empty(item_stores) }

inline take(taken_item) {
    d_step { assert(taken_item != 0 && times_taken[taken_item] == 0); times_taken[taken_item]++ }
}

active proctype memory() {
    byte slot, value;
end:
    do
    :: atomic { bottom_stores?value -> bottom = value; value = 0 }
    :: atomic { item_stores?slot, value -> items[slot] = value; slot = 0; value = 0 }
    od
}

inline store_bottom(new_bottom) { atomic { bottom_stores!new_bottom; own_bottom = new_bottom } }

inline push() {
    if
    :: own_bottom - top >= CAPACITY
    :: else ->
        pushed++;
        atomic { item_stores!own_bottom % CAPACITY, pushed; own_items[own_bottom % CAPACITY] = pushed }
#ifndef NO_PUSH_FENCE
        empty(item_stores);
#endif
        store_bottom(own_bottom + 1)
    fi
}

inline pop() {
    if
    :: own_bottom <= top
    :: else ->
        store_bottom(own_bottom - 1);
#ifndef NO_POP_FENCE
        drain();
#endif
        seen_top = top;
        if
        :: own_bottom > seen_top -> take(own_items[own_bottom % CAPACITY])
        :: else ->
            if
            :: own_bottom == seen_top ->
                drain();
                atomic {
                    if
                    :: top == seen_top -> top++; take(own_items[own_bottom % CAPACITY])
                    :: else
                    fi
                }
            :: else
            fi;
            store_bottom(own_bottom + 1)
        fi;
        seen_top = 0
    fi
}

active proctype owner() {
    byte own_bottom = 1, own_items[CAPACITY]; /* a thread sees its own stores at once */
    byte pushed, seen_top, i;
    do
    :: pushed < ITEMS -> push()
    :: pushed < ITEMS || own_bottom > top -> pop()
    :: pushed == ITEMS && own_bottom <= top -> break
    od;
    thieves_done == THIEVES;
    for (i : 1 .. ITEMS) { assert(times_taken[i] == 1) }
}

active [THIEVES] proctype thief() {
    byte seen_top, seen_bottom, item, tries;
    for (tries : 1 .. 2) {
        if
        :: seen_top = top; seen_bottom = bottom
#ifdef NO_STEAL_FENCE
        :: seen_bottom = bottom; seen_top = top
#endif
        fi;
        if
        :: seen_bottom > seen_top ->
            item = items[seen_top % CAPACITY];
            atomic {
                if
                :: top == seen_top -> top++; take(item)
                :: else
                fi;
                item = 0
            }
        :: else
        fi;
        d_step { seen_top = 0; seen_bottom = 0 }
    }
    thieves_done++
}
